//! The report of `sedris find`. Doc comments become the descriptions in the schemas.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::Report;
use super::lights::entries::Preamble;
use super::lights::page::{LINES, via};
use super::lights::{Tabular, json_line};
use super::style::FAINT;
use super::table::Table;
use crate::csv::{Csv, PropertyColumns, Text, triple};
use crate::find::{Match, Matches};
use crate::graph::{Datum, Id, Measure, Object, Property};
use crate::parallel;
use crate::schema::Class;
use crate::wording::{Count, cut_short};

/// The characters of an object's attributes that are shown without `--all`.
const WIDTH: usize = 100;

pub(crate) struct Found<'m> {
    pub matches: &'m Matches<'m>,
    /// Whether the text is whole, and has each path.
    pub all: bool,
}

/// The objects that a search found.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Document<'m> {
    #[serde(flatten)]
    preamble: Preamble<'m>,
    count: usize,
    #[serde(serialize_with = "entries")]
    #[cfg_attr(test, schemars(with = "Vec<Entry>"))]
    objects: &'m Matches<'m>,
}

/// An object, in one of the places where it stands.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Entry<'m> {
    /// `sedris.find-object/1`.
    schema: &'static str,
    id: Id<'m>,
    class: Class,
    /// The EDCS label of its own or inherited classification.
    classification: Option<&'static str>,
    /// What is above it, from its Environment Root or Model down. Empty outside the scenes.
    path: Vec<Id<'m>>,
    /// The model instances that place it, outermost first.
    via: Vec<Id<'m>>,
    /// In its scene's own coordinates: its Location, an instance's origin, or the centre of its box.
    position: Option<[f64; 3]>,
    /// Its Property Values, inherited ones included. A label may be repeated.
    attributes: Vec<Attribute<'m>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Attribute<'m> {
    /// Of the EDCS attribute.
    label: Cow<'static, str>,
    /// A number, a Boolean, null, or a string: text, an enumerant, or an interval such as `[3, 4)`.
    #[cfg_attr(test, schemars(with = "serde_json::Value"))]
    value: Datum<'m>,
    /// The EDCS unit as stored, after any scale: `METRE`, `KILO METRE`.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    unit: Option<Measure>,
}

impl<'m> Entry<'m> {
    fn new(found: Match<'m>) -> Self {
        let (classification, properties) = found.description();
        let ids = |objects: Vec<Object<'m>>| objects.into_iter().map(Object::id).collect();
        let attribute =
            |Property { label, value, measure }| Attribute { label, value, unit: measure };
        Self {
            schema: "sedris.find-object/1",
            id: found.object().id(),
            class: found.object().class(),
            classification,
            path: ids(found.path()),
            via: ids(found.via()),
            position: found.position(),
            attributes: properties.into_iter().map(attribute).collect(),
        }
    }
}

fn entries<S: Serializer>(matches: &Matches<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(matches.iter().map(Entry::new))
}

impl Serialize for Found<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (objects, gaps) = (self.matches, self.matches.gaps().into());
        let preamble = Preamble::with("sedris.find/1", objects.scene(), objects.warnings(), gaps);
        Document { preamble, count: objects.len(), objects }.serialize(serializer)
    }
}

impl Report for Found<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (count, shown) = (self.matches.len(), if self.all { usize::MAX } else { LINES });
        let above = if self.all { "Path" } else { "Via" };
        let mut table = Table::new(["Id", "Class", "Stands for", above, "Position", "Attributes"]);
        for found in self.matches.iter().take(shown) {
            let (object, (classification, properties)) = (found.object(), found.description());
            let attributes = properties.iter().map(words).collect::<Vec<_>>().join(", ");
            table.push([
                &object.id(),
                &object.class(),
                &classification.unwrap_or_default(),
                &via(&if self.all { found.path() } else { found.via() }),
                &found.position().map(position).unwrap_or_default(),
                &cut_short(attributes, if self.all { usize::MAX } else { WIDTH }),
            ]);
        }
        table.write(out, "")?;
        if count > shown {
            writeln!(out, "{FAINT}… the first {shown}; --all shows every one{FAINT:#}")?;
        }
        writeln!(out, "{}{} found", if count > 0 { "\n" } else { "" }, Count(count, "object"))
    }
}

fn words(Property { label, value, measure }: &Property<'_>) -> String {
    match (value, measure) {
        (Datum::Text(text), _) => format!("{label} {text:?}"),
        (Datum::Null, _) => format!("{label} null"),
        (_, Some(unit)) => format!("{label} {value} {unit}"),
        (_, None) => format!("{label} {value}"),
    }
}

/// Seven decimals are a centimetre even if they are degrees.
fn position(coordinate: [f64; 3]) -> String {
    let [x, y, z] = coordinate.map(|number| Datum::Real((number * 1e7).round() / 1e7 + 0.0));
    format!("({x}, {y}, {z})")
}

impl Found<'_> {
    /// Encodes the lines on all cores, and writes them in order.
    fn write_each(
        &self,
        out: &mut dyn Write,
        encode: impl Fn(&mut dyn Iterator<Item = Match<'_>>, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let work = |range| {
            let mut bytes = Vec::new();
            encode(&mut self.matches.range(range), &mut bytes).map(|()| bytes)
        };
        parallel::ranges_in_order(self.matches.len(), 1024, work, |bytes| out.write_all(&bytes?))
    }
}

impl Tabular for Found<'_> {
    fn write_lines(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_each(out, |found, bytes| {
            found.map(Entry::new).try_for_each(|it| json_line(bytes, &it))
        })
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let columns = PropertyColumns::of(self.matches.iter().flat_map(|it| it.description().1));
        let titles = ["id", "class", "classification", "path", "via", "x", "y", "z"];
        Csv::new(&mut *out).line((titles, columns.titles()))?;
        self.write_each(out, |found, bytes| {
            let mut csv = Csv::new(bytes);
            for found in found {
                let (object, (classification, mut properties)) =
                    (found.object(), found.description());
                properties.sort_by(|a, b| a.label.cmp(&b.label));
                let name = (Text(object.id()), object.class(), classification);
                let above = [found.path(), found.via()].map(|it| Text(via(&it)));
                csv.line((name, above, triple(found.position()), columns.cells(&properties)))?;
            }
            Ok(())
        })
    }
}

#[cfg(test)]
#[test]
fn the_published_schemas_are_current() {
    super::json_schema::assert_published::<Document>("find");
    super::json_schema::assert_published::<Entry>("find-object");
}
