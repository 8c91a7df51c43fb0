//! The unit of a transmittal's lights. The DRM has none, so an import notes its own in the
//! `supplemental_information` of the root's Identification.

use serde_json::{Value, json};

use super::Transmittal;
use crate::schema::Class;

impl Transmittal {
    /// The lux that a light's factor of 1 stands for, if the transmittal says.
    pub(crate) fn lux(&self) -> Option<f64> {
        let note = self.root()?.component(Class::Identification)?.text("supplemental_information");
        let note: Value = serde_json::from_str(&note).ok()?;
        note["sedris"]["lux"].as_f64().filter(|lux| lux.is_normal() && *lux > 0.0)
    }

    /// The text that [`Self::lux`] reads. A scale of 1 needs none.
    pub(crate) fn lux_note(lux: f64) -> String {
        if lux == 1.0 { String::new() } else { json!({ "sedris": { "lux": lux } }).to_string() }
    }
}
