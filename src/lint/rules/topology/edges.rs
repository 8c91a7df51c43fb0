//! The course of an edge, and how many faces it bounds.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::chart::Chart;
use super::network::{Network, TopologyKind, is_feature};
use super::region::{bounds, distance, index, near};
use crate::lint::rules::common::has_all_associates;
use crate::lint::rules::geometry::coincident;
use crate::lint::rules::prelude::*;
use crate::space::Simplex;

pub(super) static RULE: Rule = Rule {
    id: "feature-edge-constraints",
    severity: Severity::Error,
    summary: "An edge repeats a position, or does not suit its topology level",
    required: "the Locations of a Feature Edge, and the nodes of a Geometry Edge, are distinct",
    mend: "correct the repeated position, or give it once",
    checks: &[],
};

type Segment = [DVec3; 2];

pub(super) fn check<'a>(network: &Network<'a>, chart: &Chart<'a>, margin: f64, sink: &mut Sink) {
    for edge in network.all(TopologyKind::Edge) {
        let [start, ref between @ .., end] = *chart.path(edge) else { continue };
        if let Some([a, b]) = coincident(between, margin) {
            sink.add(&RULE, edge, format!("its Locations {a} and {b} coincide"));
        }
        // An edge that starts and ends at one node is reported by another rule.
        let is_loop = network.ends(edge).is_some_and(|[start, end]| start == end);
        if !is_feature(edge) && !is_loop && start.distance(end) <= margin {
            sink.add(&RULE, edge, "its two nodes coincide")
                .mend("move one node, or merge the two and remove the edge");
        }
    }
    let mut face_counts = FxHashMap::<_, usize>::default();
    for edge in network.all(TopologyKind::Face).flat_map(|face| network.parts(face)) {
        *face_counts.entry(edge).or_default() += 1;
    }
    for &(union, level) in network.unions.iter().filter(|&&(_, level)| level >= 2) {
        check_crossings(union, network, chart, margin, sink);
        if union.has_all_components()
            && TopologyKind::Face.members(union).all(|face| network.is_whole(face))
        {
            check_face_counts(union, level, network, &face_counts, sink);
        }
    }
}

fn check_crossings<'a>(
    union: Object<'a>,
    network: &Network<'a>,
    chart: &Chart<'a>,
    margin: f64,
    sink: &mut Sink,
) {
    let segments = |edge| {
        let segments = chart.path(edge).array_windows().copied();
        segments.filter(move |&[a, b]: &Segment| a.distance(b) > margin)
    };
    let all = TopologyKind::Edge
        .members(union)
        .flat_map(|edge| segments(edge).map(move |it| (bounds(&it, 0.0), (edge, it))));
    let all = index(all);
    for edge in TopologyKind::Edge.members(union) {
        let crossed = segments(edge).find_map(|segment| {
            near(&all, bounds(&segment, margin)).find(|&&(other, theirs)| {
                let nodes = network.ends(edge).into_iter().flatten();
                let shared =
                    nodes.filter(|node| network.ends(other).is_some_and(|it| it.contains(node)));
                other.handle() < edge.handle()
                    && chart.frame(other) == chart.frame(edge)
                    && meet(segment, theirs, shared.filter_map(|node| chart.point(node)), margin)
            })
        });
        if let Some((other, _)) = crossed {
            sink.add(&RULE, edge, format!("it meets {other} away from any node that they share"))
                .required("from topology level 2, edges meet only at a shared node")
                .mend("split both edges at a new node, or lower the topology level");
        }
    }
}

/// Whether two segments touch anywhere but at one of `joints`.
fn meet(
    one: Segment,
    other: Segment,
    mut joints: impl Iterator<Item = DVec3>,
    margin: f64,
) -> bool {
    let far_end = |[a, b]: Segment, joint: DVec3| {
        [(a, b), (b, a)].into_iter().find(|it| it.0.distance(joint) <= margin).map(|it| it.1)
    };
    if let Some((mine, theirs)) = joints.find_map(|it| far_end(one, it).zip(far_end(other, it))) {
        return distance(mine, Simplex::Segment(other)) <= margin
            || distance(theirs, Simplex::Segment(one)) <= margin;
    }
    // The differences between their points fill a parallelogram, whose distance from the origin is
    // the distance between the segments.
    let ([a, b], [c, d]) = (one, other);
    let halves = [[a - c, b - c, b - d], [a - c, b - d, a - d]];
    halves.into_iter().any(|half| Simplex::Triangle(half).nearest().length() <= margin)
}

fn check_face_counts<'a>(
    union: Object<'a>,
    level: u8,
    network: &Network<'a>,
    used: &FxHashMap<Object<'a>, usize>,
    sink: &mut Sink,
) {
    let count = |edge| {
        // A universal face may leave its rings out, and a damaged face may have lost them.
        let without_rings =
            TopologyKind::Face.associates(edge).filter(|&it| network.boundaries(it).is_empty());
        used.get(&edge).unwrap_or(&0) + without_rings.count()
    };
    let mut edges = TopologyKind::Edge.members(union);
    if level == 3 {
        for edge in edges.filter(|&edge| count(edge) != 2 && has_all_associates(edge)) {
            sink.add(&RULE, edge, format!("the number of faces that it bounds is {}", count(edge)))
                .required("at topology level 3, an edge has a face on each side")
                .mend(
                    "add the missing face, such as the universal one, or change the topology level",
                );
        }
    } else if level == 4 && edges.all(|edge| count(edge) < 3 && has_all_associates(edge)) {
        sink.add(&RULE, union, "it is of level 4, but no edge bounds three faces")
            .required("at topology level 4, some edge bounds three faces or more")
            .mend("lower the topology level");
    }
}
