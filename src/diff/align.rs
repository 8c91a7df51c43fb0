//! Decides which entry of an old list became which of a new one, by ever weaker evidence.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::likeness::Likeness;
use super::sequence::{Group, Pairing};
use super::side::{Side, parts_backward};
use super::{NEW, OLD};
use crate::graph::{Object, Relation};
use crate::schema::Class;

/// How many of an object's parts are looked at to recognise it.
const CLUES: usize = 256;

pub(super) struct Lists<'s, 'a> {
    pub sides: &'s [Side<'a>; 2],
    pub entries: [&'s [Relation<'a>]; 2],
    pub tolerance: Option<f64>,
}

impl<'a> Lists<'_, 'a> {
    pub fn align(&self) -> Pairing {
        let mut pairing = Pairing::new(self.entries.map(<[_]>::len));
        pairing.pair_equal(|side, index| self.digest(side, index), |o, n| self.are_alike(o, n));
        let stages = [Self::pair_only_ones, Self::pair_near, Self::pair_by_clues, Self::fill_gaps];
        for stage in stages {
            if !pairing.is_settled() {
                stage(self, &mut pairing);
            }
        }
        pairing
    }

    /// The only entry of its class, before and after.
    fn pair_only_ones(&self, pairing: &mut Pairing) {
        let all = Pairing::new(self.entries.map(<[_]>::len));
        for group in all.groups(|side, index| self.class(side, index)) {
            if group.iter().all(|indices| indices.len() == 1) {
                pairing.zip(&group);
            }
        }
    }

    /// Entries that seem equal within the tolerance.
    fn pair_near(&self, pairing: &mut Pairing) {
        if self.tolerance.is_none() {
            return;
        }
        for group in pairing.groups(|side, index| self.class(side, index)) {
            let near = self.mutually_nearest(&group).filter(|&[old, new]| self.are_alike(old, new));
            near.for_each(|[old, new]| pairing.pair(old, new));
        }
        pairing.spread(|old, new| self.are_alike(old, new));
    }

    /// Entries that have fields or parts in common that no other candidate has.
    fn pair_by_clues(&self, pairing: &mut Pairing) {
        #[derive(Clone, Copy, Default)]
        enum Holder {
            #[default]
            Nobody,
            Only(usize),
            Several,
        }
        let mut holders = FxHashMap::<_, [Holder; 2]>::default();
        for side in [OLD, NEW] {
            for index in pairing.unpaired(side) {
                for clue in self.clues(side, index) {
                    let holder = &mut holders.entry((self.class(side, index), clue)).or_default();
                    holder[side] = match holder[side] {
                        Holder::Nobody => Holder::Only(index),
                        Holder::Only(same) if same == index => Holder::Only(index),
                        _ => Holder::Several,
                    };
                }
            }
        }
        let mut votes = BTreeMap::<_, usize>::new();
        for holder in holders.into_values() {
            if let [Holder::Only(old), Holder::Only(new)] = holder {
                *votes.entry([old, new]).or_default() += 1;
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|&(_, count)| Reverse(count));
        for ([old, new], _) in votes {
            // One colour or corner in common does not make two polygons the same one.
            let theirs: Vec<_> = self.clues(NEW, new).collect();
            let common = self.clues(OLD, old).filter(|clue| theirs.contains(clue)).count();
            if common * 2 > theirs.len() {
                pairing.pair(old, new);
            }
        }
    }

    /// Entries of one class between the same two pairs: in order if their numbers agree, and
    /// otherwise the nearest first, which finds where the others were put in or taken out.
    fn fill_gaps(&self, pairing: &mut Pairing) {
        for group in self.gaps(pairing) {
            if group[OLD].len() != group[NEW].len() {
                self.mutually_nearest(&group).for_each(|[old, new]| pairing.pair(old, new));
            }
        }
        self.gaps(pairing).iter().for_each(|group| pairing.zip(group));
    }

    fn gaps(&self, pairing: &Pairing) -> Vec<Group> {
        let anchors = pairing.in_order();
        pairing.groups(|side, index| {
            (anchors.partition_point(|anchor| anchor[side] < index), self.class(side, index))
        })
    }

    fn mutually_nearest(&self, group: &Group) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [olds, news] = [OLD, NEW].map(|side| {
            let point = |&index: &usize| {
                Some(GeomWithData::new(self.likeness(side, index)?.centre(), index))
            };
            let mut points: Vec<_> = group[side].iter().filter_map(point).collect();
            // Coincident points cannot be told apart, and would slow each search.
            points.sort_by_key(|point| point.geom().map(f64::to_bits));
            points.dedup_by_key(|point| *point.geom());
            RTree::bulk_load(points)
        });
        let mutual = |old: &GeomWithData<[f64; 4], usize>| {
            let new = news.nearest_neighbor(*old.geom())?;
            (olds.nearest_neighbor(*new.geom())?.data == old.data).then_some([old.data, new.data])
        };
        olds.iter().filter_map(mutual).collect::<Vec<_>>().into_iter()
    }

    fn are_alike(&self, old: usize, new: usize) -> bool {
        let near = |tolerance: f64| {
            let mut ends = [OLD, NEW].into_iter().zip([old, new]).map(|(side, index)| {
                let link = self.entries[side][index].link_object();
                (self.likeness(side, index), link.map(|link| self.sides[side].likeness(link)))
            });
            let ((old, old_link), (new, new_link)) = (ends.next()?, ends.next()?);
            let links = old_link.zip(new_link).is_none_or(|(a, b)| a.is_near(b, tolerance));
            Some(links && old?.is_near(new?, tolerance))
        };
        self.digest(OLD, old) == self.digest(NEW, new)
            || self.tolerance.and_then(near) == Some(true)
    }

    fn clues(&self, side: usize, index: usize) -> impl Iterator<Item = u64> {
        let (object, link) = (self.object(side, index), self.entries[side][index].link);
        let side = &self.sides[side];
        let parts = object.into_iter().flat_map(parts_backward).take(CLUES);
        (parts.map(|part| side.profile(part).digest))
            .chain(object.map(|object| side.profile(object).own))
            .chain(link.map(|link| side.digest(link)))
    }

    fn digest(&self, side: usize, index: usize) -> (u64, Option<u64>) {
        let (Relation { to, link }, side) = (self.entries[side][index], &self.sides[side]);
        (side.digest(to), link.map(|link| side.digest(link)))
    }

    fn likeness(&self, side: usize, index: usize) -> Option<&Likeness> {
        Some(self.sides[side].likeness(self.object(side, index)?))
    }

    fn class(&self, side: usize, index: usize) -> Option<Class> {
        self.object(side, index).map(Object::class)
    }

    fn object(&self, side: usize, index: usize) -> Option<Object<'a>> {
        self.entries[side][index].to.object()
    }
}
