//! Creates and changes transmittals, with the DRM's constraints enforced.
//!
//! An [`Editor`] refuses a wrong step at once and changes nothing. What can be judged only at the
//! end, a missing component, is refused by [`Editor::finish`]. Constraints that span many objects,
//! such as a true Transmittal Summary, are for [`lint`](crate::lint).
//!
//! ```
//! use sedris::Class;
//! use sedris::edit::{EditError, Editor, Fields};
//!
//! let mut editor = Editor::from(sedris::open("transmittals/minimal.drm")?.into_transmittal());
//! let lamp = editor.transmittal().objects().find(|o| o.is_a(Class::PositionalLight)).unwrap().handle();
//! editor.set(lamp, Fields::new().with("radius", 12.5))?;
//!
//! let negative = editor.set(lamp, Fields::new().with("radius", -1));
//! assert!(matches!(negative, Err(EditError::Field { .. })));
//! let second = editor.add(lamp, Class::DiffuseColour, Fields::new());
//! assert!(matches!(second, Err(EditError::Surplus { .. })));
//!
//! let transmittal = editor.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `tools/examples/lit_scene.rs` builds a scene from nothing and saves it.

mod bulk;
mod error;
mod fields;
mod links;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use self::error::{EditError, Unfinished};
pub use self::fields::Fields;
use crate::graph::{Handle, Lost, Object, Occupant, Transmittal};
use crate::schema::{Class, Role};
use crate::validate::relationships::{self, RelationshipFault};

/// A transmittal that is being changed. Objects are named by their [`Handle`]s, which never move.
#[derive(Clone, Debug)]
pub struct Editor {
    transmittal: Transmittal,
    /// The objects that were created or relinked. [`Self::finish`] checks only these, since faults
    /// elsewhere were in the file already.
    touched: BTreeSet<Handle>,
}

type Edited<T = ()> = Result<T, EditError>;

impl From<Transmittal> for Editor {
    fn from(transmittal: Transmittal) -> Self {
        Self { transmittal, touched: BTreeSet::new() }
    }
}

impl Editor {
    /// A transmittal with only a Transmittal Root, which has these fields. Returns that root too.
    ///
    /// # Errors
    /// If a field is unknown or has a bad value.
    pub fn new(root: Fields) -> Result<(Self, Handle), EditError> {
        let mut editor = Self::from(Transmittal::default());
        let root = editor.create(Class::TransmittalRoot, root)?;
        editor.transmittal.root = Some(root);
        Ok((editor, root))
    }

    /// The transmittal as it stands.
    pub fn transmittal(&self) -> &Transmittal {
        &self.transmittal
    }

    /// Creates an object that nothing lists yet, such as a link object.
    ///
    /// # Errors
    /// If the class is abstract, or a field is unknown, missing or has a bad value.
    pub fn create(&mut self, class: Class, fields: Fields) -> Result<Handle, EditError> {
        self.create_within(None, class, fields)
    }

    /// Creates an object as the last component of `aggregate`.
    ///
    /// # Errors
    /// As for [`Self::create`] and [`Self::attach`].
    pub fn add(
        &mut self,
        aggregate: Handle,
        class: Class,
        fields: Fields,
    ) -> Result<Handle, EditError> {
        let component = self.create_within(Some(aggregate), class, fields)?;
        self.attach(aggregate, component, None)
            .inspect_err(|_| self.transmittal.delete(component))?;
        Ok(component)
    }

    /// Changes the given fields of an object, and keeps the others.
    ///
    /// # Errors
    /// If a field is unknown, or the object would have a bad value that it does not have now.
    pub fn set(&mut self, object: Handle, fields: Fields) -> Result<(), EditError> {
        let old = self.object(object)?;
        let (class, packed) = (old.class(), fields.pack_over(old)?);
        let at = self.transmittal.store_fields(&packed).ok_or(EditError::Full)?;
        self.transmittal.set_fields(object, at);
        // A table's cells and an image's texels must still fit it.
        if class.is_a(Class::Axis) || class == Class::TablePropertyDescription {
            let tables: Vec<_> = self.object(object)?.aggregates().map(Object::handle).collect();
            self.touched.extend(tables);
        } else if self.object(object)?.has_bulk() {
            self.touched.insert(object);
        }
        Ok(())
    }

