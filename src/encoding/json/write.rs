//! Writes the JSON form. An object's id is its canonical rank, so equal content gives equal bytes.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::SCHEMA;
use super::bulk::WrittenBulk;
use super::value::LazyList;
use crate::encoding::WriteError;
use crate::graph::{Bulk, Canonical, End, Object, Relation, Transmittal};
use crate::schema::Role;

pub(crate) fn write(transmittal: &Transmittal, out: &mut dyn Write) -> Result<(), WriteError> {
    let root = transmittal.root();
    let root = root.ok_or_else(|| WriteError::Content("it has no Transmittal Root".into()))?;
    let canonical = Canonical::new(transmittal);
    let ids = Ids(&canonical);

    // The outer structure is written by hand to get one object a line, which serde_json cannot do.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    put(&mut out, "{\n\"schema\":", SCHEMA)?;
    if let Some(urn) = transmittal.urn() {
        put(&mut out, ",\n\"urn\":", urn)?;
    }
    put(&mut out, ",\n\"root\":", ids.of(root))?;
    let published = || transmittal.published().map(|(label, object)| (label, ids.of(object)));
    put(&mut out, ",\n\"published\":", LazyMap(published))?;

    let mut before = ",\n\"objects\":[\n";
    for object in canonical.order.iter().filter_map(|&handle| transmittal.object(handle)) {
        if object.fields().is_none() {
            return Err(WriteError::Content(format!("the fields of {object} are unreadable")));
        }
        let bulk = object.bulk().map_err(|error| {
            WriteError::Content(format!("the bulk data of {object} is unreadable: {error}"))
        })?;
        if let Some(Bulk::Table(_)) = bulk.as_deref() {
            crate::encoding::admit_cells(object.table_shape().unwrap_or_default()).map_err(
                |cause| WriteError::Content(format!("the bulk data of {object} {cause}")),
            )?;
        }
        put(&mut out, before, Record { ids, object, bulk: bulk.as_deref() })?;
        before = ",\n";
    }
    out.write_all(b"\n]\n}\n")?;
    Ok(out.flush()?)
}

fn put(out: &mut impl Write, before: &str, value: impl Serialize) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, &value)?)
}

#[derive(Clone, Copy)]
struct Ids<'a>(&'a Canonical);

impl Ids<'_> {
    fn of(self, object: Object<'_>) -> Id {
        Id(self.0.rank(object.handle()).expect("every object is ranked"))
    }

    fn entry<'a>(self, relation: Relation<'a>) -> Entry<'a> {
        let reference = |end: End<'a>| match end {
            End::Object(object) => Reference::Object(self.of(object)),
            End::External(other) => Reference::External { urn: &other.urn, label: &other.label },
        };
        Entry { to: reference(relation.to), link: relation.link.map(reference) }
    }
}

/// An object's id. It is written as a string, as ids are in reports, so that jq can use it as a
/// key.
struct Id(u32);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reference<'a> {
    Object(Id),
    External { urn: &'a str, label: &'a str },
}

#[derive(Serialize)]
struct Entry<'a> {
    to: Reference<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Reference<'a>>,
}

struct Record<'a> {
    ids: Ids<'a>,
    object: Object<'a>,
    bulk: Option<&'a Bulk>,
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { ids, object, bulk } = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &ids.of(object))?;
        map.serialize_entry("class", &object.class())?;
        let fields = || object.plain_fields().map(|(field, value)| (field.name, value));
        map.serialize_entry("fields", &LazyMap(fields))?;

        // These two are written even when empty, so that a query needs no special case.
        for (key, role) in [("components", Role::Component), ("associates", Role::Associate)] {
            let entries = || object.relations(role).map(|relation| ids.entry(relation));
            map.serialize_entry(key, &LazyList(entries))?;
        }
        // Only aggregates in other transmittals are written. The rest follow from the component
        // lists.
        let aggregates = ids.0.external_aggregates(object);
        if !aggregates.is_empty() {
            let entries = || aggregates.iter().map(|&relation| ids.entry(relation));
            map.serialize_entry("aggregates", &LazyList(entries))?;
        }
        if let Some(bulk) = bulk {
            map.serialize_entry("bulk", &WrittenBulk(bulk, object))?;
        }
        map.end()
    }
}

/// A JSON object that is written as its members are made.
struct LazyMap<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize
    for LazyMap<F>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}
