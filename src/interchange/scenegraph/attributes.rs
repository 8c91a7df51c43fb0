//! The elements of the language, and the type and default of each attribute.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::element::{Attribute, Element};
use super::value::Type::{self, Boolean, Float, Int, Text, Vector, Word};
use super::value::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Dialect {
    #[default]
    #[serde(rename = "EaZD")]
    Eazd,
    XEngine,
}

impl Dialect {
    /// A file does not state its dialect. A light with one of XEngine's own attributes settles it.
    /// Otherwise the clues are weighed, so that one slip does not change the law of every light.
    pub fn of(elements: &[Element]) -> Self {
        const SIGNS: [&str; 6] =
            ["flux", "far_range", "aperture", "penumbra", "soft_shadow_size", "rsm"];
        let has_sign = |light: &Element| SIGNS.iter().any(|sign| light.get(sign).is_some());
        let lights = elements.iter().filter(|it| it.is("light"));
        let is_xengine = lights.clone().any(has_sign)
            || elements.iter().map(xengine_clues).sum::<usize>() > lights.count();
        if is_xengine { Self::XEngine } else { Self::Eazd }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Eazd => "EaZD",
            Self::XEngine => "XEngine",
        }
    }
}

/// How much of an element only XEngine can read.
fn xengine_clues(element: &Element) -> usize {
    let Some(tag) = Tag::of(element) else { return 0 };
    let is_clue = |Attribute { name, value, .. }: &&Attribute| {
        let is_misread = |definition| Value::read(definition, Some(value)).1.is_some();
        let added = tag.xengine.iter().find(|definition| definition.0 == name);
        added.is_some_and(|added| {
            tag.attribute(name, Dialect::Eazd).is_none_or(|it| is_misread(it) && !is_misread(added))
        })
    };
    element.attributes.iter().filter(is_clue).count() + usize::from(tag.name == "swing")
}

/// An attribute's name, its type, and its default as it would be written.
pub(super) type Definition = (&'static str, Type, &'static str);

/// A kind of element.
pub(super) struct Tag {
    pub name: &'static str,
    pub holds_nodes: bool,
    /// Whether all its attributes are known, so that any other is a mistake.
    pub is_documented: bool,
    own: &'static [&'static [Definition]],
    xengine: &'static [Definition],
}

const VEC3: Type = Vector(3);

const NODE: &[Definition] = &[
    ("name", Text, "none"),
    ("active", Boolean, "true"),
    ("visible", Boolean, "true"),
    ("debug", Boolean, "false"),
    ("no_ao", Boolean, "false"),
];

const TRANSFORMATION: &[Definition] =
    &[("translation", VEC3, "0 0 0"), ("rotation", Vector(4), "0 1 0 0"), ("scale", VEC3, "1 1 1")];

