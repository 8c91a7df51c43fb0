//! Narrows a question to some rows and some lights.

use super::{Influence, Light, Lighting, Row, Tally};
use crate::graph::Object;
use crate::scene::{BranchId, Path};
use crate::schema::spelling::{self, DidYouMean};
use crate::schema::{Class, Dictionary};
use crate::space::Cause;
use crate::wording::Flag;

/// A filter as a user states it. Each part that is given narrows it further.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted<'w> {
    pub primitive: Option<&'w str>,
    pub below: Option<&'w str>,
    pub classification: Option<&'w str>,
    pub light: Option<&'w str>,
    pub light_classification: Option<&'w str>,
    pub min_factor: Option<f64>,
    /// Only the rows that none of the wanted lights affects.
    pub unlit: bool,
    /// Keep those rows even though lights are filtered, since they are to be explained.
    pub misses_too: bool,
}

#[derive(Debug)]
pub(crate) struct Filter<'l> {
    pub primitive: Option<Object<'l>>,
    pub light: Option<Object<'l>>,
    /// Whether each branch is at or below the wanted aggregate.
    below: Option<Vec<bool>>,
    /// The wanted label, and whether each branch's path has it.
    classification: Option<(&'static str, Vec<bool>)>,
    light_classification: Option<&'static str>,
    min_factor: Option<f64>,
    /// Only lit rows, only unlit ones, or both.
    lit: Option<bool>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum FilterError {
    #[error("no object has the id {0:?}{1}")]
    UnknownId(String, DidYouMean),
    #[error("{0} is not {1}")]
    WrongClass(String, &'static str),
    #[error(
        "{0} is not in the scene; {model} and the branch options choose what is",
        model = Flag::Option("model")
    )]
    NotInScene(String),
    #[error("{0} is not a primitive; with {flag}, a grid that is the ground is one", flag = Flag::Option("terrain"))]
    Grid(String),
    #[error("the EDCS has no classification {0:?}{1}")]
    UnknownLabel(String, DidYouMean),
}

impl Wanted<'_> {
    pub fn narrows_lights(&self) -> bool {
        self.light.or(self.light_classification).is_some() || self.min_factor.is_some()
    }
}

impl<'l> Filter<'l> {
    pub fn new(lighting: &'l Lighting<'l>, wanted: &Wanted<'_>) -> Result<Self, FilterError> {
        let (scene, lights) = (lighting.scene(), lighting.lights());
        let primitives = || lighting.rows().map(|row| row.primitive());
        let primitive = wanted
            .primitive
            .map(|id| find(lighting, id, "a primitive", Class::PrimitiveGeometry, primitives));
        let sources = || lights.iter().map(Light::source);
        let light =
            wanted.light.map(|id| find(lighting, id, "a light", Class::LightSource, sources));
        let branches = || scene.branches().map(|branch| branch.object);
        let below = wanted
            .below
            .map(|id| find(lighting, id, "an aggregate", Class::GeometryHierarchy, branches));

        let at_or_below = |is_it: &dyn Fn(u32) -> bool| {
            let mut marks = Vec::with_capacity(scene.branches().len());
            for (id, branch) in (0..).zip(scene.branches()) {
                marks.push(is_it(id) || branch.parent.is_some_and(|parent| marks[parent as usize]));
            }
            marks
        };
        let classified =
            |label| (label, at_or_below(&|branch| scene.classification(branch) == Some(label)));
        Ok(Self {
            primitive: primitive.transpose()?,
            light: light.transpose()?,
            below: below
                .transpose()?
                .map(|top| at_or_below(&|branch| scene.branch(branch).object == top)),
            classification: wanted.classification.map(label).transpose()?.map(classified),
            light_classification: wanted.light_classification.map(label).transpose()?,
            min_factor: wanted.min_factor,
            lit: if wanted.unlit {
                Some(false)
            } else {
                (wanted.narrows_lights() && !wanted.misses_too).then_some(true)
            },
        })
    }

    /// One sentence for each part that leaves nothing to answer about. Without it, a slip in a label
    /// would read as "nothing is unlit".
    pub fn warnings(&self, lighting: &Lighting<'_>) -> impl Iterator<Item = String> {
        let no_primitive = !lighting.rows().any(|row| self.wants_place(&row));
        let no_primitive = (no_primitive && !lighting.scene().roots().is_empty()).then(|| {
            match (&self.classification, self.primitive.is_some() || self.below.is_some()) {
                (Some((label, _)), false) => format!(
                    "nothing matches: no primitive stands for {label} or is part of what does"
                ),
                (Some((label, _)), true) => {
                    format!("nothing matches: no primitive that was asked for stands for {label}")
                }
                (None, true) => "nothing matches: no primitive is where it was asked for".into(),
                (None, false) => "the scene has no primitive".into(),
            }
        });
        let no_light = self
            .light_classification
            .filter(|_| !lighting.lights().iter().any(|it| self.wants_light(it)));
        no_primitive.into_iter().chain(no_light.map(|label| {
            format!("nothing matches: no light that was asked for stands for {label}")
        }))
    }

