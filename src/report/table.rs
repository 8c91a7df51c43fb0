//! Tables for a person.

use std::fmt::Display;
use std::io::{self, Write};

use super::style::HEADING;
use crate::wording::Safe;

/// Aligned columns. A title that starts with `>` aligns its column to the right.
pub(crate) struct Table<const N: usize> {
    titles: [&'static str; N],
    rows: Vec<[String; N]>,
}

impl<const N: usize> Table<N> {
    pub fn new(titles: [&'static str; N]) -> Self {
        Self { titles, rows: Vec::new() }
    }

    /// Cells are made [`Safe`].
    pub fn push(&mut self, cells: [&dyn Display; N]) {
        self.rows.push(cells.map(|cell| Safe(cell).to_string()));
    }

    /// Leaves out the columns that are empty, and the line of titles if those are.
    pub fn write(&self, out: &mut dyn Write, indent: &str) -> io::Result<()> {
        let titles = self.titles.map(|title| title.trim_start_matches('>').to_owned());
        let widths: [usize; N] = std::array::from_fn(|column| {
            let widest = self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
            if widest == 0 { 0 } else { widest.max(titles[column].chars().count()) }
        });
        let line = |cells: &[String; N]| {
            let columns =
                cells.iter().zip(widths).zip(self.titles).filter(|((_, width), _)| *width > 0);
            let padded = columns.map(|((cell, width), title)| {
                let padding = " ".repeat(width - cell.chars().count());
                if title.starts_with('>') {
                    format!("{padding}{cell}  ")
                } else {
                    format!("{cell}{padding}  ")
                }
            });
            padded.collect::<String>().trim_end().to_owned()
        };
        if !line(&titles).is_empty() {
            writeln!(out, "{indent}{HEADING}{}{HEADING:#}", line(&titles))?;
        }
        self.rows.iter().try_for_each(|row| writeln!(out, "{indent}{}", line(row)))
    }
}
