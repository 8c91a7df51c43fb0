//! The tables of the SRM 4.1.

include!(concat!(env!("OUT_DIR"), "/srm.rs"));

/// The GTRS cells of one band of latitude, numbered eastwards from longitude -180°.
pub(crate) struct GtrsRow {
    pub first_cell: i32,
    pub cells: i32,
    pub origin_latitude_deg: Option<f64>,
    pub cell_width_deg: Option<f64>,
}

/// An object reference model.
pub(crate) struct Orm {
    pub code: i32,
    pub label: &'static str,
    /// The label of the ORM that its reference transformations lead to.
    pub reference_orm: &'static str,
    /// Empty if it has no ellipsoid.
    pub shape: &'static str,
    /// The equatorial radius.
    pub a_m: Option<f64>,
    pub inverse_flattening: Option<f64>,
}

/// A reference transformation: seven parameters, in the position-vector convention. A blank one is 0.
pub(crate) struct Rt {
    pub code: i32,
    pub label: &'static str,
    pub orm_code: i32,
    pub dx_m: Option<f64>,
    pub dy_m: Option<f64>,
    pub dz_m: Option<f64>,
    pub omega1_rad: Option<f64>,
    pub omega2_rad: Option<f64>,
    pub omega3_rad: Option<f64>,
    pub scale_ppm: Option<f64>,
}

pub(crate) struct SrfSet {
    pub label: &'static str,
    pub template: &'static str,
}

pub(crate) struct SrfSetMember {
    pub set: &'static str,
    pub code: i32,
    /// As for a [`StandardSrf`].
    pub parameters: &'static str,
}

pub(crate) struct StandardSrf {
    pub label: &'static str,
    pub template: &'static str,
    pub orm_code: i32,
    /// `name=value` pairs, separated by semicolons, in degrees and metres.
    pub parameters: &'static str,
}

/// An SRF template.
pub(crate) struct Template {
    pub label: &'static str,
    /// The names of the Location classes that belong to it, separated by commas.
    pub location_classes: &'static str,
}
