//! Which primitives have other light points than they had.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use super::fields::same;
use super::matching::Matching;
use super::sequence::Pairing;
use super::{NEW, OLD, Place};
use crate::graph::{Object, Plain};
use crate::light::points::{Fitting, Form, LightPoints, PointsError};
use crate::light::{Lighting, Row, State};
use crate::schema::Class;

/// By how much a position, and any other number, may differ when it passes through 32-bit reals.
const MILLIMETRE: f64 = 1e-3;
const ROUNDING: f64 = 1e-6;

/// The levels from a behaviour down to a Volume Extent's vectors.
const LEVELS: usize = 2;

/// A row whose light points differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PointChange<'l> {
    /// The old row and the place of its primitive, unless the row is new.
    pub old: Option<(Row<'l>, Place<'l>)>,
    /// The new row and the place of its primitive, unless the row is gone.
    pub new: Option<(Row<'l>, Place<'l>)>,
    /// What differs. If either side has no light points, that is only their count.
    pub edits: Vec<PointEdit>,
}

/// One thing that differs, at the first of a row's light points where it does.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PointEdit {
    /// `count`, `position`, `state`, `colour`, `candela` or `behaviour`.
    pub aspect: &'static str,
    /// The part of that, such as `secondary colour` or `Flashing Light Behaviour.period`.
    pub part: String,
    /// Its old value, if it had one.
    pub old: Option<Plain>,
    /// Its new value, if it has one.
    pub new: Option<Plain>,
}

/// What the points of a row share, by aspect and part.
type Facts = IndexMap<(&'static str, String), Plain>;

/// In the new order, and then the rows that are gone. The error has the side that has too many.
pub(super) fn changes<'l>(
    matching: &Matching<'l>,
    lightings: [&'l Lighting<'l>; 2],
    rows: &Pairing,
) -> Result<Vec<PointChange<'l>>, (usize, PointsError)> {
    let [old, new] = [OLD, NEW].map(|side| {
        let points = LightPoints::new(lightings[side].scene()).map_err(|error| (side, error))?;
        Ok(BTreeMap::from_iter(points.fittings.into_iter().map(|it| (it.path.row, it))))
    });
    let (old, new) = (old?, new?);
    let mut pairs: Vec<_> = (new.keys().map(|&new| [rows.partner(NEW, new), Some(new)]))
        .chain(old.keys().map(|&old| [Some(old), rows.partner(OLD, old)]))
        .collect();
    pairs.sort_unstable_by_key(|&[old, new]| (new.is_none(), new, old));
    pairs.dedup();

    let change = |numbers: [Option<usize>; 2]| {
        let fittings = [OLD, NEW].map(|side| [&old, &new][side].get(&numbers[side]?));
        let edits = edits(fittings, matching.tolerance.unwrap_or(0.0));
        let placed = |side: usize| {
            let row = lightings[side].rows_in(numbers[side]?..usize::MAX).next()?;
            Some((row, matching.sides[side].place(row.primitive())))
        };
        (!edits.is_empty()).then(|| PointChange { old: placed(OLD), new: placed(NEW), edits })
    };
    Ok(pairs.into_par_iter().filter_map(change).collect())
}

fn edits(fittings: [Option<&Fitting<'_>>; 2], tolerance: f64) -> Vec<PointEdit> {
    let mut edits = Vec::new();
    let mut compare = |aspect, part: &str, [old, new]: [Option<&Plain>; 2], rounding: f64| {
        if !old.zip(new).is_some_and(|(old, new)| same(old, new, Some(tolerance.max(rounding)))) {
            edits.push(PointEdit {
                aspect,
                part: part.into(),
                old: old.cloned(),
                new: new.cloned(),
            });
        }
    };
    let counts = fittings.map(|it| Plain::from(it.map_or(0, |it| it.count as i64)));
    compare("count", "count", counts.each_ref().map(Some), 0.0);
    let [Some(old), Some(new)] = fittings else { return edits };
    if old.count == new.count {
        let mut places = old.places.iter().zip(&new.places);
        if let Some((old, new)) =
            places.find(|(a, b)| !a.abs_diff_eq(**b, tolerance.max(MILLIMETRE)))
        {
            let both = [old, new].map(|place| Plain::from(place.to_array()));
            compare("position", "position", both.each_ref().map(Some), 0.0);
        }
    }
    let [old, new] = [old, new].map(facts);
    for key @ (aspect, part) in new.keys().chain(old.keys().filter(|&key| !new.contains_key(key))) {
        compare(aspect, part, [old.get(key), new.get(key)], ROUNDING);
    }
    edits
}

fn facts(fitting: &Fitting<'_>) -> Facts {
    let mut facts = Facts::new();
    let state = match fitting.state() {
        State::On => "on",
        State::Off => "off",
        State::Invalid => "invalid",
    };
    facts.insert(("state", "state".into()), Plain::label(state));
    facts.insert(("candela", "candela".into()), fitting.candela.into());
    for (name, glow) in [("primary", Some(fitting.primary)), ("secondary", fitting.secondary)] {
        let Some(glow) = glow else { continue };
        facts.insert(("colour", format!("{name} colour")), glow.rgb.into());
        facts.insert(("colour", format!("{name} intensity")), glow.intensity.into());
    }
    for (field, value) in fitting.properties.plain_fields() {
        if !["active_light_value", "candela_value"].contains(&field.name) {
            facts.insert(("behaviour", field.name.into()), value);
        }
    }
    let behaviours = || fitting.properties.components_of(Class::LightRenderingBehaviour);
    let (mut lobes, mut counts) = (fitting.lobes().peekable(), BTreeMap::new());
    for behaviour in behaviours() {
        let name = numbered(behaviour, &mut counts);
        let form = lobes.next_if(|&(own, _)| own == behaviour).map(|(_, lobe)| &lobe.form);
        if let Some(Form::Beam { axes, .. }) = form {
            for (part, axis) in [("direction", axes.z_axis), ("up", axes.y_axis)] {
                facts.insert(("behaviour", format!("{name}.{part}")), axis.to_array().into());
            }
        }
        add_fields(behaviour, &name, LEVELS, &mut facts);
    }
    let classes = behaviours().map(|it| it.class().name()).collect::<BTreeSet<_>>();
    let classes = classes.into_iter().map(Plain::label).collect();
    facts.insert(("behaviour", "behaviours".into()), Plain::List(classes));
    facts
}

/// The fields of a behaviour and of its parts. A lobe's vectors, and the Location where they hold,
/// count only by the aim that they come to.
fn add_fields(object: Object<'_>, name: &str, levels: usize, facts: &mut Facts) {
    for (field, value) in object.plain_fields() {
        facts.insert(("behaviour", format!("{name}.{}", field.name)), value);
    }
    if levels == 0 || object.is_a(Class::LobeData) {
        return;
    }
    let (is_aimed, mut counts) = (object.is_a(Class::DirectionalLightBehaviour), BTreeMap::new());
    for part in object.components().filter(|part| !(is_aimed && part.is_a(Class::Location))) {
        add_fields(part, &format!("{name}/{}", numbered(part, &mut counts)), levels - 1, facts);
    }
}

/// Its class, with a number from the second of that class on.
fn numbered(object: Object<'_>, counts: &mut BTreeMap<&'static str, usize>) -> String {
    let class = object.class().name();
    match *counts.entry(class).and_modify(|count| *count += 1).or_insert(1) {
        1 => class.into(),
        nth => format!("{class}[{nth}]"),
    }
}
