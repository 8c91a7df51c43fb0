//! The source elements that are stored with each imported aggregate, so that the scene can be
//! written again as it was.
//!
//! The `world` becomes an aggregate, and so does each element that is or holds a mesh that is
//! drawn. All else is only recorded: lights, subtrees without geometry, hidden objects, missing
//! meshes, cameras, messages and unknown elements. A light belongs to the aggregate whose record
//! has it, with the transformations in between baked in.

use serde::{Deserialize, Serialize};

use super::attributes::Dialect;
use super::element::{Element, is_name};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(rename = "scenegraph3d")]
    version: u32,
    pub dialect: Dialect,
    /// The number by which the parent's record refers to this one: see [`Element::aggregate`].
    pub key: usize,
    /// The source element, at depth 0, and all below it that got no aggregate. Never empty.
    pub elements: Vec<Element>,
}

impl Record {
    pub fn new(dialect: Dialect, key: usize) -> Self {
        Self { version: VERSION, dialect, key, elements: Vec::new() }
    }

    /// `None` if the text is not a record, or was edited so that its elements no longer form a
    /// tree.
    pub fn parse(text: &str) -> Option<Self> {
        let record: Self = serde_json::from_str(text).ok()?;
        let elements = &record.elements;
        let nests = |[a, b]: &[Element; 2]| (1..=a.depth + 1).contains(&b.depth);
        let is_named =
            |it: &Element| is_name(&it.name) && it.attributes.iter().all(|it| is_name(&it.name));
        let is_sound = record.version == VERSION
            && elements.first()?.depth == 0
            && elements.array_windows().all(nests)
            && elements.iter().all(is_named);
        is_sound.then_some(record)
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("a record has only texts, numbers and lists")
    }
}
