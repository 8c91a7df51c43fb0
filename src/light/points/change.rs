//! What changes for an eye that follows a path.

use super::{Eye, Observer, PointsError, Sighting};
use crate::limits;

/// One light point, at the first eye of a path that sees it differently.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Change<'p> {
    /// The index of that eye.
    pub step: usize,
    /// What happened.
    pub event: Event,
    /// The point from there.
    pub sighting: Sighting<'p>,
    /// Its colour from the eye before, if it was seen.
    pub before: Option<[f64; 3]>,
}

/// The kinds of [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// It is seen, and was not. All that the first eye sees appears there.
    Appears,
    /// It was seen, and is not.
    Disappears,
    /// It passed between its primary colour, its secondary one and a mix of the two. A mix that
    /// only shifts is no change.
    ChangesColour,
}

impl<'p> Observer<'p> {
    /// The changes along a path, in its order and then in the points'. Nothing between two eyes is
    /// looked at.
    ///
    /// # Errors
    /// As for [`Self::look`], and if there would be more sightings or changes than the limit.
    pub fn along(&self, path: &[Eye]) -> Result<Vec<Change<'p>>, PointsError> {
        let too_large =
            |past: limits::PastLimit| PointsError::about(self.points.scene, past.into());
        limits::SIGHTINGS.admit(path.len().saturating_mul(self.points.len())).map_err(too_large)?;
        let (mut changes, mut last) = (Vec::new(), vec![None; self.points.len()]);
        for (step, eye) in path.iter().enumerate() {
            for (sighting, last) in self.look(eye)?.into_iter().zip(&mut last) {
                let now = sighting.colour().zip(sighting.shown.map(|it| it.band));
                let before = std::mem::replace(last, now);
                let event = match (before, now) {
                    (None, Some(_)) => Event::Appears,
                    (Some(_), None) => Event::Disappears,
                    (Some(a), Some(b)) if a.0 != b.0 && a.1 != b.1 => Event::ChangesColour,
                    _ => continue,
                };
                changes.push(Change { step, event, sighting, before: before.map(|it| it.0) });
            }
            limits::PATH_CHANGES.admit(changes.len()).map_err(too_large)?;
        }
        Ok(changes)
    }
}

impl Event {
    /// Its name in reports, such as `changes-colour`.
    pub fn name(self) -> &'static str {
        match self {
            Event::Appears => "appears",
            Event::Disappears => "disappears",
            Event::ChangesColour => "changes-colour",
        }
    }
}
