//! Light points: geometry that looks luminous and lights nothing, and what an eye sees of it.
//!
//! ```
//! use sedris::light::Shadows;
//! use sedris::light::points::{Eye, LightPoints, Observer};
//! use sedris::scene::{Options, Scene};
//!
//! let document = sedris::open("transmittals/approach.drm")?;
//! let scene = Scene::new(&document, &Options::default().with_single_branches())?;
//! let points = LightPoints::new(&scene)?;
//! let observer = Observer::new(&points, Shadows::default())?;
//! let sightings = observer.look(&Eye::new([-3000.0, 0.0, 174.0]).visibility(5000.0))?;
//! for sighting in &sightings {
//!     println!("{}: {}", sighting.point.primitive().id(), sighting.reason.name());
//! }
//! # assert!(sightings.iter().any(|it| it.is_seen()) && sightings.len() == points.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod error;
mod eye;
mod fitting;
mod lobe;
mod observer;
mod places;
mod timing;

use std::fmt;

use rayon::prelude::*;

pub use self::change::{Change, Event};
use self::error::Failure;
pub use self::error::PointsError;
pub use self::eye::Eye;
pub(crate) use self::fitting::Fitting;
pub(crate) use self::lobe::{Colouring, Form, Lobe};
pub use self::observer::{Observer, Reason, Sighting};
use super::State;
use crate::graph::{LightRenderingProperties, Object};
pub use crate::scene::Glow;
use crate::scene::{Path, PlacedPrimitive, Scene};
use crate::schema::Class;
use crate::space::Cause;
use crate::{limits, parallel};

/// The light points of a scene, in depth-first order.
pub struct LightPoints<'s> {
    pub(crate) scene: &'s Scene<'s>,
    pub(crate) fittings: Vec<Fitting<'s>>,
}

/// One light point, on one path to its primitive.
#[derive(Clone, Copy)]
pub struct LightPoint<'p> {
    pub(crate) scene: &'p Scene<'p>,
    pub(crate) fitting: &'p Fitting<'p>,
    index: usize,
}

impl<'s> LightPoints<'s> {
    /// Finds and places them. That costs nothing in a file without Light Rendering Properties.
    ///
    /// # Errors
    /// If there are more than the limit.
    pub fn new(scene: &'s Scene<'s>) -> Result<Self, PointsError> {
        Self::among(scene, |_| true)
    }

    pub(crate) fn among(
        scene: &'s Scene<'s>,
        is_wanted: impl Fn(Path<'s>) -> bool + Sync,
    ) -> Result<Self, PointsError> {
        let has_any = scene.transmittal().classes().contains(Class::LightRenderingProperties);
        let (mut paths, mut count) = (Vec::new(), 0);
        parallel::ranges_in_order(
            if has_any { scene.row_count() } else { 0 },
            1 << 14,
            |rows| {
                scene.rows(rows).filter(|&it| scene.is_light_point(it) && is_wanted(it)).collect()
            },
            |found: Vec<_>| {
                count += found.iter().map(|it| places::count(it.primitive).max(1)).sum::<usize>();
                paths.extend(found);
                limits::LIGHT_POINTS.admit(count)
            },
        )
        .map_err(|past| PointsError::about(scene, past.into()))?;
        let fitting =
            |path: Path<'s>| Fitting::new(scene, path, scene.placement(path.branch).space());
        let fittings = paths.into_par_iter().with_min_len(256).filter_map(fitting).collect();
        Ok(Self { scene, fittings })
    }

    /// Each of them, on or not.
    pub fn iter(&self) -> impl Iterator<Item = LightPoint<'_>> {
        self.fittings.iter().flat_map(|fitting| {
            (0..fitting.count).map(|index| LightPoint { scene: self.scene, fitting, index })
        })
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.fittings.iter().map(|fitting| fitting.count).sum()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// One sentence for each primitive whose points are invalid, and one if a stored field stands
    /// in for a control link.
    pub fn warnings(&self) -> Vec<String> {
        let invalid: indexmap::IndexSet<_> =
            self.fittings.iter().filter_map(|it| Some((it.path.primitive, it.cause()?))).collect();
        let assumed = self.iter().find(|it| it.is_assumed()).map(|first| {
            let switch = first.switch().map(|it| format!(" ({it})")).unwrap_or_default();
            format!(
                "the control link of {}{switch} has no known value, so its stored fields decide; {} gives Variables one",
                first.primitive(),
                crate::wording::Flag::Option("set")
            )
        });
        let sentence = |(it, cause)| format!("{it} is an invalid light point: {cause}");
        invalid.into_iter().map(sentence).chain(assumed).collect()
    }
}

impl<'p> LightPoint<'p> {
    pub(crate) fn switch(&self) -> Option<super::Switch> {
        let expression = self.properties()?.control_link()?.active_expression()?;
        Some(super::Switch::of(expression, self.scene, self.fitting.path.branch))
    }

    /// The Primitive Geometry that it is a point of.
    pub fn primitive(&self) -> Object<'p> {
        self.fitting.path.primitive
    }

    /// That primitive on its path, with its classification and attributes.
    pub fn placed(&self) -> PlacedPrimitive<'p> {
        PlacedPrimitive::new(self.scene, self.fitting.path)
    }

    /// The Geometry Model Instances on its path, outermost first.
    pub fn via(&self) -> Vec<Object<'p>> {
        self.scene.via(self.fitting.path.branch)
    }

    /// Its number among its primitive's points, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Where it is before it moves, in the frame where distances are measured. `None` if it cannot
    /// be placed.
    pub fn position(&self) -> Option<[f64; 3]> {
        self.fitting.places.get(self.index).map(|&place| place.into())
    }

    /// Its own or inherited properties, unless they are damaged.
    pub fn properties(&self) -> Option<LightRenderingProperties<'p>> {
        LightRenderingProperties::new(self.fitting.properties)
    }

    /// Its primary colour.
    pub fn primary(&self) -> Glow {
        self.fitting.primary
    }

    /// Its secondary colour.
    pub fn secondary(&self) -> Option<Glow> {
        self.fitting.secondary
    }

    /// Whether it is switched on. A point that is only for other sensors than the eye is off.
    pub fn state(&self) -> State {
        self.fitting.state()
    }

    /// Why it is [`State::Invalid`].
    pub fn cause(&self) -> Option<&'p Cause> {
        self.fitting.cause()
    }

    /// Whether a stored field stands in for a control link whose value is unknown.
    pub fn is_assumed(&self) -> bool {
        self.fitting.is_assumed
    }

    /// At an intensity of 1, with its control link applied. `None` if it states none.
    pub fn candela(&self) -> Option<f64> {
        Some(self.fitting.candela).filter(|candela| candela.is_finite() && *candela > 0.0)
    }
}

impl fmt::Debug for LightPoints<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Debug for LightPoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LightPoint").field(&self.placed()).field(&self.index).finish()
    }
}
