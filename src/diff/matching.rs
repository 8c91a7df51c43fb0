//! Pairs each object of the old transmittal with at most one of the new, from the roots down.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::align::Lists;
use super::sequence::Pairing;
use super::side::{ROLES, Side};
use super::{NEW, OLD};
use crate::graph::{Document, End, External, Handle, Object, Relation};
use crate::schema::Role;

pub(super) struct Matching<'a> {
    pub sides: [Side<'a>; 2],
    pub tolerance: Option<f64>,
    partners: [Vec<Option<Handle>>; 2],
    /// Pairs whose lists are still to be aligned.
    pending: Vec<[Object<'a>; 2]>,
    /// A shared object is offered a partner by each of its aggregates, and takes the commonest.
    offers: FxHashMap<[Object<'a>; 2], u32>,
}

/// What an end of a relationship is, in terms that both sides share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    /// By its new handle.
    Kept(Handle),
    /// By its side and its handle there.
    Unpaired(usize, Handle),
    External(&'a External),
}

impl<'a> Matching<'a> {
    pub fn new([old, new]: [&'a Document; 2], tolerance: Option<f64>) -> Self {
        let sides: [_; 2] = rayon::join(|| Side::new(old), || Side::new(new)).into();
        let partners =
            sides.each_ref().map(|side| vec![None; side.transmittal().handle_count() as usize]);
        let mut matching =
            Self { sides, tolerance, partners, pending: Vec::new(), offers: FxHashMap::default() };
        if let [Some(old), Some(new)] = matching.sides.each_ref().map(|s| s.transmittal().root()) {
            matching.pair([old, new]);
            matching.descend();
        }
        matching.pair_moved();
        matching.pair_tops();
        matching.pair_moved();
        matching
    }

    pub fn partner(&self, side: usize, object: Object<'_>) -> Option<Object<'a>> {
        Some(self.sides[1 - side].object(self.partners[side][object.handle().index()]?))
    }

    pub fn identity<'e>(&self, side: usize, end: End<'e>) -> Identity<'e> {
        match end {
            End::External(external) => Identity::External(external),
            End::Object(object) => match self.partners[side][object.handle().index()] {
                Some(partner) => Identity::Kept([partner, object.handle()][side]),
                None => Identity::Unpaired(side, object.handle()),
            },
        }
    }

    /// Whether an old and a new object are partners, or both absent.
    pub fn correspond(&self, [old, new]: [Option<Object<'a>>; 2]) -> bool {
        old.map(|old| self.partner(OLD, old)) == new.map(Some)
    }

    /// The objects without a partner, each before its parts.
    pub fn unpaired(&self, side: usize) -> impl Iterator<Item = Object<'a>> {
        let handles = self.sides[side].preorder.iter();
        let unpaired = handles.filter(move |handle| self.partners[side][handle.index()].is_none());
        unpaired.map(move |&handle| self.sides[side].object(handle))
    }

    pub fn parent(&self, side: usize, object: Object<'_>) -> Option<Object<'a>> {
        Some(self.sides[side].object(self.sides[side].profile(object).parent?))
    }

    fn pair(&mut self, [old, new]: [Object<'a>; 2]) {
        if old.class() == new.class()
            && self.partner(OLD, old).is_none()
            && self.partner(NEW, new).is_none()
        {
            self.partners[OLD][old.handle().index()] = Some(new.handle());
            self.partners[NEW][new.handle().index()] = Some(old.handle());
            self.pending.push([old, new]);
        }
    }

    fn descend(&mut self) {
        while !self.pending.is_empty() {
            while let Some(pair) = self.pending.pop() {
                ROLES.into_iter().for_each(|role| self.pair_parts(pair, role));
            }
            let mut offers: Vec<_> = std::mem::take(&mut self.offers).into_iter().collect();
            offers.sort_by_cached_key(|&(pair, count)| {
                let [old, new] = [OLD, NEW].map(|side| self.sides[side].profile(pair[side]));
                (Reverse(count), old.digest != new.digest, old.position, new.position)
            });
            offers.into_iter().for_each(|(pair, _)| self.pair(pair));
        }
    }

    fn pair_parts(&mut self, owners: [Object<'a>; 2], role: Role) {
        let lists = [OLD, NEW].map(|side| self.sides[side].list(owners[side], role));
        // Associates are paired where they are components. Only the link objects belong here.
        let has_parts = |entry: &Relation<'_>| role == Role::Component || entry.link.is_some();
        if !lists[OLD].iter().any(has_parts) {
            return;
        }
        for [old, new] in self.align([&lists[OLD], &lists[NEW]]).pairs() {
            let (old, new) = (lists[OLD][old], lists[NEW][new]);
            if let (Role::Component, End::Object(old), End::Object(new)) = (role, old.to, new.to) {
                if self.sides[OLD].profile(old).uses == 1 && self.sides[NEW].profile(new).uses == 1
                {
                    self.pair([old, new]);
                } else {
                    *self.offers.entry([old, new]).or_default() += 1;
                }
            }
            if let (Some(old), Some(new)) = (old.link_object(), new.link_object()) {
                *self.offers.entry([old, new]).or_default() += 1;
            }
        }
    }

    /// Pairs an unchanged subtree that left or joined a kept object, if nothing else is like it.
    fn pair_moved(&mut self) {
        let left = [OLD, NEW].map(|side| self.unpaired(side).collect::<Vec<_>>());
        let digest = |side: usize, index: usize| self.sides[side].profile(left[side][index]).digest;
        for [old, new] in Pairing::new(left.each_ref().map(Vec::len)).groups(digest) {
            let (&[old], &[new]) = (&old[..], &new[..]) else { continue };
            let pair = [left[OLD][old], left[NEW][new]];
            let has_kept_parent = |side: usize| {
                self.parent(side, pair[side])
                    .and_then(|parent| self.partner(side, parent))
                    .is_some()
            };
            if has_kept_parent(OLD) || has_kept_parent(NEW) {
                self.pair(pair);
                self.descend();
            }
        }
    }

    /// Pairs what is not below the root, as if it were one more list of components.
    fn pair_tops(&mut self) {
        let tops = [OLD, NEW].map(|side| {
            let tops = self.sides[side].tops.iter().map(|&top| self.sides[side].object(top));
            let free = tops.filter(|&top| self.partner(side, top).is_none());
            free.map(|top| Relation { to: End::Object(top), link: None }).collect::<Vec<_>>()
        });
        let mut pairing = self.align([&tops[OLD], &tops[NEW]]);
        // Their order means nothing, so the rest may pair across the others.
        let class = |side: usize, index: usize| tops[side][index].to.object().map(Object::class);
        pairing.groups(class).iter().for_each(|group| pairing.zip(group));
        for [old, new] in pairing.pairs() {
            if let (End::Object(old), End::Object(new)) = (tops[OLD][old].to, tops[NEW][new].to) {
                self.pair([old, new]);
            }
        }
        self.descend();
    }

    fn align(&self, entries: [&[Relation<'a>]; 2]) -> Pairing {
        Lists { sides: &self.sides, entries, tolerance: self.tolerance }.align()
    }
}
