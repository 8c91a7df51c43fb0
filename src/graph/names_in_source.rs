//! Checks the field names and labels that the crate's source spells out against the schema.
//!
//! A misspelt one would read as an absent field or an unequal label, with no error. Searching the
//! source also covers code that no test runs. Names that are computed are left to
//! `Object::expected_field`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::schema::{Class, Dictionary, Kind, Type, edcs, srm};

/// The functions whose lower-case literal arguments are names of fields, members or arms.
const ACCESSORS: &str = "field|get|real|integer|label|is_set|text|number|viewed|stored|driven|\
    selected|selected_expression|is_true|type_of|offset|driven_by|add_union|si_factor|length|\
    longitude|latitude";

/// Other formats and the command line have words of their own, and a `get` or `is_set` for them.
const NOT_DRM: &[&str] = &[
    "cli/",
    "extract/table/geotiff.rs",
    "interchange/gltf/",
    "interchange/scenegraph/",
    "open/",
    "render/",
];

/// Words in capitals that are no labels of the schema.
const NOT_LABELS: &[&str] =
    &["DRM", "EDCS", "FAIL", "JSON", "NORTHERN", "SOUTHERN", "SRM", "STF", "URN", "WKT"];

/// Parts that several labels share, by which code picks them all.
const LABEL_PARTS: &[&str] = &[
    "ANGULAR",
    "DETIC",
    "DOWN",
    "GT_",
    "HELIOSPHERIC_",
    "LEFT",
    "LOCAL_SPACE",
    "LOCAL_SPACE_RECTANGULAR",
    "LOCAL_TANGENT",
    "LSR_3D_LOCATION_",
    "LT_",
    "OPEN",
    "POLY_FLAGS_",
    "PRIMARY_COORDINATE",
    "RIGHT",
    "SECONDARY_COORDINATE",
    "SEMI",
    "SINGLE_",
    "SOLAR_",
    "SPATIAL_",
    "TERTIARY_COORDINATE",
    "UP",
];

/// All the words of the schema.
#[derive(Default)]
struct Vocabulary {
    /// Each name of a field, member or arm, with the labels that its values may have.
    fields: BTreeMap<&'static str, BTreeSet<&'static str>>,
    set_members: BTreeSet<&'static str>,
    labels: BTreeSet<&'static str>,
}

impl Vocabulary {
    fn new() -> Self {
        let (mut words, mut seen) = (Self::default(), BTreeSet::new());
        let mut pending: Vec<_> = Class::all().map(|class| ("", class.fields())).collect();
        while let Some((name, ty)) = pending.pop() {
            if !seen.insert((name, std::ptr::from_ref::<Type>(ty))) {
                continue;
            }
            let labels = words.fields.entry(name).or_default();
            words.labels.insert(ty.name);
            match ty.kind {
                Kind::Record(fields, _) => pending.extend(fields.iter().map(|it| (it.name, it.ty))),
                Kind::Union(arms) => pending.extend(arms.iter().map(|it| (it.name, it.ty))),
                Kind::Array(element, _) => pending.push((name, element)),
                Kind::Enum(_, values) => labels.extend(values.iter().map(|(_, label)| label)),
                Kind::Code(codes) => labels.extend(codes.entries(None).map(|(_, label)| label)),
                Kind::Set(members) => words.set_members.extend(members),
                _ => {}
            }
        }
        let Self { fields, set_members, labels } = &mut words;
        labels.extend(fields.values().flatten().chain(&*set_members));
        labels.extend(srm::ORMS.iter().map(|orm| orm.shape));
        let codes = Dictionary::Attribute.entries(None);
        for attribute in codes.filter_map(|(code, _)| edcs::attribute(code)) {
            labels.extend([attribute.value_type, attribute.unit_class]);
        }
        let codes = Dictionary::ValueCharacteristic.entries(None);
        let characteristics = codes.filter_map(|(code, _)| edcs::value_characteristic(code));
        labels.extend(characteristics.map(|it| it.applies_to));
        words
    }

    /// A sentence for each wrong name in a piece of code.
    fn mistakes(&self, patterns: &Patterns, code: &str, is_drm: bool) -> Vec<String> {
        let mut found = Vec::new();
        let literals = |text| patterns.literal.captures_iter(text).map(|it| it.extract::<1>().1[0]);
        let is_capitals =
            |word: &str| word.starts_with(char::is_uppercase) && word == word.to_uppercase();

        let calls = patterns.call.captures_iter(code).chain(patterns.mapped.captures_iter(code));
        for call in calls {
            if !is_drm && matches!(&call["function"], "get" | "is_set" | "text" | "number") {
                continue;
            }
            // `DebugStruct::field` and `Plain::label` only share their names with accessors.
            let is_debug = call[0].starts_with("field(") && call["names"].contains(',');
            if is_debug || call.name("plain").is_some() {
                continue;
            }
            let names = literals(call.name("names").unwrap().as_str());
            for name in names.filter(|name| !is_capitals(name) && !self.fields.contains_key(name)) {
                found.push(format!("no field is named {name:?}"));
            }
        }
        for (_, [field, labels]) in patterns.compared.captures_iter(code).map(|it| it.extract()) {
            let Some(known) = self.fields.get(field) else { continue };
            for label in literals(labels).filter(|label| !known.contains(label)) {
                found.push(format!("{field} is never {label:?}"));
            }
        }
        if !is_drm {
            return found;
        }
        for (_, [label]) in patterns.contained.captures_iter(code).map(|it| it.extract()) {
            if !self.set_members.contains(label) && !LABEL_PARTS.contains(&label) {
                found.push(format!("no set has the member {label:?}"));
            }
        }
        // Names also travel through tables and constants, where only their looks give them away.
        for word in literals(&patterns.environment.replace_all(code, "")) {
            let is_listed = NOT_LABELS.contains(&word) || LABEL_PARTS.contains(&word);
            if is_capitals(word) {
                if word.len() > 1 && !self.labels.contains(word) && !is_listed {
                    found.push(format!("nothing has the label {word:?}"));
                }
            } else if let Some(field) = self.field_nearly(word) {
                found.push(format!("{word:?} is nearly the field {field:?}"));
            }
        }
        found
    }

