//! The coordinates that a table's cells are written with.

use super::Table;
use crate::graph::{AxisValue, DataTable, Object, SPATIAL_AXES, Srf, Unit};
use crate::scene::Space;
use crate::scene::expression::Variables;
use crate::scene::grid::Grid;
use crate::schema::Class;
use crate::space::{Cause, Frame};

/// A grid's coordinates are those of its own frame. No transformation or instance moves them.
pub(super) struct Placed<'a> {
    pub table: DataTable<'a>,
    pub grid: Option<Grid<'a>>,
    pub dimensions: Vec<Dimension>,
    pub warnings: Vec<String>,
}

/// An axis, or a coordinate that a grid takes from its hook point.
#[derive(Clone, Debug)]
pub(crate) struct Dimension {
    /// An EDCS attribute's.
    pub label: String,
    pub unit: Option<String>,
    pub length: usize,
    /// Its place among the table's axes.
    pub axis: Option<usize>,
    /// Its place among the frame's coordinates.
    pub(super) coordinate: Option<usize>,
}

impl<'a> Placed<'a> {
    /// The error is a clause about the table.
    pub fn new(table: &Table<'a>) -> Result<Self, Cause> {
        if !table.is_grid() {
            return DataTable::new(table.object).map(Self::unplaced).map_err(Cause::new);
        }
        let grid = match table.hook_point {
            Some(hook) => {
                let srf = table.setting.scope.and_then(Srf::of).ok_or_else(|| {
                    Cause::new(format_args!("{hook} is in no Environment Root or Model"))
                })?;
                let (frame, variables) = (Frame::new(srf)?, Variables::default());
                Grid::at(table.object, hook, Space::unplaced(&frame, &variables))?
            }
            None => Grid::unhooked(table.object)?,
        };
        let mut placed = Self::unplaced(grid.table.clone());
        for coordinate in 0..grid.frame.dimensions() {
            let is_angle = coordinate < grid.frame.angles();
            let unit = frame_unit(table.object, is_angle);
            match grid.axis_along(coordinate) {
                Some(axis) => {
                    let dimension = &mut placed.dimensions[axis];
                    (dimension.unit, dimension.coordinate) = (unit, Some(coordinate));
                }
                None if grid.hook().is_ok() => placed.dimensions.push(Dimension {
                    label: SPATIAL_AXES[coordinate + if is_angle { 0 } else { 2 }].into(),
                    unit,
                    length: 1,
                    axis: None,
                    coordinate: Some(coordinate),
                }),
                None => {}
            }
        }
        placed.warnings = warnings(table, &grid);
        placed.grid = Some(grid);
        Ok(placed)
    }

    /// Every axis has its stored values.
    pub fn unplaced(table: DataTable<'a>) -> Self {
        let dimensions = table.axes.iter().enumerate().map(|(index, axis)| Dimension {
            label: axis.label.clone(),
            unit: axis.unit.name(),
            length: axis.length,
            axis: Some(index),
            coordinate: None,
        });
        Self { dimensions: dimensions.collect(), table, grid: None, warnings: Vec::new() }
    }

    pub fn value(&self, dimension: &Dimension, index: usize) -> AxisValue {
        match (&self.grid, dimension.coordinate, dimension.axis) {
            (Some(grid), Some(along), _) => AxisValue::Number(grid.coordinate(along, index)),
            (.., Some(axis)) => self.table.axes[axis].value(index),
            _ => unreachable!("only a grid has a dimension that is no axis"),
        }
    }

    /// The least and the greatest of each coordinate of a grid's cells, if they are all known.
    pub fn bounds(&self) -> Option<[Vec<f64>; 2]> {
        let grid = self.grid.as_ref().filter(|grid| grid.hook().is_ok() || !grid.is_relative())?;
        let extreme = |pick: fn(f64, f64) -> f64| {
            let along = |coordinate| {
                let dimension = self.dimensions.iter().find(|it| it.coordinate == Some(coordinate));
                (0..dimension?.length).map(|index| grid.coordinate(coordinate, index)).reduce(pick)
            };
            (0..grid.frame.dimensions()).map(along).collect::<Option<_>>()
        };
        Some([extreme(f64::min)?, extreme(f64::max)?])
    }
}

fn frame_unit(grid: Object<'_>, is_angle: bool) -> Option<String> {
    let frame = Srf::of(grid)?.value();
    match is_angle {
        true => Unit::new(frame.get("angular_unit"), None).name(),
        false => Unit::new(frame.get("linear_unit"), frame.get("linear_scale")).name(),
    }
}

fn warnings(table: &Table<'_>, grid: &Grid<'_>) -> Vec<String> {
    let lacks_axis = (0..grid.frame.dimensions()).any(|it| grid.axis_along(it).is_none());
    let model = table.setting.scope.filter(|scope| scope.is_a(Class::Model));
    let clauses = [
        grid.hook().err().and_then(|why| match grid.is_relative() {
            true => Some(format!("{why}, so its coordinates are offsets from 0")),
            false => lacks_axis.then(|| format!("{why}, so it has only its axes' coordinates")),
        }),
        grid.has_stray_location_index().then(|| {
            "its location_index names a cell other than the one at its hook point; the axes \
             decide where the cells are"
                .into()
        }),
        model.map(|it| format!("its coordinates are those within {it}, not those of an instance")),
        table.setting.transformation.map(|it| format!("{it} is not applied to its coordinates")),
    ];
    clauses.into_iter().flatten().map(|clause| format!("{}: {clause}", table.object)).collect()
}
