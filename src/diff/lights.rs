//! Which primitives gained or lost which lights.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Identity, Matching};
use super::sequence::Pairing;
use super::{Diff, NEW, OLD, Place};
use crate::graph::{End, Object};
use crate::light::{Light, Lighting, Row};
use crate::limits;
use crate::scene::BranchId;
use crate::schema::Class;

pub(crate) struct LightChanges<'l> {
    /// In the new order, and then the rows that are gone.
    pub rows: Vec<RowChange<'l>>,
    /// For the old and the new transmittal, a sentence for each thing that the answer lacks.
    pub gaps: [Vec<String>; 2],
}

/// A row whose lights differ. One that is new gains all its lights, and one that is gone loses them.
pub(crate) struct RowChange<'l> {
    pub old: Option<Row<'l>>,
    pub new: Option<Row<'l>>,
    /// Lights of the new transmittal.
    pub gained: Vec<&'l Light<'l>>,
    /// Lights of the old transmittal.
    pub lost: Vec<&'l Light<'l>>,
}

#[derive(Debug, thiserror::Error)]
#[error("there are {0}")]
pub(crate) struct TooManyRows(#[from] limits::PastLimit);

impl<'a> Diff<'a> {
    /// `lightings` are of the old and the new document.
    pub fn lights<'l>(
        &self,
        lightings: [&'l Lighting<'l>; 2],
    ) -> Result<LightChanges<'l>, TooManyRows> {
        let most = lightings[OLD].scene().row_count().max(lightings[NEW].scene().row_count());
        limits::COMPARED_ROWS.admit(most)?;
        let scenes = Scenes::new(&self.matching, lightings);
        let lights = scenes.pair(lightings.map(|lighting| {
            lighting.lights().iter().map(|light| (light.branch, light.source())).collect()
        }));
        let rows = scenes.pair(lightings.map(|lighting| {
            lighting.rows().map(|row| (row.path.branch, row.primitive())).collect()
        }));

        let kept = (0..lightings[NEW].scene().row_count()).into_par_iter().with_min_len(256);
        let gone: Vec<_> = rows.unpaired(OLD).map(|old| [Some(old), None]).collect();
        let outcomes: Vec<_> = (kept.map(|new| [rows.partner(NEW, new), Some(new)]).chain(gone))
            .filter_map(|numbers| {
                let row = |side: usize| lightings[side].rows_in(numbers[side]?..usize::MAX).next();
                compare([row(OLD), row(NEW)], &lights).transpose()
            })
            .collect();

        let gaps = lightings.map(|lighting| lighting.gaps().collect());
        let (mut changes, mut known) =
            (LightChanges { rows: Vec::new(), gaps }, FxHashSet::default());
        for outcome in outcomes {
            match outcome {
                Ok(row) => changes.rows.push(row),
                Err((side, gap)) if known.insert((side, gap.clone())) => {
                    changes.gaps[side].push(gap)
                }
                Err(_) => {}
            }
        }
        Ok(changes)
    }

    /// Where an object of either document is.
    pub fn place(&self, object: Object<'_>) -> Place<'a> {
        let sides = &self.matching.sides;
        let side =
            &sides[usize::from(std::ptr::eq(object.transmittal(), sides[NEW].transmittal()))];
        side.place(side.object(object.handle()))
    }
}

/// The error is the side of a row that cannot be placed, and a sentence about it.
fn compare<'l>(
    rows: [Option<Row<'l>>; 2],
    lights: &Pairing,
) -> Result<Option<RowChange<'l>>, (usize, String)> {
    let [old, new] = [OLD, NEW].map(|side| {
        let Some(row) = rows[side] else { return Ok(Vec::new()) };
        let unplaced = |cause| {
            (side, format!("{} cannot be placed, and is left out: {cause}", row.primitive()))
        };
        Ok(row.lights().map_err(unplaced)?.collect())
    });
    let shining = [old?, new?];
    let [lost, gained] = [OLD, NEW].map(|side| {
        let has = |index| shining[1 - side].binary_search_by_key(&index, |l| l.index).is_ok();
        let only_here = |light: &&Light<'_>| !lights.partner(side, light.index).is_some_and(has);
        shining[side].iter().copied().filter(only_here).collect::<Vec<_>>()
    });
    let differs = !lost.is_empty() || !gained.is_empty();
    Ok(differs.then_some(RowChange { old: rows[OLD], new: rows[NEW], gained, lost }))
}

/// Numbers that the branches of both sides share where their paths correspond.
struct Scenes<'m, 'a> {
    matching: &'m Matching<'a>,
    /// For each branch: by its whole path, and by its scene and model instances alone.
    routes: [Vec<[u32; 2]>; 2],
}

impl<'m, 'a> Scenes<'m, 'a> {
    fn new(matching: &'m Matching<'a>, lightings: [&Lighting<'_>; 2]) -> Self {
        let mut known = FxHashMap::<(bool, Option<u32>, Identity<'_>), u32>::default();
        let routes = [OLD, NEW].map(|side| {
            let mut routes = Vec::<[u32; 2]>::new();
            for branch in lightings[side].scene().branches() {
                let step = matching.identity(side, End::Object(branch.object));
                let mut number = |is_whole, above| {
                    let next = known.len() as u32;
                    *known.entry((is_whole, above, step)).or_insert(next)
                };
                let above = branch.parent.map(|parent| routes[parent as usize]);
                let instances = match above.map(|[_, instances]| instances) {
                    Some(same) if !branch.object.is_a(Class::GeometryModelInstance) => same,
                    above => number(false, above),
                };
                routes.push([number(true, above.map(|[whole, _]| whole)), instances]);
            }
            routes
        });
        Self { matching, routes }
    }

    /// Pairs rows or lights on the same path, and then those that only changed aggregates.
    fn pair(&self, items: [Vec<(BranchId, Object<'_>)>; 2]) -> Pairing {
        let key = |route: usize, side: usize, index: usize| {
            let (branch, object) = items[side][index];
            let identity = self.matching.identity(side, End::Object(object));
            (self.routes[side][branch as usize][route], identity)
        };
        let mut pairing = Pairing::by_key(items.each_ref().map(Vec::len), |s, i| key(0, s, i));
        pairing.groups(|side, index| key(1, side, index)).iter().for_each(|g| pairing.zip(g));
        pairing
    }
}
