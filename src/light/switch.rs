//! A light's control link in words: the evidence for its state.

use std::fmt;

use serde::Serialize;

use super::{Light, Lighting};
use crate::graph::{LightSource, Object, Plain, Value};
use crate::scene::{BranchId, Scene, variables_of};
use crate::schema::Class;

/// An expression is cut short past this many bytes or levels. That also bounds the recursion,
/// and the work on arguments that are shared or cyclic.
const LENGTH: usize = 300;
const DEPTH: usize = 32;

/// The Expression that switches a light, with each model Variable replaced by what binds it.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
pub(crate) struct Switch {
    /// Such as `night AND (visibility < 800)`.
    pub expression: String,
    /// The Variables that remain in it.
    pub variables: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
pub(crate) struct Setting {
    pub name: String,
    /// Null if it has none.
    pub value: Option<Plain>,
}

impl Setting {
    pub fn new(variable: Object<'_>, value: Option<f64>) -> Self {
        let is_boolean = variable.label("value_type") == Some("BOOLEAN");
        let plain = |value: f64| if is_boolean { Plain::from(value != 0.0) } else { value.into() };
        Self { name: variable.text("name").into(), value: value.map(plain) }
    }
}

impl Lighting<'_> {
    /// `None` if the light has no control link.
    pub(crate) fn switch(&self, light: &Light<'_>) -> Option<Switch> {
        let link = LightSource::new(light.source())?.control_link()?;
        Some(match link.expression() {
            Some(expression) => Switch::of(expression, &self.scene, light.branch),
            None => {
                Switch { expression: "(no Expression is selected)".into(), variables: Vec::new() }
            }
        })
    }
}

impl Switch {
    pub fn of(expression: Object<'_>, scene: &Scene<'_>, branch: BranchId) -> Self {
        let mut switch = Self::default();
        switch.write(expression, scene, branch, 0, false);
        switch
    }

    fn write(
        &mut self,
        expression: Object<'_>,
        scene: &Scene<'_>,
        branch: BranchId,
        depth: usize,
        nested: bool,
    ) {
        if depth > DEPTH || self.expression.len() > LENGTH {
            return self.expression.push('…');
        }
        match expression.class() {
            Class::Variable => match binding(expression, scene, branch) {
                Some((bound, outside)) => self.write(bound, scene, outside, depth + 1, nested),
                None => {
                    let setting = Setting::new(
                        expression,
                        scene.placement(branch).variables.evaluate(expression),
                    );
                    self.expression += &setting.name;
                    self.variables.extend((!self.variables.contains(&setting)).then_some(setting));
                }
            },
            Class::PredefinedFunction => {
                let function = expression.label("function").unwrap_or("?");
                let arguments: Vec<_> =
                    expression.components_of(Class::Expression).take(4).collect();
                let operator = operator(function).filter(|_| arguments.len() == 2);
                let bracketed = nested || operator.is_none();
                self.expression += if operator.is_none() { function } else { "" };
                self.expression += if bracketed { "(" } else { "" };
                for (index, argument) in arguments.into_iter().enumerate() {
                    self.expression += if index == 0 { "" } else { operator.unwrap_or(", ") };
                    self.write(argument, scene, branch, depth + 1, operator.is_some());
                }
                self.expression += if bracketed { ")" } else { "" };
            }
            _ => match expression.field("value").and_then(Value::choice) {
                Some((_, literal)) => self.expression += &literal.to_string(),
                None => self.expression += &format!("<{expression}>"),
            },
        }
    }
}

/// The Expression that the innermost instance binds to a Variable, and the branch it stands on.
fn binding<'a>(
    variable: Object<'_>,
    scene: &Scene<'a>,
    branch: BranchId,
) -> Option<(Object<'a>, BranchId)> {
    let instance =
        scene.ancestry(branch).find(|branch| branch.object.is_a(Class::GeometryModelInstance))?;
    let model = instance.object.associate(Class::GeometryModel)?.model()?;
    let index = variables_of(model).position(|own| own.handle() == variable.handle())? as i64 + 1;
    let mut bindings = instance.object.component_relations();
    let bound = bindings
        .find(|it| it.link_object().and_then(|link| link.integer("index")) == Some(index))?;
    Some((bound.to.object()?, instance.parent?))
}

fn operator(function: &str) -> Option<&'static str> {
    Some(match function {
        "ADD" => " + ",
        "SUBTRACT" => " - ",
        "MULTIPLY" => " * ",
        "DIVIDE" => " / ",
        "EQUAL" => " = ",
        "NOT_EQUAL" => " != ",
        "GREATER_THAN" => " > ",
        "GREATER_THAN_OR_EQUAL" => " >= ",
        "LESS_THAN" => " < ",
        "LESS_THAN_OR_EQUAL" => " <= ",
        "AND" => " AND ",
        "OR" => " OR ",
        _ => return None,
    })
}

/// `night AND lamps, with night=true, lamps not set`.
impl fmt::Display for Switch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.expression)?;
        for (index, Setting { name, value }) in self.variables.iter().enumerate() {
            f.write_str(if index == 0 { ", with " } else { ", " })?;
            match value {
                Some(value) => write!(f, "{name}={value}")?,
                None => write!(f, "{name} not set")?,
            }
        }
        Ok(())
    }
}
