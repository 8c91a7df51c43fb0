//! Instances and external references, as Models and their instances.

use std::collections::HashSet;

use glam::DVec3;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Checked;
use super::build::{Builder, Context, Made};
use super::database::Node;
use super::files::Source;
use super::opcode::Opcode;
use super::record::Flags;
use crate::graph::{Edge, Handle, Loss, MISSING_MESH, Remark, Treatment};
use crate::interchange::import::fields;
use crate::schema::Class;

/// This revision's references have rubbish for flags.
const UNFLAGGED: i32 = 1541;

/// What a Model is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub source: Source,
    pub node: u32,
    is_on_earth: bool,
}

#[derive(Default)]
pub(super) struct Models {
    library: Option<Handle>,
    names: HashSet<String>,
    /// The Geometry Model and its bounds. `None` if the target holds nothing.
    made: FxHashMap<Target, Option<(Handle, [DVec3; 2])>>,
    /// The file and node of each that is being made, outermost first.
    open: IndexSet<(u32, u32)>,
    /// By holder and path: the file and node, if they are there.
    external: FxHashMap<(u32, String), Option<(u32, u32)>>,
    /// In a local space, and on the Earth.
    empty: [Option<Handle>; 2],
    scopes: u32,
}

impl Models {
    pub fn new_scope(&mut self) -> u32 {
        self.scopes += 1;
        self.scopes
    }

    pub fn begin(&mut self, Target { source, node, is_on_earth }: Target) -> Context {
        self.open.insert((source.file, node));
        Context { source, scope: self.new_scope(), is_on_earth, ..Context::default() }
    }
}

impl Builder {
    /// What a node refers to, if it does and that is there.
    pub fn target(&mut self, node: Node<'_>, context: Context) -> Checked<Option<Target>> {
        let (record, Context { source, is_on_earth, .. }) = (node.record(), context);
        let found = match record.opcode {
            Opcode::INSTANCE => {
                let number = record.need(6)?;
                let absent = || record.fault(format_args!("no instance has the number {number}"));
                Some((source, node.database.definition(number, node.index).ok_or_else(absent)?))
            }
            Opcode::EXTERNAL => self.external(node, source.file)?.map(|(file, top)| {
                let own = record.get(208).filter(|_| node.database.revision != UNFLAGGED);
                // Before 15.8, no bit speaks of light points.
                let unstated = if node.database.revision < 1580 { 1 << 25 } else { 0 };
                (source.refer(file, Flags(own.unwrap_or(u32::MAX) | unstated)), top)
            }),
            _ => None,
        };
        Ok(found.map(|(source, node)| Target { source, node, is_on_earth }))
    }

    fn external(&mut self, reference: Node<'_>, holder: u32) -> Checked<Option<(u32, u32)>> {
        let written = reference.record().text(4, 200).into_owned();
        if let Some(&known) = self.models.external.get(&(holder, written.clone())) {
            return Ok(known);
        }
        let parts = written.trim().strip_suffix('>').and_then(|it| it.rsplit_once('<'));
        let (path, name) = parts.map_or((&*written, None), |(path, name)| (path, Some(name)));
        let file = self
            .files
            .find(&reference.database.path, path)
            .map(|it| self.files.open(&it))
            .transpose()?;
        let found = file.and_then(|file| match name {
            Some(name) => {
                self.files.get(file).nodes().find(|it| it.name() == name).map(|it| (file, it.index))
            }
            None => Some((file, 0)),
        });
        if found.is_none() {
            let cause =
                if file.is_some() { "its file has no such node" } else { "there is no such file" };
            let sentence = format!("the external reference {written:?} is left out: {cause}");
            self.foreign.losses.push(Loss::new(
                "reference",
                Treatment::Dropped,
                Some(written.clone()),
                &*sentence,
            ));
            self.foreign.warnings.push(sentence.clone());
            self.foreign.absent_meshes.push(sentence.clone());
            let mend = "put the file beside the one that refers to it".into();
            self.foreign.remarks.push(Remark {
                rule: MISSING_MESH,
                object: None,
                span: None,
                found: sentence,
                mend,
            });
        }
        self.models.external.insert((holder, written), found);
        Ok(found)
    }

