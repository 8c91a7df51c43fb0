use serde_json::json;

use super::*;
use crate::graph::sketch::Sketch;
use crate::report::Report;
use crate::report::json_schema::assert_published;

/// Objects below the root, each listing the next `times` times.
fn chain(length: usize, times: usize) -> (Sketch, Vec<Handle>) {
    let (mut sketch, root) = Sketch::new();
    let mut chain = vec![root];
    for above in 0..length {
        chain.push(sketch.object(Class::ModelLibrary, json!({})));
        (0..times).for_each(|_| sketch.attach(chain[above], chain[above + 1], None));
    }
    (sketch, chain)
}

fn written(sketch: Sketch, limit: Option<u32>) -> (String, serde_json::Value) {
    let document = sketch.finish();
    let tree = Tree::new(&document, document.transmittal().root().unwrap(), limit, false);
    let mut text = anstream::StripStream::new(Vec::new());
    tree.write_text(&mut text).unwrap();
    (String::from_utf8(text.into_inner()).unwrap(), serde_json::to_value(&tree).unwrap())
}

#[test]
fn json_schema_is_published() {
    assert_published::<Tree>("tree");
}

#[test]
fn great_depth_makes_no_long_lines() {
    let (text, json) = written(chain(100_000, 1).0, None);
    assert!(text.lines().all(|line| line.len() < 160));
    assert!(text.contains("[depth 100000] Model Library 100000\n"));
    assert_eq!(json["nodes"][100_000]["depth"], 100_000);
}

#[test]
fn cycles_and_countless_paths_are_expanded_once() {
    let (mut sketch, chain) = chain(64, 2);
    sketch.attach(chain[64], chain[0], None);
    let (text, json) = written(sketch, None);
    assert_eq!(json["nodes"].as_array().unwrap().len(), 1 + 128 + 1);
    assert_eq!(text.matches("(shared)").count(), 64 + 1);
}

#[test]
fn a_limit_hides_nothing_that_a_later_path_reaches_within_it() {
    let (mut sketch, chain) = chain(4, 1);
    sketch.attach(chain[0], chain[2], None);
    sketch.object(Class::ModelLibrary, json!({}));
    insta::assert_snapshot!(written(sketch, Some(2)).0, @r"
    Transmittal Root 0
    ├─ Model Library 1
    │  └─ Model Library 2 (shared)
    └─ Model Library 2
       └─ Model Library 3 (+1 below)

    4 objects shown; 1 more hidden by --depth; 1 unreachable from the root
    ");
}

fn drawn(sketch: Sketch, start: Handle) -> String {
    let (document, mut dot) = (sketch.finish(), Vec::new());
    let start = document.transmittal().object(start).unwrap();
    Tree::new(&document, start, None, true).write_dot(&mut dot).unwrap();
    String::from_utf8(dot).unwrap()
}

#[test]
fn a_drawing_has_each_object_and_each_edge_once() {
    let (mut sketch, chain) = chain(3, 2);
    sketch.attach(chain[3], chain[1], None);
    let dot = drawn(sketch, chain[1]);
    assert_eq!(dot.matches("[label=").count(), 4, "{dot}");
    assert_eq!(dot.matches(" -> ").count(), 3 * 2 + 1, "{dot}");
}

#[test]
fn a_files_text_stays_text_in_a_drawing() {
    let (mut sketch, _) = Sketch::new();
    let model = sketch.object(Class::Model, json!({"name": "\"] \\N &lt;\n\u{1b}[2J"}));
    let dot = drawn(sketch, model);
    assert!(dot.contains(r#"name: \"\\\"] \\\\N &amp;lt;\\n\\u{1b}[2J\"\l"#), "{dot}");
}
