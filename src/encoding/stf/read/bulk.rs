//! Decodes an owner's internal objects into texels, faces or cells, when they are asked for.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use nom::Parser;
use nom::multi::length_data;

use super::archive::Archive;
use super::block::{self, Slot};
use super::data_file::Inflater;
use super::expansion::{self, DeclaredBulk};
use super::primitive::{Flaw, Parsed, byte, uvar};
use super::record;
use super::tile::Tile;
use crate::encoding::stf::Internal;
use crate::graph::{Bulk, BulkError, BulkSource, Column, Handle, Mesh, Object};
use crate::limits::{self, PastLimit};
use crate::schema::{Class, Role};

/// An internal object, and the one that holds its parameters.
pub(super) type StoredInternal = (Handle, Option<Handle>);

/// The bulk data of a whole transmittal.
struct Store {
    archive: Archive,
    declared: Vec<DeclaredBulk>,
    /// Whether each owner's data fits the limit. All are decided at once, so that no answer depends
    /// on the order of decoding.
    verdicts: OnceLock<Vec<Result<(), PastLimit>>>,
}

pub(super) struct StoredBulk {
    store: Arc<Store>,
    index: usize,
}

impl StoredBulk {
    /// One for each owner.
    pub fn all(archive: Archive, declared: Vec<DeclaredBulk>) -> impl Iterator<Item = Self> {
        let store = Arc::new(Store { archive, declared, verdicts: OnceLock::new() });
        (0..store.declared.len()).map(move |index| Self { store: store.clone(), index })
    }
}

impl BulkSource for StoredBulk {
    fn decode(&self, owner: Object<'_>) -> Result<Cow<'_, Bulk>, BulkError> {
        let Store { archive, declared, verdicts } = &*self.store;
        verdicts.get_or_init(|| expansion::admit_bulk(archive, declared))[self.index]
            .map_err(|past| BulkError(format!("with it, the transmittal has {past}")))?;
        let parts = &declared[self.index].parts;
        let mut reader = Reader { archive, owner, inflater: Inflater::new(), inflated: 0 };
        let bulk = match owner.class() {
            Class::Image => reader.image(parts),
            Class::MeshFaceTable => reader.mesh(parts),
            _ => reader.table(parts),
        };
        bulk.map(Cow::Owned).map_err(BulkError)
    }
}

struct Reader<'a> {
    archive: &'a Archive,
    owner: Object<'a>,
    inflater: Inflater,
    /// The bytes inflated so far. They are limited, since entries can name one block many times.
    inflated: u64,
}

