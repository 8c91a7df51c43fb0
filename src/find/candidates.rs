//! The paths to the objects that a search looks at.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Handle, Object};
use crate::scene::{BranchId, Content, Scene, SceneError, Site};
use crate::schema::{Class, ClassSet};

/// Gathers the paths to the objects of some classes.
pub(super) struct Candidates<'s, 'a> {
    scene: &'s Scene<'a>,
    /// `None` stands for the hierarchies, and whatever else is classified or has a Property Value.
    classes: Option<ClassSet>,
    /// Only this object and what is below it count.
    top: Option<Object<'a>>,
    /// The wanted objects that are no branch or primitive, such as lights and Vertices.
    parts: FxHashSet<Handle>,
    /// By aggregate, its components that are such parts or lead to one.
    leads: FxHashMap<Handle, Vec<Object<'a>>>,
    sites: Vec<Site>,
    steps: usize,
}

impl<'s, 'a> Candidates<'s, 'a> {
    pub fn of(
        scene: &'s Scene<'a>,
        classes: Option<ClassSet>,
        top: Option<Object<'a>>,
    ) -> Result<Vec<Site>, SceneError> {
        scene.admit_sites(scene.row_count() + scene.branches().len())?;
        let (parts, leads) = Default::default();
        let mut all = Self { scene, classes, top, parts, leads, sites: Vec::new(), steps: 0 };
        all.mark_parts();
        all.walk()?;
        all.add_unplaced();
        Ok(all.sites)
    }

    fn wants(&self, object: Object<'_>) -> bool {
        match &self.classes {
            Some(classes) => classes.contains(object.class()),
            None => is_hierarchy(object) || self.parts.contains(&object.handle()),
        }
    }

    /// Works up from the parts, so that the walk need not pass every Vertex to find a light.
    fn mark_parts(&mut self) {
        let transmittal = self.scene.transmittal();
        let mut pending: Vec<_> = match &self.classes {
            Some(classes) => transmittal.objects_where(|class| classes.contains(class)).collect(),
            None => (transmittal.objects_where(is_description).flat_map(Object::aggregates))
                .filter(|it| !it.is_a(Class::Property) && !is_description(it.class()))
                .collect(),
        };
        pending.retain(|&it| !is_hierarchy(it) && self.parts.insert(it.handle()));
        let mut seen = self.parts.clone();
        while let Some(part) = pending.pop() {
            for owner in part.aggregates() {
                self.leads.entry(owner.handle()).or_default().push(part);
                if !is_hierarchy(owner) && seen.insert(owner.handle()) {
                    pending.push(owner);
                }
            }
        }
        // The walk takes the last first.
        let last_first = |it: &Object<'_>| std::cmp::Reverse(it.handle());
        self.leads.values_mut().for_each(|parts| parts.sort_by_key(last_first));
    }

    fn walk(&mut self) -> Result<(), SceneError> {
        let (scene, mut is_below) = (self.scene, Vec::new());
        for (id, branch) in (0..).zip(scene.branches()) {
            let is_within = self.top.is_none_or(|top| top == branch.object)
                || branch.parent.is_some_and(|parent| is_below[parent as usize]);
            is_below.push(is_within);
            // An instance without features is its own primitive.
            let primitives = scene.primitives_on(id).filter(|&it| it != branch.object);
            for owner in [branch.object].into_iter().chain(primitives) {
                if is_within || self.top == Some(owner) {
                    self.add(id, owner)?;
                }
            }
        }
        Ok(())
    }

    /// A branch's object or primitive, and its parts.
    fn add(&mut self, branch: BranchId, owner: Object<'a>) -> Result<(), SceneError> {
        let (site, mut seen) = (Site::on(branch, owner), FxHashSet::default());
        let mut pending = vec![owner];
        while let Some(object) = pending.pop() {
            if self.wants(object) {
                self.sites.push(Site { object: object.handle(), ..site });
            }
            let parts = self.leads.get(&object.handle()).map_or(&[][..], Vec::as_slice);
            pending.extend(parts.iter().filter(|part| seen.insert(part.handle())));
            self.steps += parts.len();
        }
        self.scene.admit_sites(self.steps.max(self.sites.len()))
    }

    /// What no scene holds: the libraries, the metadata, and Models that nothing instances. A choice
    /// of a Model or of branches asks for only what is placed.
    fn add_unplaced(&mut self) {
        if self.top.is_some() || !self.scene.options().choices().is_empty() {
            return;
        }
        let placed: FxHashSet<_> = self.sites.iter().map(|site| site.object).collect();
        let objects = self.scene.transmittal().objects();
        let unplaced = objects.filter(|&it| self.wants(it) && !placed.contains(&it.handle()));
        let unplaced = unplaced.map(|it| Site { object: it.handle(), within: None });
        self.sites.append(&mut unplaced.collect());
    }
}

pub(super) fn is_hierarchy(object: Object<'_>) -> bool {
    Content::Both.is_branch(object) || Content::Both.is_primitive(object)
}

fn is_description(class: Class) -> bool {
    matches!(class, Class::ClassificationData | Class::PropertyValue | Class::PropertySetIndex)
}
