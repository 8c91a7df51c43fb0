//! Reads the changes off a matching. With none, the matching is an isomorphism.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::change::Edits;
use super::matching::{Identity, Matching};
use super::sequence::Pairing;
use super::side::{ROLES, parts_backward};
use super::{Change, Kind, NEW, OLD, Term, bulk, fields};
use crate::graph::{End, Object, Plain, Relation};
use crate::schema::Role;

/// A change, after the position in the new transmittal that it is reported at.
type Positioned<'a> = (u32, Change<'a>);

pub(super) fn changes<'a>(matching: &Matching<'a>) -> Vec<Change<'a>> {
    let new = &matching.sides[NEW];
    let found: Vec<_> = (new.preorder.par_iter().with_min_len(1024))
        .filter_map(|&handle| {
            let object = new.object(handle);
            let found = PairChanges::of(matching, [matching.partner(NEW, object)?, object]);
            (!found.edits.is_empty()).then_some(found)
        })
        .collect();

    let mut changes: Vec<_> = header(matching).map(|change| (0, change)).collect();
    for side in [OLD, NEW] {
        let copies = found.iter().flat_map(|found| &found.copies).map(|pair| pair[side]);
        changes.extend(unpaired(matching, side, copies));
    }
    changes.extend(found.into_iter().flat_map(PairChanges::into_changes));
    changes.sort_by_key(|(position, _)| *position);
    changes.into_iter().map(|(_, change)| change).collect()
}

/// The URN, the root and the published labels.
fn header<'a>(matching: &Matching<'a>) -> impl Iterator<Item = Change<'a>> {
    let transmittals = matching.sides.each_ref().map(|side| side.transmittal());
    let terms = |objects: [Option<Object<'a>>; 2]| {
        [OLD, NEW].map(|side| objects[side].map(|o| term(matching, side, End::Object(o))))
    };
    let (mut whole, mut labels) = (Edits::default(), Edits::default());
    let urns = transmittals.map(|transmittal| transmittal.urn());
    if urns[OLD] != urns[NEW] {
        whole.push_values(|| ("urn".into(), urns.map(|urn| urn.map(Plain::from))));
    }
    let roots = transmittals.map(|transmittal| transmittal.root());
    if !matching.correspond(roots) {
        whole.push(|| ("root".into(), terms(roots)));
    }
    let published = transmittals.map(|t| t.published().collect::<BTreeMap<_, _>>());
    for label in published.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
        let targets = published.each_ref().map(|labels| labels.get(label).copied());
        if !matching.correspond(targets) {
            labels.push(|| (format!("labels[{label:?}]"), terms(targets)));
        }
    }
    [(Kind::Transmittal, whole), (Kind::Label, labels)]
        .into_iter()
        .filter(|(_, edits)| !edits.listed.is_empty())
        .map(|(kind, edits)| Change::new(kind, [None, None], edits))
}

/// One addition or removal for each subtree without a partner. `copies` are reported as sharing.
fn unpaired<'a>(
    matching: &Matching<'a>,
    side: usize,
    copies: impl Iterator<Item = Object<'a>>,
) -> Vec<Positioned<'a>> {
    let here = &matching.sides[side];
    let mut covered = vec![false; here.preorder.len()];
    let mut cover = |top: Object<'a>| {
        let (mut stack, mut count) = (vec![top], 0);
        while let Some(object) = stack.pop() {
            let covered = &mut covered[here.profile(object).position as usize];
            if matching.partner(side, object).is_none() && !std::mem::replace(covered, true) {
                count += 1;
                stack.extend(parts_backward(object));
                let aggregates = object.relations_backward(Role::Aggregate);
                stack.extend(aggregates.filter_map(Relation::link_object));
            }
        }
        count
    };
    copies.for_each(|copy| _ = cover(copy));

    // A link object that comes or goes with its component is counted with that.
    let (links, others): (Vec<_>, Vec<_>) =
        matching.unpaired(side).partition(|object| object.class().is_link());
    let subtree = |top: Object<'a>| {
        let objects = Some(cover(top)).filter(|&count| count > 0)?;
        let place = Some(here.place(top));
        let (kind, old, new, at) = if side == OLD {
            let owner = matching.parent(OLD, top).and_then(|parent| matching.partner(OLD, parent));
            (Kind::Removed, place, None, owner)
        } else {
            (Kind::Added, None, place, Some(top))
        };
        let position = at.map_or(u32::MAX, |at| matching.sides[NEW].profile(at).position);
        Some((
            position,
            Change { objects: Some(objects), ..Change::new(kind, [old, new], Edits::default()) },
        ))
    };
    others.into_iter().chain(links).filter_map(subtree).collect()
}

