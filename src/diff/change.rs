//! What a comparison finds.

use std::fmt;

use serde::Serialize;

use crate::graph::{Id, Object, Plain};
use crate::limits;
use crate::schema::Class;

/// One difference, about one object or the transmittal as a whole.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Change<'a> {
    /// What happened.
    pub kind: Kind,
    /// The object in the old transmittal. None if it was added, or the change is to no object.
    pub old: Option<Place<'a>>,
    /// The object in the new transmittal. None if it was removed, or the change is to no object.
    pub new: Option<Place<'a>>,
    /// How many objects were added or removed: this one and those below it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<usize>,
    /// The parts of the object that differ, up to the limit `listed-edits`.
    pub edits: Vec<Edit<'a>>,
    /// How many more edits there are than are listed.
    pub omitted: usize,
}

/// What happened to an object, or to the transmittal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// The object and what is below it are new.
    Added,
    /// The object and what is below it are gone.
    Removed,
    /// Its fields or bulk data differ.
    Changed,
    /// It is a component of another aggregate.
    Moved,
    /// Its components or associates are in another order.
    Reordered,
    /// It gained or lost a component that is used elsewhere too, or has a copy in place of one.
    Sharing,
    /// It gained or lost an associate.
    Association,
    /// It gained or lost a component or aggregate in another transmittal.
    External,
    /// One of its relationships has another link object.
    Link,
    /// A published label is new, is gone, or leads to another object.
    Label,
    /// The URN differs, or another object is the root.
    Transmittal,
}

/// An object of one of the transmittals.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Place<'a> {
    /// The object itself.
    #[serde(skip)]
    pub object: Object<'a>,
    /// Its id.
    pub id: Id<'a>,
    /// Its class.
    pub class: Class,
    /// The first way to it from the root. `Polygon[3]` is its aggregate's third Polygon.
    pub path: String,
    /// How often it is a component.
    pub uses: u32,
}

/// The edits of one change, as they are found.
#[derive(Default)]
pub(super) struct Edits<'a> {
    pub listed: Vec<Edit<'a>>,
    omitted: usize,
}

/// One part of an object, before and after.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Edit<'a> {
    /// Such as `radius`, `lobe.width`, `column[0][2, 5]` or `components[3]`. Indices count from 0.
    pub field: String,
    /// None if there was nothing.
    pub old: Option<Term<'a>>,
    /// None if there is nothing.
    pub new: Option<Term<'a>>,
}

/// What a part of an object holds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Term<'a> {
    /// An object that it lists.
    Object(Place<'a>),
    /// A value, or a reference to another transmittal as `URN#LABEL`.
    Value(Plain),
}

impl<'a> Change<'a> {
    pub(super) fn new(kind: Kind, [old, new]: [Option<Place<'a>>; 2], edits: Edits<'a>) -> Self {
        Self { kind, old, new, objects: None, edits: edits.listed, omitted: edits.omitted }
    }
}

impl<'a> Edits<'a> {
    /// `edit` is called only if there is room to list it.
    pub(super) fn push(&mut self, edit: impl FnOnce() -> (String, [Option<Term<'a>>; 2])) {
        if self.listed.len() < limits::LISTED_EDITS.size() {
            let (field, [old, new]) = edit();
            self.listed.push(Edit { field, old, new });
        } else {
            self.omitted += 1;
        }
    }

    pub(super) fn push_values(&mut self, edit: impl FnOnce() -> (String, [Option<Plain>; 2])) {
        self.push(|| {
            let (field, values) = edit();
            (field, values.map(|value| value.map(Term::Value)))
        });
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What it is about, without its kind and edits.
impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(place) = self.new.as_ref().or(self.old.as_ref()) else {
            return f.write_str("/");
        };
        if let (Kind::Moved, Some(old)) = (self.kind, &self.old) {
            write!(f, "{} → ", old.path)?;
        }
        write!(f, "{}  (", place.path)?;
        match self.old.as_ref().map(|old| old.id.to_string()) {
            Some(old) if old != place.id.to_string() => write!(f, "{old} → {}", place.id)?,
            _ => write!(f, "{}", place.id)?,
        }
        if let Some(objects @ 2..) = self.objects {
            write!(f, "; {objects} objects")?;
        }
        if place.uses > 1 {
            write!(f, "; used {} times", place.uses)?;
        }
        f.write_str(")")
    }
}

impl fmt::Display for Edit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = [&self.old, &self.new]
            .map(|term| term.as_ref().map_or("none".into(), ToString::to_string));
        write!(f, "{}: {old} → {new}", self.field)
    }
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Term::Value(value) => value.fmt(f),
            Term::Object(Place { class, id, uses: uses @ 2.., .. }) => {
                write!(f, "{class} {id} (used {uses} times)")
            }
            Term::Object(Place { class, id, .. }) => write!(f, "{class} {id}"),
        }
    }
}
