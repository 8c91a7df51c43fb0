//! Reads OpenFlight databases of revisions 15 and 16.
//!
//! `record` and `database` parse one file, and `files` finds those that it names. `build` walks
//! their nodes, and the other modules each make one kind of thing on its way.

mod build;
mod database;
mod faces;
mod files;
mod frame;
mod light_points;
mod light_sources;
mod look;
mod models;
mod omissions;
mod opcode;
mod organisers;
mod placement;
mod record;
mod vertices;

use std::path::Path;

use self::build::Builder;
use self::database::Database;
use crate::graph::Document;
use crate::interchange::import::Settings;

/// The place in the file, and what is wrong there.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct FlightError(String);

type Checked<T = ()> = Result<T, String>;

/// `path` says where the files are that it refers to.
pub(crate) fn read(
    path: &Path,
    bytes: Vec<u8>,
    settings: &Settings,
) -> Result<Document, FlightError> {
    let database = Database::parse(path, bytes);
    database.and_then(|it| Builder::import(it, settings)).map_err(FlightError)
}
