//! The attributes that are in effect at the end of one path.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::{ATTRIBUTES, HandsDown, lent_link};
use crate::graph::{Handle, Object};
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
        let mut found = Found::default();
        let stated =
            self.appearances().stated(path.primitive, &self.placement(path.branch).variables);
        stated.sources().for_each(|source| found.add(source));
        if found.cross(path.primitive, self.branch(path.branch).object) {
            let handed_down = self.handed_down(path.branch).iter();
            found.add(handed_down.filter_map(|&it| self.transmittal().object(it)));
        }
        found.attributes
    }

    /// It is kept, since finding it passes every component of an aggregate, however many.
    fn handed_down(&self, branch: BranchId) -> &[Handle] {
        let known = self
            .handed_down
            .get_or_init(|| self.branches().iter().map(|_| OnceLock::new()).collect());
        known[branch as usize].get_or_init(|| {
            let owners = self.ancestry(branch).flat_map(|branch| {
                let variables = &self.placement_of(branch).variables;
                [Some(branch.object), self.enclosing_primitive(branch)]
                    .into_iter()
                    .flatten()
                    .map(move |it| (it, variables))
            });
            let (mut owners, mut found) = (owners.peekable(), Found::default());
            while let Some((owner, variables)) = owners.next() {
                let stated = self.appearances().stated(owner, variables);
                stated.sources().for_each(|it| found.add(it.filter(|&it| is_handed_down(it))));
                if !owners.peek().is_some_and(|&(parent, _)| found.cross(owner, parent)) {
                    break;
                }
            }
            found.attributes.into_iter().map(Object::handle).collect()
        })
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
