//! Rules for files of other formats. Their readers find the faults, since the transmittal that is
//! made from a file no longer shows them.

use super::prelude::*;
use crate::graph::MISSING_MESH;

pub(super) static RULES: &[&Rule] = &[
    &warning(
        MISSING_MESH,
        "A scene's mesh or material is missing or unreadable",
        "each file that a scene names is beside it or in one of its directories, and can be read",
        "supply or correct the file",
    ),
    &warning(
        "scene-ignored-attribute",
        "A scene's element has an attribute that the engine ignores",
        "an attribute counts only if the engine knows it by that exact name, and none replaces it",
        "correct its name, or remove it",
    ),
    &warning(
        "scene-ignored-element",
        "A scene has an element that the engine skips",
        "an element counts only if the engine knows it, and its parent can hold it",
        "correct its name, or move it",
    ),
    &warning(
        "scene-light-range",
        "A scene's light has a near range that is not below its range",
        "near_range is below the range, or the engine replaces it",
        "lower near_range",
    ),
    &warning(
        "scene-light-target",
        "A scene's light is aimed at its own position",
        "the engine finds a light's direction and scales its range by the way to its target",
        "move the target",
    ),
    &warning(
        "scene-value",
        "A value in a scene is not read as it is written",
        "a value is spelled as its type demands, or the engine reads another without a word",
        "correct the value",
    ),
];

pub(super) static SHARED_CHECKS: &[Check] = &[Check::Document(report_remarks)];

const fn warning(
    id: &'static str,
    summary: &'static str,
    required: &'static str,
    mend: &'static str,
) -> Rule {
    Rule { id, severity: Severity::Warning, summary, required, mend, checks: &[] }
}

fn report_remarks(context: &Context<'_>, sink: &mut Sink) {
    let Some(foreign) = context.document().foreign() else { return };
    for remark in &foreign.remarks {
        let rule = RULES.iter().find(|rule| rule.id == remark.rule);
        let rule = rule.expect("readers remark only under these rules");
        let entry = sink.add_at(rule, remark.object, remark.found.clone());
        entry.mend(remark.mend.clone());
        if let Some((span, source)) = remark.span.clone().zip(foreign.source.as_ref()) {
            // A finding may have no object, so a baseline needs the marked text to identify it.
            entry.field(&source.text[span.clone()]).span(span);
        }
    }
}
