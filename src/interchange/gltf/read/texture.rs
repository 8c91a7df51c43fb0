//! A material's base-colour texture, with its sampler, its image and KHR_texture_transform.

use glam::{DAffine2, DVec2};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::buffers::{Buffers, Resource};
use super::extensions::TEXTURE_TRANSFORM;
use super::json::Json;
use super::{Checked, Within};
use crate::interchange::import::{Alpha, Picture, PictureSource, Texture, Wrap};

/// LINEAR and LINEAR_MIPMAP_LINEAR. The DRM names no filter, and these are what viewers use then.
const USUAL_FILTERS: [u32; 2] = [9729, 9987];

/// A texture, and where a primitive's vertices lie in it.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub texture: Texture,
    /// The n of the attribute `TEXCOORD_n`.
    pub set: usize,
    transform: DAffine2,
}

impl Mapping {
    /// glTF measures from the top of an image, and the DRM from the bottom.
    pub fn uv(&self, attribute: [f64; 2]) -> DVec2 {
        let [u, v] = self.transform.transform_point2(attribute.into()).into();
        DVec2::new(u, 1.0 - v)
    }
}

pub(super) struct TextureReader<'j> {
    root: &'j Json,
    buffers: &'j Buffers<'j>,
    pub pictures: IndexSet<Picture>,
    /// The index in `pictures` of each image that has been read.
    by_image: FxHashMap<usize, usize>,
}

impl<'j> TextureReader<'j> {
    pub fn new(root: &'j Json, buffers: &'j Buffers<'j>) -> Self {
        Self { root, buffers, pictures: IndexSet::new(), by_image: FxHashMap::default() }
    }

    /// `usage` is a material's reference to a texture. It stays unread, and so is counted, if only
    /// an extension gives the texture an image.
    pub fn read(&mut self, usage: &Json, alpha: Alpha) -> Checked<Option<Mapping>> {
        let index = usage.need("index")?;
        let texture = self.root.element("textures", index)?;
        let Some(image) = texture.get("source").within("textures", index)? else { return Ok(None) };
        let (mut set, mut transform) = (usage.open()?.get("texCoord")?, DAffine2::IDENTITY);
        if let Some(given) = usage.extension(TEXTURE_TRANSFORM)? {
            set = given.get("texCoord")?.or(set);
            // With v downwards, a turn that looks counter-clockwise is a negative one.
            transform = DAffine2::from_scale_angle_translation(
                given.get("scale")?.map_or(DVec2::ONE, DVec2::from_array),
                -given.get("rotation")?.unwrap_or(0.0),
                given.get("offset")?.map_or(DVec2::ZERO, DVec2::from_array),
            );
        }
        let wrap = match texture.get("sampler").within("textures", index)? {
            Some(index) => wrap(self.root.element("samplers", index)?).within("samplers", index)?,
            None => [Wrap::Repeat; 2],
        };
        let texture = Texture { picture: self.picture(image)?, wrap, alpha };
        Ok(Some(Mapping { texture, set: set.unwrap_or(0), transform }))
    }

    fn picture(&mut self, index: usize) -> Checked<usize> {
        if let Some(&picture) = self.by_image.get(&index) {
            return Ok(picture);
        }
        let image = self.root.element("images", index)?;
        image.dismiss("mimeType");
        let source = self.source(image).unwrap_or_else(PictureSource::Absent);
        let file = match &source {
            PictureSource::File(path) => Some(path.as_path()),
            _ => None,
        };
        let name = image.get::<String>("name").within("images", index)?;
        let name = name.or_else(|| Some(file?.file_stem()?.to_string_lossy().into()));
        let name = name.filter(|it| !it.trim().is_empty()).unwrap_or(format!("image {index}"));
        let reference = file.and(image.glance("uri")?).unwrap_or(format!("images[{index}]"));
        let (picture, _) = self.pictures.insert_full(Picture { name, reference, source });
        self.by_image.insert(index, picture);
        Ok(picture)
    }

    fn source(&self, image: &Json) -> Checked<PictureSource> {
        let Some(view) = image.get("bufferView")? else {
            return Ok(match self.buffers.locate(&image.need::<String>("uri")?)? {
                Resource::Data(bytes) => PictureSource::Bytes(bytes),
                Resource::File(path) => PictureSource::File(path),
            });
        };
        let bytes = self.buffers.view(view)?.bytes;
        self.buffers.spend(bytes.len())?;
        Ok(PictureSource::Bytes(bytes.into()))
    }
}

fn wrap(sampler: &Json) -> Checked<[Wrap; 2]> {
    for key in ["magFilter", "minFilter"] {
        if sampler.glance(key)?.is_some_and(|filter| USUAL_FILTERS.contains(&filter)) {
            sampler.dismiss(key);
        }
    }
    let wrap = |key| match sampler.get::<u32>(key)? {
        None | Some(10497) => Ok(Wrap::Repeat),
        Some(33071) => Ok(Wrap::Clamp),
        Some(33648) => Ok(Wrap::Mirror),
        Some(code) => Err(format!("{code} is no {key}")),
    };
    Ok([wrap("wrapS")?, wrap("wrapT")?])
}
