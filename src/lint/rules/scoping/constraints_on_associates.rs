//! Associations that leave a Model or Environment Root.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::instanced;
use super::trees::Tree;
use crate::graph::Srf;
use crate::lint::rules::prelude::*;
use crate::schema::Role;

pub(super) static RULE: Rule = Rule {
    id: "constraints-on-associates",
    severity: Severity::Error,
    summary: "An association crosses the boundary of a Model or Environment Root",
    required: "both ends are in the same Model, or in Environment Roots of the same frame",
    mend: "move one end, or remove the association",
    checks: &[
        Check::Each(SOURCES, check_associations),
        Check::Each(&[Class::Variable], check_variable),
        Check::Document(check_loops),
    ],
};

/// The classes whose associations are checked. A primitive or Vertex associates only with topology,
/// which lists it in return, so those are checked from that end.
const SOURCES: &[Class] = &[
    Class::FeatureRepresentation,
    Class::FeatureTopology,
    Class::GeometryHierarchy,
    Class::GeometryTopology,
    Class::PropertyGrid,
];

fn is_any(object: Object<'_>, classes: &[Class]) -> bool {
    classes.iter().any(|&class| object.is_a(class))
}

fn check_associations<'a>(from: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    let is_content = |&to: &Object| {
        is_any(to, SOURCES) || is_any(to, &[Class::GeometryRepresentation, Class::Vertex])
    };
    for to in from.associates().filter(is_content) {
        let (Some(here), Some(there)) = (context.trees().of(from), context.trees().of(to)) else {
            continue;
        };
        if here.owner == there.owner || here.overlaps && there.overlaps {
            continue;
        }
        let is_reported_there =
            || to.handle() < from.handle() && is_any(to, SOURCES) && context.associates(to, from);
        if !may_cross([from, to], [here, there]) && !is_reported_there() {
            let (here, there) = (here.owner, there.owner);
            sink.add(&RULE, from, format!("it is in {here}, but its associate {to} is in {there}"));
        }
    }
}

fn may_cross(ends: [Object<'_>; 2], trees: [&Tree<'_>; 2]) -> bool {
    let topology = [Class::FeatureTopology, Class::GeometryTopology];
    if !trees.iter().any(|tree| tree.is_model()) {
        return Srf::of(trees[0].owner) == Srf::of(trees[1].owner)
            || ends.iter().any(|&end| is_any(end, &topology));
    }
    let [a, b] =
        ends.map(|end| is_any(end, &[Class::FeatureRepresentation, Class::FeatureTopology]));
    let has_both_halves = |tree: &&Tree| {
        [Class::GeometryModel, Class::FeatureModel]
            .iter()
            .all(|&half| tree.owner.component(half).is_some())
    };
    a != b && !trees.iter().any(has_both_halves)
}

fn check_variable<'a>(variable: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    let trees = context.trees();
    let tree = trees.of(variable);
    let may_be_misplaced = tree.map_or(context.reach().is_partial, |tree| tree.overlaps);
    if may_be_misplaced || trees.is_exempt(variable) || variable.lost_some(Role::Associate) {
        return;
    }
    let owner = tree.map(|tree| tree.owner);
    let mut report = |found: String| {
        sink.add(&RULE, variable, found)
            .required("a Variable is associated once with the Interface Template of its own Model or Environment Root, and with no other")
            .mend("list it once, in that template alone");
    };
    let templates = || variable.associates().filter(|it| it.is_a(Class::InterfaceTemplate));
    let mut homes = templates().filter_map(|template| Some(trees.of(template)?.owner));
    if let Some(other) = homes.find(|&home| Some(home) != owner) {
        return report(format!(
            "it is associated with the template of {other}, which it is not in"
        ));
    }
    let Some(template) = tree.and_then(|tree| tree.template) else { return };
    match templates().filter(|&it| it == template).count() {
        0 if !context.associates(template, variable) => {
            report(format!("it is not associated with {template}"))
        }
        0 | 1 => {}
        count => report(format!("it is associated {count} times with {template}")),
    }
}

/// Reports one instance in each set of Models that instance one another.
fn check_loops(context: &Context<'_>, sink: &mut Sink) {
    let models = || context.trees().all().iter().filter(|tree| tree.is_model());
    let mut graph = DiGraph::new();
    let nodes: FxHashMap<_, _> =
        models().map(|tree| (tree.owner, graph.add_node(tree.owner))).collect();
    for tree in models() {
        for &instance in &tree.instances {
            if let Some(&to) = instanced(instance).and_then(|(_, model)| nodes.get(&model)) {
                graph.add_edge(nodes[&tree.owner], to, instance);
            }
        }
    }
    let mut set_of = vec![0; graph.node_count()];
    for (set, members) in kosaraju_scc(&graph).iter().enumerate() {
        members.iter().for_each(|member| set_of[member.index()] = set);
    }
    let mut reported = FxHashSet::default();
    for edge in graph.raw_edges() {
        let set = set_of[edge.source().index()];
        if set == set_of[edge.target().index()] && reported.insert(set) {
            let (outer, inner) = (graph[edge.source()], graph[edge.target()]);
            let found = if outer == inner {
                format!("it instances {inner}, which it is itself in")
            } else {
                format!("it is in {outer} and instances {inner}, whose instances lead back there")
            };
            sink.add(&RULE, edge.weight, found)
                .required("no Model instances itself, directly or through others")
                .mend("refer the instance to another Model, or remove it");
        }
    }
}
