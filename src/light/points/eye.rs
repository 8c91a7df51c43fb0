//! Where an observer is, when, and in what weather.

use std::io::Read;
use std::path::Path;

use super::{Failure, PointsError};
use crate::number_rows;

/// The least that an eye notices at night, in lux, by ICAO.
const NIGHT_THRESHOLD: f64 = 8e-7;

/// The share of light that is left at the meteorological optical range.
const AT_OPTICAL_RANGE: f64 = 0.05;

/// An observer of light points. By default no time is given and the air is clear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    position: [f64; 3],
    pub(crate) when: Option<f64>,
    pub(crate) visibility: Option<f64>,
    threshold: Option<f64>,
}

impl Eye {
    /// `position` is in the scene's own coordinates and units, such as longitude, latitude and
    /// height.
    pub fn new(position: [f64; 3]) -> Self {
        Self { position, when: None, visibility: None, threshold: None }
    }

    /// Reads a position from each line. `name` stands for the input in messages.
    ///
    /// Spaces, tabs or commas part the numbers. Blank lines and what follows a `#` are passed over.
    ///
    /// # Errors
    /// If a line is anything else, or there are more lines than the limit.
    pub fn read_all(input: impl Read, name: impl AsRef<Path>) -> Result<Vec<Self>, PointsError> {
        number_rows::read(input, "a position", |position| Ok(Self::new(position)))
            .map_err(|error| PointsError::new(name.as_ref(), error.into()))
    }

    /// Looks at this many seconds from the start. Without it, a light that flashes is taken as on,
    /// and one that turns as facing the eye.
    #[must_use]
    pub fn when(self, seconds: f64) -> Self {
        Self { when: Some(seconds), ..self }
    }

    /// Looks through air with this meteorological optical range, in metres.
    #[must_use]
    pub fn visibility(self, metres: f64) -> Self {
        Self { visibility: Some(metres), ..self }
    }

    /// Misses a light that gives it fewer lux than this. By default that is 8e-7 with a
    /// [visibility](Self::visibility), and nothing is too faint without one.
    #[must_use]
    pub fn threshold(self, lux: f64) -> Self {
        Self { threshold: Some(lux), ..self }
    }

    /// Where it is, as it was given.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    pub(crate) fn least_lux(&self) -> Option<f64> {
        self.threshold.or(self.visibility.map(|_| NIGHT_THRESHOLD))
    }

    /// Allard's law.
    pub(super) fn lux(&self, candela: f64, distance: f64) -> f64 {
        let air = self.visibility.map_or(1.0, |range| AT_OPTICAL_RANGE.powf(distance / range));
        // An eye on the point itself still gets a number.
        candela * air / distance.max(0.001).powi(2)
    }

    pub(super) fn check(&self) -> Result<(), Failure> {
        let is_positive = |number: Option<f64>| number.is_none_or(|it| it > 0.0);
        if !self.when.is_none_or(f64::is_finite) {
            Err(Failure::BadOption("Eye::when", "a number"))
        } else if !is_positive(self.visibility) {
            Err(Failure::BadOption("Eye::visibility", "a number above 0"))
        } else if !is_positive(self.threshold) {
            Err(Failure::BadOption("Eye::threshold", "a number above 0"))
        } else {
            Ok(())
        }
    }
}
