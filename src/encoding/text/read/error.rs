//! What is wrong with a text, and where.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use nom::Offset;
use nom::error::{ErrorKind, ParseError};

use super::token;
use crate::graph::{Excerpt, Source};
use crate::limits;

pub(super) type Parsed<'t, T> = nom::IResult<&'t str, T, Mistake<'t>>;

/// One mistake, marked by a slice of the text.
#[derive(Debug)]
pub(super) struct Mistake<'t> {
    pub place: &'t str,
    pub problem: Cow<'static, str>,
}

impl<'t> ParseError<&'t str> for Mistake<'t> {
    fn from_error_kind(input: &'t str, _: ErrorKind) -> Self {
        Self { place: &input[..0], problem: "this does not belong here".into() }
    }

    fn append(_: &str, _: ErrorKind, mistake: Self) -> Self {
        mistake
    }
}

#[cold]
pub(super) fn fail<'t, T>(place: &'t str, problem: impl Into<Cow<'static, str>>) -> Parsed<'t, T> {
    Err(nom::Err::Failure(Mistake { place, problem: problem.into() }))
}

/// Fails at whatever `input` starts with.
#[cold]
pub(super) fn expected<'t, T>(wanted: &str, input: &'t str) -> Parsed<'t, T> {
    let place = token::first(input);
    let found = match place.chars().next() {
        None => "the end of the file".into(),
        Some('\r' | '\n' | '#') => "the end of the line".into(),
        Some('"') => "text in quotes".into(),
        Some(other) if !other.is_ascii_graphic() => {
            format!("the character U+{:04X}", u32::from(other))
        }
        Some(_) => format!("`{}`", brief(place)),
    };
    fail(place, format!("expected {wanted}, found {found}"))
}

/// As much of a name as a message has room for.
pub(super) fn brief(name: &str) -> &str {
    &name[..name.floor_char_boundary(80)]
}

/// The mistakes of one text.
#[derive(Default)]
pub(super) struct Mistakes<'t>(Vec<Mistake<'t>>);

impl<'t> Mistakes<'t> {
    #[cold]
    pub fn add(&mut self, place: &'t str, problem: impl Into<Cow<'static, str>>) {
        self.0.push(Mistake { place, problem: problem.into() });
    }

    pub fn add_failure(&mut self, failure: nom::Err<Mistake<'t>>) {
        self.0.push(Mistake::from(failure));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether there are more than will be shown, so that reading on is of no use.
    pub fn is_full(&self) -> bool {
        self.0.len() > limits::TEXT_ERRORS.size()
    }

    /// The mistakes with byte ranges instead of slices, so that they no longer borrow the text.
    pub fn detach(self, text: &str) -> Vec<(Range<usize>, String)> {
        let detach = |mistake: Mistake| (span(text, mistake.place), mistake.problem.into_owned());
        self.0.into_iter().map(detach).collect()
    }
}

impl<'t> From<nom::Err<Mistake<'t>>> for Mistake<'t> {
    fn from(failure: nom::Err<Mistake<'t>>) -> Self {
        match failure {
            nom::Err::Error(mistake) | nom::Err::Failure(mistake) => mistake,
            nom::Err::Incomplete(_) => unreachable!("no parser here is streaming"),
        }
    }
}

/// Where `part`, a slice of `text`, lies in it.
pub(super) fn span(text: &str, part: &str) -> Range<usize> {
    let start = text.offset(part);
    start..start + part.len()
}

/// Why a file in the text form cannot be read. It prints as one line for each mistake.
#[derive(Debug)]
pub(crate) struct TextError {
    /// In the order of the file; never empty.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether there are more mistakes than these.
    pub is_cut_short: bool,
}

#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub problem: String,
    pub excerpt: Excerpt,
}

impl TextError {
    pub(super) fn new(source: &Source, mut mistakes: Vec<(Range<usize>, String)>) -> Self {
        let is_cut_short = mistakes.len() > limits::TEXT_ERRORS.size();
        mistakes.sort_by_key(|(span, _)| span.start);
        mistakes.truncate(limits::TEXT_ERRORS.size());
        let diagnose = |(span, problem)| Diagnostic { problem, excerpt: source.excerpt(span) };
        Self { diagnostics: mistakes.into_iter().map(diagnose).collect(), is_cut_short }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Diagnostic { problem, excerpt }) in self.diagnostics.iter().enumerate() {
            let (gap, at) = (if index == 0 { "" } else { "\n" }, excerpt.position);
            write!(f, "{gap}line {}, column {}: {problem}", at.line, at.column)?;
        }
        if self.is_cut_short { f.write_str("\nand more") } else { Ok(()) }
    }
}

impl std::error::Error for TextError {}
