//! The text that a transmittal was read from, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::Handle;

/// Bytes between the positions that are remembered. A table of lines would not do, because a
/// generated file may be one line with a million findings on it.
const STRIDE: usize = 512;

/// The most bytes of a line that an excerpt has before its mark, within it and after it.
const CONTEXT: [usize; 3] = [80, 60, 80];

/// A file in the text form.
#[derive(Clone)]
pub(crate) struct Source {
    pub text: String,
    /// Where each object's class name starts, by handle.
    pub starts: Vec<usize>,
    /// Whether the file had one before `text`.
    pub has_byte_order_mark: bool,
    milestones: OnceLock<Vec<Position>>,
}

/// A line and a character in it, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

/// A line, or the part of a long one that matters, with a mark on it.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Excerpt {
    /// Where the mark starts.
    pub position: Position,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Source {
    pub fn new(text: String, starts: Vec<usize>) -> Self {
        Self { text, starts, has_byte_order_mark: false, milestones: OnceLock::new() }
    }

    /// The text from an object's class name on.
    pub fn of(&self, object: Handle) -> Option<&str> {
        Some(&self.text[*self.starts.get(object.index())?..])
    }

    pub fn position(&self, offset: usize) -> Position {
        let bytes = self.text.as_bytes();
        let milestones = self.milestones.get_or_init(|| {
            let mut milestones = vec![Position { line: 1, column: 1 }];
            for stretch in bytes.chunks(STRIDE) {
                milestones.push(milestones[milestones.len() - 1].after(stretch));
            }
            milestones
        });
        milestones[offset / STRIDE].after(&bytes[offset - offset % STRIDE..offset])
    }

    /// The line on which `span` starts.
    pub fn excerpt(&self, span: Range<usize>) -> Excerpt {
        let (text, [before, within, after]) = (&self.text, CONTEXT);
        let from = text.floor_char_boundary(span.start.saturating_sub(before));
        let before = match text[from..span.start].rsplit_once('\n') {
            Some((_, line)) => line.to_owned(),
            None if from == 0 => text[..span.start].to_owned(),
            None => format!("…{}", &text[from..span.start]),
        };
        let marked = &text[span.start..text.floor_char_boundary(span.end.min(span.start + within))];
        let marked = marked.split(['\r', '\n']).next().unwrap_or_default();
        let rest = &text[span.start + marked.len()..];
        let shown = &rest[..rest.floor_char_boundary(after)];
        let after = match shown.split_once(['\r', '\n']) {
            Some((line, _)) => line.to_owned(),
            None if shown.len() == rest.len() => shown.to_owned(),
            None => format!("{shown}…"),
        };
        Excerpt { position: self.position(span.start), before, marked: marked.into(), after }
    }
}

impl Position {
    fn after(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |Self { line, column }, byte| match byte {
            b'\n' => Self { line: line + 1, column: 1 },
            // A UTF-8 continuation byte starts no new column.
            0x80..0xc0 => Self { line, column },
            _ => Self { line, column: column + 1 },
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("bytes", &self.text.len()).finish_non_exhaustive()
    }
}
