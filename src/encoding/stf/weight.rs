//! Estimates of decoded bytes, made without decoding. The reader holds them to the limit
//! `expansion`, and the writer sees to it that its files pass.

use crate::graph::{Object, SLOTS_PER_BLOCK};
use crate::schema::Class;

/// The weights of a slot, of a byte of an object's record and of a table's cell.
const SLOT: u64 = 16;
const RECORD_BYTE: u64 = 8;
const CELL: u64 = 8;

/// What any block weighs beside its content.
pub(super) const SLOTS: u64 = SLOT * SLOTS_PER_BLOCK as u64;

/// Records weigh more than their bytes only in a block that was compressed by more than this.
const USUAL_RATIO: u64 = 16;

/// Parameters and columns share blocks of up to this size, which are inflated again for each.
const SHARED_BLOCK: u64 = 32 << 10;
const SHARED_READ: u64 = 1 << 10;

pub(super) fn is_dense(stored: u64, inflated: u64) -> bool {
    inflated > USUAL_RATIO * stored
}

/// Of the content of a block of objects.
pub(super) fn records(stored: u64, inflated: u64) -> u64 {
    if is_dense(stored, inflated) { RECORD_BYTE * inflated } else { inflated }
}

/// Of reading one record from a shared block of this size.
pub(super) fn shared_read(inflated: u64) -> u64 {
    if inflated > SHARED_BLOCK { inflated } else { SHARED_READ }
}

/// Of a mesh, or of one written column, as its owner describes it.
pub(super) fn cells(owner: Object) -> u64 {
    let lengths = match owner.is_a(Class::DataTable) {
        true => owner.table_shape().unwrap_or_default(),
        false => owner.mesh_shape().into(),
    };
    lengths.iter().fold(CELL, |weight, &it| weight.saturating_mul(it as u64))
}
