//! The standard streams: results go to one, and warnings and errors to the other.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::progress::{Reader, WithoutProgress};
use super::{Outcome, Status};
use crate::graph::Document;
use crate::lint::Severity;
use crate::report::Report;
use crate::report::excerpt::Marked;
use crate::report::lights::Tabular;
use crate::report::style::{ERROR, HEADING, WARNING};
use crate::wording::{Count, Safe};
use crate::{ConvertError, OpenError};

/// How many like messages are shown before the rest are only counted.
const SHOWN: usize = 20;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// For a person
    #[default]
    Text,
    /// One JSON document
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum TableFormat {
    /// For a person
    #[default]
    Text,
    /// One JSON document
    Json,
    /// One line of JSON for each entry
    Jsonl,
    /// A table for a spreadsheet
    Csv,
}

pub(super) fn tabulate(report: &impl Tabular, format: TableFormat) -> Outcome<()> {
    match format {
        TableFormat::Text => text(|out| report.write_text(out)),
        TableFormat::Json => data(|out| report.write_json(out)),
        TableFormat::Jsonl => data(|out| report.write_lines(out)),
        TableFormat::Csv => data(|out| report.write_csv(out)),
    }
}

pub(super) fn print(report: &impl Report, format: Format) -> Outcome<()> {
    match format {
        Format::Text => text(|out| report.write_text(out)),
        Format::Json => data(|out| report.write_json(out)),
    }
}

/// Writes results for a person. Styles are removed unless a terminal wants them.
pub(super) fn text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<()> {
    buffered(anstream::stdout().lock(), Reader::of_standard_output(), write)
}

/// Writes results for a program, byte for byte.
pub(super) fn data(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<()> {
    buffered(io::stdout().lock(), Reader::of_standard_output(), write)
}

fn buffered(
    out: impl Write,
    reader: Reader,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome<()> {
    let mut out = BufWriter::with_capacity(1 << 16, WithoutProgress::new(out, reader));
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(match error.downcast::<ConvertError>() {
            Ok(refused) => refused.into(),
            Err(error) => format!("cannot write the results: {error}").into(),
        }),
        Ok(()) => Ok(()),
    }
}

pub(super) fn error(message: impl Display) {
    tell(format_args!("{ERROR}error{ERROR:#}: {}", Safe(message)));
}

/// Says why a job cannot be done. Each mistake in a text is shown on its line.
pub(super) fn failure(cause: &(dyn Error + 'static)) {
    let unopened = cause.downcast_ref::<OpenError>();
    let Some((path, text)) = unopened.and_then(|it| Some((it.path(), it.in_text()?))) else {
        return error(cause);
    };
    for mistake in &text.diagnostics {
        error(&mistake.problem);
        let marked = Marked { path, excerpt: &mistake.excerpt, severity: Severity::Error };
        tell(format_args!("{marked}\n"));
    }
    let more = if text.is_cut_short { "more than " } else { "" };
    let count = Count(text.diagnostics.len(), "mistake");
    error(format_args!("{}: not read, because of {more}{count}", path.display()));
}

/// Writes for a person on standard error, beside the results.
pub(super) fn aside(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    // The stream is not locked, since the progress thread may need it before it gives way. If it is
    // closed, there is nobody left to tell.
    let _ = buffered(anstream::stderr(), Reader::Terminal, write);
}

pub(super) fn note(message: impl Display) {
    tell(format_args!("{HEADING}note{HEADING:#}: {}", Safe(message)));
}

pub(super) fn warning(message: impl Display) {
    tell(format_args!("{WARNING}warning{WARNING:#}: {}", Safe(message)));
}

/// Shows the first few messages about a file with `show`, and counts the rest. Returns how many
/// there were.
pub(super) fn some(
    file: &Path,
    messages: impl IntoIterator<Item = impl Display>,
    show: fn(String),
) -> usize {
    let (path, mut count) = (file.display(), 0);
    for message in messages {
        count += 1;
        if count <= SHOWN {
            show(format!("{path}: {message}"));
        }
    }
    if count > SHOWN {
        show(format!("{path}: and {} like these", Count(count - SHOWN, "more message")));
    }
    count
}

/// Names the meshes that a scene lacks. The engine would go on without them, and so do we.
pub(super) fn missing_meshes(document: &Document) {
    some(document.path(), document.reading_warnings(), warning);
}

/// Names what could not be read, which makes any answer about the document incomplete.
pub(super) fn damage(document: &Document) -> Status {
    // A writer may have left these, but they are also the only trace of an object that was lost.
    some(document.path(), document.broken_links().map(|(_, sentence)| sentence), warning);
    if some(document.path(), document.damage(), error) == 0 {
        Status::Done
    } else {
        Status::Incomplete
    }
}

fn tell(line: impl Display) {
    aside(|out| writeln!(out, "{line}"));
}