impl Reader<'_> {
    fn image(&mut self, levels: &[StoredInternal]) -> Result<Bulk, String> {
        let mut budget = 2 * limits::BLOCK_BYTES.get();
        let level = |&(level, _): &StoredInternal| {
            let Some(record) = self.record(level, Internal::ImageLevel)? else { return Ok(None) };
            let (_, texels) = counted(&record).map_err(self.flawed("image level", level))?;
            budget = budget
                .checked_sub(texels.len() as u64)
                .ok_or("its levels have over twice the bytes of the limit block-bytes")?;
            Ok(Some(texels.to_vec()))
        };
        levels.iter().map(level).collect::<Result<_, _>>().map(Bulk::Image)
    }

    fn mesh(&mut self, runs: &[StoredInternal]) -> Result<Bulk, String> {
        let size =
            |field| self.owner.integer(field).map(|n| n as usize).ok_or("its size is unreadable");
        let (faces, width) = (size("mesh_face_count")?, size("maximum_vertices_per_face")?);
        let total = within_limit(&[faces, width])?;
        let order = self.archive.order;
        let mut mesh = Mesh::default();
        for &(run, parameters) in runs {
            let parameters = self.required(parameters, Internal::MeshRunParameters, run)?;
            let (_, (adjacent, first, count)) = (byte, |i| order.u32(i), |i| order.u32(i))
                .parse(&parameters)
                .map_err(self.flawed("the parameters of mesh run", run))?;
            let (first, count) = (first as usize, count as usize);
            let id = self.owner.id_beside(run);
            if first + count > faces {
                return Err(format!("mesh run {id} ends at face {} of {faces}", first + count));
            }
            let record = self.required(Some(run), Internal::MeshRun, run)?;
            let values = order.words(&record);
            if values.len() < count * width {
                return Err(format!(
                    "mesh run {id} holds {} values where {count} faces need {}; the reference's \
                     C++ API writes such runs, and the rest was never stored",
                    values.len(),
                    count * width,
                ));
            }
            let table = if adjacent == 0 { &mut mesh.faces } else { &mut mesh.adjacent };
            let table = table.get_or_insert_with(|| vec![Mesh::UNWRITTEN; total]);
            table[first * width..][..count * width]
                .iter_mut()
                .zip(values)
                .for_each(|(to, value)| *to = value);
        }
        Ok(Bulk::Mesh(mesh))
    }

    fn table(&mut self, columns: &[StoredInternal]) -> Result<Bulk, String> {
        let shape = self.owner.table_shape().filter(|shape| !shape.is_empty());
        let shape = shape.ok_or("it has cells, but no readable Axis")?;
        let cells = within_limit(&shape)?;
        within_limit(&[cells, columns.len()])?;
        let columns = columns.iter().map(|&(column, _)| self.column(column, &shape, cells));
        columns.collect::<Result<_, _>>().map(Bulk::Table)
    }

    fn column(
        &mut self,
        handle: Handle,
        shape: &[usize],
        cells: usize,
    ) -> Result<Option<Column>, String> {
        let Some(record) = self.record(handle, Internal::Column)? else { return Ok(None) };
        let (archive, mut tiles) = (self.archive, Vec::new());
        record::lists(
            &record,
            archive.origin(archive.place(handle)),
            &mut |role, tile, parameters| {
                tiles.extend((role == Role::Component).then_some((tile, parameters)));
            },
        )
        .map_err(self.flawed("column", handle))?;

        let mut column = None;
        // Overlapping tiles are limited, or a small file could take hours to decode.
        let mut budget = 8 * cells as u64 + (1 << 12);
        for (tile, parameters) in tiles {
            let resolve = |reference| {
                archive.resolve(reference).map_err(|id| format!("there is no tile {id}"))
            };
            let handle = resolve(tile)?;
            let parameters = self.required(
                parameters.map(resolve).transpose()?,
                Internal::TileParameters,
                handle,
            )?;
            let record = self.required(Some(handle), Internal::Tile, handle)?;
            let id = self.owner.id_beside(handle);
            let in_tile = |cause| format!("tile {id}: {cause}");
            let tile = Tile::parse(&parameters, shape, archive.order).map_err(in_tile)?;
            budget = budget
                .checked_sub(tile.cell_count() as u64)
                .ok_or("its tiles cover it over eight times")?;
            let (_, data) = counted(&record).map_err(self.flawed("tile", handle))?;
            tile.fill(column.get_or_insert_with(|| Column::unwritten(tile.kind, cells)), data)
                .map_err(in_tile)?;
        }
        Ok(column)
    }

    /// The record of an internal object, or `None` if its slot is empty.
    fn record(&mut self, handle: Handle, kind: Internal) -> Result<Option<Vec<u8>>, String> {
        let (file, block) =
            self.archive.block_of(handle).ok_or("a part of its data is in another transmittal")?;
        let id = self.owner.id_beside(handle);
        let slot = self.archive.place(handle)[2] as usize;
        let damaged =
            |cause: String| format!("the block of {id} in {:?} is damaged: {cause}", file.name);
        let bytes = self.inflater.block(file, block).map_err(damaged)?;
        self.inflated += bytes.len() as u64;
        limits::BULK_BYTES.admit(self.inflated).map_err(|past| format!("it needs {past}"))?;
        let slots =
            block::slots(bytes, self.archive.order).map_err(|flaw| damaged(flaw.to_string()))?;
        match slots.get(slot) {
            None | Some(Slot::Empty) => Ok(None),
            Some(&Slot::Live { code, record }) if code == kind as u16 => Ok(Some(record.to_vec())),
            Some(_) => Err(format!(
                "{id} is not the internal object of type {} that belongs there",
                kind as u16
            )),
        }
    }

    fn required(
        &mut self,
        handle: Option<Handle>,
        kind: Internal,
        of: Handle,
    ) -> Result<Vec<u8>, String> {
        let record = handle.map(|handle| self.record(handle, kind)).transpose()?.flatten();
        record.ok_or_else(|| {
            format!("{} or its parameters were never written", self.owner.id_beside(of))
        })
    }

    fn flawed(&self, what: &str, handle: Handle) -> impl FnOnce(nom::Err<Flaw>) -> String {
        let id = self.owner.id_beside(handle);
        move |flaw| format!("{what} {id}: {}", Flaw::from(flaw))
    }
}

fn counted(input: &[u8]) -> Parsed<'_, &[u8]> {
    length_data(uvar).parse(input)
}

fn within_limit(lengths: &[usize]) -> Result<usize, String> {
    let product =
        lengths.iter().fold(1_u64, |product, &length| product.saturating_mul(length as u64));
    limits::CELLS.admit(product).map_err(|past| format!("it has {past}"))?;
    Ok(product as usize)
}
