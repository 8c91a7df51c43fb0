//! What an eye sees of each light point, or why it does not.

use glam::DVec3;
use rayon::prelude::*;

use super::fitting::Sight;
use super::lobe::Shown;
use super::{Eye, Failure, LightPoint, LightPoints, PointsError, State};
use crate::light::{Casting, Shadows};
use crate::scene::{Blocker, Blockers};
use crate::wording::Flag;

/// Looks at light points past whatever blocks light.
///
/// Levels of detail and states would hide each other's points, so the scene should be made
/// [`with_single_branches`](crate::scene::Options::with_single_branches).
pub struct Observer<'p> {
    pub(crate) points: &'p LightPoints<'p>,
    blockers: Option<Blockers>,
    near: f64,
}

/// One light point, from one eye.
#[derive(Clone, Copy, Debug)]
pub struct Sighting<'p> {
    /// The point.
    pub point: LightPoint<'p>,
    /// The first that applies.
    pub reason: Reason<'p>,
    /// Where it is at the time, and how far away.
    place: Option<(DVec3, f64)>,
    pub(crate) shown: Option<Shown>,
    /// The share of its light that passes the blockers.
    pub(crate) visible: Option<f64>,
    lux: Option<f64>,
}

/// Whether a light point is seen. The reasons are tried in this order.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Reason<'p> {
    /// It cannot be evaluated. [`LightPoint::cause`] says why.
    Invalid,
    /// It is switched off.
    Off,
    /// It flashes, and is dark at the time.
    BetweenFlashes,
    /// The eye is beyond its extinguishing range.
    OutOfRange,
    /// It shows nothing in the eye's direction.
    OutsideLobe,
    /// None of its light passes to the eye.
    #[non_exhaustive]
    Hidden {
        /// Of the primitives in the way, the nearest to the eye.
        by: Blocker<'p>,
    },
    /// It gives the eye fewer lux than the threshold.
    TooFaint,
    /// It is seen.
    Seen,
}

impl<'p> Observer<'p> {
    /// `shadows` says whether anything hides a point, and how near to one nothing does.
    ///
    /// # Errors
    /// If there are more blockers than the limit.
    pub fn new(points: &'p LightPoints<'p>, shadows: Shadows) -> Result<Self, PointsError> {
        let is_needed = shadows.casting != Casting::None && !points.is_empty();
        let blockers = is_needed.then(|| Blockers::new(points.scene)).transpose();
        let blockers = blockers.map_err(|past| PointsError::about(points.scene, past.into()))?;
        Ok(Self { points, blockers, near: shadows.near })
    }

