//! What an object may inherit on all its paths together, found without following each.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::possibilities::{Overrides, Possibilities, may_have};
use crate::graph::{Object, Transmittal};
use crate::scene::inheritance::{HandsDown, Stated, Tables};
use crate::schema::{Class, Role};

pub(in crate::lint) struct AllPaths<'a> {
    /// What is in effect at each object that has geometry or features below it.
    handed_down: FxHashMap<Object<'a>, Possibilities>,
    tables: Tables,
    /// The Colour Table Groups that may give their colours a Presentation Domain.
    groups_with_domain: FxHashSet<Object<'a>>,
    /// Whether anything is textured, or any Vertex coloured.
    pub(super) concerns_vertices: bool,
}

impl<'a> AllPaths<'a> {
    pub fn new(transmittal: &'a Transmittal) -> Self {
        let mut this = Self {
            handed_down: FxHashMap::default(),
            tables: Tables::new(transmittal, |_| true),
            groups_with_domain: FxHashSet::default(),
            concerns_vertices: false,
        };
        let mut heirs = Vec::new();
        let is_plentiful = |class: Class| {
            matches!(class, Class::Polygon | Class::Vertex) || class.is_a(Class::Location)
        };
        for object in transmittal.objects_where(|class| !is_plentiful(class)) {
            match object.class() {
                Class::ColourTableGroup => {
                    let mut tables = object.components_of(Class::ColourTable);
                    if tables.any(|table| may_have(table, Class::PresentationDomain)) {
                        this.groups_with_domain.insert(object);
                    }
                }
                Class::ImageMappingFunction | Class::TextureCoordinate => {
                    this.concerns_vertices = true;
                }
                Class::InlineColour | Class::ColourIndex if !this.concerns_vertices => {
                    let mut owners = object.relations_backward(Role::Aggregate);
                    this.concerns_vertices =
                        owners.any(|it| it.to.object().is_some_and(|it| it.is_a(Class::Vertex)));
                }
                Class::Polyhedron | Class::PropertyGridHookPoint => heirs.push(object),
                class
                    if class.is_a(Class::AggregateGeometry)
                        || class.is_a(Class::AggregateFeature) =>
                {
                    heirs.push(object);
                }
                _ => {}
            }
        }
        this.hand_down(heirs);
        this
    }

    /// Settles `heirs` and all above them. Possibilities only grow, and there are few, so each
    /// object is taken up a bounded number of times, even on a cycle.
    fn hand_down(&mut self, mut heirs: Vec<Object<'a>>) {
        let mut stated = FxHashMap::default();
        let mut below: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut pending = Vec::new();
        while let Some(heir) = heirs.pop() {
            if stated.contains_key(&heir) {
                continue;
            }
            stated.insert(heir, self.overrides(heir));
            for source in sources(heir) {
                match source {
                    Source::Fixed(attributes) => pending.push((heir, attributes)),
                    Source::Above(above, link) => {
                        below.entry(above).or_default().push((heir, link));
                        heirs.push(above);
                    }
                }
            }
        }
        while let Some((heir, inherited)) = pending.pop() {
            let (old, new) = (self.handed_down.get(&heir), inherited.overridden_by(stated[&heir]));
            let new = old.map_or(new, |old| old.or(new));
            if self.handed_down.insert(heir, new) != Some(new) {
                let heirs = below.get(&heir).into_iter().flatten();
                pending.extend(heirs.map(|&(heir, link)| (heir, link.carry(new))));
            }
        }
    }

    /// What is in effect at a piece of geometry or a feature.
    pub(super) fn at(&self, object: Object<'a>) -> Possibilities {
        self.handed_down.get(&object).copied().unwrap_or_else(|| {
            let inherited = sources(object).map(|source| match source {
                Source::Fixed(attributes) => attributes,
                Source::Above(above, link) => {
                    link.carry(*self.handed_down.get(&above).unwrap_or(&Possibilities::UNKNOWN))
                }
            });
            let inherited = inherited.reduce(Possibilities::or).unwrap_or(Possibilities::UNKNOWN);
            inherited.overridden_by(self.overrides(object))
        })
    }

    /// The colours, functions and Rendering Properties that an object takes from Property Sets.
    pub(super) fn borrowed_by(&self, owner: Object<'a>) -> SmallVec<[Object<'a>; 4]> {
        let stated = self.stated(owner);
        let presented = [Class::Colour, Class::ImageMappingFunction, Class::RenderingProperties];
        presented.into_iter().flat_map(|class| stated.borrowed(class)).collect()
    }

    /// Whether a Colour Index may take a Presentation Domain from its table.
    pub(super) fn table_may_give_domain(&self, index: Object<'a>) -> bool {
        let group = index.associate(Class::ColourTableGroup);
        group.is_none_or(|group| self.groups_with_domain.contains(&group))
    }

    fn overrides(&self, owner: Object<'a>) -> Overrides {
        Overrides::new(owner, &self.stated(owner))
    }

    /// A Property Set counts as unknown if it is chosen at run time, or damage may have moved it.
    fn stated(&self, owner: Object<'a>) -> Stated<'a> {
        Stated::by(owner, |index| {
            let set = self.tables.entry(index, index.real("index")?)?;
            let is_sure = !may_have(index, Class::PropertySetIndexControlLink)
                && set.has_all_components()
                && self.tables.is_whole(index);
            is_sure.then_some(set)
        })
    }
}

enum Source<'a> {
    Above(Object<'a>, Link),
    Fixed(Possibilities),
}

/// What the step from an aggregate to its component does to the classification.
#[derive(Clone, Copy)]
enum Link {
    Keeps,
    Drops,
    Classifies,
}

impl Link {
    fn carry(self, above: Possibilities) -> Possibilities {
        match self {
            Link::Keeps => above,
            Link::Drops => above.unclassified(),
            Link::Classifies => above.overridden_by(Overrides::classification()),
        }
    }
}

fn sources(heir: Object<'_>) -> impl Iterator<Item = Source<'_>> {
    let aggregates = heir.relations_backward(Role::Aggregate).map(|relation| {
        let above = relation.to.object().filter(|above| above.fields().is_some());
        let Some(above) = above else { return Source::Fixed(Possibilities::UNKNOWN) };
        // A link object that is missing has a finding of its own, so the class alone decides.
        let classifies = matches!(
            above.class(),
            Class::ClassificationRelatedGeometry | Class::ClassificationRelatedFeatures
        );
        match HandsDown::of(above) {
            HandsDown::Nothing => Source::Fixed(Possibilities::NONE),
            _ if classifies => Source::Above(above, Link::Classifies),
            HandsDown::AllButClassification => Source::Above(above, Link::Drops),
            HandsDown::All => Source::Above(above, Link::Keeps),
        }
    });
    let lost = heir.lost_some(Role::Aggregate).then_some(Source::Fixed(Possibilities::UNKNOWN));
    aggregates.chain(lost)
}
