//! The hierarchy of a transmittal's objects. Its lines are made as they are written, not stored.

mod dot;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use std::borrow::Cow;
use std::ops::Not;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, Serializer};

use self::walk::{Depths, Tie, Visit, Walk};
use crate::graph::{ClassificationData, Document, Fault, Handle, Id, Object, Plain, Style};
use crate::schema::Class;

/// A longer name would not help to tell objects apart at a glance, and is left to `--fields`.
const NAME_BYTES: usize = 120;

/// The objects below a start. The list is flat, so that JSON readers can take any depth.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Tree<'a> {
    #[cfg_attr(test, schemars(extend("const" = "sedris.tree/1")))]
    schema: &'static str,
    path: Cow<'a, str>,
    summary: Summary,
    /// Depth first. Under each come its link object, its components and its associates.
    #[cfg_attr(test, schemars(with = "Vec<Line>"))]
    nodes: Lines<'a>,
}

/// Counts of distinct objects, link objects included.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Summary {
    shown: usize,
    /// Below the start, but beyond the depth limit.
    hidden: usize,
    /// In the file, but not below its root.
    unreachable: usize,
}

/// What is needed to make each [`Line`] as it is written.
struct Lines<'a> {
    start: Object<'a>,
    limit: Option<u32>,
    with_fields: bool,
    depths: Depths,
    labels: FxHashMap<Handle, Vec<&'a str>>,
    damaged: FxHashSet<Handle>,
    /// The Model of each Geometry Model and Feature Model, which have no names of their own.
    models: FxHashMap<Handle, Object<'a>>,
}

// One line of the text, or one box of a drawing. The published JSON Schema calls it a node.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Node"))]
struct Line<'a> {
    /// Null for an object of another transmittal that is not loaded.
    id: Option<Id<'a>>,
    /// Null for an object that is not loaded, missing or wholly unreadable.
    class: Option<Class>,
    /// Levels below the start.
    depth: u32,
    parent: Option<Id<'a>>,
    role: Tie,
    /// `URN#label` of an object of another transmittal that is not loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    external: Option<String>,
    /// Following that reference was tried, and failed.
    #[serde(skip_serializing_if = "Not::not")]
    unresolved: bool,
    /// Its short name or title, its Model's name, or the label of a classification.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Plain>,
    /// The labels that it is published under.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    labels: &'a [&'a str],
    /// Another node shows this object, with what is below it.
    #[serde(skip_serializing_if = "Not::not")]
    repeat: bool,
    #[serde(skip_serializing_if = "Not::not")]
    damaged: bool,
    /// How many of its components and associates the depth limit hides.
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<usize>,
    /// With `--fields`, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Plain>,
}

impl<'a> Tree<'a> {
    pub fn new(
        document: &'a Document,
        start: Object<'a>,
        limit: Option<u32>,
        with_fields: bool,
    ) -> Self {
        let transmittal = document.transmittal();
        let depths = Depths::below(start);
        let (shown, below) = (depths.within(limit), depths.within(None));
        let own = transmittal.objects().filter(|object| transmittal.is_own(object.handle()));
        let unreachable = match transmittal.root() {
            Some(root) if root == start => own.filter(|&it| !depths.contains(it)).count(),
            Some(root) => {
                let depths = Depths::below(root);
                own.filter(|&it| !depths.contains(it)).count()
            }
            None => own.count(),
        };

        let mut labels = FxHashMap::<_, Vec<_>>::default();
        let linked = transmittal.links.parts.iter().flat_map(|part| &part.labels);
        for (label, &handle) in transmittal.labels.iter().chain(linked) {
            labels.entry(handle).or_default().push(label.as_str());
        }
        let damaged = document.faults.iter().filter_map(|fault| match fault {
            Fault::DamagedObject { object, .. }
            | Fault::AbstractClass { object }
            | Fault::LinkedDamage { object } => Some(*object),
            _ => None,
        });
        let models = transmittal.objects().filter(|object| object.class() == Class::Model);
        let models = models.flat_map(|model| {
            let parts = [Class::GeometryModel, Class::FeatureModel].map(|it| model.component(it));
            parts.into_iter().flatten().map(move |part| (part.handle(), model))
        });
        let (damaged, models) = (damaged.collect(), models.collect());
        Self {
            schema: "sedris.tree/1",
            path: document.path().to_string_lossy(),
            summary: Summary { shown, hidden: below - shown, unreachable },
            nodes: Lines { start, limit, with_fields, depths, labels, damaged, models },
        }
    }
}

impl Lines<'_> {
    fn walk(&self) -> Walk<'_> {
        Walk::new(self.start, self.limit, &self.depths)
    }

    fn describe(&self, &Visit { entry, repeat, hidden, .. }: &Visit) -> Line<'_> {
        let transmittal = self.start.transmittal();
        let external = transmittal.external(entry.handle);
        let object = transmittal.object(entry.handle);
        // Details are given only once, or a long string would be repeated for each aggregate.
        let detailed = object.filter(|_| !repeat && entry.tie != Tie::Associate);
        let readable = detailed.filter(|object| self.with_fields && object.fields().is_some());
        Line {
            id: external.is_none().then(|| transmittal.id(entry.handle)),
            class: object.map(Object::class),
            depth: entry.depth,
            parent: entry.parent.map(|parent| transmittal.id(parent)),
            role: entry.tie,
            external: external.map(|it| format!("{}#{}", it.urn, it.label)),
            unresolved: external.is_some_and(|it| transmittal.has_tried(&it.urn)),
            name: self.models.get(&entry.handle).copied().or(object).and_then(name),
            labels: detailed.and(self.labels.get(&entry.handle)).map_or(&[], Vec::as_slice),
            repeat,
            damaged: self.damaged.contains(&entry.handle),
            hidden: (hidden > 0).then_some(hidden),
            fields: readable.map(|object| {
                let holder = entry.holder.and_then(|holder| transmittal.object(holder));
                let attribute = holder.and_then(|holder| holder.attribute_for(object.class()));
                let fields = object.styled_fields(Style { attribute, terse: false });
                Plain::Record(fields.map(|(field, value)| (field.name.into(), value)).collect())
            }),
        }
    }
}

impl Serialize for Lines<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.walk().map(|visit| self.describe(&visit)))
    }
}

fn name(object: Object) -> Option<Plain> {
    if let Some(classification) = ClassificationData::new(object) {
        return classification.tag_label().map(Plain::label);
    }
    let text = ["name", "title"].into_iter().find_map(|field| object.field(field)?.as_bytes())?;
    (1..=NAME_BYTES).contains(&text.len()).then(|| Plain::Text(text.into()))
}
