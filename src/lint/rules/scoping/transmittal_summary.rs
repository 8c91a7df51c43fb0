//! The Transmittal Summary's flags against what the transmittal holds.

use crate::graph::Plain;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "transmittal-summary",
    severity: Severity::Error,
    summary: "The Transmittal Summary misstates what is present",
    required: "each `_present` field says what the transmittal holds",
    mend: "correct the field",
    checks: &[Check::Each(&[Class::TransmittalSummary], check)],
};

/// A field that says where something is present.
struct Presence {
    field: &'static str,
    /// If a tree holds one of these classes, the field must name that kind of tree.
    required_by: &'static [Class],
    /// If the transmittal holds one of these anywhere, the field may name more than can be shown.
    allowed_by: &'static [Class],
}

const PRESENCES: &[Presence] = {
    use Class::*;
    &[
        Presence {
            field: "features_present",
            required_by: &[FeatureRepresentation],
            allowed_by: &[],
        },
        Presence {
            field: "geometry_present",
            required_by: &[GeometryRepresentation],
            allowed_by: &[],
        },
        Presence {
            field: "geometry_topology_present",
            required_by: &[GeometryTopology],
            allowed_by: &[],
        },
        Presence {
            field: "data_tables_present",
            required_by: &[DataTable],
            allowed_by: &[DataTableLibrary],
        },
        Presence {
            field: "priority_values_present",
            required_by: &[RenderingPriorityLevel],
            allowed_by: &[OverloadPriorityIndex, PropertySet],
        },
        Presence {
            field: "terrain_lods_present",
            required_by: &[],
            allowed_by: &[BaseLodData, ContinuousLodRelatedGeometry],
        },
    ]
};

/// Bit 0 of the index is for Environment Roots, and bit 1 for Models.
const PLACES: [&str; 4] = ["NONE", "ENVIRONMENT_ROOT", "MODELS", "ENVIRONMENT_ROOT_AND_MODELS"];

const FLAGS: [(&str, Class); 5] = [
    ("models_present", Class::Model),
    ("images_present", Class::Image),
    ("sounds_present", Class::Sound),
    ("symbols_present", Class::Symbol),
    ("colours_present", Class::ColourData),
];

fn check<'a>(summary: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    for (field, right) in summary_corrections(summary, context) {
        let Some(stated) = summary.field(field) else { continue };
        sink.add(
            &RULE,
            summary,
            format!("its {field} is {stated}, but the content makes it {right}"),
        )
        .mend(format!("set {field} to {right}"))
        .field(field);
    }
}

/// The fields of a Transmittal Summary that are wrong, with their right values. A claim is left
/// alone if what is damaged or in another transmittal could bear it out.
pub(in crate::lint) fn summary_corrections<'a>(
    summary: Object<'a>,
    context: &Context<'a>,
) -> Vec<(&'static str, Plain)> {
    let transmittal = context.transmittal();
    if !transmittal.is_own(summary.handle()) {
        return Vec::new();
    }
    let (trees, is_damaged) = (context.trees(), context.reach().is_partial);
    let mut corrections = Vec::new();
    for &Presence { field, required_by, allowed_by } in PRESENCES {
        let Some(stated) = PLACES.iter().position(|&it| summary.label(field) == Some(it)) else {
            continue;
        };
        let may_claim_more = is_damaged || trees.classes.has(allowed_by);
        let mut right = if may_claim_more { stated } else { 0 };
        for tree in trees.all().iter().filter(|tree| transmittal.is_own(tree.owner.handle())) {
            let place = 1 << usize::from(tree.is_model());
            if right & place == 0
                && (tree.classes.has(required_by) || tree.is_partial && stated & place != 0)
            {
                right |= place;
            }
        }
        corrections.extend((right != stated).then(|| (field, Plain::label(PLACES[right]))));
    }
    let may_be_elsewhere = is_damaged || transmittal.externals().next().is_some();
    let may_be_elsewhere =
        may_be_elsewhere || trees.all().iter().any(|it| !transmittal.is_own(it.owner.handle()));
    for (field, class) in FLAGS {
        match (summary.label(field), trees.classes.has(&[class])) {
            (Some("FALSE"), true) => corrections.push((field, true.into())),
            (Some("TRUE"), false) if !may_be_elsewhere => corrections.push((field, false.into())),
            _ => {}
        }
    }
    corrections
}
