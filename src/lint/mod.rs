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
mod by_handle;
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

use std::convert::Infallible;

pub use self::baseline::{Acceptance, Baseline, BaselineError};
use self::context::Context;
use self::finding::Sink;
pub use self::finding::{Finding, Findings, Trail};
pub use self::fix::{FixError, Repair, fix};
pub use self::options::{Options, RuleError};
use self::rule::{Check, ObjectCheck};
pub use self::rule::{Rule, Severity};
use crate::graph::{Document, Handle};
use crate::parallel;
use crate::schema::Class;

/// Handles in one task.
const RUN: u32 = 8192;

enum Task {
    Document(fn(&Context<'_>, &mut Sink)),
    /// From this handle on.
    Objects(u32),
}

/// Every rule, grouped by subject.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    rules::GROUPS.iter().flat_map(|group| group.iter().copied())
}

/// Applies the rules that `options` choose, on all cores. This decodes all bulk data.
pub fn check<'a>(document: &'a Document, options: &Options) -> Findings<'a> {
    let context = Context::new(document, options.clone());
    let checks = checks(options);
    let dispatch = dispatch(&checks);
    let transmittal = context.transmittal();
    let (count, reach) = (transmittal.handle_count(), context.reach());
    let work = |task| {
        let mut sink = Sink::default();
        match task {
            Task::Document(check) => check(&context, &mut sink),
            Task::Objects(first) => {
                let handles = (first..count.min(first + RUN)).map(Handle);
                let reached = handles.filter(|&it| reach.contains(it));
                for object in reached.filter_map(|it| transmittal.object(it)) {
                    for check in &dispatch[object.class() as usize] {
                        check(object, &context, &mut sink);
                    }
                }
            }
        }
        sink
    };
    // The long tasks begin first, so that the short ones can keep every core busy to the end.
    let of_document = checks.into_iter().filter_map(|check| match *check {
        Check::Document(check) => Some(Task::Document(check)),
        _ => None,
    });
    let tasks = of_document.chain((0..count).step_by(RUN as usize).map(Task::Objects));
    let mut sink = Sink::default();
    let Ok(()) = parallel::in_order_within(1, tasks.map(|task| (task, 0)), work, |found| {
        sink = std::mem::take(&mut sink).merge(found);
        Ok::<_, Infallible>(())
    });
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
