//! Reads SEDRIS transmittals (ISO/IEC 18023, DRM 4.1), lints them, and says which lights affect
//! each primitive.
//!
//! ```
//! use sedris::light::{Lighting, Options};
//!
//! let document = sedris::open("transmittals/airfield.stf")?;
//! let lighting = Lighting::new(&document, &Options::default().set("night", true))?;
//! for row in lighting.rows() {
//!     println!("{}", row.primitive());
//!     for influence in row.influences()? {
//!         println!("  {} × {:.3}", influence.light().source(), influence.factor());
//!     }
//! }
//! # assert_eq!(lighting.rows().count(), 3185);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read a file | [`open`], which gives a [`Document`] |
//! | read it with the transmittals that it refers to | [`open_linked`] |
//! | read a stream, or give an import its lux and metadata | [`OpenOptions`] |
//! | write one | [`save`] |
//! | convert one, salvage one, or write a stream | [`SaveOptions`] |
//! | walk its objects and read their fields | [`graph`]: [`Transmittal`], [`Object`] and typed views of lights |
//! | create or change a transmittal | [`edit`], then [`save`] |
//! | write SceneGraph3D or glTF | [`export`], which returns the losses |
//! | get its grids, tables, images and features out | [`extract`] |
//! | ask about a DRM class | [`Class`] |
//! | check it against the DRM, repair it, or accept its findings | [`lint`] |
//! | list its placed triangles, with their paint and attributes | [`scene`] |
//! | find objects by class, attribute or place | [`find`] |
//! | find which lights affect which primitives | [`light`] |
//! | measure lux, with shadows | [`light::illuminance`] |
//! | find what an eye sees of light points | [`light::points`] |
//! | draw a map or a page | [`render`] |
//! | find how two differ, in content or in lighting | [`diff`] |
//! | accept larger input, or only smaller | [`Limits`] for one call, or [`set_limit`] |
//!
//! The default feature, `cli`, builds the `sedris` command and adds nothing to these pages. A program
//! can turn it off with `default-features = false`.
//!
//! # What stays the same
//!
//! A program that is written against these pages works with later releases. These may still change:
//! the words of messages, the output of `Debug`, and which findings and losses a file draws. Types
//! that are marked `non_exhaustive` may grow.
//!
//! Every error is `Send + Sync + 'static`. No function is meant to panic, whatever its file or its
//! arguments. Two other crates show. Values that appear in the JSON reports implement serde 1's
//! `Serialize`, and [`Transmittal::graph`] is for the [`petgraph`] that is re-exported here.

mod any_case;
// Public only so that the binary can call it. It is no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod convert;
mod csv;
pub mod diff;
pub mod edit;
mod encoding;
mod export;
pub mod extract;
pub mod find;
mod folder;
pub mod graph;
mod interchange;
pub mod light;
mod limits;
pub mod lint;
mod number_rows;
mod open;
mod parallel;
pub mod render;
#[cfg(feature = "cli")]
mod report;
mod save;
pub mod scene;
mod schema;
mod space;
#[cfg(test)]
mod testing;
mod text_file;
mod validate;
mod wording;

pub use convert::{Conversion, ConvertError, Refusal, SaveOptions};
pub use export::{ExportError, Exported, export};
pub use graph::{Document, Object, Transmittal};
pub use interchange::import::{Marking, Metadata};
pub use limits::{LimitError, Limits, set_limit};
pub use open::{Format, OpenError, OpenOptions, open, open_linked};
pub use petgraph;
pub use save::{Obstacle, SaveError, save};
pub use schema::{Class, Role, UnknownClass};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;
