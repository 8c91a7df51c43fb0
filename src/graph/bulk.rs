//! Bulk data: texels, mesh faces and table cells. It is kept apart from the fields.

use std::borrow::Cow;

use super::{Object, Value};
use crate::schema::Class;

/// The bulk data of one object. `None` stands for a part that was never written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bulk {
    /// The bytes of each MIP level of an Image, as its fields describe them.
    Image(Vec<Option<Vec<u8>>>),
    /// The content of a Mesh Face Table.
    Mesh(Mesh),
    /// A Data Table's column for each Table Property Description.
    Table(Vec<Option<Column>>),
}

impl Bulk {
    /// The same data, with unwritten parts in the one form that STF has for them, so that a round
    /// trip through STF does not change its text. `None` if it lists nothing.
    pub(crate) fn without_blanks(mut self) -> Option<Self> {
        let is_blank = match &mut self {
            Self::Image(levels) => {
                while levels.pop_if(|level| level.is_none()).is_some() {}
                levels.is_empty()
            }
            Self::Mesh(mesh) => *mesh == Mesh::default(),
            Self::Table(columns) => {
                columns.iter_mut().for_each(|column| _ = column.take_if(|it| it.is_blank()));
                columns.is_empty()
            }
        };
        (!is_blank).then_some(self)
    }
}

/// Rows of `maximum_vertices_per_face` numbers for each face. Numbers count from 1, 0 fills a
/// short row, and [`Mesh::UNWRITTEN`] fills one that was never written.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Each face's vertices.
    pub faces: Option<Vec<u32>>,
    /// The faces next to each face.
    pub adjacent: Option<Vec<u32>>,
}

impl Mesh {
    /// Stands for a number that was never written.
    pub const UNWRITTEN: u32 = u32::MAX;
}

/// The cells of one column, the last axis varying fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub(crate) kind: CellKind,
    /// [`CellKind::words`] for each cell; the low half of a real comes first.
    pub(crate) words: Vec<u32>,
    pub(crate) written: Vec<bool>,
}

/// The value of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// A real number.
    Real(f64),
    /// An integer, count, index, enumerant, Boolean or index code.
    Integer(i64),
    /// The code of an `EDCS_Numeric_Value_Type`, and a lower and an upper bound.
    ///
    /// | Code | Values |
    /// |---|---|
    /// | 1 | the first number alone |
    /// | 2, 3, 4, 5 | `(a, b)`, `[a, b)`, `(a, b]`, `[a, b]` |
    /// | 6, 7, 8, 9 | above, at least, below or at most the first number |
    Interval(i32, [i64; 2]),
}

/// How a column's cells are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellKind {
    Real,
    Signed,
    Unsigned,
    SignedInterval,
    UnsignedInterval,
}

impl CellKind {
    /// For a label of `SE_Data_Table_Data_Value_Type`. The others have no portable encoding.
    pub fn of(value_type: &str) -> Option<Self> {
        Some(match value_type {
            "SINGLE_LONG_FLOAT" => Self::Real,
            "SINGLE_INTEGER" | "INDEX" | "ENUMERATION" => Self::Signed,
            "SINGLE_COUNT" | "BOOLEAN" | "INDEX_CODE" => Self::Unsigned,
            "INTEGER" => Self::SignedInterval,
            "COUNT" => Self::UnsignedInterval,
            _ => return None,
        })
    }

    pub fn is_interval(self) -> bool {
        matches!(self, Self::SignedInterval | Self::UnsignedInterval)
    }

    /// The size of a cell in 32-bit words.
    pub fn words(self) -> usize {
        match self {
            Self::Signed | Self::Unsigned => 1,
            Self::Real => 2,
            Self::SignedInterval | Self::UnsignedInterval => 3,
        }
    }
}

impl Column {
    pub(crate) fn unwritten(kind: CellKind, cells: usize) -> Self {
        Self { kind, words: vec![0; cells * kind.words()], written: vec![false; cells] }
    }

    /// Whether STF would store nothing for it. An unwritten interval is stored, as zeros.
    fn is_blank(&self) -> bool {
        self.written.iter().all(|&is_written| !is_written && !self.kind.is_interval())
    }

