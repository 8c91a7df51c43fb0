//! Turns a scene's elements into the importer's [`Stage`], with the records that let an export
//! write them back.

use std::path::Path;

use indexmap::IndexSet;

use super::meshes::MeshLoader;
use super::remarks::{Remarks, place};
use super::xml::ProblemAt;
use crate::graph::{Loss, MISSING_MESH, Remark, Source, Treatment};
use crate::interchange::import::{ImportedNode, Stage};
use crate::interchange::scenegraph::attributes::{Dialect, Values};
use crate::interchange::scenegraph::element::Element;
use crate::interchange::scenegraph::light::light;
use crate::interchange::scenegraph::record::Record;
use crate::interchange::scenegraph::resolve::{ResolvedElement, matrix, resolve};
use crate::limits::SCENE_DIRECTORIES;

pub(super) struct Staged {
    pub stage: Stage,
    pub remarks: Vec<Remark>,
    /// As [`Foreign::absent_meshes`](crate::graph::Foreign::absent_meshes).
    pub absent: Vec<String>,
}

pub(super) fn stage(
    path: &Path,
    elements: &[Element],
    dialect: Dialect,
    source: &Source,
) -> Result<Staged, ProblemAt> {
    let resolved = &resolve(elements, dialect);
    let directories = elements.iter().zip(resolved).filter(|(_, it)| it.tag == Some("directory"));
    if let Some((element, _)) = directories.clone().nth(SCENE_DIRECTORIES.size()) {
        let problem = format!("there are {}", SCENE_DIRECTORIES.passed());
        return Err((element.span.start, problem));
    }
    let mut drawn = DrawnMeshes {
        source,
        meshes: MeshLoader::new(
            path.parent().unwrap_or(path),
            directories.filter_map(|(element, _)| element.get("path")),
        ),
        remarks: Remarks::of(elements, resolved, dialect),
        absent: IndexSet::new(),
    };

    // The world is the scene itself, so staged nodes have the indices of their elements less 1.
    let staged = elements.iter().zip(resolved).skip(1).map(|(element, resolved)| {
        let values = Values { element, dialect };
        let is_light = resolved.tag == Some("light");
        ImportedNode {
            name: element.get("name").map(str::to_owned),
            parent: resolved.parent.and_then(|parent| parent.checked_sub(1)),
            matrix: matrix(values),
            record: None,
            mesh: drawn.mesh_of(values, resolved),
            lights: is_light
                .then(|| light(values, resolved.frame, resolved.is_on))
                .into_iter()
                .collect(),
        }
    });
    let nodes = staged.collect();

    let DrawnMeshes {
        meshes: MeshLoader { meshes, pictures, losses, .. }, remarks, absent, ..
    } = drawn;
    let stage = Stage {
        format: "SceneGraph3D",
        detail: format!("{} dialect", dialect.name()),
        nodes,
        meshes,
        pictures,
        losses,
        ..Stage::default()
    };
    Ok(Staged { stage, remarks: remarks.0, absent: absent.into_iter().collect() })
}

/// Gives a record to the scene and to each node that will become a union. A record's key is the
/// index of its element.
pub(super) fn record(
    stage: &mut Stage,
    elements: Vec<Element>,
    dialect: Dialect,
) -> Result<(), String> {
    let is_aggregate = [true].into_iter().chain(stage.unions()?);
    // Every ancestor of an aggregate is one, so the record at each depth is that of an ancestor.
    let (mut open, mut closed) = (Vec::<Record>::new(), Vec::new());
    for (index, (element, is_aggregate)) in elements.into_iter().zip(is_aggregate).enumerate() {
        closed.extend(open.drain(element.depth.min(open.len())..));
        if is_aggregate {
            if let Some(above) = open.last_mut() {
                let (name, aggregate) = (element.name.clone(), Some(index));
                above.elements.push(Element { depth: 1, name, aggregate, ..Element::default() });
            }
            open.push(Record::new(dialect, index));
        }
        let level = open.len() - 1;
        open[level].elements.push(Element { depth: element.depth - level, ..element });
    }
    for record in closed.into_iter().chain(open) {
        let text = Some(record.to_text());
        match record.key {
            0 => stage.record = text,
            key => stage.nodes[key - 1].record = text,
        }
    }
    Ok(())
}

/// The meshes that are drawn, and an account of those that are not.
struct DrawnMeshes<'s> {
    source: &'s Source,
    meshes: MeshLoader,
    remarks: Remarks,
    absent: IndexSet<String>,
}

impl DrawnMeshes<'_> {
    fn mesh_of(&mut self, values: Values<'_>, resolved: &ResolvedElement) -> Option<usize> {
        let element = values.element;
        let file = element.get("file").filter(|file| !file.trim().is_empty());
        let span = place(element, &["file"]);
        let is_drawn = resolved.is_on && !resolved.is_in_user;
        let why = match resolved.tag? {
            "character" => {
                let absent = |file| format!("the character {file} is no OBJ mesh");
                self.absent.extend(file.filter(|_| is_drawn).map(absent));
                "a character is no OBJ mesh".to_owned()
            }
            "object" => {
                let is_two_sided = values.is_set(values.either("double_sided", "doublesided"));
                let mesh = file.ok_or("this object names no file".to_owned()).and_then(|file| {
                    let mesh = self.meshes.get(file, is_two_sided);
                    mesh.map_err(|cause| format!("the mesh {file} {cause}"))
                });
                let complaints = self.meshes.complaints.drain(..);
                for found in complaints.chain(mesh.clone().err()) {
                    let mend = "supply or correct the file, or name its folder in a <directory>";
                    self.remarks.add(MISSING_MESH, span, found, mend);
                }
                match mesh {
                    Ok(mesh) if is_drawn => return Some(mesh),
                    Ok(_) => "the object is not drawn".into(),
                    Err(cause) => {
                        self.absent.extend(is_drawn.then_some(cause));
                        "the object's mesh is missing or unreadable".into()
                    }
                }
            }
            _ => return None,
        };
        let line = self.source.position(element.span.start).line;
        let object = element.get("name").or(file).map(str::to_owned);
        let message = format!("{why} (line {line}), so its element is kept without geometry");
        self.meshes.losses.push(Loss::new("geometry", Treatment::Dropped, object, message));
        None
    }
}
