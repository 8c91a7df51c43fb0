//! Finds lighting that is legal but almost surely a mistake, whatever state the scenes are in.
//!
//! A [`Lighting`] answers for one state. Here a light with a control link may be on or off, and
//! whatever moves, is missing or cannot be placed may be anywhere. Doubt always acquits.

mod alternatives;
mod doubts;
mod duplicates;
mod layers;
mod rows;
mod switches;

use rustc_hash::FxHashMap;

use self::alternatives::Alternatives;
use self::doubts::Doubts;
use self::layers::Layers;
use self::rows::Evidence;
use self::switches::Switches;
use super::{Colours, Light, Lighting, Options, SceneError, State};
use crate::graph::{Document, Object};
use crate::light::scope::{INFINITE, RANGED};
use crate::schema::Class;

/// One mistake. A `light` is a Light Source, and stands for all its placements.
#[derive(Debug)]
pub(crate) enum Mistake<'a> {
    /// The zone of a global light meets no primitive.
    ReachesNothing { light: Object<'a> },
    /// There is no primitive in a light's scope.
    EmptyScope { light: Object<'a> },
    /// A light is always overridden wherever it reaches, `by` that light among others.
    AlwaysOverridden { light: Object<'a>, by: Object<'a> },
    /// The zone of a scoped light meets none of the primitives in its scope.
    MissesScope { light: Object<'a>, aggregate: Object<'a> },
    /// The aggregates of an overriding light inherit nothing for it to drop.
    IdleOverride { light: Object<'a> },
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
pub(crate) fn survey(document: &Document, budget: usize) -> Vec<Mistake<'_>> {
    let Some(doubts) = Doubts::of_lit(document.transmittal()) else { return Vec::new() };
    let lighting = match Lighting::new(document, &Options::default()) {
        Ok(lighting) => lighting,
        Err(refusal) => {
            let root = document.transmittal().root();
            return root.map(|root| Mistake::TooLarge { root, refusal }).into_iter().collect();
        }
    };
    if lighting.lights().is_empty() {
        return Vec::new();
    }
    let survey = Survey::new(&lighting, doubts);
    let evidence = survey.examine_rows(budget);
    let mut mistakes = survey.judge_sources(&evidence);
    mistakes.extend(survey.duplicates());
    mistakes.extend(evidence.crowds().map(|(scene, primitive, lights)| Mistake::OverBudget {
        scene: lighting.scene().roots()[scene],
        primitive,
        lights,
    }));
    mistakes
}

struct Survey<'l, 'a> {
    lighting: &'l Lighting<'a>,
    doubts: Doubts,
    layers: Layers,
    alternatives: Alternatives,
    switches: Switches<'l, 'a>,
    /// For each light, the first light of the same Light Source, which gathers the evidence.
    firsts: Vec<usize>,
}

impl<'l, 'a> Survey<'l, 'a> {
    fn new(lighting: &'l Lighting<'a>, mut doubts: Doubts) -> Self {
        doubts.spread(lighting.scene());
        let mut seen = FxHashMap::default();
        let first = |light: &Light| *seen.entry(light.source().handle()).or_insert(light.index);
        Self {
            lighting,
            layers: Layers::new(lighting, &doubts),
            doubts,
            alternatives: Alternatives::new(lighting.scene()),
            switches: Switches::new(lighting),
            firsts: lighting.lights().iter().map(first).collect(),
        }
    }

    fn source(&self, light: usize) -> Object<'a> {
        self.lighting.lights()[light].source()
    }

    /// At most one mistake for each Light Source: the one that would explain the others.
    fn judge_sources(&self, evidence: &Evidence<'a>) -> Vec<Mistake<'a>> {
        let (scene, lights) = (self.lighting.scene(), self.lighting.lights());
        let mut cases = vec![Case::default(); lights.len()];
        let (populated, unsure) = evidence.layers(&self.layers);
        for (index, layer) in self.layers.iter().enumerate() {
            // Others may instance a Model, and bring geometry and lights of their own.
            let is_open = scene.roots()[layer.scene].is_a(Class::Model);
            for light in layer.lights().map(|light| &lights[light]) {
                let case = &mut cases[self.firsts[light.index]];
                case.can_shine |= light.can_shine();
                case.has_scope |= populated[index];
                case.is_excused |= unsure[index]
                    || light.state() == State::Invalid
                    || self.doubts.moves_light(light)
                    || (is_open && !light.is_scoped());
                case.may_override |= layer.branch.is_some()
                    && light.overrides() != [false; 2]
                    && (is_open
                        || self.doubts.is_incomplete(layer.scene)
                        || self.layers.inherits(index, light.overrides()));
            }
        }

        let judge = |(light, case): (&Light<'a>, &Case)| {
            let (source, is_override) = (light.source(), light.overrides() != [false; 2]);
            // A radius of 0 is reported as degenerate, and a black override is meant to darken.
            let gives_light = !light.is_black() && light.radius() != Some(0.0);
            if !case.can_shine {
                None
            } else if gives_light && !case.is_excused && !evidence.reaches(light.index) {
                Some(match (case.has_scope, light.is_scoped()) {
                    (false, _) => Mistake::EmptyScope { light: source },
                    (true, false) => Mistake::ReachesNothing { light: source },
                    (true, true) => Mistake::MissesScope {
                        light: source,
                        aggregate: scene.branch(light.branch).object,
                    },
                })
            } else if is_override && !case.may_override {
                Some(Mistake::IdleOverride { light: source })
            } else if let Some(dark) = evidence.darkness(light.index).filter(|_| gives_light) {
                let (rows, first, lost) = (dark.rows, dark.first, self.source(dark.lost));
                Some(Mistake::LeavesDark { light: source, rows, first, lost })
            } else {
                let by = evidence.always_overridden_by(light.index)?;
                let is_told = evidence.darkness(by).is_some() && !lights[by].is_black();
                (gives_light && !case.is_excused && !is_told)
                    .then(|| Mistake::AlwaysOverridden { light: source, by: self.source(by) })
            }
        };
        lights.iter().zip(&cases).filter_map(judge).collect()
    }
}

/// What holds for any placement of a Light Source.
#[derive(Clone, Default)]
struct Case {
    can_shine: bool,
    has_scope: bool,
    /// Whether it may reach something that the rows do not show.
    is_excused: bool,
    may_override: bool,
}

impl Light<'_> {
    fn can_shine(&self) -> bool {
        self.state() == State::On || (self.state() == State::Off && self.is_assumed())
    }

    fn always_shines(&self) -> bool {
        self.state() == State::On && self.source().component(Class::ControlLink).is_none()
    }

    fn is_scoped(&self) -> bool {
        self.source().is_set("apply_to_children")
    }

    /// An index into [`Self::overrides`].
    fn kind(&self) -> usize {
        if self.source().is_a(Class::InfiniteLight) { INFINITE } else { RANGED }
    }

    /// Whether it overrides Positional and Spot Lights, and whether Infinite Lights.
    fn overrides(&self) -> [bool; 2] {
        ["override_positional_lights", "override_infinite_lights"].map(|f| self.source().is_set(f))
    }

    fn is_black(&self) -> bool {
        self.colours() == Colours::default()
    }
}
