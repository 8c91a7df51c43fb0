//! A view of an Axis of any class: where each cell of a Data Table lies along it.

use std::fmt;
use std::ops::Bound::{self, Excluded, Included, Unbounded};

use super::{Interval, Object, Value};
use crate::schema::{Class, Dictionary, edcs};

/// The `axis_type`s that are coordinates of a frame.
pub(crate) const SPATIAL_AXES: [&str; 5] = [
    "SPATIAL_ANGULAR_PRIMARY_COORDINATE",
    "SPATIAL_ANGULAR_SECONDARY_COORDINATE",
    "SPATIAL_LINEAR_PRIMARY_COORDINATE",
    "SPATIAL_LINEAR_SECONDARY_COORDINATE",
    "SPATIAL_LINEAR_TERTIARY_COORDINATE",
];

/// Listed values are evenly spaced if none is further than this part of a step from its place.
const EVEN: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(crate) struct Axis<'a> {
    pub object: Object<'a>,
    /// The EDCS label of its `axis_type`.
    pub label: String,
    pub unit: Unit,
    /// The number of cells along it. It is never 0.
    pub length: usize,
    attribute: i32,
    values: Values<'a>,
}

#[derive(Clone, Debug)]
enum Values<'a> {
    Regular(Ticks),
    Listed(Vec<Value<'a>>),
}

#[derive(Clone, Copy, Debug)]
struct Ticks {
    first: f64,
    spacing: f64,
    is_geometric: bool,
    alignment: Alignment,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Alignment {
    Lower,
    Halfway,
    Upper,
    GeometricMean,
}

/// Where a cell lies on an axis.
#[derive(Clone, Debug)]
pub(crate) enum AxisValue {
    Number(f64),
    Interval(Interval),
    /// An enumerant's label, a Boolean or a string.
    Text(String),
}

/// The `value_unit` and `value_scale` of an Axis or a Table Property Description.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Unit {
    unit: Option<i32>,
    scale: Option<i32>,
}

impl<'a> Axis<'a> {
    /// The error is a sentence about the axis.
    pub(super) fn new(object: Object<'a>) -> Result<Self, String> {
        let axis_type = object.field("axis_type").ok_or_else(|| format!("{object} is damaged"))?;
        let listed = object.field("axis_value_array").or(object.field("axis_interval_value_array"));
        let values = match listed {
            Some(listed) => Values::Listed(listed.elements().collect()),
            None => Values::Regular(Ticks::of(object).map_err(|why| format!("{object} {why}"))?),
        };
        let length = match &values {
            Values::Listed(values) => values.len(),
            Values::Regular(_) => object.integer("axis_value_count").unwrap_or(0) as usize,
        };
        let axis = Self {
            object,
            label: axis_type.to_string(),
            unit: Unit::of(object),
            length,
            attribute: axis_type.as_i64().unwrap_or(0) as i32,
            values,
        };
        match (length, &axis.values) {
            (0, _) => Err(format!("{object} has no values")),
            (_, Values::Regular(ticks))
                if [0, length - 1].iter().any(|&end| !ticks.cell(end as f64).is_finite()) =>
            {
                Err(format!("{object} gives its cells no finite coordinates"))
            }
            _ => Ok(axis),
        }
    }

    /// Whether it runs along a coordinate of a frame.
    pub fn is_spatial(&self) -> bool {
        SPATIAL_AXES.contains(&self.label.as_str())
    }

    /// The value of the cell at `index`, in the axis's own unit.
    pub fn value(&self, index: usize) -> AxisValue {
        let value = match &self.values {
            Values::Regular(ticks) => return AxisValue::Number(ticks.cell(index as f64)),
            Values::Listed(values) => values[index],
        };
        if let Some(interval) = value.interval().filter(|_| self.object.is_a(Class::IntervalAxis)) {
            return AxisValue::Interval(interval);
        }
        let (kind, value) = value.choice().map_or(("ENUMERATION", value), |(a, v)| (a.label, v));
        match (kind, value.as_f64()) {
            ("ENUMERATION", Some(code)) => AxisValue::Text(enumerant(self.attribute, code as i32)),
            ("BOOLEAN", Some(truth)) => AxisValue::Text((truth != 0.0).to_string()),
            (_, Some(number)) => AxisValue::Number(number),
            (_, None) => AxisValue::Text(value.as_str().unwrap_or_default().into()),
        }
    }

    /// [`Self::value`] as one number, which is the middle of an interval. NaN if there is none.
    pub fn number(&self, index: usize) -> f64 {
        match self.value(index) {
            AxisValue::Number(number) => number,
            AxisValue::Interval((low, high)) => f64::midpoint(end(low), end(high)),
            AxisValue::Text(_) => f64::NAN,
        }
    }

    /// From each cell to the next, if they are evenly spaced. A single cell has its own width, if
    /// the axis gives it one.
    pub fn step(&self) -> Option<f64> {
        let (first, last) = (self.number(0), self.length - 1);
        let step = match (&self.values, self.value(0)) {
            (Values::Regular(ticks), _) if ticks.is_even() => Some(ticks.spacing),
            (Values::Regular(ticks), _) if last == 0 => Some(ticks.tick(1.0) - ticks.first),
            (_, AxisValue::Interval((low, high))) if last == 0 => Some(end(high) - end(low)),
            _ => Some((self.number(last) - first) / last as f64).filter(|step| {
                let error = |index| self.number(index) - first - step * index as f64;
                (0..last).all(|index| error(index).abs() <= EVEN * step.abs())
            }),
        };
        step.filter(|step| step.is_normal())
    }

