//! Edges and their nodes agree on where each edge starts and ends.

use super::network::{Boundary, Network, TopologyKind, is_feature};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "valid-node-edge-relationships",
    severity: Severity::Error,
    summary: "An edge and its nodes disagree on where it starts or ends",
    required: "an edge has a start node, linked with forwards true, and an end node, linked with forwards false",
    mend: "correct forwards in the Edge Direction",
    checks: &[],
};

pub(super) fn check<'a>(network: &Network<'a>, context: &Context<'a>, sink: &mut Sink) {
    for edge in network.all(TopologyKind::Edge) {
        // Any other number of nodes is left to `associate-count`.
        let Some(&[(a, first), (b, second)]) = TopologyKind::Node.uses(edge).as_deref() else {
            continue;
        };
        if first == second {
            let missing = if first { "end" } else { "start" };
            sink.add(
                &RULE,
                edge,
                format!("it has no {missing} node: both links have forwards {first}"),
            );
        } else if a == b && !is_feature(edge) {
            sink.add(&RULE, edge, format!("it starts and ends at {a}"))
                .required("a Geometry Edge joins two different nodes")
                .mend("split the edge at further nodes");
        }
    }
    for node in network.all(TopologyKind::Node) {
        let Some(uses) = TopologyKind::Edge.uses(node) else { continue };
        for (edge, [ending, starting]) in (Boundary { owner: node, uses }).tally() {
            let Some([start, end]) = network.ends(edge).filter(|_| context.associates(edge, node))
            else {
                continue;
            };
            let expected = [end, start].map(|it| usize::from(it == node));
            if ending > expected[0] || starting > expected[1] {
                let role = match expected {
                    [0, _] => "start",
                    [_, 0] => "end",
                    _ => "start and end",
                };
                let found = format!(
                    "it is the {role} of {edge}, but lists it with forwards true {starting} and false {ending} times"
                );
                sink.add(&RULE, node, found)
                    .required("a node lists an edge once with forwards true if it starts there, and once with false if it ends there")
                    .mend("make the node's entries match the edge's");
            }
        }
    }
}
