//! The rows of a query, with their lights and, if asked, their reasons.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::entries::{COLOUR_COLUMNS, InfluenceEntry, LightEntry, Preamble, colour_cells};
use super::explain::{Evidence, ReasonEntry};
use super::page::via;
use super::points::{PointCounts, Points};
use super::{Detail, Query, Tabular, json_line};
use crate::csv::{Csv, Text, triple};
use crate::graph::{Id, Object};
use crate::light::Answer;
use crate::light::{Explanation, Influence, Light, Row, State};
use crate::report::Report;
use crate::schema::Class;

#[derive(Clone, Copy)]
pub(crate) struct Rows<'l> {
    pub query: &'l Query<'l>,
    pub explain: bool,
    pub points: &'l Points,
}

/// Which lights affect which primitives.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct RowsDocument<'l> {
    #[serde(flatten)]
    preamble: Preamble<'l>,
    summary: Summary,
    /// Absent if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    light_points: Option<PointCounts>,
    /// Every light, on or not. Absent with `--summary`.
    #[serde(skip_serializing_if = "Option::is_none")]
    lights: Option<Vec<LightEntry<'l>>>,
    /// Every row that could be answered, depth first. Absent with `--summary`.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "streamed")]
    #[cfg_attr(test, schemars(with = "Option<Vec<RowEntry<'l>>>"))]
    rows: Option<Rows<'l>>,
}

/// Counts of the rows and lights that were asked for.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Summary {
    /// Rows that were answered.
    pub primitives: usize,
    pub lit: usize,
    pub unlit: usize,
    /// Pairs of a row and a light that affects it.
    pub pairs: usize,
    /// Rows that could not be placed. They are in no other count.
    pub unplaced: usize,
    pub lights: usize,
    pub on: usize,
    pub off: usize,
    pub invalid: usize,
    /// Lights with a control link that could not be evaluated.
    pub assumed: usize,
}

/// One path to a primitive.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct RowEntry<'l> {
    /// `sedris.lights-row/1`.
    schema: &'static str,
    /// Its place in depth-first order, which tells apart rows with the same `primitive` and `via`.
    row: usize,
    scene: Id<'l>,
    primitive: Id<'l>,
    class: Class,
    /// The Geometry Model Instances on the path, outermost first.
    via: Vec<Id<'l>>,
    /// The aggregate that the path reaches it through.
    aggregate: Id<'l>,
    /// The lights that affect it, brightest first.
    lights: Vec<InfluenceEntry<'l>>,
    /// How many light points it is drawn as; absent if none.
    #[serde(skip_serializing_if = "Option::is_none")]
    light_points: Option<usize>,
    /// With `--explain`, one for every light of the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Vec<ReasonEntry<'l>>>,
}

impl<'l> Rows<'l> {
    pub(super) fn summary(self) -> Summary {
        let (totals, lights) = (self.query.totals(), || self.query.lights());
        let in_state = |state| lights().filter(|light| light.state() == state).count();
        Summary {
            primitives: totals.counts.primitives,
            lit: totals.counts.lit,
            unlit: totals.counts.primitives - totals.counts.lit,
            pairs: totals.counts.pairs,
            unplaced: totals.unplaced.rows(),
            lights: lights().count(),
            on: in_state(State::On),
            off: in_state(State::Off),
            invalid: in_state(State::Invalid),
            assumed: lights().filter(|light| light.is_assumed()).count(),
        }
    }

