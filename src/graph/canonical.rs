//! An order of a transmittal's objects that its content alone decides, whatever their ids.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Bulk, End, Handle, Object, Relation, Transmittal};
use crate::schema::Role;

const UNRANKED: u32 = u32::MAX;

/// Objects outside the root's tree are told apart by what lies within this many links of them.
/// Beyond that, stored order decides, so that a long uniform chain does not take quadratic time.
const ROUNDS: usize = 64;

/// The objects as a forest, depth first. Each object is followed by its components, each after
/// its link object, and then by the link objects of its associations.
#[derive(Debug)]
pub(crate) struct Canonical {
    /// Every object, once.
    pub order: Vec<Handle>,
    /// Where the trees start: the root, then what no earlier tree contains.
    pub tops: Vec<Handle>,
    ranks: Vec<u32>,
}

impl Canonical {
    pub fn new(transmittal: &Transmittal) -> Self {
        let ranks = vec![UNRANKED; transmittal.handle_count() as usize];
        let mut canonical = Self { order: Vec::new(), tops: Vec::new(), ranks };
        transmittal.root().into_iter().for_each(|root| canonical.add_tree(root));

        let rest: Vec<_> =
            transmittal.objects().filter(|o| canonical.rank(o.handle()).is_none()).collect();
        if !rest.is_empty() {
            canonical.sorted(transmittal, rest).into_iter().for_each(|top| canonical.add_tree(top));
        }
        canonical
    }

    /// An object's place in [`Self::order`].
    #[inline]
    pub fn rank(&self, handle: Handle) -> Option<u32> {
        Some(self.ranks[handle.index()]).filter(|&rank| rank != UNRANKED)
    }

    /// The aggregates of an object that are in other transmittals, in an order of their content.
    pub fn external_aggregates<'a>(&self, object: Object<'a>) -> Vec<Relation<'a>> {
        let key = |end: End<'a>| match end {
            End::Object(link) => (self.rank(link.handle()), None),
            End::External(external) => (None, Some(external)),
        };
        let aggregates = object.relations_backward(Role::Aggregate);
        let mut external: Vec<_> = aggregates.filter(|entry| entry.to.object().is_none()).collect();
        external.sort_by_key(|entry| (key(entry.to), entry.link.map(key)));
        external
    }

    fn add_tree(&mut self, top: Object<'_>) {
        self.tops.extend(self.rank(top.handle()).is_none().then_some(top.handle()));
        let mut stack = vec![top.handle()];
        while let Some(handle) = stack.pop() {
            let Some(object) =
                top.transmittal().object(handle).filter(|_| self.rank(handle).is_none())
            else {
                continue;
            };
            self.ranks[handle.index()] = self.order.len() as u32;
            self.order.push(handle);
            stack.extend(object.list(Role::Associate).filter_map(|(_, edge)| edge.link()));
            for (component, edge) in object.list(Role::Component) {
                stack.push(component);
                stack.extend(edge.link());
            }
        }
    }

    /// Sorts the objects outside the root's tree, with the tops of their own trees first.
    fn sorted<'a>(
        &self,
        transmittal: &'a Transmittal,
        mut rest: Vec<Object<'a>>,
    ) -> Vec<Object<'a>> {
        // Objects with equal content are ordered by where the root's tree or a label names them.
        let in_tree = self.order.iter().filter_map(|&handle| transmittal.object(handle));
        let named =
            in_tree.flat_map(Object::associates).chain(transmittal.published().map(|(_, o)| o));
        let mut mentions = FxHashMap::default();
        for (mention, object) in
            (0_u64..).zip(named).filter(|(_, o)| self.rank(o.handle()).is_none())
        {
            mentions.entry(object.handle()).or_insert(mention);
        }
        let mention = |object: &Object| mentions.get(&object.handle()).copied().unwrap_or(u64::MAX);

        let seed =
            |object: &Object| (object.handle(), digest([mention(object), object.own_digest()]));
        let mut colours: FxHashMap<_, _> = rest.iter().map(seed).collect();
        let mut distinct = 0;
        for _ in 0..ROUNDS {
            colours = rest
                .iter()
                .map(|&object| (object.handle(), self.refined(object, &colours)))
                .collect();
            let now = colours.values().collect::<FxHashSet<_>>().len();
            if std::mem::replace(&mut distinct, now) == now {
                break;
            }
        }

        let links: FxHashSet<_> =
            transmittal.edges().filter_map(|(_, _, edge)| edge.link()).collect();
        rest.sort_by_cached_key(|object| {
            let is_below = object.aggregates().next().is_some() || links.contains(&object.handle());
            (is_below, mention(object), object.class(), colours[&object.handle()])
        });
        rest
    }

    /// One step of colour refinement: a digest of an object's own digest and its neighbours'.
    fn refined(&self, object: Object<'_>, colours: &FxHashMap<Handle, u64>) -> u64 {
        let colour = |other: Object| {
            self.rank(other.handle()).map_or_else(|| colours[&other.handle()], u64::from)
        };
        let end = |end: End| match end {
            End::Object(other) => colour(other),
            End::External(external) => xxh3_64(external.to_string().as_bytes()),
        };
        let relation =
            |relation: Relation| digest([end(relation.to), relation.link.map_or(u64::MAX, end)]);
        digest([
            colour(object),
            digest(object.component_relations().map(relation)),
            digest(object.associate_relations().map(relation)),
            // Aggregates and referrers have no order, so their digests are summed.
            object.aggregate_relations().map(relation).fold(0, u64::wrapping_add),
            object.referrers().map(colour).fold(0, u64::wrapping_add),
        ])
    }
}

impl Object<'_> {
    /// A digest of its class, fields and bulk data, the same on every machine.
    pub(crate) fn own_digest(self) -> u64 {
        let fields = self.fields().map_or(&[][..], |fields| fields.packed());
        let own = xxh3_64_with_seed(fields, self.class() as u64);
        let Ok(Some(bulk)) = self.bulk() else { return own };
        let words = |words: &[u32]| digest(words.iter().map(|&word| word.into()));
        let parts: Vec<_> = match &*bulk {
            Bulk::Image(levels) => {
                levels.iter().map(|level| level.as_deref().map(xxh3_64)).collect()
            }
            Bulk::Mesh(mesh) => {
                [&mesh.faces, &mesh.adjacent].map(|table| table.as_deref().map(words)).into()
            }
            Bulk::Table(columns) => (columns.iter().map(Option::as_ref))
                .map(|column| {
                    column.map(|c| words(&c.words) ^ digest(c.written.iter().map(|&w| w.into())))
                })
                .collect(),
        };
        digest(parts.into_iter().map(Option::unwrap_or_default).chain([own]))
    }
}

/// A digest of a sequence, the same on every machine.
pub(crate) fn digest(numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().fold(0, |so_far, number| xxh3_64_with_seed(&number.to_le_bytes(), so_far))
}
