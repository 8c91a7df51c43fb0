//! Data Tables as CSV and NPY, and Property Grids as GeoTIFF too.

mod crs;
mod csv;
mod geotiff;
mod npy;
mod placed;
mod setting;

use std::collections::BTreeMap;
use std::io::{Seek, Write};

use self::geotiff::Raster;
use self::placed::{Dimension, Placed};
use self::setting::{Setting, Settings};
use super::{ExtractError, Notes, Place};
use crate::graph::{Cells, DataTable, Document, Object, Srf};
use crate::limits;
use crate::scene::time_text;
use crate::schema::Class;
use crate::wording::Count;

/// A Property Table, or a Property Grid at one of its hook points.
///
/// Its writers buffer for themselves. One that fails may have written a part.
///
/// ```
/// use sedris::extract::Table;
///
/// let document = sedris::open("transmittals/valley.drm")?;
/// let grid = Table::all(&document).into_iter().find(Table::is_grid).unwrap();
/// let mut tiff = std::io::Cursor::new(Vec::new());
/// let notes = grid.write_geotiff(&mut tiff)?;
/// assert!(notes.warnings.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    object: Object<'a>,
    hook_point: Option<Object<'a>>,
    setting: Setting<'a>,
}

/// What is known of a table without decoding its cells.
pub(crate) struct Facts {
    /// Its axes, then any coordinates that its hook point gives, which have no `axis`.
    pub dimensions: Vec<Dimension>,
    /// The label and unit of each property.
    pub properties: Vec<(String, Option<String>)>,
    /// The name of a grid's frame.
    pub frame: Option<String>,
    /// The least and the greatest of each coordinate of a grid's cells, if they are all known.
    pub bounds: Option<[Vec<f64>; 2]>,
}

impl Facts {
    /// By the label of an axis or a property.
    pub fn units(self) -> BTreeMap<String, String> {
        let all = self.dimensions.into_iter().map(|it| (it.label, it.unit)).chain(self.properties);
        all.filter_map(|(label, unit)| Some((label, unit?))).collect()
    }

    pub fn place(&self) -> Option<Place> {
        Some(Place { frame: self.frame.clone()?, bounds: self.bounds.clone() })
    }
}

impl<'a> Table<'a> {
    /// Each Data Table of a document, on whatever branch. A grid comes once for each hook point, or
    /// once if it has none.
    pub fn all(document: &'a Document) -> Vec<Self> {
        let (mut all, mut settings) = (Vec::new(), Settings::default());
        for object in document.transmittal().objects_of(Class::DataTable) {
            let is_hook = |it: &Object| {
                object.is_a(Class::PropertyGrid) && it.is_a(Class::PropertyGridHookPoint)
            };
            let mut hooks: Vec<_> = object.aggregates().filter(is_hook).map(Some).collect();
            if hooks.is_empty() {
                hooks.push(None);
            }
            all.extend(hooks.into_iter().map(|hook_point| Self {
                object,
                hook_point,
                setting: settings.of(hook_point.unwrap_or(object)),
            }));
        }
        all
    }

