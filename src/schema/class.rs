//! The 306 classes, their inheritance and their relationships.

use std::fmt;
use std::str::FromStr;

use super::spelling::{self, Choices};
use super::{Bound, Check, Field, Kind, Limits, Type, types};

include!(concat!(env!("OUT_DIR"), "/classes.rs"));

const FIRST_CODE: usize = 2;

/// What other formats call some classes. Spelling alone would suggest the wrong one.
const OTHER_NAMES: [(&str, Class); 8] = [
    ("Point Light", Class::PositionalLight),
    ("Lamp", Class::PositionalLight),
    ("Omni Light", Class::PositionalLight),
    ("Directional Light", Class::InfiniteLight),
    ("Distant Light", Class::InfiniteLight),
    ("Sun Light", Class::InfiniteLight),
    ("Triangle", Class::Polygon),
    ("Group", Class::UnionOfGeometryHierarchy),
];

/// A class with everything that it inherits.
struct Definition {
    class: Class,
    superclass: Option<Class>,
    /// The place in a pre-order walk of the inheritance tree.
    rank: u16,
    /// How many ranks the class and its subclasses take.
    family: u16,
    is_abstract: bool,
    is_link: bool,
    publishable: bool,
    fields: Type,
    components: &'static [Relationship],
    aggregates: &'static [Relationship],
    associates: &'static [Relationship],
    constraints: &'static [&'static str],
}

/// What one object is to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// A part of it.
    Component,
    /// What it is a part of.
    Aggregate,
    /// The other end of an association.
    Associate,
}

/// A relationship that the DRM allows, seen from one end.
#[derive(Debug)]
pub(crate) struct Relationship {
    /// The class at the other end, subclasses included.
    pub class: Class,
    pub min: u32,
    pub max: Option<u32>,
    pub ordered: bool,
    pub link: Option<Class>,
    pub direction: Direction,
}

/// Which ends store a relationship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    TwoWay,
    /// This end lists the other.
    To,
    /// The other end lists this one.
    From,
}

impl Class {
    /// Every class, in the order of their codes.
    pub fn all() -> impl Iterator<Item = Class> + Clone {
        DEFINITIONS.iter().map(|definition| definition.class)
    }

    /// The name as the DRM spells it, such as `Spot Light`.
    pub fn name(self) -> &'static str {
        self.fields().name
    }

    /// The class that this one inherits from.
    pub fn superclass(self) -> Option<Class> {
        self.definition().superclass
    }

    /// Whether this class is `ancestor` or inherits from it.
    #[inline]
    pub fn is_a(self, ancestor: Class) -> bool {
        let ancestor = ancestor.definition();
        self.definition().rank.wrapping_sub(ancestor.rank) < ancestor.family
    }

    /// Whether only its subclasses may have objects.
    #[inline]
    pub fn is_abstract(self) -> bool {
        self.definition().is_abstract
    }

    /// Whether its objects may serve as link objects.
    pub fn is_link(self) -> bool {
        self.definition().is_link
    }

    /// Its type code in STF.
    pub(crate) fn code(self) -> u16 {
        self as u16
    }

    #[inline]
    pub(crate) fn from_code(code: u16) -> Option<Class> {
        let index = usize::from(code).checked_sub(FIRST_CODE)?;
        DEFINITIONS.get(index).map(|definition| definition.class)
    }

    pub(crate) fn is_publishable(self) -> bool {
        self.definition().publishable
    }

    /// The record of its fields, inherited ones first.
    #[inline]
    pub(crate) fn fields(self) -> &'static Type {
        &self.definition().fields
    }

    /// The objects that may stand in `role` to one of this class, inherited relationships first.
    pub(crate) fn relationships(self, role: Role) -> &'static [Relationship] {
        let definition = self.definition();
        match role {
            Role::Component => definition.components,
            Role::Aggregate => definition.aggregates,
            Role::Associate => definition.associates,
        }
    }

    /// The names of the DRM's constraints on this class.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn constraints(self) -> &'static [&'static str] {
        self.definition().constraints
    }

    #[inline]
    fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize - FIRST_CODE]
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for Class {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Letter case, spaces and underscores do not matter: `spot_light` is the Spot Light.
impl FromStr for Class {
    type Err = UnknownClass;

    fn from_str(name: &str) -> Result<Self, UnknownClass> {
        Class::all().find(|class| spelling::same(class.name(), name)).ok_or_else(|| {
            let known = OTHER_NAMES.iter().find(|(other, _)| spelling::same(other, name));
            let meant = known.map_or(name, |(_, class)| class.name());
            let choices = Choices::among(Class::all().map(Class::name), meant);
            UnknownClass { name: name.into(), choices }
        })
    }
}

/// A name that no class has.
#[derive(Debug, thiserror::Error)]
#[error("the DRM has no class {name:?}{choices}")]
pub struct UnknownClass {
    name: String,
    choices: Choices,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Role::Component => "component",
            Role::Aggregate => "aggregate",
            Role::Associate => "associate",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_index_the_table() {
        assert_eq!(Class::all().count(), 306);
        assert!(Class::all().all(|class| Class::from_code(class as u16) == Some(class)));
        assert_eq!([0, 1, 308].map(Class::from_code), [None; 3]);
    }

    #[test]
    fn a_location_has_one_record_of_at_most_three_long_floats() {
        for class in Class::all().filter(|it| it.is_a(Class::Location)) {
            let [coordinate] = class.fields().members() else {
                assert!(class.fields().members().is_empty(), "{class}");
                continue;
            };
            let parts = coordinate.ty.members();
            assert!(parts.iter().all(|it| matches!(it.ty.kind, crate::schema::Kind::LongFloat)));
            assert!((2..=3).contains(&parts.len()), "{class}");
        }
    }

    #[test]
    fn is_a_follows_the_superclasses() {
        for class in Class::all() {
            let lineage: Vec<_> = std::iter::successors(Some(class), |c| c.superclass()).collect();
            for other in Class::all() {
                assert_eq!(class.is_a(other), lineage.contains(&other), "{class}, {other}");
            }
        }
    }

    #[test]
    fn names_parse_however_they_are_typed() {
        assert!(Class::all().all(|class| class.name().parse::<Class>().unwrap() == class));
        assert_eq!(" lsr_3d  LOCATION".parse::<Class>().unwrap(), Class::Lsr3dLocation);
        for (typed, meant) in [("Spot Ligth", "Spot Light"), ("point_light", "Positional Light")] {
            let message = typed.parse::<Class>().unwrap_err().to_string();
            assert!(message.contains(&format!("(the nearest of 306 are {meant}, ")), "{message}");
            assert!(message.ends_with(&format!("; did you mean {meant:?}?")), "{message}");
        }
    }
}
