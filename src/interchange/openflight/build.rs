//! Walks the nodes, and makes a transmittal from the leaves up, so that no aggregate is empty.

use std::mem::take;
use std::rc::Rc;

use glam::DVec3;
use smallvec::SmallVec;

use super::Checked;
use super::database::{Database, Node};
use super::faces::Decal;
use super::files::{Files, Source};
use super::frame::Frame;
use super::look::Looks;
use super::models::{Models, Target};
use super::omissions::Omissions;
use super::opcode::Opcode;
use super::organisers::Level;
use super::vertices::Vertices;
use crate::graph::{Document, Foreign, Handle};
use crate::interchange::import::{Draft, Provenance, Settings, fields};
use crate::limits::{self, FLT_DEPTH};
use crate::schema::Class;
use crate::space::bounds;

pub(super) struct Builder {
    pub draft: Draft,
    pub root: Handle,
    pub foreign: Foreign,
    pub files: Files,
    pub frame: Option<Frame>,
    pub omissions: Omissions,
    pub models: Models,
    pub looks: Looks,
    pub vertices: Vertices,
    /// Corners, nodes and copies so far.
    work: u64,
}

/// What holds for a node because of those above it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub source: Source,
    /// The Model that it is in, or 0. Nothing is shared between two.
    pub scope: u32,
    /// Whether its coordinates are those of the [`Frame`], and not of a local space.
    pub is_on_earth: bool,
    /// The nearest level of detail by distance, and how many there are by size.
    pub level: Option<Level>,
    pub sizes: u32,
    /// Of the objects above it.
    pub transparency: f64,
    pub is_unlit: bool,
    pub is_shadow: bool,
    /// Of the light point system above it: its intensity, and whether it is on.
    pub system: Option<(f64, bool)>,
}

/// What a node has become.
pub(super) struct Made {
    pub parts: SmallVec<[Part; 1]>,
    pub bounds: [DVec3; 2],
}

pub(super) enum Part {
    Primitive(Handle),
    /// A Polygon that should be nested in another.
    Decal(Box<Decal>),
    Hierarchy(Handle),
    /// A hierarchy that still needs an organiser.
    Level(Box<Level>, Handle),
}

/// A node whose children are being made.
pub(super) struct Visit {
    database: Rc<Database>,
    node: u32,
    next_child: u32,
    /// Whether the node's parent is on the Earth.
    is_on_earth: bool,
    context: Context,
    /// What it refers to, until that has been asked for.
    target: Option<Target>,
    /// Set if it is the top of a Model.
    model: Option<Target>,
    below: Vec<Made>,
}

impl Default for Made {
    fn default() -> Self {
        Self { parts: SmallVec::new(), bounds: bounds::EMPTY }
    }
}

impl Made {
    pub fn hierarchy(hierarchy: Handle, bounds: [DVec3; 2]) -> Self {
        Self { parts: [Part::Hierarchy(hierarchy)].into(), bounds }
    }

    pub fn join(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        Self { bounds: bounds::join(self.bounds, other.bounds), ..self }
    }

    pub fn enclose(&mut self, points: impl IntoIterator<Item = DVec3>) {
        self.bounds = bounds::join(self.bounds, bounds::around(points));
    }
}

impl Builder {
    pub fn import(database: Database, settings: &Settings) -> Checked<Document> {
        let path = database.path.clone();
        let revision = f64::from(database.revision) / 100.0;
        let mut foreign = Foreign::new("OpenFlight", revision.to_string());
        let frame = Frame::of(&database).unwrap_or_else(|cause| {
            foreign.warnings.push(format!("it is read in a local frame, since {cause}"));
            None
        });
        if database.nodes().nth(1).is_none() && database.vertices().next().is_some() {
            foreign.warnings.push("it has vertices and no nodes, so it may have been cut".into());
        }
        let mut draft = Draft::new();
        let root = settings.metadata.begin(&mut draft, &Provenance::new(&path, foreign.format))?;
        let mut builder = Self {
            draft,
            root,
            foreign,
            files: Files::new(database),
            frame,
            omissions: Omissions::default(),
            models: Models::default(),
            looks: Looks::default(),
            vertices: Vertices::default(),
            work: 0,
        };
        builder.add_scene()?;
        let Self { draft, mut foreign, omissions, files, .. } = builder;
        foreign.losses.extend(omissions.losses(&files).chain(settings.metadata.supplied()));
        Ok(foreign.into_document(&path, draft.finish(root)?))
    }

