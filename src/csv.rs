//! Tables as CSV.

use std::fmt::Display;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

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

/// Three columns, which may be blank.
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
