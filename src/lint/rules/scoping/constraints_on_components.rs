//! Components that a Model or Environment Root must keep to itself.

use rustc_hash::FxHashSet;

use super::trees::below;
use crate::graph::Srf;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "constraints-on-components",
    severity: Severity::Error,
    summary: "A Model or Environment Root shares a component that it may not, or lacks a template",
    required: "an object is in one Model, or only in Environment Roots of the same frame",
    mend: "give each its own copy",
    checks: &[
        Check::Document(check_shared),
        Check::Each(&[Class::DataTableLibrary], check_library_tables),
        Check::Document(check_templates),
    ],
};

fn check_shared(context: &Context<'_>, sink: &mut Sink) {
    let trees = context.trees();
    let mut seen = FxHashSet::default();
    for &(object, second) in &trees.shared {
        let Some(first) = trees.of(object).map(|tree| tree.owner) else { continue };
        let found = || format!("it is in both {first} and {second}");
        if first.is_a(Class::Model)
            || second.is_a(Class::Model)
            || Srf::of(first) != Srf::of(second)
        {
            sink.add(&RULE, object, found());
            continue;
        }
        let mut stack = vec![object];
        while let Some(part) = stack.pop() {
            if trees.is_exempt(part) || !seen.insert(part) {
                continue;
            }
            if matches!(part.class(), Class::Variable | Class::PropertyGrid) {
                sink.add(&RULE, part, found()).required(
                    "a Variable, or a Property Grid outside a library, is in one Environment Root",
                );
            } else {
                stack.extend(below(part).filter_map(|it| context.transmittal().object(it)));
            }
        }
    }
}

fn check_library_tables<'a>(library: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    let (mut stack, mut seen) = (vec![library], FxHashSet::default());
    while let Some(object) = stack.pop() {
        for table in object.components_of(Class::PropertyTable).filter(|&it| seen.insert(it)) {
            let Some(tree) = context.trees().of(table) else {
                stack.push(table);
                continue;
            };
            sink.add(&RULE, table, format!("it is in both {library} and {}", tree.owner))
                .required(
                    "a library's Property Table is not a component in a Model or Environment Root",
                )
                .mend("refer to it with a Property Table Reference");
        }
    }
}

fn check_templates(context: &Context<'_>, sink: &mut Sink) {
    for tree in context.trees().all().iter().filter(|tree| tree.template.is_none()) {
        if tree.classes.has(&[Class::Variable]) && tree.owner.has_all_components() {
            sink.add(&RULE, tree.owner, "it holds a Variable, but has no Interface Template")
                .required("a Model or Environment Root with Variables has an Interface Template")
                .mend("add one, and associate it with each Variable");
        }
    }
}
