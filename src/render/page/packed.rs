//! Long lists of numbers, as the page is told them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Serialize, Serializer};

/// Little-endian numbers, in base 64.
#[derive(Default)]
pub(super) struct Packed(pub Vec<u8>);

impl Packed {
    /// In 32 bits.
    pub fn integer(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    /// In 32 bits each.
    pub fn reals(&mut self, numbers: impl IntoIterator<Item = f64>) {
        self.0.extend(numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()));
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}
