//! Which primitives gained or lost which lights, or have them with another strength.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Identity, Matching};
use super::points::{self, PointChange};
use super::sequence::Pairing;
use super::strength::{self, StrengthChange};
use super::{Diff, NEW, OLD, Place};
use crate::graph::{End, Object};
use crate::light::{Influence, Light, Lighting, Row};
use crate::limits;
use crate::scene::BranchId;
use crate::schema::Class;

/// How the lighting of two documents differs. [`Diff::lights`] finds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LightChanges<'l> {
    /// The rows that gain or lose a light, in the new order, and then those that are gone.
    pub rows: Vec<RowChange<'l>>,
    /// The rows that have a light in both scenes, but not equally strong, in the new order.
    pub strengths: Vec<StrengthChange<'l>>,
    /// The rows whose light points differ, in the new order, and then those that are gone.
    pub points: Vec<PointChange<'l>>,
    /// For the old and the new scene, a sentence for each piece of geometry that the answer lacks.
    pub gaps: [Vec<String>; 2],
    /// As [`Diff::damage`], with that of linked transmittals.
    pub damage: [Vec<String>; 2],
}

/// A row whose lights differ. One that is new gains all its lights, and one that is gone loses them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RowChange<'l> {
    /// The old row and the place of its primitive, unless the row is new.
    pub old: Option<(Row<'l>, Place<'l>)>,
    /// The new row and the place of its primitive, unless the row is gone.
    pub new: Option<(Row<'l>, Place<'l>)>,
    /// The lights of the new scene that did not reach it before.
    pub gained: Vec<&'l Light<'l>>,
    /// The lights of the old scene that no longer reach it.
    pub lost: Vec<&'l Light<'l>>,
}

/// Why [`Diff::lights`] has no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[error("there are {0}")]
pub struct DiffError(limits::PastLimit);

impl<'a> Diff<'a> {
    /// Which primitives gained or lost which lights, or have them with another strength, and whose
    /// light points differ. The lightings are of the old and the new document, or of those
    /// [with their links](crate::Document::with_links), whose objects are then paired afresh.
    ///
    /// ```
    /// use sedris::diff::Diff;
    /// use sedris::light::{Lighting, Options};
    ///
    /// let document = sedris::open("transmittals/minimal.drm")?;
    /// let off = Lighting::new(&document, &Options::default().set("lamp_on", false))?;
    /// let on = Lighting::new(&document, &Options::default().set("lamp_on", true))?;
    /// let changes = Diff::new(&document, &document, None).lights(&off, &on)?;
    /// assert_eq!((changes.rows[0].gained.len(), changes.rows[0].lost.len()), (1, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If either scene has more rows than the limit `compared-rows`.
    pub fn lights<'l>(
        &self,
        old: &'l Lighting<'l>,
        new: &'l Lighting<'l>,
    ) -> Result<LightChanges<'l>, DiffError>
    where
        'a: 'l,
    {
        let most = old.scene().row_count().max(new.scene().row_count());
        limits::COMPARED_ROWS.admit(most).map_err(DiffError)?;
        let documents = [old, new].map(|lighting| lighting.scene().document());
        Ok(if documents.into_iter().zip(self.documents()).all(|(a, b)| std::ptr::eq(a, b)) {
            LightChanges::new(&self.matching, [old, new])
        } else {
            LightChanges::new(&Matching::new(documents, self.tolerance()), [old, new])
        })
    }
}

