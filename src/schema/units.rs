//! The sizes of the EDCS's units. Its tables give only those of lengths and angles.

use super::edcs::Unit;

const ELECTRONVOLT: f64 = 1.602_176_634e-19;
const POUND: f64 = 0.453_592_37;
const HOUR: f64 = 3600.0;

impl Unit {
    /// An amount of it, in the usual unit of its class: the SI's, but degrees for an angle and
    /// decibels for a level.
    pub fn in_usual_unit(&self, amount: f64) -> f64 {
        match (self.label, self.si_factor) {
            ("DEGREE_C", _) => amount + 273.15,
            (_, Some(radians)) if self.unit_class == "PLANE_ANGLE" => amount * radians.to_degrees(),
            (_, Some(metres)) => amount * metres,
            (label, None) => amount * size(label),
        }
    }
}

fn size(label: &str) -> f64 {
    match label {
        "BARN" => 1e-28,
        "JANSKY" => 1e-26,
        "INT_SOLAR_FLUX_UNIT" => 1e-22,
        "PPT_MASS_FRACTION" => 1e-12,
        "PPB_MASS_FRACTION" => 1e-9,
        "PPM_MASS_FRACTION" => 1e-6,
        "GRAM" | "GRAM_PER_CUBIC_M" | "GRAM_PER_KILOGRAM" | "PPTH_MASS_FRACTION" => 1e-3,
        "JOULE_PER_KM" | "KELVIN_PER_KM" | "LITRE" | "LITRE_PER_SECOND" => 1e-3,
        "GAL" | "INV_SQ_CM_SEC_SR_MEV" | "PERCENT" | "RAD" | "REM" => 1e-2,
        "BEL" | "INV_SQ_CM_SEC_SR_KEV" => 10.0,
        "ARE" => 100.0,
        "GRAM_PER_CUBIC_CM" | "JOULE_PER_GRAM_K" | "KG_PER_LITRE" | "MOLE_PER_LITRE" => 1e3,
        "TONNE" | "TONNE_PER_CUBIC_METRE" => 1e3,
        "HECTARE" | "INV_SQ_CM_SEC_SR_EV" | "INV_SQ_CM_SEC_STERADIAN" | "WATT_PER_SQ_CM_SEC" => 1e4,
        "BAR" => 1e5,
        "INV_CUBIC_CM" | "INV_CUBIC_CM_SEC" | "INV_MICRON" | "INV_STERADIAN_MICRON" => 1e6,
        "TEC" => 1e16,

        "MINUTE" | "MINUTE_PER_CUBIC_METRE" => 60.0,
        "HOUR" | "LUMEN_HOUR" | "LUX_HOUR" | "WATT_HOUR" => HOUR,
        "DAY" => 24.0 * HOUR,
        "YEAR" => 365.2422 * 24.0 * HOUR,
        "DEGREE_C_PER_HOUR" | "METRE_PER_HOUR" => 1.0 / HOUR,
        "LITRE_PER_HOUR" => 1e-3 / HOUR,
        "KM_PER_HOUR" => 1e3 / HOUR,
        "MILE_PER_HOUR" => 1609.344 / HOUR,
        "KNOT" => 1852.0 / HOUR,

        "KILOPOUND" => 1000.0 * POUND,
        "TON" => 2000.0 * POUND,
        "LONG_TON" => 2240.0 * POUND,
        "UNIFIED_AMASS_UNIT" => 1.660_539_069e-27,
        "ELECTRONVOLT" | "ELECTRONVOLT_PER_METRE" => ELECTRONVOLT,
        "ELECTRONVOLT_M_SQD" | "ELECTRONVOLT_M_SQD_PER_KG" => ELECTRONVOLT,
        "INV_CUBIC_METRE_EV" => 1.0 / ELECTRONVOLT,
        "CURIE" => 3.7e10,
        "ROENTGEN" => 2.58e-4,
        "NEPER" => 20.0 * std::f64::consts::LOG10_E,
        _ => 1.0,
    }
}