    /// The classification that is wanted, if one is.
    pub fn label(&self) -> Option<&'static str> {
        self.classification.as_ref().map(|&(label, _)| label)
    }

    /// Whether a branch is at or below the wanted aggregate, if there is one.
    #[inline]
    pub fn is_below(&self, branch: BranchId) -> bool {
        self.below.as_ref().is_none_or(|marks| marks[branch as usize])
    }

    /// Whether a branch's path has the wanted classification, if there is one.
    #[inline]
    pub fn is_classified(&self, branch: BranchId) -> bool {
        self.classification.as_ref().is_none_or(|(_, marks)| marks[branch as usize])
    }

    /// Whether it can leave out rows.
    #[cfg(feature = "cli")]
    pub fn narrows_rows(&self) -> bool {
        self.narrows_places() || self.lit.is_some()
    }

    /// Whether it can leave out rows, whatever lights them.
    pub fn narrows_places(&self) -> bool {
        self.primitive.is_some() || self.below.is_some() || self.classification.is_some()
    }

    #[inline]
    pub fn wants_light(&self, light: &Light<'_>) -> bool {
        self.light.is_none_or(|source| source == light.source())
            && self.light_classification.is_none_or(|label| light.classification() == Some(label))
    }

    pub fn wants(&self, influence: &Influence<'_>) -> bool {
        self.wants_light(influence.light())
            && self.min_factor.is_none_or(|least| influence.factor() >= least)
    }

    /// The wanted lights of a row, if the row is wanted. One that cannot be placed might be.
    #[inline]
    pub fn influences(&self, row: &Row<'l>) -> Option<Result<Vec<Influence<'l>>, Cause>> {
        let mut influences = self.wants_place(row).then(|| row.influences())?;
        if let Ok(influences) = &mut influences {
            influences.retain(|influence| self.wants(influence));
            self.wants_outcome(!influences.is_empty()).then_some(())?;
        }
        Some(influences)
    }

    /// Counts what [`Self::influences`] would give, without finding strengths if it can.
    #[inline]
    pub fn count(&self, row: &Row<'l>, tally: &mut Tally) {
        if self.min_factor.is_some() || row.lighting.has_shadows() {
            self.influences(row).inspect(|influences| tally.count_influences(row, influences));
        } else if self.wants_place(row) {
            let (mut singles, mut groups) = match row.grouped_lights() {
                Ok(lights) => lights,
                Err(cause) => return tally.unplaced.note(cause, row.primitive().handle(), 1),
            };
            if self.light.is_some() || self.light_classification.is_some() {
                let Lighting { scopes, .. } = row.lighting;
                groups.drain(..).for_each(|it| singles.extend_from_slice(scopes.members(&it)));
                singles.retain(|light| self.wants_light(&row.lighting.lights()[*light]));
            }
            if self.wants_outcome(!singles.is_empty() || !groups.is_empty()) {
                tally.count(row, singles, groups);
            }
        }
    }

    /// The parts of the filter that need no geometry.
    #[inline]
    pub fn wants_place(&self, row: &Row<'_>) -> bool {
        self.wants_path(row.path)
    }

    #[inline]
    pub fn wants_path(&self, Path { primitive, branch, .. }: Path<'_>) -> bool {
        self.primitive.is_none_or(|wanted| wanted == primitive)
            && self.is_below(branch)
            && (self.is_classified(branch) || primitive.classification() == self.label())
    }

    #[inline]
    pub fn wants_outcome(&self, is_lit: bool) -> bool {
        self.lit.is_none_or(|lit| lit == is_lit)
    }
}

/// The object with this id, which must be one of `members`.
fn find<'l, I: Iterator<Item = Object<'l>>>(
    lighting: &Lighting<'l>,
    id: &str,
    what: &'static str,
    class: Class,
    members: impl Fn() -> I,
) -> Result<Object<'l>, FilterError> {
    match lighting.scene().transmittal().find(id) {
        Some(object) if members().any(|member| member == object) => Ok(object),
        Some(object)
            if class == Class::PrimitiveGeometry
                && object.is_a(Class::PropertyGrid)
                && !lighting.scene().options().has_terrain =>
        {
            Err(FilterError::Grid(object.to_string()))
        }
        Some(object) if object.is_a(class) => Err(FilterError::NotInScene(object.to_string())),
        Some(object) => Err(FilterError::WrongClass(object.to_string(), what)),
        None => {
            let ids = members().take(200_000).map(|member| member.id().to_string());
            Err(FilterError::UnknownId(id.into(), DidYouMean::among(ids, id)))
        }
    }
}

fn label(typed: &str) -> Result<&'static str, FilterError> {
    let labels = || Dictionary::Classification.entries(None).map(|(_, label)| label);
    let unknown = || FilterError::UnknownLabel(typed.into(), DidYouMean::among(labels(), typed));
    labels().find(|label| spelling::same(label, typed)).ok_or_else(unknown)
}