    /// A row that has an answer can be placed, and so explained.
    pub(super) fn explanations(self, row: &Row<'l>) -> Vec<Explanation<'l>> {
        row.explain(|light| self.query.filter.wants_light(light)).unwrap_or_default()
    }

    fn entry(self, (row, influences): Answer<'l>) -> RowEntry<'l> {
        let reasons =
            || self.explanations(&row).iter().map(|it| ReasonEntry::new(self.query, it)).collect();
        RowEntry {
            schema: "sedris.lights-row/1",
            row: row.path.row,
            scene: row.scene().id(),
            primitive: row.primitive().id(),
            class: row.primitive().class(),
            via: row.via().into_iter().map(Object::id).collect(),
            aggregate: row.aggregate().id(),
            lights: influences.iter().map(InfluenceEntry::new).collect(),
            light_points: self.points.of(&row),
            reasons: self.explain.then(reasons),
        }
    }

    /// A line for each light of the row, or one with blanks if it has none.
    fn csv_lines(
        self,
        (row, influences): &Answer<'l>,
        csv: &mut Csv<impl Write>,
    ) -> io::Result<()> {
        let primitive = row.primitive();
        let place = (
            row.path.row,
            Text(row.scene().id()),
            Text(primitive.id()),
            primitive.class(),
            Text(via(&row.via())),
        );
        let name = |light: Option<&'l Light<'l>>| {
            let (id, via) =
                (light.map(|l| Text(l.source().id())), light.map(|l| Text(via(l.via()))));
            (
                id,
                via,
                light.map(|l| l.index),
                light.map(|l| l.source().class()),
                light.and_then(Light::classification),
            )
        };
        if self.explain {
            let mut factors: Vec<_> =
                influences.iter().map(|it| (it.light().index, it.factor())).collect();
            factors.sort_unstable_by_key(|&(light, _)| light);
            return self.explanations(row).iter().try_for_each(|it| {
                let factor = factors
                    .binary_search_by_key(&it.light.index, |&(light, _)| light)
                    .ok()
                    .map(|at| factors[at].1);
                let evidence =
                    (it.distance, it.light.radius(), it.in_zone, Text(Evidence(self.query, it)));
                csv.line((&place, name(Some(it.light)), it.reason.name(), factor, evidence))
            });
        }
        influences.iter().map(Some).chain(influences.is_empty().then_some(None)).try_for_each(
            |it| {
                let strength = (
                    it.map(Influence::factor),
                    it.and_then(Influence::distance),
                    triple(it.and_then(Influence::point)),
                );
                csv.line((
                    &place,
                    name(it.map(Influence::light)),
                    strength,
                    colour_cells(it.map(Influence::colours)),
                ))
            },
        )
    }
}

fn streamed<S: Serializer>(rows: &Option<Rows<'_>>, serializer: S) -> Result<S::Ok, S::Error> {
    match rows {
        Some(rows) => rows.query.serialize_each(serializer, |answer| [rows.entry(answer)]),
        None => serializer.serialize_none(),
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (query, whole) = (self.query, self.query.detail != Detail::Summary);
        let document = RowsDocument {
            preamble: Preamble::new("sedris.lights/1", query),
            summary: self.summary(),
            light_points: self.points.counts(),
            lights: whole
                .then(|| query.lights().map(|light| LightEntry::new(query, light)).collect()),
            rows: whole.then_some(*self),
        };
        document.serialize(serializer)
    }
}

impl Report for Rows<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        super::rows_text::write(*self, out)
    }
}

impl Tabular for Rows<'_> {
    fn write_lines(&self, mut out: &mut dyn Write) -> io::Result<()> {
        if self.query.detail == Detail::Summary {
            return json_line(&mut out, self);
        }
        self.query.write_each(out, |answers, bytes| {
            answers.into_iter().try_for_each(|answer| json_line(bytes, &self.entry(answer)))
        })
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.query.detail == Detail::Summary {
            let mut table = csv::Writer::from_writer(out);
            table.serialize(self.summary())?;
            return table.flush();
        }
        write!(
            out,
            "row,scene,primitive,class,via,light,light_via,index,light_class,classification,"
        )?;
        if self.explain {
            writeln!(out, "reason,factor,distance,radius,in_zone,evidence")?;
        } else {
            writeln!(out, "factor,distance,x,y,z,{COLOUR_COLUMNS}")?;
        }
        self.query.write_each(out, |answers, bytes| {
            let mut csv = Csv::new(bytes);
            answers.iter().try_for_each(|answer| self.csv_lines(answer, &mut csv))
        })
    }
}
