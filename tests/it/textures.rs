//! Textures on their way in from glTF and OBJ, and out again.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, ImageBuffer, ImageFormat, RgbImage, RgbaImage};
use sedris::graph::Bulk;
use sedris::{Class, Document};
use serde_json::{Value, json};

use crate::gltf_import::{Gltf, assert_has, losses, reals};
use crate::support::{Folder, complaint, project, shared, stdout};

const USAGE: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture";
const UVS: [f32; 6] = [0., 0., 0., 1., 3., 0.25];

/// Two texels by two, with the greys 1 and 2 on top and these alphas.
fn tiles(alphas: [u8; 4]) -> DynamicImage {
    let texels = (1..).zip(alphas).flat_map(|(grey, alpha)| [grey, grey, grey, alpha]);
    RgbaImage::from_vec(2, 2, texels.collect()).unwrap().into()
}

fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn uri(bytes: &[u8]) -> Value {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes)).into()
}

fn textured(image: &DynamicImage) -> Gltf {
    Gltf::new()
        .attribute("TEXCOORD_0", "VEC2", &UVS)
        .set(USAGE, json!({"index": 0}))
        .set("/textures/0", json!({"source": 0}))
        .set("/images/0/uri", uri(&encoded(image, ImageFormat::Png)))
}

/// The bytes of each Image, in rows from the bottom.
fn texels(document: &Document) -> Vec<Vec<u8>> {
    let images = document.transmittal().objects().filter(|it| it.is_a(Class::Image));
    let bytes = images.map(|image| match &*image.bulk().unwrap().unwrap() {
        Bulk::Image(levels) => levels[0].clone().unwrap(),
        other => panic!("{other:?}"),
    });
    bytes.collect()
}

/// One channel of the only Image, which is RGBA.
fn channel(document: &Document, nth: usize) -> Vec<u8> {
    let [image] = &texels(document)[..] else { panic!("not one image") };
    image.chunks(4).map(|texel| texel[nth]).collect()
}

fn uvs(document: &Document) -> Vec<[f64; 2]> {
    let [s, t] = ["s", "t"].map(|field| reals(document, Class::TextureCoordinate, field).concat());
    s.into_iter().zip(t).map(|(s, t)| [s, t].map(|it| (it * 1e9).round() / 1e9)).collect()
}

fn wraps(document: &Document) -> [String; 2] {
    let mut objects = document.transmittal().objects();
    let function = objects.find(|it| it.is_a(Class::ImageMappingFunction)).unwrap();
    ["image_wrap_s", "image_wrap_t"].map(|field| function.field(field).unwrap().to_string())
}

fn run(folder: &Folder, line: &str) -> (i32, String) {
    complaint(&folder.command(line).output().unwrap())
}

/// Takes `input` through `a.glb`, `b.stf` and `b.glb`. The STF passes lint, and the second export
/// has the images and coordinates of the first.
fn round_trip(folder: &Folder, input: &str) -> Document {
    for step in [&format!("{input} a.glb"), "a.glb b.stf", "b.stf b.glb"] {
        stdout(&mut folder.command(&format!("convert --force {step}")));
    }
    stdout(&mut folder.command("lint b.stf"));
    let [first, second] = ["a.glb", "b.glb"].map(|it| sedris::open(folder.path(it)).unwrap());
    assert!(!texels(&first).is_empty() && texels(&first) == texels(&second));
    for field in ["s", "t"] {
        let [a, b] = [&first, &second].map(|it| reals(it, Class::TextureCoordinate, field));
        assert!(!a.is_empty() && a == b, "{field}");
    }
    second
}

#[test]
fn a_texture_comes_in_the_right_way_up_and_loses_nothing() {
    let gltf = textured(&tiles([255; 4]))
        .set("/textures/0/sampler", json!(0))
        .set("/samplers/0", json!({"wrapS": 33071, "magFilter": 9729, "minFilter": 9987}));
    let document = gltf.open();
    assert_eq!(losses(&document), "");
    assert_eq!(channel(&document, 0), [3, 4, 1, 2]);
    assert_eq!(uvs(&document), [[0., 1.], [0., 0.], [3., 0.75]]);
    assert_eq!(wraps(&document), ["CLAMP", "REPEAT"]);
    assert_has(&losses(&gltf.set("/samplers/0/magFilter", json!(9728)).open()), "filters");
}