    fn add_scene(&mut self) -> Checked {
        let header = self.files.get(0);
        let header = header.root().record();
        let is_placed = header.at::<i32>(92) > 0 || header.at::<[f64; 2]>(148) != [0.0; 2];
        let what = "projections and offsets of a database that is read in a local frame";
        self.omissions.dropped("frame", what, is_placed && self.frame.is_none());

        let is_on_earth = self.frame.is_some();
        let made = self.walk(Context { is_on_earth, ..Context::default() })?;
        let top = self.branch(&made.parts, is_on_earth)?;
        let info = self.frame.iter().flat_map(|it| fields![srf_context_info: it.info.clone()]);
        let scene = self.draft.add(self.root, Class::EnvironmentRoot, &Vec::from_iter(info))?;
        self.draft.attach(scene, top);

        let [low, high] = match is_on_earth {
            true => made.bounds,
            false => bounds::join(made.bounds, self.draft.extent),
        };
        let [low, high] = if low.cmple(high).all() { [low, high] } else { [DVec3::ZERO; 2] };
        // A Model is placed rigidly, so a projection's scale moves its far corners.
        let margin = if is_on_earth { 0.01 * low.distance(high) } else { 0.0 };
        let extent = self.draft.add(scene, Class::SpatialExtent, &[])?;
        [low - margin, high + margin]
            .into_iter()
            .try_for_each(|it| self.locate(extent, it, is_on_earth))
    }

    fn walk(&mut self, context: Context) -> Checked<Made> {
        let mut stack = vec![self.enter(self.files.get(0), 0, context)?];
        let mut made = None;
        while let Some(mut visit) = stack.pop() {
            visit.below.extend(made.take());
            let (database, is_first) = (visit.database.clone(), visit.context.source.file == 0);
            let in_file = |cause| {
                if is_first { cause } else { format!("in {}, {cause}", database.path.display()) }
            };
            match self.next(&mut visit).map_err(in_file)? {
                Some(next) => stack.extend([visit, next]),
                None => made = Some(self.leave(visit).map_err(in_file)?),
            }
            FLT_DEPTH.admit(stack.len() as u64).map_err(|past| format!("it has {past}"))?;
        }
        Ok(made.unwrap_or_default())
    }

    fn enter(&mut self, database: Rc<Database>, index: u32, above: Context) -> Checked<Visit> {
        self.spend(1)?;
        let (node, mut context) = (database.node(index), above);
        let record = node.record();
        context.is_on_earth &= !node.is_moved();
        if node.has(Opcode::REPLICATE) || context.is_on_earth != above.is_on_earth {
            context.scope = self.models.new_scope();
        }
        match record.opcode {
            Opcode::OBJECT => {
                let own = f64::from(record.at::<u16>(18)) / f64::from(u16::MAX);
                context.transparency += own * (1.0 - context.transparency);
                context.is_unlit |= record.flags(12).has(3);
                context.is_shadow |= record.flags(12).has(5);
            }
            Opcode::LOD => self.enter_level(node, &mut context),
            Opcode::LIGHT_POINT_SYSTEM => {
                context.system = Some((record.real(12), record.flags(20).has(0)))
            }
            _ => {}
        }
        let target = self.target(node, context)?;
        let (next_child, is_on_earth) = (index + 1, above.is_on_earth);
        Ok(Visit {
            database,
            node: index,
            next_child,
            is_on_earth,
            context,
            target,
            model: None,
            below: Vec::new(),
        })
    }

    /// Enters what must be made before a node can be.
    fn next(&mut self, visit: &mut Visit) -> Checked<Option<Visit>> {
        if let Some(target) = visit.target.take() {
            match self.known_instance(target, visit.database.node(visit.node))? {
                Some(instance) => visit.below.push(instance),
                None => {
                    let (database, context) =
                        (self.files.get(target.source.file), self.models.begin(target));
                    return Ok(Some(Visit {
                        model: Some(target),
                        ..self.enter(database, target.node, context)?
                    }));
                }
            }
        }
        while let Some(child) = visit.database.node(visit.node).child_from(visit.next_child) {
            visit.next_child = child.end();
            // A definition is drawn only where it is referred to, and lists belong to their parent.
            if child.opcode() != Opcode::DEFINITION && !child.lists_vertices() {
                return self.enter(visit.database.clone(), child.index, visit.context).map(Some);
            }
        }
        Ok(None)
    }

    fn leave(&mut self, mut visit: Visit) -> Checked<Made> {
        let (node, context) = (visit.database.node(visit.node), &visit.context);
        let below = take(&mut visit.below);
        let joined = |below: Vec<Made>| below.into_iter().fold(Made::default(), Made::join);
        let made = match node.opcode() {
            Opcode::FACE | Opcode::MESH => self.face(node, context, joined(below))?,
            Opcode::LIGHT_POINT | Opcode::INDEXED_LIGHT_POINT => {
                self.light_points(node, context)?.join(joined(below))
            }
            Opcode::LIGHT_SOURCE => self.light_source(node, context, joined(below))?,
            _ if below.iter().all(|it| it.parts.is_empty()) => Made::default(),
            Opcode::SWITCH => self.switch(node, context, below)?,
            Opcode::GROUP if node.is_animated() => self.animation(node, context, below)?,
            _ => self.group(node, joined(below))?,
        };
        let made = self.place(node, made, visit.is_on_earth)?;
        let made = if node.opcode() == Opcode::LOD {
            self.level(node, context, visit.is_on_earth, made)?
        } else {
            made
        };
        match visit.model {
            Some(target) => self.first_instance(target, node, made),
            None => Ok(made),
        }
    }

