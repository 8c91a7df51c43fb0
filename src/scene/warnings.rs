//! The ways in which a scene may not be what the user has in mind.

use rustc_hash::FxHashSet;

use super::{BranchId, Scene};
use crate::graph::{End, Object, Transmittal};
use crate::schema::Class::{
    ConformalBehaviour, GeometryHierarchy, Lsr3dLocationControlLink, ReferenceSurface,
    StampBehaviour,
};

impl Scene<'_> {
    /// One sentence for each thing that is taken for granted, such as that all the branches of a
    /// level of detail are present.
    pub fn warnings(&self) -> Vec<String> {
        let frames = self.first_branches().filter_map(|root| self.frame(root).ok()?.caveat());
        let empty =
            self.roots().is_empty().then(|| "it has no Environment Root and no Model".into());
        (self.selection.warnings())
            .chain(ignored(self))
            .chain(unloaded(self.transmittal()))
            .chain(frames)
            .chain(assumed_geometry(self))
            .chain(empty)
            .collect()
    }
}

fn assumed_geometry(scene: &Scene<'_>) -> Option<String> {
    let transmittal = scene.transmittal();
    let transformed =
        (0..scene.branches().len() as BranchId).find_map(|branch| scene.placement(branch).assumed);
    // Few files drive a vertex, so the rows are searched only if something could.
    let driven = || {
        let can_drive = transmittal.classes().contains(Lsr3dLocationControlLink);
        let mut rows = can_drive.then(|| scene.rows(0..scene.row_count()))?;
        rows.find_map(|row| scene.placement(row.branch).variables.assumed(row.primitive))
    };
    let first = transformed.and_then(|part| transmittal.object(part)).or_else(driven)?;
    Some(format!(
        "geometry is assumed to be as stored where a control link is unknown, as at {first}"
    ))
}

/// Names the first object in a scene that would move geometry if it were heeded.
fn ignored(scene: &Scene<'_>) -> Option<String> {
    // They are rare and may hang on any Vertex, so the search goes up from them.
    let mut ignored = (scene.roots().first()?.transmittal())
        .objects_where(|class| {
            matches!(class, ReferenceSurface | ConformalBehaviour | StampBehaviour)
        })
        .peekable();
    ignored.peek()?;
    let reached: FxHashSet<_> = scene.branches().map(|branch| branch.object).collect();
    let mut seen = FxHashSet::default();
    let first = ignored.find(|object| {
        let mut owners: Vec<_> = object.aggregates().collect();
        while let Some(owner) = owners.pop() {
            if reached.contains(&owner) {
                return true;
            } else if !owner.is_a(GeometryHierarchy) && seen.insert(owner) {
                owners.extend(owner.aggregates().filter(|above| !scene.roots().contains(above)));
            }
        }
        false
    })?;
    Some(format!(
        "{first} is ignored, as is every Reference Surface, Conformal Behaviour and Stamp \
         Behaviour: geometry stays where its coordinates put it"
    ))
}

/// Names the first of the Transmittal Root's components that is in another transmittal.
fn unloaded(transmittal: &Transmittal) -> Option<String> {
    let mut relations = transmittal.root().into_iter().flat_map(Object::component_relations);
    relations.find_map(|relation| match relation.to {
        End::External(external) => Some(format!(
            "the Transmittal Root's component {external} is not loaded, so scenes may be missing"
        )),
        End::Object(_) => None,
    })
}