#[test]
fn every_kind_of_png_keeps_its_texels_there_and_back() {
    let numbers = (0..16).map(|it| 4001 * it + 7).collect();
    let deep = DynamicImage::ImageRgba16(ImageBuffer::from_vec(2, 2, numbers).unwrap());
    let kinds: [DynamicImage; 8] = [
        deep.to_luma8().into(),
        deep.to_luma_alpha8().into(),
        deep.to_rgb8().into(),
        deep.to_rgba8().into(),
        deep.to_luma16().into(),
        deep.to_luma_alpha16().into(),
        deep.to_rgb16().into(),
        deep.clone(),
    ];
    for image in kinds {
        let folder = textured(&image).set("/materials/0/alphaMode", json!("BLEND")).folder();
        assert_eq!(uvs(&round_trip(&folder, "a.gltf")), [[0., 1.], [0., 0.], [3., 0.75]]);
        let glb = fs::read(folder.path("b.glb")).unwrap();
        let png = glb.windows(4).position(|it| it == b"\x89PNG").unwrap();
        assert_eq!(image::load_from_memory(&glb[png..]).unwrap(), image);
    }
}

#[test]
fn an_image_may_be_a_jpeg_in_a_file() {
    let red = RgbImage::from_pixel(8, 8, [200, 0, 0].into()).into();
    let folder = textured(&red).set("/images/0/uri", json!("my%20maps/red.png")).folder();
    folder.write("my maps/red.png", encoded(&red, ImageFormat::Jpeg));
    let texels = texels(&sedris::open(folder.path("a.gltf")).unwrap()).concat();
    assert_eq!(texels.len(), 8 * 8 * 3);
    assert!(texels.chunks(3).all(|it| it[0].abs_diff(200) < 3 && it[1] < 3), "{texels:?}");
}

#[test]
fn a_transform_moves_the_set_that_it_names() {
    let quarter = std::f64::consts::FRAC_PI_2;
    let transform =
        json!({"texCoord": 1, "scale": [2, 4], "rotation": quarter, "offset": [10, 20]});
    let document = textured(&tiles([255; 4]))
        .attribute("TEXCOORD_1", "VEC2", &[0., 0., 1., 0., 0., 1.])
        .set(&format!("{USAGE}/extensions/KHR_texture_transform"), transform)
        .set("/extensionsRequired/0", json!("KHR_texture_transform"))
        .open();
    // u turns to −v, which is up.
    assert_eq!(uvs(&document), [[10., -19.], [10., -17.], [14., -19.]]);
    assert_has(&losses(&document), "the attribute TEXCOORD_0");
}

#[test]
fn coordinates_may_be_normalised_integers() {
    let document = textured(&tiles([255; 4]))
        .set("/buffers/1", json!({"uri": uri(&[0, 0, 0, 255, 51, 51]), "byteLength": 6}))
        .set("/bufferViews/1/byteLength", json!(6))
        .set("/accessors/1/componentType", json!(5121))
        .set("/accessors/1/normalized", json!(true))
        .open();
    assert_eq!(uvs(&document), [[0., 1.], [0., 0.], [0.2, 0.8]]);
}

#[test]
fn a_mirrored_texture_is_stored_with_its_mirror_image() {
    let mirrored = |sampler| {
        let gltf = textured(&tiles([255; 4])).set("/textures/0/sampler", json!(0));
        gltf.set("/samplers/0", sampler).open()
    };
    let across = mirrored(json!({"wrapS": 33648}));
    assert_eq!(channel(&across, 0), [3, 4, 4, 3, 1, 2, 2, 1]);
    assert_eq!(uvs(&across), [[0., 1.], [0., 0.], [1.5, 0.75]]);
    let up = mirrored(json!({"wrapT": 33648}));
    assert_eq!(channel(&up, 0), [3, 4, 1, 2, 1, 2, 3, 4]);
    assert_eq!(uvs(&up), [[0., 0.5], [0., 0.], [3., 0.375]]);
    assert_eq!((wraps(&up), losses(&up)), (["REPEAT"; 2].map(String::from), String::new()));
}

#[test]
fn each_alpha_mode_shows_what_it_showed() {
    let with =
        |mode: &str| textured(&tiles([0, 63, 64, 255])).set("/materials/0/alphaMode", json!(mode));
    let blended = with("BLEND").open();
    assert_eq!((channel(&blended, 3), losses(&blended)), (vec![64, 255, 0, 63], String::new()));

    let opaque = with("OPAQUE").open();
    assert_eq!(texels(&opaque), [[3, 3, 3, 4, 4, 4, 1, 1, 1, 2, 2, 2]]);
    assert_has(&losses(&opaque), "its alpha is left out");

    let masked = with("MASK").set("/materials/0/alphaCutoff", json!(0.25));
    assert_eq!(channel(&masked.open(), 3), [255, 255, 0, 0]);
    assert_has(&losses(&masked.open()), "the alpha of 2 texels");
    let faint = "/materials/0/pbrMetallicRoughness/baseColorFactor";
    assert_eq!(channel(&masked.set(faint, json!([1, 1, 1, 0.5])).open(), 3), [0, 255, 0, 0]);
}