#[rustfmt::skip]
pub(super) static TAGS: &[Tag] = &[
    holder("world", &[&[
        ("ambient", VEC3, "0.2 0.2 0.2"), ("background", VEC3, "0 0 0"), ("shadows", Text, "disk"),
        ("hdr_mode", Word(&["manual", "auto"]), "manual"), ("hdr_key", Float, "0.5"),
        ("hdr_white", VEC3, "1 1 1"), ("ambient_occlusion", Text, ""), ("ao_radius", Float, ""),
        ("bloom", Text, ""), ("defocus", Text, ""),
    ]]).xengine(&[
        ("show_fps", Boolean, ""), ("microfacet_model", Text, ""),
        ("multithreaded_loading", Boolean, ""), ("binary_loading", Boolean, ""),
    ]),
    holder("group", &[]),
    holder("transformation", &[TRANSFORMATION]),
    holder("spinner", &[TRANSFORMATION, &[
        ("axis", VEC3, "1 0 0"), ("start_angle", Float, "0"), ("period", Float, "1"),
        ("repeats", Int, "0"),
    ]]),
    holder("linearmotion", &[TRANSFORMATION, &[
        ("begin", VEC3, "0 0 0"), ("end", VEC3, "0 0 0"), ("duration", Float, "0"),
        ("repeats", Float, "0"), ("mode", Word(&["oneway", "pingpong"]), "oneway"),
    ]]),
    holder("swing", &[&[
        ("axis", VEC3, "1 0 0"), ("angle1", Float, "0"), ("angle2", Float, "0"),
        ("period", Float, "1"), ("repeats", Float, "0"),
    ]]),
    holder("user", &[&[
        ("position", VEC3, "0 0 0"), ("lookat", VEC3, "0 0 -1"),
        ("control", Word(&["navigate", "orbit", "passive"]), "navigate"), ("speed", Float, "1"),
        ("turn", Float, "1"), ("input", Text, ""), ("upright", Boolean, "false"),
        ("freeroll", Boolean, "false"), ("height", Float, "1.7"), ("radius", Float, "0.3"),
    ]]).xengine(&[
        ("target", VEC3, "0 0 -1"), ("linear_speed", Float, ""), ("angular_speed", Float, ""),
        ("control", Word(&["navigate", "orbit", "passive", "roaming"]), "navigate"),
    ]),
    // `range` and `near_range` have the manual's defaults. The engine's are ten times as large.
    leaf("light", &[&[
        ("type", Text, ""), ("color", VEC3, "1 1 1"), ("shadows", Boolean, "false"),
        ("attenuation", Boolean, "false"), ("range", Float, "100"), ("near_range", Float, "1"),
        ("position", VEC3, "0 0 0"), ("target", VEC3, "0 0 0"), ("resolution", Int, "512"),
        ("apperture", Float, "90"), ("size", Float, "0"), ("skipframes", Int, "0"),
        ("glow", Boolean, "false"), ("glow_radius", Float, ""), ("conical", Boolean, "false"),
    ]]).xengine(&[
        ("flux", Float, "1"), ("far_range", Float, ""), ("aperture", Float, ""),
        ("penumbra", Float, ""), ("spotlight_exponent", Float, "1"),
        ("soft_shadow_size", Float, ""), ("constant_bias", Float, ""), ("rsm", Boolean, ""),
    ]),
    leaf("object", &[&[("file", Text, ""), ("doublesided", Boolean, "false")]])
        .xengine(&[("double_sided", Boolean, "false"), ("polygon_mode", Text, "triangles")]),
    leaf("camera", &[&[
        ("apperture", Float, "90"), ("near", Float, "1"), ("far", Float, "1000"),
        ("focal_distance", Float, "200"), ("focal_range", Float, "200"), ("follow", Text, ""),
        ("primary", Boolean, "false"),
    ]]).xengine(&[("aperture", Float, "90")]),
    leaf("input", &[&[("type", Text, "")]]).xengine(&[("devicename", Text, "")]),
    leaf("directory", &[&[("path", Text, "")]]),
    leaf("eventmessage", &[&[
        ("event", Text, ""), ("recipient", Text, ""), ("message", Text, ""), ("delay", Float, "0"),
    ]]),
    undocumented("character"), undocumented("gi"), undocumented("ambientocclusion"),
    undocumented("tracing"), undocumented("tonemapping"), undocumented("font"),
    undocumented("force"), undocumented("material"), undocumented("proximitytrigger"),
    undocumented("skylight"), undocumented("surface"),
];

const fn leaf(name: &'static str, own: &'static [&'static [Definition]]) -> Tag {
    Tag { name, holds_nodes: false, is_documented: true, own, xengine: &[] }
}

const fn holder(name: &'static str, own: &'static [&'static [Definition]]) -> Tag {
    Tag { holds_nodes: true, ..leaf(name, own) }
}

const fn undocumented(name: &'static str) -> Tag {
    Tag { is_documented: false, ..leaf(name, &[]) }
}

impl Tag {
    const fn xengine(self, xengine: &'static [Definition]) -> Self {
        Self { xengine, ..self }
    }

    pub fn of(element: &Element) -> Option<&'static Self> {
        TAGS.iter().find(|tag| element.is(tag.name))
    }

    /// If a name is listed twice, the first definition applies.
    pub fn attributes(&self, dialect: Dialect) -> impl Iterator<Item = &'static Definition> {
        let added = if dialect == Dialect::XEngine { self.xengine } else { &[] };
        added.iter().chain(self.own.iter().copied().flatten()).chain(NODE)
    }

    pub fn attribute(&self, name: &str, dialect: Dialect) -> Option<&'static Definition> {
        self.attributes(dialect).find(|definition| definition.0 == name)
    }
}

/// An element's attributes as the engine reads them.
#[derive(Clone, Copy)]
pub(super) struct Values<'e> {
    pub element: &'e Element,
    pub dialect: Dialect,
}

impl Values<'_> {
    /// `None` if the dialect has no such attribute, or it has neither a value nor a default.
    pub fn get(self, name: &str) -> Option<Value> {
        let definition = Tag::of(self.element)?.attribute(name, self.dialect)?;
        Value::read(definition, self.element.get(name)).0
    }

    /// Which of two spellings of one attribute counts.
    pub fn either(self, xengine: &'static str, eazd: &'static str) -> &'static str {
        let is_given = self.element.get(xengine).is_some() && self.get(xengine).is_some();
        if is_given { xengine } else { eazd }
    }

    pub fn is_set(self, name: &str) -> bool {
        self.get(name) == Some(Value::Boolean(true))
    }

    pub fn float(self, name: &str) -> Option<f64> {
        match self.get(name)? {
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn numbers<const N: usize>(self, name: &str) -> [f64; N] {
        match self.get(name) {
            Some(Value::Vector(numbers)) => numbers.try_into().unwrap_or([0.0; N]),
            _ => [0.0; N],
        }
    }

    pub fn vector(self, name: &str) -> DVec3 {
        self.numbers(name).into()
    }
}