    /// Single words are passed over, since many ordinary ones are a letter away from some field.
    fn field_nearly(&self, word: &str) -> Option<&'static str> {
        if !word.trim_matches('_').contains('_') || self.fields.contains_key(word) {
            return None;
        }
        let mut fields = self.fields.keys().copied().filter(|it| it.len().abs_diff(word.len()) < 2);
        fields.find(|field| strsim::osa_distance(field, word) == 1)
    }
}

struct Patterns {
    /// `"word"`
    literal: Regex,
    /// `accessor(object, "name", "name")`
    call: Regex,
    /// `["name", "name"].map(|name| object.accessor(name))`
    mapped: Regex,
    /// `label("name") == Some("LABEL")`, also with `!=`, `?` and `matches!`
    compared: Regex,
    /// `contains("LABEL")`
    contained: Regex,
    /// `env!("VARIABLE")`
    environment: Regex,
}

impl Patterns {
    fn new() -> Self {
        // Unicode words would make the search many times slower.
        let pattern = |text: &str| {
            let text = text.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]");
            Regex::new(&text.replace("ACCESSORS", ACCESSORS)).unwrap()
        };
        Self {
            literal: pattern(r#""([A-Za-z0-9_]+)""#),
            call: pattern(
                r#"(?<plain>Plain::)?\b(?<function>ACCESSORS)\((?<names>[^()"]*(?:"[^"]*"[^()"]*)+)\)"#,
            ),
            mapped: pattern(
                r#"\[(?<names>[^\[\]]*)\]\s*\.map\(\|\w+\| [\w.()]*\b(?<function>ACCESSORS)\(\w+\)"#,
            ),
            compared: pattern(
                r#"(?:label\("(\w+)"\)|"(\w+)"\)\?\.label\(\))\??\s*(?:[=!]=\s*(?:Some\()?|,\s*Some\()((?:"\w+"[\s|]*)+)"#,
            ),
            contained: pattern(r#"\.contains\("([A-Z0-9_]+)"\)"#),
            environment: pattern(r#"(?:env!|var|var_os)\("\w+""#),
        }
    }
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

/// A file without its comments and its tests, which may use wrong names on purpose.
fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_name_and_label_is_in_the_schema() {
    let (vocabulary, patterns) = (Vocabulary::new(), Patterns::new());
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut mistakes, mut calls) = (BTreeSet::new(), 0);
    for path in rust_files(&source) {
        let name = path.strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
        if name.contains("tests") || path.ends_with(file!()) {
            continue;
        }
        let (code, is_drm) = (code_of(&path), !NOT_DRM.iter().any(|it| name.starts_with(it)));
        calls += patterns.call.find_iter(&code).count();
        let found = vocabulary.mistakes(&patterns, &code, is_drm);
        mistakes.extend(found.iter().map(|mistake| format!("src/{name}: {mistake}\n")));
    }
    assert!(calls > 100, "the search finds only {calls} calls");
    let mistakes = String::from_iter(mistakes);
    assert!(mistakes.is_empty(), "{mistakes}If a word is not the DRM's, list it in {}", file!());
}

#[test]
fn the_listed_exceptions_are_in_the_schema_too() {
    let Vocabulary { fields, labels, .. } = Vocabulary::new();
    for name in super::object::OF_SOME_CLASSES {
        assert!(fields.contains_key(name), "{name}");
    }
    for part in LABEL_PARTS {
        assert!(labels.iter().any(|label| label.contains(part)), "{part}");
    }
}

#[test]
fn each_kind_of_mistake_is_found() {
    let (vocabulary, patterns) = (Vocabulary::new(), Patterns::new());
    for (code, right, wrong) in [
        (r#"light.is_set("@")"#, "apply_to_children", "applies_to_child"),
        (r#"fields.get("meaning")?.get("@")"#, "code", "cod"),
        (r#"variables.driven(stored, "s", "@")"#, "s_expression_index", "s_index"),
        (r#"["radius", "@"].map(|it| light.real(it))"#, "height", "hieght"),
        (r#"const FLAG: &str = "@";"#, "unique_descendants", "unique_descendents"),
        (r#"flags.contains("@")"#, "INVISIBLE", "METRE"),
        (r#"it.label("vector_type") == Some("@")"#, "VERTICAL_AXIS", "METRE"),
        (r#"matches!(it.label("colour_model"), Some("RGB" | "@"))"#, "HSV", "METRE"),
        (r#"it.get("colour_model")?.label()? != "@""#, "HSV", "METRE"),
        (r#"match label { "@" => 1 }"#, "ARCTANGENT2", "ARCTAN2"),
    ] {
        let mistakes = |word| vocabulary.mistakes(&patterns, &code.replace('@', word), true);
        assert_eq!(mistakes(right), [""; 0], "{code}");
        assert!(mistakes(wrong).iter().any(|it| it.contains(wrong)), "{code}");
    }
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "Transmittal Root has no field \"apply_to_children\"")]
fn a_field_of_another_class_fails_in_private_accessors_only() {
    let document = super::sketch::Sketch::new().0.finish();
    let root = document.transmittal().root().unwrap();
    assert_eq!(root.field("no such field"), None);
    root.is_set("apply_to_children");
}
