//! What many readings come to.

use super::Reading;

/// The readings of a [`Survey`](super::Survey), summed up. With no sample, every number is 0.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary<'l> {
    /// How many readings there are.
    pub samples: usize,
    /// That they stand for, in square metres. Sensors stand for none.
    pub area: f64,
    /// In lux. Each sample of a grid counts by its area, and each sensor alike.
    pub mean: f64,
    /// The mean of [`Reading::ambient`].
    pub ambient: f64,
    /// The first of the readings that have the least lux.
    pub least: Option<Reading<'l>>,
    /// The first of those that have the greatest.
    pub greatest: Option<Reading<'l>>,
    weight: f64,
}

impl<'l> Summary<'l> {
    /// The least lux.
    pub fn min(&self) -> f64 {
        self.least.map_or(0.0, |reading| reading.lux)
    }

    /// The greatest lux.
    pub fn max(&self) -> f64 {
        self.greatest.map_or(0.0, |reading| reading.lux)
    }

    /// Mean ÷ least, which is infinite if the least is 0.
    pub fn uniformity(&self) -> f64 {
        self.over_least(self.mean)
    }

    /// Greatest ÷ least, which is infinite if the least is 0.
    pub fn diversity(&self) -> f64 {
        self.over_least(self.max())
    }

    fn over_least(&self, lux: f64) -> f64 {
        if self.min() > 0.0 { lux / self.min() } else { f64::INFINITY }
    }

    pub(super) fn add(&mut self, reading: &Reading<'l>) {
        let weight = if reading.area() > 0.0 { reading.area() } else { 1.0 };
        self.samples += 1;
        self.area += reading.area();
        self.weight += weight;
        // A running mean is exact where the light is even, so a limit that is just met passes.
        self.mean += (reading.lux - self.mean) * (weight / self.weight);
        self.ambient += (reading.ambient - self.ambient) * (weight / self.weight);
        self.least = self.least.filter(|it| it.lux <= reading.lux).or(Some(*reading));
        self.greatest = self.greatest.filter(|it| it.lux >= reading.lux).or(Some(*reading));
    }
}
