//! Which Model or Environment Root each object lies in.

use super::INSTANCES;
use crate::graph::{Handle, Transmittal};
use crate::lint::by_handle::ByHandle;
use crate::lint::rules::prelude::*;
use crate::schema::{ClassSet, Role};

/// An object that several trees share counts as being in the first.
pub(in crate::lint) struct Trees<'a> {
    trees: Vec<Tree<'a>>,
    /// An index into `trees`, or else `exemption`.
    of_handle: ByHandle,
    exemption: usize,
    /// The topmost objects that a tree shares with an earlier one, each with the later tree's
    /// owner.
    pub(super) shared: Vec<(Object<'a>, Object<'a>)>,
    /// The classes that the transmittal's own root reaches.
    pub(super) classes: ClassSet,
}

/// A Model or Environment Root, with its components and link objects at any depth.
pub(super) struct Tree<'a> {
    pub owner: Object<'a>,
    /// The classes in it, leaving out objects of linked transmittals.
    pub classes: ClassSet,
    /// Only a Model's are listed.
    pub instances: Vec<Object<'a>>,
    pub template: Option<Object<'a>>,
    /// Whether an object is in it and in another tree too.
    pub overlaps: bool,
    /// Whether it may hold more than `classes` says.
    pub is_partial: bool,
}

impl Tree<'_> {
    pub fn is_model(&self) -> bool {
        self.owner.class() == Class::Model
    }
}

impl<'a> Trees<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        let transmittal = context.transmittal();
        let is_reached = |object: &Object<'_>| context.reach().contains(object.handle());
        let is_in_use = |&class: &Class| {
            let mut objects = transmittal.objects_where(|other| other == class);
            objects.any(|object| transmittal.is_own(object.handle()) && is_reached(&object))
        };
        let is_owner = |class| matches!(class, Class::Model | Class::EnvironmentRoot);
        let exemption = transmittal.objects_where(is_owner).count();
        let mut trees = Self {
            trees: Vec::new(),
            of_handle: ByHandle::new(transmittal, exemption + 1),
            exemption,
            shared: Vec::new(),
            classes: transmittal.classes().iter().filter(is_in_use).collect(),
        };
        let mut owners = Vec::new();
        let tops = [Class::Model, Class::EnvironmentRoot, Class::Symbol, Class::DataTableLibrary];
        let tops = transmittal.objects_where(|class| tops.contains(&class));
        for object in tops.filter(|it| is_reached(it) || !transmittal.is_own(it.handle())) {
            match object.class() {
                Class::Model | Class::EnvironmentRoot => owners.push(object),
                Class::Symbol => trees.exempt(object),
                Class::DataTableLibrary => {
                    object.components_of(Class::PropertyGrid).for_each(|grid| trees.exempt(grid));
                }
                _ => {}
            }
        }
        owners.into_iter().for_each(|owner| trees.grow(owner, transmittal));
        trees
    }

    pub(super) fn all(&self) -> &[Tree<'a>] {
        &self.trees
    }

    pub(super) fn of(&self, object: Object<'_>) -> Option<&Tree<'a>> {
        self.trees.get(self.of_handle.get(object.handle())?)
    }

    /// Whether it is at or below a Symbol or a library's Property Grid, which any tree may use.
    pub(super) fn is_exempt(&self, object: Object<'_>) -> bool {
        self.of_handle.get(object.handle()) == Some(self.exemption)
    }

    fn exempt(&mut self, top: Object<'a>) {
        let mut stack = vec![top];
        while let Some(object) = stack.pop() {
            if !self.is_exempt(object) {
                self.of_handle.set(object.handle(), self.exemption);
                stack.extend(below(object).filter_map(|it| top.transmittal().object(it)));
            }
        }
    }

    fn grow(&mut self, owner: Object<'a>, transmittal: &'a Transmittal) {
        let index = self.trees.len();
        let (classes, instances) = Default::default();
        let template = owner.component(Class::InterfaceTemplate);
        let mut tree =
            Tree { owner, classes, instances, template, overlaps: false, is_partial: false };
        self.of_handle.set(owner.handle(), index);
        let mut stack = vec![owner];
        while let Some(parent) = stack.pop() {
            tree.is_partial |= parent.lost_some(Role::Component);
            if tree.is_model() && INSTANCES.contains(&parent.class()) {
                tree.instances.push(parent);
            }
            for handle in below(parent) {
                let object = transmittal.object(handle);
                match object.filter(|_| transmittal.is_own(handle)) {
                    Some(own) => tree.classes.insert(own.class()),
                    None => tree.is_partial = true,
                }
                let Some(object) = object else { continue };
                match self.of_handle.get(handle) {
                    None => {
                        self.of_handle.set(handle, index);
                        stack.push(object);
                    }
                    Some(other) if other == index || other == self.exemption => {}
                    Some(other) => {
                        self.trees[other].overlaps = true;
                        (tree.overlaps, tree.is_partial) = (true, true);
                        // Sharing a published object is the only way for another transmittal to
                        // use it, so that is no fault.
                        let owners = [owner, self.trees[other].owner];
                        if owners.iter().all(|it| it.transmittal().is_own(it.handle())) {
                            self.shared.push((object, owner));
                        }
                    }
                }
            }
        }
        self.trees.push(tree);
    }
}

/// An object's components and their link objects.
#[inline]
pub(super) fn below(object: Object<'_>) -> impl Iterator<Item = Handle> {
    // `flat_map` would do, but is slower, and every object passes through here.
    let (mut entries, mut held) = (object.list(Role::Component), None);
    std::iter::from_fn(move || {
        held.take().or_else(|| {
            let (handle, edge) = entries.next()?;
            held = edge.link().and(Some(handle));
            edge.link().or(Some(handle))
        })
    })
}
