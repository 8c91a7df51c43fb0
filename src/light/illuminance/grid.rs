//! Samples that cover some surfaces at one spacing.
//!
//! A lattice of cubes lies along a scene's own axes, so it runs on from one primitive to the next.
//! Each triangle is cut along the lattice as seen from the axis that it faces most. The parts in one
//! cell that share a plane and a scope are one sample, so how a floor is triangulated does not matter.

use std::collections::BTreeMap;

use glam::{DMat3, DVec2, DVec3, I64Vec2};

use super::lattice::{self, Polygon};
use super::{Failure, Site};
use crate::light::{Lighting, Query};
use crate::limits;
use crate::scene::Path;
use crate::space::{Cause, bounds};
use crate::wording::Flag;

/// The cells along each side of one job.
const TILE: i64 = 16;
/// About how many samples there are if no spacing is given.
const USUAL_SAMPLES: f64 = 10_000.0;
/// A part with less than this share of its cell, and of its triangle, is a trace of rounding.
const SLIVER: f64 = 1e-6;

/// How surfaces are sampled. By default there are about 10,000 samples, which lie on the surfaces
/// and face as those do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    spacing: Option<f64>,
    facing: Facing,
    height: f64,
}

/// The way that the samples of a [`Grid`] face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Facing {
    /// To their surface's front: the side from which its vertices run counter-clockwise.
    #[default]
    Front,
    /// Up.
    Up,
    /// Horizontally, this many degrees clockwise from north, or from a local space's forward.
    Bearing(f64),
}

impl Grid {
    /// Puts the samples this many metres apart.
    #[must_use]
    pub fn spacing(self, metres: f64) -> Self {
        Self { spacing: Some(metres), ..self }
    }

    /// Turns the samples this way.
    #[must_use]
    pub fn facing(self, facing: Facing) -> Self {
        Self { facing, ..self }
    }

    /// Lifts the samples this many metres straight up, to a working height.
    #[must_use]
    pub fn height(self, metres: f64) -> Self {
        Self { height: metres, ..self }
    }

    fn check(&self) -> Result<(), Failure> {
        match *self {
            Self { spacing: Some(it), .. } if !(it.is_finite() && it > 0.0) => {
                Err(Failure::BadOption("Grid::spacing", "a number of metres above 0"))
            }
            Self { height, .. } if !height.is_finite() => {
                Err(Failure::BadOption("Grid::height", "a number of metres"))
            }
            Self { facing: Facing::Bearing(it), .. } if !it.is_finite() => {
                Err(Failure::BadOption("Grid::facing", "a number of degrees"))
            }
            _ => Ok(()),
        }
    }
}

pub(super) struct Tiles<'l> {
    pub spacing: f64,
    grid: Grid,
    lighting: &'l Lighting<'l>,
    facets: Vec<Facet<'l>>,
    /// By scene.
    lattices: Vec<Lattice>,
    /// Each with the facets that have a part in it.
    tiles: Vec<(Tile, Vec<u32>)>,
}

struct Facet<'l> {
    corners: [DVec3; 3],
    normal: DVec3,
    path: Path<'l>,
}

#[derive(Clone, Copy)]
struct Lattice {
    /// The lowest corner of the box around what is sampled, so that a rectangle has whole cells.
    origin: DVec3,
    axes: DMat3,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Tile {
    scene: u32,
    /// The axis that its facets face most.
    axis: usize,
    /// The row, and then the column.
    place: [i64; 2],
}

/// A facet as seen along an axis of its lattice. Lengths are in cells.
struct Flat {
    axis: usize,
    corners: [DVec2; 3],
    /// In the order across, along and out.
    normal: DVec3,
    first: DVec3,
}

/// The part of a facet in one cell.
struct Part {
    /// The cell, the scope and the plane, which the parts of one sample share.
    key: ([i64; 2], usize, [i64; 3], i64),
    facet: usize,
    polygon: Polygon,
    area: f64,
    centroid: DVec2,
}

impl<'l> Tiles<'l> {
    /// In one tile.
    pub const CELLS: usize = (TILE * TILE) as usize;

