//! What is in a file, for a person.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, Write};

use super::{Format, Info, LightPoints, Lights, Metadata, Scene, Units, Versions};
use crate::report::Report;
use crate::report::style::{FAINT, HEADING};
use crate::report::table::Table;
use crate::wording::{Count, Grouped, Safe};

/// The rows of a list, and of the list of classes, that are shown before the rest are counted.
const ROWS: usize = 10;
const CLASS_ROWS: usize = 40;

/// The characters of a file's text that are shown.
const CHARACTERS: usize = 400;

impl Report for Info<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{HEADING}{}{HEADING:#}", Safe(&self.path))?;
        let mut facts = Facts(Table::new([""; 2]));
        self.add_facts(&mut facts);
        self.metadata.add_facts(&mut facts);
        facts.0.write(out, "  ")?;

        let scene = |Scene { id, name, frame, units }: &Scene| {
            let name = cut(name.as_deref().unwrap_or_default(), 40);
            let frame = frame.as_deref().unwrap_or("unreadable frame").into();
            [id.to_string(), name, frame, units.as_ref().map(Units::to_string).unwrap_or_default()]
        };
        list(out, "Environment Roots", &self.environment_roots, scene)?;
        list(out, "Models", &self.models, scene)?;
        list(out, "Published", &self.published, |it| {
            [cut(it.label, 60), format!("{} {}", it.class, it.id)]
        })?;
        list(out, "References to other transmittals", &self.references, |it| {
            [format!("{}#{}", it.urn, it.label)]
        })?;
        write_lights(out, &self.lights)?;
        self.light_points.iter().try_for_each(|points| write_light_points(out, points))?;
        write_classes(out, "Objects", &self.classes)
    }
}

/// Named values, of which the empty ones are left out.
struct Facts(Table<2>);

impl Facts {
    fn add<T: AsRef<str>>(&mut self, name: &str, values: impl IntoIterator<Item = T>) {
        let mut values = values.into_iter().filter(|value| !value.as_ref().is_empty());
        for (index, value) in values.by_ref().take(ROWS).enumerate() {
            self.0.push([&if index == 0 { name } else { "" }, &cut(value.as_ref(), CHARACTERS)]);
        }
        if let more @ 1.. = values.count() {
            self.0.push([&"", &More(more)]);
        }
    }
}

impl Info<'_> {
    fn add_facts(&self, facts: &mut Facts) {
        match self.storage {
            Format::Stf { big_endian, software, data_files, .. } => {
                let order = if big_endian { "big" } else { "little" };
                let files = Count(data_files.len(), "data file");
                facts.add("Format", [format!("STF, {order}-endian, {files}")]);
                facts.add("Written by", [software]);
            }
            Format::Text => facts.add("Format", ["text"]),
            Format::Json => facts.add("Format", ["JSON"]),
            Format::Imported { from, detail } => facts.add("Format", [format!("{from}, {detail}")]),
        }
        facts.add("Name", &self.name);
        facts.add("URN", self.urn);
        if let Some(Versions { drm, edcs, srm }) = &self.versions {
            facts.add("Versions", [format!("DRM {drm}, EDCS {edcs}, SRM {srm}")]);
        }
        if !self.damage.is_empty() {
            let faults = Count(self.damage.len(), "fault");
            facts.add("Damage", [format!("{faults}, so what follows may be incomplete")]);
        }
    }
}

impl Metadata<'_> {
    fn add_facts(&self, facts: &mut Facts) {
        facts.add("Title", &self.title);
        facts.add("Edition", &self.edition);
        facts.add("Abstract", &self.r#abstract);
        facts.add("Purpose", &self.purpose);
        let dates = self.dates.iter();
        facts.add("Dates", dates.map(|date| format!("{} ({})", date.time, date.significance)));
        if let Some(it) = &self.security {
            let details = [&it.system, &it.handling, &it.note].into_iter().flatten();
            facts.add("Security", [joined([&it.classification].into_iter().chain(details))]);
        }
        let contacts = self.contacts.iter().map(|it| {
            let names = [&it.name, &it.position, &it.organization].into_iter().flatten();
            let role = it.role.map(|role| format!(" ({role})")).unwrap_or_default();
            joined(names.chain(&it.emails)) + &role
        });
        facts.add("Contact", contacts);
        facts.add("Keywords", [self.keywords.join(", ")]);
    }
}

