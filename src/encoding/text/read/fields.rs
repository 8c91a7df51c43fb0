//! From the values between an object's parentheses to its packed fields.

use super::error::Mistakes;
use super::head::Head;
use super::locate;
use super::value::Arguments;
use crate::graph::pack_fields_within;
use crate::schema::Class;
use crate::schema::spelling::same;

/// Takes the values from `head`, and replaces `packed` with them. `None` if any has a mistake. For
/// a link object, `attribute` is the EDCS attribute that gives its enumerants their labels.
pub(super) fn pack<'t>(
    class: Class,
    attribute: Option<i32>,
    head: &mut Head<'t>,
    packed: &mut Vec<u8>,
    mistakes: &mut Mistakes<'t>,
) -> Option<()> {
    let stated = || class.fields().members().iter().filter(|field| !field.derived);
    let mut given = match (std::mem::take(&mut head.fields), stated().next()) {
        (Arguments::Named(given), _) => given,
        (Arguments::Unnamed(value), Some(only)) if stated().count() == 1 => {
            vec![(only.name.into(), value)]
        }
        (Arguments::Unnamed(_), first) => {
            let names = stated().map(|field| field.name).collect::<Vec<_>>().join(", ");
            let problem = match first {
                Some(_) => format!("write `name: value`, for {class} has several fields: {names}"),
                None => format!("{class} has no fields"),
            };
            mistakes.add(head.fields_text, problem);
            return None;
        }
    };
    packed.clear();
    let mut error = pack_fields_within(attribute, class, &given, packed).err();
    let outcome = error.is_none().then_some(());
    // Packing stops at the first bad field, so it is tried again without that one.
    while let Some(current) = error.take().filter(|_| !mistakes.is_full()) {
        let path = current.path.iter().map(String::as_str);
        let place = locate::part(head.fields_text, class.fields(), path);
        mistakes.add(place.unwrap_or(head.class), current.to_string());
        let is_at_fault =
            |name: &str, path: &[String]| path.first().is_some_and(|it| same(it, name));
        given.retain(|(name, _)| !is_at_fault(name, &current.path));
        // A field that is missing now may be the one that was just reported.
        error = (pack_fields_within(attribute, class, &given, packed).err())
            .filter(|next| given.iter().any(|(name, _)| is_at_fault(name, &next.path)));
    }
    outcome
}
