//! petgraph's traversals and algorithms, on the public view of a transmittal.

use std::collections::BTreeSet;

use sedris::graph::{End, Handle};
use sedris::petgraph::Direction::{Incoming, Outgoing};
use sedris::petgraph::algo::{dijkstra, has_path_connecting, kosaraju_scc, tarjan_scc, toposort};
use sedris::petgraph::dot::Dot;
use sedris::petgraph::visit::{
    Bfs, Dfs, EdgeFiltered, EdgeRef, IntoEdgeReferences, IntoEdgesDirected, IntoNeighbors,
    IntoNodeIdentifiers, NodeCount, NodeIndexable, Reversed, Walker,
};
use sedris::{Class, Document, Object};

use crate::support::project;

fn open(path: &str) -> Document {
    sedris::open(project(path)).unwrap()
}

/// Between them: bulk data, deleted objects, references to other transmittals and damage.
#[test]
fn nodes_and_edges_are_what_objects_list() {
    let mut links = 0;
    for name in ["all_classes_c", "edited_c", "itr_main", "damaged/missing_union"] {
        let document = open(&format!("tests/data/stf/{name}.stf"));
        let (transmittal, mut edges) = (document.transmittal(), 0);
        let graph = transmittal.graph();
        assert!(graph.node_identifiers().eq(transmittal.objects().map(Object::handle)));
        assert!(graph.node_count() < graph.node_bound(), "{name} has places without an object");
        for object in transmittal.objects() {
            let components = object.component_relations().map(|it| (false, it));
            let listed = components.chain(object.associate_relations().map(|it| (true, it)));
            let listed: Vec<_> = listed
                .filter_map(|(kind, it)| Some((kind, it.to.object()?.handle(), it.link)))
                .collect();
            let outgoing = graph.edges_directed(object.handle(), Outgoing);
            let outgoing = outgoing.map(|it| (it.is_association(), it.target(), it.link()));
            assert_eq!(outgoing.collect::<Vec<_>>(), listed, "{name} {object}");

            let above = object.aggregates().chain(object.referrers()).map(Object::handle);
            let incoming = graph.edges_directed(object.handle(), Incoming);
            assert!(incoming.map(|it| it.source()).eq(above), "{name} {object}");
            edges += listed.len();
            links += listed.iter().filter(|it| matches!(it.2, Some(End::Object(_)))).count();
        }
        let ids: BTreeSet<_> = graph.edge_references().map(|edge| edge.id()).collect();
        assert_eq!(ids.len(), edges, "{name}");
    }
    assert!(links > 0);
}

#[test]
fn a_shared_light_is_reached_from_above_and_leads_back() {
    let document = open("tests/data/lighting/shared-light.stf");
    let transmittal = document.transmittal();
    let (graph, root) = (transmittal.graph(), transmittal.root().unwrap().handle());
    let light = transmittal.objects().find(|it| it.is_a(Class::LightSource)).unwrap();

    assert!(has_path_connecting(graph, root, light.handle(), None));
    assert!(!has_path_connecting(graph, light.handle(), root, None));
    assert!(has_path_connecting(Reversed(graph), light.handle(), root, None));

    let nearest = Bfs::new(Reversed(graph), light.handle()).iter(Reversed(graph));
    assert!(nearest.skip(1).take(3).eq(light.aggregates().map(Object::handle)));

    let below: Vec<Handle> = Dfs::new(graph, root).iter(graph).collect();
    assert_eq!(below.iter().filter(|&&it| it == light.handle()).count(), 1);
    let depths = dijkstra(graph, root, None, |_| 1);
    assert_eq!(depths.len(), below.len());
    let above = light.aggregates().map(|it| depths[&it.handle()]).min().unwrap();
    assert_eq!(depths[&light.handle()], above + 1);
}

#[test]
fn only_associations_make_cycles() {
    let document = open("transmittals/airfield.stf");
    let graph = document.transmittal().graph();
    assert!(toposort(graph, None).is_err());
    let cycles = kosaraju_scc(graph);
    assert!(cycles.len() < graph.node_count());
    assert_eq!(tarjan_scc(graph).len(), cycles.len());

    let hierarchy = EdgeFiltered::from_fn(graph, |edge| edge.is_composition());
    assert_eq!(toposort(&hierarchy, None).unwrap().len(), graph.node_count());
}

#[test]
fn a_handle_of_another_transmittal_leads_nowhere() {
    let (large, small) = (open("transmittals/airfield.stf"), open("transmittals/minimal.drm"));
    let stranger = large.transmittal().objects().last().unwrap().handle();
    let graph = small.transmittal().graph();
    assert_eq!(graph.neighbors(stranger).count(), 0);
    assert_eq!(Dfs::new(graph, stranger).iter(graph).collect::<Vec<_>>(), [stranger]);
}

#[test]
fn petgraph_draws_it() {
    let document = open("transmittals/minimal.drm");
    let drawing = Dot::new(document.transmittal().graph()).to_string();
    assert!(drawing.contains("[ label = \"Transmittal Root "), "{drawing}");
    assert!(drawing.contains("[ label = \"component [Role Data "), "{drawing}");
}
