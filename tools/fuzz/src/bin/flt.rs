//! OpenFlight.

#![no_main]

use sedris_fuzz::{Files, import};

libfuzzer_sys::fuzz_target!(|input: &[u8]| import(&Files::new("input.flt", input)));
