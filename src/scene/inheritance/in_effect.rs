//! The attributes that are in effect at the end of one path.

use rustc_hash::FxHashSet;

use super::{ATTRIBUTES, HandsDown, lent_link};
use crate::graph::Object;
use crate::scene::{Path, QualifiedClassification, Scene};
use crate::schema::Class;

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
        let above = self.ancestry(path.branch).flat_map(|branch| {
            let variables = &self.placement_of(branch).variables;
            [Some(branch.object), self.enclosing_primitive(branch)]
                .into_iter()
                .flatten()
                .map(move |it| (it, variables))
        });
        let own = (path.primitive, &self.placement(path.branch).variables);
        let mut owners = [own].into_iter().chain(above).peekable();

        let (mut found, mut settled) = (Vec::new(), FxHashSet::default());
        while let Some((owner, variables)) = owners.next() {
            let parent = owners.peek().map(|&(parent, _)| parent);
            let stated = self.appearances().stated(owner, variables);
            let link = parent.and_then(|parent| lent_link(parent, owner));
            let sources = stated.sources().map(Iterator::collect::<Vec<_>>);
            for mut source in sources.chain(link.map(|link| vec![link])) {
                source.retain(|&it| {
                    (owner == path.primitive || is_handed_down(it))
                        && !settled.contains(&Subject::of(it))
                });
                settled.extend(source.iter().copied().map(Subject::of));
                found.extend(source);
            }
            match parent.map_or(HandsDown::Nothing, HandsDown::of) {
                HandsDown::Nothing => break,
                HandsDown::AllButClassification => {
                    settled.insert(Subject::Class(Class::ClassificationData));
                }
                HandsDown::All => {}
            }
        }
        found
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
