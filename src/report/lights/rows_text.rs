//! The rows for a person: the lights, the aggregates, then the primitives.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::page::{LINES, Page, metres, scope, state, via};
use super::{Detail, Points, Rows};
use crate::light::{Counts, Influence, Light};
use crate::report::style::{FAINT, HEADING};
use crate::report::table::Table;
use crate::wording::{Count, Grouped, Rounded, Safe};

/// What is shown without `--all`: the lights on one line, and the rows that are explained.
const LIGHTS_ON_A_LINE: usize = 5;
const EXPLAINED: usize = 3;

pub(super) fn write(rows: Rows<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::begin(rows.query, out)?;
    let filter = &rows.query.filter;
    if rows.query.detail == Detail::Summary {
        return page.summary(rows);
    }
    if rows.explain || filter.primitive.is_some() {
        page.paths(rows)?;
    } else {
        page.lights()?;
        page.attributes()?;
        if rows.query.totals().counts.primitives > LINES {
            page.aggregates()?;
        }
        page.primitives(rows.points)?;
    }
    page.summary(rows)
}

impl<'l> Page<'_, 'l> {
    /// One line for each Light Source in each state, however often it is placed. Where only some
    /// rows are asked for, a light that affects none of them is beside the point.
    fn lights(&mut self) -> io::Result<()> {
        let (filter, affects) = (&self.query.filter, &self.query.totals().lights);
        let matters = |light: &&Light| {
            affects[light.index] > 0 || filter.light.is_some() || !filter.narrows_rows()
        };
        let mut groups: BTreeMap<_, (&Light, usize, usize)> = BTreeMap::new();
        for light in self.query.lights().filter(matters) {
            let group =
                groups.entry((light.source().handle(), state(light))).or_insert((light, 0, 0));
            (group.1, group.2) = (group.1 + 1, group.2 + affects[light.index]);
        }
        let mut table = Table::new([
            "Light",
            "Class",
            "Stands for",
            "State",
            "Scope",
            "Position",
            ">Radius",
            ">Affects",
        ]);
        for &(light, placements, affects) in groups.values().take(self.limit(LINES)) {
            let position = match placements {
                1 => self.place(light.branch, light.position()),
                _ => Count(placements, "placement").to_string(),
            };
            let radius = light.radius().map(metres).unwrap_or_default();
            let (source, label) = (light.source(), light.classification().unwrap_or_default());
            table.push([
                &source.id(),
                &source.class(),
                &label,
                &state(light),
                &scope(source),
                &position,
                &radius,
                &Grouped(affects),
            ]);
        }
        self.table(&table, groups.len(), "light")
    }

    /// One line for each aggregate of primitives, with the least lit first.
    fn aggregates(&mut self) -> io::Result<()> {
        let scene = self.query.lighting.scene();
        let mut groups: BTreeMap<_, (u32, Counts)> = BTreeMap::new();
        for (branch, &counts) in
            (0..).zip(&self.query.totals().branches).filter(|(_, c)| c.primitives > 0)
        {
            groups
                .entry(scene.branch(branch).object.handle())
                .or_insert((branch, Counts::default()))
                .1 += counts;
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.primitives - counts.lit));

        let mut table = Table::new([
            "Aggregate",
            "Stands for",
            ">Primitives",
            ">Lit",
            ">Unlit",
            ">Lights each",
        ]);
        for &(branch, Counts { primitives, lit, pairs }) in groups.iter().take(self.limit(LINES)) {
            table.push([
                &scene.branch(branch).object.id(),
                &scene.classification(branch).unwrap_or_default(),
                &Grouped(primitives),
                &Grouped(lit),
                &Grouped(primitives - lit),
                &format_args!("{:.1}", pairs as f64 / primitives as f64),
            ]);
        }
        self.table(&table, groups.len(), "aggregate")
    }

    /// If they do not all fit, only lit ones: the table of aggregates accounts for the rest.
    fn primitives(&mut self, points: &Points) -> io::Result<()> {
        let Counts { primitives, lit, .. } = self.query.totals().counts;
        let any = primitives <= self.limit(LINES) || lit == 0;
        let (total, noun) = if any { (primitives, "primitive") } else { (lit, "lit primitive") };
        let shown = self.query.answers().filter(|(_, influences)| any || !influences.is_empty());
        let mut table =
            Table::new(["Primitive", "Class", "Via", "Lights and their factors, brightest first"]);
        for (row, influences) in shown.take(self.limit(LINES).min(total)) {
            let primitive = row.primitive();
            table.push([
                &primitive.id(),
                &format_args!("{}{}", primitive.class(), points.note(&row)),
                &via(&row.via()),
                &self.in_brief(&influences),
            ]);
        }
        self.table(&table, total, noun)
    }

    fn in_brief(&self, influences: &[Influence<'_>]) -> String {
        let brief = |influence: &Influence| {
            let light = influence.light();
            let label = light.classification().map(|label| format!(" {label}")).unwrap_or_default();
            format!("{}{label} ×{}", light.source().id(), Rounded(influence.factor()))
        };
        let mut parts: Vec<_> =
            influences.iter().take(self.limit(LIGHTS_ON_A_LINE)).map(brief).collect();
        match influences.len() - parts.len() {
            0 if parts.is_empty() => parts.push("unlit".into()),
            0 => {}
            more => parts.push(format!("and {} more", Grouped(more))),
        }
        parts.join("   ")
    }

    /// Each row with its path and all its lights in full, and those that miss it if asked.
    fn paths(&mut self, rows: Rows<'l>) -> io::Result<()> {
        let (scene, total) = (self.query.lighting.scene(), self.query.totals().counts.primitives);
        let shown = if rows.explain { EXPLAINED } else { LINES };
        for (row, influences) in self.query.answers().take(self.limit(shown).min(total)) {
            let mut above: Vec<_> =
                scene.ancestry(row.path.branch).map(|branch| branch.object).collect();
            above.reverse();
            let label = row.primitive().classification().or(scene.classification(row.path.branch));
            let label = label.map(|label| format!(" in {label}")).unwrap_or_default();
            writeln!(
                self.out,
                "\n{HEADING}{}{HEADING:#}{}{label}  {FAINT}below {}{FAINT:#}",
                Safe(row.primitive()),
                rows.points.note(&row),
                Safe(via(&above))
            )?;
            self.influences(&influences)?;
            if rows.explain {
                self.misses(rows.explanations(&row))?;
            }
        }
        self.more(shown, total, "primitive")
    }

    fn summary(&mut self, rows: Rows<'l>) -> io::Result<()> {
        let summary = rows.summary();
        let parts = |parts: &[(usize, &str)]| {
            let shown =
                parts.iter().enumerate().filter(|(index, (count, _))| *index < 2 || *count > 0);
            shown
                .map(|(_, (count, what))| format!("{} {what}", Grouped(*count)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        writeln!(
            self.out,
            "\n{HEADING}{}{}{HEADING:#}: {}\n{HEADING}{}{HEADING:#}: {}\n{} of a primitive and a light that affects it",
            Count(summary.primitives + summary.unplaced, "primitive"),
            if self.query.filter.narrows_rows() { " selected" } else { "" },
            parts(&[
                (summary.lit, "lit"),
                (summary.unlit, "unlit"),
                (summary.unplaced, "not placed")
            ]),
            Count(summary.lights, "light"),
            parts(&[
                (summary.on, "on"),
                (summary.off, "off"),
                (summary.invalid, "invalid"),
                (summary.assumed, "assumed")
            ]),
            Count(summary.pairs, "pair"),
        )?;
        rows.points.write(self.out)?;
        self.end()
    }
}