fn write_lights(out: &mut dyn Write, lights: &Lights) -> io::Result<()> {
    write_classes(out, "Lights", &lights.classes)?;
    let traits = [
        (lights.switched, "switched by a control link"),
        (lights.off, "always off"),
        (lights.scoped, "scoped"),
        (lights.overriding, "overriding"),
    ];
    write_traits(out, &traits)
}

fn write_light_points(out: &mut dyn Write, points: &LightPoints) -> io::Result<()> {
    let properties = Grouped(points.properties);
    writeln!(out, "\n{HEADING}Light points{HEADING:#}: {properties} Light Rendering Properties")?;
    let traits = [(points.switched, "switched by a control link"), (points.off, "always off")];
    write_traits(out, &traits)?;
    write_counts(out, &points.behaviours)?;
    writeln!(out, "  {FAINT}sedris light-points lists the points that they make{FAINT:#}")
}

fn write_traits(out: &mut dyn Write, traits: &[(usize, &str)]) -> io::Result<()> {
    let present = traits.iter().copied().filter(|(count, _)| *count > 0);
    let phrases: Vec<_> =
        present.map(|(count, what)| format!("{} {what}", Grouped(count))).collect();
    if phrases.is_empty() { Ok(()) } else { writeln!(out, "  Of these, {}", phrases.join(", ")) }
}

fn write_classes(
    out: &mut dyn Write,
    title: &str,
    counts: &BTreeMap<&str, usize>,
) -> io::Result<()> {
    heading(out, title, counts.values().sum())?;
    write_counts(out, counts)
}

/// The commonest first.
fn write_counts(out: &mut dyn Write, counts: &BTreeMap<&str, usize>) -> io::Result<()> {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(**count));
    let rows = counts.iter().map(|(class, count)| [Grouped(**count).to_string(), (**class).into()]);
    write_rows(out, [">", ""], rows, CLASS_ROWS)
}

fn list<T, const N: usize>(
    out: &mut dyn Write,
    title: &str,
    items: &[T],
    cells: impl Fn(&T) -> [String; N],
) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    heading(out, title, items.len())?;
    write_rows(out, [""; N], items.iter().map(cells), ROWS)
}

fn heading(out: &mut dyn Write, title: &str, count: usize) -> io::Result<()> {
    writeln!(out, "\n{HEADING}{title}{HEADING:#}: {}", Grouped(count))
}

fn write_rows<const N: usize>(
    out: &mut dyn Write,
    titles: [&'static str; N],
    mut rows: impl ExactSizeIterator<Item = [String; N]>,
    shown: usize,
) -> io::Result<()> {
    let mut table = Table::new(titles);
    for row in rows.by_ref().take(shown) {
        table.push(row.each_ref().map(|cell| cell as &dyn Display));
    }
    table.write(out, "  ")?;
    if rows.len() == 0 { Ok(()) } else { writeln!(out, "  {FAINT}{}{FAINT:#}", More(rows.len())) }
}

impl Display for Units {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.scale != "UNI" {
            write!(f, "{} ", self.scale)?;
        }
        write!(f, "{}, {}", self.linear, self.angular)
    }
}

struct More(usize);

impl Display for More {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "and {} more in --format json", Grouped(self.0))
    }
}

fn joined<'a, 'b: 'a>(parts: impl Iterator<Item = &'a Cow<'b, str>>) -> String {
    parts.map(AsRef::as_ref).collect::<Vec<&str>>().join(", ")
}

/// The text on one line, cut short after `characters`.
fn cut(text: &str, characters: usize) -> String {
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(characters) {
        let rest = Count(line[end..].chars().count(), "more character");
        line.replace_range(end.., &format!("… ({rest})"));
    }
    line
}
