//! The reports of `sedris lights`: rows, the list of lights, and samples at points.

pub(super) mod entries;
mod explain;
mod list;
pub(super) mod page;
mod points;
mod rows;
mod rows_text;
mod samples;
mod streaming;

use std::io::{self, Write};

pub(crate) use self::list::List;
pub(crate) use self::points::Points;
pub(crate) use self::rows::Rows;
pub(crate) use self::samples::Samples;
use super::Report;
use crate::light::{Detail, Query};

/// A report that is also a table.
pub(crate) trait Tabular: Report {
    /// One line of JSON for each entry.
    fn write_lines(&self, out: &mut dyn Write) -> io::Result<()>;

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()>;
}

pub(super) fn json_line(out: &mut impl Write, entry: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, entry)?;
    out.write_all(b"\n")
}

#[cfg(test)]
#[test]
fn the_published_schemas_are_current() {
    use super::json_schema::assert_published;

    assert_published::<rows::RowsDocument>("lights");
    assert_published::<rows::RowEntry>("lights-row");
    assert_published::<list::ListDocument>("lights-list");
    assert_published::<entries::LightEntry>("lights-light");
    assert_published::<samples::SamplesDocument>("lights-samples");
    assert_published::<samples::Sample>("lights-sample");
}
