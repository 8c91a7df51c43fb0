//! Points at which illuminance is asked for, and the text that lists them.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::{Failure, MeterError};
use crate::limits;
use crate::wording::{Count, cut_short};

/// No line of six numbers is longer than this many bytes.
const LONGEST_LINE: u64 = 1 << 16;

/// A point, and the way that it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensor {
    pub(super) position: [f64; 3],
    /// `None` is up.
    pub(super) direction: Option<[f64; 3]>,
}

impl Sensor {
    /// `position` is in the scene's own coordinates and units, such as longitude, latitude and
    /// height. `direction` has any length but 0, and is in the tangent frame there: in a geodetic
    /// scene, east, north and up.
    pub fn new(position: [f64; 3], direction: [f64; 3]) -> Self {
        Self { position, direction: Some(direction) }
    }

    /// One that faces up, whichever axis that is in its scene.
    pub fn facing_up(position: [f64; 3]) -> Self {
        Self { position, direction: None }
    }

    /// Reads six numbers from each line, as Radiance's `rtrace` takes them: a position and a
    /// direction. `name` stands for the input in messages.
    ///
    /// Spaces, tabs or commas part the numbers. Blank lines and what follows a `#` are passed over.
    ///
    /// # Errors
    /// If a line is anything else, or there are more points than the limit.
    pub fn read_all(input: impl Read, name: impl AsRef<Path>) -> Result<Vec<Self>, MeterError> {
        let mut sensors = Vec::new();
        let read = read_rows(
            input,
            "a position and a direction",
            |[x, y, z, direction @ ..]: [f64; 6]| {
                sensors.push(Self::new([x, y, z], direction));
                if direction == [0.0; 3] { Err("its direction is 0, 0, 0".into()) } else { Ok(()) }
            },
        );
        read.map(|()| sensors).map_err(|failure| MeterError {
            path: name.as_ref().into(),
            failure: Box::new(failure),
        })
    }
}

/// Hands each line of `N` numbers to `take`. `meaning` says what they should be.
fn read_rows<const N: usize>(
    input: impl Read,
    meaning: &str,
    mut take: impl FnMut([f64; N]) -> Result<(), String>,
) -> Result<(), Failure> {
    let input = encoding_rs_io::DecodeReaderBytes::new(input);
    let (mut input, mut bytes) = (BufReader::new(input), Vec::new());
    for number in 1.. {
        bytes.clear();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        limits::SAMPLES.admit(number)?;
        let line = String::from_utf8_lossy(&bytes);
        let read = match line
            .trim_start_matches('\u{feff}')
            .split('#')
            .next()
            .unwrap_or_default()
            .trim()
        {
            _ if bytes.len() as u64 == LONGEST_LINE => Err("it is too long to be a point".into()),
            "" => Ok(()),
            line => numbers(line, meaning).and_then(&mut take),
        };
        read.map_err(|problem| Failure::Line(number, problem))?;
    }
    Ok(())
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