    /// A sighting for each point, in their order. Each scene takes the eye in its own coordinates.
    ///
    /// # Errors
    /// If the eye is outside the frame of a scene, or has a number that it should not.
    pub fn look(&self, eye: &Eye) -> Result<Vec<Sighting<'p>>, PointsError> {
        let scene = self.points.scene;
        let places = self.place(eye).map_err(|failure| PointsError::about(scene, failure))?;
        let sight = |point: LightPoint<'p>| {
            self.sight(point, eye, places[scene.branch(point.fitting.path.branch).scene as usize])
        };
        let points: Vec<_> = self.points.iter().collect();
        Ok(points.into_par_iter().with_min_len(256).map(sight).collect())
    }

    /// One sentence for each thing that the sightings take for granted.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.points.warnings();
        warnings.extend(self.blockers.iter().flat_map(|it| it.warnings.clone()));
        if self.scenes().nth(1).is_some() {
            warnings.push(format!(
                "each scene takes the eye in its own coordinates; {} keeps one",
                Flag::Option("below")
            ));
        }
        warnings
    }

    /// One sentence for each place where geometry is missing, so that it hides nothing or its
    /// points are not listed.
    pub fn gaps(&self) -> Vec<String> {
        let of_blockers = self.blockers.iter().flat_map(|it| it.gaps.clone());
        self.points.scene.gaps().chain(of_blockers).collect()
    }

    /// A branch of each scene that has points.
    fn scenes(&self) -> impl Iterator<Item = u32> {
        let (scene, mut rest) = (self.points.scene, &self.points.fittings[..]);
        std::iter::from_fn(move || {
            let first = rest.first()?.path.branch;
            let is_with_first = |branch| scene.branch(branch).scene == scene.branch(first).scene;
            rest = &rest[rest.partition_point(|it| is_with_first(it.path.branch))..];
            Some(first)
        })
    }

    /// The eye in each scene. The points of one that has no frame are all invalid.
    fn place(&self, eye: &Eye) -> Result<Vec<DVec3>, Failure> {
        eye.check()?;
        let scene = self.points.scene;
        let mut places = vec![DVec3::ZERO; scene.roots().len()];
        for branch in self.scenes() {
            if let Ok(frame) = scene.frame(branch) {
                let outside = |it| Failure::Eye(eye.position(), scene.root(branch).to_string(), it);
                places[scene.branch(branch).scene as usize] =
                    frame.point_3d(eye.position()).map_err(outside)?;
            }
        }
        Ok(places)
    }

    fn sight(&self, point: LightPoint<'p>, eye: &Eye, from: DVec3) -> Sighting<'p> {
        let (fitting, scene) = (point.fitting, point.scene);
        let travel =
            fitting.conduct.as_ref().ok().zip(eye.when).map(|(it, when)| it.timing.travel(when));
        let position = point.position().map(|it| DVec3::from(it) + travel.unwrap_or_default());
        let place = position.map(|position| (position, position.distance(from)));
        let mut it = Sighting {
            point,
            reason: Reason::Invalid,
            place,
            shown: None,
            visible: None,
            lux: None,
        };
        let (Ok(conduct), Some((position, distance))) = (&fitting.conduct, place) else {
            return it;
        };

        it.reason = 'first: {
            if fitting.state() == State::Off {
                break 'first Reason::Off;
            } else if eye.when.is_some_and(|when| !conduct.timing.is_lit(when)) {
                break 'first Reason::BetweenFlashes;
            } else if distance > conduct.range || !distance.is_finite() {
                break 'first Reason::OutOfRange;
            }
            let frame =
                scene.frame(fitting.path.branch).ok().filter(|_| conduct.timing.spin != 0.0);
            let up = frame.map_or(DVec3::Z, |frame| frame.compass(position).axes.z_axis);
            let sight = Sight { eye: from, offset: from - position, up, when: eye.when };
            let shown = *it.shown.insert(fitting.shown(conduct, sight));
            if shown.glow.intensity <= 0.0 {
                break 'first Reason::OutsideLobe;
            }
            let visible = match self.passing(point, from, position) {
                Ok(share) => *it.visible.insert(share),
                Err(by) => break 'first Reason::Hidden { by },
            };
            it.lux =
                point.candela().map(|it| eye.lux(it * shown.glow.intensity, distance) * visible);
            match it.lux.zip(eye.least_lux()) {
                Some((lux, least)) if lux < least => Reason::TooFaint,
                _ => Reason::Seen,
            }
        };
        it
    }

    /// The share of light that passes from a point to the eye, or what stops it.
    fn passing(&self, point: LightPoint<'p>, eye: DVec3, at: DVec3) -> Result<f64, Blocker<'p>> {
        let (Some(blockers), Some(along)) = (&self.blockers, (at - eye).try_normalize()) else {
            return Ok(1.0);
        };
        let scene = point.scene.branch(point.fitting.path.branch).scene;
        let line = Blockers::line(eye, along, at.distance(eye), self.near);
        let nearest = |hit| blockers.nearest(scene, &line).unwrap_or(hit).blocker(point.scene);
        blockers.passing(scene, &line).map_err(nearest)
    }
}

impl Sighting<'_> {
    /// Whether the reason is [`Reason::Seen`].
    pub fn is_seen(&self) -> bool {
        matches!(self.reason, Reason::Seen)
    }

    /// Where the point is at the time, in the frame where distances are measured.
    pub fn position(&self) -> Option<[f64; 3]> {
        self.place.map(|(position, _)| position.into())
    }

    /// From the eye, in metres.
    pub fn distance(&self) -> Option<f64> {
        self.place.map(|(_, distance)| distance)
    }

    /// Red, green and blue, if it is seen.
    pub fn colour(&self) -> Option<[f64; 3]> {
        self.shown.filter(|_| self.is_seen()).map(|shown| shown.glow.rgb)
    }

    /// From 0 to 1, if it is seen.
    pub fn intensity(&self) -> Option<f64> {
        self.shown.filter(|_| self.is_seen()).map(|shown| shown.glow.intensity)
    }

    /// What it gives the eye, if it has candela and is seen or too faint.
    pub fn lux(&self) -> Option<f64> {
        self.lux
    }
}

impl Reason<'_> {
    /// Its name in reports, such as `outside-lobe`.
    pub fn name(&self) -> &'static str {
        match self {
            Reason::Invalid => "invalid",
            Reason::Off => "off",
            Reason::BetweenFlashes => "between-flashes",
            Reason::OutOfRange => "out-of-range",
            Reason::OutsideLobe => "outside-lobe",
            Reason::Hidden { .. } => "hidden",
            Reason::TooFaint => "too-faint",
            Reason::Seen => "seen",
        }
    }
}

impl std::fmt::Debug for Observer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Observer").field("near", &self.near).finish_non_exhaustive()
    }
}
