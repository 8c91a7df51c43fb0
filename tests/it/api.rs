//! What the library promises to the programs that use it.

use std::error::Error;
use std::fs;

use sedris::diff::{Diff, DiffError, Kind, LightChanges};
use sedris::edit::{EditError, Editor, Fields, Unfinished};
use sedris::graph::{BulkError, Value};
use sedris::light::{Cause, Lighting, Options, Row, SceneError};
use sedris::lint::{self, Baseline, Findings, RuleError, Severity};
use sedris::{
    Class, Conversion, ConvertError, Document, Format, Limits, Metadata, Object, OpenOptions,
    Refusal, SaveOptions, Transmittal,
};

use crate::support::project;

// These fail to compile if a type loses a trait that it has only through its private fields.
const _: () = {
    const fn error<E: Error + Send + Sync + 'static>() {}
    error::<sedris::ExportError>();
    error::<sedris::extract::ExtractError>();
    error::<sedris::LimitError>();
    error::<sedris::OpenError>();
    error::<sedris::SaveError>();
    error::<sedris::UnknownClass>();
    error::<sedris::diff::Mismatch>();
    error::<lint::BaselineError>();
    error::<lint::FixError>();
    error::<ConvertError>();
    error::<DiffError>();
    error::<BulkError>();
    error::<Cause>();
    error::<EditError>();
    error::<RuleError>();
    error::<SceneError>();
    error::<Unfinished>();

    const fn shared<T: Send + Sync>() {}
    shared::<(Document, Transmittal, Editor, Options, lint::Options)>();
    shared::<(Object, Value, Lighting, Row, Findings)>();
    shared::<(Limits, OpenOptions, SaveOptions, Conversion, Baseline, Diff, LightChanges)>();
};

fn open(path: &str) -> Document {
    sedris::open(project(path)).unwrap()
}

#[test]
fn an_edited_transmittal_is_linted_lit_and_compared_without_a_file() {
    let old = open("transmittals/minimal.drm");
    let mut editor = Editor::from(old.transmittal().clone());
    let lamp = old.transmittal().objects().find(|it| it.is_a(Class::PositionalLight)).unwrap();
    editor.set(lamp.handle(), Fields::new().with("radius", 0.001)).unwrap();
    let new = Document::from(editor.finish().unwrap());

    let lit = |document| {
        let lighting = Lighting::new(document, &Options::default().set("lamp_on", true)).unwrap();
        lighting.rows().filter(|row| !row.influences().unwrap().is_empty()).count()
    };
    assert_eq!((lit(&old), lit(&new)), (1, 0));
    assert_eq!(lint::check(&new, &Default::default()).count(Severity::Error), 0);
    let mismatch = sedris::diff::check_same(&old, &new, None).unwrap_err();
    assert!(mismatch.to_string().contains("→ 0.001"), "{mismatch}");
}

#[test]
fn damage_outlasts_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("abstract.drm");
    std::fs::write(&path, "drm 1\nTransmittal Root { Light Source }").unwrap();
    let document = Document::from(sedris::open(path).unwrap().into_transmittal());
    assert_eq!(Vec::from_iter(document.damage()), ["Light Source 1 is of an abstract class"]);
}

#[test]
fn a_transmittal_without_a_root_is_refused_by_every_writer() {
    let (folder, document) = (tempfile::tempdir().unwrap(), Document::from(Transmittal::default()));
    for name in ["a.stf", "a.drm", "a.json"] {
        let error = sedris::save(document.transmittal(), folder.path().join(name)).unwrap_err();
        assert!(error.to_string().ends_with("it has no Transmittal Root"), "{error}");
    }
    assert_eq!(Lighting::new(&document, &Options::default()).unwrap().rows().count(), 0);
}

#[test]
fn an_export_and_an_import_tell_their_losses() {
    let folder = tempfile::tempdir().unwrap();
    let (original, path) = (open("tests/data/branches/distance.drm"), folder.path().join("a.glb"));
    let exported = sedris::export(&original, &Options::default(), &path).unwrap();
    assert!(exported.warnings[0].starts_with("branches by viewing distance"), "{exported:?}");
    assert!(!exported.losses.is_empty());
    assert_eq!(original.losses(), []);
    assert!(sedris::open(path).unwrap().losses().iter().any(|loss| loss.kind == "metadata"));
}

