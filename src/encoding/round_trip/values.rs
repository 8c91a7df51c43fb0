//! Packed field values, made straight from their types, so that no codec has touched them.

use std::collections::BTreeSet;

use super::dice::Dice;
use crate::graph::{Value, packed_default};
use crate::schema::{Class, Field, Integer, Kind, Type};

/// Union arms, by the name of the type and the label.
pub(super) type Arms = BTreeSet<(&'static str, &'static str)>;

/// Every arm that a value of this type can hold.
pub(super) fn arms_within(ty: &'static Type) -> Arms {
    match ty.kind {
        Kind::Record(fields, _) => fields.iter().flat_map(|field| arms_within(field.ty)).collect(),
        Kind::Array(element, _) => arms_within(element),
        Kind::Union(arms) => arms
            .iter()
            .flat_map(|arm| arms_within(arm.ty).into_iter().chain([(ty.name, arm.label)]))
            .collect(),
        _ => Arms::new(),
    }
}

/// Any fields that an object can store, valid or not, and the arms that they use.
pub(super) fn fields(class: Class, dice: &mut Dice) -> (Vec<u8>, Arms) {
    let mut maker = ValueGenerator { dice, out: Vec::new(), arms: Arms::new() };
    maker.value(class.fields(), None);
    (maker.out, maker.arms)
}

/// Overwrites an integer field that governs no other.
pub(super) fn set(class: Class, packed: &mut [u8], name: &str, number: u32) {
    let before = Value::new(class.fields(), packed).members().take_while(|&(n, _)| n != name);
    let at: usize = before.map(|(_, value)| value.packed().len()).sum();
    packed[at..at + 4].copy_from_slice(&number.to_le_bytes());
}

struct ValueGenerator<'a> {
    dice: &'a mut Dice,
    out: Vec<u8>,
    arms: Arms,
}

impl ValueGenerator<'_> {
    /// Makes any value or, given `near`, one that differs from that in few places if any.
    fn value(&mut self, ty: &'static Type, near: Option<Value>) {
        let near = near.filter(|_| !self.dice.one_in(12));
        match (&ty.kind, near) {
            (Kind::Record(fields, _), _) => self.record(ty, fields, near),
            (Kind::Union(arms), _) => {
                let near = near.and_then(Value::arm);
                let arm = near.map_or_else(|| self.dice.pick(arms), |(arm, _)| arm);
                self.arms.insert((ty.name, arm.label));
                self.word(arm.tag.cast_unsigned());
                self.value(arm.ty, near.map(|(_, value)| value));
            }
            (Kind::Float | Kind::LongFloat, Some(near)) => {
                let mut bytes = near.packed().to_vec();
                let last = bytes.len() - 1;
                // The same value, the adjacent float, or the other sign, which tells 0 from −0.
                let (at, bit) = *self.dice.pick(&[(0, 0), (0, 0), (0, 1), (last, 0x80)]);
                bytes[at] ^= bit;
                self.out.extend(bytes);
            }
            (Kind::Integer(_) | Kind::Enum(..) | Kind::Code(_) | Kind::Set(_), Some(near)) => {
                let nudge = u32::from(self.dice.one_in(4));
                self.word(near.as_i64().unwrap() as u32 ^ nudge);
            }
            (_, Some(near)) => self.out.extend(near.packed()),
            (Kind::Float, None) => self.out.extend(float(self.dice).to_le_bytes()),
            (Kind::LongFloat, None) => self.out.extend(long_float(self.dice).to_le_bytes()),
            (Kind::Array(element, length), None) => {
                let count = self.dice.below(4);
                (0..self.count(*length, count)).for_each(|_| self.value(element, None));
            }
            (Kind::Text(length), None) => {
                let mut text = bytes(self.dice);
                let count = self.count(*length, text.len());
                text.resize(count, b'a');
                self.out.extend(text);
            }
            (_, None) => {
                let number = self.number(ty);
                self.word(number as u32);
            }
        }
    }

    fn record(&mut self, ty: &'static Type, fields: &'static [Field], near: Option<Value>) {
        let mut starts = Vec::new();
        for field in fields {
            let start = self.out.len();
            starts.push(start);
            let default = packed_default(ty, field).filter(|_| !self.dice.one_in(3));
            let default = default.as_deref().map(|packed| Value::new(field.ty, packed));
            self.value(field.ty, near.and_then(|near| near.get(field.name)).or(default));
            // A count or a discriminator repeats the first word of what it governs.
            if let Some(governor) = field.governor {
                self.out.copy_within(start..start + 4, starts[usize::from(governor)]);
            }
        }
    }

    fn number(&mut self, ty: &Type) -> i64 {
        let dice = &mut *self.dice;
        let listed: Vec<i32> = match ty.kind {
            Kind::Enum(_, values) => values.iter().map(|(number, _)| *number).collect(),
            Kind::Code(dictionary) => dictionary.entries(None).map(|(code, _)| code).collect(),
            Kind::Set(labels) => {
                let width = *dice.pick(&[labels.len(), labels.len().next_multiple_of(8)]);
                return (dice.bits() >> (64 - width)) as i64;
            }
            _ => Vec::new(),
        };
        if listed.is_empty() || dice.one_in(4) {
            return integer(ty.integer().unwrap(), dice);
        }
        (*dice.pick(&listed)).into()
    }

    fn count(&mut self, fixed: Option<u32>, otherwise: usize) -> usize {
        fixed.map(|length| length as usize).unwrap_or_else(|| {
            self.word(otherwise as u32);
            otherwise
        })
    }

    fn word(&mut self, word: u32) {
        self.out.extend(word.to_le_bytes());
    }
}

