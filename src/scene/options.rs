//! Which scenes to answer, and in what state.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::expression::Variables;
use super::outline::Content;
use super::placement::instanced_class;
use super::selection::{Lod, Mismatch, Request};
use crate::graph::{Object, Transmittal};
use crate::schema::Class;
use crate::schema::spelling::DidYouMean;

/// Chooses the scenes of a transmittal and sets their state.
///
/// By default each Environment Root is a scene or, if there is none, each Model that nothing
/// instances. No Variable has a value, and every branch of every organiser is present.
///
/// ```
/// # use sedris::scene::Options;
/// let options = Options::default().distance(800.0).time("night").state("APERTURE_OPEN", true);
/// ```
///
/// A choice that matches nothing in a transmittal is a [`SceneError`] when it is applied.
#[derive(Clone, Debug, Default)]
pub struct Options {
    values: Vec<(String, f64)>,
    model: Option<String>,
    pub(crate) has_terrain: bool,
    pub(super) branches: Request,
}

/// Why the scenes of a transmittal cannot be walked.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SceneError(#[from] Refusal);

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("no Model is named {0:?}{1}")]
    UnknownModel(String, DidYouMean),
    #[error("no Variable at the root of a scene is named {0:?}{1}")]
    UnknownVariable(String, DidYouMean),
    #[error("{0:?} could be the Variable {1:?} or {2:?}; type one exactly")]
    AmbiguousVariable(String, String, String),
    #[error("the Variable {0:?} is given two values, {1} and {2}")]
    TwoValues(String, f64, f64),
    #[error(transparent)]
    Selection(Mismatch),
    #[error("{scene} has {past}")]
    TooLarge { scene: String, past: crate::limits::PastLimit },
}

impl SceneError {
    pub(crate) fn too_large(scene: Object<'_>, past: crate::limits::PastLimit) -> Self {
        Refusal::TooLarge { scene: scene.to_string(), past }.into()
    }
}

impl Options {
    /// Gives a value to the Variables of this name at the root of each scene. True is 1.
    /// Letter case is free, unless it tells two Variables apart. Two values for one name are refused.
    #[must_use]
    pub fn set(mut self, variable: impl Into<String>, value: impl Into<f64>) -> Self {
        self.values.push((variable.into(), value.into()));
        self
    }

    /// Makes the Model of this name the scene.
    #[must_use]
    pub fn model(mut self, name: impl Into<String>) -> Self {
        self.model = Some(name.into());
        self
    }

    /// Counts each Property Grid that is the ground as a primitive, once for each hook point, so
    /// that it has a row of lights and its illuminance can be sampled. Exports, pictures and
    /// shadows take such terrain even without this.
    #[must_use]
    pub fn terrain(mut self) -> Self {
        self.has_terrain = true;
        self
    }

    /// Keeps the levels of detail that are seen from this many metres away.
    #[must_use]
    pub fn distance(mut self, metres: f64) -> Self {
        self.branches.distance = Some(metres);
        self
    }

    /// Keeps the finest or coarsest level of detail, wherever [`Self::distance`] does not decide.
    #[must_use]
    pub fn lod(mut self, lod: Lod) -> Self {
        self.branches.lod = Some(lod);
        self
    }

    /// Keeps the branches for one value of an EDCS attribute: a label, a Boolean or a number.
    #[must_use]
    pub fn state(mut self, attribute: impl Into<String>, value: impl ToString) -> Self {
        self.branches.states.push((attribute.into(), value.to_string()));
        self
    }

    /// Keeps the branch that each organiser's State Control Link or `active_state_value` chooses,
    /// wherever [`Self::state`] does not decide.
    #[must_use]
    pub fn active_states(mut self) -> Self {
        self.branches.active_states = true;
        self
    }

    /// Keeps the branches for a time of day, a season, or an ISO 8601 date and time. Calls add up.
    #[must_use]
    pub fn time(mut self, time: impl Into<String>) -> Self {
        self.branches.times.push(time.into());
        self
    }

    /// Keeps this frame of each animation, counting from 1.
    #[must_use]
    pub fn frame(mut self, frame: u32) -> Self {
        self.branches.frame = Some(frame);
        self
    }

    /// Keeps this branch of each alternate hierarchy, counting from 1.
    #[must_use]
    pub fn alternate(mut self, alternate: u32) -> Self {
        self.branches.alternate = Some(alternate);
        self
    }

