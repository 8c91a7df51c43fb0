//! Checks a transmittal against the DRM. [`fix`] repairs what has one right repair, and a
//! [`Baseline`] accepts what is known, so that only new findings show.
//!
//! ```
//! let document = sedris::open("transmittals/broken.drm")?;
//! let findings = sedris::lint::check(&document, &Default::default());
//! let first = findings.iter().next().unwrap();
//! assert_eq!(first.rule().id(), "component-count");
//! assert_eq!(first.to_string(), "Polygon sliver: it has 2 Vertex components");
//! # Ok::<(), sedris::OpenError>(())
//! ```

mod baseline;
mod context;
mod driven;
mod finding;
pub(crate) mod fingerprint;
mod fix;
mod light_survey;
mod options;
#[cfg(feature = "cli")]
pub(crate) mod page;
mod reach;
mod rule;
mod rules;
mod srf_scopes;
#[cfg(test)]
mod testing;

use rayon::prelude::*;

pub use self::baseline::{Acceptance, Baseline, BaselineError};
use self::context::Context;
use self::finding::Sink;
pub use self::finding::{Finding, Findings, Trail};
pub use self::fix::{FixError, Repair, fix};
pub use self::options::{Options, RuleError};
use self::rule::{Check, ObjectCheck};
pub use self::rule::{Rule, Severity};
use crate::graph::{Document, Handle};
use crate::schema::Class;

/// Handles in one task.
const RUN: u32 = 8192;

/// Every rule, grouped by subject.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    rules::GROUPS.iter().flat_map(|group| group.iter().copied())
}

/// Applies the rules that `options` choose, on all cores. This decodes all bulk data.
pub fn check<'a>(document: &'a Document, options: &Options) -> Findings<'a> {
    let context = Context::new(document, options.clone());
    let checks = checks(options);
    let dispatch = dispatch(&checks);
    let of_document = checks.into_par_iter().fold(Sink::default, |mut sink, check| {
        if let Check::Document(check) = check {
            check(&context, &mut sink);
        }
        sink
    });
    let transmittal = context.transmittal();
    let (count, reach) = (transmittal.handle_count(), context.reach());
    let of_objects = (0..count).into_par_iter().step_by(RUN as usize).map(|first| {
        let mut sink = Sink::default();
        let handles = (first..count.min(first + RUN)).map(Handle);
        for object in
            handles.filter(|&it| reach.contains(it)).filter_map(|it| transmittal.object(it))
        {
            for check in &dispatch[object.class() as usize] {
                check(object, &context, &mut sink);
            }
        }
        sink
    });
    let sink = of_document.chain(of_objects).reduce(Sink::default, Sink::merge);
    Findings::new(document.transmittal(), sink, context.into_reach(), options)
}

/// The checks of each group that has a chosen rule, since one check may report for its siblings.
fn checks(options: &Options) -> Vec<&'static Check> {
    let is_needed = |group| options.applies_any(group);
    let groups = rules::GROUPS.iter().copied().filter(|group| is_needed(group));
    let own = groups.flatten().flat_map(|rule| rule.checks);
    let shared = rules::SHARED_CHECKS.iter().filter(|(group, _)| is_needed(group));
    shared.flat_map(|(_, checks)| *checks).chain(own).chain([&rules::FIELD_CHECK]).collect()
}

/// The rules whose checks do not run, so that nothing is known of what they would find.
#[cfg(feature = "cli")]
pub(crate) fn unchecked(options: &Options) -> impl Iterator<Item = &'static Rule> {
    let idle = rules::GROUPS.iter().filter(|group| !options.applies_any(group));
    idle.flat_map(|group| group.iter().copied())
}

/// For each class code, the checks of an object of that class.
fn dispatch(checks: &[&Check]) -> Vec<Vec<ObjectCheck>> {
    let mut table = Vec::new();
    for class in Class::all() {
        table.resize(class as usize, Vec::new());
        table.push(checks.iter().filter_map(|check| check.for_class(class)).collect());
    }
    table
}
