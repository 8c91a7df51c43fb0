//! Whether any part of a primitive gets light, and if none does, why not.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use crate::light::emitter::Peak;
use crate::light::{Emitter, Light, Lighting, Row};
use crate::limits;
use crate::scene::{Hit, Sides, Surface};
use crate::schema::Class;
use crate::space::{Cause, Shape, Simplex, gap};

/// Samples keep this many metres from a triangle's edges. On the very line where a floor meets a
/// wall, the light on the wall's other side would count.
const INSET: f64 = 0.005;
/// A point is on a primitive if it is within this many metres.
const ON_SURFACE: f64 = 0.02;
/// A patch is not halved once it is shorter than this many metres and than an eighth of its primitive.
const FINEST: f64 = 0.25;
/// The most samples for one light, beyond one for each triangle.
const SAMPLES: usize = 2048;
/// A smaller cosine than this is rounding, on a surface that the light only grazes.
const GRAZING: f64 = 1e-9;

/// What light may fall on.
pub(in crate::light) struct Receiver {
    patches: SmallVec<[Patch; 2]>,
    size: f64,
}

#[derive(Clone, Copy)]
struct Patch {
    simplex: Simplex,
    /// `None` if it takes light from every side.
    front: Option<DVec3>,
}

pub(in crate::light) enum Exposure {
    /// The brightest point or, if that is dark, a sample that is not, and the share that passes the blockers there.
    Lit(Peak, f64),
    FacingAway,
    Shadowed(Hit),
}

impl Receiver {
    pub fn of(row: &Row<'_>) -> Result<Self, Cause> {
        if row.primitive().is_a(Class::PropertyGrid) {
            let admitted = limits::SAMPLED_SHAPES.admit(row.shape()?.simplex_count());
            admitted.map_err(|past| Cause::new(format_args!("it has {past}")))?;
        }
        let patches = patches(row.placed().surfaces()?);
        Ok(Self::new(patches.map(|patch| Patch { simplex: inset(patch.simplex), ..patch })))
    }

    /// A point. If it lies on the primitive of `row`, it faces as that does there.
    pub fn at(point: DVec3, row: Option<&Row<'_>>) -> Self {
        let surfaces = row.and_then(|row| row.placed().surfaces().ok()).into_iter().flatten();
        let under = patches(surfaces.map(|it| it.narrowed(|near| gap(near, point) <= ON_SURFACE)))
            .filter(|it| it.simplex.map(|corner| corner - point).nearest().length() <= ON_SURFACE);
        let mut fronts: SmallVec<[_; 2]> = under.map(|patch| patch.front).collect();
        if fronts.is_empty() {
            fronts.push(None);
        }
        Self::new(fronts.into_iter().map(|front| Patch { simplex: Simplex::Point([point]), front }))
    }

    fn new(patches: impl Iterator<Item = Patch>) -> Self {
        let patches: SmallVec<[_; 2]> = patches.collect();
        Self { size: patches.iter().map(Patch::length).fold(0.0, f64::max), patches }
    }
}

fn patches<'l>(surfaces: impl Iterator<Item = Surface<'l>>) -> impl Iterator<Item = Patch> {
    surfaces.flat_map(|surface| {
        let front = |normal: DVec3| match surface.look.sides {
            Sides::Front => Some(normal),
            Sides::Back => Some(-normal),
            Sides::Both => None,
        };
        let facets = surface.facets().map(|(corners, normal)| Patch {
            simplex: Simplex::Triangle(corners),
            front: front(normal),
        });
        let mut patches: SmallVec<[_; 2]> = facets.collect();
        if patches.is_empty() {
            patches.extend(surface.shape.simplices().map(|simplex| Patch { simplex, front: None }));
        }
        patches
    })
}

