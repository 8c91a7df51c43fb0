//! Rewrites the values of an object that have changed, down to the single element of a list.

use super::edits::Edits;
use crate::encoding::text::read::written::{Written, members};
use crate::graph::{Object, Plain, Style};
use crate::schema::spelling::same;

pub(super) fn patch(edits: &mut Edits, written: &Written, old: Object, new: Object) -> Option<()> {
    let given = members(written.fields).unwrap_or_default();
    let mut added = Vec::new();
    let [before, after] = [old, new].map(|object| object.styled_fields(Style::default()));
    for ((field, old), (_, new)) in before.zip(after).filter(|(a, b)| !is_same(&a.1, &b.1)) {
        let named = given.iter().find(|it| it.name.is_some_and(|name| same(name, field.name)));
        match (named, &given[..]) {
            (Some(member), _) => value(edits, member.value, &old, &new),
            (_, [only]) if only.name.is_none() => value(edits, only.value, &old, &new),
            // The parentheses stand for the brackets of the only field.
            (_, [first, ..]) if first.name.is_none() => {
                elements(edits, written.fields, &old, &new)?
            }
            _ => added.push(format!("{}: {new}", field.name)),
        }
    }
    match given.last() {
        Some(last) => edits.append(last.whole, ",", &added),
        None if written.fields.is_empty() => {
            edits.insert_after(written.head, &format!("({})", added.join(", ")));
        }
        None => edits.insert_after(&written.fields[..1], &added.join(", ")),
    }
    Some(())
}

fn value(edits: &mut Edits, text: &str, old: &Plain, new: &Plain) {
    if elements(edits, text, old, new).is_none() {
        edits.replace(text, &new.to_string());
    }
}

/// Changes a list or set within its brackets, if it is written element by element.
fn elements(edits: &mut Edits, text: &str, old: &Plain, new: &Plain) -> Option<()> {
    let (Plain::List(old), Plain::List(new)) = (old, new) else { return None };
    let given = members(text).filter(|given| given.len() == old.len())?;
    let is_set = old.iter().chain(new).all(|element| matches!(element, Plain::Label(_)));
    if given.iter().any(|it| it.name.is_some() || it.value.starts_with(['(', '['])) {
        return None;
    } else if !is_set {
        let pairs = (old.len() == new.len()).then(|| old.iter().zip(new))?;
        for (member, (_, new)) in given.iter().zip(pairs).filter(|(_, (a, b))| !is_same(a, b)) {
            edits.replace(member.value, &new.to_string());
        }
        return Some(());
    }
    let only_in = |one: &[Plain], other: &[Plain]| -> Vec<String> {
        one.iter().filter(|label| !other.contains(label)).map(Plain::to_string).collect()
    };
    match (&only_in(old, new)[..], &only_in(new, old)[..], given.last()) {
        ([gone], [], _) => edits.remove(given.iter().find(|it| same(it.value, gone))?.whole),
        ([], added, Some(last)) => edits.append(last.whole, ",", added),
        ([], added, None) => edits.insert_after(&text[..1], &added.join(", ")),
        _ => return None,
    }
    Some(())
}

/// Unlike `==`, this tells 0 from −0, and takes a NaN for itself.
fn is_same(one: &Plain, other: &Plain) -> bool {
    one.to_string() == other.to_string()
}
