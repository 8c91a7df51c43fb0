//! How the topology is joined, in terms that serve both features and geometry.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Object, Relation};
use crate::lint::Context;
use crate::lint::rules::common::has_all_associates;
use crate::schema::Class;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TopologyKind {
    Node,
    Edge,
    Face,
    Volume,
}

/// An associate, with the `forwards` or `front` of the link to it.
pub(super) type DirectedUse<'a> = (Object<'a>, bool);

/// A ring of a face, or a shell of a volume. A Geometry Face or Volume has neither, and
/// lists its boundary itself.
pub(super) struct Boundary<'a> {
    pub owner: Object<'a>,
    pub uses: Vec<DirectedUse<'a>>,
}

#[derive(Default)]
pub(super) struct Network<'a> {
    /// Each Union Of Feature Topology or Union Of Geometry Topology, with its level.
    pub unions: Vec<(Object<'a>, u8)>,
    members: [Vec<Object<'a>>; 4],
    levels: FxHashMap<Object<'a>, u8>,
    ends: FxHashMap<Object<'a>, [Object<'a>; 2]>,
    boundaries: FxHashMap<Object<'a>, Vec<Boundary<'a>>>,
    /// Each face with each of its edges, and each volume with each of its faces.
    bounds: FxHashSet<(Object<'a>, Object<'a>)>,
}

impl TopologyKind {
    pub fn of(object: Object<'_>) -> Option<Self> {
        Self::of_class(object.class())
    }

    fn of_class(class: Class) -> Option<Self> {
        match class {
            Class::FeatureNode | Class::GeometryNode => Some(Self::Node),
            Class::FeatureEdge | Class::GeometryEdge => Some(Self::Edge),
            Class::FeatureFace | Class::GeometryFace => Some(Self::Face),
            Class::FeatureVolume | Class::GeometryVolume => Some(Self::Volume),
            _ => None,
        }
    }

    pub fn members(self, union: Object<'_>) -> impl Iterator<Item = Object<'_>> {
        union.components().filter(move |&it| Self::of(it) == Some(self))
    }

    pub fn associates(self, object: Object<'_>) -> impl Iterator<Item = Object<'_>> {
        object.associates().filter(move |&it| Self::of(it) == Some(self))
    }

    /// Its associates of this kind, unless one may be missing or lacks its link object.
    pub fn uses(self, object: Object<'_>) -> Option<Vec<DirectedUse<'_>>> {
        let relations = object.associate_relations();
        let relations = relations.filter(|it| it.to.object().and_then(Self::of) == Some(self));
        has_all_associates(object).then(|| relations.map(directed).collect())?
    }
}

impl<'a> Network<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        let mut network = Self::default();
        let is_topology = |class| {
            matches!(class, Class::UnionOfFeatureTopology | Class::UnionOfGeometryTopology)
                || TopologyKind::of_class(class).is_some()
        };
        for object in context.transmittal().objects_where(is_topology) {
            let is_reached = || context.reach().contains(object.handle());
            match (object.class(), TopologyKind::of(object)) {
                (Class::UnionOfFeatureTopology, _) if is_reached() => {
                    network.add_union(object, "feature_topology_level");
                }
                (Class::UnionOfGeometryTopology, _) if is_reached() => {
                    network.add_union(object, "geometry_topology_level");
                }
                (_, Some(kind)) if is_reached() => network.add(object, kind),
                _ => {}
            }
        }
        network
    }

    fn add_union(&mut self, union: Object<'a>, field: &str) {
        let labels = ["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE"];
        let Some((level, _)) = (0..).zip(labels).find(|it| Some(it.1) == union.label(field)) else {
            return;
        };
        self.unions.push((union, level));
        for member in union.components() {
            self.levels.entry(member).and_modify(|it| *it = level.max(*it)).or_insert(level);
        }
    }

    fn add(&mut self, object: Object<'a>, kind: TopologyKind) {
        self.members[kind as usize].push(object);
        let (class, part) = match kind {
            TopologyKind::Node => return,
            TopologyKind::Edge => {
                if let Some([(start, true), (end, false)] | [(end, false), (start, true)]) =
                    TopologyKind::Node.uses(object).as_deref()
                {
                    self.ends.insert(object, [*start, *end]);
                }
                return;
            }
            TopologyKind::Face => (Class::FeatureFaceRing, TopologyKind::Edge),
            TopologyKind::Volume => (Class::FeatureVolumeShell, TopologyKind::Face),
        };
        let owners =
            if is_feature(object) { object.components_of(class).collect() } else { vec![object] };
        let boundary = |owner| {
            part.uses(owner).filter(|uses| !uses.is_empty()).map(|uses| Boundary { owner, uses })
        };
        let boundaries: Option<Vec<_>> = owners.into_iter().map(boundary).collect();
        if let Some(boundaries) = boundaries.filter(|_| object.has_all_components()) {
            let uses = boundaries.iter().flat_map(|boundary| &boundary.uses);
            self.bounds.extend(uses.map(|&(part, _)| (object, part)));
            self.boundaries.insert(object, boundaries);
        }
    }

    pub fn all(&self, kind: TopologyKind) -> impl Iterator<Item = Object<'a>> {
        self.members[kind as usize].iter().copied()
    }

