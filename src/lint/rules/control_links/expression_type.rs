//! The type of each selected Expression against the field that it drives.

use super::index_fields;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "expression-type",
    severity: Severity::Error,
    summary: "A Control Link selects an Expression of the wrong type for the field it drives",
    required: "a selected Expression yields the type of the field that it drives",
    mend: "select or supply an Expression of that type",
    checks: &[Check::Each(&[Class::ControlLink], check)],
};

/// Value types that can stand in for each other.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::lint::rules) enum TypeFamily {
    Boolean,
    Whole,
    Real,
    Enumerant,
    Text,
}

impl TypeFamily {
    pub fn of(value_type: &str) -> Option<Self> {
        Some(match value_type {
            "BOOLEAN" => Self::Boolean,
            "INTEGER" | "COUNT" | "INDEX" => Self::Whole,
            "REAL" | "LONG_FLOAT" => Self::Real,
            "ENUMERATION" => Self::Enumerant,
            "STRING" | "CONSTRAINED_STRING" | "KEY" => Self::Text,
            _ => return None,
        })
    }

    /// What the Expression that `field` selects has to yield.
    fn driven_by(link: Object<'_>, field: &str) -> Option<Self> {
        Some(match (link.class(), field) {
            (Class::LightSourceControlLink | Class::PolygonControlLink, _)
            | (Class::SoundInstanceControlLink, _)
            | (Class::LightRenderingPropertiesControlLink, "active_expression_index") => {
                Self::Boolean
            }
            (Class::PropertySetIndexControlLink | Class::PropertyTableReferenceControlLink, _)
            | (Class::ColourIndexControlLink, "colour_index") => Self::Whole,
            (Class::StateControlLink, _) => {
                let (state, _) = link.aggregates().next()?.field("active_state_value")?.choice()?;
                Self::of(state.label)?
            }
            _ => Self::Real,
        })
    }

    pub fn accepts(self, yielded: Option<Self>) -> bool {
        yielded == Some(self) || (self, yielded) == (Self::Real, Some(Self::Whole))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Boolean => "a Boolean",
            Self::Whole => "a whole number",
            Self::Real => "a number",
            Self::Enumerant => "an enumerant",
            Self::Text => "a string",
        }
    }
}

pub(in crate::lint::rules) fn value_type(expression: Object<'_>) -> Option<&'static str> {
    match expression.class() {
        Class::Literal => Some(expression.field("value")?.choice()?.0.label),
        _ => expression.label("value_type"),
    }
}

fn check(link: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for field in index_fields(link) {
        if let Some(expression) = link.selected_expression(field)
            && let Some(yielded) = value_type(expression)
            && let Some(driven) = TypeFamily::driven_by(link, field)
            && !driven.accepts(TypeFamily::of(yielded))
        {
            sink.add(&RULE, link, format!("its {field} selects {expression}, of type {yielded}"))
                .required(format!("the Expression that {field} selects yields {}", driven.name()));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_index_field_has_its_own_type() {
        let (mut sketch, root) = Sketch::new();
        let fields = json!({"description": "", "colour_index": 1, "intensity_level_index": 1});
        let link = sketch.add(root, Class::ColourIndexControlLink, fields);
        let pi = json!({"value_type": "REAL", "function": "PI"});
        sketch.add(link, Class::PredefinedFunction, pi);
        let index = "Colour Index Control Link 1: its colour_index selects Predefined Function 2, \
                     of type REAL";
        assert_eq!(found(&RULE, sketch), [index]);
    }

    #[test]
    fn a_state_link_follows_the_type_of_the_active_state() {
        let with = |value_type: &str| {
            let (mut sketch, root) = Sketch::new();
            let fields = json!({"unique_descendants": true, "strict_organizing_principle": true,
                "state_tag": 1, "active_state_value": {"BOOLEAN": true}});
            let states = sketch.add(root, Class::StateRelatedGeometry, fields);
            let fields = json!({"description": "", "expression_index": 1, "mismatch_behaviour": 1});
            let link = sketch.add(states, Class::StateControlLink, fields);
            let fields = json!({"value_type": value_type, "function": "IF"});
            sketch.add(link, Class::PredefinedFunction, fields);
            found(&RULE, sketch).len()
        };
        assert_eq!(["BOOLEAN", "REAL"].map(with), [0, 1]);
    }
}
