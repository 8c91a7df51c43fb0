//! A condition on an attribute, such as `HEIGHT_ABOVE_SURFACE_LEVEL > 30 FOOT`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::combinator::{all_consuming, opt, rest, value};
use nom::number::complete::double;
use nom::{IResult, Parser};

use super::{Failure, FindError};
use crate::graph::{Datum, Measure, Property};
use crate::schema::Dictionary;
use crate::schema::edcs::{self, Attribute};
use crate::schema::spelling::{self, Choices, DidYouMean};

/// A test of one EDCS attribute: `LABEL`, which asks only that it has a value, or `LABEL OPERATOR
/// VALUE`. The manual's page on `find` has the rules.
///
/// ```
/// let tall: sedris::find::Condition = "HEIGHT_ABOVE_SURFACE_LEVEL > 30 FOOT".parse()?;
/// # Ok::<(), sedris::find::FindError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Condition {
    attribute: &'static Attribute,
    test: Option<(Operator, Operand)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    /// It holds where the stored value compares in one of these ways.
    Compares(&'static [Ordering]),
    Contains,
}

#[derive(Clone, Debug)]
enum Operand {
    /// In the usual unit of its class, which is named if a unit was typed.
    Number(f64, Option<&'static str>),
    Boolean(bool),
    Enumerant(&'static str),
    /// In lower case.
    Text(String),
}

const EQUAL: Operator = Operator::Compares(&[Equal]);
const UNEQUAL: Operator = Operator::Compares(&[Less, Greater]);

/// Numbers this close are equal, since converting a unit rounds them.
const TOLERANCE: f64 = 1e-12;

impl FromStr for Condition {
    type Err = FindError;

    fn from_str(text: &str) -> Result<Self, FindError> {
        Self::parse(text).map_err(|cause| Failure::Condition(cause).into())
    }
}

impl Condition {
    fn parse(text: &str) -> Result<Self, String> {
        let (_, (label, test)) = parts(text.trim()).map_err(
            |_| "write an attribute, one of = != < <= > >= ~, and a value, such as WIDTH > 30 FOOT",
        )?;
        let attribute = named(Dictionary::Attribute, label).and_then(edcs::attribute);
        let attribute =
            attribute.ok_or_else(|| unknown("attribute", Dictionary::Attribute, label))?;
        let test = test.map(|(operator, typed)| {
            Operand::new(attribute, operator, typed.trim()).map(|operand| (operator, operand))
        });
        Ok(Self { attribute, test: test.transpose()? })
    }

    pub(super) fn label(&self) -> &'static str {
        self.attribute.label
    }

    pub(super) fn holds_for(&self, property: &Property<'_>) -> bool {
        property.label == self.label()
            && match &self.test {
                None => property.value != Datum::Null,
                Some((operator, operand)) => operand.admits(*operator, property),
            }
    }
}

impl Operand {
    fn new(attribute: &Attribute, operator: Operator, typed: &str) -> Result<Self, String> {
        let Attribute { code, label, value_type, unit_class } = *attribute;
        let is_text = matches!(value_type, "STRING" | "CONSTRAINED_STRING" | "KEY");
        let is_equality = operator == EQUAL || operator == UNEQUAL;
        let unquoted = ['"', '\''].iter().find_map(|&it| typed.strip_prefix(it)?.strip_suffix(it));
        let word = unquoted.unwrap_or(typed);
        if typed.is_empty() {
            return Err("a value must follow the operator".into());
        } else if is_text {
            return Ok(Self::Text(word.trim().to_lowercase()));
        } else if operator == Operator::Contains {
            return Err(format!("~ searches text, which {label} is not"));
        }
        let enumerants = || Dictionary::Enumerant.entries(Some(code)).map(|(_, label)| label);
        let named = match value_type {
            "BOOLEAN" => word.to_lowercase().parse().ok().map(Self::Boolean),
            _ => enumerants().find(|it| spelling::same(it, word)).map(Self::Enumerant),
        };
        // Real files store numbers under attributes of any type.
        let number = double::<_, ()>(word).ok().filter(|(_, number)| number.is_finite());
        match (named, number, value_type) {
            (Some(operand), ..) if is_equality => Ok(operand),
            (Some(_), ..) => Err(format!("the values of {label} have no order; write = or !=")),
            (_, _, "BOOLEAN") => Err(format!("{label} is true or false")),
            (_, Some(("", number)), _) => Ok(Self::Number(number, None)),
            (_, Some((unit, number)), _) => match measure(unit.trim())? {
                it if unit_class.is_empty() || it.unit.unit_class == unit_class => {
                    Ok(Self::Number(in_usual_unit(number, Some(it)), Some(it.unit.unit_class)))
                }
                it => Err(format!("{label} is a measure of {unit_class}, which {it} is not")),
            },
            (_, _, "ENUMERATION") => {
                Err(format!("{label} has no value {word:?}{}", Choices::among(enumerants(), word)))
            }
            _ => Err(format!("{label} is a number, which {word:?} is not")),
        }
    }

