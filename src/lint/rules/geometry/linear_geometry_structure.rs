//! The vertices of Lines and Arcs, and the topology that follows them.

use super::points::{Points, check_distinct_vertices, metres};
use crate::lint::rules::common::has_all_associates;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "linear-geometry-structure",
    severity: Severity::Error,
    summary: "A Line or Arc repeats a position, or its Geometry Edges do not follow it",
    required: "the points that define a Line or Arc are distinct",
    mend: "move one of them, or merge the two",
    checks: &[Check::Each(&[Class::Line, Class::Arc], check)],
};

fn check(line: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    check_distinct_vertices(&RULE, line, context, sink);
    let circle = line.is_a(Class::Arc).then(|| circle(line, context)).flatten();
    let on_centre = circle.as_ref().and_then(|points| {
        let is_on = |&it: &usize| {
            points.placed[it].distance(points.placed[0]) <= context.options().coincidence
        };
        (1..3).find(is_on)
    });
    if let Some(number) = on_centre {
        sink.add(&RULE, line, format!("its own Location coincides with vertex {number}"))
            .mend("put its Location at the centre of its circle");
    }
    let found = match chain(line) {
        None => None,
        Some(Err(found)) => Some(found),
        Some(Ok(nodes)) => unmatched_vertex(line, &nodes)
            .or_else(|| off_circle(&circle.filter(|_| on_centre.is_none())?, &nodes, context)),
    };
    if let Some(found) = found {
        sink.add(&RULE, line, found)
            .required("its Geometry Edges, in order, run along it from first vertex to last")
            .mend("correct the edges' order and Edge Directions, or the vertices' nodes");
    }
}

/// An Arc's centre and its two ends.
fn circle<'c>(arc: Object<'_>, context: &'c Context<'_>) -> Option<Points<'c>> {
    let mut points = Points::of_locations(arc, context).filter(|it| it.placed.len() == 1)?;
    points.extend(Points::of_vertices(arc, context).filter(|it| it.placed.len() == 2)?);
    Some(points)
}

/// The nodes that its edges pass, or where they break off. `None` if it has no edges, or they
/// are incomplete or break a structural rule.
fn chain(line: Object<'_>) -> Option<Result<Vec<Object<'_>>, String>> {
    if !has_all_associates(line) {
        return None;
    }
    let mut nodes = Vec::new();
    for relation in line.associate_relations() {
        let edge = relation.to.object()?;
        if !edge.is_a(Class::GeometryEdge) {
            continue;
        }
        let mut ends = edge.associates().filter(|it| it.is_a(Class::GeometryNode));
        let (Some(start), Some(end), None) = (ends.next(), ends.next(), ends.next()) else {
            return None;
        };
        let is_forwards = relation.link_object()?.integer("forwards")? != 0;
        let (from, to) = if is_forwards { (start, end) } else { (end, start) };
        match nodes.last() {
            None => nodes.push(from),
            Some(&last) if last != from => {
                return Some(Err(format!(
                    "{edge} starts at {from}, but the edge before ends at {last}"
                )));
            }
            Some(_) => {}
        }
        nodes.push(to);
    }
    (!nodes.is_empty()).then_some(Ok(nodes))
}

fn unmatched_vertex(line: Object<'_>, nodes: &[Object<'_>]) -> Option<String> {
    let vertices: Vec<_> = line.components_of(Class::Vertex).collect();
    if vertices.len() < 2 || !line.has_all_components() {
        return None;
    }
    let ends = [nodes[0], nodes[nodes.len() - 1]];
    let nodes = if line.is_a(Class::Arc) { &ends } else { nodes };
    if line.is_a(Class::Line) && vertices.len() != nodes.len() {
        let (vertices, edges) = (vertices.len(), nodes.len() - 1);
        return Some(format!("it has {vertices} vertices, but its edges call for {}", edges + 1));
    }
    (1..).zip(vertices).zip(nodes).find_map(|((number, vertex), node): ((u64, _), _)| {
        let is_tied =
            vertex.associates().chain(vertex.referrers()).any(|it| it.handle() == node.handle());
        (!is_tied && has_all_associates(vertex)).then(|| {
            format!("its edges reach {node} at vertex {number}, which is not at that node")
        })
    })
}

fn off_circle(circle: &Points<'_>, nodes: &[Object<'_>], context: &Context<'_>) -> Option<String> {
    let [centre, first, last] = circle.placed[..] else { return None };
    let radii = [first, last].map(|end| end.distance(centre));
    let slack = circle.slack(context);
    // Ends that are opposite, or nearly, do not determine the circle's plane.
    let across = (first - centre).cross(last - centre);
    let sine = across.length() / (radii[0] * radii[1]);
    nodes[1..nodes.len() - 1].iter().find_map(|&node| {
        let mut owners = node.associates().chain(node.referrers());
        let offset = owners.find_map(|it| context.srf_scope(it)?.position(it))? - centre;
        let radius = offset.length();
        let radial = (radius - radius.clamp(radii[0].min(radii[1]), radii[0].max(radii[1]))).abs();
        let height = offset.dot(across.normalize_or_zero()).abs();
        (radial > slack || height * sine > slack)
            .then(|| format!("{node} is {} off its circle", metres(radial.hypot(height))))
    })
}
