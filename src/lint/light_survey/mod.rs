//! Finds lighting that is legal but almost surely a mistake, whatever state the scenes are in.
//!
//! A [`Lighting`] answers for one state. Here a light with a control link may be on or off, and
//! whatever moves, is missing or cannot be placed may be anywhere. A mistake is reported
//! only if none of these unknowns could explain it, since a false warning teaches users to ignore
//! the true ones.

mod alternatives;
mod duplicates;
mod evidence;
mod rows;
mod switches;
#[cfg(test)]
mod tests;
mod unknowns;

use rustc_hash::FxHashMap;

use self::alternatives::Alternatives;
use self::evidence::Evidence;
use self::switches::Switches;
use self::unknowns::Unknowns;
use crate::graph::{Document, LightSource, Object};
use crate::light::{Colours, Light, LightKind, Lighting, Scopes, Shines, State};
use crate::scene::{Options, SceneError};
use crate::schema::Class;

/// One mistake. A `light` is a Light Source, and stands for all its placements.
#[derive(Debug)]
pub(super) enum Mistake<'a> {
    /// The zone of a global light meets no primitive.
    ReachesNothing { light: Object<'a> },
    /// There is no primitive in a light's scope.
    EmptyScope { light: Object<'a> },
    /// A light is always overridden wherever it reaches, `by` that light among others.
    AlwaysOverridden { light: Object<'a>, by: Object<'a> },
    /// The zone of a scoped light meets none of the primitives in its scope.
    MissesScope { light: Object<'a>, aggregate: Object<'a> },
    /// The aggregates of an overriding light inherit nothing for it to drop.
    IdleOverride { light: LightSource<'a> },
    /// An override takes all light from some rows. `lost` would have lit the `first`.
    LeavesDark { light: Object<'a>, rows: usize, first: Object<'a>, lost: Object<'a> },
    /// Two lights are alike and in one place. For one Light Source, these are its instances.
    Duplicate { light: Object<'a>, copy: Object<'a>, original: Object<'a> },
    /// The primitive of a scene that has most lights at once has more than the budget.
    OverBudget { scene: Object<'a>, primitive: Object<'a>, lights: usize },
    /// The scenes are past a limit, so their mistakes are not known.
    TooLarge { root: Object<'a>, refusal: SceneError },
}

/// The mistakes of a document's scenes. It uses all cores.
pub(super) fn survey(document: &Document, budget: usize) -> Vec<Mistake<'_>> {
    let Some(unknowns) = Unknowns::of(document.transmittal()) else { return Vec::new() };
    mistakes(document, unknowns, budget).unwrap_or_else(|refusal| {
        let root = document.transmittal().root();
        root.map(|root| Mistake::TooLarge { root, refusal }).into_iter().collect()
    })
}

fn mistakes(
    document: &Document,
    unknowns: Unknowns,
    budget: usize,
) -> Result<Vec<Mistake<'_>>, SceneError> {
    let lighting = Lighting::for_counting(document, &Options::default())?;
    if lighting.lights().is_empty() {
        return Ok(Vec::new());
    }
    let survey = Survey::new(&lighting, unknowns);
    let evidence = survey.examine_rows(budget)?;
    let mut mistakes = survey.judge_sources(&evidence);
    mistakes.extend(survey.duplicates());
    mistakes.extend(evidence.most_lit().map(|(scene, primitive, lights)| Mistake::OverBudget {
        scene: lighting.scene().roots()[scene],
        primitive,
        lights,
    }));
    Ok(mistakes)
}

struct Survey<'l, 'a> {
    lighting: &'l Lighting<'a>,
    unknowns: Unknowns,
    scopes: Scopes,
    alternatives: Alternatives,
    switches: Switches<'l, 'a>,
    /// For each light, the first light of the same Light Source, which gathers the evidence.
    first_of_source: Vec<usize>,
}

impl<'l, 'a> Survey<'l, 'a> {
    fn new(lighting: &'l Lighting<'a>, mut unknowns: Unknowns) -> Self {
        let scopes = lighting.scopes_over_states(|light| light.shines());
        unknowns.spread(lighting, &scopes);
        let mut seen = FxHashMap::default();
        let first = |light: &Light| *seen.entry(light.source().handle()).or_insert(light.index);
        Self {
            lighting,
            scopes,
            unknowns,
            alternatives: Alternatives::new(lighting.scene()),
            switches: Switches::new(lighting),
            first_of_source: lighting.lights().iter().map(first).collect(),
        }
    }

    fn source(&self, light: usize) -> Object<'a> {
        self.lighting.lights()[light].source()
    }

    /// Whether a light that `light` would override can come down to its scope. One that the scope
    /// has too does not count, since it is in effect either way.
    fn inherits_what_it_overrides(&self, scope: usize, light: &Light<'_>) -> bool {
        let scope = &self.scopes.all()[scope];
        LightKind::BOTH.into_iter().filter(|&kind| light.overrides(kind)).any(|kind| {
            (scope.parent.into_iter().flat_map(|parent| self.scopes.ancestry(parent)))
                .take_while(|above| above.overriders(kind).certain.is_none())
                .flat_map(|above| above.scope.members_of(kind))
                .any(|inherited| scope.members_of(kind).binary_search(inherited).is_err())
        })
    }

    /// At most one mistake for each Light Source: the one that would explain the others.
    fn judge_sources(&self, evidence: &Evidence<'a>) -> Vec<Mistake<'a>> {
        let (scene, lights) = (self.lighting.scene(), self.lighting.lights());
        let mut sources = vec![SourceFacts::default(); lights.len()];
        let (has_rows, has_unplaced) = evidence.geometry_below(&self.scopes);
        for (index, scope) in self.scopes.all().iter().enumerate() {
            // Another transmittal may instance a Model, and add geometry and lights to its scene.
            let is_model = scene.roots()[scope.scene].is_a(Class::Model);
            for light in scope.members().iter().map(|&light| &lights[light]) {
                let facts = &mut sources[self.first_of_source[light.index]];
                facts.can_shine |= light.can_shine();
                facts.has_rows_in_scope |= has_rows[index];
                facts.may_reach_more |= has_unplaced[index]
                    || light.state() == State::Invalid
                    || self.unknowns.moves_light(light)
                    || (is_model && !light.is_scoped());
                facts.may_override |= scope.branch.is_some()
                    && light.is_override()
                    && (is_model
                        || self.unknowns.is_incomplete(scope.scene)
                        || self.inherits_what_it_overrides(index, light));
            }
        }

        let judge = |(light, facts): (&Light<'a>, &SourceFacts)| {
            let (source, is_override) = (light.source(), light.is_override());
            // A radius of 0 is reported as degenerate, and a black override is meant to darken.
            let gives_light = !light.is_black() && light.radius() != Some(0.0);
            if !facts.can_shine {
                None
            } else if gives_light && !facts.may_reach_more && !evidence.reaches(light.index) {
                Some(match (facts.has_rows_in_scope, light.is_scoped()) {
                    (false, _) => Mistake::EmptyScope { light: source },
                    (true, false) => Mistake::ReachesNothing { light: source },
                    (true, true) => Mistake::MissesScope {
                        light: source,
                        aggregate: scene.branch(light.branch).object,
                    },
                })
            } else if is_override && !facts.may_override {
                Some(Mistake::IdleOverride { light: LightSource::new(source)? })
            } else if let Some(dark) = evidence.darkness(light.index).filter(|_| gives_light) {
                let (rows, first, lost) = (dark.rows, dark.first, self.source(dark.lost));
                Some(Mistake::LeavesDark { light: source, rows, first, lost })
            } else {
                let by = evidence.always_overridden_by(light.index)?;
                // The overriding light's own finding already names the cause.
                let is_reported = evidence.darkness(by).is_some() && !lights[by].is_black();
                (gives_light && !facts.may_reach_more && !is_reported)
                    .then(|| Mistake::AlwaysOverridden { light: source, by: self.source(by) })
            }
        };
        lights.iter().zip(&sources).filter_map(judge).collect()
    }
}

/// What is true of at least one placement of a Light Source.
#[derive(Clone, Default)]
struct SourceFacts {
    can_shine: bool,
    has_rows_in_scope: bool,
    /// Whether it may reach something that the rows do not show.
    may_reach_more: bool,
    may_override: bool,
}

impl Light<'_> {
    /// No Variable has a value here, so a light that is known to be off is off in every state.
    fn shines(&self) -> Shines {
        match self.state() {
            State::On if self.source().component(Class::ControlLink).is_none() => Shines::Always,
            State::On => Shines::Sometimes,
            State::Off if self.is_assumed() => Shines::Sometimes,
            State::Off | State::Invalid => Shines::Never,
        }
    }

    fn can_shine(&self) -> bool {
        self.shines() != Shines::Never
    }

    fn is_override(&self) -> bool {
        LightKind::BOTH.into_iter().any(|kind| self.overrides(kind))
    }

    fn is_black(&self) -> bool {
        self.colours() == Colours::default()
    }
}