    /// The highest level of the unions that hold it.
    pub fn level(&self, member: Object<'a>) -> Option<u8> {
        self.levels.get(&member).copied()
    }

    /// An edge's start node and end node, if it has one of each.
    pub fn ends(&self, edge: Object<'a>) -> Option<[Object<'a>; 2]> {
        self.ends.get(&edge).copied()
    }

    /// A face's rings or a volume's shells; none unless all are whole.
    pub fn boundaries(&self, owner: Object<'a>) -> &[Boundary<'a>] {
        self.boundaries.get(&owner).map_or(&[], Vec::as_slice)
    }

    /// What all of a face's rings or a volume's shells use.
    pub fn parts(&self, owner: Object<'a>) -> impl Iterator<Item = Object<'a>> {
        self.boundaries(owner).iter().flat_map(|it| &it.uses).map(|&(part, _)| part)
    }

    pub fn is_whole(&self, owner: Object<'a>) -> bool {
        self.boundaries.contains_key(&owner)
    }

    pub fn is_bounded_by(&self, owner: Object<'a>, part: Object<'a>) -> bool {
        self.bounds.contains(&(owner, part))
    }

    /// The nodes at which the walk along an edge begins and ends.
    pub fn walk(&self, (edge, forwards): DirectedUse<'a>) -> Option<[Object<'a>; 2]> {
        self.ends(edge).map(|[start, end]| if forwards { [start, end] } else { [end, start] })
    }

    /// The first two edges of a ring of which one does not lead to the next.
    pub fn gap(&self, ring: &Boundary<'a>) -> Option<[DirectedUse<'a>; 2]> {
        let pairs = ring.uses.iter().zip(ring.uses.iter().cycle().skip(1));
        pairs.map(|(&a, &b)| [a, b]).find(|&[a, b]| {
            self.walk(a).zip(self.walk(b)).is_some_and(|([_, end], [start, _])| end != start)
        })
    }
}

impl<'a> Boundary<'a> {
    /// Describes a part that is used too often. A feature's may be used once each way, and
    /// `alike` words the fault of using it twice the same way.
    pub fn overuse(&self, alike: &str) -> Option<String> {
        let is_geometry = self.owner.is_a(Class::GeometryTopology);
        self.tally().into_iter().find_map(|(part, [back, forth])| match back.max(forth) {
            _ if is_geometry && back + forth > 1 => {
                Some(format!("it uses {part} {} times", back + forth))
            }
            count @ 2.. => Some(format!("it uses {part} {count} times {alike}")),
            _ => None,
        })
    }

    /// Each part that it uses, once, with how often it is used backwards and forwards.
    pub fn tally(&self) -> Vec<(Object<'a>, [usize; 2])> {
        let mut uses = self.uses.clone();
        uses.sort_by_key(|(part, _)| part.handle());
        let count = |uses: &[DirectedUse<'a>], way| uses.iter().filter(|it| it.1 == way).count();
        let runs = uses.chunk_by(|a, b| a.0 == b.0);
        runs.map(|run| (run[0].0, [count(run, false), count(run, true)])).collect()
    }
}

pub(super) fn is_feature(member: Object<'_>) -> bool {
    member.is_a(Class::FeatureTopology)
}

fn directed(relation: Relation<'_>) -> Option<DirectedUse<'_>> {
    let link = relation.link_object()?;
    let way = link.integer("forwards").or_else(|| link.integer("front"))?;
    Some((relation.to.object()?, way != 0))
}