    pub fn new(
        query: &Query<'l>,
        grid: &Grid,
        warnings: &mut Vec<String>,
        gaps: &mut Vec<String>,
    ) -> Result<Self, Failure> {
        grid.check()?;
        let (lighting, facets) = (query.lighting, selected_facets(query, gaps)?);
        let mut lattices = vec![
            Lattice { origin: DVec3::ZERO, axes: DMat3::IDENTITY };
            lighting.scene().roots().len()
        ];
        let scene_of =
            |facet: &Facet<'_>| lighting.scene().branch(facet.path.branch).scene as usize;
        for of_scene in facets.chunk_by(|a, b| scene_of(a) == scene_of(b)) {
            lattices[scene_of(&of_scene[0])] =
                Lattice::new(lighting, of_scene).map_err(Failure::Unplaced)?;
        }
        let rises =
            || facets.iter().map(|facet| facet.normal.dot(lattices[scene_of(facet)].axes.z_axis));
        if grid.facing == Facing::Front
            && rises().any(|rise| rise < -0.7)
            && !rises().any(|rise| rise > 0.7)
        {
            warnings.push(format!(
                "what is selected faces down, since its vertices run clockwise from above; {} up measures its upper side",
                Flag::Option("Grid::facing")
            ));
        }
        if facets.is_empty() {
            warnings.push("nothing is sampled, since what is selected has no area".into());
        }

        let spacing = spacing(&facets, grid.spacing)?;
        let mut this = Self { spacing, grid: *grid, lighting, facets, lattices, tiles: Vec::new() };
        let mut tiles = BTreeMap::<_, Vec<_>>::new();
        for (number, facet) in (0..).zip(&this.facets) {
            let (scene, flat) = (scene_of(facet) as u32, this.flatten(facet));
            lattice::cut(&flat.corners, TILE as f64, [I64Vec2::MIN, I64Vec2::MAX], |at, _| {
                tiles
                    .entry(Tile { scene, axis: flat.axis, place: [at.y, at.x] })
                    .or_default()
                    .push(number);
            });
        }
        this.tiles = tiles.into_iter().collect();
        Ok(this)
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    /// The samples of one tile, row by row.
    pub fn sites(&self, tile: usize) -> Vec<Site<'l>> {
        let (Tile { place: [row, column], .. }, ref facets) = self.tiles[tile];
        let (first, mut parts) = (I64Vec2::new(column, row) * TILE, Vec::new());
        for facet in facets.iter().map(|&facet| facet as usize) {
            let flat = self.flatten(&self.facets[facet]);
            let scope = self.lighting.scope(self.facets[facet].path.branch);
            let (least, tilt) = (
                SLIVER * lattice::measure(&flat.corners).0.min(1.0),
                (flat.normal * 1e3).round().as_i64vec3(),
            );
            lattice::cut(&flat.corners, 1.0, [first, first + (TILE - 1)], |cell, polygon| {
                let (area, centroid) = lattice::measure(&polygon);
                let millimetres =
                    (flat.at(cell.as_dvec2() + 0.5).z * self.spacing * 1e3).round() as i64;
                let key = ([cell.y, cell.x], scope, tilt.to_array(), millimetres);
                parts.extend((area > least).then_some(Part {
                    key,
                    facet,
                    polygon,
                    area,
                    centroid,
                }));
            });
        }
        parts.sort_by_key(|part| part.key);
        parts.chunk_by(|a, b| a.key == b.key).filter_map(|parts| self.site(parts)).collect()
    }

    /// At the centroid of some parts or, if that is not on them, at that of the largest.
    fn site(&self, parts: &[Part]) -> Option<Site<'l>> {
        let (area, near) = (parts.iter().map(|part| part.area).sum::<f64>(), parts[0].centroid);
        let centroid = near
            + parts.iter().map(|part| (part.centroid - near) * part.area).sum::<DVec2>() / area;
        let holder = parts
            .iter()
            .find(|part| lattice::holds(&part.polygon, centroid))
            .map(|part| (part, centroid));
        let largest = || {
            parts.iter().max_by(|a, b| a.area.total_cmp(&b.area)).map(|part| (part, part.centroid))
        };
        let (part, at) = holder.or_else(largest)?;

        let facet = &self.facets[part.facet];
        let (flat, lattice, branch) = (self.flatten(facet), self.lattice(facet), facet.path.branch);
        let mut point = lattice.origin + lattice.along(flat.axis) * (flat.at(at) * self.spacing);
        let mut normal = facet.normal;
        if self.grid.facing != Facing::Front || self.grid.height != 0.0 {
            let compass = self.lighting.scene().frame(branch).ok()?.compass(point).axes;
            point += compass.z_axis * self.grid.height;
            normal = match self.grid.facing {
                Facing::Front => normal,
                Facing::Up => compass.z_axis,
                Facing::Bearing(degrees) => {
                    compass * DVec2::from(degrees.to_radians().sin_cos()).extend(0.0)
                }
            };
        }
        let area = area * self.spacing * self.spacing / flat.normal.z.abs();
        Some(Site { point, normal, branch, path: Some(facet.path), area })
    }

    fn lattice(&self, facet: &Facet<'_>) -> Lattice {
        self.lattices[self.lighting.scene().branch(facet.path.branch).scene as usize]
    }

