//! Times, and offsets against the Absolute Time that they count from.

use super::require_distinct;
use crate::graph::Value;
use crate::lint::rules::prelude::*;
use crate::scene::offset_seconds;

pub(super) static LEGAL_RANGES: Rule = Rule {
    id: "legal-time-ranges",
    severity: Severity::Error,
    summary: "The hours, minutes or seconds of a time are out of range",
    required: "hours are below 24, and minutes and seconds below 60",
    mend: "carry the excess into the next larger unit",
    checks: &[],
};

pub(super) static DISTINCT_SIGNIFICANCE: Rule = Rule {
    id: "distinct-time-significance",
    severity: Severity::Error,
    summary: "Two times of a Transmittal Root or Environment Root have the same significance",
    required: "a root's times differ in time_significance",
    mend: "correct the time_significance of one of the two, or merge them",
    checks: &[Check::Each(&[Class::TransmittalRoot, Class::EnvironmentRoot], check_significance)],
};

pub(super) static DEPENDENCY: Rule = Rule {
    id: "time-dependency",
    severity: Severity::Error,
    summary: "An offset in days does not suit the Absolute Time that it counts from",
    required: "days are counted only from a time that names a day",
    mend: "give the Absolute Time a full date",
    checks: &[Check::Each(&[Class::TimeInterval, Class::RelativeTime], check_dependency)],
};

pub(super) static INTERVAL_CALCULATION: Rule = Rule {
    id: "time-interval-calculation",
    severity: Severity::Error,
    summary: "An interval lasts over 30 days, from a time that names no month",
    required: "an interval whose Absolute Time names no month lasts at most 30 days",
    mend: "give the Absolute Time a month and day, or shorten the interval",
    checks: &[Check::Each(&[Class::TimeInterval], check_interval)],
};

const SECONDS_PER_DAY: f64 = 86_400.0;

fn check_significance(root: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    require_distinct(&DISTINCT_SIGNIFICANCE, root, Class::BaseTimeData, "time_significance", sink);
}

/// The configuration and parts of the Absolute Time that an offset counts from.
fn origin(offset: Object<'_>) -> Option<(&'static str, Value<'_>)> {
    let (arm, parts) = offset.component(Class::AbsoluteTime)?.field("time_value")?.choice()?;
    Some((arm.label, parts))
}

fn check_dependency(offset: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some((configuration, parts)) = origin(offset) else { return };
    let has = |part| parts.get(part).is_some();
    for field in ["delta_days", "delta_start_days", "delta_stop_days"] {
        let Some(days) = offset.integer(field) else { continue };
        let found = || format!("its {field} is {days}, from a time given as {configuration}");
        if !has("day") && !has("day_of_year") && days != 0 {
            sink.add(&DEPENDENCY, offset, found()).field(field);
        } else if !has("month") && !has("year") && !(0..=365).contains(&days) {
            sink.add(&DEPENDENCY, offset, found())
                .required("an offset from a time with neither month nor year is 0 to 365 days")
                .field(field);
        }
    }
}

fn check_interval(interval: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let seconds = |prefix| offset_seconds(interval, prefix);
    let length =
        || seconds("delta").or_else(|| Some(seconds("delta_stop")? - seconds("delta_start")?));
    if let Some((configuration, parts)) = origin(interval)
        && parts.get("month").is_none()
        && let Some(days) = length().map(|seconds| seconds.abs() / SECONDS_PER_DAY)
        && days > 30.0
    {
        let found = format!("it lasts {days} days, from a time given as {configuration}");
        sink.add(&INTERVAL_CALCULATION, interval, found);
    }
}
