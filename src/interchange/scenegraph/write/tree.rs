//! The elements of a stage: those that its records keep, and new ones for the rest.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::xml::exact;
use crate::interchange::export::Stage;
use crate::interchange::scenegraph::attributes::{Dialect, Tag, Values};
use crate::interchange::scenegraph::element::Element;
use crate::interchange::scenegraph::light::ORIGINAL;
use crate::interchange::scenegraph::record::Record;
use crate::interchange::scenegraph::resolve::matrix;

/// Elements name each other by their place in `elements`. The world is first.
#[derive(Default)]
pub(super) struct Tree {
    pub dialect: Dialect,
    /// Each comes after its parent, but they are not in document order.
    pub elements: Vec<Element>,
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    pub removed: FxHashSet<usize>,
    /// For each element, the stage's node whose record it came from.
    pub recorded_by: Vec<Option<usize>>,
    /// For each of the stage's nodes, the element that a light of its goes into.
    pub homes: Vec<usize>,
    /// For each of the stage's nodes, the nearest at or above it that has a record.
    pub keepers: Vec<Option<usize>>,
    /// The `object` elements that must show some meshes, each placed by a matrix.
    pub objects: BTreeMap<usize, Vec<(usize, DAffine3)>>,
}

/// Where the elements of a node's children go.
#[derive(Clone, Default)]
struct Site {
    element: usize,
    /// The transformations between that element and the node, outermost first.
    pending: Vec<DAffine3>,
}

impl Tree {
    pub fn new(stage: &Stage<'_>) -> Self {
        let records: Vec<_> =
            stage.nodes.iter().map(|node| Record::parse(node.record.as_deref()?)).collect();
        let dialect = records.iter().flatten().next().map(|record| record.dialect);
        let mut tree = Self { dialect: dialect.unwrap_or_default(), ..Self::default() };
        tree.add(None, Element::named("world"));
        if let Some(origin) = stage.scenes.first().and_then(|scene| scene.origin.as_ref()) {
            tree.elements[0].set(ORIGINAL, serde_json::json!({ "origin": origin }).to_string());
        }

        // An import makes unions that stand for no element: above records, and for a placeholder.
        let (mut has_record, mut has_mesh) =
            (vec![false; records.len()], vec![false; records.len()]);
        for (index, node) in stage.nodes.iter().enumerate().rev() {
            has_record[index] |= records[index].is_some();
            has_mesh[index] |= node.mesh.is_some();
            if let Some(parent) = node.parent {
                has_record[parent] |= has_record[index];
                has_mesh[parent] |= has_mesh[index];
            }
        }

        let (mut sites, mut markers) = (Vec::<Site>::new(), BTreeMap::new());
        for (index, (node, record)) in stage.nodes.iter().zip(records).enumerate() {
            let mut site = node.parent.map(|parent| sites[parent].clone()).unwrap_or_default();
            site.pending.extend((!same(node.matrix, DAffine3::IDENTITY)).then_some(node.matrix));
            let mut keeper = node.parent.and_then(|parent| tree.keepers[parent]);
            let is_scaffold = has_record[index] || keeper.is_some() && !has_mesh[index];
            if tree.elements[site.element].is("object") {
                // All that is below an object is part of its mesh.
            } else if let Some(record) = record {
                let marker = markers.remove(&(keeper, record.key));
                site = tree.restore(index, record, marker, site, &mut markers);
                keeper = Some(index);
            } else if node.parent.is_some() && (!is_scaffold || site.pending.len() > 2) {
                let is_leaf = node.children.is_empty() && node.lights.is_empty();
                site = tree.open(site, &node.name, is_leaf && node.mesh.is_some());
            }
            if let Some(mesh) = node.mesh {
                tree.show(mesh, &site, &node.name);
            }
            let is_object = tree.elements[site.element].is("object");
            tree.homes
                .push(tree.parents[site.element].filter(|_| is_object).unwrap_or(site.element));
            tree.keepers.push(keeper);
            sites.push(site);
        }
        // What is left marks aggregates that were deleted.
        tree.removed.extend(markers.into_values());
        tree
    }

