//! What the branches of a scene stand for.

use rustc_hash::FxHashMap;

use super::{BranchId, Scene};
use crate::graph::Object;
use crate::schema::Class;

/// For each branch, the EDCS label of the nearest classification on its path: an object's own,
/// that of the link to it, or its Model's.
#[derive(Debug)]
pub(super) struct Classifications(Vec<Option<&'static str>>);

impl Scene<'_> {
    /// The EDCS label of what a branch stands for, or is part of.
    pub(crate) fn classification(&self, branch: BranchId) -> Option<&'static str> {
        self.classifications.get_or_init(|| Classifications::new(self)).0[branch as usize]
    }
}

impl Classifications {
    fn new(scene: &Scene<'_>) -> Self {
        let (mut known, mut labels) =
            (FxHashMap::default(), Vec::with_capacity(scene.branches().len()));
        for branch in scene.branches() {
            let (object, parent) =
                (branch.object, branch.parent.map(|parent| scene.branch(parent).object));
            let own = *known.entry(object.handle()).or_insert_with(|| own(object));
            let inherited = || labels[branch.parent? as usize];
            labels.push(own.or_else(|| of_link(parent?, object)).or_else(inherited));
        }
        Self(labels)
    }
}

fn own(object: Object<'_>) -> Option<&'static str> {
    match object.class() {
        Class::GeometryModel => object.model()?.classification(),
        _ => object.classification(),
    }
}

fn of_link(parent: Object<'_>, object: Object<'_>) -> Option<&'static str> {
    let mut links =
        parent.is_a(Class::ClassificationRelatedGeometry).then(|| object.aggregate_relations())?;
    links.find(|relation| relation.to.object() == Some(parent))?.link_object()?.label("tag")
}
