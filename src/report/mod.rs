//! What leaves the program: serde types, and their text for a person.

pub(crate) mod contents;
pub(crate) mod diff;
pub(crate) mod excerpt;
pub(crate) mod find;
pub(crate) mod illuminance;
pub(crate) mod info;
#[cfg(test)]
mod json_schema;
pub(crate) mod light_points;
pub(crate) mod lights;
pub(crate) mod lint;
pub(crate) mod losses;
pub(crate) mod rules;
pub(crate) mod schema;
pub(crate) mod style;
pub(crate) mod table;
pub(crate) mod tree;

use std::io::{self, Write};

/// A command's result. Its first key is `schema`, a name and version such as `sedris.info/1`.
pub(crate) trait Report: serde::Serialize {
    /// Writes it for a person, with [`style`]s. Text from a file goes through
    /// [`Safe`](crate::wording::Safe).
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()>;

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}
