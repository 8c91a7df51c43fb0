//! A Property Grid at a hook point: where its cells are, in its own frame and in the scene.

use glam::{DAffine3, DVec3};

use super::Space;
use crate::graph::{Axis, DataTable, Location, Object, Srf};
use crate::schema::Class;
use crate::space::{Cause, Frame};

/// Its coordinates are those of its own frame, in that frame's order and units. Its errors are
/// clauses about the grid.
#[derive(Debug)]
pub(crate) struct Grid<'a> {
    pub table: DataTable<'a>,
    pub frame: Frame,
    /// The axis along each coordinate.
    spatial: [Option<SpatialAxis>; 3],
    /// The hook point's Location, and the matrix from the frame's points to the scene's.
    hook: Result<(DVec3, DAffine3), Cause>,
}

#[derive(Clone, Copy, Debug)]
struct SpatialAxis {
    /// Its place among the table's axes.
    index: usize,
    /// The coordinate at its 0.
    origin: f64,
    /// The size of its unit in the frame's.
    scale: f64,
}

impl<'a> Grid<'a> {
    /// The grid at a hook point that stands in `space`.
    pub fn at(grid: Object<'a>, hook_point: Object<'_>, space: Space<'_>) -> Result<Self, Cause> {
        let mut grid = Self::unhooked(grid)?;
        grid.hook = hook(hook_point, space, &grid.frame)
            .map_err(|why| Cause::new(format_args!("{hook_point} cannot place it: {why}")));
        if grid.is_relative() {
            let (origin, _) = grid.hook.clone()?;
            for (axis, origin) in grid.spatial.iter_mut().zip(origin.to_array()) {
                axis.iter_mut().for_each(|axis| axis.origin = origin);
            }
        }
        Ok(grid)
    }

    /// The grid at no hook point, so that relative axes start from 0.
    pub fn unhooked(grid: Object<'a>) -> Result<Self, Cause> {
        let table = DataTable::new(grid).map_err(Cause::new)?;
        let frame = Frame::new(Srf::of(grid).ok_or("it has no frame")?)?;
        let mut spatial = [None; 3];
        for (index, axis) in table.axes.iter().enumerate() {
            let refuse = |why: &str| Cause::new(format_args!("its axis {} {why}", axis.label));
            if !axis.is_spatial() {
                continue;
            }
            let coordinate = coordinate_of(axis, &table, &frame)
                .ok_or_else(|| refuse(&format!("is no coordinate of the frame {frame}")))?;
            let class = if coordinate < frame.angles() { "PLANE_ANGLE" } else { "LENGTH" };
            let scale = match (axis.unit.size(class), axis.unit.name()) {
                (Some(size), _) => size / frame.units()[coordinate],
                (None, None) => 1.0,
                (None, Some(unit)) => return Err(refuse(&format!("cannot be in {unit}"))),
            };
            let is_listed = !axis.object.is_a(Class::RegularAxis);
            if is_listed && !(0..axis.length).all(|cell| axis.number(cell).is_finite()) {
                return Err(refuse("has a value that is no finite number or bounded interval"));
            }
            if spatial[coordinate].replace(SpatialAxis { index, origin: 0.0, scale }).is_some() {
                return Err(refuse("is the same coordinate as an earlier one"));
            }
        }
        Ok(Self { table, frame, spatial, hook: Err("it has no hook point".into()) })
    }

    /// Whether its axes start from the hook point.
    pub fn is_relative(&self) -> bool {
        self.table.object.is_set("relative_to_hook_point")
    }

    /// The hook point's Location, in the grid's frame.
    pub fn hook(&self) -> Result<DVec3, Cause> {
        self.hook.clone().map(|(coordinate, _)| coordinate)
    }

    /// The place among the table's axes of the one that runs along a coordinate.
    pub fn axis_along(&self, coordinate: usize) -> Option<usize> {
        Some(self.spatial[coordinate]?.index)
    }

