//! A Polyhedron is watertight.

use glam::DVec3;
use rstar::AABB;
use rustc_hash::FxHashMap;

use super::points::indexed;
use super::polygon_as_bounded_plane::corners;
use crate::lint::rules::prelude::*;
use crate::space::planar::Plane;

pub(super) static RULE: Rule = Rule {
    id: "polyhedron-structure",
    severity: Severity::Error,
    summary: "A Polyhedron's faces leave a gap, or enclose nothing",
    required: "a Polyhedron's Polygons enclose a region of space",
    mend: "add the missing Polygon, or bring the sides together",
    checks: &[Check::Each(&[Class::Polyhedron], check)],
};

/// The side of a face from one of its vertices, and its ends among all the faces' corners.
struct FaceSide<'a> {
    face: Object<'a>,
    vertex: usize,
    ends: [usize; 2],
}

fn check(polyhedron: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    if let Some(found) = opening(polyhedron, context) {
        sink.add(&RULE, polyhedron, found);
    }
}

fn opening(polyhedron: Object<'_>, context: &Context<'_>) -> Option<String> {
    let faces: Vec<_> = polyhedron.components_of(Class::Polygon).collect();
    if faces.len() < 4 || !polyhedron.has_all_components() {
        return None;
    }
    let (mut all, mut sides) = (None, Vec::new());
    for &face in &faces {
        let points = corners(face, context)?;
        let (start, count) = (sides.len(), points.placed.len());
        let ends = |vertex| [start + vertex, start + (vertex + 1) % count];
        sides.extend((0..count).map(|vertex| FaceSide { face, vertex, ends: ends(vertex) }));
        match &mut all {
            None => all = Some(points),
            Some(all) => all.extend(points),
        }
    }
    let all = all?;
    let (points, options) = (&all.placed[..], context.options());
    let is_flat =
        |plane: Plane| points.iter().all(|&it| plane.height(it).abs() <= options.coincidence);
    if Plane::of(points).is_none_or(is_flat) {
        return Some("its Polygons all lie in one plane".into());
    }
    // Most solids close exactly, and welding more loosely could fold a thin one flat.
    open_side(points, &sides, options.coincidence)?;
    let FaceSide { face, vertex, .. } = open_side(points, &sides, all.slack(context))?;
    Some(format!("no other Polygon meets the side of {face} from vertex {}", vertex + 1))
}

/// The first side with a stretch that no other side shares. Sides are cut at the corners that lie
/// on them, since one face may border several.
fn open_side<'s, 'a>(
    points: &[DVec3],
    sides: &'s [FaceSide<'a>],
    slack: f64,
) -> Option<&'s FaceSide<'a>> {
    let (places, place_of) = weld(points, slack);
    let ends = |side: &FaceSide| side.ends.map(|end| place_of[end]);
    unpaired(sides.iter().map(|side| (side, ends(side))).collect())?;

    let tree = indexed(&places);
    let pieces = sides.iter().flat_map(|side| {
        let [a, b] = ends(side).map(|end| places[end]);
        let around = AABB::from_corners((a.min(b) - slack).into(), (a.max(b) + slack).into());
        let share = |place: usize| (places[place] - a).dot(b - a) / (b - a).length_squared();
        let is_between = |&it: &usize| {
            share(it) > 0.0 && share(it) < 1.0 && a.lerp(b, share(it)).distance(places[it]) <= slack
        };
        let near = tree.locate_in_envelope_intersecting(around).map(|found| found.data);
        let mut stops: Vec<_> = near.filter(is_between).chain(ends(side)).collect();
        stops.sort_by(|&p, &q| share(p).total_cmp(&share(q)));
        (1..stops.len()).map(move |stop| (side, [stops[stop - 1], stops[stop]]))
    });
    unpaired(pieces.collect())
}

/// The owner of the first piece of some length that occurs only once, in either direction.
fn unpaired<T: Copy>(pieces: Vec<(T, [usize; 2])>) -> Option<T> {
    let key = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
    let mut counts = FxHashMap::<_, u32>::default();
    pieces.iter().for_each(|&(_, ends)| *counts.entry(key(ends)).or_default() += 1);
    let is_lone = |&(_, ends): &(T, [usize; 2])| ends[0] != ends[1] && counts[&key(ends)] == 1;
    pieces.into_iter().find(is_lone).map(|(owner, _)| owner)
}

/// The distinct places among the points, and which of them each point is at.
fn weld(points: &[DVec3], slack: f64) -> (Vec<DVec3>, Vec<usize>) {
    let tree = indexed(points);
    let (mut places, mut place_of) = (Vec::new(), vec![usize::MAX; points.len()]);
    for (index, &point) in points.iter().enumerate() {
        if place_of[index] == usize::MAX {
            for near in tree.locate_within_distance(point.to_array(), slack * slack) {
                place_of[near.data] = place_of[near.data].min(places.len());
            }
            place_of[index] = places.len();
            places.push(point);
        }
    }
    (places, place_of)
}