/// How one pair of objects differs.
struct PairChanges<'m, 'a> {
    matching: &'m Matching<'a>,
    pair: [Object<'a>; 2],
    edits: BTreeMap<Kind, Edits<'a>>,
    /// Components that were exchanged for equal ones.
    copies: Vec<[Object<'a>; 2]>,
}

impl<'m, 'a> PairChanges<'m, 'a> {
    fn of(matching: &'m Matching<'a>, pair: [Object<'a>; 2]) -> Self {
        let mut found = Self { matching, pair, edits: BTreeMap::new(), copies: Vec::new() };
        let mut edits = Edits::default();
        fields::compare(pair, matching.tolerance, &mut edits);
        bulk::compare(pair, matching.tolerance, &mut edits);
        if !edits.listed.is_empty() {
            found.edits.insert(Kind::Changed, edits);
        }
        if has_moved(matching, pair) {
            found.edits.insert(Kind::Moved, Edits::default());
        }
        ROLES.into_iter().for_each(|role| found.list(role));
        found
    }

    fn list(&mut self, role: Role) {
        let matching = self.matching;
        let lists = [OLD, NEW].map(|side| matching.sides[side].list(self.pair[side], role));
        let to = |side: usize, index: usize| matching.identity(side, lists[side][index].to);
        let link = |side: usize, index: usize| {
            lists[side][index].link.map(|link| matching.identity(side, link))
        };
        let lengths = lists.each_ref().map(|list| list.len());
        let is_kept = |at: usize| to(OLD, at) == to(NEW, at) && link(OLD, at) == link(NEW, at);
        if lengths[OLD] == lengths[NEW] && (0..lengths[OLD]).all(is_kept) {
            return;
        }
        let mut pairing = Pairing::by_key(lengths, |side, at| (to(side, at), link(side, at)));
        pairing.groups(to).iter().for_each(|group| pairing.zip(group));

        let in_order = pairing.in_order();
        for at @ [old, new] in pairing.pairs() {
            if role != Role::Aggregate && in_order.binary_search(&at).is_err() {
                let field = || format!("index of the {role} {}", lists[NEW][new].to);
                let indices = at.map(|index| Some(Plain::Integer(index as i64)));
                self.edits.entry(Kind::Reordered).or_default().push_values(|| (field(), indices));
            }
            let links = [link(OLD, old), link(NEW, new)];
            // One that is added or removed is reported as that.
            let stays = |link: &Identity<'_>| !matches!(link, Identity::Unpaired(..));
            if links[OLD] != links[NEW] && links.iter().flatten().any(stays) {
                let ends = [lists[OLD][old].link, lists[NEW][new].link];
                self.edit(Kind::Link, format!("{role}s[{new}].link"), ends);
            }
        }
        self.leftovers(role, [&lists[OLD], &lists[NEW]], pairing);
    }

    /// The entries that only one of the lists has.
    fn leftovers(&mut self, role: Role, lists: [&[Relation<'a>]; 2], mut pairing: Pairing) {
        let matching = self.matching;
        let digest = |side: usize, index: usize| matching.sides[side].digest(lists[side][index].to);
        let equal = if role == Role::Component { pairing.groups(digest) } else { Vec::new() };
        for (old, new) in equal.into_iter().flat_map(|[old, new]| old.into_iter().zip(new)) {
            let ends = [lists[OLD][old].to, lists[NEW][new].to];
            if let [End::Object(before), End::Object(after)] = ends {
                pairing.pair(old, new);
                self.copies.push([before, after]);
                self.edit(Kind::Sharing, format!("components[{new}]"), ends.map(Some));
            }
        }
        for side in [OLD, NEW] {
            for index in pairing.unpaired(side) {
                let end = lists[side][index].to;
                let kind = match end {
                    _ if role == Role::Associate => Kind::Association,
                    End::External(_) => Kind::External,
                    End::Object(object) => {
                        // What is added, removed or moved is reported as that.
                        let Some(partner) = matching.partner(side, object) else { continue };
                        if has_moved(matching, [[object, partner], [partner, object]][side]) {
                            continue;
                        }
                        Kind::Sharing
                    }
                };
                let ends = [OLD, NEW].map(|which| (which == side).then_some(end));
                self.edit(kind, format!("{role}s[{index}]"), ends);
            }
        }
    }

    fn edit(&mut self, kind: Kind, field: String, ends: [Option<End<'a>>; 2]) {
        let terms = |side: usize| ends[side].map(|end| term(self.matching, side, end));
        self.edits.entry(kind).or_default().push(|| (field, [OLD, NEW].map(terms)));
    }

    fn into_changes(self) -> impl Iterator<Item = Positioned<'a>> {
        let (sides, pair) = (&self.matching.sides, self.pair);
        self.edits.into_iter().map(move |(kind, edits)| {
            let places = [OLD, NEW].map(|side| Some(sides[side].place(pair[side])));
            (sides[NEW].profile(pair[NEW]).position, Change::new(kind, places, edits))
        })
    }
}

/// Whether an object that is not shared has another aggregate, or has gained or lost its only one.
fn has_moved<'a>(matching: &Matching<'a>, pair: [Object<'a>; 2]) -> bool {
    [OLD, NEW].into_iter().all(|side| matching.sides[side].profile(pair[side]).uses <= 1)
        && !matching.correspond(pair.map(|object| object.aggregates().next()))
}

fn term<'a>(matching: &Matching<'a>, side: usize, end: End<'a>) -> Term<'a> {
    match end {
        End::Object(object) => Term::Object(matching.sides[side].place(object)),
        End::External(external) => {
            Term::Value(format!("{}#{}", external.urn, external.label).into())
        }
    }
}
