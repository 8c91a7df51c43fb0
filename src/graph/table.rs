//! A view of a Data Table: its axes, its properties, and what its cells mean.

use std::borrow::Cow;
use std::ops::Bound::Included;
use std::ops::RangeBounds;

use super::axis::{Axis, Unit, enumerant};
use super::{Bulk, Cell, CellKind, Column, Interval, Object};
use crate::limits;
use crate::schema::Class;

/// The Property Characteristics whose value stands in a cell for something other than itself.
const SENTINELS: [&str; 11] = [
    "MISSING",
    "MULTIPLE",
    "NOT_APPLICABLE",
    "UNDESIGNATED",
    "VALUE_WITHHELD",
    "POSITIVE_INFINITY",
    "NEGATIVE_INFINITY",
    "POSITIVE_OVERFLOW",
    "NEGATIVE_OVERFLOW",
    "POSITIVE_UNDERFLOW",
    "NEGATIVE_UNDERFLOW",
];

/// Making one decodes no cell. Its errors are clauses about the table, such as `it has no Axis`.
#[derive(Clone, Debug)]
pub(crate) struct DataTable<'a> {
    pub object: Object<'a>,
    /// There is at least one. The last varies fastest.
    pub axes: Vec<Axis<'a>>,
    /// There is at least one.
    pub properties: Vec<TableProperty>,
}

/// A Table Property Description.
#[derive(Clone, Debug)]
pub(crate) struct TableProperty {
    /// The label of its EDCS attribute, index code or variable code.
    pub label: String,
    pub unit: Unit,
    /// A label of `SE_Data_Table_Data_Value_Type`.
    pub value_type: &'static str,
    /// The code of its EDCS attribute.
    pub attribute: Option<i32>,
    sentinels: Vec<Interval>,
}

/// The decoded cells of a table.
pub(crate) struct Cells<'t> {
    table: &'t DataTable<'t>,
    bulk: Option<Cow<'t, Bulk>>,
}

/// The cells of one property.
#[derive(Clone, Copy)]
pub(crate) struct PropertyCells<'c> {
    pub property: &'c TableProperty,
    column: Option<&'c Column>,
}

impl<'a> DataTable<'a> {
    pub fn new(object: Object<'a>) -> Result<Self, String> {
        if object.fields().is_none() || !object.has_all_components() {
            return Err("some of it is damaged, or in a transmittal that is not loaded".into());
        }
        let axes = object.components_of(Class::Axis).map(Axis::new);
        let descriptions = object.components_of(Class::TablePropertyDescription);
        let table = Self {
            object,
            axes: axes.collect::<Result<_, _>>()?,
            properties: descriptions.map(TableProperty::new).collect::<Result<_, _>>()?,
        };
        let lengths = table.axes.iter().map(|axis| axis.length);
        match lengths.fold(table.properties.len(), usize::saturating_mul) {
            _ if table.axes.is_empty() => Err("it has no Axis".into()),
            0 => Err("it has no Table Property Description".into()),
            values => match limits::CELLS.admit(values) {
                Ok(()) => Ok(table),
                Err(past) => Err(format!("it has {past}")),
            },
        }
    }

    pub fn cell_count(&self) -> usize {
        self.axes.iter().map(|axis| axis.length).product()
    }

    /// How far a cell's index moves for a step along an axis.
    pub fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(|axis| axis.length).product()
    }

    /// Decodes the cells, unless the transmittal holds them decoded already.
    pub fn cells(&self) -> Result<Cells<'_>, String> {
        let bulk = self.object.bulk().map_err(|why| format!("its cells are unreadable: {why}"))?;
        let cells = Cells { table: self, bulk };
        let misfit = cells.properties().find(|cells| {
            cells.column.is_some_and(|column| {
                Some(column.kind) != cells.property.kind()
                    || column.written.len() != self.cell_count()
            })
        });
        match misfit.map(|cells| cells.property.label.clone()) {
            Some(label) => Err(format!("its cells of {label} do not suit their type or its axes")),
            None => Ok(cells),
        }
    }
}

