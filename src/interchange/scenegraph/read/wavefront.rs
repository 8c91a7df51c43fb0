//! Wavefront OBJ meshes and MTL materials. A mistake is given with its line.

use std::str::SplitAsciiWhitespace as Words;

use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::interchange::import::{Material, Submesh, Vertex};
use crate::interchange::scenegraph::value::float;

/// The diffuse colour that MTL gives a material without one.
pub(super) const GREY: [f64; 3] = [0.8; 3];

#[derive(Default)]
pub(super) struct Obj<'t> {
    /// The faces by the name of their material, which is empty before the first `usemtl`.
    pub submeshes: IndexMap<&'t str, Submesh>,
    /// What follows each `mtllib`.
    pub libraries: Vec<&'t str>,
    /// Points, lines, curves and surfaces, none of which the engine reads.
    pub others: usize,
}

#[derive(Clone)]
pub(super) struct MtlEntry {
    pub material: Material,
    pub has_texture: bool,
}

pub(super) fn obj(text: &str) -> Result<Obj<'_>, String> {
    let (mut obj, mut material) = (Obj::default(), "");
    let (mut positions, mut normals) = (Vec::<DVec3>::new(), Vec::<DVec3>::new());
    let mut known = FxHashMap::default();
    statements(text, |keyword, rest| {
        match keyword {
            "v" => positions.push(triple(rest)?.into()),
            // Exporters write `nan` for the normal of a sliver, which is no reason to lose a mesh.
            "vn" => normals.push(triple(rest).unwrap_or_default().into()),
            "usemtl" => material = rest,
            "mtllib" => obj.libraries.push(rest),
            "p" | "l" | "curv" | "surf" => obj.others += 1,
            "f" => {
                let entry = obj.submeshes.entry(material);
                let (submesh_index, submesh) = (entry.index(), entry.or_default());
                let before = submesh.corners.len();
                for corner in rest.split_ascii_whitespace() {
                    let mut fields = corner.split('/');
                    let position = index(fields.next().unwrap_or_default(), positions.len(), "v")?;
                    let normal = fields.nth(1).filter(|field| !field.is_empty());
                    let normal = normal.map(|it| index(it, normals.len(), "vn")).transpose()?;
                    let vertex =
                        known.entry((submesh_index, position, normal)).or_insert_with(|| {
                            let normal =
                                normal.and_then(|it| normals[it].as_vec3().try_normalize());
                            submesh.vertices.push(Vertex {
                                position: positions[position],
                                normal,
                                colour: None,
                            });
                            submesh.vertices.len() as u32 - 1
                        });
                    submesh.corners.push(*vertex);
                }
                match submesh.corners.len() - before {
                    ..3 => return Err("a face needs three corners or more".into()),
                    size => submesh.sizes.push(size as u32),
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(obj)
}

pub(super) fn mtl(text: &str) -> Result<Vec<(String, MtlEntry)>, String> {
    let mut entries = Vec::new();
    statements(text, |keyword, rest| {
        if keyword == "newmtl" {
            let material = Material { diffuse: GREY, ..Material::default() };
            entries.push((rest.to_owned(), MtlEntry { material, has_texture: false }));
        }
        let Some((_, MtlEntry { material, has_texture })) = entries.last_mut() else {
            return Ok(());
        };
        // One number stands for a grey.
        let colour = || float(rest).map_or_else(|| triple(rest), |grey| Ok([grey; 3]));
        let single = || number(&mut rest.split_ascii_whitespace());
        match keyword {
            "kd" => material.diffuse = colour()?,
            "ka" => material.ambient = Some(colour()?),
            "ke" => material.emissive = Some(colour()?),
            "ks" => material.specular.get_or_insert_default().0 = colour()?,
            "ns" => material.specular.get_or_insert_default().1 = single()?.max(0.0),
            "d" => material.translucency = 1.0 - single()?.clamp(0.0, 1.0),
            _ => *has_texture |= keyword.starts_with("map_") || keyword == "bump",
        }
        Ok(())
    })?;
    Ok(entries)
}

/// Calls `each` with every line's keyword, in lower case, and the rest without its comment.
fn statements<'t>(
    text: &'t str,
    mut each: impl FnMut(&str, &'t str) -> Result<(), String>,
) -> Result<(), String> {
    let mut lowered = String::new();
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        let line = line.trim();
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        // A `#` in a name starts no comment: 3ds Max writes names such as `Material #25`.
        let is_name = ["usemtl", "newmtl"].iter().any(|it| it.eq_ignore_ascii_case(keyword));
        let rest = rest.split_once('#').filter(|_| !is_name).map_or(rest, |(rest, _)| rest);
        keyword.clone_into(&mut lowered);
        lowered.make_ascii_lowercase();
        each(&lowered, rest.trim()).map_err(|problem| format!("line {}: {problem}", index + 1))?;
    }
    Ok(())
}

fn number(words: &mut Words<'_>) -> Result<f64, String> {
    let word = words.next().ok_or("a number is missing")?;
    float(word).ok_or_else(|| format!("\"{word:.40}\" is no number"))
}

fn triple(text: &str) -> Result<[f64; 3], String> {
    let words = &mut text.split_ascii_whitespace();
    Ok([number(words)?, number(words)?, number(words)?])
}

/// Indices count from 1, or back from −1.
fn index(word: &str, count: usize, keyword: &str) -> Result<usize, String> {
    let index = word.parse::<isize>().ok().and_then(|written| match written {
        ..0 => count.checked_add_signed(written),
        _ => written.unsigned_abs().checked_sub(1),
    });
    index.filter(|&index| index < count).ok_or_else(|| {
        format!("\"{word:.40}\" is not the number of one of the {count} `{keyword}` lines so far")
    })
}