#[test]
fn materials_share_an_image_where_its_texels_are_the_same() {
    let with = |mode: &str| {
        let gltf = textured(&tiles([0, 255, 255, 255]));
        let [primitive, material] = ["/meshes/0/primitives/0", "/materials/0"]
            .map(|it| gltf.0.pointer(it).unwrap().clone());
        gltf.set("/meshes/0/primitives/1", primitive)
            .set("/meshes/0/primitives/1/material", json!(1))
            .set("/materials/1", material)
            .set("/materials/0/alphaMode", json!("BLEND"))
            .set("/materials/1/alphaMode", json!(mode))
    };
    assert_eq!(texels(&with("MASK").open()).len(), 1);
    assert_eq!(texels(&round_trip(&with("OPAQUE").folder(), "a.gltf")).len(), 2);
}

#[test]
fn a_decal_comes_back_with_its_alpha() {
    let folder =
        textured(&tiles([0, 9, 99, 255])).set("/materials/0/alphaMode", json!("BLEND")).folder();
    stdout(&mut folder.command("convert a.gltf a.drm"));
    folder.write("a.drm", folder.read("a.drm").replace("MODULATE", "DECAL"));
    assert_eq!(channel(&round_trip(&folder, "a.drm"), 3), [99, 255, 0, 9]);
    assert_has(&stdout(&mut folder.command("tree b.stf --fields")), "DECAL");
}

#[test]
fn a_faulty_texture_loses_only_itself() {
    let png = encoded(&tiles([255; 4]), ImageFormat::Png);
    for (pointer, value, warning) in [
        ("/images/0/uri", json!("none.png"), "the image none.png is left out"),
        ("/images/0/uri", json!("file:///a.png"), "only local files are read"),
        ("/images/0/uri", uri(b"no picture"), "the image images[0] is left out"),
        ("/images/0/uri", uri(&png[..png.len() - 24]), "the image images[0] is left out"),
        ("/textures/0/source", json!(7), "materials[0]: there is no images[7]"),
        (&format!("{USAGE}/texCoord"), json!(2), "a primitive has no TEXCOORD_2"),
    ] {
        let folder = textured(&tiles([255; 4])).set(pointer, value).folder();
        let (status, said) = run(&folder, "lint a.gltf");
        assert!(status == 0 && said.contains(warning), "{warning}: {said}");
        let document = sedris::open(folder.path("a.gltf")).unwrap();
        assert!(document.losses().iter().any(|loss| loss.kind == "texture"), "{warning}");
        assert!(texels(&document).is_empty() && uvs(&document).is_empty());
        assert!(document.transmittal().objects().any(|it| it.is_a(Class::Polygon)));
    }
}

#[test]
fn a_huge_image_is_refused_by_its_header() {
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(writer);
    let folder = textured(&tiles([255; 4])).set("/images/0/uri", uri(&png)).folder();
    let (status, said) = run(&folder, "info a.gltf");
    assert!(status == 2 && said.contains("images[0]") && said.contains("image-bytes"), "{said}");
}

