//! Builds the graph as the text is read. Links are added at the end, since a name may be used
//! before it is defined.

use std::collections::{BTreeMap, HashMap, HashSet, btree_map};
use std::sync::Arc;

use nom::Offset;
use rustc_hash::FxHashMap;

use super::error::{Mistakes, brief};
use super::head::{Head, Reference};
use super::token::class_name;
use super::{bulk, fields};
use crate::graph::{Edge, External, Fault, Handle, Lost, Object, Occupant, Transmittal};
use crate::limits;
use crate::schema::spelling::DidYouMean;
use crate::schema::{Class, Role};

/// How many names are searched for one that is like a misspelt one.
const NAMES_COMPARED: usize = 100_000;

/// One end of a link.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Object(Handle),
    /// An index into the names that were used before they were given.
    Forward(u32),
    /// An index into the external objects.
    External(u32),
}

/// What an item is to the object that holds it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LinkKind {
    Component,
    Aggregate,
    Associate,
    MutualAssociate,
}

pub(super) struct PendingLink {
    pub from: Handle,
    pub to: Target,
    pub link: Option<Target>,
    pub kind: LinkKind,
}

#[derive(Default)]
pub(super) struct Assembly<'t> {
    pub mistakes: Mistakes<'t>,
    /// Whether a syntax error may have hidden a brace or an item.
    pub may_have_lost_structure: bool,
    text: &'t str,
    transmittal: Transmittal,
    starts: Vec<usize>,
    faults: Vec<Fault>,
    /// A cache of class names, as this file spells them.
    classes: FxHashMap<&'t str, Class>,
    /// In the order of the file, to be suggested for misspelt ones.
    names: Vec<&'t str>,
    forward: Vec<&'t str>,
    /// Names in text that was skipped after a syntax error. A use of one is not reported as
    /// unknown.
    maybe_skipped_names: HashSet<&'t str>,
    externals: HashMap<External, u32>,
    entries: Vec<PendingLink>,
    bulk: BTreeMap<Handle, Vec<bulk::BulkItem<'t>>>,
    packed: Vec<u8>,
}

/// All that a text without mistakes gives.
pub(super) struct Assembled {
    pub transmittal: Transmittal,
    pub starts: Vec<usize>,
    pub faults: Vec<Fault>,
}