impl TableProperty {
    fn new(description: Object<'_>) -> Result<Self, String> {
        let meaning = description.field("meaning").and_then(|meaning| meaning.choice());
        let (kind, code) = meaning.ok_or_else(|| format!("{description} is damaged"))?;
        let value_type = description.label("value_type");
        let value_type = value_type.ok_or_else(|| format!("{description} has no valid type"))?;
        let is_unsigned = CellKind::of(value_type) == Some(CellKind::Unsigned);
        let sentinels = (description.components_of(Class::PropertyCharacteristic))
            .filter(|it| it.label("meaning").is_some_and(|meaning| SENTINELS.contains(&meaning)))
            .filter_map(|it| it.field("characteristic_value")?.interval())
            .map(|(low, high)| {
                // Unsigned cells hold a negative sentinel as its bits.
                let wraps = |it: f64| is_unsigned && low == high && it < 0.0;
                let stored = |it| if wraps(it) { f64::from(it as i32 as u32) } else { it };
                (low.map(stored), high.map(stored))
            });
        Ok(Self {
            label: code.to_string(),
            unit: Unit::of(description),
            value_type,
            attribute: code.as_i64().filter(|_| kind.label == "ATTRIBUTE").map(|it| it as i32),
            sentinels: sentinels.collect(),
        })
    }

    /// How its cells are held. `None` for strings and real intervals, which no file can hold.
    pub fn kind(&self) -> Option<CellKind> {
        CellKind::of(self.value_type)
    }

    #[inline]
    pub fn is_sentinel(&self, number: f64) -> bool {
        self.sentinels.iter().any(|sentinel| sentinel.contains(&number))
    }

    /// The first sentinel that is one number.
    pub fn single_sentinel(&self) -> Option<f64> {
        self.sentinels.iter().find_map(|sentinel| match *sentinel {
            (Included(low), Included(high)) if low == high => Some(low),
            _ => None,
        })
    }

    /// The label of an enumerant or a Boolean, if its cells are such.
    pub fn word(&self, cell: i64) -> Option<String> {
        match self.value_type {
            "ENUMERATION" => Some(enumerant(self.attribute?, cell as i32)),
            "BOOLEAN" => Some((cell != 0).to_string()),
            _ => None,
        }
    }
}

impl Cells<'_> {
    /// The cells of the property at this index.
    pub fn property(&self, index: usize) -> PropertyCells<'_> {
        let column = match self.bulk.as_deref() {
            Some(Bulk::Table(columns)) => columns.get(index).and_then(Option::as_ref),
            _ => None,
        };
        PropertyCells { property: &self.table.properties[index], column }
    }

    pub fn properties(&self) -> impl Iterator<Item = PropertyCells<'_>> {
        (0..self.table.properties.len()).map(|index| self.property(index))
    }
}

impl PropertyCells<'_> {
    /// Whether the file holds any cells for it.
    pub fn is_stored(self) -> bool {
        self.column.is_some()
    }

    /// A cell, unless it is no data: unwritten, NaN or a sentinel. An interval that is a single
    /// value comes as that integer.
    #[inline]
    pub fn cell(self, index: usize) -> Option<Cell> {
        let (cell, number) = match self.column?.get(index)? {
            Cell::Real(real) => (Cell::Real(real), real),
            Cell::Integer(it) | Cell::Interval(1, [it, _]) => (Cell::Integer(it), it as f64),
            interval => return Some(interval),
        };
        (!self.property.is_sentinel(number) && !number.is_nan()).then_some(cell)
    }

    /// [`Self::cell`] as a number in the property's own unit. An interval has none.
    #[inline]
    pub fn number(self, index: usize) -> Option<f64> {
        match self.cell(index)? {
            Cell::Real(real) => Some(real),
            Cell::Integer(integer) => Some(integer as f64),
            Cell::Interval(..) => None,
        }
    }
}
