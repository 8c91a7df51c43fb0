//! What a face or volume lists as its contents lies inside it. At high topology levels, it also
//! lists all that lies inside it.

use super::chart::Chart;
use super::network::{Network, TopologyKind, is_feature};
use super::region::{BoxIndex, Containment, Region, bounds, index, near};
use crate::lint::rules::common::has_all_associates;
use crate::lint::rules::prelude::*;
use rustc_hash::FxHashMap;

pub(super) static NODES: Rule = Rule {
    id: "contained-node-constraints",
    severity: Severity::Error,
    summary: "A node and the face or volume that contains it disagree",
    required: "a node that is associated with a face or volume lies inside it",
    mend: "move the node, or associate it with what it lies in",
    checks: &[],
};

pub(super) static EDGES: Rule = Rule {
    id: "contained-edge-constraints",
    severity: Severity::Error,
    summary: "An edge and the volume that contains it disagree",
    required: "an edge that is associated with a volume lies wholly inside it",
    mend: "split the edge where it leaves the volume, or remove the association",
    checks: &[],
};

struct ContainmentCheck<'s, 'a> {
    network: &'s Network<'a>,
    chart: &'s Chart<'a>,
    context: &'s Context<'a>,
}

pub(super) fn check<'a>(
    network: &Network<'a>,
    chart: &Chart<'a>,
    context: &Context<'a>,
    sink: &mut Sink,
) {
    let containment = ContainmentCheck { network, chart, context };
    for owner in network.all(TopologyKind::Face).chain(network.all(TopologyKind::Volume)) {
        containment.check_listed(owner, sink);
    }
    for &(union, level) in network.unions.iter().filter(|&&(_, level)| level >= 3) {
        let nodes = TopologyKind::Node
            .members(union)
            .filter_map(|it| Some((bounds(&[chart.point(it)?], 0.0), it)));
        let nodes = index(nodes);
        TopologyKind::Face
            .members(union)
            .for_each(|face| containment.check_unlisted(face, &[&nodes], sink));
        if level == 5 {
            let edges = TopologyKind::Edge
                .members(union)
                .filter_map(|it| Some((bounds(chart.path(it).get(..1)?, 0.0), it)));
            let edges = index(edges);
            TopologyKind::Volume
                .members(union)
                .for_each(|it| containment.check_unlisted(it, &[&nodes, &edges], sink));
        }
    }
}

impl<'a> ContainmentCheck<'_, 'a> {
    fn check_listed(&self, owner: Object<'a>, sink: &mut Sink) {
        let is_volume = TopologyKind::of(owner) == Some(TopologyKind::Volume);
        let edges = TopologyKind::Edge.associates(owner).filter(|_| is_volume);
        let mut contents = TopologyKind::Node.associates(owner).chain(edges).peekable();
        let Some((frame, region)) = contents.peek().and_then(|_| self.region(owner)) else {
            return;
        };
        for content in contents.filter(|&it| self.side(it, frame, &region) == Containment::Outside)
        {
            let found = format!("it is associated with {owner}, but does not lie inside it");
            sink.add(rule(content), content, found);
        }
    }

    fn check_unlisted(
        &self,
        owner: Object<'a>,
        candidates: &[&BoxIndex<Object<'a>>],
        sink: &mut Sink,
    ) {
        // Other unions may divide up what a universal face or volume seems to hold.
        if owner.is_set("universal") || !has_all_associates(owner) {
            return;
        }
        let Some((frame, region)) = self.region(owner) else { return };
        for &content in candidates.iter().flat_map(|index| near(index, region.bounds)) {
            // One end of the association is enough: `one-way-link` reports a missing other end.
            let is_listed =
                self.context.associates(owner, content) || self.context.associates(content, owner);
            if !is_listed && self.side(content, frame, &region) == Containment::Inside {
                sink.add(rule(content), content, format!("it lies inside {owner}, but is not associated with it"))
                    .required("from level 3 a face, and at level 5 a volume, is associated with what it contains")
                    .mend("associate the two, or lower the topology level");
            }
        }
    }

    fn side(&self, content: Object<'a>, frame: Object<'a>, region: &Region) -> Containment {
        if self.chart.frame(content) != Some(frame) {
            return Containment::Border;
        }
        match self.chart.point(content) {
            Some(point) => region.side(point),
            None => region.side_of_path(self.chart.path(content)),
        }
    }

    /// The inside of a face or volume and its frame, if it is closed and can be placed.
    fn region(&self, owner: Object<'a>) -> Option<(Object<'a>, Region)> {
        let (network, tolerance) = (self.network, self.context.options().tolerance);
        let is_face = TopologyKind::of(owner) == Some(TopologyKind::Face);
        let faces = if is_face { vec![owner] } else { network.parts(owner).collect() };
        let edges = || faces.iter().flat_map(|&face| network.parts(face));
        let frame = self.chart.frame(edges().next()?)?;
        let rings = faces.iter().flat_map(|&face| network.boundaries(face));
        let rings: Vec<_> =
            rings.map(|ring| self.chart.outline(ring, frame, network)).collect::<Option<_>>()?;
        let is_universal = owner.is_set("universal");
        if is_face {
            let is_spatial = !is_feature(owner) || network.level(owner) > Some(3);
            return Some((frame, Region::face(&rings, is_universal, is_spatial, tolerance)?));
        }
        let mut is_open = FxHashMap::<_, bool>::default();
        edges().for_each(|edge| *is_open.entry(edge).or_default() ^= true);
        let is_closed =
            faces.iter().all(|&face| network.is_whole(face)) && !is_open.values().any(|&it| it);
        is_closed.then(|| (frame, Region::volume(&rings, is_universal, tolerance)))
    }
}

fn rule(content: Object<'_>) -> &'static Rule {
    if TopologyKind::of(content) == Some(TopologyKind::Node) { &NODES } else { &EDGES }
}