    pub fn values(&self, element: usize) -> Values<'_> {
        Values { element: &self.elements[element], dialect: self.dialect }
    }

    pub fn add(&mut self, parent: Option<usize>, element: Element) -> usize {
        let index = self.elements.len();
        self.elements.push(element);
        self.parents.push(parent);
        self.children.push(Vec::new());
        self.recorded_by.push(None);
        if let Some(parent) = parent {
            self.children[parent].push(index);
        }
        index
    }

    /// Writes the pending transformations, and returns the innermost.
    fn settle(&mut self, site: &Site) -> usize {
        site.pending.iter().fold(site.element, |parent, &matrix| {
            let mut element = Element::named("transformation");
            set_matrix(&mut element, matrix, "translation");
            self.add(Some(parent), element)
        })
    }

    /// The element of a node without a record. One that has only a mesh needs no group.
    fn open(&mut self, site: Site, name: &str, is_mesh: bool) -> Site {
        let mut element = self.settle(&site);
        if !is_mesh {
            if element == site.element {
                element = self.add(Some(element), Element::named("group"));
            }
            self.elements[element].attributes.insert(0, ("name".into(), name.into()).into());
        }
        Site { element, pending: Vec::new() }
    }

    fn show(&mut self, mesh: usize, site: &Site, name: &str) {
        if self.elements[site.element].is("object") {
            self.objects
                .entry(site.element)
                .or_default()
                .push((mesh, site.pending.iter().product()));
        } else {
            let (parent, mut object) = (self.settle(site), Element::named("object"));
            object.set("name", name);
            let object = self.add(Some(parent), object);
            self.objects.insert(object, vec![(mesh, DAffine3::IDENTITY)]);
        }
    }

    /// Puts a record's elements at their marker, or at the end of `site` if they have none.
    fn restore(
        &mut self,
        node: usize,
        record: Record,
        marker: Option<usize>,
        mut site: Site,
        markers: &mut BTreeMap<(Option<usize>, usize), usize>,
    ) -> Site {
        let mut path = Vec::new();
        for mut element in record.elements {
            path.truncate(element.depth);
            let key = element.aggregate.take();
            let index = match path.last() {
                Some(&parent) => self.add(Some(parent), element),
                None => {
                    site.element = self.place(element, marker, std::mem::take(&mut site));
                    site.element
                }
            };
            markers.extend(key.filter(|_| !path.is_empty()).map(|key| ((Some(node), key), index)));
            self.recorded_by[index] = Some(node);
            path.push(index);
        }
        site
    }

    /// Adds a recorded element, so changed or wrapped that it has the pending transformations.
    fn place(&mut self, mut element: Element, marker: Option<usize>, mut site: Site) -> usize {
        if element.is("world") {
            if self.recorded_by[0].is_none() && site.element == 0 && site.pending.is_empty() {
                self.elements[0] = element;
                return 0;
            }
            element = Element::named("group");
        }
        let written = matrix(Values { element: &element, dialect: self.dialect });
        if same(written, site.pending.iter().product()) {
            site.pending.clear();
        } else {
            let mut innermost = || site.pending.pop().unwrap_or_default();
            match Tag::of(&element).map(|tag| tag.name) {
                Some("transformation" | "spinner") => {
                    set_matrix(&mut element, innermost(), "translation")
                }
                Some("linearmotion") => set_matrix(&mut element, innermost(), "begin"),
                _ => {
                    site.pending.extend((written != DAffine3::IDENTITY).then(|| written.inverse()))
                }
            }
        }
        let parent = self.settle(&site);
        let Some(marker) = marker else { return self.add(Some(parent), element) };
        if site.pending.is_empty() {
            self.elements[marker] = element;
            return marker;
        }
        self.removed.insert(marker);
        self.add(Some(parent), element)
    }
}

/// Sets what differs from the defaults, or is already written. The matrix has no shear.
fn set_matrix(element: &mut Element, matrix: DAffine3, offset: &str) {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let (axis, angle) = (if rotation.w < 0.0 { -rotation } else { rotation }).to_axis_angle();
    let axis = if angle == 0.0 { DVec3::Y } else { axis };
    for (name, value, default) in [
        (offset, exact(translation.to_array()), "0 0 0"),
        ("rotation", exact([angle.to_degrees(), axis.x, axis.y, axis.z]), "0 0 1 0"),
        ("scale", exact(scale.to_array()), "1 1 1"),
    ] {
        // Without a `rotation`, a spinner would turn by its `start_angle`.
        if value != default || element.get(name).is_some() || element.is("spinner") {
            element.set(name, value);
        }
    }
}

/// Whether two matrices differ only by rounding.
fn same(a: DAffine3, b: DAffine3) -> bool {
    let close = |a: DVec3, b: DVec3| a.distance(b) <= 1e-9 * (1.0 + a.length());
    close(a.translation, b.translation) && (0..3).all(|i| close(a.matrix3.col(i), b.matrix3.col(i)))
}