/// The command line refuses these before they reach the library.
#[test]
fn senseless_options_are_refused() {
    let options = Options::default;
    let mut accepted = Vec::new();
    for (file, options) in [
        ("distance", options().distance(f64::NAN)),
        ("distance", options().distance(-1.0)),
        ("sequences", options().frame(0)),
        ("sequences", options().frame(u32::MAX)),
        ("sequences", options().alternate(0)),
    ] {
        let document = open(&format!("tests/data/branches/{file}.drm"));
        accepted.extend(Lighting::new(&document, &options).is_ok().then_some(options));
    }
    assert!(accepted.is_empty(), "{accepted:#?}");
}

#[test]
fn a_stream_carries_what_a_file_does() {
    let original = open("transmittals/street.drm");
    for format in [Format::Text, Format::Json] {
        let mut bytes = Vec::new();
        let conversion = SaveOptions::default().format(format).prepare(&original, "pipe").unwrap();
        conversion.write(&mut bytes).unwrap();
        let copy = OpenOptions::default().format(format).read(&bytes[..], "pipe").unwrap();
        sedris::diff::check_same(&original, &copy, None).unwrap();
    }
    let several = SaveOptions::default().prepare(&original, "a.stf").unwrap().write(Vec::new());
    assert!(several.unwrap_err().downcast::<ConvertError>().is_ok());
}

#[test]
fn damage_is_written_only_by_salvage_and_a_file_is_replaced_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = open("tests/data/stf/damaged/missing_union.stf");
    for name in ["rest.drm", "rest.glb"] {
        let path = folder.path().join(name);
        let save = |options: SaveOptions| options.prepare(&damaged, &path).unwrap().save();
        let refused = save(SaveOptions::default()).unwrap_err().to_string();
        assert!(refused.ends_with("`SaveOptions::salvage` writes the rest"), "{refused}");
        assert!(!path.exists());

        let salvage = SaveOptions::default().salvage(true);
        save(salvage.clone()).unwrap();
        assert_eq!(sedris::open(&path).unwrap().damage().count(), 0);
        let kept = save(salvage.clone()).unwrap_err().to_string();
        assert!(kept.contains("`SaveOptions::replace`"), "{kept}");
        save(salvage.replace(true)).unwrap();
    }
    assert!(damaged.damage().count() > 0);
}

#[test]
fn a_strict_conversion_that_would_lose_something_writes_nothing() {
    let (document, mut bytes) = (open("transmittals/street.drm"), Vec::new());
    let strict = SaveOptions::default().strict(true);
    let lossy = strict.prepare(&document, "a.glb").unwrap();
    assert_eq!(lossy.refusal(), Some(Refusal::Loss));
    assert!(lossy.write(&mut bytes).is_err() && bytes.is_empty());
    assert_eq!(strict.prepare(&document, "a.json").unwrap().refusal(), None);
}

#[test]
fn senseless_lux_metadata_and_scene_choices_are_refused() {
    let (file, document) =
        (project("transmittals/courtyard.scene"), open("transmittals/street.drm"));
    for lux in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(OpenOptions::default().lux(lux).open(&file).is_err(), "{lux}");
        assert!(SaveOptions::default().lux(lux).prepare(&document, "a.glb").is_err(), "{lux}");
    }
    let metadata = Metadata::default;
    for bad in [metadata().date(2023, 2, 29), metadata().date(24, 1, 1), metadata().title(" ")] {
        assert!(OpenOptions::default().metadata(bad.clone()).open(&file).is_err(), "{bad:?}");
    }
    assert!(SaveOptions::default().scene(Options::default()).prepare(&document, "a.drm").is_err());
}

#[test]
fn a_repair_shows_in_the_diff_and_no_longer_in_lint() {
    let old = open("tests/data/lint/cases/spot-lobe-non-unit.stf");
    let (mut new, options) = (old.clone(), lint::Options::default());
    let repairs = lint::fix(&mut new, &options).unwrap();
    let diff = Diff::new(&old, &new, None);
    let ([repair], [change]) = (&repairs[..], diff.changes()) else {
        panic!("{repairs:?} {diff:?}")
    };
    assert_eq!((repair.rule, change.kind), ("field-value", Kind::Changed));
    assert_eq!(change.new.as_ref().unwrap().object.handle(), repair.object);
    let errors = |document| lint::check(document, &options).count(Severity::Error);
    assert!(errors(&old) > 0 && errors(&new) == 0);

    let mut joined = open("tests/data/linked/street.drm").with_links().into_owned();
    assert!(lint::fix(&mut joined, &options).is_err());
}

