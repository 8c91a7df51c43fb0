//! How the lighting of two transmittals differs.

use std::fmt;
use std::io::{self, Write};

use glam::DVec3;
use serde::Serialize;

use super::more;
use super::points::{self, PointEntry};
use crate::diff::{LightChanges, Place, RowChange, StrengthChange};
use crate::graph::{Id, Object};
use crate::light::{Colours, Influence, Light, Row};
use crate::schema::Class;
use crate::wording::{Count, Grouped, Safe};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Lighting<'a> {
    /// Pairs of a row and a light that only the new transmittal has.
    gained: usize,
    /// Those that only the old one has.
    lost: usize,
    /// The paths to primitives that gained or lost a light.
    rows: Vec<RowEntry<'a>>,
    /// The paths to primitives that keep a light with another strength or colour; absent if there
    /// are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(default))]
    strengths: Vec<StrengthEntry<'a>>,
    /// The paths to primitives whose light points differ; absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(default))]
    light_points: Vec<PointEntry<'a>>,
    /// The geometry of either transmittal that the answer lacks.
    gaps: Vec<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct RowEntry<'a> {
    /// Null if the row is new.
    old: Option<Primitive<'a>>,
    /// Null if the row is gone.
    new: Option<Primitive<'a>>,
    /// With the new transmittal's ids.
    gained: Vec<LightEntry<'a>>,
    /// With the old transmittal's ids.
    lost: Vec<LightEntry<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Primitive<'a> {
    #[serde(flatten)]
    place: &'a Place<'a>,
    /// The aggregate that the row reaches it through.
    aggregate: Id<'a>,
    /// The Geometry Model Instances on the path, outermost first.
    via: Vec<Id<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct LightEntry<'a> {
    light: Id<'a>,
    class: Class,
    via: Vec<Id<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StrengthEntry<'a> {
    old: Primitive<'a>,
    new: Primitive<'a>,
    lights: Vec<ChangedLight<'a>>,
}

/// With the new transmittal's ids.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ChangedLight<'a> {
    #[serde(flatten)]
    light: LightEntry<'a>,
    old: Strength,
    new: Strength,
}

/// A light at the primitive's brightest point.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Strength {
    /// Attenuation times drop-off.
    factor: f64,
    /// The light's colours, times the factor.
    colours: Colours,
}

impl<'a> Lighting<'a> {
    pub fn new(changes: &'a LightChanges<'a>) -> Self {
        let light = |light: &&Light<'a>| LightEntry {
            light: light.source().id(),
            class: light.source().class(),
            via: ids(light.via()),
        };
        let entry = |row: &'a RowChange<'a>| RowEntry {
            old: row.old.as_ref().map(Primitive::new),
            new: row.new.as_ref().map(Primitive::new),
            gained: row.gained.iter().map(light).collect(),
            lost: row.lost.iter().map(light).collect(),
        };
        let changed = |both: &[Influence<'a>; 2]| {
            let [old, new] = both.map(|it| Strength { factor: it.factor(), colours: it.colours() });
            ChangedLight { light: light(&both[1].light()), old, new }
        };
        let strength = |row: &'a StrengthChange<'a>| StrengthEntry {
            old: Primitive::new(&row.old),
            new: Primitive::new(&row.new),
            lights: row.lights.iter().map(changed).collect(),
        };
        Self {
            strengths: changes.strengths.iter().map(strength).collect(),
            gained: changes.rows.iter().map(|row| row.gained.len()).sum(),
            lost: changes.rows.iter().map(|row| row.lost.len()).sum(),
            rows: changes.rows.iter().map(entry).collect(),
            light_points: changes.points.iter().map(PointEntry::new).collect(),
            gaps: changes.gaps.iter().flatten().map(String::as_str).collect(),
        }
    }

    /// `shown` is how many primitives are listed, and how many lights under each.
    pub fn write_text(&self, shown: [usize; 2], out: &mut dyn Write) -> io::Result<()> {
        if self.rows.is_empty() && self.strengths.is_empty() {
            let which = if self.gaps.is_empty() { "" } else { " that could be placed" };
            writeln!(out, "No primitive{which} gains or loses a light, and no strength changes.")?;
        }
        if !self.rows.is_empty() {
            self.write_rows(shown, out)?;
        }
        if !self.strengths.is_empty() {
            self.write_strengths(shown, out)?;
        }
        if !self.light_points.is_empty() {
            points::write(&self.light_points, shown, out)?;
        }
        Ok(())
    }

    fn write_strengths(&self, [rows, lines]: [usize; 2], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out)?;
        for StrengthEntry { new, lights, .. } in self.strengths.iter().take(rows) {
            new.write("", out)?;
            lights.iter().take(lines).try_for_each(|light| writeln!(out, "    {light}"))?;
            more(lights.len().saturating_sub(lines), "    ", out)?;
        }
        more(self.strengths.len().saturating_sub(rows), "", out)?;
        let primitives = Count(self.strengths.len(), "primitive");
        writeln!(out, "\nThe strength or colour of the light on {primitives} differs.")
    }

    fn write_rows(&self, [rows, lines]: [usize; 2], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out)?;
        for row in self.rows.iter().take(rows) {
            Primitive::write_either(row.old.as_ref(), row.new.as_ref(), out)?;
            let gained = row.gained.iter().map(|light| ("gains", light));
            let lights = gained.chain(row.lost.iter().map(|light| ("loses", light)));
            for (verb, light) in lights.take(lines) {
                writeln!(out, "    {verb} {light}")?;
            }
            more((row.gained.len() + row.lost.len()).saturating_sub(lines), "    ", out)?;
        }
        more(self.rows.len().saturating_sub(rows), "", out)?;
        let (gained, lost) = (Count(self.gained, "light"), Grouped(self.lost));
        let primitives = Count(self.rows.len(), "primitive");
        writeln!(out, "\nThe lighting of {primitives} differs: {gained} gained, {lost} lost.")
    }
}

