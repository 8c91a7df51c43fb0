//! Points at which illuminance is asked for, and the text that lists them.

use std::io::Read;
use std::path::Path;

use super::MeterError;
use crate::number_rows;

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
        let sensor = |[x, y, z, direction @ ..]: [f64; 6]| match direction {
            [0.0, 0.0, 0.0] => Err("its direction is 0, 0, 0".into()),
            _ => Ok(Self::new([x, y, z], direction)),
        };
        number_rows::read(input, "a position and a direction", sensor).map_err(|error| MeterError {
            path: name.as_ref().into(),
            failure: Box::new(error.into()),
        })
    }
}
