//! The branches of a level-of-detail organiser, against each other and against what it inherits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::branches;
use super::lod_volume::{LodVolume, nested};
use crate::graph::Handle;
use crate::limits::ORGANISER_REACH;
use crate::lint::rules::prelude::*;
use crate::scene::LodRange;
use crate::schema::Role;

pub(super) static RULE: Rule = Rule {
    id: "lod-related-organizing-principle",
    severity: Severity::Error,
    summary: "Levels of detail are of the wrong kind, or conflict",
    required: "no level of detail contains another",
    mend: "correct one of them",
    checks: &[Check::Each(&[Class::LodRelatedGeometry, Class::LodRelatedFeatures], check)],
};

fn check<'a>(organiser: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    let Some(kind) = organiser.label("lod_data_type") else { return };
    let class = match kind {
        "DISTANCE" => Class::DistanceLodData,
        "INDEX" => Class::IndexLodData,
        "MAP_SCALE" => Class::MapScaleLodData,
        "SPATIAL_RESOLUTION" => Class::SpatialResolutionLodData,
        _ => Class::VolumeLodData,
    };
    let links = branches(organiser, Class::BaseLodData).into_iter().map(|branch| branch.link);
    let (levels, others): (Vec<_>, Vec<_>) = links.partition(|link| link.is_a(class));
    if let Some(other) = others.first() {
        sink.add(
            &RULE,
            organiser,
            format!("its lod_data_type is {kind}, but a branch has {other}"),
        )
        .field("lod_data_type")
        .required(format!("the link object of each branch is a {class}"))
        .mend("correct the field, or replace the link object");
    }
    match class {
        Class::DistanceLodData => check_ranges(organiser, &levels, context, sink),
        Class::VolumeLodData => {
            for (outer, inner) in nested(&levels, context) {
                sink.add(
                    &RULE,
                    organiser,
                    format!("the volume of {outer} contains that of {inner}"),
                )
                .mend("move or resize one volume, or set its outside field");
            }
        }
        _ => {}
    }
    check_inherited(organiser, class, &levels, context, sink);
}

/// The range of a Distance LOD Data, unless it is inverted.
fn range(data: Object<'_>) -> Option<LodRange> {
    LodRange::of(data).filter(|range| range.near <= range.far)
}

fn check_ranges(
    organiser: Object<'_>,
    levels: &[Object<'_>],
    context: &Context<'_>,
    sink: &mut Sink,
) {
    let slack = context.options().coincidence;
    let mut ranges: Vec<_> = levels.iter().copied().filter_map(range).collect();
    ranges.sort_by(|a, b| a.near.total_cmp(&b.near).then(b.far.total_cmp(&a.far)));
    ranges.into_iter().reduce(|farthest, next| {
        if next.far <= farthest.far {
            sink.add(&RULE, organiser, format!("its range {farthest} contains its range {next}"));
            return farthest;
        }
        if next.near < farthest.far - slack && (farthest.fade_out == 0.0 || next.fade_in == 0.0) {
            sink.add(&RULE, organiser, format!("its ranges {farthest} and {next} overlap without fading"))
                .required("where ranges overlap, the nearer fades out as the farther fades in")
                .mend("make them meet, or set the nearer's maximum_fade_band and the farther's minimum_fade_band");
        }
        next
    });
}

fn check_inherited<'a>(
    organiser: Object<'a>,
    class: Class,
    levels: &[Object<'a>],
    context: &Context<'a>,
    sink: &mut Sink,
) {
    for inherited in inherited_lod_data(organiser, class, context) {
        let first = inherited[0];
        if !matches!(class, Class::DistanceLodData | Class::VolumeLodData) {
            sink.add(&RULE, organiser, format!("it inherits {first}, which is of its own kind"))
                .required("only distances and volumes are nested in levels of their own kind")
                .mend("merge its branches into the organiser above");
            return;
        }
        let escapes = |&&level: &&Object<'a>| {
            inherited.iter().all(|&outer| exceeds(level, outer, context) == Some(true))
        };
        if let Some(&level) = levels.iter().find(escapes) {
            let found = match (range(level), range(first)) {
                (Some(own), Some(outer)) => format!(
                    "its range {own} exceeds the range {outer} that it inherits from {first}"
                ),
                _ => format!("the volume of {level} exceeds the one that it inherits from {first}"),
            };
            sink.add(&RULE, organiser, found)
                .required("each branch lies within the inherited level of detail")
                .mend("narrow the branch, or widen the level above");
            return;
        }
    }
}

/// Whether a level is shown anywhere that `outer` is not. `None` if they cannot be compared.
fn exceeds<'a>(level: Object<'a>, outer: Object<'a>, context: &Context<'a>) -> Option<bool> {
    let tolerance = context.options().tolerance;
    if level.is_a(Class::VolumeLodData) {
        let (own, outer) = (LodVolume::inside(level, context)?, LodVolume::inside(outer, context)?);
        return Some(!outer.contains(&own, tolerance));
    }
    // Ranges that are measured from different centres may differ by the distance between those.
    let centre = |data| context.srf_scope(data)?.position(data);
    let apart = centre(level).zip(centre(outer)).map_or(0.0, |(a, b)| a.distance(b));
    let (own, outer, slack) = (range(level)?, range(outer)?, tolerance + apart);
    Some(own.near < outer.near - slack || own.far > outer.far + slack)
}

/// For each way up from an organiser, the nearest LOD data of this class: a link object, or the
/// components of one aggregate. No list is empty.
fn inherited_lod_data<'a>(
    organiser: Object<'a>,
    class: Class,
    context: &Context<'a>,
) -> Vec<Vec<Object<'a>>> {
    let (mut found, mut seen, mut level) = (Vec::new(), FxHashSet::default(), vec![organiser]);
    for _ in 0..ORGANISER_REACH.size() {
        let below = std::mem::take(&mut level);
        for relation in below.iter().flat_map(|it| it.relations_backward(Role::Aggregate)) {
            match relation.link_object().filter(|link| link.is_a(class)) {
                Some(link) => found.push(vec![link]),
                None => level.extend(relation.to.object().filter(|&above| seen.insert(above))),
            }
        }
        level.retain(|above| {
            let own =
                context.lod_data_of(*above).filter(|data| data.is_a(class)).collect::<Vec<_>>();
            let passes_on = own.is_empty();
            found.extend((!passes_on).then_some(own));
            passes_on
        });
    }
    found
}

/// The Base LOD Data components of each aggregate that has some.
type LodData = FxHashMap<Handle, Vec<Handle>>;

impl<'a> Context<'a> {
    /// They are indexed, because each of an aggregate's many members may ask for them.
    fn lod_data_of(&self, aggregate: Object<'_>) -> impl Iterator<Item = Object<'a>> {
        let transmittal = self.transmittal();
        let index = self.lod_data.get_or_init(|| {
            let mut index = LodData::default();
            for data in transmittal.objects_of(Class::BaseLodData) {
                for owner in data.aggregates() {
                    index.entry(owner.handle()).or_default().push(data.handle());
                }
            }
            index
        });
        index
            .get(&aggregate.handle())
            .into_iter()
            .flatten()
            .filter_map(|&it| transmittal.object(it))
    }
}
