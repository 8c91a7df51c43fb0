//! The lint findings that the page lists, and where each is in the view.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::contents::Contents;
use crate::graph::Handle;
use crate::limits;
use crate::lint::{self, Severity};
use crate::render::View;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Findings {
    findings: Vec<Finding>,
    /// More than `findings` holds, if that was cut short.
    finding_count: usize,
}

#[derive(Serialize)]
struct Finding {
    rule: &'static str,
    severity: Severity,
    message: String,
    mend: String,
    /// Where it is in the view, if anywhere.
    place: Option<Place>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    Light(usize),
    Row(usize),
    Branch(usize),
}

impl Findings {
    /// A finding's place is that of the last object on its path that is in the view.
    pub fn new(view: &View<'_>, contents: &Contents<'_>, all: &lint::Findings<'_>) -> Self {
        let places = places(view, contents);
        let listed = all.iter().take(limits::PAGE_FINDINGS.size()).map(|finding| {
            let mut upward = finding.path().objects.into_iter().rev();
            Finding {
                rule: finding.rule().id(),
                severity: finding.severity(),
                message: finding.to_string(),
                mend: finding.mend().into(),
                place: upward.find_map(|object| places.get(&object.handle())).copied(),
            }
        });
        Self { findings: listed.collect(), finding_count: all.iter().len() }
    }
}

/// Where each object is first placed.
fn places(view: &View<'_>, contents: &Contents<'_>) -> FxHashMap<Handle, Place> {
    let lighting = view.query.lighting;
    let rows =
        contents.rows.iter().enumerate().map(|(at, drawn)| (drawn.row.primitive(), Place::Row(at)));
    let lights =
        contents.lights.iter().enumerate().map(|(at, light)| (light.source(), Place::Light(at)));
    let branches = contents
        .branches
        .iter()
        .enumerate()
        .map(|(at, &id)| (lighting.scene().branch(id).object, Place::Branch(at)));
    // Of the entries for one object, the map keeps the last.
    let all = rows.chain(lights).chain(branches).rev();
    all.map(|(object, place)| (object.handle(), place)).collect()
}
