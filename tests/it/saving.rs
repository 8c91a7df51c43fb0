//! Saving harms nothing that is there, and what is written can be opened.

use std::collections::BTreeMap;
use std::fs;

use sedris::{Class, Limits, Refusal, SaveOptions};

use crate::support::{Folder, complaint, open_as, project, project_text, stdout};

/// A folder with `airfield.stf`, its data file and `in.drm`.
fn airfield() -> Folder {
    let folder = Folder::with("in.drm", project_text("transmittals/minimal.drm"));
    for name in ["airfield.stf", "airfield_00000.stf"] {
        folder.write(name, fs::read(project("transmittals").join(name)).unwrap());
    }
    folder
}

fn files(folder: &Folder) -> BTreeMap<String, Option<Vec<u8>>> {
    let entries = fs::read_dir(folder.path("")).unwrap().map(Result::unwrap);
    entries.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).ok())).collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, cause: &str) {
    let before = files(folder);
    let (status, said) = complaint(&folder.command(line).output().unwrap());
    assert!(status == 2 && said.contains(cause), "{line}: {said}");
    assert!(files(folder) == before, "{line} changed the folder");
}

const OF_AIRFIELD: &str = "a data file of \"airfield.stf\"; choose another name";

#[test]
fn no_writer_takes_the_name_of_a_data_file() {
    let folder = airfield();
    for line in [
        "convert in.drm airfield_00000.stf",
        "convert in.drm airfield_00000.stf -f",
        "convert in.drm AIRFIELD_00000.STF -f",
        "convert in.drm airfield_00000.stf -f --to drm",
        "convert in.drm airfield_00000.stf -f --to glb",
        "convert airfield.stf airfield_00000.stf -f",
        "lint in.drm --fix airfield_00000.stf --force",
    ] {
        assert_refused(&folder, line, OF_AIRFIELD);
    }
    let document = sedris::open(folder.path("in.drm")).unwrap();
    assert!(sedris::save(document.transmittal(), folder.path("airfield_00000.stf")).is_err());

    // The root file would read whatever took the place of its missing data file.
    fs::remove_file(folder.path("airfield_00000.stf")).unwrap();
    assert_refused(&folder, "convert in.drm airfield_00000.stf", OF_AIRFIELD);
    stdout(&mut folder.command("convert in.drm tile_00000.stf"));
    stdout(&mut folder.command("convert in.drm tile_00000.stf -f"));
}

#[test]
fn a_new_data_file_does_not_hide_one_in_another_letter_case() {
    let folder = airfield();
    fs::rename(folder.path("airfield.stf"), folder.path("old.stf")).unwrap();
    fs::rename(folder.path("airfield_00000.stf"), folder.path("AIRFIELD_00000.STF")).unwrap();
    assert_refused(&folder, "convert in.drm airfield.stf -f", "which \"old.stf\" uses");
}

#[test]
#[cfg(unix)]
fn no_link_leads_a_writer_to_a_data_file() {
    use std::os::unix::fs::symlink;

    let (folder, other) =
        (airfield(), Folder::with("in.drm", project_text("transmittals/minimal.drm")));
    for (name, line) in [
        ("a.drm", "convert in.drm a.drm -f"),
        ("a.scene", "convert in.drm a.scene -f"),
        ("a.png", "view in.drm -o a.png"),
        ("sedris.1", "man ."),
    ] {
        symlink(folder.path("airfield_00000.stf"), other.path(name)).unwrap();
        let (status, said) = complaint(&other.command(line).output().unwrap());
        assert!(status == 2 && said.contains(OF_AIRFIELD), "{line}: {said}");
    }
    fs::rename(folder.path("airfield_00000.stf"), folder.path("b_00000.stf")).unwrap();
    symlink("b_00000.stf", folder.path("airfield_00000.stf")).unwrap();
    assert_refused(&folder, "convert in.drm b.stf -f", "which \"airfield.stf\" uses");
}

#[test]
fn an_edited_side_file_is_not_replaced_unasked() {
    let folder = airfield();
    stdout(&mut folder.command("convert in.drm a.scene"));
    fs::rename(folder.path("a.scene"), folder.path("b.scene")).unwrap();
    let mesh = files(&folder).into_keys().find(|name| name.ends_with(".obj")).unwrap();
    folder.write(&mesh, folder.read(&mesh) + "# mine\n");
    assert_refused(&folder, "convert in.drm a.scene", "exists with other content");
}

#[test]
fn writers_that_race_leave_one_whole_transmittal() {
    let documents = ["minimal", "street", "airfield"]
        .map(|name| sedris::open(project(&format!("transmittals/{name}.drm"))).unwrap());
    let saved_alone = documents.each_ref().map(|document| {
        let folder = Folder::new();
        sedris::save(document.transmittal(), folder.path("a.stf")).unwrap();
        files(&folder)
    });
    for _ in 0..5 {
        let folder = Folder::new();
        std::thread::scope(|scope| {
            for document in &documents {
                scope.spawn(|| sedris::save(document.transmittal(), folder.path("a.stf")).unwrap());
            }
        });
        assert!(saved_alone.contains(&files(&folder)));
    }
}