    /// The Property Table or Property Grid.
    pub fn object(&self) -> Object<'a> {
        self.object
    }

    /// The Property Grid Hook Point that places it.
    pub fn hook_point(&self) -> Option<Object<'a>> {
        self.hook_point
    }

    /// Whether it is a Property Grid.
    pub fn is_grid(&self) -> bool {
        self.object.is_a(Class::PropertyGrid)
    }

    /// Writes a row for each cell, with a column for each axis and then for each property.
    ///
    /// # Errors
    /// If the table is damaged, or `out` fails.
    pub fn write_csv(&self, out: impl Write) -> Result<Notes, ExtractError> {
        let (table, mut notes) = (self.view()?, Notes::default());
        let placed = Placed::new(self).unwrap_or_else(|why| {
            let gap = format!("{} has its axes' stored values, not positions: {why}", self.object);
            notes.gaps.push(gap);
            Placed::unplaced(table.clone())
        });
        notes.warnings.extend_from_slice(&placed.warnings);
        csv::write(&placed, &self.cells(&table, &mut notes)?, out)?;
        Ok(notes)
    }

    /// Writes a NumPy array of 64-bit reals, whose dimensions are the axes and then the properties.
    ///
    /// # Errors
    /// If the table is damaged or not numeric, or `out` fails.
    pub fn write_npy(&self, out: impl Write) -> Result<Notes, ExtractError> {
        let (table, mut notes) = (self.numeric()?, Notes::default());
        let cells = self.cells(&table, &mut notes)?;
        self.note_intervals(&table, &cells, &mut notes);
        let enumerated = table.properties.iter().filter(|it| it.value_type == "ENUMERATION");
        notes.warnings.extend(enumerated.map(|property| {
            format!("{}: the enumerants of {} are given by EDCS code", self.object, property.label)
        }));
        npy::write(&table, &cells, out)?;
        Ok(notes)
    }

    /// Writes a GeoTIFF, north up, with a band for each property and each value of any other axis.
    ///
    /// # Errors
    /// If it is no numeric grid with two evenly spaced horizontal axes, it is damaged or cannot be
    /// placed, or `out` fails.
    pub fn write_geotiff(&self, out: impl Write + Seek) -> Result<Notes, ExtractError> {
        let (table, mut notes) = (self.numeric()?, Notes::default());
        let placed = Placed::new(self).map_err(|why| self.error(why))?;
        let raster = Raster::new(&placed).map_err(|why| self.error(why))?;
        notes.warnings.extend(placed.warnings.iter().cloned().chain(raster.warning()));
        let cells = self.cells(&table, &mut notes)?;
        self.note_intervals(&table, &cells, &mut notes);
        raster.write(&cells, self.time(), out)?;
        Ok(notes)
    }

    /// Why [`Self::write_npy`] would refuse it, short of damaged cells.
    pub(crate) fn fits_npy(&self) -> Result<(), ExtractError> {
        self.numeric().map(drop)
    }

    /// Why [`Self::write_geotiff`] would refuse it, short of damaged cells.
    pub(crate) fn fits_geotiff(&self) -> Result<(), ExtractError> {
        self.numeric()?;
        let placed = Placed::new(self).map_err(|why| self.error(why))?;
        Raster::new(&placed).map(drop).map_err(|why| self.error(why))
    }

    pub(crate) fn facts(&self) -> Result<Facts, ExtractError> {
        let table = self.view()?;
        let properties = table.properties.iter().map(|it| (it.label.clone(), it.unit.name()));
        let properties = properties.collect();
        let placed = Placed::new(self).unwrap_or_else(|_| Placed::unplaced(table));
        Ok(Facts {
            properties,
            frame: Srf::of(self.object).map(|frame| frame.to_string()),
            bounds: placed.bounds(),
            dimensions: placed.dimensions,
        })
    }

    /// The time that it is for: that of its own Time Constraints Data, or of the nearest above it.
    pub(crate) fn time(&self) -> Option<String> {
        let constraints = self.object.component(Class::TimeConstraintsData).or(self.setting.time);
        constraints.map(time_text).filter(|text| !text.is_empty())
    }

    fn view(&self) -> Result<DataTable<'a>, ExtractError> {
        DataTable::new(self.object).map_err(|why| self.error(why))
    }

    fn numeric(&self) -> Result<DataTable<'a>, ExtractError> {
        let table = self.view()?;
        match table.properties.iter().find(|property| property.kind().is_none()) {
            Some(it) => Err(self.error(format_args!(
                "its property {} is of the type {}, which is no number; CSV takes any table",
                it.label, it.value_type
            ))),
            None => Ok(table),
        }
    }

    fn cells<'t>(
        &self,
        table: &'t DataTable<'_>,
        notes: &mut Notes,
    ) -> Result<Cells<'t>, ExtractError> {
        let cells = table.cells().map_err(|why| self.error(why))?;
        let blank: Vec<_> = cells.properties().filter(|cells| !cells.is_stored()).collect();
        // No bytes vouch for the cells of a blank column.
        let bytes = (blank.len() * table.cell_count() * size_of::<f64>()) as u64;
        limits::admit_expansion(bytes, 0)
            .map_err(|past| self.error(format_args!("its unwritten cells make {past}")))?;
        notes.warnings.extend(blank.iter().map(|cells| {
            format!("{}: the file holds no cells of {}", self.object, cells.property.label)
        }));
        Ok(cells)
    }

    /// The formats that hold one number for each cell lose those that are intervals.
    fn note_intervals(&self, table: &DataTable<'_>, cells: &Cells<'_>, notes: &mut Notes) {
        let may_lose = cells
            .properties()
            .filter(|it| it.property.kind().is_some_and(|kind| kind.is_interval()));
        for cells in may_lose {
            let is_lost = |&at: &usize| cells.cell(at).is_some() && cells.number(at).is_none();
            if let count @ 1.. = (0..table.cell_count()).filter(is_lost).count() {
                notes.gaps.push(format!(
                    "{}: {} has {} written as no data; CSV keeps intervals",
                    self.object,
                    cells.property.label,
                    Count(count, "interval"),
                ));
            }
        }
    }

    fn error(&self, cause: impl std::fmt::Display) -> ExtractError {
        ExtractError::new(self.object, cause)
    }
}
