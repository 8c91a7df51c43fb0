//! An edge lists the faces that it bounds, and a face the volumes.

use super::network::{Network, TopologyKind};
use crate::lint::rules::common::has_all_associates;
use crate::lint::rules::prelude::*;

pub(super) static EDGES: Rule = Rule {
    id: "edges-bordering-faces",
    severity: Severity::Error,
    summary: "An edge and a face disagree on whether one bounds the other",
    required: "an edge is associated only with faces that use it, and from level 3 with all of them",
    mend: "add the association or the use that is missing, or remove the other",
    checks: &[],
};

pub(super) static FACES: Rule = Rule {
    id: "faces-bordering-volumes",
    severity: Severity::Error,
    summary: "A face and a volume disagree on whether one bounds the other",
    required: "a face is associated with exactly the volumes that use it",
    mend: "add the association or the use that is missing, or remove the other",
    checks: &[],
};

pub(super) fn check<'a>(network: &Network<'a>, context: &Context<'a>, sink: &mut Sink) {
    for (rule, parts, owners, from_level) in [
        (&EDGES, TopologyKind::Edge, TopologyKind::Face, 3),
        (&FACES, TopologyKind::Face, TopologyKind::Volume, 0),
    ] {
        for part in network.all(parts) {
            for owner in owners.associates(part).filter(|&it| network.is_whole(it)) {
                // A universal face or volume may leave its boundary out.
                let is_implied = owner.is_set("universal") && network.boundaries(owner).is_empty();
                if !is_implied && !network.is_bounded_by(owner, part) {
                    sink.add(
                        rule,
                        part,
                        format!("it is associated with {owner}, which does not use it"),
                    );
                }
            }
        }
        for owner in network.all(owners).filter(|&it| network.level(it).unwrap_or(0) >= from_level)
        {
            for part in network.parts(owner) {
                if !context.associates(part, owner) && has_all_associates(part) {
                    sink.add(
                        rule,
                        part,
                        format!("{owner} uses it, but is not among its associates"),
                    );
                }
            }
        }
    }
}
