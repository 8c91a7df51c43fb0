//! Reads the JSON form, holding one object's JSON at a time.

use std::fmt;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::JsonError;
use super::bulk::ParsedBulk;
use super::ids::{Ids, InternedId, Name, Reference};
use super::value::{Braced, Members, ParsedValue};
use crate::graph::{
    Document, Edge, External, Fault, Handle, Lost, Occupant, Storage, Transmittal, pack_fields,
};
use crate::limits;
use crate::schema::spelling::DidYouMean;
use crate::schema::{Class, Role};

/// Reads a transmittal. `input` is rewound only after an error, to see what else it might be.
pub(crate) fn read(path: &Path, mut input: impl Read + Seek) -> Result<Document, JsonError> {
    let mut json = deserializer(&mut input)?;
    let file = File::deserialize(&mut json).and_then(|file| json.end().map(|()| file));
    let file = file.map_err(|error| identify(input).unwrap_or(error.into()))?;
    JsonError::of_schema(&file.schema).map_or(Ok(()), Err)?;

    let mut objects = file.objects;
    objects.transmittal.urn = file.urn.filter(|urn| !urn.is_empty());
    objects.set_root(file.root)?;
    objects.publish(file.published)?;
    objects.join()?;
    objects.attach_bulk()?;
    let Objects { transmittal, faults, .. } = objects;
    Ok(Document { path: path.into(), transmittal, storage: Storage::Bare, faults })
}

fn deserializer<R: Read>(
    input: R,
) -> Result<serde_json::Deserializer<serde_json::de::IoRead<BufReader<R>>>, JsonError> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    match input.fill_buf()? {
        [0xef, 0xbb, 0xbf, ..] => input.consume(3),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Err(JsonError::Utf16),
        _ => {}
    }
    Ok(serde_json::Deserializer::from_reader(input))
}

