//! The classes and EDCS labels that have a word in them.

use std::io::{self, Write};

use serde::Serialize;

use crate::report::Report;
use crate::report::table::Table;
use crate::schema::Class;
use crate::schema::edcs::{self, Dictionary};
use crate::schema::spelling::{self, DidYouMean};
use crate::wording::{Count, Safe};

/// The names that have every word of a search.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Search {
    #[cfg_attr(test, schemars(extend("const" = "sedris.search/1")))]
    schema: &'static str,
    words: Vec<String>,
    /// Those that have the words whole come first.
    matches: Vec<Match>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Match {
    /// `class`, `classification`, `attribute`, `enumerant`, `unit`, `scale` or `characteristic`.
    kind: &'static str,
    label: &'static str,
    code: i32,
    /// An enumerant's attribute.
    attribute: Option<&'static str>,
    /// An attribute's EDCS value type.
    value_type: Option<&'static str>,
    /// What a unit or a real attribute measures, such as `LENGTH`.
    unit_class: Option<&'static str>,
}

impl Search {
    pub fn new(text: &str) -> Self {
        let words: Vec<_> = words(text).map(str::to_ascii_uppercase).collect();
        let has_all = |it: &Match| words.iter().all(|word| spelling::contains(it.label, word));
        let mut matches: Vec<_> = everything().filter(has_all).collect();
        matches.sort_by_cached_key(|it| {
            let is_whole = |word: &String| self::words(it.label).any(|it| spelling::same(it, word));
            (!spelling::same(it.label, text), !words.iter().all(is_whole))
        });
        Self { schema: "sedris.search/1", words, matches }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == '_' || c == '-').filter(|it| !it.is_empty())
}

fn everything() -> impl Iterator<Item = Match> {
    let named = |kind, (code, label)| Match {
        kind,
        label,
        code,
        attribute: None,
        value_type: None,
        unit_class: None,
    };
    let of =
        move |kind, dictionary: Dictionary| dictionary.entries(None).map(move |it| named(kind, it));
    let attributes = of("attribute", Dictionary::Attribute).map(|it| {
        let row = edcs::attribute(it.code);
        let unit_class = row.map(|row| row.unit_class).filter(|class| !class.is_empty());
        Match { value_type: row.map(|row| row.value_type), unit_class, ..it }
    });
    let enumerants = Dictionary::Attribute.entries(None).flat_map(move |(code, label)| {
        let own = Dictionary::Enumerant.entries(Some(code));
        own.map(move |it| Match { attribute: Some(label), ..named("enumerant", it) })
    });
    let units = of("unit", Dictionary::Unit)
        .map(|it| Match { unit_class: edcs::unit(it.code).map(|row| row.unit_class), ..it });
    let classes = Class::all().map(move |class| named("class", (class as i32, class.name())));
    classes
        .chain(of("classification", Dictionary::Classification))
        .chain(attributes)
        .chain(units)
        .chain(of("scale", Dictionary::Scale))
        .chain(of("characteristic", Dictionary::ValueCharacteristic))
        .chain(enumerants)
}

impl Report for Search {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let text = self.words.join(" ");
        if self.matches.is_empty() {
            let guess = DidYouMean::among(everything().map(|it| it.label), &text);
            return writeln!(out, "No class or EDCS label has {}{guess}", Safe(text));
        }
        let mut table = Table::new(["Label", "Kind", ">Code", ""]);
        for &Match { kind, label, code, attribute, value_type, unit_class } in &self.matches {
            let of = attribute.or(unit_class).map(|it| format!("of {it}"));
            let detail: Vec<_> = value_type.map(String::from).into_iter().chain(of).collect();
            table.push([&label, &kind, &code, &detail.join(" ")]);
        }
        table.write(out, "")?;
        writeln!(out, "\n{}", Count(self.matches.len(), "name"))
    }
}

#[cfg(test)]
#[test]
fn json_schema_is_published() {
    crate::report::json_schema::assert_published::<Search>("search");
}
