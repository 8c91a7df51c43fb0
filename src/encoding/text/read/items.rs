//! Objects and their items. The braces that are open are on a stack, so nesting has no limit.

use std::cmp::Ordering;

use nom::Offset;

use super::ahead::{self, Ahead};
use super::assemble::{Assembly, LinkKind, PendingLink, Target};
use super::bulk;
use super::error::{Mistake, Parsed, expected, fail};
use super::head::{self, Reference, head, reference};
use super::recover;
use super::token::{blank, first, gap, is_line_end, keyword, string, symbol, until};
use crate::graph::Handle;
use crate::parallel;

/// An open `{`.
#[derive(Clone, Copy)]
enum OpenBrace {
    Object(Handle),
    /// Of a link object, whose item goes on after the `}`.
    Link(Handle),
    /// Of an item with a syntax error. What it holds is still checked.
    Broken(Handle),
}

struct Reader<'t, 'a> {
    assembly: &'a mut Assembly<'t>,
    text: &'t str,
    open: Vec<(OpenBrace, &'t str)>,
    ahead: Ahead,
}

/// Reads a whole file into `assembly`. Other cores help if it has more bytes than one `piece`.
pub(super) fn read<'t>(text: &'t str, piece: usize, assembly: &mut Assembly<'t>) {
    let mut rest = match head::version(gap(text)) {
        Ok((rest, ())) => rest,
        // Without a known version, the rest may have any syntax, so it is not read.
        Err(failure) => return assembly.mistakes.add_failure(failure),
    };
    let mut reader = Reader { assembly, text, open: Vec::new(), ahead: Ahead::default() };
    let mut read_until = |(end, ahead): (usize, Ahead)| {
        reader.ahead = ahead;
        reader.items(&mut rest, end)
    };
    let read = if text.len() <= piece {
        read_until((text.len(), Ahead::default()))
    } else {
        let prepare = |piece| (text.offset(piece) + str::len(piece), Ahead::of(text, piece));
        parallel::in_order(ahead::pieces(text, piece), prepare, read_until)
    };
    if read.is_ok() {
        reader.end();
    }
}

struct TooManyMistakes;