    /// Any node that only holds others.
    fn group(&mut self, node: Node<'_>, below: Made) -> Checked<Made> {
        let record = node.record();
        let hierarchy = match (record.opcode, &below.parts[..]) {
            (Opcode::INSTANCE | Opcode::EXTERNAL, &[Part::Hierarchy(instance)]) => instance,
            _ => self.union(&below.parts)?,
        };
        self.identify(hierarchy, node)?;
        let is_timed = record.opcode == Opcode::OBJECT && (0..3).any(|it| record.flags(12).has(it));
        self.omissions.dropped(
            "visibility",
            "flags that hide an object by day, dusk or night",
            is_timed,
        );
        // Of a road, a sound or the like, only what is below it is kept.
        if matches!(
            record.opcode,
            Opcode::GROUP
                | Opcode::OBJECT
                | Opcode::DOF
                | Opcode::LOD
                | Opcode::INSTANCE
                | Opcode::DEFINITION
                | Opcode::EXTERNAL
                | Opcode::LIGHT_POINT_SYSTEM
        ) {
            node.carry();
        }
        Ok(Made::hierarchy(hierarchy, below.bounds))
    }

    /// Gives a hierarchy its node's name and comments.
    pub fn identify(&mut self, hierarchy: Handle, node: Node<'_>) -> Checked {
        let comments = node.ancillaries(Opcode::COMMENT).map(|it| it.text(4, usize::MAX));
        let notes: Vec<_> = comments.filter(|it| !it.trim().is_empty()).collect();
        let (name, notes) = (node.name(), notes.join("\n"));
        self.draft.name(hierarchy, Some(&name));
        // A text of the DRM has a 16-bit length.
        let fit = |text: &'_ str| text[..text.floor_char_boundary(u16::MAX.into())].to_owned();
        self.omissions.approximated(
            "comment",
            "comments that are cut short",
            notes.len() > u16::MAX.into(),
        );
        self.draft.identify(
            hierarchy,
            Some(&fit(&name)),
            Some(&*fit(&notes)).filter(|it| !it.is_empty()),
        )
    }

    /// A new union of parts, of which there is at least one.
    pub fn union(&mut self, parts: &[Part]) -> Checked<Handle> {
        let are_primitives = parts.iter().all(|it| it.primitive().is_some());
        let hierarchies = self.hierarchies(parts)?;
        if let (true, &[union]) = (are_primitives, &hierarchies[..]) {
            return Ok(union);
        }
        let union = self.draft.create(Class::UnionOfGeometryHierarchy, &[])?;
        hierarchies.into_iter().for_each(|it| self.draft.attach(union, it));
        Ok(union)
    }

    /// Parts as one hierarchy, even if there is none.
    pub fn branch(&mut self, parts: &[Part], is_on_earth: bool) -> Checked<Handle> {
        match *parts {
            [] => self.nothing(is_on_earth),
            [Part::Hierarchy(hierarchy)] => Ok(hierarchy),
            _ => self.union(parts),
        }
    }

    /// Each run of primitives gets a union, and the levels of detail get organisers.
    fn hierarchies(&mut self, parts: &[Part]) -> Checked<Vec<Handle>> {
        let (mut hierarchies, mut levels) = (Vec::new(), Vec::new());
        for run in parts.chunk_by(|a, b| a.primitive().and(b.primitive()).is_some()) {
            match &run[0] {
                Part::Level(level, hierarchy) => levels.push((**level, *hierarchy)),
                Part::Hierarchy(hierarchy) => hierarchies.push(*hierarchy),
                Part::Primitive(_) | Part::Decal(_) => {
                    let union = self.draft.create(Class::UnionOfPrimitiveGeometry, &[])?;
                    self.draft.add(union, Class::PresentationDomain, &[])?;
                    run.iter()
                        .flat_map(Part::primitive)
                        .for_each(|it| self.draft.attach(union, it));
                    hierarchies.push(union);
                }
            }
        }
        hierarchies.extend(self.organise_levels(levels)?);
        Ok(hierarchies)
    }

    pub fn locate(&mut self, owner: Handle, at: DVec3, is_on_earth: bool) -> Checked {
        match self.frame.as_ref().filter(|_| is_on_earth) {
            Some(Frame { location, offset, .. }) => self
                .draft
                .add(owner, *location, &fields![coordinate: (at + offset).to_array()])
                .map(drop),
            None => self.draft.locate(owner, at),
        }
    }

    /// A few bytes can ask for many copies, or for one file under many palettes.
    pub fn spend(&mut self, work: usize) -> Checked {
        self.work += work as u64;
        limits::admit_corners(self.work, self.files.bytes)
            .map_err(|past| format!("it would have {past}"))
    }
}

impl Part {
    fn primitive(&self) -> Option<Handle> {
        match self {
            Self::Primitive(primitive) => Some(*primitive),
            Self::Decal(decal) => Some(decal.polygon),
            Self::Hierarchy(_) | Self::Level(..) => None,
        }
    }
}