    fn admits(&self, operator: Operator, Property { value, measure, .. }: &Property<'_>) -> bool {
        let equality = |is_equal| operator == if is_equal { EQUAL } else { UNEQUAL };
        match (self, value, operator) {
            (Self::Boolean(wanted), Datum::Boolean(found), _) => equality(wanted == found),
            (Self::Enumerant(wanted), Datum::Enumerant(found), _) => equality(wanted == found),
            (Self::Text(wanted), Datum::Text(found), Operator::Contains) => {
                found.to_lowercase().contains(wanted)
            }
            (Self::Text(wanted), Datum::Text(found), Operator::Compares(ways)) => {
                ways.contains(&found.trim().to_lowercase().cmp(wanted))
            }
            (&Self::Number(wanted, class), _, Operator::Compares(ways)) => {
                let is_alike = class.zip(*measure).is_none_or(|(a, b)| a == b.unit.unit_class);
                let met = compared(value, *measure, wanted).filter(|_| is_alike);
                met.is_some_and(|[low, high]| match operator {
                    EQUAL => low <= Equal && Equal <= high,
                    UNEQUAL => low > Equal || high < Equal,
                    _ => ways.contains(&low) && ways.contains(&high),
                })
            }
            _ => false,
        }
    }
}

/// How the least and the greatest of the numbers that a value stands for compare with `wanted`.
fn compared(value: &Datum<'_>, measure: Option<Measure>, wanted: f64) -> Option<[Ordering; 2]> {
    let [low, high] = match *value {
        Datum::Integer(integer) => [(integer as f64, true); 2],
        Datum::Real(real) => [(real, true); 2],
        Datum::Interval(bounds) => bounds,
        _ => return None,
    };
    let compare = |(bound, is_included), inwards| match in_usual_unit(bound, measure) {
        bound if (bound - wanted).abs() <= TOLERANCE * wanted.abs() => {
            Some(if is_included { Equal } else { inwards })
        }
        bound => bound.partial_cmp(&wanted),
    };
    Some([compare(low, Greater)?, compare(high, Less)?])
}

fn in_usual_unit(amount: f64, measure: Option<Measure>) -> f64 {
    measure.map_or(amount, |Measure { unit, scale }| {
        unit.in_usual_unit(amount * scale.and_then(|scale| scale.factor).unwrap_or(1.0))
    })
}

/// The label, and any operator with what follows it.
type Parts<'t> = (&'t str, Option<(Operator, &'t str)>);

fn parts(text: &str) -> IResult<&str, Parts<'_>, ()> {
    let operator = alt((
        value(UNEQUAL, alt((tag("!="), tag("<>")))),
        value(EQUAL, alt((tag("=="), tag("=")))),
        value(Operator::Compares(&[Less, Equal]), tag("<=")),
        value(Operator::Compares(&[Greater, Equal]), tag(">=")),
        value(Operator::Compares(&[Less]), tag("<")),
        value(Operator::Compares(&[Greater]), tag(">")),
        value(Operator::Contains, tag("~")),
    ));
    let label = take_till1(|c| "=!<>~".contains(c)).map(str::trim);
    all_consuming((label, opt((operator, rest)))).parse(text)
}

/// A unit's label, perhaps after a scale's: `FOOT`, `KILO METRE` or `kilometre`.
fn measure(typed: &str) -> Result<Measure, String> {
    let unit = |typed| named(Dictionary::Unit, typed).and_then(edcs::unit);
    let scaled = |(code, label): (i32, &str)| {
        let (scale, rest) = typed.split_at_checked(label.len())?;
        let unit = unit(rest).filter(|_| scale.eq_ignore_ascii_case(label))?;
        Some(Measure { unit, scale: edcs::scale(code) })
    };
    (unit(typed).map(|unit| Measure { unit, scale: None }))
        .or_else(|| Dictionary::Scale.entries(None).find_map(scaled))
        .ok_or_else(|| unknown("unit", Dictionary::Unit, typed))
}

/// The code of a label, however it is typed.
pub(super) fn named(dictionary: Dictionary, typed: &str) -> Option<i32> {
    dictionary.entries(None).find(|(_, label)| spelling::same(label, typed)).map(|(code, _)| code)
}

pub(super) fn unknown(what: &str, dictionary: Dictionary, typed: &str) -> String {
    let suggestion = DidYouMean::among(dictionary.entries(None).map(|(_, label)| label), typed);
    format!("the EDCS has no {what} {typed:?}{suggestion}")
}