    /// `None` if its Model has yet to be made.
    pub fn known_instance(&mut self, target: Target, user: Node<'_>) -> Checked<Option<Made>> {
        let place = (target.source.file, target.node);
        // The first file's header is being made too, though it is no Model.
        let start = self
            .models
            .open
            .get_index_of(&place)
            .map(|at| at + 1)
            .or((place == (0, 0)).then_some(0));
        if let Some(start) = start {
            let open = [(0, 0)].into_iter().chain(self.models.open.iter().copied());
            let cycle: Vec<_> =
                open.skip(start).chain([place]).map(|it| self.describe(it)).collect();
            return Err(user
                .record()
                .fault(format_args!("it closes a cycle: {}", cycle.join(" → "))));
        }
        match self.models.made.get(&target) {
            Some(&Some((model, bounds))) => {
                Ok(Some(Made::hierarchy(self.instance(model)?, bounds)))
            }
            known => Ok(known.map(|_| Made::default())),
        }
    }

    /// Makes the Model of a target whose `top` node has become `made`.
    pub fn first_instance(&mut self, target: Target, top: Node<'_>, made: Made) -> Checked<Made> {
        self.models.open.pop();
        let mut model = None;
        if !made.parts.is_empty() {
            let hierarchy = self.branch(&made.parts, target.is_on_earth)?;
            let name = self.describe((target.source.file, top.index));
            model = Some((self.model(name, hierarchy, target.is_on_earth)?, made.bounds));
        }
        self.models.made.insert(target, model);
        Ok(self.known_instance(target, top)?.unwrap_or_default())
    }

    fn describe(&self, (file, node): (u32, u32)) -> String {
        let database = self.files.get(file);
        let (name, top) =
            (database.path.file_name().unwrap_or_default().display(), database.node(node));
        match top.opcode() {
            _ if node == 0 => name.to_string(),
            Opcode::DEFINITION => format!("{name} instance {}", top.record().at::<u16>(6)),
            _ => format!("{name}<{}>", top.name()),
        }
    }

    /// Returns its Geometry Model.
    pub fn model(&mut self, name: String, hierarchy: Handle, is_on_earth: bool) -> Checked<Handle> {
        let model = self.bare_model(name, is_on_earth)?;
        let geometry = self.draft.add(model, Class::GeometryModel, &[])?;
        self.draft.attach(geometry, hierarchy);
        Ok(geometry)
    }

    fn bare_model(&mut self, mut name: String, is_on_earth: bool) -> Checked<Handle> {
        let library = match self.models.library {
            Some(library) => library,
            None => {
                *self.models.library.insert(self.draft.add(self.root, Class::ModelLibrary, &[])?)
            }
        };
        while name.trim().is_empty() || !self.models.names.insert(name.clone()) {
            name = format!("{name} {}", self.models.names.len() + 1).trim().into();
        }
        let mut fields = Vec::from(fields![name: name, model_reference_type: "ROOT_AND_COMPONENT"]);
        let frame = self.frame.iter().filter(|_| is_on_earth);
        fields.extend(frame.flat_map(|it| fields![srf_context_info: it.info.clone()]));
        self.draft.add(library, Class::Model, &fields)
    }

    pub fn instance(&mut self, model: Handle) -> Checked<Handle> {
        let instance = self.draft.create(Class::GeometryModelInstance, &[])?;
        self.draft.transmittal.add_edge(instance, model, Edge::association(None));
        Ok(instance)
    }

    /// An instance of the empty Model, which is the DRM's way to show nothing.
    pub fn nothing(&mut self, is_on_earth: bool) -> Checked<Handle> {
        let empty = match self.models.empty[usize::from(is_on_earth)] {
            Some(empty) => empty,
            None => {
                let model = self.bare_model("nothing".into(), is_on_earth)?;
                self.draft.add(model, Class::ClassificationData, &fields![tag: "OBJECT"])?;
                let empty = self.draft.add(model, Class::GeometryModel, &[])?;
                *self.models.empty[usize::from(is_on_earth)].insert(empty)
            }
        };
        self.instance(empty)
    }
}
