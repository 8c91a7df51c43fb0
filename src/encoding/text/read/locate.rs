//! Finds where a field is in the text by parsing its object again. Only error messages need that,
//! so the reader does not store it.

use std::ops::Range;

use super::error::span;
use super::head::head;
use super::token::{blank, until, word};
use super::value::{member_name, sequence, value};
use crate::graph::{Object, Source};
use crate::schema::spelling::same;
use crate::schema::{Kind, Type};

/// The place of a field such as `rgb_data.red` or `keyword_array[2]`, or of as much of that path
/// as is written out. Failing that, the place of the object's class name.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) fn locate(source: &Source, object: Object, field: Option<&str>) -> Option<Range<usize>> {
    let (_, head) = head(source.of(object.handle())?).ok()?;
    let path = field.unwrap_or_default().split(['.', '[', ']']).filter(|step| !step.is_empty());
    let place = part(head.fields_text, object.class().fields(), path).unwrap_or(head.class);
    Some(span(&source.text, place))
}

/// The text of the value that `path` leads to. For a member that is unknown or repeated, it is the
/// text of its name. `None` if not even the first step is written.
pub(super) fn part<'t, 'p>(
    mut text: &'t str,
    mut ty: &'static Type,
    path: impl IntoIterator<Item = &'p str>,
) -> Option<&'t str> {
    let mut found = None;
    for step in path {
        let members = members(text);
        let mut named = members.iter().filter(|(name, _)| name.is_some_and(|it| same(it, step)));
        let (named, again) = (named.next(), named.next());
        let is_unnamed = members.iter().all(|(name, _)| name.is_none());
        let inner = match ty.kind {
            Kind::Record(fields, _) => {
                let stated = || fields.iter().filter(|field| !field.derived);
                let field = stated().enumerate().find(|(_, field)| same(field.name, step));
                let Some((index, field)) = field.filter(|_| again.is_none()) else {
                    return again.or(named).and_then(|&(name, _)| name).or(found);
                };
                ty = field.ty;
                match (named, &members[..]) {
                    (Some(&(_, value)), _) => Some(value),
                    _ if !is_unnamed || text.is_empty() => None,
                    _ if stated().count() > 1 => members.get(index).map(|&(_, value)| value),
                    (None, &[(_, only)]) if text.starts_with('(') => Some(only),
                    _ => Some(text),
                }
            }
            Kind::Union(arms) => {
                let arm = arms.iter().find(|arm| same(arm.label, step) || arm.name == step);
                let Some(arm) = arm else { break };
                ty = arm.ty;
                match &members[..] {
                    &[(None, only)] => Some(only),
                    _ => Some(blank(word(text).0)),
                }
            }
            Kind::Array(element, _) => {
                ty = element;
                step.parse().ok().and_then(|index: usize| Some(members.get(index)?.1))
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        (text, found) = (inner, Some(inner));
    }
    found
}

/// The name and text of each value in the brackets of a value that is known to parse.
fn members(text: &str) -> Vec<(Option<&str>, &str)> {
    let (brackets, mut members) = (blank(word(text).0), Vec::new());
    if brackets.starts_with(['(', '[']) {
        let _ = sequence(brackets, |member| {
            let (text, name) = member_name(member);
            value(text, 0).map(|(rest, _)| (rest, members.push((name, until(text, rest)))))
        });
    }
    members
}