pub(super) fn integer(integer: Integer, dice: &mut Dice) -> i64 {
    let (min, max) = integer.range().into_inner();
    // The edges of the variable-length encodings are at powers of two.
    let edge = (1 << dice.below(32)) - dice.below(2) as i64;
    let any = integer.widen(dice.bits() as u32 >> (32 - (max - min + 1).ilog2()));
    (*dice.pick(&[min, max, -1, 0, 1, 2, 3, edge, -edge, any])).clamp(min, max)
}

pub(super) fn long_float(dice: &mut Dice) -> f64 {
    let any = dice.bits();
    let odd_nan = f64::from_bits(any | f64::INFINITY.to_bits() | 1);
    let decimal = f64::from(any as i16) / 100.0;
    *dice.pick(&[
        0.0,
        -0.0,
        1.0,
        -1.0,
        1e15,
        1e-5,
        9.3e18,
        1.9e19,
        5e-324,
        f64::MAX,
        f64::MIN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
        -f64::NAN,
        odd_nan,
        decimal,
        decimal,
        any as i64 as f64,
        f64::from_bits(any),
        f64::from_bits(any),
    ])
}

fn float(dice: &mut Dice) -> f32 {
    let any = dice.bits() as u32;
    let odd_nan = f32::from_bits(any | f32::INFINITY.to_bits() | 1);
    // Parsing its shortest digits as an f64 and then narrowing gives the wrong f32.
    let rounds_twice = f32::from_bits(0x15ae_43fd);
    let narrowed = long_float(dice) as f32;
    *dice.pick(&[f32::from_bits(any), odd_nan, rounds_twice, f32::MAX, 1e-45, narrowed, narrowed])
}

/// Text that looks like the syntax of one form or another.
pub(super) fn text(dice: &mut Dice) -> String {
    const PIECES: &[&str] = &[
        "lamp",
        "a",
        "7",
        " ",
        "\"",
        "\\",
        "\\x41",
        "'",
        "\n",
        "\r\n",
        "\t",
        "\u{1b}",
        "\u{7f}",
        "#",
        "@",
        "{",
        ")",
        ",",
        "-",
        "é",
        "e\u{301}",
        "灯",
        "💡",
        "\u{feff}",
        "\u{2028}",
        "\u{fffd}",
        "nan",
        "true",
        "none",
        "hex",
        "published",
        "external",
    ];
    (0..=dice.below(3)).map(|_| *dice.pick(PIECES)).collect()
}

fn bytes(dice: &mut Dice) -> Vec<u8> {
    match dice.below(6) {
        0 => Vec::new(),
        1 => (0..=dice.below(200)).map(|_| dice.bits() as u8).collect(),
        2 => [text(dice).as_bytes(), &[*dice.pick(&[0, 0x80, 0xc3, 0xff])], b"1"].concat(),
        _ => text(dice).into_bytes(),
    }
}
