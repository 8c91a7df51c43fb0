//! `sedris extract`: its list, its choice of what to save, its folder and its images.

use std::fs;
use std::io::Cursor;

use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};

use crate::support::{
    Folder, assert_conforms, complaint, documents, project_text, read_documents, sedris, shared,
    stdout,
};

/// An Image whose rows are stored from the top, with one level of 2 by 1 unless `fields` say more.
fn image(id: &str, fields: &str, levels: &[&str]) -> String {
    let mut fields = fields.to_owned();
    let usual = [
        ("mip_extents_array", "[(size_horizontal: 2, size_vertical: 1, size_z: 1)]"),
        ("component_data_type", "UNSIGNED_INTEGER"),
        ("scan_direction_z", "NONE"),
        ("name", "\"picture\""),
    ];
    for (name, value) in usual {
        if !fields.contains(name) {
            fields += &format!(", {name}: {value}");
        }
    }
    let levels: String = levels.iter().map(|hex| format!("level \"{hex}\"\n")).collect();
    format!("Image @{id}(scan_direction: RIGHT_DOWN, image_signature: {fields}) {{\n{levels}}}\n")
}

fn library(images: &[String]) -> Folder {
    Folder::with(
        "in.drm",
        format!("drm 1\nTransmittal Root {{ Image Library {{\n{}}} }}", images.concat()),
    )
}

fn run(folder: &Folder, line: &str) -> (i32, String) {
    complaint(&folder.command(&format!("extract in.drm {line}")).output().unwrap())
}

