//! The edges of a ring form a closed walk.

use super::network::{Boundary, Network, TopologyKind};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "face-ring-edge-consistency",
    severity: Severity::Error,
    summary: "The edges around a face do not form a proper ring",
    required: "each edge of a ring leads to the next, and the last to the first",
    mend: "correct the order of the edges or an Edge Direction, or add the missing edge",
    checks: &[],
};

pub(super) fn check(network: &Network<'_>, sink: &mut Sink) {
    for ring in network.all(TopologyKind::Face).flat_map(|face| network.boundaries(face)) {
        if let Some(found) = misuse(ring) {
            sink.add(&RULE, ring.owner, found)
                .required("a ring uses each edge once, or a Feature Face Ring uses each once in either direction")
                .mend("give the repeated edge a ring of its own, or list it once");
        } else if let Some([(from, _), (to, _)]) = network.gap(ring) {
            sink.add(
                &RULE,
                ring.owner,
                format!("the walk along {from} does not end where that along {to} begins"),
            );
        }
    }
}

fn misuse(ring: &Boundary<'_>) -> Option<String> {
    if let Some(found) = ring.overuse("in the same direction") {
        return Some(found);
    }
    let tally = ring.tally();
    let (twice, _) = tally.iter().find(|(_, counts)| *counts == [1, 1])?;
    let (once, _) = tally.iter().find(|(_, counts)| *counts != [1, 1])?;
    Some(format!("it uses {twice} twice, but {once} only once"))
}
