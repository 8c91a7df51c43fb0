//! Writes a scene. What was read from one comes back as it was written, unless it was edited.

mod lights;
mod meshes;
mod tree;
mod unchanged;
mod wavefront;
mod xml;

use self::meshes::Meshes;
use self::tree::Tree;
use crate::graph::Document;
use crate::interchange::export::Stage;
use crate::interchange::{Export, Request};
use crate::light::Lighting;

pub(crate) fn write(document: &Document, request: Request<'_>) -> Result<Export, String> {
    let lighting = Lighting::new(document, request.options).map_err(|error| error.to_string())?;
    let mut stage = Stage::new(&lighting)?;
    let mut tree = Tree::new(&stage);
    let mut meshes = Meshes::new(&stage, &tree, request);
    meshes.supply(&mut tree);
    let (side_files, mesh_losses) = meshes.finish();
    let light_losses = lights::reconcile(&mut tree, &stage, &lighting);
    let main = xml::write(&tree).into_bytes();
    stage.losses.extend(mesh_losses.into_iter().chain(light_losses));
    let Stage { losses, warnings, gaps, .. } = stage;
    Ok(Export { main, side_files, losses, warnings, gaps })
}