impl<'t> Assembly<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn set_urn(&mut self, place: &'t str, urn: String) {
        if self.transmittal.urn.replace(urn).is_some() {
            self.mistakes.add(place, "the URN is given twice");
        }
    }

    /// `holder` is given for a link object: the object in whose item it stands.
    pub fn add_object(&mut self, mut head: Head<'t>, holder: Option<Handle>) -> Handle {
        let handle = self.add_unreadable(head.class);
        if let Some(class) = self.class(head.class) {
            let mut packed = std::mem::take(&mut self.packed);
            let is_sound = self.pack(class, &mut head, holder, &mut packed).is_some();
            self.define(handle, head.class, class, is_sound.then_some(&packed));
            self.packed = packed;
        }
        if let Some(name) = head.name {
            match self.transmittal.name(handle, name) {
                Ok(()) => self.names.push(name),
                Err(first) => self.taken(name, "name", first),
            }
        }
        for (label, place) in head.labels {
            match self.transmittal.labels.entry(label) {
                btree_map::Entry::Vacant(label) => _ = label.insert(handle),
                btree_map::Entry::Occupied(label) => {
                    let first = *label.get();
                    self.taken(place, "label", first);
                }
            }
        }
        handle
    }

    /// Adds an object without a name or label, whose head starts `input`.
    pub fn add_packed(&mut self, input: &'t str, class: Class, packed: &[u8]) -> Handle {
        let handle = self.add_unreadable(input);
        self.define(handle, input, class, Some(packed));
        handle
    }

    /// Takes the next handle, for an object that starts at `place`.
    pub fn add_unreadable(&mut self, place: &'t str) -> Handle {
        if let Err(past) = limits::OBJECTS.admit(self.starts.len() + 1) {
            self.mistakes.add(&place[..0], format!("the file has {past}"));
        }
        self.starts.push(self.text.offset(place));
        self.transmittal.add_node(Occupant::Unreadable)
    }

    pub fn add_entry(&mut self, entry: PendingLink) {
        self.entries.push(entry);
    }

    pub fn add_bulk(&mut self, owner: Handle, item: bulk::BulkItem<'t>) {
        self.bulk.entry(owner).or_default().push(item);
    }

    pub fn excuse(&mut self, name: &'t str) {
        self.maybe_skipped_names.insert(name);
    }

    pub fn target(&mut self, reference: Reference<'t>) -> Target {
        match reference {
            Reference::Name(name) => match self.transmittal.naming.parse(name) {
                Some(handle) => Target::Object(handle),
                None => {
                    self.forward.push(name);
                    Target::Forward(self.forward.len() as u32 - 1)
                }
            },
            Reference::External(external) => {
                let next = self.externals.len() as u32;
                Target::External(*self.externals.entry(external).or_insert(next))
            }
        }
    }

    fn class(&mut self, spelling: &'t str) -> Option<Class> {
        if let Some(&class) = self.classes.get(spelling) {
            return Some(class);
        }
        let class = brief(spelling).parse::<Class>();
        let class =
            class.map_err(|unknown| self.mistakes.add(spelling, unknown.to_string())).ok()?;
        self.classes.insert(spelling, class);
        Some(class)
    }

    fn pack(
        &mut self,
        class: Class,
        head: &mut Head<'t>,
        holder: Option<Handle>,
        packed: &mut Vec<u8>,
    ) -> Option<()> {
        let attribute = match holder.map(|holder| self.transmittal.object(holder)) {
            // The object that holds this State Data has a mistake, so the attribute that gives its
            // label a meaning is unknown.
            Some(None) if class == Class::StateData => return None,
            holder => holder.flatten().and_then(|holder| holder.attribute_for(class)),
        };
        fields::pack(class, attribute, head, packed, &mut self.mistakes)
    }

    /// Without `packed` fields, the object stays unreadable.
    #[inline]
    fn define(&mut self, object: Handle, start: &'t str, class: Class, packed: Option<&[u8]>) {
        match packed.map(|packed| self.transmittal.store_fields(packed)) {
            Some(Some(at)) => {
                self.transmittal
                    .set_node(object, Occupant::Object { class, lost: Lost::NOTHING, at });
            }
            Some(None) => {
                let problem = "the fields up to here are past the limit of 16 GiB";
                self.mistakes.add(class_name(start).1, problem);
            }
            None => {}
        }
        if class.is_abstract() {
            self.faults.push(Fault::AbstractClass { object });
        }
    }

    #[cold]
    fn taken(&mut self, place: &'t str, what: &str, first: Handle) {
        let line = 1 + self.text[..self.starts[first.index()]].matches('\n').count();
        self.mistakes.add(place, format!("the object on line {line} has this {what} already"));
    }

    pub fn finish(mut self) -> Result<Assembled, Mistakes<'t>> {
        // Reading stopped early, so a name that seems unknown may be defined in the unread text.
        if self.mistakes.is_full() {
            return Err(self.mistakes);
        }
        let forward = self.resolve_names();
        self.link(&forward);
        for (owner, items) in std::mem::take(&mut self.bulk) {
            let owner = self.transmittal.object(owner);
            // A component with a mistake in it may be the Axis that gives the size.
            let is_whole = |owner: &Object| {
                let mut components = owner.list(Role::Component);
                components.all(|(handle, _)| self.transmittal.node(handle) != Occupant::Unreadable)
            };
            let Some(owner) = owner.filter(|it| !self.may_have_lost_structure && is_whole(it))
            else {
                continue;
            };
            if let Some(bulk) = bulk::assemble(owner, &items, &mut self.mistakes) {
                self.transmittal.set_bulk(owner.handle(), Arc::new(bulk));
            }
        }
        let Self { mistakes, mut transmittal, starts, faults, .. } = self;
        transmittal.root = Some(Handle(0));
        if mistakes.is_empty() {
            Ok(Assembled { transmittal, starts, faults })
        } else {
            Err(mistakes)
        }
    }

    /// What each forward reference means. An unknown name is reported where it is first used.
    fn resolve_names(&mut self) -> Vec<Handle> {
        let mut resolve = |&name: &&'t str| {
            self.transmittal.naming.parse(name).unwrap_or_else(|| {
                if self.maybe_skipped_names.insert(name) && !self.mistakes.is_full() {
                    let known = self.names.iter().take(NAMES_COMPARED);
                    let suggestion = DidYouMean::among(known, name);
                    self.mistakes
                        .add(name, format!("no object is named {:?}{suggestion}", brief(name)));
                }
                self.transmittal.add_node(Occupant::Unreadable)
            })
        };
        self.forward.iter().map(&mut resolve).collect()
    }

    fn link(&mut self, forward: &[Handle]) {
        // External objects come last, so that an object's handle is its ordinal in the file.
        let first_external = self.transmittal.handle_count();
        let mut externals: Vec<_> = self.externals.drain().collect();
        externals.sort_unstable_by_key(|&(_, index)| index);
        for (external, _) in externals {
            self.transmittal.add_external(external);
        }
        let handle = |target| match target {
            Target::Object(handle) => handle,
            Target::Forward(index) => forward[index as usize],
            Target::External(index) => Handle(first_external + index),
        };
        let mut answers = Vec::new();
        for PendingLink { from, to, link, kind } in std::mem::take(&mut self.entries) {
            let (to, link) = (handle(to), link.map(handle));
            let (from, to, edge) = match kind {
                LinkKind::Component => (from, to, Edge::composition(link)),
                LinkKind::Aggregate => (to, from, Edge::composition(link)),
                LinkKind::Associate | LinkKind::MutualAssociate => {
                    (from, to, Edge::association(link))
                }
            };
            self.transmittal.add_edge(from, to, edge);
            // The other end of an external association is in the other transmittal.
            if kind == LinkKind::MutualAssociate && to.0 < first_external {
                answers.push((to, from, edge));
            }
        }
        for (from, to, edge) in answers {
            self.transmittal.add_edge(from, to, edge);
        }
    }
}
