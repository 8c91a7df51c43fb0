//! What cannot be read as a DRM object. It is reported whether or not the root leads to it.

use crate::lint::rules::records::BULK_DATA_SIZE;
use crate::validate::bulk;
use rayon::prelude::*;

use crate::graph::Fault;
use crate::lint::rules::prelude::*;

pub(super) static DAMAGED_OBJECT: Rule = Rule {
    id: "damaged-object",
    severity: Severity::Error,
    summary: "An object, its bulk data or a part of the file cannot be read",
    required: "every object and all bulk data can be read in full",
    mend: "get a fresh copy of the transmittal, or have it written again",
    checks: &[Check::Document(check_records), Check::Document(check_bulk_data)],
};

pub(super) static ABSTRACT_CLASS: Rule = Rule {
    id: "abstract-class",
    severity: Severity::Error,
    summary: "An object is of an abstract class",
    required: "every object is of a concrete class",
    mend: "replace it with an object of a concrete subclass",
    checks: &[Check::Document(check_abstract_classes)],
};

fn check_records(context: &Context<'_>, sink: &mut Sink) {
    for fault in context.faults() {
        let (place, found) = match fault {
            Fault::DamagedObject { object, cause } => (Some(*object), cause.clone()),
            Fault::DamagedPart { place, cause } => (None, format!("{place} is damaged: {cause}")),
            _ => continue,
        };
        sink.add_at(&DAMAGED_OBJECT, place, found);
    }
}

fn check_bulk_data(context: &Context<'_>, sink: &mut Sink) {
    // Bulk data can be judged only if the fields and components that give its layout are readable.
    let is_described = |owner: &Object<'_>| {
        owner.has_all_components()
            && owner.components().chain([*owner]).all(|part| part.fields().is_some())
    };
    let owners: Vec<_> = context.transmittal().bulk_owners().filter(is_described).collect();
    let fault = |&owner: &Object<'_>| match owner.bulk() {
        Err(error) => Some((&DAMAGED_OBJECT, format!("its bulk data is unreadable: {error}"))),
        Ok(bulk) => Some((&BULK_DATA_SIZE, bulk::fit(owner, &*bulk?).err()?)),
    };
    let faults: Vec<_> = owners.par_iter().map(fault).collect();
    for (owner, fault) in owners.into_iter().zip(faults) {
        if let Some((rule, found)) = fault {
            sink.add(rule, owner, found);
        }
    }
}

fn check_abstract_classes(context: &Context<'_>, sink: &mut Sink) {
    for fault in context.faults() {
        if let Fault::AbstractClass { object } = *fault {
            sink.add_at(&ABSTRACT_CLASS, Some(object), "its class is abstract".into());
        }
    }
}
