//! The attributes that are in effect at the end of one path.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::{ATTRIBUTES, HandsDown, lent_link};
use crate::graph::{Handle, Object};
use crate::scene::expression::Variables;
use crate::scene::{BranchId, Path, QualifiedClassification, Scene};
use crate::schema::Class;

/// The attributes that a branch hands down, once they have been asked for.
pub(in crate::scene) type HandedDown = OnceLock<Box<[Handle]>>;

/// What an attribute speaks of. A nearer attribute replaces those with the same subject.
#[derive(PartialEq, Eq, Hash)]
enum Subject<'a> {
    Class(Class),
    /// With the packed `meaning`.
    Property(Class, &'a [u8]),
    Table(QualifiedClassification<'a>),
    /// It is too damaged to compare, or is a table without a classification.
    Itself(Object<'a>),
}

impl<'a> Scene<'a> {
    /// The attributes that hold for a primitive on a path, the nearest first.
    pub(crate) fn attributes(&self, path: Path<'a>) -> Vec<Object<'a>> {
        self.attributes_below(path.branch, path.primitive)
    }

    /// Likewise, for any primitive of a branch.
    pub(in crate::scene) fn attributes_below(
        &self,
        branch: BranchId,
        primitive: Object<'a>,
    ) -> Vec<Object<'a>> {
        let mut found = self.stated_by(primitive, &self.placement(branch).variables);
        self.inherit(&mut found, primitive, branch);
        found.attributes
    }

    /// Likewise, for a branch's own object.
    pub(in crate::scene) fn attributes_at(&self, branch: BranchId) -> Vec<Object<'a>> {
        self.gather(branch, |_| true)
    }

    /// Likewise, for an object that inherits nothing.
    pub(in crate::scene) fn own_attributes(
        &self,
        object: Object<'a>,
        variables: &Variables,
    ) -> Vec<Object<'a>> {
        self.stated_by(object, variables).attributes
    }

    fn stated_by(&self, owner: Object<'a>, variables: &Variables) -> Found<'a> {
        let mut found = Found::default();
        self.appearances().stated(owner, variables).sources().for_each(|source| found.add(source));
        found
    }

    fn inherit(&self, found: &mut Found<'a>, heir: Object<'a>, from: BranchId) {
        if found.cross(heir, self.branch(from).object) {
            let handed_down = self.handed_down(from).iter();
            found.add(handed_down.filter_map(|&it| self.transmittal().object(it)));
        }
    }

    /// What is in effect at a branch, of whose object's own attributes only some may count.
    fn gather(&self, id: BranchId, counts: fn(Object<'_>) -> bool) -> Vec<Object<'a>> {
        let (branch, mut found) = (self.branch(id), Found::default());
        let variables = &self.placement(self.standing(id)).variables;
        let state = |found: &mut Found<'a>, owner, counts: fn(Object<'_>) -> bool| {
            let stated = self.appearances().stated(owner, variables);
            stated.sources().for_each(|it| found.add(it.filter(|&it| counts(it))));
        };
        state(&mut found, branch.object, counts);
        let mut heir = branch.object;
        if let Some(primitive) = self.enclosing_primitive(branch) {
            found.cross(heir, primitive);
            state(&mut found, primitive, is_handed_down);
            heir = primitive;
        }
        if let Some(parent) = branch.parent {
            self.inherit(&mut found, heir, parent);
        }
        found.attributes
    }

    /// It is kept, since finding it passes every component of an aggregate, however many.
    fn handed_down(&self, branch: BranchId) -> &[Handle] {
        let known =
            self.handed_down.get_or_init(|| self.branches().map(|_| OnceLock::new()).collect());
        let find = |branch: BranchId| {
            known[branch as usize].get_or_init(|| {
                self.gather(branch, is_handed_down).into_iter().map(Object::handle).collect()
            })
        };
        // Working from the top down, each finds its parent's ready, so nothing recurses further.
        let above = std::iter::successors(self.branch(branch).parent, |&it| self.branch(it).parent);
        let unknown = above.take_while(|&it| {
            known[it as usize].get().is_none()
                && HandsDown::of(self.branch(it).object) != HandsDown::Nothing
        });
        for ancestor in Vec::from_iter(unknown).into_iter().rev() {
            find(ancestor);
        }
        find(branch)
    }
}

/// What a walk towards the root has found so far.
#[derive(Default)]
struct Found<'a> {
    attributes: Vec<Object<'a>>,
    settled: FxHashSet<Subject<'a>>,
}

impl<'a> Found<'a> {
    /// Attributes of one source do not replace each other.
    fn add(&mut self, source: impl Iterator<Item = Object<'a>>) {
        let start = self.attributes.len();
        self.attributes.extend(source.filter(|&it| !self.settled.contains(&Subject::of(it))));
        self.settled.extend(self.attributes[start..].iter().copied().map(Subject::of));
    }

    /// Steps from `owner` to its parent, if that hands anything down.
    fn cross(&mut self, owner: Object<'a>, parent: Object<'a>) -> bool {
        self.add(lent_link(parent, owner).into_iter().filter(|&it| is_handed_down(it)));
        let hands_down = HandsDown::of(parent);
        if hands_down == HandsDown::AllButClassification {
            self.settled.insert(Subject::Class(Class::ClassificationData));
        }
        hands_down != HandsDown::Nothing
    }
}

impl<'a> Subject<'a> {
    fn of(attribute: Object<'a>) -> Self {
        let of_table = |table: Object<'a>| {
            QualifiedClassification::of(table.component(Class::ClassificationData)?)
                .map(Self::Table)
        };
        let subject = match attribute.class() {
            class @ (Class::PropertyValue | Class::PropertyDescription) => {
                attribute.field("meaning").map(|meaning| Self::Property(class, meaning.packed()))
            }
            Class::PropertyTable => of_table(attribute),
            Class::PropertyTableReference => {
                attribute.associate(Class::PropertyTable).and_then(of_table)
            }
            _ => ATTRIBUTES.into_iter().find(|&class| attribute.is_a(class)).map(Self::Class),
        };
        subject.unwrap_or(Self::Itself(attribute))
    }
}

/// A Property says itself whether it is inherited.
fn is_handed_down(attribute: Object<'_>) -> bool {
    !attribute.is_a(Class::Property) || attribute.is_set("apply_property_inheritance")
}
