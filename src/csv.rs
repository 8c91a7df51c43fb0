//! Tables as CSV.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::graph::{Datum, Property, Several};

/// Lines of CSV. A record's tuples and arrays are spread over the columns.
pub(crate) struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    pub fn new(out: W) -> Self {
        Self(csv::WriterBuilder::new().has_headers(false).from_writer(out))
    }

    pub fn line(&mut self, record: impl Serialize) -> io::Result<()> {
        Ok(self.0.serialize(record)?)
    }

    /// Dropping it writes the last lines too, but hides any error.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Text from a file. A leading `'` keeps a spreadsheet from running it as a formula.
pub(crate) struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = crate::wording::Safe(&self.0).to_string();
        let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        serializer.collect_str(&format_args!("{guard}{text}"))
    }
}

/// A column for each attribute, by label, and after it one for its unit if it has any.
pub(crate) struct PropertyColumns(BTreeMap<Cow<'static, str>, bool>);

#[derive(Serialize)]
#[serde(untagged)]
enum PropertyCell<'p> {
    Plain(&'p Datum<'p>),
    Text(Text<String>),
}

impl PropertyColumns {
    pub fn of<'a>(properties: impl Iterator<Item = Property<'a>>) -> Self {
        let mut columns = BTreeMap::new();
        for Property { label, measure, .. } in properties {
            *columns.entry(label).or_default() |= measure.is_some();
        }
        Self(columns)
    }

    pub fn titles(&self) -> Vec<Text<String>> {
        let titles = self.0.iter().flat_map(|(label, has_unit)| {
            [Some(label.to_string()), has_unit.then(|| format!("{label}_unit"))]
        });
        titles.flatten().map(Text).collect()
    }

    /// `properties` are sorted by label. The values of a repeated one are a list in JSON.
    pub fn cells<'p>(&self, properties: &'p [Property<'p>]) -> impl Serialize + use<'p> {
        fn listed<'p>(all: impl Serialize) -> PropertyCell<'p> {
            PropertyCell::Text(Text(serde_json::to_string(&all).unwrap_or_default()))
        }
        let text = |text: &dyn Display| PropertyCell::Text(Text(text.to_string()));
        let mut groups = properties.chunk_by(|a, b| a.label == b.label).peekable();
        let mut cells = Vec::new();
        for (label, &has_unit) in &self.0 {
            let same = groups.next_if(|same| same[0].label == *label);
            cells.push(same.map(|same| match Property::values(same) {
                Several::One(Datum::Text(words)) => text(words),
                Several::One(value) => PropertyCell::Plain(value),
                all => listed(all),
            }));
            if has_unit {
                cells.push(same.and_then(Property::units).map(|units| match units {
                    Several::One(Some(unit)) => text(&unit),
                    all => listed(all),
                }));
            }
        }
        cells
    }
}

/// Three columns, which may be blank.
#[cfg(any(test, feature = "cli"))]
pub(crate) fn triple(numbers: Option<[f64; 3]>) -> [Option<f64>; 3] {
    numbers.map_or([None; 3], |numbers| numbers.map(Some))
}

#[cfg(test)]
#[test]
fn text_is_quoted_and_never_a_formula() {
    let mut out = Vec::new();
    Csv::new(&mut out).line((Text("=1+1"), Text("0,0,13"), triple(None), -2.5)).unwrap();
    assert_eq!(String::from_utf8(out).unwrap(), "'=1+1,\"0,0,13\",,,,-2.5\n");
}
