//! The reports of `sedris illuminance`: one survey, or the named requirements.

mod entries;
mod requirements;
mod text;

use std::cell::OnceCell;
use std::convert::Infallible;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use self::entries::{ReadingEntry, SummaryEntry};
pub(crate) use self::requirements::{Verdict, Verdicts};
use super::Report;
use super::lights::entries::Preamble;
use super::lights::page::via;
use super::lights::{Tabular, json_line};
use crate::csv::{Csv, Text};
use crate::light::illuminance::{Check, Meter, Reading, Requirement, Summary, Survey};

/// One survey. Its readings are taken when it is first written or asked.
pub(crate) struct Measurement<'m, 'l> {
    pub meter: &'m Meter<'l>,
    pub survey: &'m Survey<'m, 'l>,
    pub requirement: &'m Requirement,
    /// Whether every reading lists its lights.
    pub shares: bool,
    /// Whether the text lists every reading.
    pub all: bool,
    /// Is told the share of the work that is done.
    pub progress: fn(f64),
    pub summary: OnceCell<Summary<'l>>,
}

/// The illuminance at some points, or over some surfaces.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Document<'m, 'l> {
    #[serde(flatten)]
    preamble: Preamble<'l>,
    summary: SummaryEntry<'l>,
    /// One for each limit that was given.
    checks: Vec<Check>,
    /// Of points, each in turn. Those of a grid are only in JSON Lines and CSV.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "entries")]
    #[cfg_attr(test, schemars(with = "Option<Vec<ReadingEntry<'l>>>"))]
    readings: Option<(&'m Measurement<'m, 'l>, Vec<Reading<'l>>)>,
}

impl<'l> Measurement<'_, 'l> {
    pub fn checks(&self) -> Vec<Check> {
        if self.requirement.is_empty() {
            return Vec::new();
        }
        self.requirement
            .check(self.summary.get_or_init(|| summarise(self.survey, self.progress, |_| ())))
    }

    /// The summary, and the first readings.
    fn take(&self, most: usize) -> (&Summary<'l>, Vec<Reading<'l>>) {
        let mut first = Vec::new();
        let summary = summarise(self.survey, self.progress, |readings| {
            first.extend(readings.iter().take(most - first.len()))
        });
        (self.summary.get_or_init(|| summary), first)
    }

    /// Encodes the readings on all cores, and writes them in order.
    fn write_each(
        &self,
        out: &mut dyn Write,
        encode: impl Fn(&[Reading<'l>], &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let encoded = |readings: &[Reading<'l>]| {
            let mut bytes = Vec::new();
            encode(readings, &mut bytes).map(|()| bytes)
        };
        let summary = self.survey.stream(encoded, |_, bytes, done| {
            (self.progress)(done);
            out.write_all(&bytes?)
        })?;
        self.summary.get_or_init(|| summary);
        Ok(())
    }
}

/// Takes every reading, and hands each batch to `take`.
pub(crate) fn summarise<'l>(
    survey: &Survey<'_, 'l>,
    progress: fn(f64),
    mut take: impl FnMut(&[Reading<'l>]),
) -> Summary<'l> {
    let Ok(summary) = survey.stream(
        |_| (),
        |readings, (), done| {
            take(readings);
            progress(done);
            Ok::<_, Infallible>(())
        },
    );
    summary
}

fn entries<'l, S: Serializer>(
    readings: &Option<(&Measurement<'_, 'l>, Vec<Reading<'l>>)>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let entries = readings.iter().flat_map(|(measurement, readings)| {
        readings
            .iter()
            .map(|reading| ReadingEntry::new(measurement.meter, reading, measurement.shares))
    });
    serializer.collect_seq(entries)
}

impl Serialize for Measurement<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (survey, is_grid) = (self.survey, self.survey.spacing().is_some());
        let (summary, readings) = self.take(if is_grid { 0 } else { usize::MAX });
        let scene = self.meter.query.lighting.scene();
        let document = Document {
            preamble: Preamble::with(
                "sedris.illuminance/1",
                scene,
                survey.warnings().into(),
                survey.gaps().into(),
            ),
            summary: SummaryEntry::new(self.meter, summary, survey.spacing()),
            checks: self.checks(),
            readings: (!is_grid).then_some((self, readings)),
        };
        document.serialize(serializer)
    }
}

impl Report for Measurement<'_, '_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        text::write(self, out)
    }
}

impl Tabular for Measurement<'_, '_> {
    fn write_lines(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { meter, shares, .. } = *self;
        self.write_each(out, |readings, bytes| {
            readings
                .iter()
                .try_for_each(|it| json_line(bytes, &ReadingEntry::new(meter, it, shares)))
        })
    }

    /// A line for each reading or, with shares, for each of its lights.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { meter, shares, .. } = *self;
        let of_light = if shares {
            ",light,light_via,index,light_lux,factor,cosine,visible,reason"
        } else {
            ""
        };
        writeln!(out, "x,y,z,dx,dy,dz,lux,ambient,area,primitive{of_light}")?;
        self.write_each(out, |readings, bytes| {
            let mut csv = Csv::new(bytes);
            for reading in readings {
                let ReadingEntry { position, direction, lux, ambient, area, primitive, .. } =
                    ReadingEntry::new(meter, reading, false);
                let own = (position, direction, lux, ambient, area, primitive.map(Text));
                let lights = if shares { meter.shares(reading) } else { Vec::new() };
                for it in &lights {
                    let light =
                        (Text(it.light.source().id()), Text(via(it.light.via())), it.light.index);
                    csv.line((
                        &own,
                        light,
                        it.lux,
                        it.factor,
                        it.cosine,
                        it.visible,
                        it.reason.name(),
                    ))?;
                }
                match (shares, lights.is_empty()) {
                    (false, _) => csv.line(own)?,
                    (true, true) => csv.line((own, [""; 8]))?,
                    (true, false) => {}
                }
            }
            Ok(())
        })
    }
}

#[cfg(test)]
#[test]
fn the_published_schemas_are_current() {
    use super::json_schema::assert_published;

    assert_published::<Document>("illuminance");
    assert_published::<ReadingEntry>("illuminance-reading");
    assert_published::<requirements::Document>("illuminance-requirements");
    assert_published::<requirements::VerdictEntry>("illuminance-requirement");
}
