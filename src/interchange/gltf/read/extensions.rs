//! What is done with each extension.

use self::Decision::{Ignored, Lights, Read, Refused};
use super::Checked;

pub(super) const PUNCTUAL: &str = "KHR_lights_punctual";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(super) const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decision {
    Read,
    /// Geometry and light are right without it, even if the file requires it. This is lost.
    Ignored(&'static str),
    /// It defines light that is not read. That is warned of, or refused if the file requires it.
    Lights,
    /// Geometry would be wrong without it, so a file that requires it is refused, with this advice.
    /// A file that only uses it has something to fall back on.
    Refused(&'static str),
}

/// The first row that matches decides. A `*` at either end of a name stands for any text.
#[rustfmt::skip]
const DECISIONS: &[(Decision, &[&str])] = &[
    (Read, &[
        PUNCTUAL, VISIBILITY, INSTANCING, DRACO, MESHOPT[0], MESHOPT[1], "KHR_mesh_quantization",
        EMISSIVE_STRENGTH, GLOSSINESS, TEXTURE_TRANSFORM,
    ]),
    (Lights, &["*_lights*"]),
    (Ignored("a material's finish"), &["*_materials_*", "*_technique*", "KHR_blend", "EXT_blend"]),
    (Ignored("textures"), &["*_texture_*", "MSFT_packing_*", "*_lightmap"]),
    (Ignored("coarser levels of detail"), &["MSFT_lod"]),
    (Ignored("the scene's place on the Earth"), &["CESIUM_RTC", "EXT_georeference", "EXT_geospatial_crs*"]),
    (Ignored("outlines and topology"), &[
        "CESIUM_primitive_outline", "EXT_mesh_manifold", "EXT_mesh_primitive_edge_visibility",
    ]),
    (Ignored("metadata"), &[
        "KHR_xmp*", "*_metadata", "EXT_mesh_features", "EXT_instance_features", "GRIFFEL_bim_data",
    ]),
    (Ignored("motion and behaviour"), &[
        "*_animation_*", "KHR_interactivity", "KHR_node_hoverability", "KHR_node_selectability",
        "AGI_articulations", "*_physics_*", "KHR_implicit_shapes", "VRM*", "MPEG_scene_dynamic",
        "MPEG_viewport_recommended",
    ]),
    (Ignored("sound and video"), &["*_audio*", "MPEG_media"]),
    (Refused("convert the splats to a mesh or to plain points"), &["KHR_gaussian_splatting*"]),
    (Refused("export one frame as a still mesh"), &[
        "MPEG_accessor_timed", "MPEG_buffer_circular", "MPEG_mesh_linking",
    ]),
    (Refused("export it again with plain accessors and indices"), &[
        "KHR_accessor_*", "*_mesh_primitive_restart", "WEB3D_quantized_attributes",
    ]),
];

const UNKNOWN: Decision = Refused(
    "export the file without it or, if no geometry or light depends on it, take it out of \
     `extensionsRequired`",
);

pub(super) fn decision(name: &str) -> Decision {
    let fits = |pattern: &&str| {
        let text = pattern.trim_matches('*');
        match (pattern.starts_with('*'), pattern.ends_with('*')) {
            (true, true) => name.contains(text),
            (true, false) => name.ends_with(text),
            (false, true) => name.starts_with(text),
            (false, false) => name == text,
        }
    };
    DECISIONS.iter().find(|(_, names)| names.iter().any(fits)).map_or(UNKNOWN, |row| row.0)
}

/// Refuses an extension that the file requires, if its geometry or light would come out wrong.
pub(super) fn admit(name: &str) -> Checked<()> {
    let advice = match decision(name) {
        Read | Ignored(_) => return Ok(()),
        Lights => {
            "export its lights as KHR_lights_punctual or, to do without them, take it out of \
             `extensionsRequired`"
        }
        Refused(advice) => advice,
    };
    Err(format!("it requires the extension {name:?}, which is not read; {advice}"))
}

#[test]
fn the_manual_lists_every_decision() {
    let page = include_str!("../../../../docs/gltf.md");
    let names = DECISIONS.iter().flat_map(|(_, names)| *names);
    let unlisted: Vec<_> = names.filter(|name| !page.contains(&format!("`{name}`"))).collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
}
