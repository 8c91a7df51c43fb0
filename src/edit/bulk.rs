//! Gives Images, Mesh Face Tables and Data Tables their bulk data.

use std::sync::Arc;

use super::{EditError, Edited, Editor};
use crate::graph::{Bulk, Cell, Column, Handle, Mesh, Object};
use crate::validate::bulk::{cell_kinds, column_fits, fit};

impl Editor {
    /// Sets the bytes of each MIP level of an Image, from level 0. Any further ones are unwritten.
    ///
    /// # Errors
    /// If the object is no Image, or its fields call for fewer levels or for other sizes.
    pub fn set_levels(&mut self, image: Handle, levels: Vec<Vec<u8>>) -> Result<(), EditError> {
        self.set_bulk(image, Bulk::Image(levels.into_iter().map(Some).collect()))
    }

    /// Sets the rows of a Mesh Face Table, laid out as in [`Mesh`].
    ///
    /// # Errors
    /// If the object is no Mesh Face Table, or the rows are not as many or as long as its fields say.
    pub fn set_faces(
        &mut self,
        table: Handle,
        faces: Vec<u32>,
        adjacent: Option<Vec<u32>>,
    ) -> Result<(), EditError> {
        self.set_bulk(table, Bulk::Mesh(Mesh { faces: Some(faces), adjacent }))
    }

    /// Sets the cells of a Data Table's `column`-th Table Property Description, from 0. The last
    /// axis varies fastest.
    ///
    /// # Errors
    /// If there is no such column, a cell is not of its type, or the cells do not fill the axes.
    pub fn set_column(
        &mut self,
        table: Handle,
        column: usize,
        cells: impl IntoIterator<Item = Option<Cell>>,
    ) -> Result<(), EditError> {
        let refuse = |problem: String| EditError::Bulk { object: table, problem };
        let owner = self.object(table)?;
        let kind = cell_kinds(owner).nth(column).flatten();
        let kind = kind.ok_or_else(|| {
            refuse(format!("no column {column} is described that can hold cells"))
        })?;
        let cells = Column::from_cells(kind, cells)
            .map_err(|at| refuse(format!("cell {at} is not of the column's type")))?;

        // Columns that no longer fit the axes or descriptions are dropped, so that they can be
        // replaced one at a time.
        let mut columns = match owner.bulk().map_err(|error| refuse(error.to_string()))?.as_deref()
        {
            Some(Bulk::Table(columns)) => columns.clone(),
            _ => Vec::new(),
        };
        columns.resize(cell_kinds(owner).count(), None);
        for (old, kind) in columns.iter_mut().zip(cell_kinds(owner)) {
            old.take_if(|old| !column_fits(old, kind, owner));
        }
        columns[column] = Some(cells);
        self.set_bulk(table, Bulk::Table(columns))
    }

    fn set_bulk(&mut self, owner: Handle, bulk: Bulk) -> Edited {
        fit(self.object(owner)?, &bulk)
            .map_err(|problem| EditError::Bulk { object: owner, problem })?;
        self.transmittal.set_bulk(owner, Arc::new(bulk));
        Ok(())
    }
}

/// Whether an object's bulk data, if it has any, still suits it.
pub(super) fn check(owner: Object<'_>) -> Edited {
    let bulk = owner.bulk().map_err(|error| error.to_string());
    let fits = bulk.and_then(|bulk| bulk.map_or(Ok(()), |bulk| fit(owner, &bulk)));
    fits.map_err(|problem| EditError::Bulk { object: owner.handle(), problem })
}