    /// Whether the cell at `index`, which may lie past either end, is the one at `value`: it
    /// spans the value, or no other cell is nearer.
    pub fn is_cell_at(&self, index: i64, value: f64) -> bool {
        match self.values {
            Values::Regular(ticks) => {
                let part = |at: &dyn Fn(f64) -> f64| {
                    let from = at(index as f64);
                    (value - from) / (at(index as f64 + 1.0) - from)
                };
                (-EVEN..1.0 - EVEN).contains(&part(&|at| ticks.tick(at)))
                    || part(&|at| ticks.cell(at)).abs() < 0.5 - EVEN
            }
            Values::Listed(_) => {
                let distance = |index| (self.number(index) - value).abs();
                let nearest = |index| (0..self.length).all(|it| distance(index) <= distance(it));
                let index = index.clamp(0, self.length as i64 - 1) as usize;
                match self.value(index) {
                    AxisValue::Interval((low, high)) if (end(low)..=end(high)).contains(&value) => {
                        true
                    }
                    _ => nearest(index),
                }
            }
        }
    }
}

impl Ticks {
    fn of(axis: Object<'_>) -> Result<Self, &'static str> {
        let number = |value: Option<Value>| value?.choice()?.1.as_f64();
        Ok(Self {
            first: number(axis.field("first_value")).ok_or("has no numeric first_value")?,
            spacing: number(axis.field("spacing")).ok_or("has no numeric spacing")?,
            is_geometric: axis.label("spacing_type").ok_or("has no valid spacing_type")?
                == "GEOMETRIC",
            alignment: match axis.label("axis_alignment").ok_or("has no valid axis_alignment")? {
                "LOWER" => Alignment::Lower,
                "UPPER" => Alignment::Upper,
                "GEOMETRIC_MEAN" => Alignment::GeometricMean,
                _ => Alignment::Halfway,
            },
        })
    }

    fn is_even(self) -> bool {
        !self.is_geometric && self.alignment != Alignment::GeometricMean
    }

    fn tick(self, index: f64) -> f64 {
        match self.is_geometric {
            true => self.first * self.spacing.powf(index),
            false => self.first + self.spacing * index,
        }
    }

    fn cell(self, index: f64) -> f64 {
        let (lower, upper) = (self.tick(index), self.tick(index + 1.0));
        match self.alignment {
            Alignment::Lower => lower,
            Alignment::Halfway => lower.midpoint(upper),
            Alignment::Upper => upper,
            Alignment::GeometricMean => (lower * upper).sqrt().copysign(lower + upper),
        }
    }
}

fn end(bound: Bound<f64>) -> f64 {
    match bound {
        Included(number) | Excluded(number) => number,
        Unbounded => f64::NAN,
    }
}

/// An enumerant's label, or its code if the attribute has no such enumerant.
pub(super) fn enumerant(attribute: i32, code: i32) -> String {
    Dictionary::Enumerant.label(code, Some(attribute)).map_or_else(|| code.to_string(), Into::into)
}

/// An interval is written as in mathematics: `[0, 10)` or `(5, inf)`.
impl fmt::Display for AxisValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Interval((low, high)) => {
                match low {
                    Included(low) => write!(f, "[{low}, "),
                    Excluded(low) => write!(f, "({low}, "),
                    Unbounded => f.write_str("(-inf, "),
                }?;
                match high {
                    Included(high) => write!(f, "{high}]"),
                    Excluded(high) => write!(f, "{high})"),
                    Unbounded => f.write_str("inf)"),
                }
            }
        }
    }
}

impl Unit {
    pub(super) fn of(owner: Object<'_>) -> Self {
        Self::new(owner.field("value_unit"), owner.field("value_scale"))
    }

    pub fn new(unit: Option<Value<'_>>, scale: Option<Value<'_>>) -> Self {
        let code = |value: Option<Value>| Some(value?.as_i64()? as i32);
        Self { unit: code(unit), scale: code(scale) }
    }

    /// Its EDCS labels, such as `METRE` or `MILLI BAR`. `None` for a plain number.
    pub fn name(self) -> Option<String> {
        let unit = self.unit.and_then(edcs::unit).map(|unit| unit.label);
        let scale = self.scale.and_then(edcs::scale).map(|scale| scale.label);
        let labels = [scale.filter(|&it| it != "UNI"), unit.filter(|&it| it != "UNITLESS")];
        let labels: Vec<_> = labels.into_iter().flatten().collect();
        (!labels.is_empty()).then(|| labels.join(" "))
    }

    /// Its size in metres or radians, if it is of this EDCS unit class.
    pub fn size(self, unit_class: &str) -> Option<f64> {
        let unit = edcs::unit(self.unit?).filter(|unit| unit.unit_class == unit_class)?;
        Some(unit.si_factor? * edcs::scale(self.scale?)?.factor?)
    }
}