#[test]
fn a_baseline_is_not_saved_until_each_of_its_files_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let (path, document) = (folder.path().join("accepted.json"), open("transmittals/broken.drm"));
    let mut baseline = Baseline::create(&path, ["a.drm", "b.drm"]).unwrap();
    for file in ["a.drm", "b.drm"] {
        assert!(baseline.save().is_err() && !path.exists());
        baseline.record(file, &mut lint::check(&document, &Default::default()));
    }
    baseline.save().unwrap();
}

#[test]
fn limits_for_one_call_reach_the_threads_that_decode_blocks() {
    let file = project("transmittals/airfield.stf");
    let (small, usual) = (Limits::new([("block-bytes", 1)]), Limits::new([("depth", 64)]));
    std::thread::scope(|scope| {
        let refused = scope.spawn(|| {
            small.unwrap().run(|| sedris::open(&file)).map(|it| it.damage().collect::<String>())
        });
        assert_eq!(usual.unwrap().run(|| sedris::open(&file)).unwrap().damage().count(), 0);
        let message = refused.join().unwrap().unwrap_or_else(|error| error.to_string());
        assert!(message.contains("more than 1 bytes in one inflated STF block"), "{message}");
    });
    assert!(Limits::new([("deph", 1)]).unwrap_err().to_string().contains("\"depth\""));
}

fn names_a_flag(text: &str) -> bool {
    text.match_indices("--").any(|(at, _)| {
        !text[..at].ends_with(|it: char| it.is_alphanumeric() || "-!".contains(it))
            && text[at + 2..].starts_with(|it: char| it.is_ascii_lowercase())
    })
}

#[test]
fn messages_advise_methods_and_not_flags() {
    let mut lint_options = lint::Options::default();
    lint_options.light_budget = 0;
    let mut said = vec![lint_options.ignore("zzzzzz").unwrap_err().to_string()];
    let unread = Baseline::open(project("Cargo.toml"), ["a.drm"]);
    said.push(unread.unwrap_err().to_string());
    for file in [
        "transmittals/street.drm",
        "transmittals/courtyard.scene",
        "tests/data/branches/distance.drm",
    ] {
        let document = open(file);
        let findings = lint::check(&document, &lint_options);
        said.extend(findings.iter().map(|it| format!("{it} {} {}", it.required(), it.mend())));
        for output in ["a.drm", "a.glb"] {
            let conversion = SaveOptions::default().prepare(&document, output).unwrap();
            said.extend(conversion.losses().iter().map(|loss| loss.message.clone()));
            said.extend_from_slice(conversion.warnings());
        }
    }
    let tiny = Limits::new([("objects", 1)]).unwrap();
    said.push(
        tiny.run(|| sedris::open(project("transmittals/street.drm"))).unwrap_err().to_string(),
    );

    assert_eq!(said.iter().find(|message| names_a_flag(message)), None);
    for advice in [
        "`lint::rules`",
        "`Baseline::record`",
        "`Metadata::date`",
        "`light_budget`",
        "`distance`",
        "set_limit(",
    ] {
        assert!(said.iter().any(|message| message.contains(advice)), "{advice}: {said:#?}");
    }
}

/// No set of inputs draws every message, so this reads the code that makes them.
#[test]
fn only_the_command_line_and_its_reports_spell_flags() {
    assert!(names_a_flag("add --force") && names_a_flag("\"--all") && !names_a_flag("<!--a x--y"));
    let (mut stack, mut found) = (vec![project("src")], Vec::new());
    while let Some(path) = stack.pop() {
        if path.is_dir() && !path.ends_with("src/cli") && !path.ends_with("src/report") {
            stack.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            found.extend(
                code.filter(|line| names_a_flag(line)).map(|line| format!("{path:?}: {line}")),
            );
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}
