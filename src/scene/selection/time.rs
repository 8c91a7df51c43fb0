//! Times of day, seasons and dates.

use std::ops::Range;

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::organiser::{Branch, Organiser};
use super::selector::Mismatch;
use crate::graph::Object;
use crate::schema::spelling::{self, DidYouMean};
use crate::schema::{Class, Kind};

/// The classes of time data that hold a label, with its field.
const LABELLED: [(Class, &str); 2] = [(Class::TimeOfDay, "time_of_day"), (Class::Season, "season")];

/// Stands in for a year that is not given. It has every day that a year can have.
const LEAP_YEAR: i32 = 2000;

/// A time that the user asked for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Time {
    Label(Class, &'static str),
    /// In UTC.
    Instant(NaiveDateTime),
}

impl Time {
    pub fn parse(typed: &str) -> Result<Self, Mismatch> {
        if let Some((class, label)) = labels().find(|(_, label)| spelling::same(label, typed)) {
            return Ok(Self::Label(class, label));
        }
        instant(&typed.trim().to_uppercase().replacen(' ', "T", 1)).map(Self::Instant).ok_or_else(
            || {
                let labels = || labels().map(|(_, label)| label);
                let hint = match DidYouMean::among(labels(), typed) {
                    DidYouMean(None) => {
                        format!("; the labels are {}", Vec::from_iter(labels()).join(", "))
                    }
                    suggestion => suggestion.to_string(),
                };
                Mismatch::Time(typed.into(), hint)
            },
        )
    }

    /// Whether it falls within some Base Time Data; `None` if the two cannot be compared.
    fn within(self, data: Object<'_>) -> Option<bool> {
        match self {
            Self::Label(class, wanted) => data.is_a(class).then(|| label(data) == Some(wanted)),
            Self::Instant(instant) => {
                let data = data.component(Class::TimeInterval).unwrap_or(data);
                span(data, LEAP_YEAR)?;
                // What recurs each year may run over the new year, in either direction.
                let mut spans = (-1..=1).filter_map(|years| span(data, instant.year() + years));
                Some(spans.any(|span| span.contains(&instant)))
            }
        }
    }

    /// Whether some branch is marked with this time.
    pub fn is_offered(self, organiser: &Organiser<'_>) -> bool {
        organiser.branches.iter().flat_map(time_data).any(|data| self.within(data) == Some(true))
    }
}

fn labels() -> impl Iterator<Item = (Class, &'static str)> {
    LABELLED.into_iter().flat_map(|(class, name)| {
        let field = class.fields().members().iter().find(|field| field.name == name);
        let values = match field.map(|field| &field.ty.kind) {
            Some(Kind::Enum(_, values)) => *values,
            _ => &[],
        };
        values.iter().map(move |&(_, label)| (class, label))
    })
}

fn label(data: Object<'_>) -> Option<&'static str> {
    data.label(LABELLED.iter().find(|(class, _)| data.is_a(*class))?.1)
}

fn instant(text: &str) -> Option<NaiveDateTime> {
    let timed = ["%FT%T%.f", "%FT%R"].into_iter().find_map(|format| {
        let zoned = DateTime::parse_from_str(text, &format!("{format}%#z"));
        zoned.map(|time| time.naive_utc()).or(NaiveDateTime::parse_from_str(text, format)).ok()
    });
    timed.or_else(|| Some(NaiveDate::parse_from_str(text, "%F").ok()?.into()))
}

fn time_data<'a>(branch: &Branch<'a>) -> impl Iterator<Item = Object<'a>> {
    branch.data.iter().flat_map(|link| link.components_of(Class::BaseTimeData))
}

/// Whether any of the times falls within the data. A season's label outranks its dates.
fn verdict(times: &[Time], data: Object<'_>) -> Option<bool> {
    let among = |labels: bool| {
        let times = times.iter().filter(|time| matches!(time, Time::Label(..)) == labels);
        times.filter_map(|time| time.within(data)).max()
    };
    among(true).or_else(|| among(false))
}

/// The branches whose time of day, season and dates each hold, as far as they were asked about.
/// `None` if none was.
pub(super) fn matching(times: &[Time], organiser: &Organiser<'_>) -> Option<Vec<bool>> {
    let holds = |branch| {
        let mut aspects = [None; LABELLED.len() + 1];
        for data in time_data(branch) {
            let aspect = LABELLED.iter().take_while(|(class, _)| !data.is_a(*class)).count();
            aspects[aspect] = aspects[aspect].max(verdict(times, data));
        }
        aspects.into_iter().flatten().min()
    };
    let verdicts: Vec<_> = organiser.branches.iter().map(holds).collect();
    (verdicts.iter().any(Option::is_some))
        .then(|| verdicts.into_iter().map(|holds| holds.unwrap_or(true)).collect())
}

