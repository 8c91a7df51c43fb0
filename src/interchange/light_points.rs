//! What makes the points of a mesh light points. It rides in glTF's `extras`, as the manual says.
//!
//! Light Rendering Properties go as the DRM's own objects and fields, so no behaviour needs code
//! here, and the schema checks what comes back.

use std::borrow::Cow;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value as Json, json};

use crate::encoding::json::ParsedValue;
use crate::graph::{Plain, Value, pack_fields};
use crate::schema::{Class, Role};
use crate::validate::{fields, relationships};

pub(crate) const VERSION: u64 = 1;

/// The classes that Light Rendering Properties are made of.
pub(crate) const PARTS: [Class; 16] = [
    Class::LightRenderingProperties,
    Class::ConeDirectionalLight,
    Class::PyramidDirectionalLight,
    Class::BlendDirectionalLight,
    Class::VolumeLightBehaviour,
    Class::FlashingLightBehaviour,
    Class::StrobingLightBehaviour,
    Class::RotatingLightBehaviour,
    Class::MovingLightBehaviour,
    Class::TwinklingLightBehaviour,
    Class::LobeData,
    Class::ReferenceVector,
    Class::SphericalVolumeExtent,
    Class::CylindricalVolumeExtent,
    Class::ParallelepipedVolumeExtent,
    Class::Lsr3dLocation,
];

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct LightPointSet {
    pub kinds: Vec<Kind>,
    /// They take the points in turn.
    pub primitives: Vec<Primitive>,
}

/// All that a light point is, but for its place.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Kind {
    pub primary: Colour,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secondary: Option<Colour>,
    pub properties: Part,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Colour {
    pub rgb: [f64; 3],
    /// Its full intensity.
    pub intensity: f64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Primitive {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// An index into [`LightPointSet::kinds`].
    pub kind: usize,
    pub points: u32,
}

/// An object of one of the [`PARTS`], in the frame of its mesh.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Part {
    #[serde(deserialize_with = "part_class")]
    pub class: Class,
    #[serde(flatten)]
    pub fields: Map<String, Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<Part>,
}

fn part_class<'de, D: Deserializer<'de>>(input: D) -> Result<Class, D::Error> {
    let name = String::deserialize(input)?;
    let unknown = || format!("{name:?} is no class that Light Rendering Properties are made of");
    PARTS.into_iter().find(|it| it.name() == name).ok_or_else(|| de::Error::custom(unknown()))
}

impl LightPointSet {
    /// The kind of each point in turn.
    pub fn kinds_of_points(&self) -> impl Iterator<Item = &Kind> {
        let each = |it: &Primitive| std::iter::repeat_n(&self.kinds[it.kind], it.points as usize);
        self.primitives.iter().flat_map(each)
    }

    /// How many objects its kinds take.
    pub fn weight(&self) -> usize {
        self.kinds.iter().map(|kind| kind.properties.weight()).sum()
    }
}

impl Kind {
    /// Whether the DRM can hold it. If not, the error says where and why.
    pub fn check(&self) -> Result<(), String> {
        for (name, colour) in [("primary", Some(self.primary)), ("secondary", self.secondary)] {
            let mut numbers = colour.iter().flat_map(|it| it.rgb.into_iter().chain([it.intensity]));
            if let Some(number) = numbers.find(|number| !(0.0..=1.0).contains(number)) {
                return Err(format!("{name}: {number} is not from 0 to 1"));
            }
        }
        match self.properties.class {
            Class::LightRenderingProperties => self.properties.check(),
            other => Err(format!("properties: its class is {other}")),
        }
    }

    /// The colour that a viewer shows.
    pub fn shown(&self) -> DVec3 {
        DVec3::from(self.primary.rgb) * self.primary.intensity
    }
}

impl Part {
    pub fn new(class: Class) -> Self {
        Self { class, fields: Map::new(), components: Vec::new() }
    }

    pub fn plain_fields(&self) -> Result<Vec<(Cow<'static, str>, Plain)>, String> {
        let plain = |(name, value): (&String, &Json)| match ParsedValue::deserialize(value) {
            Ok(ParsedValue(value)) => Ok((name.clone().into(), value)),
            Err(error) => Err(format!("{name}: {error}")),
        };
        self.fields.iter().map(plain).collect()
    }

    /// Whether a component of this class only says where vectors hold. A mesh's frame is flat, so
    /// such a Location is not recorded.
    fn is_anchor(&self, component: Class) -> bool {
        component.is_a(Class::Location) && self.class != Class::VolumeLightBehaviour
    }

    /// Takes its Locations and vectors into another frame. A vector that vanishes there stays.
    pub fn transform(&mut self, matrix: &DAffine3) {
        for (name, value) in &mut self.fields {
            let given = || <[f64; 3]>::deserialize(&*value).ok().map(DVec3::from);
            let moved = match name.as_str() {
                "coordinate" => given().map(|it| matrix.transform_point3(it)),
                "unit_vector" if matrix.matrix3 != DAffine3::IDENTITY.matrix3 => {
                    given().and_then(|it| matrix.transform_vector3(it).try_normalize())
                }
                _ => None,
            };
            if let Some(moved) = moved {
                *value = triple(moved);
            }
        }
        self.components.iter_mut().for_each(|part| part.transform(matrix));
    }

    pub fn weight(&self) -> usize {
        1 + self.components.iter().map(Self::weight).sum::<usize>()
    }

    fn check(&self) -> Result<(), String> {
        let checked = self.check_fields().and_then(|()| self.check_components());
        checked.map_err(|cause| format!("{}: {cause}", self.class))
    }

    fn check_fields(&self) -> Result<(), String> {
        let (class, mut packed, mut first) = (self.class, Vec::new(), None);
        pack_fields(class, &self.plain_fields()?, &mut packed).map_err(|it| it.to_string())?;
        // An export writes every field, so a default would hide that one has gone.
        let mut names = class.fields().members().iter().map(|field| field.name);
        if let Some(name) = names.find(|&name| !self.fields.contains_key(name)) {
            return Err(format!("it has no `{name}`"));
        }
        fields::check_packed(class, Value::new(class.fields(), &packed), None, &mut |fault| {
            first.get_or_insert(fault);
        });
        first.map_or(Ok(()), |it| Err(format!("{} is {}, not {}", it.path, it.found, it.required)))
    }

    fn check_components(&self) -> Result<(), String> {
        let classes = || self.components.iter().map(|part| part.class);
        if let Some(class) = classes().find(|&class| !self.admits(class)) {
            return Err(format!("it can have no {class}"));
        }
        let relationships = self.class.relationships(Role::Component).iter();
        for wanted in relationships.filter(|it| !self.is_anchor(it.class)) {
            let count = classes().filter(|class| class.is_a(wanted.class)).count() as u32;
            if count < wanted.min || wanted.max.is_some_and(|most| count > most) {
                return Err(format!(
                    "it has {count} of {}, and needs {}",
                    wanted.class, wanted.min
                ));
            }
        }
        self.components.iter().try_for_each(Self::check)
    }

    /// Whether it may have a component of this class. No class admits itself, even indirectly.
    pub fn admits(&self, component: Class) -> bool {
        relationships::admitting(self.class, Role::Component, component).is_some()
            && !self.is_anchor(component)
    }
}

/// Adding 0 turns −0 into 0.
pub(crate) fn triple(vector: DVec3) -> Json {
    json!((vector + 0.0).to_array())
}
