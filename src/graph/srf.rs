//! A view of an `srf_context_info` field: the spatial reference frame of a scope.

use std::fmt;

use super::{Object, Value};
use crate::schema::srm::{
    GTRS_ROWS, ORMS, Orm, RTS, Rt, SRF_SET_MEMBERS, SRF_SETS, STANDARD_SRFS, StandardSrf, TEMPLATES,
};
use crate::schema::{Class, edcs};

/// Two are equal when their stored values are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Srf<'a>(Value<'a>);

/// The three ways to name a frame.
#[derive(Clone, Copy)]
pub(crate) enum SrfDefinition<'a> {
    /// A template's label, and its parameters.
    Template(&'static str, Value<'a>),
    /// An SRF set's label, and the code of a member.
    SetMember(&'static str, Value<'a>),
    /// The code of a standard SRF.
    Standard(Value<'a>),
}

/// The parameters of a frame's template, in radians and metres whatever the frame's units.
pub(crate) enum SrfParameters<'a> {
    Stored(Value<'a>),
    /// Those of a standard SRF or a set's member, as the SRM's tables list them.
    Listed(&'static str),
    /// The origin of a GTRS cell, in degrees.
    GtrsCell {
        longitude: f64,
        latitude: f64,
    },
}

impl<'a> Srf<'a> {
    /// The frame of an Environment Root, Model, Property Grid, Image Anchor or the like.
    pub fn of(object: Object<'a>) -> Option<Self> {
        object.field("srf_context_info").map(Self)
    }

    /// The whole field.
    pub fn value(self) -> Value<'a> {
        self.0
    }

    pub fn definition(self) -> SrfDefinition<'a> {
        let named = self.named();
        match (named.choice(), named.get("srfs_code_info").and_then(Value::choice)) {
            (Some((template, parameters)), _) => {
                SrfDefinition::Template(template.label, parameters)
            }
            (_, Some((set, member))) => SrfDefinition::SetMember(set.label, member),
            _ => SrfDefinition::Standard(named),
        }
    }

    /// The label of the template behind it, such as `TRANSVERSE_MERCATOR` for a UTM zone.
    pub fn template(self) -> Option<&'static str> {
        match self.definition() {
            SrfDefinition::Template(label, _) => Some(label),
            SrfDefinition::SetMember(label, _) => {
                SRF_SETS.iter().find(|set| set.label == label).map(|set| set.template)
            }
            SrfDefinition::Standard(code) => standard(code).map(|srf| srf.template),
        }
    }

    /// `None` if it names a standard SRF or a set's member that does not exist.
    pub fn parameters(self) -> Option<SrfParameters<'a>> {
        match self.definition() {
            SrfDefinition::Template(_, parameters) => Some(SrfParameters::Stored(parameters)),
            SrfDefinition::SetMember("GTRS_GLOBAL_COORDINATE_SYSTEM", cell) => {
                SrfParameters::gtrs_cell(cell.as_i64()?.try_into().ok()?)
            }
            SrfDefinition::SetMember(set, code) => SRF_SET_MEMBERS
                .iter()
                .find(|member| member.set == set && Some(member.code.into()) == code.as_i64())
                .map(|member| SrfParameters::Listed(member.parameters)),
            SrfDefinition::Standard(code) => {
                Some(SrfParameters::Listed(standard(code)?.parameters))
            }
        }
    }

    pub fn orm(self) -> Option<&'static Orm> {
        let code = match self.definition() {
            SrfDefinition::Standard(code) => standard(code)?.orm_code.into(),
            _ => self.named().get("orm_code")?.as_i64()?,
        };
        ORMS.iter().find(|orm| i64::from(orm.code) == code)
    }

    /// The reference transformation that it names, or else the only one that its ORM has.
    pub fn rt(self) -> Option<&'static Rt> {
        let (orm, code) = (self.orm()?, self.0.get("srf_parameters_info")?.get("rt_code")?);
        let own = || RTS.iter().filter(|rt| rt.orm_code == orm.code);
        let named = own().find(|rt| Some(rt.code.into()) == code.as_i64());
        named.or_else(|| own().next().filter(|_| own().count() == 1))
    }

    /// The surface that its heights are measured from, if that is not its own ellipsoid.
    pub fn designated_surface(self) -> Option<String> {
        let surface = self.0.get("dss_code")?;
        let is_used = self.0.get("use_dss_code")?.as_i64()? != 0;
        let is_own = surface.label() == Some("WGS84_ELLIPSOID")
            && self.orm().is_some_and(|orm| orm.label == "WGS_1984");
        (is_used && !is_own).then(|| surface.to_string())
    }

    /// The Location classes that belong to it.
    pub fn location_classes(self) -> impl Iterator<Item = Class> + use<> {
        let template = TEMPLATES.iter().find(|template| Some(template.label) == self.template());
        let names = template.into_iter().flat_map(|template| template.location_classes.split(','));
        names.filter_map(|name| Class::all().find(|class| class.name() == name))
    }

    /// The length of its linear unit, with its scale, in metres.
    pub fn metres_per_unit(self) -> Option<f64> {
        let scale = edcs::scale(self.0.get("linear_scale")?.as_i64()? as i32)?;
        Some(self.si_factor("linear_unit", "LENGTH")? * scale.factor?)
    }

    /// The size of its angular unit, in radians.
    pub fn radians_per_unit(self) -> Option<f64> {
        self.si_factor("angular_unit", "PLANE_ANGLE")
    }

    fn si_factor(self, field: &str, unit_class: &str) -> Option<f64> {
        let unit = edcs::unit(self.0.get(field)?.as_i64()? as i32)?;
        unit.si_factor.filter(|_| unit.unit_class == unit_class)
    }

    /// The template's parameters, the set's member or the standard SRF's code.
    fn named(self) -> Value<'a> {
        let choice = self.0.get("srf_parameters_info").and_then(Value::choice);
        choice.expect("the schema gives the field a union").1
    }
}

