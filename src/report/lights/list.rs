//! `--list`: the placed lights, and the Variables that can be set.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::entries::{COLOUR_COLUMNS, LightEntry, Preamble, colour_cells};
use super::page::{LINES, Page, metres, scope, state, via};
use super::points::{PointCounts, Points};
use super::{Query, Tabular, json_line};
use crate::csv::{Csv, Text, triple};
use crate::graph::Id;
use crate::light::Setting;
use crate::report::Report;
use crate::report::table::Table;
use crate::wording::Grouped;

pub(crate) struct List<'l>(pub &'l Query<'l>, pub &'l Points);

/// The lights of a transmittal's scenes, and the Variables that `--set` accepts.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ListDocument<'l> {
    #[serde(flatten)]
    preamble: Preamble<'l>,
    variables: Vec<VariableEntry<'l>>,
    lights: Vec<LightEntry<'l>>,
    /// Absent if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    light_points: Option<PointCounts>,
}

/// A Variable at the root of a scene.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct VariableEntry<'l> {
    #[serde(flatten)]
    setting: Setting,
    variable: Id<'l>,
    scene: Id<'l>,
    value_type: Option<&'static str>,
    /// Absent for a value without a unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'static str>,
    description: Cow<'l, str>,
}

impl<'l> List<'l> {
    fn variables(&self) -> impl Iterator<Item = VariableEntry<'l>> {
        self.0.lighting.scene().variables().map(|(scene, variable, value)| VariableEntry {
            setting: Setting::new(variable, value),
            variable: variable.id(),
            scene: scene.id(),
            value_type: variable.label("value_type"),
            unit: variable.label("value_unit").filter(|&unit| unit != "UNITLESS"),
            description: variable.text("description"),
        })
    }

    fn lights(&self) -> impl Iterator<Item = LightEntry<'l>> {
        self.0.lights().map(|light| LightEntry::new(self.0, light))
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let preamble = Preamble::new("sedris.lights-list/1", self.0);
        ListDocument {
            preamble,
            variables: self.variables().collect(),
            lights: self.lights().collect(),
            light_points: self.1.counts(),
        }
        .serialize(serializer)
    }
}

impl Report for List<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (query, mut page) = (self.0, Page::begin(self.0, out)?);
        let titles = [
            "Light",
            "Via",
            "Class",
            "Stands for",
            "State",
            "Scope",
            "Position",
            ">Radius",
            ">Affects",
            "Switched by",
        ];
        let mut table = Table::new(titles);
        for light in query.lights().take(page.limit(LINES)) {
            table.push([
                &light.source().id(),
                &via(light.via()),
                &light.source().class(),
                &light.classification().unwrap_or_default(),
                &state(light),
                &scope(light.source()),
                &page.place(light.branch, light.position()),
                &light.radius().map(metres).unwrap_or_default(),
                &Grouped(query.totals().lights[light.index]),
                &query.switch(light).map_or("", |switch| &switch.expression),
            ]);
        }
        match query.lights().count() {
            0 if self.1.counts().is_some() => writeln!(page.out, "\nNo Light Sources")?,
            0 => writeln!(page.out, "\nNo lights")?,
            count => page.table(&table, count, "light")?,
        }
        page.attributes()?;
        if self.1.counts().is_some() {
            writeln!(page.out)?;
            self.1.write(page.out)?;
        }

        let mut table = Table::new(["Variable for --set", "Type", "Unit", "Value", "Description"]);
        for VariableEntry { setting, value_type, unit, description, .. } in self.variables() {
            let value = setting.value.map_or("not set".into(), |value| value.to_string());
            table.push([
                &setting.name,
                &value_type.unwrap_or_default(),
                &unit.unwrap_or_default(),
                &value,
                &description,
            ]);
        }
        writeln!(page.out)?;
        if self.variables().next().is_none() {
            writeln!(page.out, "No Variables to set")
        } else {
            table.write(page.out, "")
        }
    }
}

impl Tabular for List<'_> {
    fn write_lines(&self, mut out: &mut dyn Write) -> io::Result<()> {
        self.lights().try_for_each(|light| json_line(&mut out, &light))
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "index,scene,light,via,class,classification,state,assumed,scope,x,y,z,radius,affects,switch,{COLOUR_COLUMNS}"
        )?;
        let (query, mut bytes) = (self.0, Vec::new());
        let mut csv = Csv::new(&mut bytes);
        for light in query.lights() {
            let source = light.source();
            csv.line((
                (
                    light.index,
                    Text(query.lighting.scene().root(light.branch).id()),
                    Text(source.id()),
                    Text(via(light.via())),
                ),
                (
                    source.class(),
                    light.classification(),
                    light.state(),
                    light.is_assumed(),
                    scope(source),
                ),
                (triple(light.position()), light.radius(), query.totals().lights[light.index]),
                query.switch(light).map(|switch| Text(&switch.expression)),
                colour_cells(Some(light.colours())),
            ))?;
        }
        drop(csv);
        out.write_all(&bytes)
    }
}
