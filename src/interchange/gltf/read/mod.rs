//! Reads glTF 2.0, as JSON or GLB.

mod accessor;
mod buffers;
mod compression;
mod extensions;
mod json;
mod light;
mod light_points;
mod material;
mod mesh;
mod nodes;
mod omissions;
mod pose;
mod staging;
mod texture;

use std::fmt::Display;
use std::path::Path;

use self::buffers::Buffers;
use self::json::Json;
use self::omissions::Omissions;
use self::staging::Staging;
use crate::graph::Document;
use crate::interchange::import::{Settings, Stage};

/// The place in the file, and what is wrong there.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct GltfError(String);

type Checked<T> = Result<T, String>;

/// `path` says where the file's buffers are.
pub(crate) fn read(path: &Path, file: &[u8], settings: &Settings) -> Result<Document, GltfError> {
    import(path, file, settings).map_err(GltfError)
}

fn import(path: &Path, file: &[u8], settings: &Settings) -> Checked<Document> {
    let mut warnings = Vec::new();
    let (text, binary) = buffers::unpack(file, &mut warnings)?;
    let invalid = |error: &dyn Display| format!("it is not valid glTF: {error}");
    let root: Json = serde_json::from_slice(text).map_err(|error| invalid(&error))?;
    let asset = root.open().and_then(|root| root.object("asset")).map_err(|it| invalid(&it))?;
    let asset = asset.ok_or_else(|| invalid(&"it has no `asset`"))?;
    let (version, generator) = (version(asset)?, asset.get::<String>("generator")?);
    let required: Vec<String> = root.get("extensionsRequired")?.unwrap_or_default();
    required.iter().try_for_each(|name| extensions::admit(name))?;

    let mut omissions = Omissions::default();
    omissions.declare(required);
    omissions.declare(root.get("extensionsUsed")?.unwrap_or_default());
    let lux = own_extras(asset).map_or(Ok(None), |own| own.get("lux"))?;
    crate::open::check_lux(lux)?;
    let stage = Stage {
        format: "glTF",
        detail: generator.as_ref().map_or(version.clone(), |by| format!("{version}, by {by}")),
        copyright: asset.get("copyright")?,
        warnings,
        lux,
        ..Stage::default()
    };
    let buffers = Buffers::new(&root, text.len(), binary, path.parent().unwrap_or(path))?;
    let is_export = generator.as_deref() == Some("sedris");
    let staging = Staging::new(&root, &buffers, stage, is_export, &mut omissions)?;
    let mut imported = staging.stage.build(path, settings)?;
    staging.settle(&imported.fates, &mut omissions);
    let foreign = &mut imported.foreign;
    foreign.losses.splice(..0, omissions.losses(&root, &mut foreign.unread_lights));
    Ok(imported.into_document(path))
}

fn version(asset: &Json) -> Checked<String> {
    let version: String = asset.need("version").map_err(|cause| format!("asset: {cause}"))?;
    let newer = asset.get::<String>("minVersion")?.filter(|least| least != "2.0");
    match newer.as_ref().or((!version.starts_with("2.")).then_some(&version)) {
        Some(version) => Err(format!("it needs glTF version {version:?}, and only 2.0 is read")),
        None => Ok(version),
    }
}

/// Opens what an export has left in an object's `extras`. Those may be any JSON at all.
fn own_extras(owner: &Json) -> Option<&Json> {
    let extras = owner.peek("extras")?;
    extras.peek("sedris")?.open().ok().filter(|_| extras.open().is_ok())
}

/// What an index into one of the file's arrays refers to.
fn element<'a, T>(array: &'a [T], name: &str, index: usize) -> Checked<&'a T> {
    let absent = || format!("there is no {name}[{index}]; the file has {}", array.len());
    array.get(index).ok_or_else(absent)
}

trait Within<T> {
    /// Says which element of an array the error is in.
    fn within(self, array: &str, index: usize) -> Checked<T>;
}

impl<T, E: Display> Within<T> for Result<T, E> {
    fn within(self, array: &str, index: usize) -> Checked<T> {
        self.map_err(|cause| format!("{array}[{index}]: {cause}"))
    }
}