fn standard(code: Value<'_>) -> Option<&'static StandardSrf> {
    STANDARD_SRFS.iter().find(|srf| Some(srf.label) == code.label())
}

impl<'a> SrfParameters<'a> {
    fn gtrs_cell(cell: i32) -> Option<Self> {
        let row = GTRS_ROWS
            .iter()
            .find(|row| (row.first_cell..row.first_cell + row.cells).contains(&cell))?;
        let longitude = (f64::from(cell - row.first_cell) + 0.5) * row.cell_width_deg? - 180.0;
        Some(Self::GtrsCell { longitude, latitude: row.origin_latitude_deg? })
    }

    pub fn real(&self, name: &str) -> Option<f64> {
        let listed = match (self, name) {
            (Self::Stored(_), _) => return self.stored(name)?.as_f64(),
            (Self::Listed(_), _) => self.label(name)?.parse().ok()?,
            (Self::GtrsCell { longitude, .. }, "geodetic_longitude") => *longitude,
            (Self::GtrsCell { latitude, .. }, "geodetic_latitude") => *latitude,
            (Self::GtrsCell { .. }, "x_false_origin" | "y_false_origin") => 50_000.0,
            (Self::GtrsCell { .. }, _) => 0.0,
        };
        let is_angle = name.contains("longitude") || name.contains("latitude");
        Some(if is_angle { listed.to_radians() } else { listed })
    }

    pub fn label(&self, name: &str) -> Option<&'static str> {
        match self {
            Self::Listed(pairs) => {
                pairs.split(';').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
            }
            _ => self.stored(name)?.label(),
        }
    }

    /// A parameter that the file itself holds.
    pub fn stored(&self, name: &str) -> Option<Value<'a>> {
        match self {
            Self::Stored(parameters) => parameters.get(name),
            _ => None,
        }
    }
}

/// In the SRM's words, without parameters: `CELESTIODETIC on WGS_1984`.
impl fmt::Display for Srf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.definition() {
            SrfDefinition::Template(template, _) => f.write_str(template)?,
            SrfDefinition::SetMember(set, member) => write!(f, "{set} {member}")?,
            SrfDefinition::Standard(code) => write!(f, "{code}")?,
        }
        let orm = self.named().get("orm_code");
        let orm = orm.filter(|orm| !matches!(orm.label(), Some("ABSTRACT_2D" | "ABSTRACT_3D")));
        orm.map_or(Ok(()), |orm| write!(f, " on {orm}"))
    }
}
