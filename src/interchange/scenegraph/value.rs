//! How the engine reads a value. It never refuses one: a value that it cannot use leaves the
//! default.

use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::{IResult, Parser};
use serde::Serialize;

use super::attributes::Definition;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Type {
    Text,
    Boolean,
    Int,
    Float,
    Vector(usize),
    Word(&'static [&'static str]),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Value {
    Text(String),
    Boolean(bool),
    Int(i32),
    Float(f64),
    Vector(Vec<f64>),
}

/// Why a value is not read as it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Misreading {
    NoNumber,
    TrailingText,
    /// A vector has this many components instead of those of its type.
    Length(usize),
    /// The value is none of these words.
    UnknownWord(&'static [&'static str]),
}

/// Words at even indices mean true, and those at odd indices false.
const BOOLEANS: &[&str] = &["true", "false", "on", "off", "yes", "no", "1", "0"];

impl Value {
    /// An attribute's value, given its text or `None` if it is absent.
    pub fn read(
        &(_, kind, default): &Definition,
        text: Option<&str>,
    ) -> (Option<Self>, Option<Misreading>) {
        let default = (!default.is_empty()).then(|| kind.read(default, None).0).flatten();
        let Some(text) = text else { return (default, None) };
        let (value, misreading) = kind.read(text, default.as_ref());
        (value.or(default), misreading)
    }
}

impl Type {
    fn read(self, text: &str, default: Option<&Value>) -> (Option<Value>, Option<Misreading>) {
        let among = |words: &'static [&str], text: &str, value: &dyn Fn(usize) -> Value| {
            let index = words.iter().position(|word| word.eq_ignore_ascii_case(text));
            (index.map(value), index.is_none().then_some(Misreading::UnknownWord(words)))
        };
        match self {
            Self::Text => (Some(Value::Text(text.into())), None),
            Self::Boolean => among(BOOLEANS, text, &|index| Value::Boolean(index % 2 == 0)),
            Self::Word(words) => among(words, text.trim(), &|i| Value::Text(words[i].into())),
            Self::Int => leading(text, integer, |digits| digits.parse().ok().map(Value::Int)),
            Self::Float => leading(text, decimal, |digits| float(digits).map(Value::Float)),
            Self::Vector(length) => {
                let mut numbers = match default {
                    Some(Value::Vector(numbers)) => numbers.clone(),
                    _ => vec![0.0; length],
                };
                let words = text.split([',', ' ', '\t']).filter(|word| !word.is_empty());
                let mut first_misreading = None;
                for (number, word) in numbers.iter_mut().zip(words.clone()) {
                    let (read, misreading) = leading(word, decimal, float);
                    *number = read.unwrap_or(*number);
                    first_misreading = first_misreading.or(misreading);
                }
                let count = Some(words.count()).filter(|&count| count != length);
                (Some(Value::Vector(numbers)), first_misreading.or(count.map(Misreading::Length)))
            }
        }
    }
}

/// The number that a text starts with, as C's `scanf` finds it.
fn leading<T>(
    text: &str,
    syntax: fn(&str) -> IResult<&str, &str>,
    convert: impl Fn(&str) -> Option<T>,
) -> (Option<T>, Option<Misreading>) {
    match syntax(text.trim_ascii()).ok().and_then(|(rest, digits)| Some((rest, convert(digits)?))) {
        Some((rest, number)) => {
            (Some(number), (!rest.is_empty()).then_some(Misreading::TrailingText))
        }
        None => (None, Some(Misreading::NoNumber)),
    }
}

/// It must fit single precision, but is not rounded to it: 0.1 stays 0.1 in reports.
pub(super) fn float(digits: &str) -> Option<f64> {
    digits.parse().ok().filter(|&number: &f64| (number as f32).is_finite())
}

fn integer(text: &str) -> IResult<&str, &str> {
    recognize((opt(one_of("+-")), digit1)).parse(text)
}

/// nom's own parser refuses `1e`, which C reads as 1.
fn decimal(text: &str) -> IResult<&str, &str> {
    // With `digit0` at the end of the text, `recognize` in nom 8.0 loses those digits.
    let digits =
        alt((recognize((digit1, opt((char('.'), opt(digit1))))), recognize((char('.'), digit1))));
    recognize((opt(one_of("+-")), digits, opt((one_of("eE"), integer)))).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_the_engine_reads_them() {
        let (range, scale) = (("range", Type::Float, "100"), ("scale", Type::Vector(3), "1 1 1"));
        let (count, glow) = (("resolution", Type::Int, "512"), ("glow", Type::Boolean, "false"));
        let vector = |numbers: [f64; 3]| Value::Vector(numbers.into());
        for (definition, text, value, misreading) in [
            (range, " -.5e1 ", Value::Float(-5.0), None),
            (range, "0.25", Value::Float(0.25), None),
            (range, "20em", Value::Float(20.0), Some(Misreading::TrailingText)),
            (range, "1,5", Value::Float(1.0), Some(Misreading::TrailingText)),
            (range, "nan", Value::Float(100.0), Some(Misreading::NoNumber)),
            (range, "1e39", Value::Float(100.0), Some(Misreading::NoNumber)),
            (count, "64.9", Value::Int(64), Some(Misreading::TrailingText)),
            (scale, " 2,\t3 ,, 4", vector([2.0, 3.0, 4.0]), None),
            (scale, "2", vector([2.0, 1.0, 1.0]), Some(Misreading::Length(1))),
            (scale, "2 x 4", vector([2.0, 1.0, 4.0]), Some(Misreading::NoNumber)),
            (glow, "YES", Value::Boolean(true), None),
            (glow, "y", Value::Boolean(false), Some(Misreading::UnknownWord(BOOLEANS))),
        ] {
            assert_eq!(Value::read(&definition, Some(text)), (Some(value), misreading), "{text}");
        }
    }
}
