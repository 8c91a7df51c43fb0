//! Plans the internal objects that carry an owner's texels, faces or cells, and encodes them.

use std::borrow::Cow;
use std::ops::Range;

use super::primitive::Put;
use super::tiling::{PIECE_BYTES, Tiling};
use super::{record, refusal};
use crate::encoding::stf::Internal;
use crate::encoding::{WriteError, admit_cells};
use crate::graph::{Bulk, CellKind, Column, Mesh, Object};
use crate::limits;
use crate::schema::Class;

/// An internal object that shares a block with others.
pub(super) enum SmallInternal {
    Parameters(Internal, Vec<u8>),
    Column(Vec<PlannedInternal>),
    /// An empty slot, for an image level that is missing before one that is not.
    Unwritten,
}

/// An internal object that has a block to itself. It says where its data is, and holds none.
pub(super) enum Piece {
    Level { index: usize, bytes: usize },
    Run { adjacent: bool, words: Range<usize> },
    Tile { column: usize, words: Range<usize> },
}

/// An entry of a list of internal objects, by indices into [`Internals`].
#[derive(Clone, Copy)]
pub(super) enum PlannedInternal {
    Small(usize),
    Piece { index: usize, parameters: Option<usize> },
}

/// The internal objects of a whole transmittal.
#[derive(Default)]
pub(super) struct Internals {
    pub small: Vec<SmallInternal>,
    pub pieces: Vec<Piece>,
}

pub(super) fn decode(owner: Object<'_>) -> Result<Cow<'_, Bulk>, WriteError> {
    let damaged = |cause| refusal(format!("the bulk data of {owner} is unreadable: {cause}"));
    Ok(owner.bulk().map_err(damaged)?.expect("only owners are asked for bulk data"))
}

impl Internals {
    /// Adds an owner's internal objects, and returns those that end its component list.
    pub fn plan(&mut self, owner: Object) -> Result<Vec<PlannedInternal>, WriteError> {
        let parts = match &*decode(owner)? {
            Bulk::Image(levels) => self.image(levels),
            Bulk::Mesh(mesh) => self.mesh(owner, mesh),
            Bulk::Table(columns) => self.table(owner, columns),
        };
        parts.map_err(|cause| refusal(format!("the bulk data of {owner} {cause}")))
    }

    fn image(&mut self, levels: &[Option<Vec<u8>>]) -> Result<Vec<PlannedInternal>, String> {
        let bytes: usize = levels.iter().flatten().map(Vec::len).sum();
        if bytes as u64 > 2 * limits::BLOCK_BYTES.get() {
            return Err("has over twice the bytes of the limit block-bytes".into());
        }
        // The reference's C++ API cannot load an Image that lists an empty slot.
        let listed = levels.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let level = |(index, level): (usize, &Option<Vec<u8>>)| match level {
            Some(texels) => self.add_piece(Piece::Level { index, bytes: texels.len() }, None),
            None => PlannedInternal::Small(self.add_small(SmallInternal::Unwritten)),
        };
        Ok(levels[..listed].iter().enumerate().map(level).collect())
    }

    fn mesh(&mut self, owner: Object, mesh: &Mesh) -> Result<Vec<PlannedInternal>, String> {
        let [faces, width] = owner.mesh_shape();
        let tables = [(false, &mesh.faces), (true, &mesh.adjacent)];
        if tables.iter().flat_map(|(_, table)| *table).any(|table| table.len() != faces * width) {
            return Err(format!("is not {faces} rows of {width} numbers"));
        }
        admit_cells([faces, width])?;
        let step = PIECE_BYTES.checked_div(4 * width).unwrap_or(faces).max(1);
        let mut parts = Vec::new();
        for first in (0..faces.max(1)).step_by(step) {
            let count = step.min(faces - first);
            for &(adjacent, _) in tables.iter().filter(|(_, table)| table.is_some()) {
                let mut parameters = vec![adjacent.into()];
                parameters.u32(first as u32);
                parameters.u32(count as u32);
                let run = Piece::Run { adjacent, words: first * width..(first + count) * width };
                let parameters = SmallInternal::Parameters(Internal::MeshRunParameters, parameters);
                parts.push(self.add_piece(run, Some(parameters)));
            }
        }
        Ok(parts)
    }

    fn table(
        &mut self,
        owner: Object,
        columns: &[Option<Column>],
    ) -> Result<Vec<PlannedInternal>, String> {
        let shape = owner.table_shape().filter(|shape| !shape.is_empty()).ok_or("has no Axis")?;
        admit_cells(shape.iter().copied().chain([columns.len().max(1)]))?;
        let mut descriptions = owner.components_of(Class::TablePropertyDescription);
        let mut parts = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            // A column without tiles stands for one that was never written.
            let tiles = match (column, descriptions.next()) {
                (None, _) => Vec::new(),
                (Some(column), Some(description)) => {
                    self.tiles(index, column, description, &shape)?
                }
                (Some(_), None) => Err("has more columns than Table Property Descriptions")?,
            };
            parts.push(PlannedInternal::Small(self.add_small(SmallInternal::Column(tiles))));
        }
        Ok(parts)
    }

    fn tiles(
        &mut self,
        index: usize,
        column: &Column,
        description: Object,
        shape: &[usize],
    ) -> Result<Vec<PlannedInternal>, String> {
        let cells = shape.iter().fold(1, |cells: usize, &length| cells.saturating_mul(length));
        if cells != column.written.len() {
            return Err(format!("does not fill a table of shape {shape:?}"));
        }
        if description.label("value_type").and_then(CellKind::of) != Some(column.kind) {
            return Err(format!("has cells of another type than {description} says"));
        }
        if cells == 0 {
            return Ok(Vec::new());
        }
        let (tiling, size) = (Tiling::new(shape), column.kind.words());
        let mut tiles = tiling.usual(4 * size);
        // An unwritten interval is stored as zeros, so its tile need not be cut around it.
        if !column.kind.is_interval() {
            let written_parts = |tile| tiling.written_parts(tile, &column.written);
            tiles = tiles.iter().flat_map(written_parts).collect();
        }

        let mut common = Vec::new();
        description.fields().into_iter().for_each(|fields| record::value(fields, &mut common));
        common.uvar(shape.len() as u32);
        let parts = tiles.iter().map(|tile| {
            const RAW: u8 = 0;
            let mut parameters = common.clone();
            tiling.spans(tile).flatten().for_each(|index| parameters.uvar(index as u32));
            parameters.push(RAW);
            let words = tile.cells.start * size..tile.cells.end * size;
            let parameters = SmallInternal::Parameters(Internal::TileParameters, parameters);
            self.add_piece(Piece::Tile { column: index, words }, Some(parameters))
        });
        Ok(parts.collect())
    }

    fn add_small(&mut self, small: SmallInternal) -> usize {
        self.small.push(small);
        self.small.len() - 1
    }

    fn add_piece(&mut self, piece: Piece, parameters: Option<SmallInternal>) -> PlannedInternal {
        self.pieces.push(piece);
        let parameters = parameters.map(|parameters| self.add_small(parameters));
        PlannedInternal::Piece { index: self.pieces.len() - 1, parameters }
    }
}

