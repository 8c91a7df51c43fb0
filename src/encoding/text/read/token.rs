//! The smallest pieces of the syntax: gaps, words, names and quoted text.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{anychar, char};
use nom::combinator::map_opt;
use nom::sequence::{delimited, preceded};
use nom::{Offset, Parser};

use super::error::{Parsed, expected, fail};

/// Splits off the leading bytes that satisfy `belongs`. Such runs always end at an ASCII character,
/// so this avoids the UTF-8 decoding that nom's `take_while` does.
#[inline]
pub(super) fn run(input: &str, belongs: impl Fn(u8) -> bool) -> (&str, &str) {
    let length = input.bytes().position(|byte| !belongs(byte)).unwrap_or(input.len());
    let (run, rest) = input.split_at(length);
    (rest, run)
}

/// The part of `input` that comes before `rest`.
#[inline]
pub(super) fn until<'t>(input: &'t str, rest: &str) -> &'t str {
    &input[..input.offset(rest)]
}

/// Skips spaces within a line.
#[inline]
pub(super) fn blank(input: &str) -> &str {
    run(input, |byte| matches!(byte, b' ' | b'\t')).0
}

/// Skips spaces, line ends and comments.
#[inline]
pub(super) fn gap(mut input: &str) -> &str {
    loop {
        input = run(input, |byte| byte.is_ascii_whitespace()).0;
        if !input.starts_with('#') {
            return input;
        }
        input = run(input, |byte| !matches!(byte, b'\r' | b'\n')).0;
    }
}

pub(super) fn is_line_end(input: &str) -> bool {
    matches!(input.as_bytes().first(), None | Some(b'\r' | b'\n' | b'#'))
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A number, label or field name, which may be empty.
#[inline]
pub(super) fn word(input: &str) -> (&str, &str) {
    run(input, |byte| is_letter(byte) || matches!(byte, b'.' | b'-' | b'+'))
}

/// What follows `keyword`, if `input` starts with that word in any letter case.
#[inline]
pub(super) fn keyword<'t>(keyword: &str, input: &'t str) -> Option<&'t str> {
    let (start, rest) = input.split_at_checked(keyword.len())?;
    (start.eq_ignore_ascii_case(keyword) && word(rest).1.is_empty()).then(|| blank(rest))
}

/// One character that has to come next, on this line or a later one.
pub(super) fn symbol(symbol: char, input: &str) -> Parsed<'_, ()> {
    match gap(input).strip_prefix(symbol) {
        Some(rest) => Ok((rest, ())),
        None => expected(&format!("`{symbol}`"), blank(input)),
    }
}

/// The words up to `published`, the end of the line or a symbol.
pub(super) fn class_name(input: &str) -> (&str, &str) {
    let (mut rest, mut next) = (input, input);
    loop {
        let (after, word) = run(next, |byte| is_letter(byte) || byte == b'-');
        if word.is_empty() || word.starts_with('-') || word.eq_ignore_ascii_case("published") {
            return (rest, until(input, rest));
        }
        (rest, next) = (after, blank(after));
    }
}

/// `@name`, which is returned without its `@`.
pub(super) fn name(input: &str) -> Parsed<'_, &str> {
    let (after, _) = char('@')(input)?;
    let (rest, name) = run(after, |byte| is_letter(byte) || byte == b'-');
    if !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        return fail(until(input, rest), "a name starts with a letter or `_`, right after the `@`");
    }
    Ok((rest, name))
}

/// Text in quotes, as the bytes that it stands for.
pub(super) fn quoted(input: &str) -> Parsed<'_, Vec<u8>> {
    let Some(mut rest) = input.strip_prefix('"') else { return expected("text in quotes", input) };
    let mut bytes = Vec::new();
    loop {
        let (next, plain) = run(rest, |byte| !matches!(byte, b'"' | b'\\' | b'\r' | b'\n'));
        bytes.extend_from_slice(plain.as_bytes());
        rest = match next.as_bytes().first() {
            Some(b'"') => return Ok((&next[1..], bytes)),
            Some(b'\\') => escape(next, &mut bytes)?.0,
            _ => return fail(until(input, next), "this text has no closing `\"` on its line"),
        };
    }
}

/// Text in quotes that has to be UTF-8.
pub(super) fn string(input: &str) -> Parsed<'_, String> {
    let (rest, bytes) = quoted(input)?;
    match String::from_utf8(bytes) {
        Ok(string) => Ok((rest, string)),
        Err(_) => fail(until(input, rest), "a URN or label must be UTF-8"),
    }
}

fn escape<'t>(input: &'t str, out: &mut Vec<u8>) -> Parsed<'t, ()> {
    let hex = |least, most| {
        let digits = take_while_m_n(least, most, |digit: char| digit.is_ascii_hexdigit());
        map_opt(digits, |digits| u32::from_str_radix(digits, 16).ok())
    };
    let simple = map_opt(anychar, |letter| match letter {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        '0' => Some('\0'),
        '\\' | '"' | '\'' => Some(letter),
        _ => None,
    });
    let unicode = map_opt(delimited(tag("u{"), hex(1, 6), char('}')), char::from_u32);
    let character = alt((simple, unicode)).map(|character| character.to_string().into_bytes());
    let byte = preceded(char('x'), hex(2, 2)).map(|byte| vec![byte as u8]);
    let parsed: Parsed<_> = alt((character, byte)).parse(&input[1..]);
    let Ok((rest, bytes)) = parsed else {
        let place = &input[..input.ceil_char_boundary(2)];
        return fail(place, r#"the escapes are \\, \", \n, \r, \t, \0, \xNN and \u{N}"#);
    };
    out.extend(bytes);
    Ok((rest, ()))
}

/// The first word, quoted text or character, however damaged the text is. An unclosed quote is a
/// character, so that it does not hide the brackets after it.
pub(super) fn first(input: &str) -> &str {
    let mut is_escaped = false;
    let mut ends = |byte: u8| {
        let ends = matches!(byte, b'\r' | b'\n') || (byte == b'"' && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    };
    let length = match input.as_bytes() {
        [b'"', text @ ..] => match text.iter().position(|&byte| ends(byte)) {
            Some(end) if text[end] == b'"' => end + 2,
            _ => 1,
        },
        [b'\\', b'"', ..] => 2,
        [b'@', ..] => 1 + word(&input[1..]).1.len(),
        _ => word(input).1.len().max(1),
    };
    &input[..input.ceil_char_boundary(length)]
}
