//! One of the two transmittals, as a forest in an order that content alone decides.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Place;
use super::likeness::Likeness;
use crate::graph::{Canonical, Document, End, Handle, Object, Relation, Transmittal};
use crate::schema::{Class, Role};

/// A path shows no more than its last steps, or a deep chain's report would be quadratic.
const PATH_STEPS: usize = 24;

/// A longer name is left out of a path.
const NAME_BYTES: usize = 60;

pub(super) const ROLES: [Role; 3] = [Role::Component, Role::Associate, Role::Aggregate];

pub(super) struct Side<'a> {
    pub document: &'a Document,
    pub damage: Vec<String>,
    /// The objects that head a tree of the forest.
    pub tops: Vec<Handle>,
    /// Every object, each before its parts.
    pub preorder: Vec<Handle>,
    /// Every object, each after its parts unless they form a cycle.
    pub postorder: Vec<Handle>,
    profiles: Vec<Profile>,
    likenesses: OnceLock<Vec<Likeness>>,
}

/// An object's digests, and its place in the forest.
#[derive(Clone, Copy, Default)]
pub(super) struct Profile {
    /// A digest of its class, fields and bulk data.
    pub own: u64,
    /// A digest of those and everything below it.
    pub digest: u64,
    /// The first object that has it as a component or link object.
    pub parent: Option<Handle>,
    /// Its index in [`Side::preorder`].
    pub position: u32,
    /// How often it is a component.
    pub uses: u32,
    /// Its number among its parent's parts of its class, from 1; 0 if it is the only one.
    ordinal: u32,
    seen: bool,
}

impl<'a> Side<'a> {
    pub fn new(document: &'a Document) -> Self {
        let transmittal = document.transmittal();
        let mut side = Self {
            document,
            // The graph drops or completes a broken link, so it would pass for a sound one.
            damage: (document.damage().chain(document.broken_links().map(|(_, cause)| cause)))
                .chain(damaged_bulk(transmittal))
                .collect(),
            tops: Vec::new(),
            preorder: Vec::new(),
            postorder: Vec::new(),
            profiles: vec![Profile::default(); transmittal.handle_count() as usize],
            likenesses: OnceLock::new(),
        };
        side.build_forest();
        side.digest_objects();
        side.digest_trees();
        side
    }

