//! Compares the indexed resolver with the exhaustive one.

use glam::DVec3;
use proptest::prelude::*;

use super::oracle::{Exhaustive, Group, SETTINGS, VARIABLES, build, scene};
use super::{Lighting, Options};
use crate::testing::seeded;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_indexed_resolver_agrees_with_the_exhaustive_one((groups, lamps) in scene(), setting in SETTINGS) {
        let (sketch, handles) = build(&groups, &lamps);
        let document = sketch.finish();
        let set = |options: Options, (bit, name): (u8, &str)| options.set(name, setting >> bit & 1);
        let options = (0..).zip(VARIABLES).fold(Options::default(), set);
        let lighting = Lighting::new(&document, &options).unwrap();
        let expected = Exhaustive::rows(&groups, &lamps, setting);
        prop_assert_eq!(lighting.rows().count(), expected.len());
        for (row, mut expected) in lighting.rows().zip(expected) {
            let lamp = |handle| handles.iter().position(|&lamp| lamp == handle).unwrap();
            let influences = row.influences().unwrap();
            let mut found: Vec<_> = influences.iter().map(|i| (lamp(i.light().source().handle()), i.factor())).collect();
            prop_assert!(found.is_sorted_by(|a, b| a.1 >= b.1));
            prop_assert_eq!((found.len(), row.lights().unwrap().count()), (expected.len(), expected.len()));
            for list in [&mut found, &mut expected] {
                list.sort_by(|a, b| a.partial_cmp(b).unwrap());
            }
            for (found, expected) in found.iter().zip(expected) {
                prop_assert!(found.0 == expected.0 && (found.1 - expected.1).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn thirty_models_that_each_instance_the_next_twice_are_refused_at_once() {
    let group = |index: usize| Group {
        shift: None,
        is_model: index > 0,
        lamps: Vec::new(),
        triangles: vec![[DVec3::X, DVec3::Y, DVec3::Z]],
        children: if index < 30 { vec![index + 1; 2] } else { Vec::new() },
    };
    let document = build(&(0..=30).map(group).collect::<Vec<_>>(), &[]).0.finish();
    let refusal = Lighting::new(&document, &Options::default()).unwrap_err().to_string();
    assert!(
        refusal.ends_with(
            r#"paths to primitives, which is the limit (`set_limit("rows", N)` raises it)"#
        ),
        "{refusal}"
    );
}