    /// A coordinate of the cells at `index` on its axis. Without an axis it is the hook point's,
    /// or NaN if that is unknown.
    pub fn coordinate(&self, coordinate: usize, index: usize) -> f64 {
        match self.spatial[coordinate] {
            Some(axis) => axis.origin + axis.scale * self.table.axes[axis.index].number(index),
            None => self.hook.as_ref().map_or(f64::NAN, |(hook, _)| hook[coordinate]),
        }
    }

    /// How far a coordinate moves from cell to cell, if it has an evenly spaced axis.
    pub fn step(&self, coordinate: usize) -> Option<f64> {
        let axis = self.spatial[coordinate]?;
        Some(axis.scale * self.table.axes[axis.index].step()?)
    }

    /// Where a height in metres over a level coordinate of its frame is in the scene.
    pub fn point_above(&self, coordinate: [f64; 3], height: f64) -> Result<DVec3, Cause> {
        let (_, to_scene) = self.hook.as_ref().map_err(Cause::clone)?;
        Ok(to_scene.transform_point3(self.frame.point_above(coordinate, height)?))
    }

    /// Whether `location_index` names a cell other than the one at the hook point.
    pub fn has_stray_location_index(&self) -> bool {
        let (Ok(hook), Some(named)) = (self.hook(), self.table.object.field("location_index"))
        else {
            return false;
        };
        self.spatial.iter().zip(hook.to_array()).any(|(axis, hook)| {
            axis.is_some_and(|SpatialAxis { index, origin, scale }| {
                let cell = named.elements().nth(index).and_then(|cell| cell.as_i64());
                let value = (hook - origin) / scale;
                cell.is_some_and(|cell| !self.table.axes[index].is_cell_at(cell, value))
            })
        })
    }
}

/// The DRM does not say whether the lengths that follow angles count from the primary or keep their
/// places, so both are taken.
fn coordinate_of(axis: &Axis<'_>, table: &DataTable<'_>, frame: &Frame) -> Option<usize> {
    let has_primary =
        || table.axes.iter().any(|axis| axis.label == "SPATIAL_LINEAR_PRIMARY_COORDINATE");
    let coordinate = match (axis.label.as_str(), frame.angles()) {
        ("SPATIAL_ANGULAR_PRIMARY_COORDINATE", 1..) => 0,
        ("SPATIAL_ANGULAR_SECONDARY_COORDINATE", 2) => 1,
        ("SPATIAL_LINEAR_PRIMARY_COORDINATE", angles) => angles,
        ("SPATIAL_LINEAR_SECONDARY_COORDINATE", 0) => 1,
        ("SPATIAL_LINEAR_SECONDARY_COORDINATE", 1) if !has_primary() => 1,
        ("SPATIAL_LINEAR_SECONDARY_COORDINATE" | "SPATIAL_LINEAR_TERTIARY_COORDINATE", _) => 2,
        _ => return None,
    };
    (coordinate < frame.dimensions()).then_some(coordinate)
}

fn hook(hook_point: Object<'_>, space: Space<'_>, own: &Frame) -> Result<(DVec3, DAffine3), Cause> {
    let outer = space.frame;
    let to_outer = match own.is_local() && !outer.is_curved() {
        true => DAffine3::IDENTITY,
        false => own.matrix_to(outer).ok_or_else(|| {
            Cause::new(format_args!("the frames {own} and {outer} are not fixed to the same ORM"))
        })?,
    };
    let point = to_outer.inverse().transform_point3(space.local_position(hook_point)?);
    // Where the frames agree, the stored numbers are kept: a conversion would round them.
    let location = hook_point.component(Class::Location).and_then(Location::new);
    let stored = location.and_then(|location| own.stored(location));
    let coordinate = stored
        .map(|stored| DVec3::select(stored.is_nan_mask(), DVec3::ZERO, stored).to_array())
        .filter(|&stored| own.point_3d(stored) == Ok(point))
        .or_else(|| own.coordinate(point))
        .ok_or_else(|| Cause::new(format_args!("its Location is outside the frame {own}")))?;
    Ok((coordinate.into(), *space.to_scene * to_outer))
}