    /// Deletes an object, with its labels and associations, and with the components and link
    /// objects that nothing else uses. Where an object of a link class is among them, that takes
    /// a pass over all the transmittal's links.
    ///
    /// # Errors
    /// If it is the root, does not exist, or is the link object of a relationship that needs one.
    pub fn remove(&mut self, object: Handle) -> Result<(), EditError> {
        self.refuse_needed_link(self.object(object)?)?;
        if Some(object) == self.transmittal.root {
            return Err(EditError::Root);
        }
        let (mut doomed, mut links) = (vec![object], BTreeSet::new());
        while !doomed.is_empty() {
            while let Some(next) = doomed.pop() {
                let Some(object) = self.transmittal.object(next) else { continue };
                let components: Vec<_> =
                    object.components().map(|it| (it.handle(), it.class().is_link())).collect();
                let neighbours =
                    object.aggregates().chain(object.associates()).chain(object.referrers());
                self.touched.extend(neighbours.map(Object::handle));
                links.extend(self.transmittal.links_at(next));
                self.transmittal.delete(next);
                for (component, may_be_link) in components {
                    self.touched.insert(component);
                    match self.is_loose(component) {
                        true if may_be_link => _ = links.insert(component),
                        true => doomed.push(component),
                        false => {}
                    }
                }
            }
            // A link object does not know who uses it, so only a pass over all links can tell.
            if !links.is_empty() {
                self.transmittal
                    .edges()
                    .filter_map(|(_, _, edge)| edge.link())
                    .for_each(|used| _ = links.remove(&used));
                doomed.extend(
                    std::mem::take(&mut links).into_iter().filter(|&link| self.is_loose(link)),
                );
            }
        }
        Ok(())
    }

    /// Sets the URN by which other transmittals refer to this one.
    ///
    /// # Errors
    /// If it is not like `urn:x-sedris:authority:name`.
    pub fn set_urn(&mut self, urn: &str) -> Result<(), EditError> {
        if !crate::validate::fields::is_urn(urn.as_bytes()) || urn.len() > 255 {
            return Err(EditError::Urn(urn.into()));
        }
        self.transmittal.urn = Some(urn.into());
        Ok(())
    }

    /// Lets other transmittals refer to an object by `label`.
    ///
    /// # Errors
    /// If the label is malformed or taken, or the object's class may not be published.
    pub fn publish(&mut self, object: Handle, label: &str) -> Result<(), EditError> {
        let class = self.object(object)?.class();
        let is_word = label.starts_with(|first: char| first.is_ascii_alphabetic())
            && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let problem = match self.transmittal.labels.get(label) {
            _ if !is_word => {
                "it must be an ASCII letter, then letters, digits and underscores".into()
            }
            _ if !class.is_publishable() => format!("a {class} may not be published"),
            Some(&other) if other != object => {
                format!("it names {} already", self.transmittal.id(other))
            }
            _ => return Ok(_ = self.transmittal.labels.insert(label.into(), object)),
        };
        Err(EditError::Label { label: label.into(), problem })
    }

    /// Withdraws a label, and returns the object that had it.
    pub fn unpublish(&mut self, label: &str) -> Option<Handle> {
        self.transmittal.labels.remove(label)
    }

    /// Ends the editing.
    ///
    /// # Errors
    /// If an object that was created or relinked lacks a component, aggregate or associate that
    /// the DRM demands, or its bulk data no longer fits it. The error gives the editor back.
    pub fn finish(self) -> Result<Transmittal, Unfinished> {
        let mut errors = Vec::new();
        for object in self.touched.iter().filter_map(|&handle| self.transmittal.object(handle)) {
            for role in [Role::Component, Role::Aggregate, Role::Associate] {
                relationships::check(object, role, |fault| match fault {
                    RelationshipFault::Count(relationship, count) if count < relationship.min => {
                        errors.push(EditError::Missing {
                            object: object.handle(),
                            class: object.class(),
                            role,
                            missing: relationship.class,
                            least: relationship.min,
                        });
                    }
                    _ => {}
                });
            }
            errors.extend(bulk::check(object).err());
        }
        if errors.is_empty() { Ok(self.transmittal) } else { Err(Unfinished::new(self, errors)) }
    }

    /// The transmittal as it stands, finished or not.
    pub(crate) fn abandon(self) -> Transmittal {
        self.transmittal
    }

    /// For a repair of what the editor could never have made, such as half an association.
    pub(crate) fn unchecked(&mut self) -> &mut Transmittal {
        &mut self.transmittal
    }

    fn create_within(
        &mut self,
        aggregate: Option<Handle>,
        class: Class,
        fields: Fields,
    ) -> Edited<Handle> {
        if class.is_abstract() {
            return Err(EditError::AbstractClass(class));
        }
        let packed =
            fields.pack(class, aggregate.map(|handle| self.object(handle)).transpose()?)?;
        let at = self.transmittal.store_fields(&packed);
        let at = at
            .filter(|_| crate::limits::OBJECTS.admit(self.transmittal.handle_count() + 1).is_ok());
        let object = self.transmittal.add_node(Occupant::Object {
            class,
            lost: Lost::NOTHING,
            at: at.ok_or(EditError::Full)?,
        });
        self.touched.insert(object);
        Ok(object)
    }

    fn object(&self, handle: Handle) -> Edited<Object<'_>> {
        self.transmittal.object(handle).ok_or(EditError::NoObject(handle))
    }

    fn is_loose(&self, handle: Handle) -> bool {
        let is_loose = |object: Object| object.relations_backward(Role::Aggregate).next().is_none();
        self.transmittal.object(handle).is_some_and(is_loose)
            && Some(handle) != self.transmittal.root
    }
}