/// Whether several branches remain, and a further time could tell them apart.
pub(super) fn is_undecided(times: &[Time], organiser: &Organiser<'_>, picks: &[bool]) -> bool {
    let picked = || organiser.branches.iter().zip(picks).filter(|(_, picked)| **picked);
    let mut data = picked().flat_map(|(branch, _)| time_data(branch));
    picked().count() > 1 && data.any(|data| verdict(times, data).is_none())
}

/// The instants that a point or interval covers, in `year` unless it names its own.
fn span(data: Object<'_>, year: i32) -> Option<Range<NaiveDateTime>> {
    if data.is_a(Class::AbsoluteTime) {
        return absolute(data, year);
    }
    let origin = absolute(data.component(Class::AbsoluteTime)?, year)?;
    let after = |from, prefix| later(from, offset_seconds(data, prefix)?);
    let (one, other) = match data.class() {
        Class::AbsoluteTimeInterval => (origin.start, after(origin.start, "delta")?),
        Class::RelativeTimeInterval => {
            (after(origin.start, "delta_start")?, after(origin.start, "delta_stop")?)
        }
        _ => after(origin.start, "delta").map(|point| (point, point))?,
    };
    Some(if one == other { one..later(one, 1.0)? } else { one.min(other)..one.max(other) })
}

/// The offset of a Relative Time or Time Interval whose fields start with `prefix`.
pub(crate) fn offset_seconds(data: Object<'_>, prefix: &str) -> Option<f64> {
    let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)];
    units.into_iter().map(|(unit, size)| Some(data.real(&format!("{prefix}_{unit}"))? * size)).sum()
}

/// An Absolute Time lasts for one of its smallest unit: a date is the whole day.
fn absolute(time: Object<'_>, year: i32) -> Option<Range<NaiveDateTime>> {
    let (_, value) = time.field("time_value")?.choice()?;
    let part = |name| value.get(name)?.as_f64();
    let year = part("year").map_or(year, |year| year as i32);
    let [month, day] = ["month", "day"].map(|name| part(name).map_or(1, |part| part as u32));
    let date = match part("day_of_year") {
        Some(day) => NaiveDate::from_yo_opt(year, day as u32),
        None => NaiveDate::from_ymd_opt(year, month, day),
    };
    let clock = [("hour", 3600.0), ("minutes", 60.0), ("seconds", 1.0)];
    let seconds = clock.iter().filter_map(|(name, size)| Some(part(name)? * size)).sum();
    let start = later(date?.and_time(NaiveTime::MIN), seconds)?;
    let end = match value.members().last()?.0 {
        "year" => start.checked_add_months(Months::new(12)),
        "month" => start.checked_add_months(Months::new(1)),
        last => {
            later(start, clock.iter().find(|unit| unit.0 == last).map_or(86_400.0, |unit| unit.1))
        }
    };
    Some(start..end?)
}

fn later(time: NaiveDateTime, seconds: f64) -> Option<NaiveDateTime> {
    time.checked_add_signed(TimeDelta::try_milliseconds((seconds * 1e3).round() as i64)?)
}

/// Each time that a Time Constraints Data names, with the instants that choose it.
pub(super) fn describe(link: Object<'_>) -> impl Iterator<Item = String> {
    link.components_of(Class::BaseTimeData).map(|data| written(data, true))
}

/// The times that a Time Constraints Data names. A point in time is one ISO 8601 date or time.
pub(crate) fn time_text(constraints: Object<'_>) -> String {
    let times = constraints.components_of(Class::BaseTimeData);
    Vec::from_iter(times.map(|data| written(data, !data.is_a(Class::TimePoint)))).join(", ")
}

fn written(data: Object<'_>, with_end: bool) -> String {
    match (label(data), span(data, LEAP_YEAR)) {
        (Some(label), _) => label.into(),
        (None, Some(dates)) => {
            let recurs = span(data, LEAP_YEAR + 4).as_ref() != Some(&dates);
            let [start, end] = [dates.start, dates.end].map(|time| {
                let text = format!("{time:?}");
                let text = text.trim_end_matches("T00:00:00");
                text[if recurs { "2000-".len() } else { 0 }..].to_owned()
            });
            let until = if with_end { format!(" until {end}") } else { String::new() };
            format!("{start}{until}{}", if recurs { " each year" } else { "" })
        }
        (None, None) => format!("{data} (undated)"),
    }
}
