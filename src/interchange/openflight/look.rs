//! Colours, materials and textures, as attributes that faces share.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use glam::{DVec2, DVec3};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Checked;
use super::build::{Builder, Context};
use super::database::{Database, Node};
use super::files::Source;
use super::opcode::Opcode;
use super::record::Record;
use super::vertices::Vertex;
use crate::graph::Handle;
use crate::interchange::import::{
    Alpha, Material, Picture, PictureSource, Texture, Wrap, add_images, bounded, fields,
};
use crate::schema::Class;

/// A colour as a record gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tint {
    /// Alpha, blue, green and red. The alpha is often 0 on what is opaque.
    Packed([u8; 4]),
    /// An entry of the palette, and 7 bits of brightness.
    Indexed(i32),
}

impl Tint {
    pub fn indexed(index: Option<i32>) -> Option<Self> {
        index.filter(|&it| it >= 0).map(Self::Indexed)
    }
}

/// What makes a Colour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Paint {
    scope: u32,
    /// `None` is white.
    tint: Option<Tint>,
    material: i16,
    /// The bits of a real.
    opacity: u64,
    is_two_sided: bool,
}

/// The attributes of a face.
pub(super) struct Look {
    paint: Paint,
    has_vertex_colours: bool,
    pub colour: Handle,
    pub rendering: Handle,
    pub mapping: Option<Handle>,
    /// What texture coordinates are multiplied by, if there is a mapping.
    pub uv_scale: Option<DVec2>,
}

/// The attributes so far. Each belongs to one scope, and so to one [`Source`].
#[derive(Default)]
pub(super) struct Looks {
    colours: FxHashMap<Paint, Handle>,
    renderings: FxHashMap<(u32, [bool; 4]), Handle>,
    mappings: FxHashMap<(u32, i16), Option<(Handle, DVec2)>>,
    pictures: IndexSet<Picture>,
    /// By picture.
    textures: Vec<Texture>,
}

impl<'f> Node<'f> {
    /// The fields of a face, which a mesh has too.
    pub fn face_fields(self) -> Record<'f> {
        self.record().shifted(if self.opcode() == Opcode::MESH { 4 } else { 0 })
    }

    pub fn is_billboard(self) -> bool {
        matches!(self.opcode(), Opcode::FACE | Opcode::MESH)
            && matches!(self.face_fields().at::<u8>(25), 2 | 4)
    }

    /// A face's first colour, or its second.
    pub fn tint(self, which: usize) -> Option<Tint> {
        let (face, step) = (self.face_fields(), 4 * which);
        let flags = face.flags(44);
        match self.database.revision {
            _ if flags.has(1 + which as u32) => None,
            _ if flags.has(3) => Some(Tint::Packed(face.at(56 + step))),
            1510.. => Tint::indexed(face.get(68 + step)),
            _ => Tint::indexed(face.get::<i16>(20 + 2 * which).map(Into::into)),
        }
    }
}

impl Builder {
    pub fn rgb(&self, tint: Option<Tint>, source: Source) -> DVec3 {
        let unpacked =
            |[_, blue, green, red]: [u8; 4]| DVec3::from([red, green, blue].map(f64::from)) / 255.0;
        let entry = |index: i32| {
            let owner = self.files.owner(source, Opcode::COLOURS, 0)?;
            let at = Some(index as usize >> 7).filter(|&at| at < 1024)?;
            let packed = owner.entry(Opcode::COLOURS, 0)?.get(132 + 4 * at)?;
            Some(unpacked(packed) * f64::from(index & 127) / 127.0)
        };
        match tint {
            Some(Tint::Packed(packed)) => unpacked(packed),
            Some(Tint::Indexed(index)) if let Some(rgb) = entry(index) => rgb,
            _ => DVec3::ONE,
        }
    }

    pub fn look(&mut self, node: Node<'_>, context: &Context) -> Checked<Look> {
        let face = node.face_fields();
        let (draw_type, light_mode) = (face.need::<u8>(18)?, face.at::<u8>(48));
        let texture = face.get(28).filter(|&it: &i16| it >= 0);
        let mapping = texture.map(|it| self.mapping(it, context)).transpose()?.flatten();
        let transparency = f64::from(face.at::<u16>(40)) / f64::from(u16::MAX);
        let paint = Paint {
            scope: context.scope,
            tint: node.tint(0).filter(|_| texture.is_none() || face.at::<u8>(19) == 0),
            material: face.get(30).unwrap_or(-1),
            opacity: ((1.0 - transparency) * (1.0 - context.transparency)).to_bits(),
            is_two_sided: draw_type == 1,
        };
        let (has_vertex_colours, is_lit) =
            (light_mode % 2 == 1, light_mode >= 2 && !context.is_unlit);
        Ok(Look {
            paint,
            has_vertex_colours,
            colour: self.colour(paint, context.source)?,
            rendering: self.rendering(
                context.scope,
                [paint.is_two_sided, draw_type == 4, is_lit, has_vertex_colours],
            )?,
            mapping: mapping.map(|it| it.0),
            uv_scale: mapping.map(|it| it.1),
        })
    }

    /// `None` if it takes its face's.
    pub fn vertex_colour(
        &mut self,
        vertex: &Vertex,
        look: &Look,
        context: &Context,
    ) -> Checked<Option<Handle>> {
        let tint = vertex.tint.filter(|_| look.has_vertex_colours);
        tint.map(|tint| self.colour(Paint { tint: Some(tint), ..look.paint }, context.source))
            .transpose()
    }