    pub fn transmittal(&self) -> &'a Transmittal {
        self.document.transmittal()
    }

    pub fn object(&self, handle: Handle) -> Object<'a> {
        self.transmittal().object(handle).expect("the forest holds only objects")
    }

    pub fn profile(&self, object: Object<'_>) -> &Profile {
        &self.profiles[object.handle().index()]
    }

    pub fn digest(&self, end: End<'_>) -> u64 {
        match end {
            End::Object(object) => self.profile(object).digest,
            End::External(external) => digest(external),
        }
    }

    /// Most comparisons never ask, so these are worked out at the first call.
    pub fn likeness(&self, object: Object<'_>) -> &Likeness {
        &self.likenesses.get_or_init(|| Likeness::of_all(self))[object.handle().index()]
    }

    /// A list of `object`. A local aggregate is the other end of a component, so only external
    /// ones are listed; their stored order is no content.
    pub fn list(&self, object: Object<'a>, role: Role) -> SmallVec<[Relation<'a>; 8]> {
        let mut list: SmallVec<[Relation<'_>; 8]> = stored(object, role).collect();
        list.reverse();
        if role == Role::Aggregate {
            list.sort_by_key(|entry| (self.digest(entry.to), entry.link.map(|l| self.digest(l))));
        }
        list
    }

    pub fn place(&self, object: Object<'a>) -> Place<'a> {
        let parent = |object: &Object<'a>| Some(self.object(self.profile(*object).parent?));
        let mut ancestry = std::iter::successors(Some(object), parent);
        let mut steps = Vec::new();
        for step in ancestry.by_ref().take(PATH_STEPS) {
            let profile = self.profile(step);
            match profile.parent {
                Some(_) => steps.push(self.step(step)),
                None if Some(step) == self.transmittal().root() => steps.push(String::new()),
                None => steps.extend([self.step(step), "(detached)".into()]),
            }
        }
        steps.extend(ancestry.next().map(|_| "…".into()));
        steps.reverse();
        let path = if steps == [""] { "/".into() } else { steps.join("/") };
        Place {
            object,
            id: object.id(),
            class: object.class(),
            path,
            uses: self.profile(object).uses,
        }
    }

    fn step(&self, object: Object<'_>) -> String {
        let mut step = object.class().name().to_owned();
        if let ordinal @ 1.. = self.profile(object).ordinal {
            step += &format!("[{ordinal}]");
        }
        let name = object.field("name").and_then(|name| name.as_bytes()).unwrap_or_default();
        if (1..=NAME_BYTES).contains(&name.len()) {
            step += &format!(" {:?}", String::from_utf8_lossy(name));
        }
        step
    }

    fn build_forest(&mut self) {
        let transmittal = self.transmittal();
        for (from, to, edge) in transmittal.edges() {
            if !edge.is_association() && transmittal.object(from).is_some() {
                self.profiles[to.index()].uses += 1;
            }
        }
        let last = Class::all().map(|class| class as usize).max().unwrap_or_default();
        let mut counts = vec![[0; 2]; last + 1];
        for top in Canonical::new(transmittal).tops {
            let top = self.object(top);
            if !self.profile(top).seen {
                self.tops.push(top.handle());
                self.walk_tree(top, &mut counts);
            }
        }
    }

    /// `counts` is scratch space: by class, how many parts an object has and how many are left.
    fn walk_tree(&mut self, top: Object<'a>, counts: &mut [[u32; 2]]) {
        enum Step<'a> {
            Enter { object: Object<'a>, parent: Option<Handle>, ordinal: u32 },
            Leave(Handle),
        }
        let mut stack = vec![Step::Enter { object: top, parent: None, ordinal: 0 }];
        while let Some(step) = stack.pop() {
            let (object, parent, ordinal) = match step {
                Step::Enter { object, .. } if self.profile(object).seen => continue,
                Step::Enter { object, parent, ordinal } => (object, parent, ordinal),
                Step::Leave(handle) => {
                    self.postorder.push(handle);
                    continue;
                }
            };
            let (handle, position) = (object.handle(), self.preorder.len() as u32);
            let profile = &mut self.profiles[handle.index()];
            *profile = Profile { parent, ordinal, position, seen: true, ..*profile };
            self.preorder.push(handle);
            stack.push(Step::Leave(handle));

            let parts: SmallVec<[_; 8]> = parts_backward(object).collect();
            parts.iter().for_each(|part| counts[part.class() as usize] = [0; 2]);
            for part in &parts {
                counts[part.class() as usize].iter_mut().for_each(|count| *count += 1);
            }
            for object in parts {
                let [all, left] = &mut counts[object.class() as usize];
                let ordinal = if *all == 1 { 0 } else { *left };
                *left -= 1;
                stack.push(Step::Enter { object, parent: Some(handle), ordinal });
            }
        }
    }

    fn digest_objects(&mut self) {
        let transmittal = self.transmittal();
        self.profiles.par_iter_mut().enumerate().with_min_len(1024).for_each(|(index, profile)| {
            profile.own = transmittal.object(Handle(index as u32)).map_or(0, Object::own_digest);
            profile.digest = profile.own;
        });
    }

    fn digest_trees(&mut self) {
        for &handle in &self.postorder {
            let object = self.object(handle);
            let mut tree = self.profile(object).own;
            for Relation { to, link } in stored(object, Role::Component) {
                tree = digest((tree, self.digest(to), link.map(|link| self.digest(link))));
            }
            // A change to a Model is no reason to stop recognising its instances.
            for associate in stored(object, Role::Associate).filter_map(|entry| entry.to.object()) {
                tree = digest((tree, self.profile(associate).own));
            }
            self.profiles[handle.index()].digest = tree;
        }
    }
}

pub(super) fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Its components and link objects, last first.
pub(super) fn parts_backward(object: Object<'_>) -> impl Iterator<Item = Object<'_>> {
    ROLES.into_iter().rev().flat_map(move |role| {
        let is_part = role == Role::Component;
        stored(object, role).flat_map(move |entry| {
            entry.to.object().filter(|_| is_part).into_iter().chain(entry.link_object())
        })
    })
}

/// [`Side::list`] in the graph's own order, last first.
fn stored(object: Object<'_>, role: Role) -> impl Iterator<Item = Relation<'_>> {
    let is_aggregate = role == Role::Aggregate;
    let may_have_any = !is_aggregate || object.transmittal().externals().next().is_some();
    let entries = object.relations_backward(role).take(if may_have_any { usize::MAX } else { 0 });
    entries.filter(move |entry| !is_aggregate || entry.to.object().is_none())
}

fn damaged_bulk(transmittal: &Transmittal) -> Vec<String> {
    let damage = |owner: Object<'_>| {
        Some(format!("the bulk data of {owner} is damaged: {}", owner.bulk().err()?))
    };
    transmittal.par_objects().filter_map(damage).collect()
}
