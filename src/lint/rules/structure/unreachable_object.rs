//! Objects that no reader of the transmittal will meet.

use rustc_hash::FxHashSet;

use crate::graph::Handle;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unreachable-object",
    severity: Severity::Note,
    summary: "Neither the root nor a published label leads to an object, so it is not checked",
    required: "an object is of use only if the root or a published label leads to it",
    mend: "attach it where it belongs, or delete it",
    checks: &[Check::Document(check)],
};

/// One finding for each unreachable tree, at its topmost object.
fn check(context: &Context<'_>, sink: &mut Sink) {
    let reach = context.reach();
    if reach.is_partial {
        return;
    }
    let transmittal = context.transmittal();
    let handles = (0..transmittal.handle_count()).map(Handle).filter(|&it| !reach.contains(it));
    let mut unreached: Vec<_> = handles.filter_map(|it| transmittal.object(it)).collect();
    // Objects with no aggregate go first, so one with an aggregate is reported only in a cycle.
    unreached.sort_by_cached_key(|object| object.aggregates().next().is_some());
    let mut covered = FxHashSet::default();
    for top in unreached {
        let (mut pending, before) = (vec![top], covered.len());
        while let Some(object) = pending.pop() {
            if covered.insert(object.handle()) {
                pending.extend(object.components().filter(|it| !reach.contains(it.handle())));
            }
        }
        let below = match covered.len() - before {
            0 => continue,
            1 => String::new(),
            2 => ", or to the object below it".into(),
            count => format!(", or to the {} objects below it", count - 1),
        };
        sink.add(&RULE, top, format!("nothing leads from the root to it{below}"));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_loose_tree_is_one_note_unless_it_is_published() {
        let (mut sketch, _) = Sketch::new();
        let [leaf, top, published] = [(); 3].map(|()| sketch.object(Class::Vertex, json!({})));
        sketch.attach(top, leaf, None);
        sketch.transmittal.labels.insert("label".into(), published);
        assert_eq!(
            found(&RULE, sketch),
            ["Vertex 2: nothing leads from the root to it, or to the object below it"]
        );
    }
}
