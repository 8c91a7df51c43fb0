//! Generates `schema/transmittal.schema.json` from the DRM's tables.
//!
//! It describes whatever can be stored, as the writer writes it. Whether the DRM allows it is for
//! lint to say.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use super::SCHEMA;
use super::bulk::COLUMN_KEYS;
use crate::graph::{CellKind, INTERVAL_LABELS, is_tuple};
use crate::schema::{Class, Field, Integer, Kind, Type};

fn generate() -> Json {
    let mut types = Types::default();
    let rules: Vec<_> = Class::all().map(|class| types.rule(class)).collect();
    let entries =
        |description| json!({"description": description, "type": "array", "items": refer("entry")});
    let mut definitions = json!({
        "id": {"description": "Names one object of this file.", "type": "string", "minLength": 1},
        "external": record(json!({"urn": {"type": "string"}, "label": {"type": "string"}}), &["urn", "label"]),
        "reference": {"anyOf": [refer("id"), refer("external")]},
        "entry": record(json!({"to": refer("reference"), "link": refer("reference")}), &["to"]),
        "object": record(json!({
            "id": refer("id"),
            "class": {"enum": Class::all().collect::<Vec<_>>()},
            "fields": {"type": "object"},
            "components": entries("Its components, in order."),
            "associates": entries("The associates that it lists, in order."),
            "aggregates": entries("Its aggregates in other transmittals."),
            "bulk": bulk(),
        }), &["id", "class", "fields"]),
        "hex": {"type": "string", "pattern": "^[0-9a-fA-F]*$"},
        "text": {"anyOf": [{"type": "string"}, record(json!({"hex": refer("hex")}), &["hex"])]},
        "real": {"type": ["number", "string"], "pattern": "^(-?inf|nan(_[0-9a-f]+)?)$"},
        "code": {
            "description": "The label of an EDCS code, or its number.",
            "type": ["string", "integer"],
            "pattern": "^[A-Z0-9_]+$",
        },
    });
    definitions["object"]["allOf"] = rules.into();
    definitions.as_object_mut().unwrap().extend(types.0.into_iter().map(|(n, ty)| (n.into(), ty)));

    let mut schema = record(
        json!({
            "schema": {"const": SCHEMA},
            "urn": {"type": "string"},
            "root": refer("id"),
            "published": {"type": "object", "additionalProperties": refer("id")},
            "objects": {"type": "array", "items": refer("object")},
        }),
        &["schema", "root", "objects"],
    );
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema["title"] = "A SEDRIS transmittal in the JSON form".into();
    schema["$defs"] = definitions;
    schema
}

fn bulk() -> Json {
    let list = |item: Json| json!({"type": "array", "items": {"anyOf": [item, {"type": "null"}]}});
    let interval = |bound: Json| {
        let bounds = json!({"type": "array", "items": bound, "minItems": 2, "maxItems": 2});
        let mut interval = choice(json!({}));
        interval["propertyNames"] = json!({"enum": INTERVAL_LABELS});
        interval["additionalProperties"] = json!({"anyOf": [bound, bounds]});
        interval
    };
    let cell = |kind| match kind {
        CellKind::Real => refer("real"),
        CellKind::Signed => integer(Integer::I32),
        CellKind::Unsigned => integer(Integer::U32),
        CellKind::SignedInterval => interval(integer(Integer::I32)),
        CellKind::UnsignedInterval => interval(integer(Integer::U32)),
    };
    let column = choice(COLUMN_KEYS.iter().map(|&(kind, key)| (key, list(cell(kind)))).collect());
    let rows = json!({"type": "array", "items": list(integer(Integer::U32))});
    record(
        json!({"levels": list(refer("hex")), "faces": rows, "adjacent": rows, "columns": list(column)}),
        &[],
    )
}

