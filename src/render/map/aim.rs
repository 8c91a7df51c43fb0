//! Which way an eye looks and how much it takes in, where the options leave that open.

use glam::{DMat3, DVec2, DVec3};

use super::camera::Camera;
use super::legend::{HEADER_HEIGHT, KEY_HEIGHT};
use super::plan::{Plan, Projection};
use crate::render::options::{Perspective, Size};
use crate::render::{Failure, View};
use crate::wording::Flag;

/// The narrowest and the widest field of view that is chosen, in degrees.
const CHOSEN: [f64; 2] = [1.0, 90.0];
/// The share of the plot's width or height that the subject fills.
const FILL: f64 = 0.85;
/// How many of the seen points are tried as the middle of the picture, if they do not all fit.
const TRIES: usize = 64;

/// An eye in the view, and the shape of its plot.
struct Stand {
    eye: DVec3,
    /// East, north and up at the eye.
    compass: DMat3,
    /// The plot's height over its width.
    shape: f64,
}

/// A plan in perspective, with its angles in degrees.
pub(super) struct Aim {
    pub plan: Plan,
    /// Across the width.
    pub fov: f64,
    /// Clockwise from north, or from forward.
    pub heading: f64,
    /// Above the level.
    pub pitch: f64,
}

impl Aim {
    /// `seen` holds the light points that are seen, in the view.
    pub fn new(
        view: &View<'_>,
        options: &Perspective,
        size: Size,
        seen: &[DVec3],
    ) -> Result<Self, Failure> {
        let width = size.width;
        let height = size.height.map_or(width * 9 / 16, |it| it - HEADER_HEIGHT - KEY_HEIGHT);
        let (eye, compass) = placed(view, options.eye.position(), "eye")?;
        let stand = Stand { eye, compass, shape: height as f64 / width as f64 };

        let widest = half_width(options.fov.unwrap_or(CHOSEN[1]));
        let ahead = match options.look_at {
            Some(target) => (placed(view, target, "look_at")?.0 - eye).try_normalize(),
            None => stand.towards_most(seen, widest).or_else(|| Some(stand.towards_scene(view))),
        };
        let ahead = ahead.ok_or_else(|| {
            let [target, eye] = ["look_at", "eye"].map(Flag::Option);
            Failure::BadOption(format!("{target} must be another place than {eye}"))
        })?;
        let mut camera = Camera::new(eye, ahead, compass);
        let fov = options.fov.unwrap_or_else(|| stand.fitting_fov(&camera, view, seen));
        camera.focal_length = width as f64 / 2.0 / half_width(fov);

        let own = compass.transpose() * ahead;
        Ok(Self {
            plan: Plan { width, height, projection: Projection::Perspective(camera) },
            fov,
            heading: if own.truncate().length() < 1e-6 {
                0.0
            } else {
                own.x.atan2(own.y).to_degrees()
            },
            pitch: own.z.atan2(own.truncate().length()).to_degrees(),
        })
    }
}

/// A place in the scene's own coordinates, and the compass there, both in the view.
fn placed(view: &View<'_>, at: [f64; 3], option: &str) -> Result<(DVec3, DMat3), Failure> {
    let unplaced =
        |cause| Failure::BadOption(format!("{} cannot be placed: {cause}", Flag::Option(option)));
    let frame = view.query.lighting.scene().frame(view.root).map_err(unplaced)?;
    let point = frame.point_3d(at).map_err(unplaced)?;
    Ok((view.local(point), view.compass.axes.transpose() * frame.compass(point).axes))
}

/// Of the plot, at a focal length of 1.
fn half_width(fov: f64) -> f64 {
    (fov.to_radians() / 2.0).tan()
}

impl Stand {
    /// The half width of the least plot that holds a point.
    fn needed(&self, camera: &Camera, point: DVec3) -> f64 {
        let offset = camera.divided(point).abs();
        if camera.depth(point) > 0.0 { offset.x.max(offset.y / self.shape) } else { f64::INFINITY }
    }

    /// The way to the middle of as many points as a plot of that half width holds.
    fn towards_most(&self, points: &[DVec3], widest: f64) -> Option<DVec3> {
        let way = |point: &DVec3| (*point - self.eye).normalize_or_zero();
        let tried = points.iter().step_by(points.len().div_ceil(TRIES).max(1)).map(way);
        let cameras = tried.chain([points.iter().map(way).sum()]).filter_map(DVec3::try_normalize);
        let cameras = cameras.map(|ahead| Camera::new(self.eye, ahead, self.compass));
        let held = |camera: Camera, reach: f64| {
            points.iter().filter(move |&&point| self.needed(&camera, point) <= reach)
        };
        let centred = |camera: Camera, reach: f64| {
            let offsets = held(camera, reach).map(|&point| camera.divided(point).truncate());
            let angles = offsets.map(|offset| offset.map(f64::atan));
            let none = [DVec2::INFINITY, DVec2::NEG_INFINITY];
            let [low, high] = angles.fold(none, |[low, high], it| [low.min(it), high.max(it)]);
            let middle = camera.undivided(low.midpoint(high).map(f64::tan).extend(1.0));
            Some(Camera::new(self.eye, (middle - self.eye).try_normalize()?, self.compass))
        };
        let count = |camera: &Camera| held(*camera, widest).count();
        let best = cameras.max_by_key(count)?;
        let choices = [centred(best, widest), centred(best, f64::MAX)];
        choices.into_iter().flatten().max_by_key(count).map(|camera| camera.ahead_axis())
    }

    /// The way to the scene's centre. An eye in the midst of the scene looks level, not at its feet.
    fn towards_scene(&self, view: &View<'_>) -> DVec3 {
        let is_amid = self.eye.length() < view.bounds[0].distance(view.bounds[1]) / 4.0;
        let way = if is_amid { -self.eye.reject_from(self.compass.z_axis) } else { -self.eye };
        if way.length() > 1e-6 { way.normalize() } else { self.compass.y_axis }
    }

    /// One that holds the seen points that it can, or else the scene. It has two digits, so the one
    /// in the caption can be typed back.
    fn fitting_fov(&self, camera: &Camera, view: &View<'_>, seen: &[DVec3]) -> f64 {
        let needed = |point: &DVec3| self.needed(camera, *point);
        let of_points = seen.iter().map(needed).filter(|&it| it <= half_width(CHOSEN[1]));
        // A lone point in the middle says nothing of how much to show.
        let half = Some(of_points.fold(0.0, f64::max))
            .filter(|&it| it > 1e-9)
            .unwrap_or_else(|| view.patches.greatest(|point| needed(&view.local(point))).max(0.0));
        let fov = (2.0 * (half / FILL).atan().to_degrees()).clamp(CHOSEN[0], CHOSEN[1]);
        format!("{fov:.1e}").parse().unwrap_or(fov)
    }
}
