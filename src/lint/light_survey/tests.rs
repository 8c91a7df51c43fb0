//! Compares the survey with the exhaustive resolver, which is run in every state of a random scene.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Mistake, survey};
use crate::graph::Object;
use crate::light::oracle::{Exhaustive, Group, Lamp, SETTINGS, build, scene};
use crate::light::{Candidate, Lighting};
use crate::testing::seeded;

/// For each row, the lamps that affect it, in rising order.
type Rows = Vec<Vec<usize>>;

fn rows(groups: &[Group], lamps: &[Lamp], setting: u8) -> Rows {
    let sorted = |row: Vec<(usize, f64)>| {
        let mut lamps: Vec<_> = row.into_iter().map(|(lamp, _)| lamp).collect();
        lamps.sort_unstable();
        lamps
    };
    Exhaustive::rows(groups, lamps, setting).into_iter().map(sorted).collect()
}

/// The rows of each state in turn.
fn rows_in_all_states(groups: &[Group], lamps: &[Lamp]) -> Rows {
    SETTINGS.flat_map(|setting| rows(groups, lamps, setting)).collect()
}

/// Turns on every lamp that can be on.
fn all_on(lamps: &[Lamp]) -> Vec<Lamp> {
    let mut lamps = lamps.to_vec();
    lamps.iter_mut().for_each(|lamp| lamp.on |= lamp.switch.take().is_some());
    lamps
}

fn without_overrides(lamps: &[Lamp], is_cleared: impl Fn(usize) -> bool) -> Vec<Lamp> {
    let mut lamps = lamps.to_vec();
    (0..lamps.len()).filter(|&it| is_cleared(it)).for_each(|it| lamps[it].overrides = [false; 2]);
    lamps
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn possible_and_certain_overrides_agree_with_the_exhaustive_resolver((groups, lamps) in scene()) {
        let (sketch, handles) = build(&groups, &lamps);
        let document = sketch.finish();
        let lighting = Lighting::new(&document, &Default::default()).unwrap();
        let scopes = lighting.scopes_over_states(|light| light.shines());
        let surviving = |survives: fn(&Candidate) -> bool| -> Rows {
            let of_row = |row: crate::light::Row| {
                let (shape, mut candidates) = (row.shape().unwrap(), Default::default());
                scopes.candidates_with_overridden(row.path.branch, shape.bounds(), &mut candidates);
                scopes.ungroup(&mut candidates);
                let mut lamps: Vec<_> = (candidates.singles.into_iter().filter(survives))
                    .map(|it| &lighting.lights()[it.light])
                    .filter(|it| it.can_shine() && it.emitter.as_ref().unwrap().reaches(&shape))
                    .map(|it| handles.iter().position(|&lamp| lamp == it.source().handle()).unwrap())
                    .collect();
                lamps.sort_unstable();
                lamps
            };
            lighting.rows().map(of_row).collect()
        };
        let expected = |is_cleared: &dyn Fn(usize) -> bool| {
            rows(&groups, &all_on(&without_overrides(&lamps, is_cleared)), 0)
        };
        prop_assert_eq!(surviving(|_| true), expected(&|_| true));
        prop_assert_eq!(surviving(|it| it.overriders.certain.is_none()), expected(&|it| lamps[it].switch.is_some()));
        prop_assert_eq!(surviving(|it| it.overriders.possible.is_none()), expected(&|_| false));
    }

    #[test]
    fn each_mistake_agrees_with_the_exhaustive_resolver((groups, lamps) in scene()) {
        let (sketch, handles) = build(&groups, &lamps);
        let document = sketch.finish();
        let lamp = |light: Object| handles.iter().position(|&lamp| lamp == light.handle()).unwrap();
        let actual = rows_in_all_states(&groups, &lamps);
        let unhindered = rows_in_all_states(&groups, &without_overrides(&lamps, |_| true));

        let (mut reaching_nothing, mut most_lights) = (BTreeSet::new(), 0);
        for mistake in survey(&document, 0) {
            match mistake {
                Mistake::ReachesNothing { light }
                | Mistake::EmptyScope { light }
                | Mistake::MissesScope { light, .. } => _ = reaching_nothing.insert(lamp(light)),
                Mistake::AlwaysOverridden { light, .. } => {
                    prop_assert!(unhindered.concat().contains(&lamp(light)));
                    prop_assert!(!actual.concat().contains(&lamp(light)));
                }
                Mistake::IdleOverride { light } => {
                    let cleared = without_overrides(&lamps, |it| it == lamp(*light));
                    prop_assert_eq!(&rows_in_all_states(&groups, &cleared), &actual);
                }
                Mistake::LeavesDark { lost, .. } => {
                    // The rule takes all possible overrides to act at once, even if their switches
                    // exclude each other, so the row need not be dark in any one state.
                    let on = all_on(&lamps);
                    let without = rows(&groups, &without_overrides(&on, |_| true), 0);
                    let mut rows = rows(&groups, &on, 0).into_iter().zip(without);
                    prop_assert!(rows.any(|(with, without)| with.is_empty() && without.contains(&lamp(lost))));
                }
                Mistake::OverBudget { lights, .. } => most_lights = lights,
                Mistake::Duplicate { .. } => {}
                Mistake::TooLarge { refusal, .. } => prop_assert!(false, "{refusal}"),
            }
        }
        prop_assert_eq!(most_lights, actual.iter().map(Vec::len).max().unwrap_or(0));

        let lighting = Lighting::new(&document, &Default::default()).unwrap();
        let (can_be_on, reaching) = (all_on(&lamps), unhindered.concat());
        let placed = lighting.lights().iter().map(|light| lamp(light.source()));
        let expected = placed.filter(|&it| can_be_on[it].on && !reaching.contains(&it)).collect();
        prop_assert_eq!(reaching_nothing, expected);
    }
}
