//! A survey for a person: its readings or its darkest spot, its figures, and its checks.

use std::io::{self, Write};

use super::Measurement;
use super::entries::ReadingEntry;
use crate::light::Reason;
use crate::light::illuminance::{Check, Criterion, Meter, Reading, Summary};
use crate::report::lights::page::{LINES, Page, triple, via};
use crate::report::style::{ERROR, FAINT, HEADING};
use crate::report::table::Table;
use crate::wording::{Count, Rounded, Safe, Significant};

/// The lights of one reading that are shown without `--all`.
pub(super) const LIGHTS: usize = 8;

pub(super) fn write(measurement: &Measurement<'_, '_>, out: &mut dyn Write) -> io::Result<()> {
    let Measurement { meter, survey, shares, all, .. } = *measurement;
    let listed = match (all, survey.spacing()) {
        (true, _) => usize::MAX,
        (false, None) => LINES,
        (false, Some(_)) => 0,
    };
    let (summary, readings) = measurement.take(listed);
    let (mut page, lights) =
        (Page::begin(&meter.query, out)?, if all { usize::MAX } else { LIGHTS });
    if shares {
        readings.iter().try_for_each(|reading| in_full(&mut page, meter, "At", reading, lights))?;
    } else if !readings.is_empty() {
        let mut table = Table::new(["Position", "Facing", ">Lux"]);
        for reading in &readings {
            let facing = triple(ReadingEntry::new(meter, reading, false).direction);
            table.push([
                &page.place(reading.site.branch, Some(reading.point())),
                &facing,
                &Significant(reading.lux()),
            ]);
        }
        writeln!(page.out)?;
        table.write(page.out, "")?;
    }
    if (1..summary.samples).contains(&readings.len()) {
        writeln!(
            page.out,
            "{FAINT}… the first {LINES} of {}; --all shows every one{FAINT:#}",
            Count(summary.samples, "point")
        )?;
    }
    if summary.samples != 1 || !shares {
        figures(page.out, summary, survey.spacing())?;
        summary
            .least
            .iter()
            .try_for_each(|least| in_full(&mut page, meter, "The least is at", least, lights))?;
    }
    let checks = measurement.checks();
    checks_table(page.out, checks.iter().map(|check| ("", check, summary)))
}

fn figures(out: &mut dyn Write, summary: &Summary<'_>, spacing: Option<f64>) -> io::Result<()> {
    let extent = spacing.map_or_else(
        || Count(summary.samples, "point").to_string(),
        |spacing| {
            format!(
                "{} m² in {}, {} m apart",
                Significant(summary.area),
                Count(summary.samples, "sample"),
                Rounded(spacing)
            )
        },
    );
    writeln!(out, "\n{HEADING}{extent}{HEADING:#}")?;
    let mut table = Table::new(["", ">", ""]);
    if summary.samples > 0 {
        for (name, lux) in
            [("Mean", summary.mean), ("Least", summary.min()), ("Greatest", summary.max())]
        {
            table.push([&name, &Significant(lux), &"lux"]);
        }
        table.push([&"Mean ÷ least", &Significant(summary.uniformity()), &""]);
        table.push([&"Greatest ÷ least", &Significant(summary.diversity()), &""]);
    }
    if summary.ambient > 0.0 {
        table.push([&"Ambient", &Significant(summary.ambient), &"lux, which is in none of these"]);
    }
    table.write(out, "  ")
}

/// A reading, and what each light gives to it.
pub(super) fn in_full<'l>(
    page: &mut Page<'_, 'l>,
    meter: &Meter<'l>,
    lead: &str,
    reading: &Reading<'l>,
    most: usize,
) -> io::Result<()> {
    let place = page.place(reading.site.branch, Some(reading.point()));
    let on = reading.site.path.map(|path| format!("  on {}", path.primitive)).unwrap_or_default();
    writeln!(
        page.out,
        "\n{HEADING}{} {place}{HEADING:#}: {} lux{FAINT}{}{FAINT:#}",
        Safe(lead),
        Significant(reading.lux()),
        Safe(on)
    )?;
    let (shares, mut table) = (
        meter.shares(reading),
        Table::new(["Light", "Via", "Stands for", ">Lux", ">Share", "Why not more"]),
    );
    for share in shares.iter().take(most) {
        let why = match share.reason {
            Reason::Shadowed { by } => format!("shadowed by {by}"),
            Reason::FacingAway => "it shines on the back".into(),
            _ if share.visible < 1.0 => {
                format!("{:.0}% passes what is in the way", 100.0 * share.visible)
            }
            _ => String::new(),
        };
        let part = if share.lux > 0.0 {
            format!("{:.0}%", 100.0 * share.lux / reading.lux())
        } else {
            String::new()
        };
        let light = share.light;
        table.push([
            &light.source().id(),
            &via(light.via()),
            &light.classification().unwrap_or_default(),
            &Significant(share.lux),
            &part,
            &why,
        ]);
    }
    table.write(page.out, "  ")?;
    match shares.len() {
        0 => writeln!(
            page.out,
            "  No light reaches it; `sedris lights --at X,Y,Z --explain` says why"
        ),
        count if count > most => writeln!(
            page.out,
            "  {FAINT}… the first {most} of {}; --all shows every one{FAINT:#}",
            Count(count, "light")
        ),
        _ => Ok(()),
    }
}

/// Each check comes with the name of its requirement, and what was measured for it.
pub(super) fn checks_table<'c, 'l: 'c>(
    out: &mut dyn Write,
    checks: impl Iterator<Item = (&'c str, &'c Check, &'c Summary<'l>)>,
) -> io::Result<()> {
    let (mut table, mut count, mut failed) =
        (Table::new(["Requirement", "Limit", ">Found", "Result"]), 0, 0);
    for (name, check, summary) in checks {
        let unit = if matches!(check.criterion, Criterion::MaxUniformity | Criterion::MaxDiversity)
        {
            ""
        } else {
            " lux"
        };
        let found = match check.found {
            Some(figure) => format!("{}{unit}", Significant(figure)),
            None if summary.samples == 0 => "nothing is selected".into(),
            None => "the least is 0".into(),
        };
        table.push([
            &name,
            &format_args!("{} {}{unit}", check.criterion, check.limit),
            &found,
            &if check.passed { "pass" } else { "FAIL" },
        ]);
        (count, failed) = (count + 1, failed + usize::from(!check.passed));
    }
    if count == 0 {
        return Ok(());
    }
    writeln!(out)?;
    table.write(out, "")?;
    match failed {
        0 => writeln!(out, "\n{HEADING}Passed{HEADING:#}: every limit is kept"),
        _ => writeln!(out, "\n{ERROR}Failed{ERROR:#}: {failed} of {}", Count(count, "limit")),
    }
}