#[test]
fn save_refuses_what_a_conversion_refuses() {
    let path = project("tests/data/lint/cases/light-location-one-way.stf");
    let (folder, mut document) = (Folder::new(), sedris::open(path).unwrap());
    let out = folder.path("a.stf");
    let conversion = SaveOptions::default().prepare(&document, &out).unwrap();
    assert_eq!(conversion.refusal(), Some(Refusal::Damage));
    let error = sedris::save(document.transmittal(), &out).unwrap_err().to_string();
    assert!(error.contains(&conversion.obstacles()[0].cause) && !out.exists(), "{error}");

    sedris::lint::fix(&mut document, &Default::default()).unwrap();
    sedris::save(document.transmittal(), &out).unwrap();
}

/// A table of `side` × `side` cells, of which only the first is written if `rest` is `none`.
fn table(side: usize, rest: &str) -> String {
    let axis = format!(
        "Regular Axis(axis_type: LENGTH, axis_value_count: {side}, first_value: COUNT(0),
        spacing: COUNT(1), interpolation_type: LINEAR, spacing_type: ARITHMETIC, axis_alignment: NONE)"
    );
    let cells = format!("{rest},").repeat(side * side - 1);
    format!(
        "drm 1\nTransmittal Root {{ Property Table {{ {axis}; {axis}
            Table Property Description(meaning: ATTRIBUTE(LENGTH), value_type: SINGLE_LONG_FLOAT)
            column [0, {cells}] }} }}"
    )
}

#[test]
fn flat_tiles_of_the_usual_size_take_nothing_from_the_limit_on_expansion() {
    let folder = Folder::with("in.drm", table(600, "0"));
    stdout(&mut folder.command("convert in.drm a.stf"));
    stdout(&mut folder.command("convert a.stf b.stf --limit expansion=1"));
}

#[test]
fn content_of_one_value_opens_again() {
    let text = format!("Transmittal Root(name: \"{}\")\n", "a".repeat(60_000));
    let document = open_as("in.drm", format!("drm 1\n{}", text.repeat(700))).unwrap();
    let folder = Folder::new();
    sedris::save(document.transmittal(), folder.path("a.stf")).unwrap();
    let saved = sedris::open(folder.path("a.stf")).unwrap();
    assert_eq!(
        saved.transmittal().objects().filter(|it| it.is_a(Class::TransmittalRoot)).count(),
        700
    );
}

#[test]
fn what_could_not_be_read_back_is_not_written() {
    let (folder, document) = (Folder::new(), open_as("in.drm", table(20, "none")).unwrap());
    let small = Limits::new([("cells", 399)]).unwrap();
    for name in ["a.stf", "a.json"] {
        let saved = small.run(|| sedris::save(document.transmittal(), folder.path(name)));
        assert!(saved.unwrap_err().to_string().contains("more than 399 values"), "{name}");
    }
    assert!(files(&folder).is_empty());

    sedris::save(document.transmittal(), folder.path("a.json")).unwrap();
    folder.write(
        "a.json",
        folder.read("a.json").replace("SINGLE_LONG_FLOAT", "SINGLE_COUNT").replace("[0.0", "[0.5"),
    );
    assert_refused(&folder, "convert a.json a.drm", "cells of another type");
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_baseline_and_settings_may_be_utf16() {
    let folder = Folder::with("in.drm", project_text("transmittals/broken.drm"));
    stdout(&mut folder.command("lint in.drm --write-baseline b.json"));
    let wide = utf16(&folder.read("b.json"));
    folder.write("b.json", &wide[2..]);
    assert_refused(
        &folder,
        "lint in.drm --baseline b.json",
        "it is not UTF-8 text; save it as that",
    );
    folder.write("b.json", wide);
    stdout(&mut folder.command("lint in.drm --baseline b.json"));
    stdout(&mut folder.command("lint in.drm --write-baseline b.json"));

    folder.write("sedris.toml", utf16("[lint]\r\nselect = [\"damaged-object\"]\r\n"));
    stdout(&mut folder.command("lint in.drm"));
}

#[test]
fn a_resolver_file_may_be_utf16() {
    let folder = Folder::with("sedris.rsl", utf16(&project_text("tests/data/linked/sedris.rsl")));
    for name in ["street.drm", "lamps.drm"] {
        folder.write(name, project_text(&format!("tests/data/linked/{name}")));
    }
    let document = sedris::open_linked(folder.path("street.drm")).unwrap();
    assert!(document.transmittal().find("urn:x-sedris:example:lamps:1#bulb").is_some());
}
