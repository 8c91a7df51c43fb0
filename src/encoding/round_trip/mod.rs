//! Property tests of the encodings: whatever a transmittal can store, valid or not, survives each
//! of them, and is written as the same bytes in whichever order its objects were created.
//!
//! `SEDRIS_CASES=100000 cargo test --release round_trip` tries more seeds.

mod bulk;
mod dice;
mod equality;
mod plan;
mod values;

use std::fs;
use std::io::Cursor;
use std::ops::Range;

use self::dice::Dice;
use self::plan::Plan;
use super::{json, stf, text};
use crate::graph::{Document, Transmittal};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Writes a transmittal, and gives the bytes and what is read from them.
type RoundTrip = fn(&Transmittal) -> Outcome<(Vec<u8>, Document)>;

fn through_json(transmittal: &Transmittal) -> Outcome<(Vec<u8>, Document)> {
    let mut bytes = Vec::new();
    json::write(transmittal, &mut bytes)?;
    Ok((bytes.clone(), json::read("case.json".as_ref(), Cursor::new(bytes))?))
}

fn through_text(transmittal: &Transmittal) -> Outcome<(Vec<u8>, Document)> {
    let mut bytes = Vec::new();
    text::write(transmittal, &mut bytes)?;
    Ok((bytes.clone(), text::read("case.drm".as_ref(), bytes)?))
}

/// It avoids `save`, which waits for the disk.
fn through_stf(transmittal: &Transmittal) -> Outcome<(Vec<u8>, Document)> {
    let (mut writer, mut data) = (stf::Writer::new(transmittal, "case.stf")?, Cursor::default());
    writer.data_file(&mut data)?;
    let (data, name): (Vec<u8>, _) = (data.into_inner(), "case_00000.stf");
    let root = writer.root_file(&[name.into()]);
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(name), &data)?;
    let document = stf::read(&folder.path().join("case.stf"), &root)?;
    Ok(([root, data].concat(), document))
}

fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("SEDRIS_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

fn assert_survives(trip: RoundTrip, seeds: Range<u64>, generate: impl Fn(&mut Dice) -> Plan) {
    for seed in seeds {
        let dice = &mut Dice::new(seed);
        let plan = generate(dice);
        let (original, reordered) = (plan.build(dice), plan.build(dice));
        let checked = || -> Outcome<()> {
            let (bytes, document) = trip(&original)?;
            if let Some(fault) = document.faults.first() {
                return Err(format!("it is read with {fault:?}").into());
            }
            equality::compare(&original, document.transmittal())?;
            if trip(&reordered)?.0 != bytes {
                return Err("the bytes depend on the order of creation".into());
            }
            Ok(())
        };
        if let Err(error) = checked() {
            let mut shown = Vec::new();
            json::write(&original, &mut shown).unwrap();
            shown.truncate(4000);
            panic!("seed {seed}: {error}\n{}", String::from_utf8_lossy(&shown));
        }
    }
}

/// Several objects of every class, which between them use each arm of each of its unions.
fn every_class(dice: &mut Dice) -> Plan {
    let mut plan = Plan::new(dice);
    for class in plan::concrete_classes() {
        let mut unused = values::arms_within(class.fields());
        for attempt in 0.. {
            let (fields, arms) = values::fields(class, dice);
            let is_new = !unused.is_disjoint(&arms);
            unused.retain(|arm| !arms.contains(arm));
            if attempt < 4 || is_new {
                let object = plan.add(class, fields, None);
                plan.attach(Plan::ROOT, object);
            } else if unused.is_empty() {
                break;
            }
        }
    }
    plan
}

/// A random graph with an image, a mesh and a table, which the root need not reach.
fn bulk_data(dice: &mut Dice) -> Plan {
    let mut plan = Plan::random_graph(dice);
    for owner in [bulk::image, bulk::mesh, bulk::table] {
        let owner = owner(&mut plan, dice);
        (0..dice.below(3)).for_each(|_| plan.attach(Plan::ROOT, owner));
    }
    plan
}

/// Transmittals that between them hold all that the generators make.
pub(super) fn assortment() -> impl Iterator<Item = Transmittal> {
    (0..30).map(|seed| {
        let dice = &mut Dice::new(seed);
        let plan = if seed == 0 { every_class(dice) } else { bulk_data(dice) };
        plan.build(dice)
    })
}

macro_rules! properties {
    ($($module:ident: $trip:ident),*) => {$(
        mod $module {
            use super::*;

            #[test]
            fn every_class_and_union_arm_survives() {
                assert_survives($trip, 0..seeds(300).end / 100, every_class);
            }

            #[test]
            fn any_graph_survives() {
                assert_survives($trip, seeds(300), Plan::random_graph);
            }

            #[test]
            fn partly_written_bulk_data_survives() {
                assert_survives($trip, seeds(100), bulk_data);
            }
        }
    )*};
}

properties!(in_json: through_json, in_text: through_text, in_stf: through_stf);

#[test]
fn the_comparison_sees_one_more_link() {
    for seed in seeds(100) {
        let dice = &mut Dice::new(seed);
        let mut plan = Plan::random_graph(dice);
        let before = plan.build(dice);
        assert_eq!(equality::compare(&before, &plan.build(dice)), Ok(()), "seed {seed}");
        let objects = before.objects().count();
        plan.relate(objects, dice);
        assert!(equality::compare(&before, &plan.build(dice)).is_err(), "seed {seed}");
    }
}
