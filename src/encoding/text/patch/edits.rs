//! Changes to a text, in its own layout. A place is given as a slice of the text.

use std::collections::BTreeMap;
use std::ops::Range;

use nom::Offset;

use crate::encoding::text::read::written::comments;

const BLANK: [char; 2] = [' ', '\t'];
const LINE_END: [char; 2] = ['\r', '\n'];

pub(super) struct Edits<'t> {
    text: &'t str,
    line_end: &'t str,
    /// What replaces each span, by its start and end. Insertions at one place are joined.
    changes: BTreeMap<(usize, usize), String>,
}

impl<'t> Edits<'t> {
    pub fn new(text: &'t str) -> Self {
        let line_end = match text.find(LINE_END).map(|at| &text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) => &rest[..1],
            None => "\n",
        };
        Self { text, line_end, changes: BTreeMap::new() }
    }

    /// The comments within `place` stay, ahead of `new`.
    pub fn replace(&mut self, place: &str, new: &str) {
        let kept = comments(place).map(|comment| [comment, &self.new_line(comment)].concat());
        self.change(self.span(place), &(kept.collect::<String>() + new));
    }

    pub fn insert_after(&mut self, place: &str, new: &str) {
        let end = self.span(place).end;
        self.change(end..end, new);
    }

    /// Adds members or items after the `last` one: on lines of their own if that has one.
    pub fn append(&mut self, last: &str, separator: &str, new: &[String]) {
        let Range { start, end } = self.span(last);
        let after = self.text[end..].trim_start_matches(BLANK);
        let ending = &after[..usize::from(after.starts_with([',', ';']))];
        let rest = after[ending.len()..].trim_start_matches(BLANK);
        let has_own_line = self.text[..start].trim_end_matches(BLANK).ends_with(LINE_END)
            && rest.starts_with(['#', '\r', '\n']);
        for new in new {
            if has_own_line {
                let line = rest.split(LINE_END).next().unwrap_or(rest);
                self.insert_after(line, &[&self.new_line(last), new, ending].concat());
            } else {
                self.insert_after(last, &format!("{separator} {new}"));
            }
        }
    }

    /// Adds a top-level object.
    pub fn append_to_file(&mut self, new: &str) {
        self.insert_after(self.text, &[self.line_end, new, self.line_end].concat());
    }

    /// Removes a member of a list with its comma, and its line if nothing else is on that.
    pub fn remove(&mut self, member: &str) {
        let Range { start, end } = self.span(member);
        let before = self.text[..start].trim_end_matches(BLANK);
        let after = self.text[end..].trim_start_matches(BLANK);
        let comma = after.strip_prefix(',');
        let rest = comma.unwrap_or(after).trim_start_matches(BLANK);
        let span = match (rest.strip_prefix(self.line_end), before.strip_suffix(',')) {
            (Some(next), _) if before.ends_with(LINE_END) => before.len()..self.text.offset(next),
            (_, Some(earlier)) => earlier.len()..end,
            _ => start..self.text.offset(rest),
        };
        self.change(span, "");
    }

    /// Puts `new` in `place`, and returns what was there, with the changes made to it so far.
    pub fn cut(&mut self, place: &str, new: &str) -> Option<String> {
        let span = self.span(place);
        let within = (span.start, span.start)..=(span.end, span.end);
        let inner = self.changes.extract_if(within, |&(_, end), _| end <= span.end).collect();
        self.change(span.clone(), new);
        self.changed(span, &inner)
    }

    /// `None` if two changes overlap.
    pub fn finish(self) -> Option<String> {
        self.changed(0..self.text.len(), &self.changes)
    }

    fn changed(
        &self,
        span: Range<usize>,
        changes: &BTreeMap<(usize, usize), String>,
    ) -> Option<String> {
        let (mut text, mut done) = (String::new(), span.start);
        for (&(start, end), new) in changes {
            text.extend([self.text.get(done..start)?, new]);
            done = end;
        }
        Some(text + self.text.get(done..span.end)?)
    }

    fn change(&mut self, span: Range<usize>, new: &str) {
        self.changes.entry((span.start, span.end)).or_default().push_str(new);
    }

    /// A line end, and the indentation of the line that `place` starts on.
    fn new_line(&self, place: &str) -> String {
        let line = self.text[..self.span(place).start].rsplit(LINE_END).next().unwrap_or_default();
        [self.line_end, &line[..line.len() - line.trim_start_matches(BLANK).len()]].concat()
    }

    fn span(&self, place: &str) -> Range<usize> {
        let start = self.text.offset(place);
        start..start + place.len()
    }
}