    fn flatten(&self, facet: &Facet<'_>) -> Flat {
        let lattice = self.lattice(facet);
        // A slope of just 45° counts as ground, whichever way its normal is rounded.
        let axis = ((lattice.axes.transpose() * facet.normal).abs() + DVec3::new(0.0, 1e-6, 2e-6))
            .max_position();
        let to_lattice = lattice.along(axis).transpose();
        let corners =
            facet.corners.map(|corner| to_lattice * (corner - lattice.origin) / self.spacing);
        Flat {
            axis,
            corners: corners.map(DVec3::truncate),
            normal: to_lattice * facet.normal,
            first: corners[0],
        }
    }
}

impl Lattice {
    /// Square to the scene's own grid where that is level, as a map is.
    fn new(lighting: &Lighting<'_>, facets: &[Facet<'_>]) -> Result<Self, Cause> {
        let (frame, corners) = (lighting.scene().frame(facets[0].path.branch)?, || {
            facets.iter().flat_map(|it| it.corners)
        });
        let [low, high] = bounds::around(corners());
        let middle = low.midpoint(high);
        let (compass, own) = (frame.compass(middle).axes, frame.tangent(middle));
        let axes = if own.z_axis.dot(compass.z_axis) > 0.999 { own } else { compass };
        let [low, _] = bounds::around(corners().map(|corner| axes.transpose() * (corner - middle)));
        Ok(Self { origin: middle + axes * low, axes })
    }

    /// Its axes, with this one last.
    fn along(&self, axis: usize) -> DMat3 {
        let [across, along, out] = [1, 2, 0].map(|next| self.axes.col((axis + next) % 3));
        DMat3::from_cols(across, along, out)
    }
}

impl Flat {
    /// The point of its plane over a point of the lattice.
    fn at(&self, point: DVec2) -> DVec3 {
        point.extend(
            self.first.z
                - (point - self.first.truncate()).dot(self.normal.truncate()) / self.normal.z,
        )
    }
}

fn selected_facets<'l>(
    query: &Query<'l>,
    gaps: &mut Vec<String>,
) -> Result<Vec<Facet<'l>>, Failure> {
    let (mut facets, mut unplaced) = (Vec::new(), BTreeMap::new());
    for row in query.lighting.rows().filter(|row| query.filter.wants_place(row)) {
        let Ok(surfaces) = row
            .placed()
            .surfaces()
            .map_err(|cause| unplaced.entry(cause).or_insert(row.primitive()).handle())
        else {
            continue;
        };
        for surface in surfaces {
            if let Some((terrain, _)) = surface.shape.lattice() {
                limits::SAMPLED_SHAPES.admit(facets.len() + terrain.triangle_count())?;
            }
            facets.extend(surface.facets().map(|(corners, normal)| Facet {
                corners,
                normal,
                path: row.path,
            }));
        }
        limits::SAMPLED_SHAPES.admit(facets.len())?;
    }
    if let (None, Some(cause)) = (facets.first(), unplaced.keys().next()) {
        return Err(Failure::Unplaced(cause.clone()));
    }
    gaps.extend(
        unplaced
            .iter()
            .map(|(cause, first)| format!("{first} cannot be placed, and is not sampled: {cause}")),
    );
    Ok(facets)
}

/// The spacing that was given, if it fits the limit, or else a round one that suits the area.
fn spacing(facets: &[Facet<'_>], given: Option<f64>) -> Result<f64, Failure> {
    let (mut area, mut length) = (0.0, 0.0);
    for &Facet { corners: [a, b, c], .. } in facets {
        area += (b - a).cross(c - a).length() / 2.0;
        length += a.distance(b).max(b.distance(c)).max(c.distance(a));
    }
    // A sliver has no area to speak of, and yet a sample in each cell that it crosses.
    let least =
        |samples: f64| (area / samples).sqrt().max(length / limits::SAMPLES.get().max(1) as f64);
    let fitting = least(limits::SAMPLES.get().max(1) as f64);
    match given {
        Some(spacing) if spacing < fitting => {
            Err(Failure::TooFine(spacing, limits::SAMPLES.passed(), round_up(fitting)))
        }
        Some(spacing) => Ok(spacing),
        None if facets.is_empty() => Ok(1.0),
        None => Ok(round_up(least(USUAL_SAMPLES).max(fitting))),
    }
}

/// The next number that is 1, 2 or 5 times a power of ten.
fn round_up(metres: f64) -> f64 {
    let power = metres.log10().floor();
    let mut steps =
        [1, 2, 5, 10].into_iter().filter_map(|step| format!("{step}e{power}").parse().ok());
    steps.find(|&step: &f64| step >= metres).unwrap_or(metres)
}
