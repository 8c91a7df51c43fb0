//! Pieces of text for a person: safe strings, counts and numbers.

use std::fmt::{self, Display, Write as _};
use std::sync::OnceLock;

/// Shows a value with control and direction characters escaped, so that a file's text cannot
/// drive the terminal or forge a line.
pub(crate) struct Safe<T>(pub T);

impl<T: Display> Display for Safe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| {
            if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                write!(f, "{}", c.escape_default())
            } else {
                f.write_char(c)
            }
        })
    }
}

/// A value's first `most` characters, and `…` if it has more.
pub(crate) fn cut_short(value: impl Display, most: usize) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(most) {
        text.replace_range(end.., "…");
    }
    text
}

/// A whole number with thousands separated: `100,353`.
pub(crate) struct Grouped(pub usize);

impl Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = self.0.to_string();
        for at in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(at, ',');
        }
        f.pad(&digits)
    }
}

/// A number and a regular noun: `1 light`, `1,200 lights`.
pub(crate) struct Count(pub usize, pub &'static str);

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", Grouped(self.0), self.1, if self.0 == 1 { "" } else { "s" })
    }
}

/// A real to three decimals, without trailing zeros; with an exponent if that would hide it.
pub(crate) struct Rounded(pub f64);

impl Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            0.0..1e-9 => f.pad("0"),
            0.001..1e9 => {
                f.pad(format!("{:.3}", self.0).trim_end_matches('0').trim_end_matches('.'))
            }
            _ => f.pad(&format!("{:.1e}", self.0)),
        }
    }
}

/// A measured figure, to four digits or the nearest whole number.
#[cfg(feature = "cli")]
pub(crate) struct Significant(pub f64);

#[cfg(feature = "cli")]
impl Display for Significant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.pad("∞"),
            1e3..1e15 => Grouped(self.0.round() as usize).fmt(f),
            number => Rounded(format!("{number:.3e}").parse().unwrap_or(number)).fmt(f),
        }
    }
}

/// Something that the caller can set, for a message that advises it. The library calls it by its
/// own name, and the command line has it spelled as a flag.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flag<'a> {
    /// The name of a method of the options, such as `light_budget`, or its path if the caller may
    /// have no options in hand, such as `SaveOptions::replace`.
    Option(&'a str),
    /// The name of a limit, such as `block-bytes`.
    Limit(&'a str),
}

type Spelling = fn(Flag<'_>, &mut fmt::Formatter<'_>) -> fmt::Result;

static SPELLING: OnceLock<Spelling> = OnceLock::new();

impl Flag<'_> {
    /// Many messages are plain strings by the time that they are printed, so a program chooses its
    /// spelling before any is made.
    #[cfg(feature = "cli")]
    pub fn spell_with(spelling: Spelling) {
        SPELLING.get_or_init(|| spelling);
    }
}

impl Display for Flag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (SPELLING.get(), *self) {
            (Some(spelling), flag) => spelling(flag, f),
            (None, Flag::Option(path)) if path.contains("::") => write!(f, "`{path}`"),
            (None, Flag::Option(name)) => write!(f, "the option `{name}`"),
            (None, Flag::Limit(name)) => write!(f, "`set_limit({name:?}, N)`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(
            [7, 999, 1000, 100_353, 7_023_872].map(|n| Grouped(n).to_string()),
            ["7", "999", "1,000", "100,353", "7,023,872"]
        );
        assert_eq!(
            [-0.0, 20.0, 0.25, -3.14159e3, 4e-5, 3.4e38].map(|x| Rounded(x).to_string()),
            ["0", "20", "0.25", "-3141.59", "4.0e-5", "3.4e38"]
        );
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(Safe("é\x1b[2J\n\u{202e}").to_string(), r"é\u{1b}[2J\n\u{202e}");
    }
}