impl<'l> LightChanges<'l> {
    /// Whether no row that could be compared differs.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.strengths.is_empty() && self.points.is_empty()
    }

    fn new(matching: &Matching<'l>, lightings: [&'l Lighting<'l>; 2]) -> Self {
        let routes = Routes::new(matching, lightings);
        let lights = routes.pair(lightings.map(|lighting| {
            lighting.lights().iter().map(|light| (light.branch, light.source())).collect()
        }));
        let rows = routes.pair(lightings.map(|lighting| {
            lighting.rows().map(|row| (row.path.branch, row.primitive())).collect()
        }));

        let kept = (0..lightings[NEW].scene().row_count()).into_par_iter().with_min_len(256);
        let gone: Vec<_> = rows.unpaired(OLD).map(|old| [Some(old), None]).collect();
        let outcomes: Vec<_> = (kept.map(|new| [rows.partner(NEW, new), Some(new)]).chain(gone))
            .filter_map(|numbers| {
                let row = |side: usize| lightings[side].rows_in(numbers[side]?..usize::MAX).next();
                let outcome = compare(matching, [row(OLD), row(NEW)], &lights);
                (!matches!(outcome, Ok((None, None)))).then_some(outcome)
            })
            .collect();

        let mut gaps = lightings.map(|lighting| Vec::from_iter(lighting.gaps()));
        let damage = matching.sides.each_ref().map(|side| side.damage.clone());
        let points = points::changes(matching, lightings, &rows).unwrap_or_else(|(side, error)| {
            gaps[side].push(format!("light points are not compared: {error}"));
            Vec::new()
        });
        let mut changes = Self { rows: Vec::new(), strengths: Vec::new(), points, gaps, damage };
        let mut known = FxHashSet::default();
        for outcome in outcomes {
            match outcome {
                Ok((row, strength)) => {
                    changes.rows.extend(row);
                    changes.strengths.extend(strength);
                }
                Err((side, gap)) if known.insert((side, gap.clone())) => {
                    changes.gaps[side].push(gap)
                }
                Err(_) => {}
            }
        }
        changes
    }
}

/// The error is the side of a row that cannot be placed, and a sentence about it.
fn compare<'l>(
    matching: &Matching<'l>,
    rows: [Option<Row<'l>>; 2],
    lights: &Pairing,
) -> Result<(Option<RowChange<'l>>, Option<StrengthChange<'l>>), (usize, String)> {
    let [old, new] = [OLD, NEW].map(|side| {
        let Some(row) = rows[side] else { return Ok(Vec::new()) };
        let unplaced = |cause| {
            (side, format!("{} cannot be placed, and is left out: {cause}", row.primitive()))
        };
        let mut influences = row.influences().map_err(unplaced)?;
        influences.sort_unstable_by_key(|it| it.light().index);
        Ok(influences)
    });
    let shining = [old?, new?];
    let partner = |side: usize, influence: &Influence<'_>| {
        let (index, others) = (lights.partner(side, influence.light().index)?, &shining[1 - side]);
        Some(others[others.binary_search_by_key(&index, |it| it.light().index).ok()?])
    };
    let [lost, gained] = [OLD, NEW].map(|side| {
        let only_here = shining[side].iter().filter(|it| partner(side, it).is_none());
        only_here.map(Influence::light).collect::<Vec<_>>()
    });
    let kept = shining[NEW].iter().filter_map(|new| Some([partner(NEW, new)?, *new]));
    let tolerance = matching.tolerance.unwrap_or_default();
    let lights: Vec<_> = kept.filter(|both| strength::differs(both, tolerance)).collect();

    let placed =
        |side: usize| rows[side].map(|row| (row, matching.sides[side].place(row.primitive())));
    let differs = !lost.is_empty() || !gained.is_empty();
    let strength = Some(lights).filter(|lights| !lights.is_empty());
    Ok((
        differs.then(|| RowChange { old: placed(OLD), new: placed(NEW), gained, lost }),
        strength.and_then(|lights| {
            Some(StrengthChange { old: placed(OLD)?, new: placed(NEW)?, lights })
        }),
    ))
}

/// Numbers that the branches of both sides share where their paths correspond.
struct Routes<'m, 'a> {
    matching: &'m Matching<'a>,
    /// For each branch: by its whole path, and by its scene and model instances alone.
    routes: [Vec<[u32; 2]>; 2],
}

impl<'m, 'a> Routes<'m, 'a> {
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
