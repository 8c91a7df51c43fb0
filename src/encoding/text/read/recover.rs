//! Resumes reading after a syntax error, so that one mistake gives one message.

use std::cmp::Ordering;
use std::iter;

use nom::Offset;

use super::token::{blank, class_name, first, gap, is_line_end};
use crate::schema::Class;
use crate::schema::spelling::same;

/// Skips the item that starts at `item` and is wrong at `place`, up to the next item or brace.
/// Each `@name` on the way is given to `skipped`.
pub(super) fn skip<'t>(item: &'t str, place: &str, mut skipped: impl FnMut(&'t str)) -> &'t str {
    let (mut rest, mut depth) = (item, 0_usize);
    loop {
        rest = blank(rest);
        let is_past = rest.as_ptr() >= place.as_ptr();
        let is_over = is_past && is_line_end(rest) && (depth == 0 || starts_item(gap(rest)));
        if is_over || rest.is_empty() {
            return rest;
        }
        rest = gap(rest);
        let token = first(rest);
        match token {
            "{" | "}" => return rest,
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            _ => token.strip_prefix('@').into_iter().for_each(&mut skipped),
        }
        rest = &rest[token.len()..];
    }
}

/// Whether a line can only be the start of an item. If so, a bracket before it was left open.
fn starts_item(line: &str) -> bool {
    let (rest, words) = class_name(line);
    let is_class = || Class::all().any(|class| same(class.name(), words));
    ["@", "->", "<->"].iter().any(|start| line.starts_with(start))
        || (words.starts_with(char::is_alphabetic) && !blank(rest).starts_with(':') && is_class())
}

/// Guesses from indentation where a brace is missing or extra. Returns the first matching `{` and
/// `}` where the `}` starts a line and is indented less, or more, than the `{`, as `skew` says.
pub(super) fn mismatch(text: &str, skew: Ordering) -> Option<[&str; 2]> {
    let mut open = Vec::new();
    for line in text.lines() {
        let indent = line.offset(blank(line));
        for (index, token) in tokens(line).enumerate() {
            if token == "{" {
                open.push((token, indent));
            } else if token == "}" {
                let (brace, opened) = open.pop()?;
                if index == 0 && indent.cmp(&opened) == skew {
                    return Some([brace, token]);
                }
            }
        }
    }
    None
}

fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let token;
        (token, rest) = gap(rest).split_at(first(gap(rest)).len());
        (!token.is_empty()).then_some(token)
    })
}