    /// A column of this kind, or the index of the first cell that it cannot hold.
    pub(crate) fn from_cells(
        kind: CellKind,
        cells: impl IntoIterator<Item = Option<Cell>>,
    ) -> Result<Self, usize> {
        let word = |number: i64| match kind {
            CellKind::Signed | CellKind::SignedInterval => {
                i32::try_from(number).ok().map(i32::cast_unsigned)
            }
            _ => u32::try_from(number).ok(),
        };
        let halves = |real: f64| [real.to_bits() as u32, (real.to_bits() >> 32) as u32, 0];
        let words = |cell| match (cell, kind.words()) {
            (Cell::Integer(number), 1) => Some([word(number)?, 0, 0]),
            (Cell::Integer(number), 2) => Some(halves(number as f64)),
            (Cell::Real(real), 2) => Some(halves(real)),
            (Cell::Interval(tag @ 1..=9, [lower, upper]), 3) => {
                Some([tag as u32, word(lower)?, word(upper)?])
            }
            _ => None,
        };
        let mut column = Self::unwritten(kind, 0);
        for (index, cell) in cells.into_iter().enumerate() {
            column.words.resize((index + 1) * kind.words(), 0);
            column.written.push(false);
            if let Some(cell) = cell {
                column.set(index, &words(cell).ok_or(index)?[..kind.words()]);
            }
        }
        Ok(column)
    }

    /// The cells; `None` for one that was never written.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Option<Cell>> {
        let cells = self.words.chunks_exact(self.kind.words()).zip(&self.written);
        cells.map(|(words, written)| written.then(|| self.cell(words)))
    }

    /// One of [`Self::cells`].
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Cell> {
        let size = self.kind.words();
        self.written[index].then(|| self.cell(&self.words[index * size..][..size]))
    }

    /// Sets a cell to its [`CellKind::words`] words.
    pub(crate) fn set(&mut self, index: usize, cell: &[u32]) {
        // The reference fills unwritten interval cells with zeros, which is no numeric value type.
        let written = cell.len() < 3 || (1..=9).contains(&cell[0]);
        let words = &mut self.words[index * cell.len()..][..cell.len()];
        if written {
            words.copy_from_slice(cell)
        } else {
            words.fill(0)
        }
        if let [1 | 6..=9, _, unused_bound] = words {
            *unused_bound = 0;
        }
        self.written[index] = written;
    }

    #[inline]
    fn cell(&self, words: &[u32]) -> Cell {
        let number = |index: usize| match self.kind {
            CellKind::Signed | CellKind::SignedInterval => words[index].cast_signed().into(),
            _ => words[index].into(),
        };
        match *words {
            [low, high] => Cell::Real(f64::from_bits(u64::from(high) << 32 | u64::from(low))),
            [numeric_type, _, _] => {
                Cell::Interval(numeric_type.cast_signed(), [number(1), number(2)])
            }
            _ => Cell::Integer(number(0)),
        }
    }
}

/// Why bulk data cannot be decoded.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BulkError(pub(crate) String);

/// Bulk data in whatever form a reader left it.
pub(crate) trait BulkSource: Send + Sync {
    fn decode(&self, owner: Object<'_>) -> Result<Cow<'_, Bulk>, BulkError>;
}

impl BulkSource for Bulk {
    fn decode(&self, _: Object<'_>) -> Result<Cow<'_, Bulk>, BulkError> {
        Ok(Cow::Borrowed(self))
    }
}

impl<'a> Object<'a> {
    /// The texels across, up and deep of each MIP level of an Image.
    pub(crate) fn level_sizes(self) -> impl Iterator<Item = [usize; 3]> + 'a {
        self.field("mip_extents_array").into_iter().flat_map(Value::elements).map(|extents| {
            ["size_horizontal", "size_vertical", "size_z"]
                .map(|name| extents.get(name).and_then(Value::as_i64).unwrap_or(0) as usize)
        })
    }

    /// The rows of a Mesh Face Table, and the numbers in each. Zeros if its fields are unreadable.
    pub(crate) fn mesh_shape(self) -> [usize; 2] {
        ["mesh_face_count", "maximum_vertices_per_face"]
            .map(|field| self.integer(field).unwrap_or_default() as usize)
    }

    /// The length of each Axis of a Data Table. `None` if one is unreadable.
    pub(crate) fn table_shape(self) -> Option<Vec<usize>> {
        let length = |axis: Object| Some(axis.integer("axis_value_count")? as usize);
        self.components_of(Class::Axis).map(length).collect()
    }
}
