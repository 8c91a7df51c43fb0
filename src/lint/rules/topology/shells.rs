//! The two sides of a face, as shells and Areal Features use them.

use super::network::{Network, TopologyKind, is_feature};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "volume-shell-face-consistency",
    severity: Severity::Error,
    summary: "A shell uses a face too often",
    required: "a Feature Volume Shell uses each side of a face at most once, and a Geometry Volume each face",
    mend: "correct the Face Direction of the repeated face, or list it once",
    checks: &[],
};

pub(super) static FACE_DIRECTION: Rule = Rule {
    id: "face-direction-levels-0-3",
    severity: Severity::Error,
    summary: "The back of a face is used below topology level 4",
    required: "at feature topology levels 0 to 3, a Face Direction's front is true",
    mend: "set front to true",
    checks: &[],
};

pub(super) fn check(network: &Network<'_>, sink: &mut Sink) {
    for shell in network.all(TopologyKind::Volume).flat_map(|volume| network.boundaries(volume)) {
        if let Some(found) = shell.overuse("with the same side") {
            sink.add(&RULE, shell.owner, found);
        }
    }
    for face in network.all(TopologyKind::Face).filter(|&face| is_feature(face)) {
        let Some(level @ 0..=3) = network.level(face) else { continue };
        let mut links = face.associate_relations().filter_map(|it| it.link_object());
        if links.any(|link| link.integer("front") == Some(0)) {
            sink.add(
                &FACE_DIRECTION,
                face,
                format!("it is of level {level}, but a Face Direction to it has front false"),
            );
        }
    }
}
