//! Builds transmittals for unit tests, checking nothing, so that they can break any rule.

use serde_json::{Value as Json, json};

use super::{
    Document, Edge, Handle, Lost, Occupant, Plain, StfStorage, Storage, Transmittal, pack_fields,
};
use crate::schema::Class;

#[derive(Default)]
pub(crate) struct Sketch {
    pub transmittal: Transmittal,
}

impl Sketch {
    /// A Transmittal Root with nothing below it.
    pub fn new() -> (Self, Handle) {
        let mut sketch = Self::default();
        let root = sketch.object(
            Class::TransmittalRoot,
            json!({"major_DRM_version": 4, "minor_DRM_version": 1, "interim_DRM_version": 0,
                "major_EDCS_version": 4, "minor_EDCS_version": 4, "interim_EDCS_version": 0,
                "major_SRM_version": 4, "minor_SRM_version": 1, "interim_SRM_version": 0}),
        );
        sketch.transmittal.root = Some(root);
        (sketch, root)
    }

    /// An object that nothing lists yet. `fields` are as [`Plain`] serialises them.
    pub fn object(&mut self, class: Class, fields: Json) -> Handle {
        let Plain::Record(fields) = plain(fields) else { panic!("fields are an object") };
        let mut packed = Vec::new();
        pack_fields(class, &fields, &mut packed).unwrap_or_else(|error| panic!("{class}: {error}"));
        let at = self.transmittal.store_fields(&packed).unwrap();
        self.transmittal.add_node(Occupant::Object { class, lost: Lost::NOTHING, at })
    }

    /// A new last component of `aggregate`.
    pub fn add(&mut self, aggregate: Handle, class: Class, fields: Json) -> Handle {
        let component = self.object(class, fields);
        self.attach(aggregate, component, None);
        component
    }

    pub fn attach(&mut self, aggregate: Handle, component: Handle, link: Option<Handle>) {
        self.transmittal.add_edge(aggregate, component, Edge::composition(link));
    }

    /// One end of an association.
    pub fn associate(&mut self, from: Handle, to: Handle, link: Option<Handle>) {
        self.transmittal.add_edge(from, to, Edge::association(link));
    }

    /// The `srf_context_info` of a 3D LSR frame in metres, with w up.
    pub fn lsr() -> Json {
        json!({"angular_unit": "DEGREE_ARC", "linear_unit": "METRE", "linear_scale": "UNI",
            "dss_code": "UNSPECIFIED", "srf_parameters_info": {"rt_code": "ABSTRACT_3D_IDENTITY",
            "value": {"TEMPLATE": {"orm_code": "ABSTRACT_3D", "parameters": {
                "LOCAL_SPACE_RECTANGULAR_3D": ["POSITIVE_SECONDARY_AXIS", "POSITIVE_TERTIARY_AXIS"]}}}}})
    }

    pub fn finish(self) -> Document {
        let storage = Storage::Stf(StfStorage {
            big_endian: false,
            software: String::new(),
            unique_id: [0; 20],
            data_files: Vec::new(),
        });
        Document {
            path: "sketch".into(),
            transmittal: self.transmittal,
            storage,
            faults: Vec::new(),
        }
    }
}

fn plain(json: Json) -> Plain {
    match json {
        Json::Bool(value) => value.into(),
        Json::Number(n) => n.as_i64().map_or_else(|| n.as_f64().unwrap().into(), Plain::Integer),
        Json::String(text) => text.as_str().into(),
        Json::Array(elements) => Plain::List(elements.into_iter().map(plain).collect()),
        Json::Object(members) => Plain::Record(
            members.into_iter().map(|(name, value)| (name.into(), plain(value))).collect(),
        ),
        Json::Null => "nan".into(),
    }
}
