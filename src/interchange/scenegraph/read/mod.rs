//! Reads a scene and its meshes as a transmittal.

mod meshes;
mod mtl;
mod obj;
mod remarks;
mod staging;
mod statements;
mod texture_map;
mod xml;

use std::path::Path;

pub(super) use self::meshes::MeshLoader;
use self::staging::Staged;
use super::attributes::Dialect;
use crate::graph::{Document, Position, Source};
use crate::interchange::import::Settings;

/// Why a file cannot be read as a scene. A fault that the engine tolerates is a remark instead.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SceneGraphError {
    #[error("line {}, column {}: {problem}", position.line, position.column)]
    At { position: Position, problem: String },
    #[error("{0}")]
    Import(String),
}

/// `path` says where the meshes are.
pub(crate) fn read(
    path: &Path,
    bytes: &[u8],
    settings: &Settings,
) -> Result<Document, SceneGraphError> {
    let mut text = String::new();
    let elements = xml::decode(bytes, &mut text).and_then(|()| xml::parse(&text));
    let source = Source::new(text, Vec::new());
    let at = |(offset, problem)| SceneGraphError::At { position: source.position(offset), problem };
    let elements = elements.map_err(at)?;
    let dialect = Dialect::of(&elements);
    let Staged { mut stage, remarks, absent } =
        staging::stage(path, &elements, dialect, &source).map_err(at)?;
    staging::record(&mut stage, elements, dialect).map_err(SceneGraphError::Import)?;
    let mut built = stage.build(path, settings).map_err(SceneGraphError::Import)?;
    built.foreign.remarks = remarks;
    built.foreign.absent_meshes = absent;
    built.foreign.source = Some(source);
    Ok(built.into_document(path))
}
