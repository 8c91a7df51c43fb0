//! The framing of records, and the big-endian fields in them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use glam::DVec3;
use nom::bytes::complete::take;
use nom::multi::fill;
use nom::number::complete::{be_f32, be_f64, be_i16, be_i32, be_u8, be_u16, be_u32};
use nom::{IResult, Parser};

use super::Checked;
use super::opcode::Opcode;

/// The opcode and the length, which every length and offset counts.
pub(super) const HEAD: usize = 4;

/// Some writers end a file with a pop in the other byte order.
const SWAPPED_POP: &[u8] = b"\x0b\x00\x04\x00";

type Parsed<'b, T> = IResult<&'b [u8], T, ()>;

/// The records of a file, each with its continuations.
pub(super) struct Records {
    /// The file, and after it a joined copy of each record that is continued.
    bytes: Vec<u8>,
    spans: Vec<Span>,
}

struct Span {
    opcode: Opcode,
    offset: usize,
    range: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Record<'f> {
    pub opcode: Opcode,
    /// Where it starts in its file.
    pub offset: usize,
    pub bytes: &'f [u8],
}

impl Records {
    pub fn frame(mut bytes: Vec<u8>) -> Checked<Self> {
        let (mut spans, mut joined, mut rest) = (Vec::<Span>::new(), Vec::new(), &bytes[..]);
        // Zeros after the last record are padding.
        while rest.iter().any(|&byte| byte != 0) {
            // So is the newline that some writers put after the tree.
            if rest.len() < HEAD && spans.last().is_some_and(|last| last.opcode == Opcode::POP) {
                break;
            }
            let offset = bytes.len() - rest.len();
            let (after, opcode) = record(rest, offset)?;
            let range = offset..bytes.len() - after.len();
            match spans.last_mut() {
                Some(last) if opcode == Opcode::CONTINUATION => {
                    if last.range.start < bytes.len() {
                        let start = bytes.len() + joined.len();
                        joined.extend(&bytes[last.range.clone()]);
                        last.range.start = start;
                    }
                    joined.extend(&bytes[range][HEAD..]);
                    last.range.end = bytes.len() + joined.len();
                }
                _ => spans.push(Span { opcode, offset, range }),
            }
            rest = after;
        }
        bytes.append(&mut joined);
        Ok(Self { bytes, spans })
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn get(&self, index: u32) -> Record<'_> {
        let Span { opcode, offset, ref range } = self.spans[index as usize];
        Record { opcode, offset, bytes: &self.bytes[range.clone()] }
    }
}

/// What follows the record that `input` starts with, and its opcode.
fn record(input: &[u8], offset: usize) -> Checked<(&[u8], Opcode)> {
    if input == SWAPPED_POP {
        return Ok((&[], Opcode::POP));
    }
    let cut = |_| format!("it ends within the head of the record at byte {offset}");
    let (body, (opcode, length)) = (u16::parse, u16::parse).parse(input).map_err(cut)?;
    let record = Record { opcode: Opcode(opcode), offset, bytes: input };
    let size = usize::from(length).checked_sub(HEAD);
    let size = size.ok_or_else(|| record.fault(format_args!("its length is {length}")))?;
    let taken: Parsed<'_, _> = take(size).parse(body);
    taken.map(|(rest, _)| (rest, record.opcode)).map_err(|_| {
        record.fault(format_args!(
            "it is {length} bytes long, and the file ends after {}",
            input.len()
        ))
    })
}

impl<'f> Record<'f> {
    /// `None` past its end. Records have grown with the revisions.
    pub fn get<T: Field>(self, offset: usize) -> Option<T> {
        T::parse(self.bytes.get(offset..)?).ok().map(|(_, value)| value)
    }

    /// Zero past its end.
    pub fn at<T: Field>(self, offset: usize) -> T {
        self.get(offset).unwrap_or_default()
    }

    /// A field that every revision has.
    pub fn need<T: Field>(self, offset: usize) -> Checked<T> {
        let short = || self.fault(format_args!("{} bytes are too few", self.bytes.len()));
        self.get(offset).ok_or_else(short)
    }

    /// A 32-bit real. One that is not finite counts as absent.
    pub fn real(self, offset: usize) -> f64 {
        self.get::<f32>(offset).filter(|it| it.is_finite()).unwrap_or(0.0).into()
    }

    /// Three of those.
    pub fn triple(self, offset: usize) -> DVec3 {
        [0, 4, 8].map(|step| self.real(offset + step)).into()
    }

    pub fn flags(self, offset: usize) -> Flags {
        Flags(self.at(offset))
    }

    /// It ends at a NUL, or after `most` bytes.
    pub fn text(self, offset: usize, most: usize) -> Cow<'f, str> {
        let field = self.bytes.get(offset..).unwrap_or_default();
        let mut words = field[..most.min(field.len())].split(|&byte| byte == 0);
        String::from_utf8_lossy(words.next().unwrap_or_default())
    }

    /// The same with its fields `bytes` further on, as where one kind of record repeats another's.
    pub fn shifted(self, bytes: usize) -> Self {
        Self { bytes: self.bytes.get(bytes..).unwrap_or_default(), ..self }
    }

    pub fn fault(self, cause: impl fmt::Display) -> String {
        format!("the {} at byte {}: {cause}", self.opcode, self.offset)
    }
}

/// Bit 0 is the most significant.
#[derive(Clone, Copy)]
pub(super) struct Flags(pub u32);

impl Flags {
    pub fn has(self, bit: u32) -> bool {
        self.0 << bit >> 31 == 1
    }
}

pub(super) trait Field: Copy + Default {
    fn parse(input: &[u8]) -> Parsed<'_, Self>;
}

macro_rules! numbers {
    ($($ty:ty: $parser:ident),*) => {$(
        impl Field for $ty {
            fn parse(input: &[u8]) -> Parsed<'_, Self> {
                $parser(input)
            }
        }
    )*};
}

numbers!(u8: be_u8, i16: be_i16, u16: be_u16, i32: be_i32, u32: be_u32, f32: be_f32, f64: be_f64);

impl<T: Field, const N: usize> Field for [T; N]
where
    Self: Default,
{
    fn parse(input: &[u8]) -> Parsed<'_, Self> {
        let mut values = Self::default();
        let (rest, ()) = fill(T::parse, &mut values).parse(input)?;
        Ok((rest, values))
    }
}