/// Says what a file is, if it is JSON but not this version of the form. That helps more than the
/// first parse error would. It takes a second pass, because the `schema` key may come last.
fn identify(mut input: impl Read + Seek) -> Option<JsonError> {
    #[derive(Deserialize)]
    struct IdentifyingKeys {
        schema: Option<String>,
        asset: Option<IgnoredAny>,
        objects: Option<IgnoredAny>,
    }
    input.rewind().ok()?;
    let mut json = deserializer(&mut input).ok()?;
    match IdentifyingKeys::deserialize(&mut json) {
        Ok(IdentifyingKeys { schema: Some(schema), .. }) => JsonError::of_schema(&schema),
        Ok(IdentifyingKeys { asset: Some(_), .. }) => Some(JsonError::Gltf),
        Ok(IdentifyingKeys { objects: None, .. }) => Some(JsonError::Foreign),
        Err(error) if error.to_string().starts_with("invalid") && error.is_data() => {
            Some(JsonError::Foreign)
        }
        _ => None,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a transmittal in braces")]
struct File {
    schema: String,
    urn: Option<String>,
    root: Name,
    #[serde(default)]
    published: Members<Name>,
    objects: Objects,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    id: Name,
    class: String,
    #[serde(default)]
    fields: Members<ParsedValue>,
    #[serde(default)]
    components: Vec<Braced<Entry>>,
    #[serde(default)]
    associates: Vec<Braced<Entry>>,
    #[serde(default)]
    aggregates: Vec<Braced<Entry>>,
    bulk: Option<ParsedBulk>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    to: Reference,
    link: Option<Reference>,
}

/// A [`Reference`] that is resolved once the whole file has been read.
#[derive(Clone, Copy)]
enum PendingReference {
    Object(InternedId),
    External(u32),
}

/// The objects so far. Each one's handle is its position.
#[derive(Default)]
struct Objects {
    transmittal: Transmittal,
    faults: Vec<Fault>,
    ids: Ids,
    externals: IndexSet<External>,
    entries: Vec<(Handle, Role, PendingReference, Option<PendingReference>)>,
    bulk: Vec<(Handle, ParsedBulk)>,
    packed: Vec<u8>,
}

impl Objects {
    fn add(&mut self, record: Record) -> Result<(), String> {
        let handle = Handle(self.transmittal.handle_count());
        limits::OBJECTS.admit(handle.0 + 1).map_err(|past| format!("the file has {past}"))?;
        let class = record.class.parse::<Class>().map_err(|error| error.to_string())?;
        self.packed.clear();
        pack_fields(class, &record.fields.into_plain(), &mut self.packed)
            .map_err(|error| format!("{class}: {error}"))?;
        let at = self.transmittal.store_fields(&self.packed);
        let at = at.ok_or("it is past the limit of 16 GiB of field values")?;
        self.transmittal.add_node(Occupant::Object { class, lost: Lost::NOTHING, at });
        if class.is_abstract() {
            self.faults.push(Fault::AbstractClass { object: handle });
        }

        let is_named = record.id == Name::Number(handle.0)
            || self.transmittal.name(handle, &record.id.to_string()).is_ok();
        let id = self.ids.symbol(record.id);
        if !(is_named && self.ids.define(id)) {
            return Err("an earlier object has the same id; give each its own".into());
        }

        for (role, entries) in [
            (Role::Component, record.components),
            (Role::Associate, record.associates),
            (Role::Aggregate, record.aggregates),
        ] {
            for Braced(Entry { to, link }) in entries {
                if let (Role::Aggregate, Reference::Object(id)) = (role, &to) {
                    return Err(format!(
                        "\"aggregates\" is only for objects of other transmittals; list this one \
                         among the \"components\" of \"{id}\""
                    ));
                }
                let (to, link) = (self.pending(to), link.map(|link| self.pending(link)));
                self.entries.push((handle, role, to, link));
            }
        }
        self.bulk.extend(record.bulk.map(|bulk| (handle, bulk)));
        Ok(())
    }

    fn pending(&mut self, reference: Reference) -> PendingReference {
        match reference {
            Reference::Object(name) => PendingReference::Object(self.ids.symbol(name)),
            Reference::External(external) => {
                PendingReference::External(self.externals.insert_full(external).0 as u32)
            }
        }
    }

    fn find(&self, id: InternedId) -> Result<Handle, String> {
        self.ids.find(id).ok_or_else(|| {
            let id = self.ids.name(id).to_string();
            match DidYouMean::among(self.ids.words(), &id) {
                DidYouMean(None) => {
                    format!("no object has the id {id:?}; add it, or drop the reference")
                }
                suggestion => format!("no object has the id {id:?}{suggestion}"),
            }
        })
    }

    fn set_root(&mut self, id: Name) -> Result<(), JsonError> {
        let refuse = |cause| JsonError::Inconsistent { place: "\"root\"".into(), cause };
        let id = self.ids.symbol(id);
        self.transmittal.root = Some(self.find(id).map_err(refuse)?);
        match self.transmittal.root().filter(|root| !root.is_a(Class::TransmittalRoot)) {
            Some(other) => Err(refuse(format!("it names {other}; name the Transmittal Root"))),
            None => Ok(()),
        }
    }

    fn publish(&mut self, Members(published): Members<Name>) -> Result<(), JsonError> {
        for (label, id) in published {
            let refuse = |cause| JsonError::Inconsistent {
                place: format!("published label {label:?}"),
                cause,
            };
            let id = self.ids.symbol(id);
            let object = self.find(id).map_err(refuse)?;
            if self.transmittal.labels.insert(label.to_string(), object).is_some() {
                return Err(refuse("it is given twice; keep one".into()));
            }
        }
        Ok(())
    }

    fn join(&mut self) -> Result<(), JsonError> {
        let first_external = self.transmittal.handle_count();
        for external in std::mem::take(&mut self.externals) {
            self.transmittal.add_external(external);
        }
        for (object, role, to, link) in std::mem::take(&mut self.entries) {
            let resolve = |end| match end {
                PendingReference::External(index) => Ok(Handle(first_external + index)),
                PendingReference::Object(id) => {
                    self.find(id).map_err(|cause| self.refuse(object, &format!("{role}s"), cause))
                }
            };
            let (to, link) = (resolve(to)?, link.map(resolve).transpose()?);
            match role {
                Role::Component => self.transmittal.add_edge(object, to, Edge::composition(link)),
                Role::Associate => self.transmittal.add_edge(object, to, Edge::association(link)),
                Role::Aggregate => self.transmittal.add_edge(to, object, Edge::composition(link)),
            }
        }
        Ok(())
    }

    /// This comes last, because a table's size follows from its components.
    fn attach_bulk(&mut self) -> Result<(), JsonError> {
        for (handle, given) in std::mem::take(&mut self.bulk) {
            let owner = self.transmittal.object(handle).expect("it was added with its bulk data");
            let bulk = given.fit(owner).map_err(|cause| self.refuse(handle, "bulk", cause))?;
            if let Some(bulk) = bulk.without_blanks() {
                self.transmittal.set_bulk(handle, Arc::new(bulk));
            }
        }
        Ok(())
    }

    fn refuse(&self, object: Handle, key: &str, cause: String) -> JsonError {
        let place = format!("\"{key}\" of object \"{}\"", self.transmittal.id(object));
        JsonError::Inconsistent { place, cause }
    }
}

impl<'de> Deserialize<'de> for Objects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Objects {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element_seed(NextObject(&mut self))?.is_some() {}
        Ok(self)
    }
}

/// Adds an object while the parser is still inside it, so that an error gets the object's line.
struct NextObject<'a>(&'a mut Objects);

impl<'de> DeserializeSeed<'de> for NextObject<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for NextObject<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with an \"id\" and a \"class\"")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let record = Record::deserialize(MapAccessDeserializer::new(map))?;
        let id = record.id.clone();
        self.0
            .add(record)
            .map_err(|cause| de::Error::custom(format_args!("object \"{id}\": {cause}")))
    }
}
