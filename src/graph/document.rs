//! A loaded file: its transmittal, and what the reader found wrong.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Foreign, Handle, Lost, Occupant, Source, Transmittal};
use crate::schema::Role;

/// A transmittal as it was read from a file. [`open`](crate::open) makes one.
///
/// `Document::from` makes one of a transmittal in memory, so that it can be linted, lit, compared
/// or exported without being saved first.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) path: PathBuf,
    pub(crate) transmittal: Transmittal,
    pub(crate) storage: Storage,
    pub(crate) faults: Vec<Fault>,
}

/// The format that a document came in, with what only that format records.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Storage {
    Stf(StfStorage),
    Text(Arc<Source>),
    /// The JSON form, or no file at all. Neither records more than the graph does.
    Bare,
    Foreign(Arc<Foreign>),
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct StfStorage {
    pub big_endian: bool,
    pub software: String,
    /// Two copies of one saved transmittal have the same.
    pub unique_id: [u8; 20],
    pub data_files: Vec<String>,
}

/// Something in a file that the graph cannot hold.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fault {
    /// The object's record cannot be read to its end. It may have no class.
    DamagedObject { object: Handle, cause: String },
    /// Objects are lost, and it is not known which. `place` names the part of the file.
    DamagedPart { place: String, cause: String },
    /// The object is of a class that may have none.
    AbstractClass { object: Handle },
    /// An object of a linked transmittal is damaged, or of an abstract class.
    LinkedDamage { object: Handle },
    /// An entry of a list, or its link object, leads to no object.
    Dangling { object: Handle, role: Role, is_link: bool, target: String },
    /// A published label leads to no object.
    DanglingLabel { label: String, target: String },
    /// `object` lists `other` in `role`, but `other` does not list it back. The graph has the
    /// link if the aggregate lists it.
    OneWayLink { object: Handle, role: Role, other: Handle, link: Option<Handle> },
}

/// Objects that a reader left damaged still count as damage.
impl From<Transmittal> for Document {
    fn from(transmittal: Transmittal) -> Self {
        let faults = transmittal.unsound().map(|object| match transmittal.node(object) {
            _ if !transmittal.is_own(object) => Fault::LinkedDamage { object },
            Occupant::Object { lost: Lost::NOTHING, .. } => Fault::AbstractClass { object },
            _ => Fault::DamagedObject { object, cause: "it was not read in full".into() },
        });
        let faults = faults.collect();
        let mut document =
            Self { path: "<memory>".into(), transmittal, storage: Storage::Bare, faults };
        document.note_faults();
        document
    }
}

impl Transmittal {
    /// The objects that a reader could not recover in full, and those of an abstract class.
    pub(crate) fn unsound(&self) -> impl Iterator<Item = Handle> {
        (0..self.handle_count()).map(Handle).filter(|&handle| match self.node(handle) {
            Occupant::Object { class, lost, .. } => lost != Lost::NOTHING || class.is_abstract(),
            node => node == Occupant::Unreadable,
        })
    }
}

impl Document {
    /// The file that was opened, or `<memory>`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its content.
    pub fn transmittal(&self) -> &Transmittal {
        &self.transmittal
    }

    /// The text that it was read from, if it came in the text form.
    #[cfg(feature = "cli")]
    pub(crate) fn source(&self) -> Option<&Source> {
        match &self.storage {
            Storage::Text(source) => Some(source),
            _ => None,
        }
    }

    /// What its reader kept beside the transmittal, if it came in another program's format.
    pub(crate) fn foreign(&self) -> Option<&Foreign> {
        match &self.storage {
            Storage::Foreign(foreign) => Some(foreign),
            _ => None,
        }
    }

    /// Its content, to [`edit`](crate::edit). What only the file had is left behind: references
    /// that lead nowhere, halves of links, and another format's own laws of light.
    pub fn into_transmittal(mut self) -> Transmittal {
        self.transmittal.first_fault = None;
        self.transmittal
    }

    /// Tells the transmittal of the faults as they now are, for [`save`](crate::save).
    pub(crate) fn note_faults(&mut self) {
        let first = self.damage().chain(self.broken_links().map(|(_, cause)| cause)).next();
        self.transmittal.first_fault = first;
    }

    /// Each reference that leads nowhere and each half of a link, with a sentence about it.
    pub(crate) fn broken_links(&self) -> impl Iterator<Item = (&Fault, String)> {
        let object = |handle: &Handle| self.transmittal.object(*handle);
        self.faults.iter().filter_map(move |fault| {
            let sentence = match fault {
                Fault::Dangling { object: from, role, is_link, target } => {
                    let what = if *is_link { "link object".into() } else { role.to_string() };
                    format!("{} lists the {what} {target}, where there is no object", object(from)?)
                }
                Fault::DanglingLabel { label, target } => {
                    format!("the label {label:?} names {target}, where there is no object")
                }
                Fault::OneWayLink { object: from, role, other, .. } => {
                    format!(
                        "{} lists the {role} {}, which does not list it back",
                        object(from)?,
                        object(other)?
                    )
                }
                _ => return None,
            };
            Some((fault, sentence))
        })
    }

    /// One sentence for each object or part of the file that could not be read, and for each
    /// object of an abstract class. If there are any, the transmittal is not all that was sent.
    /// Linked transmittals count too. Damage in bulk data shows only when that is decoded.
    pub fn damage(&self) -> impl Iterator<Item = String> {
        let transmittal = &self.transmittal;
        let linked = transmittal.links.parts.iter().flat_map(|part| {
            let path = part.path.display();
            part.damage.iter().map(move |damage| format!("in the linked {path}, {damage}"))
        });
        let own = self.faults.iter().filter_map(|fault| match fault {
            Fault::DamagedObject { object, cause } => Some(match transmittal.object(*object) {
                Some(object) => format!("{object} is damaged: {cause}"),
                None => format!("object {} is damaged: {cause}", transmittal.id(*object)),
            }),
            Fault::DamagedPart { place, cause } => Some(format!("{place} is damaged: {cause}")),
            Fault::AbstractClass { object } => {
                Some(format!("{} is of an abstract class", transmittal.object(*object)?))
            }
            _ => None,
        });
        own.chain(linked)
    }
}
