//! Where nodes and edges are, in metres.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use super::network::{Boundary, Network, TopologyKind};
use crate::graph::{Location, Object};
use crate::lint::Context;
use crate::lint::rules::common::node_location;
use crate::schema::Class;

/// The cosine of the greatest angle from the centre of a curved frame's chart.
const HORIZON: f64 = 0.1;

/// A curved frame is flattened by a gnomonic projection, with heights kept. There the shortest
/// way between two points is straight, whereas chords that cross on a map miss each other in space.
#[derive(Default)]
pub(super) struct Chart<'a> {
    points: FxHashMap<Object<'a>, DVec3>,
    paths: FxHashMap<Object<'a>, Vec<DVec3>>,
    /// For the owner of each curved frame, the turn to its chart's axes and the radius there.
    centres: FxHashMap<Object<'a>, (DMat3, f64)>,
    /// The owner of the frame that each placed node and edge is in.
    frames: FxHashMap<Object<'a>, Object<'a>>,
}

impl<'a> Chart<'a> {
    pub fn new(network: &Network<'a>, context: &Context<'a>) -> Self {
        let mut chart = Self::default();
        for node in network.all(TopologyKind::Node) {
            if let Some((frame, point)) =
                node_location(node).and_then(|it| chart.place(it, context))
            {
                chart.points.insert(node, point);
                chart.frames.insert(node, frame);
            }
        }
        for edge in network.all(TopologyKind::Edge) {
            chart.trace(edge, network, context);
        }
        chart
    }

    fn place(
        &mut self,
        location: Object<'a>,
        context: &Context<'a>,
    ) -> Option<(Object<'a>, DVec3)> {
        let scope = context.srf_scope(location)?;
        let (frame, point) = (scope.frame.as_ref()?, scope.point(location)?);
        if !frame.is_curved() {
            return Some((scope.owner, point));
        }
        let [first, second, _] = Location::new(location)?.coordinate();
        let ground = frame.point_3d([first, second, 0.0]).ok()?;
        let height = point.distance(ground).copysign((point - ground).dot(ground));
        let &mut (turn, radius) = self.centres.entry(scope.owner).or_insert_with(|| {
            let (x, y) = ground.normalize().any_orthonormal_pair();
            (DMat3::from_cols(x, y, ground.normalize()).transpose(), ground.length())
        });
        let ray = turn * ground.normalize();
        (ray.z > HORIZON).then(|| (scope.owner, (ray.truncate() * radius / ray.z).extend(height)))
    }

    fn trace(
        &mut self,
        edge: Object<'a>,
        network: &Network<'a>,
        context: &Context<'a>,
    ) -> Option<()> {
        let [start, end] = network.ends(edge)?;
        let frame = self.frame(start).filter(|&frame| self.frame(end) == Some(frame))?;
        if !edge.has_all_components() || edge.associate(Class::Arc).is_some() {
            return None;
        }
        let mut path = vec![self.point(start)?];
        for location in edge.components_of(Class::Location) {
            path.push(self.place(location, context).filter(|it| it.0 == frame)?.1);
        }
        path.push(self.point(end)?);
        self.paths.insert(edge, path);
        self.frames.insert(edge, frame);
        Some(())
    }

    /// The owner of its frame. Positions can be compared only within one frame.
    pub fn frame(&self, node_or_edge: Object<'a>) -> Option<Object<'a>> {
        self.frames.get(&node_or_edge).copied()
    }

    pub fn point(&self, node: Object<'a>) -> Option<DVec3> {
        self.points.get(&node).copied()
    }

    /// From an edge's start node through its Locations to its end node; empty if one is not placed.
    pub fn path(&self, edge: Object<'a>) -> &[DVec3] {
        self.paths.get(&edge).map_or(&[], Vec::as_slice)
    }

    /// The corners of a ring, if it closes and lies wholly in `frame`.
    pub fn outline(
        &self,
        ring: &Boundary<'a>,
        frame: Object<'a>,
        network: &Network<'a>,
    ) -> Option<Vec<DVec3>> {
        let mut corners = Vec::new();
        for &(edge, forwards) in &ring.uses {
            self.frame(edge).filter(|&it| it == frame)?;
            let path = self.path(edge);
            if forwards {
                corners.extend(&path[1..]);
            } else {
                corners.extend(path.iter().rev().skip(1));
            }
        }
        network.gap(ring).is_none().then_some(corners)
    }
}