impl<'a> Primitive<'a> {
    pub fn new((row, place): &'a (Row<'a>, Place<'a>)) -> Self {
        Self { place, aggregate: row.aggregate().id(), via: ids(&row.via()) }
    }

    /// Names the new one if there is one, and says if either is missing.
    pub fn write_either(
        old: Option<&Self>,
        new: Option<&Self>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match (old, new) {
            (Some(_), Some(new)) => new.write("", out),
            (None, Some(new)) => new.write("; added", out),
            (Some(old), None) => old.write("; removed", out),
            (None, None) => Ok(()),
        }
    }

    fn write(&self, note: &str, out: &mut dyn Write) -> io::Result<()> {
        let Place { path, id, .. } = self.place;
        writeln!(out, "{}  ({}{}{note})", Safe(path), Safe(id), via(&self.via))
    }
}

impl fmt::Display for LightEntry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.class, Safe(&self.light), via(&self.via))
    }
}

impl fmt::Display for ChangedLight<'_> {
    /// Shows the one of the three colours that changes most.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (old, new) = (self.old.colours, self.new.colours);
        let colours = [
            ("ambient", [old.ambient, new.ambient]),
            ("specular", [old.specular, new.specular]),
            ("diffuse", [old.diffuse, new.diffuse]),
        ];
        let colours = colours.map(|(name, both)| (name, both.map(DVec3::from)));
        let change = |[old, new]: [DVec3; 2]| old.distance(new);
        let most = colours.iter().max_by(|a, b| change(a.1).total_cmp(&change(b.1)));
        let &(name, [old, new]) = most.unwrap_or(&colours[0]);
        let verb = match (new.cmple(old).all(), new.cmpge(old).all()) {
            (true, _) => "dimmer",
            (_, true) => "brighter",
            _ => "recoloured",
        };
        let [old, new] = [old, new].map(|rgb| rgb.to_array().map(figure).join(", "));
        let [before, after] = [self.old.factor, self.new.factor].map(figure);
        write!(f, "{verb} {}: factor {before} → {after}, {name} ({old}) → ({new})", self.light)
    }
}

/// To four significant digits, which show the least change that is reported.
fn figure(real: f64) -> String {
    format!("{real:.3e}").parse().unwrap_or(real).to_string()
}

fn ids<'a>(objects: &[Object<'a>]) -> Vec<Id<'a>> {
    objects.iter().map(|object| object.id()).collect()
}

fn via(instances: &[Id<'_>]) -> String {
    instances.iter().map(|id| format!(" via {}", Safe(id))).collect()
}