impl Lighting<'_> {
    /// For a light whose zone holds some of a receiver, with `peak` as its brightest point there.
    ///
    /// Patches are halved, the longest first, until a sample gets light or one blocker hides a
    /// whole patch. So the effort goes to the edges of shadows, where light may slip through.
    pub(in crate::light) fn exposure(
        &self,
        light: &Light<'_>,
        emitter: &Emitter,
        receiver: &Receiver,
        peak: Peak,
    ) -> Exposure {
        let reaches = |patch: &Patch| emitter.reaches(&Shape::union(smallvec![patch.simplex]));
        let facing: SmallVec<[_; 2]> =
            receiver.patches.iter().copied().filter(|it| it.faces(emitter)).collect();
        let brightest = peak.place.map(|(point, _)| point);
        let nearest = |patch: &Patch| {
            brightest
                .map_or(patch.middle(), |it| it + patch.simplex.map(|corner| corner - it).nearest())
        };
        let offset = |point: DVec3| brightest.map_or(0.0, |it| it.distance(point));
        let Some(first) =
            facing.iter().map(nearest).min_by(|&a, &b| offset(a).total_cmp(&offset(b)))
        else {
            return Exposure::FacingAway;
        };

        let mut blocked = None;
        if offset(first) <= ON_SURFACE {
            match self.visible(light, emitter.way_from(first)) {
                Ok(share) => return Exposure::Lit(peak, share),
                Err(hit) => blocked = Some((first, hit)),
            }
        }
        let mut pending: BinaryHeap<_> = facing.into_iter().filter(reaches).collect();
        let finest = FINEST.min(receiver.size / 8.0);
        for _ in 0..pending.len() + SAMPLES {
            let Some(patch) = pending.pop() else { break };
            let shape = Shape::union(smallvec![patch.simplex]);
            let middle = Some(patch.middle()).filter(|&it| emitter.factor_at(it).is_some());
            let Some(point) = middle.or_else(|| Some(emitter.peak(&shape)?.place?.0)) else {
                continue;
            };
            let way = emitter.way_from(point);
            match self.visible(light, way) {
                Ok(share) => {
                    let (factor, place) = (
                        emitter.factor_at(point).unwrap_or(0.0),
                        brightest.map(|_| (point, way.distance)),
                    );
                    return Exposure::Lit(Peak { factor, place }, share);
                }
                Err(hit) => {
                    blocked = blocked.or(Some((point, hit)));
                    if patch.length() > finest && !self.hides(light, emitter, &hit, &patch) {
                        let halves = patch.simplex.halves().into_iter().flatten();
                        pending.extend(
                            halves.map(|simplex| Patch { simplex, ..patch }).filter(reaches),
                        );
                    }
                }
            }
        }
        blocked.map_or(Exposure::FacingAway, |(point, hit)| {
            Exposure::Shadowed(self.nearest_hit(light, emitter.way_from(point)).unwrap_or(hit))
        })
    }

    /// Whether the surface of a hit is convex and hides every corner of a patch, and so all of it.
    fn hides(&self, light: &Light<'_>, emitter: &Emitter, hit: &Hit, patch: &Patch) -> bool {
        let Some((blockers, caster)) = self.caster(light) else { return false };
        let primitive = hit.blocker(self.scene()).primitive();
        let is_convex = match primitive.class() {
            Class::Polygon => {
                let is_flagged =
                    primitive.field("polygon_flags").is_some_and(|it| it.contains("CONCAVE"));
                !is_flagged && primitive.components_of(Class::Vertex).count() <= 4
            }
            class => matches!(class, Class::Ellipse | Class::VolumeObject),
        };
        let is_hidden = |&corner: &DVec3| {
            let way = emitter.way_from(corner);
            blockers.meets_again(caster.scene, &caster.line(way), hit)
                && (caster.radius == 0.0 || self.visible(light, way).is_err())
        };
        hit.is_opaque && is_convex && patch.simplex.corners().iter().all(is_hidden)
    }
}

impl Patch {
    /// A flat patch faces a light everywhere or nowhere.
    fn faces(&self, emitter: &Emitter) -> bool {
        self.front.is_none_or(|front| front.dot(emitter.way_from(self.middle()).towards) > GRAZING)
    }

    fn middle(&self) -> DVec3 {
        let corners = self.simplex.corners();
        corners.iter().sum::<DVec3>() / corners.len() as f64
    }

    fn length(&self) -> f64 {
        self.simplex.edges().map(|[from, to]| from.distance(to)).fold(0.0, f64::max)
    }
}

impl Ord for Patch {
    fn cmp(&self, other: &Self) -> Ordering {
        self.length().total_cmp(&other.length())
    }
}

impl PartialOrd for Patch {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Patch {}

/// Shrinks a triangle about the centre of its inscribed circle, which moves each edge alike.
fn inset(simplex: Simplex) -> Simplex {
    let Simplex::Triangle([a, b, c]) = simplex else { return simplex };
    let sides = DVec3::new(b.distance(c), c.distance(a), a.distance(b));
    let centre = a + ((b - a) * sides.y + (c - a) * sides.z) / sides.element_sum();
    let radius = (b - a).cross(c - a).length() / sides.element_sum();
    simplex.map(|corner| corner.lerp(centre, (INSET / radius).min(0.5)))
}
