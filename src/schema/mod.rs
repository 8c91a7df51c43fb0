//! The DRM 4.1 as static tables, compiled from `schema/drm/` by `tools/tables/`.

mod class;
mod class_set;
pub(crate) mod edcs;
mod field;
pub(crate) mod spelling;
pub(crate) mod srm;
pub(crate) mod units;

pub use class::{Class, Role, UnknownClass};
pub(crate) use class::{Direction, Relationship};
pub(crate) use class_set::ClassSet;
pub(crate) use edcs::Dictionary;
pub(crate) use field::{Arm, Bound, Check, Field, Integer, Kind, Limits, Type};

#[expect(dead_code, reason = "the model also lists types that only aliases and table cells use")]
mod types {
    use super::{Arm, Bound, Check, Dictionary, Field, Integer, Kind, Limits, Type, types};

    include!(concat!(env!("OUT_DIR"), "/types.rs"));
}
