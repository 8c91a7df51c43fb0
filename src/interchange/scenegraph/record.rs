//! The source elements that are stored with each imported aggregate, so that the scene can be
//! written again as it was.
//!
//! The `world` becomes an aggregate, and so does each element that is or holds a mesh that is
//! drawn. All else is only recorded: lights, subtrees without geometry, hidden objects, missing
//! meshes, cameras, messages and unknown elements. A light belongs to the aggregate whose record
//! has it, with the transformations in between baked in.

use serde::{Deserialize, Serialize};

use super::attributes::{Dialect, Tag, Values};
use super::element::{Attribute, Element, is_name};
use super::light::ORIGINAL;
use super::value::Value;

const VERSION: u32 = 1;

/// The elements and attributes whose meaning a transmittal has without a record. `near_range` has
/// none without `shadows`.
#[rustfmt::skip]
const CONVERTED: [(&str, &[&str]); 6] = [
    ("world", &[]), ("group", &[]), ("directory", &["path"]),
    ("transformation", &["translation", "rotation", "scale"]),
    ("object", &["file", "doublesided", "double_sided"]),
    ("light", &[
        "type", "color", "position", "target", "range", "far_range", "near_range", "attenuation",
        "conical", "apperture", "aperture", "flux", "penumbra", "spotlight_exponent", ORIGINAL,
    ]),
];

/// What only a record has, as `<camera>` or `shadows of <light>`. `None` if the text is no record.
pub(crate) fn only_recorded(text: &str) -> Option<Vec<String>> {
    let (record, mut found) = (Record::parse(text)?, Vec::new());
    for element in record.elements.iter().filter(|element| element.aggregate.is_none()) {
        let Some((tag, converted)) = CONVERTED.into_iter().find(|it| element.is(it.0)) else {
            found.push(format!("<{}>", element.name));
            continue;
        };
        let (values, dialect) = (Values { element, dialect: record.dialect }, record.dialect);
        let adds_nothing = |name: &str| match name {
            "name" | "active" | "visible" => true,
            "ambient" if tag == "world" => values.numbers(name) == [0.0; 3],
            _ => {
                let definition = Tag::of(element).and_then(|tag| tag.attribute(name, dialect));
                converted.contains(&name)
                    || definition.is_some_and(|it| Value::read(it, None).0 == values.get(name))
            }
        };
        let attributes = element.attributes.iter().filter(|it| !adds_nothing(&it.name));
        found.extend(attributes.map(|Attribute { name, .. }| format!("{name} of <{tag}>")));
        found.extend((!element.text.is_empty()).then(|| format!("the text in <{tag}>")));
    }
    Some(found)
}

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
