//! An object's record: its three lists, then its fields.

use super::layout::{Entry, Layout, Place, Target};
use super::primitive::Put;
use crate::graph::{Object, Shape, Value};
use crate::schema::{Dictionary, Integer, Kind, Role};

/// Encodes records, reusing its memory.
pub(super) struct Encoder<'a> {
    layout: &'a Layout<'a>,
    /// Aggregates, associates and components.
    lists: [Vec<Entry>; 3],
}

impl<'a> Encoder<'a> {
    pub fn new(layout: &'a Layout<'a>) -> Self {
        Self { layout, lists: Default::default() }
    }

    pub fn object(&mut self, object: Object, place: Place, out: &mut Vec<u8>) {
        let roles = [Role::Aggregate, Role::Associate, Role::Component];
        for (list, role) in self.lists.iter_mut().zip(roles) {
            list.clear();
            list.extend(self.layout.entries_backward(object, role));
            list.reverse();
        }
        let [aggregates, associates, components] = &mut self.lists;
        // Aggregates have no order. They are sorted, so that equal content gives equal bytes.
        aggregates.sort_unstable();
        components.extend(self.layout.parts_of(object));
        lists(self.layout, [aggregates, associates, components], place, out);
        value(object.fields().expect("the layout holds no damaged object"), out);
    }
}

/// The lead byte, the counts that do not fit it, and the aggregates, associates and components.
pub(super) fn lists(layout: &Layout, lists: [&[Entry]; 3], from: Place, out: &mut Vec<u8>) {
    let lead = out.len();
    out.push(0);
    for (list, (shift, escape)) in lists.iter().zip([(5, 3), (3, 3), (0, 7)]) {
        out[lead] |= (list.len().min(escape) as u8) << shift;
        if list.len() >= escape {
            out.uvar(list.len() as u32);
        }
    }
    for &Entry { to, link } in lists.into_iter().flatten() {
        reference(layout, to, link.is_some(), from, out);
        if let Some(link) = link {
            reference(layout, link, false, from, out);
        }
    }
}

/// The shortest form that fits.
#[inline]
fn reference(layout: &Layout, to: Target, linked: bool, from: Place, out: &mut Vec<u8>) {
    let lead = u8::from(linked) << 6;
    let Place { file, block, slot } = match to {
        Target::Slot(number) => layout.place(number),
        Target::External(index) => {
            out.push(lead | 0x30);
            return out.uvar(index);
        }
    };
    let ([low, high], near) = (block.to_le_bytes(), (block + 7).wrapping_sub(from.block));
    if file != from.file {
        out.extend([lead | 0x20 | high, low, slot]);
        out.uvar(file.into());
    } else if block == from.block && !linked && (slot ^ from.slot) < 0x80 {
        out.push(0x80 | slot);
    } else if near < 16 {
        out.extend([lead | near as u8, slot]);
    } else {
        out.extend([lead | 0x10 | high, low, slot]);
    }
}

/// It recurses only as deep as the schema's types nest.
pub(super) fn value(packed: Value, out: &mut Vec<u8>) {
    match (&packed.ty().kind, packed.shape()) {
        (Kind::Set(labels), Shape::Integer(bits)) => {
            out.extend_from_slice(&bits.to_be_bytes()[8 - labels.len().div_ceil(8)..]);
        }
        (_, Shape::Integer(number)) => match packed.ty().integer() {
            Some(Integer::U8) => out.push(number as u8),
            Some(Integer::U16 | Integer::U32) => out.uvar(number as u32),
            _ => out.svar(number as i32),
        },
        (_, Shape::Real(_)) => out.extend_from_slice(packed.packed()),
        (_, Shape::Text(bytes)) => out.extend_from_slice(bytes),
        (_, Shape::Record(members)) => members.for_each(|(_, member)| value(member, out)),
        (_, Shape::Union(_, arm)) => value(arm, out),
        (_, Shape::Array(elements)) => {
            for element in elements {
                match (&element.ty().kind, element.as_i64()) {
                    // Some readers take these as signed and some as unsigned. They agree on a
                    // negative code only if all its 32 bits are written.
                    (Kind::Code(Dictionary::Enumerant), Some(code @ ..0)) => out.uvar(code as u32),
                    _ => value(element, out),
                }
            }
        }
    }
}
