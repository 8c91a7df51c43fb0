//! Text with the same count of numbers on each line, such as a list of points.
//!
//! Spaces, tabs or commas part the numbers. Blank lines and what follows a `#` are passed over.

use std::io::{self, BufRead, BufReader, Read};

use crate::limits::{self, PastLimit};
use crate::wording::{Count, cut_short};

/// No line of a few numbers is longer than this many bytes.
const LONGEST_LINE: u64 = 1 << 16;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RowsError {
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it has {0}")]
    TooLarge(#[from] PastLimit),
}

/// What `make` makes of each line of `N` numbers. `meaning` says what they should be.
pub(crate) fn read<T, const N: usize>(
    input: impl Read,
    meaning: &str,
    make: impl Fn([f64; N]) -> Result<T, String>,
) -> Result<Vec<T>, RowsError> {
    let input = encoding_rs_io::DecodeReaderBytes::new(input);
    let (mut input, mut bytes, mut rows) = (BufReader::new(input), Vec::new(), Vec::new());
    for number in 1.. {
        bytes.clear();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        limits::SAMPLES.admit(number)?;
        let line = String::from_utf8_lossy(&bytes);
        if line.trim_end().contains('\r') {
            let problem = "a carriage return alone ends it; save the file with LF or CRLF";
            return Err(RowsError::Line(number, problem.into()));
        }
        let line = line.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default();
        let row = match line.trim() {
            _ if bytes.len() as u64 == LONGEST_LINE => Err("it is too long to be a point".into()),
            "" => continue,
            line => numbers(line, meaning).and_then(&make),
        };
        rows.push(row.map_err(|problem| RowsError::Line(number, problem))?);
    }
    Ok(rows)
}

fn numbers<const N: usize>(line: &str, meaning: &str) -> Result<[f64; N], String> {
    // Spaces count only where there is no comma, so that `1,5 2,5 0,5` is not taken for six numbers.
    let words: Vec<_> = if line.contains(',') {
        line.split(',').map(str::trim).collect()
    } else {
        line.split_whitespace().collect()
    };
    let number = |word: &&str| {
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| {
            let word = cut_short(word, 40);
            format!("{word:?} is not a number; write {N}, with decimal points, between spaces or between commas")
        })
    };
    let numbers: Vec<_> = words.iter().map(number).collect::<Result<_, _>>()?;
    numbers
        .try_into()
        .map_err(|_| format!("it has {}, and needs {N}: {meaning}", Count(words.len(), "number")))
}

#[cfg(test)]
#[test]
fn lone_carriage_returns_are_named_even_after_a_comment() {
    let rows = |text: &str| read(text.as_bytes(), "a pair", |pair: [f64; 2]| Ok(pair));
    assert_eq!(rows("# a\r\n1 2\r\n").unwrap(), [[1.0, 2.0]]);
    assert!(rows("# a\r1 2\r").unwrap_err().to_string().contains("carriage return"));
}
