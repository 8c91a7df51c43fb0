//! Objects where they stand: each once for each placement, however many organisers list it there.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::Variables;
use super::placement::instanced_class;
use super::{BranchId, Content, Options, Scene, SceneError};
use crate::graph::{Document, Handle, Object, Property};
use crate::limits;
use crate::schema::Class;

/// One path to an object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub object: Handle,
    /// The branch that it is on, with that branch's object or primitive, which it is or is part
    /// of. `None` outside the scenes.
    pub within: Option<(BranchId, Handle)>,
}

/// Some objects of a scene.
#[derive(Debug)]
pub(crate) struct Sites<'a> {
    scene: Scene<'a>,
    /// The first path to each.
    firsts: Vec<Site>,
    /// The other paths to some of those.
    others: FxHashMap<u32, Vec<Site>>,
}

/// An object in one placement.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'s> {
    pub scene: &'s Scene<'s>,
    pub object: Object<'s>,
    pub site: Site,
    others: &'s [Site],
}

impl<'a> Sites<'a> {
    /// The features of the scenes that `options` choose.
    pub fn of_features(document: &'a Document, options: &Options) -> Result<Self, SceneError> {
        let scene = Scene::of(Content::Features, document, options)?;
        scene.admit_sites(scene.row_count())?;
        let sites = scene.rows(0..scene.row_count()).map(|it| Site::on(it.branch, it.primitive));
        let sites = sites.collect();
        Ok(Self::new(scene, sites))
    }

    pub fn new(scene: Scene<'a>, mut sites: Vec<Site>) -> Self {
        let (mut seen, mut others) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        sites.retain(|&site| {
            let placement = site.within.map(|(branch, _)| scene.branch(branch).placement);
            let next = seen.len() as u32;
            match seen.entry((placement, site.object)) {
                Entry::Vacant(first) => *first.insert(next) == next,
                Entry::Occupied(first) => {
                    others.entry(*first.get()).or_default().push(site);
                    false
                }
            }
        });
        Self { scene, firsts: sites, others }
    }

    pub fn scene(&self) -> &Scene<'a> {
        &self.scene
    }

    pub fn len(&self) -> usize {
        self.firsts.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Placed<'_>> {
        self.range(0..self.len())
    }

    pub fn range(&self, indices: Range<usize>) -> impl Iterator<Item = Placed<'_>> {
        indices.filter_map(|index| self.get(index))
    }

    pub fn get(&self, index: usize) -> Option<Placed<'_>> {
        let site = *self.firsts.get(index)?;
        let others = self.others.get(&(index as u32)).map_or(&[][..], Vec::as_slice);
        let object = self.scene.transmittal().object(site.object)?;
        Some(Placed { scene: &self.scene, object, site, others })
    }
}

impl Site {
    /// A branch's own object, or one of its primitives.
    pub fn on(branch: BranchId, object: Object<'_>) -> Self {
        Self { object: object.handle(), within: Some((branch, object.handle())) }
    }
}

impl<'s> Placed<'s> {
    pub fn branch(&self) -> Option<BranchId> {
        self.site.within.map(|(branch, _)| branch)
    }

    /// The branch whose placement it stands in.
    pub fn standing(&self) -> Option<BranchId> {
        let (branch, owner) = self.site.within?;
        let is_of_branch = owner == self.scene.branch(branch).object.handle();
        Some(if is_of_branch { self.scene.standing(branch) } else { branch })
    }

    /// The model instances that place it, outermost first.
    pub fn via(&self) -> Vec<Object<'s>> {
        self.standing().map_or_else(Vec::new, |branch| self.scene.via(branch))
    }

    /// The attributes that hold for it on its first path, the nearest first, and then whatever
    /// more its other paths say.
    pub fn attributes(&self) -> Vec<Object<'s>> {
        let mut attributes = self.attributes_on(self.site);
        if !self.others.is_empty() {
            // Organisers often repeat an attribute in objects of their own.
            let content = |it: Object<'s>| match it.class() {
                Class::PropertyValue => Ok(it.fields().map(|fields| fields.packed())),
                _ => Err(it),
            };
            let mut known: FxHashSet<_> = attributes.iter().copied().map(content).collect();
            for &site in self.others {
                let mut more = self.attributes_on(site);
                more.retain(|&it| !known.contains(&content(it)));
                known.extend(more.iter().copied().map(content));
                attributes.append(&mut more);
            }
        }
        attributes
    }

    /// The EDCS label of its classification, and its Property Values, among which are those that
    /// qualify the classification.
    pub fn description(&self) -> (Option<&'static str>, Vec<Property<'s>>) {
        let attributes = self.attributes();
        let data = attributes.iter().find(|it| it.class() == Class::ClassificationData).copied();
        let qualifiers = data.into_iter().flat_map(Object::components);
        let properties = attributes.into_iter().chain(qualifiers).filter_map(Property::new);
        (data.and_then(|data| data.label("tag")), properties.collect())
    }

    fn attributes_on(&self, site: Site) -> Vec<Object<'s>> {
        let Self { scene, object, .. } = *self;
        match site.within {
            None => scene.own_attributes(object, &Variables::default()),
            Some((branch, owner)) if owner != site.object => {
                scene.own_attributes(object, &scene.placement(branch).variables)
            }
            Some((branch, _)) if scene.branch(branch).object == object => {
                scene.attributes_at(branch)
            }
            Some((branch, _)) => scene.attributes_below(branch, object),
        }
    }
}

impl Scene<'_> {
    /// The branch whose placement a branch's object stands in. A model instance stands outside
    /// its model.
    pub(crate) fn standing(&self, id: BranchId) -> BranchId {
        let branch = self.branch(id);
        instanced_class(branch.object).and(branch.parent).unwrap_or(id)
    }

    pub(crate) fn admit_sites(&self, count: usize) -> Result<(), SceneError> {
        let admitted = (limits::SITES.admit(count as u64))
            .and_then(|()| limits::admit_sharing(count as u64, self.transmittal().handle_count()));
        match (admitted, self.transmittal().root()) {
            (Err(past), Some(root)) => Err(SceneError::too_large(root, past)),
            _ => Ok(()),
        }
    }
}
