//! Reads heads ahead of the reader, on other cores. They are most of the work, and what one means
//! seldom depends on where it stands.
//!
//! Where a head starts is only guessed here. That is safe, because the reader asks for one by the
//! place that it has come to, and reads for itself whatever is not ready.

use std::ops::Range;

use nom::Offset;
use rustc_hash::FxHashMap;

use super::error::Mistakes;
use super::fields;
use super::head::head;
use super::token::{gap, run};
use crate::schema::Class;
use crate::schema::spelling::same;

/// The least bytes in one job.
pub(super) const PIECE: usize = 1 << 16;

/// The heads in one piece of a text that have no name, no label and no mistake.
#[derive(Default)]
pub(super) struct Ahead {
    /// The first is last.
    heads: Vec<Ready>,
    packed: Vec<u8>,
}

struct Ready {
    /// In the whole text.
    place: Range<usize>,
    class: Class,
    fields: Range<usize>,
}

/// Consecutive pieces that cover `text`. Each ends where an item may.
pub(super) fn pieces(mut text: &str, least: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (rest, _) = run(&text[text.ceil_char_boundary(least)..], is_within_item);
        let piece;
        (piece, text) = text.split_at(text.len() - rest.len().saturating_sub(1));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

fn is_within_item(byte: u8) -> bool {
    !matches!(byte, b'\n' | b'\r' | b';' | b'{')
}

impl Ahead {
    pub fn of(text: &str, piece: &str) -> Self {
        let (mut ahead, mut rest) = (Self::default(), piece);
        let (mut classes, mut packed) = (FxHashMap::default(), Vec::new());
        loop {
            let start = gap(rest);
            match start.as_bytes().first() {
                None => break,
                Some(b'{' | b'}' | b';' | b',') => rest = &start[1..],
                Some(byte) if !byte.is_ascii_alphabetic() => rest = run(start, is_within_item).0,
                Some(_) => {
                    // One that the piece ends with may go on in the next.
                    let whole = head(start).ok().filter(|(rest, _)| !gap(rest).is_empty());
                    let Some((after, mut head)) = whole else { break };
                    rest = after;
                    let class = *(classes.entry(head.class))
                        .or_insert_with(|| Class::all().find(|it| same(it.name(), head.class)));
                    let is_plain = head.name.is_none() && head.labels.is_empty();
                    let Some(class) = class.filter(|_| is_plain) else { continue };
                    let mistakes = &mut Mistakes::default();
                    if fields::pack(class, None, &mut head, &mut packed, mistakes).is_none() {
                        break;
                    }
                    let fields = ahead.packed.len()..ahead.packed.len() + packed.len();
                    let place = text.offset(start)..text.offset(after);
                    ahead.packed.extend_from_slice(&packed);
                    ahead.heads.push(Ready { place, class, fields });
                }
            }
        }
        ahead.heads.reverse();
        ahead
    }

    /// The end, class and packed fields of the head at a place. Places are asked for in order.
    #[inline]
    pub fn take(&mut self, start: usize) -> Option<(usize, Class, &[u8])> {
        while let Some(ready) = self.heads.pop_if(|next| next.place.start <= start) {
            if ready.place.start == start {
                return Some((ready.place.end, ready.class, &self.packed[ready.fields]));
            }
        }
        None
    }
}