impl<'t> Reader<'t, '_> {
    /// Reads the items of `rest` that start before an offset in the text.
    fn items(&mut self, rest: &mut &'t str, end: usize) -> Result<(), TooManyMistakes> {
        loop {
            *rest = gap(rest);
            if self.text.len() - rest.len() >= end {
                return Ok(());
            }
            if self.assembly.mistakes.is_full() {
                return Err(TooManyMistakes);
            }
            *rest = match self.step(rest) {
                Ok((rest, ())) => rest,
                Err(failure) => self.recover(rest, failure.into()),
            };
        }
    }

    /// Reads up to the next item.
    fn step(&mut self, input: &'t str) -> Parsed<'t, ()> {
        match input.as_bytes()[0] {
            b';' | b',' => Ok((&input[1..], ())),
            b'}' => self.close(input),
            _ => match self.owner() {
                Some(owner) => self.item(owner, input),
                None => self.top_level(input),
            },
        }
    }

    fn owner(&self) -> Option<Handle> {
        let (OpenBrace::Object(owner) | OpenBrace::Link(owner) | OpenBrace::Broken(owner)) =
            self.open.last()?.0;
        Some(owner)
    }

    fn top_level(&mut self, input: &'t str) -> Parsed<'t, ()> {
        if let Some(rest) = keyword("urn", input) {
            let (rest, urn) = string(rest)?;
            self.assembly.set_urn(first(input), urn);
            return separator(rest);
        }
        if input.starts_with(['@', '[', '-', '<']) {
            if self.assembly.may_have_lost_structure {
                return Ok((self.skip(input, input), ()));
            }
            return self.outside(first(input), "this belongs between the `{` and `}` of an object");
        }
        let (rest, object) = self.object(input, None)?;
        self.body(OpenBrace::Object(object), rest)
            .map_or_else(|| separator(rest), |rest| Ok((rest, ())))
    }

    fn item(&mut self, owner: Handle, input: &'t str) -> Parsed<'t, ()> {
        let Some(inside) = input.strip_prefix('[').map(gap) else {
            if let (rest, Some(item)) = bulk::item(input)? {
                self.assembly.add_bulk(owner, item);
                return separator(rest);
            }
            return self.entry(owner, None, input);
        };
        if let (rest, Some(link)) = reference(inside)? {
            let link = self.assembly.target(link);
            return self.after_link(owner, link, rest);
        }
        let (rest, link) = self.object(inside, Some(owner))?;
        match self.body(OpenBrace::Link(link), rest) {
            Some(rest) => Ok((rest, ())),
            None => self.after_link(owner, Target::Object(link), rest),
        }
    }

    fn after_link(&mut self, owner: Handle, link: Target, input: &'t str) -> Parsed<'t, ()> {
        self.entry(owner, Some(link), gap(symbol(']', input)?.0))
    }

    /// A component, associate or aggregate of `from`.
    fn entry(&mut self, from: Handle, link: Option<Target>, input: &'t str) -> Parsed<'t, ()> {
        let (text, kind) = kind(input);
        let (rest, to) = match (reference(text)?, kind) {
            ((_, None | Some(Reference::Name(_))), LinkKind::Aggregate) => {
                return expected(r#"`external("urn", "label")`"#, text);
            }
            ((rest, Some(reference)), _) => (rest, self.assembly.target(reference)),
            (_, LinkKind::Component) => {
                let (rest, object) = self.object(text, None)?;
                self.assembly.add_entry(PendingLink {
                    from,
                    to: Target::Object(object),
                    link,
                    kind,
                });
                let body = self.body(OpenBrace::Object(object), rest);
                return body.map_or_else(|| separator(rest), |rest| Ok((rest, ())));
            }
            _ => return expected("the `@name` of the associate", text),
        };
        self.assembly.add_entry(PendingLink { from, to, link, kind });
        separator(rest)
    }

    fn object(&mut self, input: &'t str, holder: Option<Handle>) -> Parsed<'t, Handle> {
        // The fields of a link object may depend on its holder.
        if let (None, Some((end, class, packed))) =
            (holder, self.ahead.take(self.text.offset(input)))
        {
            return Ok((&self.text[end..], self.assembly.add_packed(input, class, packed)));
        }
        let (rest, head) = head(input)?;
        Ok((rest, self.assembly.add_object(head, holder)))
    }

    /// Opens `body` if a `{` comes next.
    fn body(&mut self, body: OpenBrace, input: &'t str) -> Option<&'t str> {
        let brace = gap(input);
        let rest = brace.strip_prefix('{')?;
        self.open.push((body, &brace[..1]));
        Some(rest)
    }

    fn close(&mut self, input: &'t str) -> Parsed<'t, ()> {
        let (brace, rest) = input.split_at(1);
        let closed = match (self.open.pop().map(|(body, _)| body), self.owner()) {
            (Some(OpenBrace::Link(link)), Some(owner)) => {
                self.after_link(owner, Target::Object(link), rest)
            }
            (Some(OpenBrace::Broken(_)), _) => return Ok((self.skip(rest, rest), ())),
            (Some(_), _) => separator(rest),
            (None, _) if self.assembly.may_have_lost_structure => return Ok((rest, ())),
            (None, _) => self.outside(brace, "this `}` closes nothing"),
        };
        closed.or_else(|failure| Ok((self.recover(rest, failure.into()), ())))
    }

    /// Reports an item that is outside every object, pointing at the `}` that most likely closed
    /// one too soon.
    fn outside(&self, place: &'t str, problem: &'static str) -> Parsed<'t, ()> {
        match recover::mismatch(until(self.text, place), Ordering::Greater) {
            Some([_, brace]) => fail(brace, "this `}` has no `{` at its indentation"),
            None => fail(place, problem),
        }
    }

    #[cold]
    fn recover(&mut self, item: &'t str, mistake: Mistake<'t>) -> &'t str {
        self.assembly.may_have_lost_structure = true;
        self.assembly.mistakes.add(mistake.place, mistake.problem);
        self.skip(item, mistake.place)
    }

    fn skip(&mut self, item: &'t str, place: &'t str) -> &'t str {
        let rest = recover::skip(item, place, |name| self.assembly.excuse(name));
        let stand_in = self.assembly.add_unreadable(rest);
        self.body(OpenBrace::Broken(stand_in), rest).unwrap_or(rest)
    }

    fn end(self) {
        let Self { assembly, text, open, .. } = self;
        match open.last() {
            _ if assembly.may_have_lost_structure => {}
            Some(&(_, last)) => {
                let brace =
                    recover::mismatch(text, Ordering::Less).map_or(last, |[brace, _]| brace);
                assembly.mistakes.add(brace, "this `{` has no closing `}`");
            }
            None if assembly.is_empty() => {
                let end = &text[text.trim_end().len()..][..0];
                assembly
                    .mistakes
                    .add(end, "expected a Transmittal Root, found the end of the file");
            }
            None => {}
        }
    }
}

pub(super) fn kind(input: &str) -> (&str, LinkKind) {
    if let Some(rest) = input.strip_prefix("->") {
        (blank(rest), LinkKind::Associate)
    } else if let Some(rest) = input.strip_prefix("<->") {
        (blank(rest), LinkKind::MutualAssociate)
    } else if let Some(rest) = keyword("component", input).and_then(|rest| keyword("of", rest)) {
        (rest, LinkKind::Aggregate)
    } else {
        (input, LinkKind::Component)
    }
}

/// Items on one line need a `;` between them. Otherwise `Light(…) @lamp`, where the name is
/// misplaced, would be read as two components.
fn separator(input: &str) -> Parsed<'_, ()> {
    let rest = blank(input);
    if is_line_end(rest) || rest.starts_with([';', ',', '}']) {
        Ok((rest, ()))
    } else if rest.starts_with('@') || keyword("published", rest).is_some() {
        fail(first(rest), "a name or label goes right after the class name, and `;` between items")
    } else {
        expected("`;` or the end of the line", rest)
    }
}