    fn colour(&mut self, paint: Paint, source: Source) -> Checked<Handle> {
        if let Some(&known) = self.looks.colours.get(&paint) {
            return Ok(known);
        }
        let (rgb, index) = (self.rgb(paint.tint, source), paint.material.into());
        let owner = self.files.owner(source, Opcode::MATERIAL, index);
        let entry = owner.as_ref().and_then(|it| it.entry(Opcode::MATERIAL, index));
        self.omissions.dropped(
            "material",
            "uses of a material that no palette has",
            index >= 0 && entry.is_none(),
        );
        let part = |offset| entry.map(|it| it.triple(offset)).filter(|&it| it != DVec3::ZERO);
        let tinted = |offset| (entry.map_or(DVec3::ONE, |it| it.triple(offset)) * rgb).to_array();
        let alpha = entry.map_or(1.0, |it| bounded(it.real(76), 1.0));
        let material = Material {
            diffuse: tinted(36),
            ambient: Some(tinted(24)),
            specular: part(48).zip(entry).map(|(rgb, it)| (rgb.into(), it.real(72))),
            emissive: part(60).map(Into::into),
            translucency: 1.0 - alpha * f64::from_bits(paint.opacity),
            is_two_sided: paint.is_two_sided,
            ..Material::default()
        };
        let colour = material.create(&mut self.draft)?;
        self.looks.colours.insert(paint, colour);
        Ok(colour)
    }

    fn rendering(&mut self, scope: u32, manner: [bool; 4]) -> Checked<Handle> {
        if let Some(&known) = self.looks.renderings.get(&(scope, manner)) {
            return Ok(known);
        }
        let [is_two_sided, is_outlined, is_lit, is_blended] = manner;
        let properties = fields![
            fill_method: if is_blended { "BLEND" } else { "CONSTANT" },
            shading_method: if is_lit { "INTERPOLATED_NORMAL" } else { "NONE" },
            colour_binding: "NORMAL",
            style: ["SOLID", "WIREFRAME"][..=usize::from(is_outlined)].to_vec(),
            side: ["FRONT", "BACK"][..=usize::from(is_two_sided)].to_vec(),
        ];
        let made = self.draft.create(Class::RenderingProperties, &properties)?;
        self.looks.renderings.insert((scope, manner), made);
        Ok(made)
    }

    /// An Image Mapping Function, and what its coordinates are multiplied by.
    fn mapping(&mut self, index: i16, context: &Context) -> Checked<Option<(Handle, DVec2)>> {
        if let Some(&known) = self.looks.mappings.get(&(context.scope, index)) {
            return Ok(known);
        }
        let owner = self.files.owner(context.source, Opcode::TEXTURE, index.into());
        self.omissions.dropped("texture", "uses of a texture that no palette has", owner.is_none());
        let texture = owner.map(|owner| self.texture(&owner, index.into())).transpose()?;
        let mapping = texture.map(|it| it.create(&mut self.draft)).transpose()?.flatten();
        self.looks.mappings.insert((context.scope, index), mapping);
        Ok(mapping)
    }

    fn texture(&mut self, owner: &Database, index: i32) -> Checked<Texture> {
        let written =
            owner.entry(Opcode::TEXTURE, index).map(|it| it.text(4, 200)).unwrap_or_default();
        let path = self.files.find(&owner.path, &written);
        let name = written
            .rsplit(['/', '\\'])
            .next()
            .filter(|it| !it.trim().is_empty())
            .unwrap_or("texture");
        let source = match &path {
            Some(path) => PictureSource::File(path.canonicalize().unwrap_or_else(|_| path.clone())),
            None => PictureSource::Absent("there is no such file".into()),
        };
        let picture = Picture { name: name.into(), reference: format!("{name:?}"), source };
        let (picture, is_new) = self.looks.pictures.insert_full(picture);
        if is_new {
            let attributes = path.and_then(|it| self.attributes(&it)).unwrap_or_default();
            let texture = self
                .manner(picture, Record { opcode: Opcode::TEXTURE, offset: 0, bytes: &attributes });
            add_images(
                &mut self.draft,
                self.root,
                &self.looks.pictures,
                [texture].into_iter(),
                &mut self.foreign,
            )?;
            self.looks.textures.push(texture);
        }
        Ok(self.looks.textures[picture])
    }

    /// The start of the `.attr` file beside an image.
    fn attributes(&mut self, image: &Path) -> Option<Vec<u8>> {
        let name = format!("{}.attr", image.file_name()?.display());
        let mut bytes = Vec::new();
        File::open(self.files.find(image, &name)?).ok()?.take(64).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    fn manner(&mut self, picture: usize, attributes: Record<'_>) -> Texture {
        let wrap = [40, 44].map(|at| {
            match attributes.get(at).filter(|&it: &i32| it != 3).unwrap_or(attributes.at(36)) {
                1 => Wrap::Clamp,
                4 => Wrap::Mirror,
                _ => Wrap::Repeat,
            }
        });
        let blending = attributes.at::<i32>(60);
        let what = "textures that blend, replace or add, which now multiply";
        self.omissions.approximated("texture", what, !matches!(blending, 0 | 2));
        Texture { picture, wrap, alpha: if blending == 2 { Alpha::Decal } else { Alpha::Blended } }
    }
}