/// Its size, its samples in each pixel, and all its samples.
fn png(folder: &Folder, name: &str) -> ([u32; 2], usize, Vec<u16>) {
    let mut reader =
        png::Decoder::new(Cursor::new(fs::read(folder.path(name)).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let samples = match info.bit_depth {
        png::BitDepth::Sixteen => {
            bytes.as_chunks().0.iter().map(|&it| u16::from_be_bytes(it)).collect()
        }
        _ => bytes.into_iter().map(u16::from).collect(),
    };
    ([info.width, info.height], info.color_type.samples(), samples)
}

fn names(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

const RGB: &str = "bits_of_colour_coordinate_1: 8, bits_of_colour_coordinate_2: 8, bits_of_colour_coordinate_3: 8";

fn mipmapped(id: &str, name: &str) -> String {
    let extents = "[(size_horizontal: 2, size_vertical: 1, size_z: 1), (size_horizontal: 1, size_vertical: 1, size_z: 1)]";
    image(
        id,
        &format!("LUMINANCE, bits_of_luminance: 8, name: {name:?}, mip_extents_array: {extents}"),
        &["0a14", "0f"],
    )
}

#[test]
fn without_an_output_it_lists() {
    assert_cmd_snapshot!(sedris(["extract", "transmittals/valley.drm"]));
    let files =
        ["transmittals/valley.drm", "transmittals/roads.drm", "tests/data/view/textured.drm"];
    let lists = files.map(|file| {
        documents(stdout(&mut sedris(["extract", file, "--format=json"])).as_bytes()).remove(0)
    });
    assert_conforms("contents", &lists);
    assert_eq!(lists[0]["grids"][0]["formats"], json!(["tif", "csv", "npy"]));
    assert_eq!(
        (&lists[1]["features"], &lists[2]["images"][0]["id"]),
        (&json!(7), &json!("quarters"))
    );
}

#[test]
fn every_signature_gives_its_numbers() {
    let five_six_five = "bits_of_colour_coordinate_1: 5, bits_of_colour_coordinate_2: 6, bits_of_colour_coordinate_3: 5";
    let cases: [(&str, &str, &[u16]); 15] = [
        ("ALPHA, bits_of_alpha: 1", "40", &[0, 255]),
        ("LUMINANCE, bits_of_luminance: 16, data_is_little_endian: true", "01000001", &[1, 256]),
        ("LUMINANCE_AND_ALPHA, bits_of_luminance: 4, bits_of_alpha: 4", "1ff0", &[17, 255, 255, 0]),
        (&format!("123COLOUR, {five_six_five}"), "f80007e0", &[255, 0, 0, 0, 255, 0]),
        (
            &format!("123COLOUR, colour_model: CMY, {RGB}"),
            "00ffff0000ff",
            &[255, 0, 0, 255, 255, 0],
        ),
        (&format!("123COLOUR, colour_model: HSV, {RGB}"), "00ffffaaffff", &[255, 0, 0, 0, 0, 255]),
        (
            &format!("123COLOUR_ALPHA, bits_of_alpha: 8, {RGB}"),
            "0102030405060708",
            &[1, 2, 3, 4, 5, 6, 7, 8],
        ),
        ("COLOUR_COORDINATE_2, bits_of_colour_coordinate_2: 8", "0709", &[7, 9]),
        (
            "BUMP_MAP_HEIGHT, bits_of_bump_map_height: 8, component_data_type: SIGNED_INTEGER",
            "807f",
            &[0, 255],
        ),
        (
            "BUMP_MAP_UV, bits_of_bump_map_u: 8, bits_of_bump_map_v: 8",
            "01020304",
            &[1, 2, 0, 3, 4, 0],
        ),
        ("EDCS_CLASSIFICATION_CODE", "0000000100000400", &[1, 1024]),
        ("IMAGE_INDEX, bits_of_image_index: 4", "3c", &[3, 12]),
        ("ONE_MATERIAL, bits_of_material_1: 12", "003fff", &[3, 4095]),
        (
            "TWO_MATERIALS, bits_of_material_1: 4, bits_of_material_2: 4, bits_of_material_2_percentage: 8",
            "763212 0a",
            &[7, 6, 50, 1, 2, 10],
        ),
        (
            "LUMINANCE, bits_of_luminance: 32, component_data_type: FLOATING_POINT",
            "000000003f800000",
            &[0, 65535],
        ),
    ];
    for (fields, hex, expected) in cases {
        let folder = library(&[image("it", fields, &[&hex.replace(' ', "")])]);
        let (status, message) = run(&folder, "-o it.png");
        assert_eq!(
            (status, message.contains("rounded")),
            (0, fields.contains("FLOATING")),
            "{fields}: {message}"
        );
        assert_eq!(
            png(&folder, "it.png"),
            ([2, 1], expected.len() / 2, expected.to_vec()),
            "{fields}"
        );
    }
}

#[test]
fn slices_stand_one_below_another() {
    let fields = "LUMINANCE, bits_of_luminance: 8, data_is_3D: true, scan_direction_z: Z_BACK, \
                  mip_extents_array: [(size_horizontal: 1, size_vertical: 2, size_z: 2)]";
    let folder = library(&[image("it", fields, &["01020304"]).replace("RIGHT_DOWN", "RIGHT_UP")]);
    assert_eq!(run(&folder, "-o it.png").0, 0);
    assert_eq!(png(&folder, "it.png"), ([1, 4], 1, vec![2, 1, 4, 3]));
}

#[test]
fn a_file_takes_one_level() {
    let folder = library(&[mipmapped("it", "it")]);
    assert!(
        run(&folder, "-o 0.png")
            .1
            .contains("has 2 levels, and this is for the first; --level chooses")
    );
    assert_eq!(run(&folder, "-o 1.PNG --level 1"), (0, String::new()));
    assert_eq!([png(&folder, "0.png").2, png(&folder, "1.PNG").2], [vec![10, 20], vec![15]]);
}

#[test]
fn what_cannot_be_saved_is_refused_and_nothing_is_written() {
    let bits = "bits_of_material_1: 8, bits_of_material_2: 8, bits_of_material_3: 8, \
                bits_of_material_2_percentage: 8, bits_of_material_3_percentage: 8";
    let folder = library(&[
        mipmapped("sound", "sound"),
        image("five", &format!("THREE_MATERIALS, {bits}"), &["00".repeat(10).as_str()]),
        image("wide", "IMAGE_INDEX, bits_of_image_index: 32", &["0000000000010000"]),
    ]);
    folder.write("there.png", "mine");
    let cases = [
        "-o out.png",
        "-o out.png --object five",
        "-o out.png --object wide",
        "-o out.png --object sound --level 2",
        "-o out.png --object sound --limit image-bytes=1",
        "-o out.png --object nothing",
        "-o out.tif --object sound",
        "-o out.geojson",
        "-o out.txt",
        "-o there.png --object sound",
        "-o there.png/ --object sound",
        "-o no/where",
    ];
    let transcript = cases.map(|case| {
        let (status, message) = run(&folder, case);
        format!("{case}\n  {status}: {}", message.trim())
    });
    insta::assert_snapshot!(transcript.join("\n"));
    assert_eq!(
        (names(&folder, ""), folder.read("there.png")),
        (vec!["in.drm".into(), "there.png".into()], "mine".into())
    );

    // A folder takes the rest.
    let (status, message) = run(&folder, "-o all");
    assert!(status == 2 && message.contains("THREE_MATERIALS"), "{message}");
    assert_eq!(
        names(&folder, "all"),
        ["image-1-sound-level-1.png", "image-1-sound.png", "index.json"]
    );
    assert_eq!(
        read_documents(&folder.path("all/index.json"))[0]["gaps"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn names_stay_inside_the_folder() {
    let folder =
        library(&[mipmapped("a", "../../up"), mipmapped("b", "/../../up"), mipmapped("c", "é\\:")]);
    assert_eq!(run(&folder, "-o out --level 0").0, 0);
    assert_eq!(
        names(&folder, "out"),
        ["image-1-up.png", "image-2-up.png", "image-3.png", "index.json"]
    );
    assert_eq!(names(&folder, ""), ["in.drm", "out"]);
}

#[test]
fn a_folder_has_an_index_and_is_replaced_only_by_force() {
    let folder = Folder::with("in.drm", project_text("transmittals/valley.drm"));
    folder.write("out/mine.txt", "mine");
    assert_eq!(run(&folder, "-o out").0, 0);
    let index = read_documents(&folder.path("out/index.json"));
    assert_conforms("index", &index);
    insta::assert_snapshot!(folder.read("out/index.json"));
    let listed =
        index[0]["files"].as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap());
    let mut expected: Vec<_> = listed.chain(["index.json", "mine.txt"]).collect();
    expected.sort();
    assert_eq!(names(&folder, "out"), expected);

    fs::remove_file(folder.path("out").join(expected[0])).unwrap();
    let (status, message) = run(&folder, "-o out");
    assert!(status == 2 && message.contains("it exists; add --force"), "{message}");
    assert_eq!(names(&folder, "out"), expected[1..]);
    assert_eq!(
        (run(&folder, "-o out --force").0, names(&folder, "out")),
        (0, expected.iter().map(|&it| it.into()).collect())
    );
}

#[test]
fn convert_points_here() {
    let output = sedris(["convert", "transmittals/valley.drm", "valley.tif"]).output().unwrap();
    let (status, message) = complaint(&output);
    assert!(status == 2 && message.contains("`sedris extract` writes grids"), "{message}");
}

#[test]
#[ignore = "needs the conformance data"]
fn the_real_samples_give_their_content() {
    for (name, kind, extension) in [
        ("WindData", "grid", "csv"),
        ("LMBX_cat", "features", "geojson"),
        ("sample_comm", "image", "png"),
        ("images", "image", "png"),
    ] {
        let (folder, file) = (Folder::new(), shared(&format!("stf/samples/{name}.stf")));
        let (status, message) =
            complaint(&folder.command("extract -o out").arg(file).output().unwrap());
        assert_eq!(status, 0, "{name}: {message}");
        let index = read_documents(&folder.path("out/index.json")).remove(0);
        let is_there =
            |it: &Value| it["kind"] == kind && it["file"].as_str().unwrap().ends_with(extension);
        assert!(index["files"].as_array().unwrap().iter().any(is_there), "{name}");
    }
}
