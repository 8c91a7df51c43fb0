//! What no format can carry, and the transmittal that is left without it.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::graph::{Bulk, Document, Fault, Handle, Lost, Object, Occupant, Transmittal};
use crate::schema::{Class, Role};

/// A part of a document that cannot be written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// A sentence that says which part, and what is wrong with it.
    pub cause: String,
    /// What salvage does about it, such as `it is left out`.
    pub remedy: &'static str,
}

impl Obstacle {
    pub(crate) fn left_out(cause: String) -> Self {
        Self { cause, remedy: "it is left out" }
    }
}

/// The sound part of a document, and what was in the way. All bulk data is decoded to find out.
pub(crate) fn salvage(document: Cow<'_, Document>) -> (Cow<'_, Transmittal>, Vec<Obstacle>) {
    let damage = document.damage().map(Obstacle::left_out);
    let links =
        document.broken_links().map(|(fault, cause)| Obstacle { cause, remedy: remedy(fault) });
    let mut obstacles: Vec<_> = damage.chain(links).collect();
    let has_faults = !document.faults.is_empty();
    let mut transmittal = match document {
        Cow::Borrowed(document) => Cow::Borrowed(document.transmittal()),
        Cow::Owned(document) => Cow::Owned(document.into_transmittal()),
    };

    let mut owners: Vec<_> = transmittal.bulk_owners().filter(|&owner| is_sound(owner)).collect();
    owners.sort_unstable_by_key(|owner| owner.handle());
    let unreadable: Vec<_> =
        owners.par_iter().filter_map(|&owner| Some((owner.handle(), bulk(owner)?))).collect();
    for (owner, cause) in unreadable {
        transmittal.to_mut().remove_bulk(owner);
        obstacles.push(Obstacle { cause, remedy: "the data is left out" });
    }
    if has_faults {
        remove_damaged(transmittal.to_mut(), &mut obstacles);
    }
    (transmittal, obstacles)
}

fn is_sound(object: Object) -> bool {
    object.fields().is_some() && !object.class().is_abstract()
}

fn remedy(broken_link: &Fault) -> &'static str {
    match broken_link {
        Fault::DanglingLabel { .. } => "the label is left out",
        Fault::OneWayLink { role: Role::Component, .. } => "the missing half is added",
        Fault::OneWayLink { .. } => "the link is left out",
        _ => "the reference is left out",
    }
}

/// Why an owner's bulk data cannot be carried.
fn bulk(owner: Object) -> Option<String> {
    // Without one of its axes or descriptions, the cells would be taken for other ones.
    let describes =
        |part: &Object| part.is_a(Class::Axis) || part.is_a(Class::TablePropertyDescription);
    let cause = match owner.bulk() {
        Err(error) => error.to_string(),
        Ok(_) if !owner.components().filter(describes).all(is_sound) => {
            "an object that describes it is damaged".into()
        }
        Ok(Some(bulk))
            if let Bulk::Table(columns) = &*bulk
                && owner.lost_some(Role::Component)
                && columns.len() > owner.components_of(Class::TablePropertyDescription).count() =>
        {
            "an object that describes it is lost".into()
        }
        Ok(_) => return None,
    };
    Some(format!("the bulk data of {owner} is unreadable: {cause}"))
}

/// Vacates the damaged objects. Views pass over a relationship that leads to a vacancy.
fn remove_damaged(transmittal: &mut Transmittal, obstacles: &mut Vec<Obstacle>) {
    for handle in (0..transmittal.handle_count()).map(Handle) {
        match transmittal.node(handle) {
            Occupant::Object { class, at, .. }
                if transmittal.object(handle).is_some_and(is_sound) =>
            {
                transmittal.set_node(handle, Occupant::Object { class, lost: Lost::NOTHING, at });
            }
            Occupant::Object { .. } | Occupant::Unreadable => {
                transmittal.set_node(handle, Occupant::Vacant);
                transmittal.remove_bulk(handle);
            }
            Occupant::External(_) | Occupant::Vacant => {}
        }
    }
    for (label, handle) in std::mem::take(&mut transmittal.labels) {
        if transmittal.object(handle).is_some() {
            transmittal.labels.insert(label, handle);
        } else {
            let cause = format!("the label {label:?} names a damaged object");
            obstacles.push(Obstacle { cause, remedy: "the label is left out" });
        }
    }
}
