//! Walks a hierarchy depth first, without recursion, expanding each object once.

use serde::Serialize;

use crate::graph::{Handle, Object, Transmittal};
use crate::schema::Role;

/// Why an entry hangs from its parent.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Tie {
    Start,
    Component,
    /// It is only named here, and never expanded.
    Associate,
    /// It qualifies the relationship that led to its parent, and has its parent's depth.
    Link,
}

/// One place in the hierarchy.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub handle: Handle,
    pub parent: Option<Handle>,
    pub tie: Tie,
    pub depth: u32,
    /// The depth as drawn, where a link object takes a level too.
    pub indent: u32,
    /// Whether it is its parent's last.
    pub last: bool,
    /// For a link object, the object that lists its relationship.
    pub holder: Option<Handle>,
    /// The link object on the relationship that led here. It is the next entry.
    pub link: Option<Handle>,
}

impl Entry {
    fn without_parent(handle: Handle, tie: Tie) -> Self {
        Self {
            handle,
            parent: None,
            tie,
            depth: 0,
            indent: 0,
            last: true,
            holder: None,
            link: None,
        }
    }
}

/// An entry, and what the walk did there.
pub(super) struct Visit {
    pub entry: Entry,
    /// The object is shown in full at another entry.
    pub repeat: bool,
    /// Its components and associates that the depth limit hides.
    pub hidden: usize,
    pub has_children: bool,
}

impl Visit {
    /// For an object outside the walk, which is only named, as an associate is.
    pub fn naming(handle: Handle) -> Self {
        let entry = Entry::without_parent(handle, Tie::Associate);
        Self { entry, repeat: false, hidden: 0, has_children: false }
    }
}

/// How many levels below a start each object is, by its shortest path.
pub(super) struct Depths {
    /// By handle: the depth plus one, or 0 for an object that is not below the start.
    levels: Vec<u32>,
    /// How many objects have each depth.
    counts: Vec<usize>,
}

impl Depths {
    pub fn below(start: Object) -> Self {
        let transmittal = start.transmittal();
        let mut levels = vec![0; transmittal.handle_count() as usize];
        levels[start.handle().index()] = 1;
        let (mut counts, mut frontier) = (Vec::new(), vec![start.handle()]);
        while !frontier.is_empty() {
            counts.push(frontier.len());
            let level = std::mem::take(&mut frontier);
            for object in level.into_iter().filter_map(|handle| transmittal.object(handle)) {
                let parts = listed(object).flat_map(|(tie, handle, link)| {
                    [(tie == Tie::Component).then_some(handle), link]
                });
                for part in parts.flatten().filter(|&part| transmittal.object(part).is_some()) {
                    if levels[part.index()] == 0 {
                        levels[part.index()] = counts.len() as u32 + 1;
                        frontier.push(part);
                    }
                }
            }
        }
        Self { levels, counts }
    }

    pub fn contains(&self, object: Object) -> bool {
        self.levels[object.handle().index()] != 0
    }

    /// The objects that are at most `limit` levels down, the start included.
    pub fn within(&self, limit: Option<u32>) -> usize {
        let levels = limit.map_or(usize::MAX, |limit| (limit as usize).saturating_add(1));
        self.counts.iter().take(levels).sum()
    }
}

pub(super) struct Walk<'a> {
    transmittal: &'a Transmittal,
    limit: Option<u32>,
    depths: &'a Depths,
    expanded: Vec<bool>,
    pending: Vec<Entry>,
}

impl<'a> Walk<'a> {
    pub fn new(start: Object<'a>, limit: Option<u32>, depths: &'a Depths) -> Self {
        let transmittal = start.transmittal();
        let first = Entry::without_parent(start.handle(), Tie::Start);
        let expanded = vec![false; depths.levels.len()];
        Self { transmittal, limit, depths, expanded, pending: vec![first] }
    }

    /// Under a limit an object is expanded where it is nearest the start, so that the limit hides
    /// nothing that some path reaches within it.
    fn claim(&mut self, entry: Entry) -> bool {
        let index = entry.handle.index();
        let nearest = self.limit.is_none() || self.depths.levels[index] == entry.depth + 1;
        nearest && !std::mem::replace(&mut self.expanded[index], true)
    }
}

impl Iterator for Walk<'_> {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        let entry = self.pending.pop()?;
        let object = self.transmittal.object(entry.handle).filter(|_| entry.tie != Tie::Associate);
        let repeat = object.is_some() && !self.claim(entry);
        let lists = object.filter(|_| !repeat).into_iter().flat_map(listed);

        let (parent, indent) = (Some(entry.handle), entry.indent + 1);
        let child = |depth, (tie, handle, link)| Entry {
            handle,
            parent,
            tie,
            depth,
            indent,
            last: false,
            holder: entry.parent.filter(|_| tie == Tie::Link),
            link,
        };
        let (before, mut hidden) = (self.pending.len(), 0);
        if self.limit == Some(entry.depth) {
            hidden = lists.count();
        } else {
            self.pending.extend(lists.map(|listed| child(entry.depth + 1, listed)));
        }
        self.pending.extend(entry.link.map(|link| child(entry.depth, (Tie::Link, link, None))));
        let has_children = self.pending.get_mut(before).map(|last| last.last = true).is_some();
        Some(Visit { entry, repeat, hidden, has_children })
    }
}

/// An object's components and then its associates, with their link objects, last first.
fn listed(object: Object) -> impl Iterator<Item = (Tie, Handle, Option<Handle>)> {
    let list = |role, tie| object.list(role).map(move |(handle, edge)| (tie, handle, edge.link()));
    list(Role::Associate, Tie::Associate).chain(list(Role::Component, Tie::Component))
}
