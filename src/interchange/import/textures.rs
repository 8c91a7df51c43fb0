//! Textures as Images and Image Mapping Functions.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::repeat_n;
use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::draft::{Draft, Drafted, Field, fields};
use super::raster::Raster;
use super::{Alpha, Picture, PictureError, Texture, Wrap};
use crate::graph::{Bulk, Edge, Foreign, Handle, Loss, Plain, Treatment};
use crate::limits::{IMAGE_BYTES, IMPORTED_IMAGE_BYTES, PastLimit};
use crate::schema::Class;
use crate::wording::Count;

/// The Images of an import so far.
#[derive(Default)]
pub(super) struct Images {
    pub library: Option<Handle>,
    /// The Image and its mapping method, for each texture whose picture could be read.
    by_texture: HashMap<Texture, (Handle, &'static str)>,
    names: HashSet<String>,
    bytes: u64,
}

/// What a picture gives the textures that use it.
#[derive(Default)]
struct Prepared {
    /// Textures that come to the same texels share them.
    rasters: IndexSet<Raster, FxBuildHasher>,
    /// Each texture, with its index in `rasters` and its Image Mapping Method.
    textures: Vec<(Texture, usize, &'static str)>,
    losses: Vec<(Treatment, String)>,
}

/// Adds to the Image Library. No picture is decoded until all have been measured.
pub(crate) fn add_images(
    draft: &mut Draft,
    root: Handle,
    pictures: &IndexSet<Picture>,
    textures: impl Iterator<Item = Texture>,
    foreign: &mut Foreign,
) -> Drafted {
    let mut uses = BTreeMap::<usize, IndexSet<Texture>>::new();
    textures.for_each(|texture| _ = uses.entry(texture.picture).or_default().insert(texture));
    let uses: Vec<_> = uses.into_iter().map(|(index, all)| (&pictures[index], all)).collect();
    admit(&uses, &mut draft.images.bytes)?;
    let prepare = |(picture, textures): &(&Picture, _)| {
        picture.source.decode().map(|raster| Prepared::new(raster, textures))
    };
    let prepared: Vec<_> = uses.par_iter().map(prepare).collect();

    for (&(picture, _), prepared) in uses.iter().zip(prepared) {
        let Prepared { rasters, textures, losses } = match prepared {
            Ok(prepared) => prepared,
            Err(PictureError::TooLarge(past)) => return Err(too_large(picture, past)),
            Err(PictureError::Unreadable(cause)) => {
                let reference = &picture.reference;
                foreign.warnings.push(format!("the image {reference} is left out: {cause}"));
                foreign.losses.push(picture.loss(&cause));
                continue;
            }
        };
        let library = match draft.images.library {
            Some(library) => library,
            None => draft.add(root, Class::ImageLibrary, &[])?,
        };
        draft.images.library = Some(library);
        let mut images = Vec::new();
        for raster in rasters {
            let mut name = picture.name.clone();
            while !draft.images.names.insert(name.clone()) {
                name = format!("{name} {}", draft.images.names.len() + 1);
            }
            let image = draft.add(library, Class::Image, &image_fields(name, &raster))?;
            draft.transmittal.set_bulk(image, Arc::new(Bulk::Image(vec![Some(raster.bytes)])));
            images.push(image);
        }
        draft
            .images
            .by_texture
            .extend(textures.into_iter().map(|(it, at, method)| (it, (images[at], method))));
        foreign.losses.extend(losses.into_iter().map(|(treatment, message)| {
            Loss::new("texture", treatment, Some(picture.reference.clone()), message)
        }));
    }
    Ok(())
}

fn admit(uses: &[(&Picture, IndexSet<Texture>)], total: &mut u64) -> Drafted {
    for (picture, textures) in uses {
        let bytes = match picture.source.measure() {
            Ok(bytes) => bytes,
            Err(PictureError::TooLarge(past)) => return Err(too_large(picture, past)),
            Err(PictureError::Unreadable(_)) => continue,
        };
        for texture in textures {
            let bytes = bytes * texture.copies().element_product() as u64;
            IMAGE_BYTES.admit(bytes).map_err(|past| too_large(picture, past))?;
            *total += bytes;
            IMPORTED_IMAGE_BYTES.admit(*total).map_err(|past| format!("it has {past}"))?;
        }
    }
    Ok(())
}

fn too_large(picture: &Picture, past: PastLimit) -> String {
    format!("the image {} has {past}", picture.reference)
}

impl Prepared {
    fn new(raster: Raster, textures: &IndexSet<Texture>) -> Self {
        let mut prepared = Self::default();
        for (&texture, mut raster) in textures.iter().zip(repeat_n(raster, textures.len())) {
            let loss = texture.alpha.apply(&mut raster);
            prepared.losses.extend(loss.filter(|loss| prepared.losses.last() != Some(loss)));
            raster.mirror(texture.wrap.map(|wrap| wrap == Wrap::Mirror));
            let is_decal = texture.alpha == Alpha::Decal && raster.is_translucent();
            let method = if is_decal { "DECAL" } else { "MODULATE" };
            prepared.textures.push((texture, prepared.rasters.insert_full(raster).0, method));
        }
        prepared
    }
}

impl Alpha {
    /// The DRM always blends by an Image's alpha, so any other use of it is put into the texels.
    fn apply(self, raster: &mut Raster) -> Option<(Treatment, String)> {
        match self {
            Self::Ignored if raster.is_translucent() => {
                raster.drop_alpha();
                Some((Treatment::Dropped, "its alpha is left out of an opaque material".into()))
            }
            Self::Cutoff(least) => {
                let changed = Some(raster.cut_out(least)).filter(|&count| count > 0)?;
                let texels = Count(changed, "texel");
                let message = format!("a cutoff has made the alpha of {texels} clear or opaque");
                Some((Treatment::Approximated, message))
            }
            Self::Ignored | Self::Blended | Self::Decal => None,
        }
    }
}

fn image_fields(name: String, raster: &Raster) -> Vec<Field> {
    let &Raster { width, height, channels, depth, .. } = raster;
    let signature = ["LUMINANCE", "LUMINANCE_AND_ALPHA", "123COLOUR", "123COLOUR_ALPHA"];
    let bits = |is_present: bool| if is_present { 8 * depth as i64 } else { 0 };
    let extents = fields![size_horizontal: width as i64, size_vertical: height as i64, size_z: 1];
    let fields = fields![
        name: name,
        colour_model: "RGB",
        mip_extents_array: [Plain::Record(extents.into())],
        image_signature: signature[channels - 1],
        scan_direction: "RIGHT_UP",
        scan_direction_z: "NONE",
        component_data_type: "UNSIGNED_INTEGER",
        bits_of_alpha: bits(raster.has_alpha()),
        bits_of_luminance: bits(channels < 3),
        bits_of_colour_coordinate_1: bits(channels >= 3),
        bits_of_colour_coordinate_2: bits(channels >= 3),
        bits_of_colour_coordinate_3: bits(channels >= 3),
    ];
    fields.into()
}

impl Texture {
    /// An Image Mapping Function, unless the picture was unreadable, and what the coordinates of
    /// vertices are to be multiplied by.
    pub(crate) fn create(self, draft: &mut Draft) -> Drafted<Option<(Handle, DVec2)>> {
        let Some(&(image, method)) = draft.images.by_texture.get(&self) else { return Ok(None) };
        let [s, t] = self.wrap.map(|wrap| if wrap == Wrap::Clamp { "CLAMP" } else { "REPEAT" });
        let mapping = fields![
            image_mapping_method: method,
            image_wrap_s: s,
            image_wrap_t: t,
            image_projection_type: "PLANAR",
            intensity_level: 1.0,
            gain: 0.0,
            image_detail_mapping: false,
        ];
        let function = draft.create(Class::ImageMappingFunction, &mapping)?;
        draft.transmittal.add_edge(function, image, Edge::association(None));
        Ok(Some((function, self.copies().recip())))
    }

    /// How many times its Image holds the picture, across and up.
    fn copies(self) -> DVec2 {
        self.wrap.map(|wrap| if wrap == Wrap::Mirror { 2.0 } else { 1.0 }).into()
    }
}
