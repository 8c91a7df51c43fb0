//! Which lights affect which primitives.
//!
//! [`Lighting`] places the lights of a transmittal's scenes and resolves their scope and overrides.
//! Each of its [`Row`]s is one path to a primitive, and gives that primitive's [`Influence`]s.

pub(crate) mod attenuation;
mod candidates;
mod emitter;
mod filter;
mod floods;
pub mod illuminance;
mod lighting;
#[cfg(test)]
pub(crate) mod oracle;
mod placed;
pub mod points;
mod query;
mod reason;
mod row;
mod sample;
mod scope;
mod shadows;
mod spot;
#[cfg(test)]
mod spot_tests;
mod stream;
mod switch;
mod tally;
#[cfg(test)]
mod tests;
mod unused;
mod zones;

pub(crate) use attenuation::{DropOff, Falloff};
pub(crate) use candidates::{Candidate, Candidates, Group};
pub(crate) use emitter::{Emitter, Ranged};
pub(crate) use filter::{Filter, FilterError, Wanted};
pub use lighting::Lighting;
pub use placed::{Colours, Light, State};
#[cfg(feature = "cli")]
pub(crate) use query::Answer;
pub(crate) use query::{Detail, Query};
#[cfg(feature = "cli")]
pub(crate) use reason::Explanation;
pub use reason::Reason;
pub use row::{Influence, Row};
pub(crate) use scope::{LightKind, Scopes, Shines, Standing};
pub use shadows::{Casting, Shadows};
pub(crate) use switch::{Setting, Switch};
#[cfg(feature = "cli")]
pub(crate) use tally::Counts;
pub(crate) use tally::{Tally, Totals};
pub(crate) use zones::Zones;

pub use crate::scene::{Lod, Options, SceneError};
pub use crate::space::Cause;
