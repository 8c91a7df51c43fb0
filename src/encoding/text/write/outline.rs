//! The order of the text: where each object is defined, and where it is only referred to.

use super::pairs::Pairs;
use crate::graph::{Canonical, End, Handle, Object, Relation, Transmittal};
use crate::schema::Role;

/// The position in the text of each object that is defined outside link objects.
///
/// An object is defined where it is first a component. It is defined inside a link object only if
/// it is a component nowhere else, so positions do not depend on which end states an association.
pub(super) struct Positions(Vec<u32>);

impl Positions {
    const NONE: u32 = u32::MAX;

    pub fn new(transmittal: &Transmittal, tops: &[Object]) -> Self {
        let mut positions = vec![Self::NONE; transmittal.handle_count() as usize];
        let mut stack: Vec<Object> = tops.iter().rev().copied().collect();
        let mut next = 0;
        while let Some(object) = stack.pop() {
            let position = &mut positions[object.handle().index()];
            if *position == Self::NONE {
                *position = next;
                next += 1;
                stack.extend(object.components_backward());
            }
        }
        Self(positions)
    }

    pub fn of(&self, handle: Handle) -> Option<u32> {
        Some(self.0[handle.index()]).filter(|&position| position != Self::NONE)
    }
}

/// One fragment of the text.
#[derive(Clone, Copy)]
pub(super) enum Fragment<'a> {
    /// The start of a top-level object.
    Top,
    /// The start of an item.
    Item,
    /// Punctuation or a keyword.
    Literal(&'static str),
    /// A name or an external.
    Reference(End<'a>),
    /// An object's class, names and fields, with the attribute that it has as a link object.
    Head(Object<'a>, Option<i32>),
    Open,
    Bulk(Object<'a>),
    Close,
}

enum Step<'a> {
    Emit(Fragment<'a>),
    /// An item, after its keyword.
    Item(Relation<'a>, Option<&'static str>, Place),
    /// A definition if this is the place for it, or else a reference.
    Mention(End<'a>, Place),
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// Whether it is in a link object's brackets.
    in_link: bool,
    /// The EDCS attribute that an item's owner gives to its link object.
    attribute: Option<i32>,
}

/// Calls `visit` with each fragment of the text in turn, until it fails.
pub(super) fn walk<'a, E>(
    canonical: &Canonical,
    tops: &[Object<'a>],
    positions: &Positions,
    pairs: &Pairs,
    mut visit: impl FnMut(Fragment<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let mut defined = vec![false; positions.0.len()];
    let mut stack = Vec::new();
    for &top in tops {
        if defined[top.handle().index()] {
            continue;
        }
        visit(Fragment::Top)?;
        stack.push(Step::Mention(End::Object(top), Place::default()));
        while let Some(step) = stack.pop() {
            match step {
                Step::Emit(fragment) => visit(fragment)?,
                Step::Item(Relation { to, link }, keyword, place) => {
                    visit(Fragment::Item)?;
                    match keyword {
                        Some(keyword) => stack.extend(
                            [Fragment::Reference(to), Fragment::Literal(keyword)].map(Step::Emit),
                        ),
                        None => stack.push(Step::Mention(to, Place { attribute: None, ..place })),
                    }
                    if let Some(link) = link {
                        visit(Fragment::Literal("["))?;
                        stack.push(Step::Emit(Fragment::Literal("] ")));
                        stack.push(Step::Mention(link, Place { in_link: true, ..place }));
                    }
                }
                Step::Mention(End::Object(object), Place { in_link, attribute })
                    if !defined[object.handle().index()]
                        && in_link == positions.of(object.handle()).is_none() =>
                {
                    defined[object.handle().index()] = true;
                    visit(Fragment::Head(object, attribute))?;
                    push_block(&mut stack, object, canonical, pairs, in_link);
                }
                Step::Mention(end, _) => visit(Fragment::Reference(end))?,
            }
        }
    }
    Ok(())
}

/// Pushes an object's items, last first. Associates come before components in the text, so the
/// `<->` items of different objects are in the order of those objects.
fn push_block<'a>(
    stack: &mut Vec<Step<'a>>,
    object: Object<'a>,
    canonical: &Canonical,
    pairs: &Pairs,
    in_link: bool,
) {
    let item = |relation: Relation<'a>, keyword| {
        let attribute = relation.link_object().and_then(|link| object.attribute_for(link.class()));
        Step::Item(relation, keyword, Place { in_link, attribute })
    };
    let start = stack.len();
    stack.push(Step::Emit(Fragment::Close));
    if object.has_bulk() {
        stack.push(Step::Emit(Fragment::Bulk(object)));
    }
    let components = object.relations_backward(Role::Component);
    stack.extend(components.map(|component| item(component, None)));
    for (associate, is_two_way) in pairs.stated(object).rev() {
        stack.push(item(associate, Some(if is_two_way { "<-> " } else { "-> " })));
    }
    if object.transmittal().externals().next().is_some() {
        let aggregates = canonical.external_aggregates(object).into_iter().rev();
        stack.extend(aggregates.map(|aggregate| item(aggregate, Some("component of "))));
    }
    if stack.len() == start + 1 {
        stack.pop();
    } else {
        stack.push(Step::Emit(Fragment::Open));
    }
}
