//! A closed pipe, and a full disk.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;

use super::Input;
use crate::support::{complaint, project};

/// Each way to write on standard output.
const PRINTERS: [&str; 16] = [
    "info IN",
    "info IN --format json",
    "tree IN",
    "lint IN",
    "lint IN --format json",
    "lint IN --format sarif",
    "lights IN --set lamp_on=true",
    "lights IN --set lamp_on=true --format jsonl",
    "lights IN --set lamp_on=true --format csv",
    "diff IN IN --format json",
    "convert IN - --to drm",
    "convert IN - --to json",
    "convert IN out.drm --force --format json",
    "rules",
    "schema Polygon",
    "completions bash",
];

fn minimal() -> Input {
    Input::new("drm", fs::read(project("transmittals/minimal.drm")).unwrap())
}

#[test]
fn a_closed_pipe_is_quiet() {
    let input = minimal();
    for line in PRINTERS {
        let (_, writer) = io::pipe().unwrap();
        let usual = complaint(&input.command("", line).output().unwrap());
        let closed = complaint(&input.command("", line).stdout(writer).output().unwrap());
        assert_eq!((closed.0, closed), (0, usual), "{line}");
    }
}

#[test]
fn results_that_do_not_fit_are_an_error() {
    let input = minimal();
    for line in PRINTERS.into_iter().chain(["--help"]) {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let (status, said) = complaint(&input.command("", line).stdout(full).output().unwrap());
        assert!(status == 2 && said.contains("No space left"), "{line}: {status}, {said}");
    }
}

#[test]
fn a_file_that_does_not_fit_is_an_error_and_the_old_one_stays() {
    let content = |input: &Input| -> BTreeMap<OsString, Vec<u8>> {
        let entries = fs::read_dir(input.path("")).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
    };
    let converters = ["stf", "drm", "json", "scene", "gltf", "glb"]
        .map(|extension| format!("convert IN out.{extension} --force"));
    let others = [
        "view IN -o out.png --size 640",
        "view IN -o out.html",
        "lint IN --fix out.stf --force",
        "lint IN --write-baseline out.json",
    ];
    for line in converters.iter().map(String::as_str).chain(others) {
        let input = minimal();
        input.expect(&[line], 0, "");
        fs::copy(project("transmittals/street.drm"), input.path("in.drm")).unwrap();
        let before = content(&input);
        // The cap is in units of 512 bytes. With the signal ignored, a write past it fails.
        let caps = if line.contains("baseline") { 0..1 } else { 0..2 };
        for setup in caps.map(|cap| format!("trap '' XFSZ; ulimit -f {cap};")) {
            let (status, said) = complaint(&input.command(&setup, line).output().unwrap());
            assert!(status == 2 && said.contains("cannot be written"), "{line}: {status}, {said}");
            assert!(content(&input) == before, "{line}");
        }
    }
}
