//! Terrain: the Property Grids that are the ground, as surfaces through their cells.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::{BranchId, Scene, Space};
use crate::graph::{Handle, Object};
use crate::schema::Class;
use crate::space::{Cause, Lattice, Shape};

/// It is the height of the ground, whatever its grid stands for.
const ELEVATION: &str = "TERRAIN_ELEVATION";

/// These may be the height of anything, so they count only in a grid that stands for the ground.
/// The third coordinate of a geodetic or projected frame is the ellipsoidal height.
const HEIGHTS: [&str; 4] =
    ["ELEVATION", "MEAN_TERRAIN_ELEVATION", "ALTITUDE_MSL", "SPATIAL_LINEAR_TERTIARY_COORDINATE"];
const GROUNDS: [&str; 3] = ["TERRAIN_ELEVATION_PROPERTY_SET", "TERRAIN", "TERRAIN_SURFACE_REGION"];

/// A Property Grid that is the ground. Telling that decodes no cell.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    grid: Object<'a>,
    heights: Object<'a>,
    /// The place of `heights` among the grid's properties.
    column: usize,
}

/// The terrain that has been placed so far, each in its hook point's frame. A Model's instances
/// share theirs.
#[derive(Debug, Default)]
pub(super) struct Lattices(Mutex<FxHashMap<Hooked, Result<Arc<Lattice>, Cause>>>);

/// A grid, its hook point, the address of that point's frame, and the bits of its position there.
type Hooked = (Handle, Handle, usize, [u64; 3]);

impl Scene<'_> {
    /// The shape of a primitive on a branch, or of terrain at its hook point, put where `space` says.
    #[inline]
    pub(crate) fn shape(
        &self,
        branch: BranchId,
        primitive: Object<'_>,
        space: Space<'_>,
    ) -> Result<Shape, Cause> {
        match primitive.class() {
            Class::PropertyGrid => self.terrain(self.branch(branch).object, primitive, space),
            _ => space.shape(primitive),
        }
    }

    #[inline(never)]
    fn terrain(
        &self,
        hook: Object<'_>,
        grid: Object<'_>,
        space: Space<'_>,
    ) -> Result<Shape, Cause> {
        let position = space.local_position(hook)?.to_array().map(f64::to_bits);
        let key = (grid.handle(), hook.handle(), std::ptr::from_ref(space.frame).addr(), position);
        let lattices = || self.lattices.0.lock().unwrap_or_else(PoisonError::into_inner);
        // No lock is held while one is made: a thread that helps with that may ask for it too.
        let known = lattices().get(&key).cloned();
        let lattice = known.unwrap_or_else(|| {
            let ground = Ground::of(grid).ok_or("it is not the ground")?;
            let made = ground.lattice(hook, Space::unplaced(space.frame, space.variables));
            lattices().entry(key).or_insert(made.map(Arc::new)).clone()
        });
        Ok(Shape::of_lattice(lattice?, *space.to_scene))
    }
}

impl<'a> Ground<'a> {
    /// A grid with heights whose axes cannot be read is taken for ground, so that it is reported.
    pub fn of(grid: Object<'a>) -> Option<Self> {
        if grid.class() != Class::PropertyGrid || !grid.is_set("data_present") {
            return None;
        }
        let with = |labels: &[&str]| {
            grid.components_of(Class::TablePropertyDescription).enumerate().find(|(_, it)| {
                let meaning = it.field("meaning").and_then(|meaning| meaning.choice()?.1.label());
                meaning.is_some_and(|label| labels.contains(&label))
            })
        };
        let is_ground = grid.classification().is_some_and(|label| GROUNDS.contains(&label));
        let (column, heights) =
            with(&[ELEVATION]).or_else(|| with(&HEIGHTS).filter(|_| is_ground))?;
        let is_level = Grid::unhooked(grid).ok().is_none_or(|it| level_axes(&it).is_some());
        is_level.then_some(Self { grid, heights, column })
    }

    /// The Table Property Description of its heights.
    pub fn heights(self) -> Object<'a> {
        self.heights
    }

    /// One at least, even if its axes cannot be read.
    pub fn post_count(self) -> u64 {
        let lengths = self.grid.table_shape().into_iter().flatten();
        lengths.fold(1, |count: u64, length| count.saturating_mul(length as u64)).max(1)
    }

    fn lattice(self, hook: Object<'_>, space: Space<'_>) -> Result<Lattice, Cause> {
        let grid = Grid::at(self.grid, hook, space)?;
        let [(across, rows), (along, columns)] = level_axes(&grid).ok_or("it is not level")?;
        let property = &grid.table.properties[self.column];
        let metres = match (property.unit.size("LENGTH"), property.unit.name()) {
            (Some(size), _) => size,
            (None, None) => grid.frame.units()[2],
            (None, Some(unit)) => {
                return Err(Cause::new(format_args!("its {} cannot be in {unit}", property.label)));
            }
        };
        let cells = grid.table.cells().map_err(Cause::new)?;
        let heights = cells.property(self.column);
        if !heights.is_stored() {
            return Err(Cause::new(format_args!("its cells of {} are not stored", property.label)));
        }

        let size = [rows, columns].map(|axis| grid.table.axes[axis].length);
        let ticks = [(across, size[0]), (along, size[1])]
            .map(|(it, count)| (0..count).map(|at| grid.coordinate(it, at)).collect::<Vec<_>>());
        let point = |[row, column]: [usize; 2], height: f64| {
            let mut coordinate = [0.0; 3];
            (coordinate[across], coordinate[along]) = (ticks[0][row], ticks[1][column]);
            grid.point_above(coordinate, height)
        };
        let mut posts = vec![DVec3::NAN; size[0] * size[1]];
        let failure = posts.par_chunks_mut(size[1]).enumerate().find_map_first(|(row, posts)| {
            let placed = posts.iter_mut().enumerate().try_for_each(|(column, post)| {
                if let Some(height) = heights.number(row * size[1] + column) {
                    *post = space.in_scene(point([row, column], height * metres)?)?;
                }
                Ok::<_, Cause>(())
            });
            placed.err()
        });
        failure.map_or(Ok(()), Err)?;

        // In the middle, since the cells along an edge may meet at a pole.
        let [row, column] = size.map(|posts| (posts - 1) / 2);
        let rise = |from, to, height| Ok::<_, Cause>(point(to, height)? - point(from, 0.0)?);
        let front = rise([row, column], [row + 1, column + 1], 0.0)?.cross(rise(
            [row + 1, column],
            [row, column + 1],
            0.0,
        )?);
        let is_reversed = front.dot(rise([row, column], [row, column], 1.0)?) < 0.0;
        Ok(Lattice::new(size, posts, is_reversed))
    }
}

/// The two horizontal coordinates in stored order, each with its place among the axes, if they and
/// no other axes have more than one cell.
fn level_axes(grid: &Grid<'_>) -> Option<[(usize, usize); 2]> {
    let mut long = (0..grid.table.axes.len()).filter(|&axis| grid.table.axes[axis].length > 1);
    let level = |axis| {
        let coordinate = (0..3).find(|&it| grid.axis_along(it) == Some(axis))?;
        (coordinate != grid.frame.vertical()).then_some((coordinate, axis))
    };
    let pair = [level(long.next()?)?, level(long.next()?)?];
    long.next().is_none().then_some(pair)
}
