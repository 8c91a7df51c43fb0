//! Which objects can be reached from the root, and by what way.

use crate::graph::{Document, Fault, Handle, Object};
use crate::schema::Role;

const UNREACHED: Handle = Handle(u32::MAX);

pub(super) struct Reach {
    /// For each handle, the object that led to it. A starting point leads to itself.
    parents: Vec<Handle>,
    /// Components that were met again. Every reachable cycle passes through one.
    pub rejoined: Vec<Handle>,
    /// Whether damage may hide the way to some objects.
    pub is_partial: bool,
}

impl Reach {
    pub fn of(document: &Document) -> Self {
        let transmittal = document.transmittal();
        let is_damage = |fault: &Fault| {
            matches!(fault, Fault::DamagedObject { .. } | Fault::DamagedPart { .. })
        };
        let mut reach = Self {
            parents: vec![UNREACHED; transmittal.handle_count() as usize],
            rejoined: Vec::new(),
            is_partial: document.faults.iter().any(is_damage),
        };
        let published = transmittal.published().map(|(_, object)| object);
        for start in transmittal.root().into_iter().chain(published) {
            reach.spread(start);
        }
        // A link object on a composition with an aggregate in another transmittal is in use, though
        // nothing here leads to it.
        let upward = transmittal.published().flat_map(|(_, object)| object.list(Role::Aggregate));
        let upward = upward.filter(|&(aggregate, _)| transmittal.external(aggregate).is_some());
        let twins = transmittal.links.crossings.iter().filter_map(|crossing| crossing.links[1]);
        let links = upward.filter_map(|(_, edge)| edge.link()).chain(twins);
        for link in links.filter(|&link| transmittal.is_own(link)) {
            transmittal.object(link).into_iter().for_each(|link| reach.spread(link));
        }
        if reach.is_partial {
            let orphans = transmittal.objects().filter(|object| object.lost_some(Role::Aggregate));
            orphans.for_each(|orphan| reach.spread(orphan));
        }
        reach
    }

    #[inline]
    pub fn contains(&self, handle: Handle) -> bool {
        self.parents[handle.index()] != UNREACHED
    }

    /// `object`, what led to it, and so on up to the root.
    pub fn ancestry<'a>(&self, object: Object<'a>) -> impl Iterator<Item = Object<'a>> {
        std::iter::successors(Some(object), |object| {
            let parent = self.parents[object.handle().index()];
            object.transmittal().object(parent).filter(|parent| parent != object)
        })
    }

    /// Associates and link objects wait until no component is left, so that the way to an object
    /// is through its aggregates whenever there is such a way.
    fn spread(&mut self, start: Object<'_>) {
        let transmittal = start.transmittal();
        let mut deferred = vec![(start.handle(), start.handle())];
        let mut below = Vec::new();
        while let Some((parent, handle)) = deferred.pop() {
            if self.enter(parent, handle) {
                below.extend(transmittal.object(handle));
            }
            while let Some(object) = below.pop() {
                let parent = object.handle();
                for (handle, edge) in object.list(Role::Component) {
                    deferred.extend(edge.link().map(|link| (parent, link)));
                    if self.enter(parent, handle) {
                        below.extend(transmittal.object(handle));
                    } else {
                        self.rejoined.push(handle);
                    }
                }
                for (handle, edge) in object.list(Role::Associate) {
                    let ends = edge.link().into_iter().chain([handle]);
                    deferred
                        .extend(ends.filter(|&end| !self.contains(end)).map(|end| (parent, end)));
                }
            }
        }
    }

    #[inline]
    fn enter(&mut self, parent: Handle, handle: Handle) -> bool {
        let is_new = !self.contains(handle);
        if is_new {
            self.parents[handle.index()] = parent;
        }
        is_new
    }
}