    /// Takes the finest level of detail, the active state, the first frame and the first alternate
    /// wherever nothing else decides, since alternatives would stand in each other's way.
    #[must_use]
    pub fn with_single_branches(mut self) -> Self {
        self.branches.is_single = true;
        self
    }

    /// As [`Self::set`], in place of any value that the Variable has.
    pub(crate) fn reset(mut self, variable: &str, value: impl Into<f64>) -> Self {
        self.values.retain(|(name, _)| name.to_lowercase() != variable.to_lowercase());
        self.set(variable, value)
    }

    /// What chooses the scene and its branches, in words.
    pub(crate) fn choices(&self) -> Vec<String> {
        let Request { distance, lod, states, active_states, times, frame, alternate, .. } =
            &self.branches;
        let single = [
            self.model.as_ref().map(|name| format!("model {name}")),
            distance.map(|metres| format!("from {metres} m")),
            lod.map(|lod| format!("{lod:?} level of detail").to_lowercase()),
            active_states.then(|| "active states".into()),
            frame.map(|number| format!("frame {number}")),
            alternate.map(|number| format!("alternate {number}")),
        ];
        let states = states.iter().map(|(attribute, value)| format!("{attribute}={value}"));
        single.into_iter().flatten().chain(states).chain(times.iter().cloned()).collect()
    }

    /// The root of each scene.
    pub(super) fn roots<'a>(
        &self,
        transmittal: &'a Transmittal,
        content: Content,
    ) -> Result<Vec<Object<'a>>, Refusal> {
        let below_root =
            |class| transmittal.root().into_iter().flat_map(move |root| root.components_of(class));
        let models = || {
            below_root(Class::ModelLibrary).flat_map(|library| library.components_of(Class::Model))
        };
        let mut roots: Vec<_> = match &self.model {
            Some(name) => models().filter(|model| model.text("name") == **name).collect(),
            None => below_root(Class::EnvironmentRoot).collect(),
        };
        if roots.is_empty() {
            if let Some(name) = &self.model {
                let suggestion = DidYouMean::among(models().map(|model| model.text("name")), name);
                return Err(Refusal::UnknownModel(name.clone(), suggestion));
            }
            let is_instanced = |half: Object| {
                content.is_branch(half)
                    && half.referrers().any(|it| instanced_class(it) == Some(half.class()))
            };
            roots.extend(models().filter(|model| !model.components().any(is_instanced)));
        }
        Ok(roots)
    }

    /// The values of the Variables at the root of each scene.
    pub(super) fn variables(&self, roots: &[Object<'_>]) -> Result<Vec<Variables>, Refusal> {
        let names: BTreeSet<_> = (roots.iter().flat_map(|&root| variables_of(root)))
            .map(|variable| variable.text("name"))
            .collect();
        let mut values = BTreeMap::new();
        for (typed, value) in &self.values {
            let name = variable_named(typed, &names)?;
            if let Some(other) = values.insert(name, *value).filter(|other| other != value) {
                return Err(Refusal::TwoValues(name.into(), other, *value));
            }
        }
        let value =
            |variable: Object| Some((variable.handle(), *values.get(&*variable.text("name"))?));
        Ok(roots.iter().map(|&root| variables_of(root).filter_map(value).collect()).collect())
    }
}

fn variable_named<'n>(typed: &str, names: &'n BTreeSet<Cow<'_, str>>) -> Result<&'n str, Refusal> {
    if let Some(name) = names.get(typed) {
        return Ok(name);
    }
    let folded = typed.to_lowercase();
    let mut alike = names.iter().filter(|name| name.to_lowercase() == folded);
    match (alike.next(), alike.next()) {
        (Some(name), None) => Ok(name),
        (Some(one), Some(other)) => {
            Err(Refusal::AmbiguousVariable(typed.into(), one.to_string(), other.to_string()))
        }
        (None, _) => Err(Refusal::UnknownVariable(typed.into(), DidYouMean::among(names, typed))),
    }
}

/// The Variables of an Environment Root or Model, in the order that instances bind them.
pub(crate) fn variables_of(scope: Object<'_>) -> impl Iterator<Item = Object<'_>> {
    let associates =
        scope.component(Class::InterfaceTemplate).into_iter().flat_map(Object::associates);
    associates.filter(|associate| associate.is_a(Class::Variable))
}
