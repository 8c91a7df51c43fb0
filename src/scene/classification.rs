//! What the branches of a scene stand for.

use rustc_hash::FxHashMap;

use super::inheritance::lent_link;
use super::{BranchId, Scene};
use crate::graph::{ClassificationData, Object};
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
            let linked = || ClassificationData::new(lent_link(parent?, object)?)?.tag_label();
            labels.push(own.or_else(linked).or_else(inherited));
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

/// A classification together with the Property Values that qualify it.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct QualifiedClassification<'a> {
    code: i64,
    /// The packed meaning and value of each Property Value, sorted.
    values: Vec<[&'a [u8]; 2]>,
}

impl<'a> QualifiedClassification<'a> {
    /// That of a Classification Data, Conformal Behaviour or Reference Surface.
    pub fn of(object: Object<'a>) -> Option<Self> {
        let code = object.field("classification").or_else(|| object.field("tag"))?.as_i64()?;
        let packed =
            |it: Object<'a>| Some([it.field("meaning")?.packed(), it.field("value")?.packed()]);
        let mut values: Vec<_> =
            object.components_of(Class::PropertyValue).map(packed).collect::<Option<_>>()?;
        values.sort_unstable();
        object.has_all_components().then_some(Self { code, values })
    }

    /// Whether `object` has this classification, or is too damaged to tell.
    pub fn may_be_that_of(&self, object: Object<'a>) -> bool {
        Self::of(object).is_none_or(|other| other == *self)
    }
}
