//! Where the parts of an object stand in a text that has been read without a mistake.

use super::assemble::LinkKind;
use super::bulk;
use super::head::{head, reference};
use super::items::kind;
use super::token::{first, gap, run, until};
use super::value::{member_name, sequence, value};

/// An object as it is written. Every part is a slice of the text.
pub(crate) struct Written<'t> {
    /// From the class name to the end of the fields.
    pub head: &'t str,
    pub class: &'t str,
    pub name: Option<&'t str>,
    /// With the parentheses; empty if there are none.
    pub fields: &'t str,
    rest: &'t str,
}

/// One item of an object.
pub(crate) struct Item<'t> {
    /// From its link object, if it has one, to its end.
    pub whole: &'t str,
    pub kind: ItemKind<'t>,
}

pub(crate) enum ItemKind<'t> {
    /// A reference, or the whole of a definition.
    Component(&'t str),
    /// `->` or `<->`.
    Associate(&'t str),
    Other,
}

/// A value between brackets.
#[derive(Clone, Copy)]
pub(crate) struct Member<'t> {
    /// With its name.
    pub whole: &'t str,
    pub name: Option<&'t str>,
    pub value: &'t str,
}

impl<'t> Written<'t> {
    /// The object whose class name starts `input`.
    pub fn new(input: &'t str) -> Option<Self> {
        let (rest, found) = head(input).ok()?;
        let (class, name, fields) = (found.class, found.name, found.fields_text);
        Some(Self { head: until(input, rest), class, name, fields, rest })
    }

    /// Its braces, with what they hold.
    pub fn body(&self) -> Option<&'t str> {
        let body = Some(gap(self.rest)).filter(|body| body.starts_with('{'))?;
        Some(until(body, after_brackets(body)))
    }

    pub fn items(&self) -> Option<Vec<Item<'t>>> {
        let (mut items, mut rest) = (Vec::new(), gap(self.rest).strip_prefix('{').unwrap_or("}"));
        loop {
            let start = gap(rest);
            match start.as_bytes().first()? {
                b'}' => return Some(items),
                b';' | b',' => rest = &start[1..],
                _ => {
                    let kind;
                    (rest, kind) = item(start)?;
                    items.push(Item { whole: until(start, rest), kind });
                }
            }
        }
    }
}

fn item(input: &str) -> Option<(&str, ItemKind<'_>)> {
    if let (rest, Some(_)) = bulk::item(input).ok()? {
        return Some((rest, ItemKind::Other));
    }
    let entry = if input.starts_with('[') { gap(after_brackets(input)) } else { input };
    let (text, kind) = kind(entry);
    let rest = match reference(text).ok()? {
        (rest, Some(_)) => rest,
        _ => match Written::new(text)?.rest {
            rest if gap(rest).starts_with('{') => after_brackets(gap(rest)),
            rest => rest,
        },
    };
    let kind = match kind {
        LinkKind::Component => ItemKind::Component(until(text, rest)),
        LinkKind::Aggregate => ItemKind::Other,
        _ => ItemKind::Associate(until(entry, text).trim_end()),
    };
    Some((rest, kind))
}

/// The values in the brackets that `text` starts with. `None` if it starts with none.
pub(crate) fn members(text: &str) -> Option<Vec<Member<'_>>> {
    let mut members = Vec::new();
    let brackets = Some(text).filter(|text| text.starts_with(['(', '[']))?;
    let read = sequence(brackets, |member| {
        let (text, name) = member_name(member);
        let (rest, _) = value(text, 0)?;
        members.push(Member { whole: until(member, rest), name, value: until(text, rest) });
        Ok((rest, ()))
    });
    read.is_ok().then_some(members)
}

/// Each comment in `text`, from its `#` on.
pub(crate) fn comments(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).map(|(token, _)| token).filter(|token| token.starts_with('#'))
}

/// What follows the partner of the bracket that `input` starts with.
fn after_brackets(input: &str) -> &str {
    let mut depth = 0_usize;
    let closing = tokens(input).find(|&(token, _)| {
        match token {
            "{" | "[" => depth += 1,
            "}" | "]" => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    closing.map_or(&input[input.len()..], |(_, rest)| rest)
}

/// Each comment, quoted text, word or other character, with what follows it.
fn tokens(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let token = match rest.as_bytes().first()? {
            b'#' => run(rest, |byte| !matches!(byte, b'\r' | b'\n')).1,
            _ => first(rest),
        };
        rest = &rest[token.len()..];
        Some((token, rest))
    })
}
