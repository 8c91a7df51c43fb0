//! Materials, and how their alpha and that of vertices make a primitive translucent.

use super::extensions::{EMISSIVE_STRENGTH, GLOSSINESS};
use super::json::Json;
use super::omissions::{GLOSS, Omissions};
use super::texture::{Mapping, TextureReader};
use super::{Checked, Within};
use crate::interchange::import::{Alpha, Material};

#[derive(Clone)]
pub(super) struct Finish {
    /// Its translucency and texture depend on the vertices too, so they are not yet set.
    pub material: Material,
    pub mapping: Option<Mapping>,
    alpha: f64,
    mode: AlphaMode,
}

#[derive(Clone, Copy, PartialEq)]
enum AlphaMode {
    Opaque,
    /// With its cutoff.
    Mask(f64),
    Blend,
}

impl Finish {
    /// `index` is the material's own. `is_export` says whether this program wrote the file.
    pub fn read(
        material: &Json,
        index: usize,
        is_export: bool,
        textures: &mut TextureReader<'_>,
        omissions: &mut Omissions,
    ) -> Checked<Self> {
        let (mut base, mut usage, mut is_matt) = (None, None, false);
        if let Some(surface) = material.object("pbrMetallicRoughness")? {
            base = surface.get::<[f64; 4]>("baseColorFactor")?;
            usage = surface.peek("baseColorTexture");
            let (metal, rough) = (surface.get("metallicFactor")?, surface.get("roughnessFactor")?);
            is_matt = metal == Some(0.0) && rough.is_none_or(|rough: f64| rough == 1.0);
        }
        if let Some(surface) = material.extension(GLOSSINESS)? {
            (base, is_matt) = (surface.get("diffuseFactor")?, false);
            usage = surface.peek("diffuseTexture");
        }
        if !is_matt {
            omissions.note(GLOSS);
        }
        let [diffuse @ .., alpha] = base.unwrap_or([1.0; 4]);
        let cutoff = material.get("alphaCutoff")?.unwrap_or(0.5);
        let mode = match material.get::<String>("alphaMode")?.as_deref() {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("BLEND") => AlphaMode::Blend,
            Some("MASK") => AlphaMode::Mask(cutoff),
            Some(_) => {
                omissions.note(("material", "alpha modes that glTF does not define"));
                AlphaMode::Opaque
            }
        };
        let texel_alpha = match mode {
            // If such a texture has any alpha, it was exported from a decal.
            AlphaMode::Opaque if is_export && diffuse == [1.0; 3] => Alpha::Decal,
            AlphaMode::Opaque => Alpha::Ignored,
            AlphaMode::Mask(cutoff) => Alpha::Cutoff((cutoff / alpha * 65535.0).ceil() as u32),
            AlphaMode::Blend => Alpha::Blended,
        };
        let mapping = usage.map_or(Ok(None), |usage| textures.read(usage, texel_alpha));
        let mapping = mapping.within("materials", index).unwrap_or_else(|fault| {
            omissions.note_faulty_texture(&fault);
            None
        });
        if mapping.is_none() && matches!(mode, AlphaMode::Mask(_)) {
            omissions.note(("material", "MASK cutoffs, so each face is all seen or all unseen"));
        }
        let (emissive, is_two_sided) =
            (emission(material)?, material.get("doubleSided")? == Some(true));
        if emissive.is_some_and(|rgb| rgb.iter().any(|&channel| channel > 1.0)) {
            omissions.note(("material", "the strength of emission above 1"));
        }
        let material = Material { diffuse, emissive, is_two_sided, ..Material::default() };
        Ok(Self { material, mapping, alpha, mode })
    }

    /// Whether alpha counts at all.
    pub fn heeds_alpha(&self) -> bool {
        self.mode != AlphaMode::Opaque
    }

    /// Whether a cutoff has been applied to its texels, with no regard to vertices' alpha.
    pub fn is_cut_out(&self) -> bool {
        self.mapping.is_some() && matches!(self.mode, AlphaMode::Mask(_))
    }

    /// That of a shape whose vertices have this alpha.
    pub fn translucency(&self, vertex_alpha: f64) -> f64 {
        let alpha = self.alpha * vertex_alpha;
        match self.mode {
            AlphaMode::Opaque => 0.0,
            AlphaMode::Mask(cutoff) => f64::from(alpha < cutoff),
            AlphaMode::Blend => 1.0 - alpha,
        }
    }
}

fn emission(material: &Json) -> Checked<Option<[f64; 3]>> {
    // Without the texture that it multiplies, the whole surface would glow.
    if material.peek("emissiveTexture").is_some() {
        return Ok(None);
    }
    let strength = material.extension(EMISSIVE_STRENGTH)?;
    let strength = strength.map_or(Ok(None), |it| it.get("emissiveStrength"))?.unwrap_or(1.0);
    let colour: [f64; 3] = material.get("emissiveFactor")?.unwrap_or_default();
    Ok(Some(colour.map(|channel| channel * strength)).filter(|rgb| *rgb != [0.0; 3]))
}
