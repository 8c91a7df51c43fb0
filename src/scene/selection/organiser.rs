//! Reads every class of organiser as one thing: a list of branches, each with what marks it.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Lod, lod, state, time};
use crate::graph::{Handle, Object, Relation, Transmittal};
use crate::schema::Class;
use crate::schema::edcs::Dictionary;
use crate::wording::Flag;

/// A message lists this many values at most.
const LISTED: usize = 8;

/// What tells an organiser's branches apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Distance,
    /// Any other LOD data.
    Level,
    Continuous,
    /// With the code of the EDCS attribute.
    State(i32),
    Time,
    Frame,
    Alternate,
}

pub(super) struct Organiser<'a> {
    pub object: Object<'a>,
    pub kind: Kind,
    pub branches: Vec<Branch<'a>>,
    /// Whether it only holds aggregates that have LOD data of their own, and that therefore need
    /// not stand for the same thing.
    pub is_implicit: bool,
}

pub(super) struct Branch<'a> {
    /// Among the organiser's components.
    pub position: usize,
    /// What marks it: the link object, an aggregate's own LOD data, or else the branch itself.
    pub data: SmallVec<[Object<'a>; 1]>,
}

/// Finds the organisers of a transmittal.
#[derive(Debug)]
pub(super) struct Organisers<'a> {
    transmittal: &'a Transmittal,
    /// The LOD data that are components, by aggregate.
    own_data: FxHashMap<Handle, Vec<Object<'a>>>,
    /// What holds those aggregates.
    implicit: FxHashSet<Handle>,
}

impl<'a> Organisers<'a> {
    pub fn new(transmittal: &'a Transmittal) -> Self {
        // Working up from the LOD data spares a search through every aggregate's primitives.
        let mut own_data = FxHashMap::<_, Vec<_>>::default();
        for data in transmittal.objects_of(Class::BaseLodData) {
            for owner in data.aggregates().filter(|owner| owner.is_a(Class::AggregateGeometry)) {
                own_data.entry(owner.handle()).or_default().push(data);
            }
        }
        let owners = own_data.keys().filter_map(|&owner| transmittal.object(owner));
        let implicit = owners.flat_map(Object::aggregates).map(Object::handle).collect();
        Self { transmittal, own_data, implicit }
    }

    /// Those of the whole file, in a scene or not.
    pub fn all(&self) -> impl Iterator<Item = Organiser<'a>> {
        self.transmittal.objects().flat_map(|object| self.at(object))
    }

    /// The ways in which an object organises its components.
    #[inline]
    pub fn at(&self, object: Object<'a>) -> impl Iterator<Item = Organiser<'a>> + use<'a> {
        let implicit = self.implicit.contains(&object.handle()).then(|| {
            let branches = branches(object, |relation| {
                Some(self.own_data.get(&relation.to.object()?.handle())?[..].into())
            });
            Organiser { object, kind: lod::kind(&branches), branches, is_implicit: true }
        });
        Organiser::new(object).into_iter().chain(implicit)
    }
}

impl<'a> Organiser<'a> {
    /// A branch whose link object is missing cannot be judged, so it is not listed, and stays.
    #[inline]
    fn new(object: Object<'a>) -> Option<Self> {
        let linked = |class| {
            branches(object, |relation| {
                let link = relation.link_object()?;
                (link.is_a(class) && link.fields().is_some()).then(|| [link].into())
            })
        };
        let in_order = || {
            branches(object, |relation| {
                let branch = relation.to.object();
                (branch.is_none_or(|branch| branch.is_a(Class::GeometryHierarchy)))
                    .then(|| relation.link_object().or(branch).into_iter().collect())
            })
        };
        let (kind, branches) = match object.class() {
            Class::LodRelatedGeometry => {
                let branches = linked(Class::BaseLodData);
                (lod::kind(&branches), branches)
            }
            Class::ContinuousLodRelatedGeometry => (Kind::Continuous, in_order()),
            Class::StateRelatedGeometry => (Kind::of_state(object), linked(Class::StateData)),
            Class::TimeRelatedGeometry => (Kind::Time, linked(Class::TimeConstraintsData)),
            Class::AnimationRelatedGeometry => (Kind::Frame, in_order()),
            Class::AlternateHierarchyRelatedGeometry => (Kind::Alternate, in_order()),
            _ => return None,
        };
        (!branches.is_empty()).then_some(Self { object, kind, branches, is_implicit: false })
    }

    /// Whether something is counted twice while every branch is present.
    pub fn has_alternatives(&self) -> bool {
        match self.is_implicit {
            true => lod::extreme(Lod::Finest, self).contains(&false),
            false => self.branches.len() > 1,
        }
    }

    /// The value of each branch, for a person.
    fn values(&self) -> Vec<String> {
        let data = self.branches.iter().flat_map(|branch| branch.data.iter().copied());
        match self.kind {
            Kind::Distance | Kind::Level => data.map(lod::describe).collect(),
            Kind::Continuous => vec!["finest".into(), "coarsest".into()],
            Kind::State(attribute) => data.map(|data| state::describe(attribute, data)).collect(),
            Kind::Time => data.flat_map(time::describe).collect(),
            Kind::Frame => (1..=self.branches.len()).map(|frame| frame.to_string()).collect(),
            Kind::Alternate => (self.branches.iter().zip(1..))
                .map(|(branch, number)| match branch.data.first() {
                    Some(link) if link.is_a(Class::HierarchyData) => {
                        format!("{number} {:?}", link.text("alternate_representation_reason"))
                    }
                    _ => number.to_string(),
                })
                .collect(),
        }
    }
}

fn branches<'a>(
    object: Object<'a>,
    data: impl Fn(Relation<'a>) -> Option<SmallVec<[Object<'a>; 1]>>,
) -> Vec<Branch<'a>> {
    let relations = object.component_relations().enumerate();
    relations.filter_map(|(position, to)| Some(Branch { position, data: data(to)? })).collect()
}

/// The first few values that some organisers offer.
pub(super) fn offers<'a>(organisers: impl Iterator<Item = Organiser<'a>>) -> String {
    listed(organisers.flat_map(|organiser| organiser.values()))
}

/// The first few distinct items, between commas.
pub(super) fn listed(items: impl Iterator<Item = String>) -> String {
    let mut distinct = IndexSet::new();
    for item in items {
        if distinct.len() == LISTED && !distinct.contains(&item) {
            distinct.insert("and more".into());
            break;
        }
        distinct.insert(item);
    }
    Vec::from_iter(distinct).join(", ")
}

impl Kind {
    pub fn of_state(organiser: Object<'_>) -> Self {
        Self::State(organiser.integer("state_tag").unwrap_or_default() as i32)
    }

    /// The options that choose a branch.
    pub fn options(self) -> String {
        let option = Flag::Option;
        match self {
            Self::Distance => format!("{} or {}", option("distance"), option("lod")),
            Self::Level | Self::Continuous => option("lod").to_string(),
            Self::State(_) => {
                format!("{} {self}=VALUE or {}", option("state"), option("active_states"))
            }
            Self::Time => option("time").to_string(),
            Self::Frame => option("frame").to_string(),
            Self::Alternate => option("alternate").to_string(),
        }
    }
}

/// Completes "organised by".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Distance => "viewing distance",
            Self::Level => "level of detail",
            Self::Continuous => "continuous level of detail",
            Self::State(code) => match Dictionary::Attribute.label(code, None) {
                Some(label) => label,
                None => return write!(f, "{code}"),
            },
            Self::Time => "time",
            Self::Frame => "animation frame",
            Self::Alternate => "alternate hierarchy",
        })
    }
}