/// A scene of one triangle, whose material has this `map_Kd`.
fn scene(map: &str) -> Folder {
    let folder = Folder::with("a.scene", r#"<world><object file="a.obj"/></world>"#);
    let corners = "v 0 0 0\nv 0 0 2\nv 2 0 0\nvt 0 0\nvt 0 1 0\nvt 3\n";
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{corners}f 1/1 2/2 3/-1\n"));
    folder.write("a.mtl", format!("newmtl m\nmap_Kd {map}\n"));
    folder.write("My Maps/2 a#b.png", encoded(&tiles([255; 4]), ImageFormat::Png));
    folder
}

const MAP: &str = r"my maps\2 a#b.PNG";

fn open(folder: &Folder) -> Document {
    sedris::open(folder.path("a.scene")).unwrap()
}

#[test]
fn map_kd_is_read_with_its_options() {
    let plain = open(&scene(MAP));
    assert_eq!((channel(&plain, 0), losses(&plain)), (vec![3, 4, 1, 2], String::new()));
    assert_eq!(uvs(&plain), [[0., 0.], [0., 1.], [3., 0.]]);
    assert_eq!(reals(&plain, Class::RgbColour, "rgb_data"), [[1.0; 3]]);

    let moved = open(&scene(&format!("-s 2 4 1 -clamp ON -o 0.5  -mm 0 2 \"{MAP}\" # tiles")));
    assert_eq!(uvs(&moved), [[0.5, 0.], [0.5, 4.], [6.5, 0.]]);
    assert_eq!(wraps(&moved), ["CLAMP"; 2]);
    assert_eq!(losses(&moved), "not imported: `map_Kd -mm` options (1)\n");
}

#[test]
fn map_kd_may_be_of_any_format_and_from_another_machine() {
    for extension in ["tga", "bmp", "tiff"] {
        let folder = scene(&format!(r"C:\work\b.{extension}"));
        let format = ImageFormat::from_extension(extension).unwrap();
        folder.write(&format!("b.{extension}"), encoded(&tiles([255; 4]), format));
        assert_eq!(channel(&open(&folder), 0), [3, 4, 1, 2], "{extension}");
    }
    // One texel by two, as a plane of intensities and one of alphas.
    let mut sgi = b"\x01\xda\0\x01\0\x03\0\x01\0\x02\0\x02\0\0\0\0\0\0\0\xff".to_vec();
    sgi.resize(512, 0);
    sgi.extend([1, 2, 3, 4]);
    let folder = scene("b.inta");
    folder.write("b.inta", sgi);
    assert_eq!(texels(&open(&folder)), [[1, 3, 2, 4]]);
}

#[test]
fn a_face_without_coordinates_stays_plain() {
    let folder = scene(MAP);
    folder.write("a.obj", folder.read("a.obj") + "f 3 2 1\nf 3/9 2/1 1/1\n");
    assert_eq!(losses(&open(&folder)), "not imported: the textures of faces without a `vt` (2)\n");
    assert_eq!(uvs(&round_trip(&folder, "a.scene")).len(), 3);
}

#[test]
fn a_missing_map_is_a_warning_and_a_loss() {
    let folder = scene("none.png");
    let (status, said) = run(&folder, "lights a.scene");
    assert!(status == 0 && said.contains("the image none.png is left out"), "{said}");
    assert_has(&losses(&open(&folder)), "its faces have no texture");
    // The scene still names the same files.
    stdout(&mut folder.command("convert a.scene b.scene --strict"));
}

#[test]
fn a_scene_keeps_its_textures_wherever_it_is_written() {
    let folder = scene(MAP);
    folder.write("far/empty", "");
    stdout(&mut folder.command("convert a.scene far/a.scene"));
    let far = sedris::open(folder.path("far/a.scene")).unwrap();
    assert_eq!((texels(&far), uvs(&far)), (texels(&open(&folder)), uvs(&open(&folder))));

    stdout(&mut folder.command("convert a.scene a.stf"));
    let names_its_file = || {
        stdout(&mut folder.command("convert a.stf b.scene --force"));
        folder.read("b.scene").contains(r#"file="a.obj""#)
    };
    assert!(names_its_file());
    folder.write("a.mtl", format!("newmtl m\nmap_Kd -s 2 {MAP}\n"));
    assert!(!names_its_file());
    folder.write("a.mtl", "newmtl m\nmap_Kd b.png\n");
    folder.write("b.png", encoded(&tiles([254; 4]), ImageFormat::Png));
    assert!(!names_its_file());
}

#[test]
#[ignore = "needs the conformance data and Node"]
fn real_textures_survive_and_pass_the_validator() {
    let folder = scene("b.rgb");
    fs::copy(shared("openflight/samples/t72/textures/t72-tank_des01.rgb"), folder.path("b.rgb"))
        .unwrap();
    stdout(folder.command("convert").arg(shared("stf/samples/sample_comm.stf")).arg("a.stf"));
    for input in ["a.scene", "a.stf"] {
        let images = texels(&round_trip(&folder, input));
        let original = texels(&sedris::open(folder.path(input)).unwrap());
        assert!(images.iter().all(|image| original.contains(image)), "{input}");
        let mut validator = Command::new("node");
        validator.arg(project("tools/gltf/validate.mjs")).arg(folder.path("b.glb"));
        assert_eq!(complaint(&validator.output().unwrap()), (0, String::new()));
    }
}