/// The enumerations, sets and records that have been referred to, by name.
#[derive(Default)]
struct Types(BTreeMap<&'static str, Json>);

impl Types {
    fn rule(&mut self, class: Class) -> Json {
        json!({
            "if": {"properties": {"class": {"const": class}}},
            "then": {"properties": {"fields": self.members(class.fields())}},
        })
    }

    fn of(&mut self, ty: &'static Type) -> Json {
        let named = match ty.kind {
            Kind::Integer(kind) => return integer(kind),
            Kind::Code(_) => return refer("code"),
            Kind::Float | Kind::LongFloat => return refer("real"),
            Kind::Text(_) => return refer("text"),
            Kind::Union(arms) => {
                return choice(arms.iter().map(|arm| (arm.label, self.of(arm.ty))).collect());
            }
            Kind::Array(element, length) => {
                let mut array = json!({"type": "array", "items": self.of(element)});
                if let Some(length) = length {
                    (array["minItems"], array["maxItems"]) = (length.into(), length.into());
                }
                return array;
            }
            _ if self.0.contains_key(ty.name) => return refer(ty.name),
            Kind::Enum(kind, _) if ty.is_boolean() => {
                json!({"anyOf": [{"type": "boolean"}, integer(kind)]})
            }
            Kind::Enum(kind, values) => {
                let labels: Vec<_> = values.iter().map(|(_, label)| label).collect();
                json!({"anyOf": [{"enum": labels}, integer(kind)]})
            }
            Kind::Set(labels) => {
                json!({"anyOf": [{"type": "array", "items": {"enum": labels}}, integer(Integer::U32)]})
            }
            Kind::Record(..) => self.record(ty),
        };
        self.0.insert(ty.name, named);
        refer(ty.name)
    }

    fn record(&mut self, ty: &'static Type) -> Json {
        match stated(ty).collect::<Vec<_>>()[..] {
            _ if ty.is_localised() => json!({"anyOf": [refer("text"), self.members(ty)]}),
            ref parts if is_tuple(ty.name) => {
                let parts: Vec<_> = parts.iter().map(|part| self.of(part.ty)).collect();
                json!({"type": "array", "minItems": parts.len(), "prefixItems": parts, "items": false})
            }
            [only] => self.of(only.ty),
            _ => self.members(ty),
        }
    }

    fn members(&mut self, ty: &'static Type) -> Json {
        let is_required = |field: &&Field| crate::graph::defaults::default(ty, field).is_none();
        let required: Vec<_> = stated(ty).filter(is_required).map(|field| field.name).collect();
        record(stated(ty).map(|field| (field.name, self.of(field.ty))).collect(), &required)
    }
}

fn stated(ty: &Type) -> impl Iterator<Item = &'static Field> {
    ty.members().iter().filter(|field| !field.derived)
}

fn refer(name: &str) -> Json {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn integer(kind: Integer) -> Json {
    json!({"type": "integer", "minimum": kind.range().start(), "maximum": kind.range().end()})
}

fn record(properties: Json, required: &[&str]) -> Json {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// An object with exactly one of these keys.
fn choice(properties: Json) -> Json {
    json!({"type": "object", "properties": properties, "additionalProperties": false, "minProperties": 1, "maxProperties": 1})
}

/// One line for each definition and each class, which keeps the file short and its diffs readable.
fn layout(mut schema: Json) -> String {
    let lines = |map: &Map<String, Json>| {
        Vec::from_iter(map.iter().map(|(key, value)| format!("{key:?}:{value}"))).join(",\n")
    };
    let schema = schema.as_object_mut().unwrap();
    let definitions = schema.remove("$defs").unwrap();
    let definitions = lines(definitions.as_object().unwrap()).replace("{\"if\":", "\n  {\"if\":");
    format!("{{\n{},\n\"$defs\":{{\n{definitions}\n}}\n}}\n", lines(schema))
}

#[test]
fn the_schema_is_published() {
    crate::testing::assert_current("schema/transmittal.schema.json", &layout(generate()));
}

#[test]
fn whatever_is_written_conforms() {
    let validator = jsonschema::validator_for(&generate()).unwrap();
    for transmittal in crate::encoding::round_trip::assortment() {
        let mut bytes = Vec::new();
        super::write(&transmittal, &mut bytes).unwrap();
        if let Err(error) = validator.validate(&serde_json::from_slice(&bytes).unwrap()) {
            panic!("{}: {error}", error.instance_path());
        }
    }
}
