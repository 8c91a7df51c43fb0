//! A mesh's vertices, faces and tables.

use super::points::check_distinct_vertices;
use super::repeated;
use crate::graph::{Bulk, Mesh};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "finite-element-mesh-structure",
    severity: Severity::Error,
    summary: "A mesh repeats a vertex or a table, or a face names no Vertex",
    required: "a mesh's vertices are distinct",
    mend: "move one of them, or merge them and renumber the faces",
    checks: &[Check::Each(&[Class::FiniteElementMesh], check)],
};

const SINGLE_TABLES: [&str; 4] = [
    "MESH_NODE_PROPERTY_SET",
    "MESH_FACE_PROPERTY_SET",
    "MESH_SOLID_SET",
    "MESH_SOLID_PROPERTY_SET",
];

fn check(mesh: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    check_distinct_vertices(&RULE, mesh, context, sink);
    let tables = repeated(mesh, Class::PropertyTable, Object::classification);
    for (label, count) in tables.filter(|(label, _)| SINGLE_TABLES.contains(label)) {
        sink.add(&RULE, mesh, format!("{count} of its Property Tables are a {label}"))
            .required("a mesh has at most one table of this classification")
            .mend("merge the tables");
    }
    if let Some((table, found)) = unknown_vertex_number(mesh) {
        sink.add(&RULE, table, found)
            .required("a face names its mesh's vertices from 1, and 0 only fills the end of a row")
            .mend("correct the numbers");
    }
}

/// The first number of a face that names no Vertex.
fn unknown_vertex_number(mesh: Object<'_>) -> Option<(Object<'_>, String)> {
    let table = mesh.component(Class::MeshFaceTable).filter(|_| mesh.has_all_components())?;
    let bulk = table.bulk().ok()??;
    let Bulk::Mesh(Mesh { faces: Some(numbers), .. }) = &*bulk else { return None };
    let width = table.integer("maximum_vertices_per_face").filter(|&width| width > 0)?;
    let count = mesh.components_of(Class::Vertex).count();
    let is_stray =
        |&&number: &&u32| number != Mesh::UNWRITTEN && !(1..=count).contains(&(number as usize));
    let mut strays = (1..).zip(numbers.chunks(width as usize)).filter_map(|(face, row)| {
        let last = row.iter().rposition(|&number| number != 0)?;
        Some((face, row[..=last].iter().find(is_stray)?))
    });
    let (face, number): (u64, _) = strays.next()?;
    let mut found =
        format!("face {face} names vertex {number}, but {mesh} has vertices 1 to {count}");
    if let others @ 1.. = strays.count() {
        found += &format!(" ({} faces are at fault)", others + 1);
    }
    Some((table, found))
}
