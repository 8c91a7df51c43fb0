//! MTL's `map_Kd`, and the faces that it textures.

use glam::DVec2;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::statements::{Unread, legible};
use crate::interchange::import::{Alpha, Submesh, Texture, Vertex, Wrap};
use crate::interchange::scenegraph::value::float;

/// Each option, with the most operands that it takes. All but the first are numbers.
#[rustfmt::skip]
const OPTIONS: [(&str, usize); 14] = [
    ("-s", 3), ("-o", 3), ("-t", 3), ("-mm", 2), ("-clamp", 1), ("-blendu", 1), ("-blendv", 1),
    ("-cc", 1), ("-bm", 1), ("-boost", 1), ("-texres", 1), ("-imfchan", 1), ("-type", 1),
    ("-colorspace", 1),
];

#[derive(PartialEq)]
pub(super) struct TextureMap {
    pub file: String,
    scale: DVec2,
    offset: DVec2,
    wrap: Wrap,
}

impl TextureMap {
    /// What follows the options is the file's name, spaces and all. `None` if there is no name.
    pub fn read(mut rest: &str, unread: &mut Unread) -> Option<Self> {
        let (mut scale, mut offset, mut wrap) = (DVec2::ONE, DVec2::ZERO, Wrap::Repeat);
        while let Some((word, after)) = first_word(rest)
            && let Some(&(option, most)) = OPTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(word))
        {
            rest = after;
            let mut operands = Vec::new();
            while let Some((word, after)) = first_word(rest)
                && (operands.is_empty() || operands.len() < most && float(word).is_some())
            {
                operands.push(word);
                rest = after;
            }
            let number = |nth: usize| float(operands.get(nth)?);
            let is = |word: &str| operands.first().is_some_and(|it| it.eq_ignore_ascii_case(word));
            match (option, number(0)) {
                ("-s", Some(u)) => scale = DVec2::new(u, number(1).unwrap_or(1.0)),
                ("-o", Some(u)) => offset = DVec2::new(u, number(1).unwrap_or(0.0)),
                ("-clamp", _) if is("on") => wrap = Wrap::Clamp,
                ("-clamp" | "-cc", _) if is("off") => {}
                ("-blendu" | "-blendv", _) if is("on") => {}
                _ => unread.add("texture", &format!("`map_Kd {option}` options"), 1),
            }
        }
        let file = legible(rest.trim_matches('"'));
        (!file.trim().is_empty()).then_some(Self { file, scale, offset, wrap })
    }

    /// Takes the faces whose every corner has coordinates out of `submesh`, and textures them.
    /// `uv` gives those of the nth corner.
    pub fn take_faces(
        &self,
        picture: usize,
        submesh: &mut Submesh,
        uv: impl Fn(usize) -> Option<DVec2>,
    ) -> Submesh {
        let mut textured = Submesh { material: submesh.material.clone(), ..Submesh::default() };
        if let Some(material) = &mut textured.material {
            let wrap = [self.wrap; 2];
            material.texture = Some(Texture { picture, wrap, alpha: Alpha::Blended });
        }
        let (corners, mut end) = (std::mem::take(&mut submesh.corners), 0);
        let mut vertices = IndexSet::<_, FxBuildHasher>::default();
        for size in std::mem::take(&mut submesh.sizes) {
            let face = end..end + size as usize;
            end = face.end;
            if face.clone().any(|nth| uv(nth).is_none()) {
                submesh.corners.extend(&corners[face]);
                submesh.sizes.push(size);
                continue;
            }
            for (corner, uv) in face.filter_map(|nth| Some((corners[nth], uv(nth)?))) {
                let (index, is_new) =
                    vertices.insert_full((corner, uv.to_array().map(f64::to_bits)));
                if is_new {
                    let uv = uv * self.scale + self.offset;
                    textured.vertices.push(Vertex { uv, ..submesh.vertices[corner as usize] });
                }
                textured.corners.push(index as u32);
            }
            textured.sizes.push(size);
        }
        textured
    }
}

/// A word and what follows it. The last word is never taken, since it belongs to the file's name.
fn first_word(text: &str) -> Option<(&str, &str)> {
    text.split_once([' ', '\t']).map(|(word, rest)| (word, rest.trim_ascii_start()))
}
