//! Writes a scene. What was read from one comes back as it was written, unless it was edited.

mod lights;
mod meshes;
mod tree;
mod unchanged;
mod wavefront;
mod xml;

use self::meshes::Meshes;
use self::tree::Tree;
use crate::graph::{Document, Loss, Treatment};
use crate::interchange::export::{EMPTY, LightPoints, Stage};
use crate::interchange::{Export, Request};
use crate::light::Lighting;

pub(crate) fn write(document: &Document, request: Request<'_>) -> Result<Export, String> {
    let lighting = Lighting::new(document, &request.options.clone().terrain())
        .map_err(|error| error.to_string())?;
    let mut stage = Stage::new(&lighting, LightPoints::LeftOut)?;
    let mut tree = Tree::new(&stage);
    let mut meshes = Meshes::new(&stage, &tree, request);
    meshes.supply(&mut tree);
    let meshes = meshes.finish();
    let light_losses = lights::reconcile(&mut tree, &stage, &lighting);
    let main = xml::write(&tree).into_bytes();
    stage.losses.extend(meshes.losses.into_iter().chain(light_losses));
    stage.losses.extend(merged_scenes(&stage));
    let shown = |index: usize| {
        let element = &tree.elements[index];
        !tree.removed.contains(&index) && (element.is("object") || element.is("light"))
    };
    stage.warnings.extend((!(0..tree.elements.len()).any(shown)).then(|| EMPTY.into()));
    let Stage { losses, warnings, gaps, .. } = stage;
    Ok(Export { main, losses, warnings, gaps, ..meshes })
}

/// A file has one world, and so one origin.
fn merged_scenes(stage: &Stage<'_>) -> Option<Loss> {
    let second = &stage.nodes[stage.scenes.get(1)?.root];
    let how = format!("{} scenes share one world, each about its own origin", stage.scenes.len());
    Some(Loss::new("scenes", Treatment::Approximated, Some(second.name.clone()), how))
}