impl Piece {
    pub fn kind(&self) -> Internal {
        match self {
            Piece::Level { .. } => Internal::ImageLevel,
            Piece::Run { .. } => Internal::MeshRun,
            Piece::Tile { .. } => Internal::Tile,
        }
    }

    /// The size of its data.
    pub fn bytes(&self) -> usize {
        match self {
            Piece::Level { bytes, .. } => *bytes,
            Piece::Run { words, .. } | Piece::Tile { words, .. } => 4 * words.len(),
        }
    }

    /// Appends its record. `bulk` is the data that it was planned for.
    pub fn encode(&self, bulk: &Bulk, out: &mut Vec<u8>) {
        if self.kind() != Internal::MeshRun {
            out.uvar(self.bytes() as u32);
        }
        let words = match (self, bulk) {
            (Piece::Level { index, .. }, Bulk::Image(levels)) => {
                return out.extend_from_slice(levels[*index].as_deref().unwrap_or_default());
            }
            (Piece::Run { adjacent, words }, Bulk::Mesh(mesh)) => {
                let table = if *adjacent { &mesh.adjacent } else { &mesh.faces };
                table.as_ref().map(|table| &table[words.clone()])
            }
            (Piece::Tile { column, words }, Bulk::Table(columns)) => {
                columns[*column].as_ref().map(|column| &column.words[words.clone()])
            }
            _ => None,
        };
        let words = words.expect("bulk data decodes the same way twice");
        out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }
}
