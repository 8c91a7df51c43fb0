//! The view from straight above, and which part of it a map shows.

use glam::{DVec2, DVec3};

use super::legend::{HEADER_HEIGHT, KEY_HEIGHT};
use super::plan::{Plan, Projection};
use crate::render::View;
use crate::render::options::Checked;
use crate::space::Cause;
use crate::wording::{Flag, Rounded};

/// The space on each side of a whole scene, as a share of its longer side.
const MARGIN: f64 = 0.025;
/// In metres: the least that a map spans, so that a lone point has a scale.
const LEAST_SPAN: f64 = 0.001;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RegionError {
    #[error("a corner of {region} cannot be placed: {0}", region = Flag::Option("region"))]
    Unplaced(Cause),
    #[error(
        "seen from above, the map has no area that can be drawn; give {} two opposite corners",
        Flag::Option("region")
    )]
    NoArea,
    #[error("{} lies outside the scene, whose centre is at {centre}", Flag::Option("region"))]
    Outside { centre: String },
}

#[derive(Clone, Copy)]
pub(super) struct Overhead {
    pub metres_per_pixel: f64,
    /// The height in the view above which nothing is drawn.
    pub ceiling: f64,
    sheet: Sheet,
    centre: DVec2,
}

/// How the paper lies: the unit vector of the view that points to its right.
#[derive(Clone, Copy)]
struct Sheet(DVec2);

impl Sheet {
    /// Square to the scene's own grid if that is level, since scenes are laid out along it and
    /// regions are given in it. Otherwise north, or forward, is up.
    fn new(view: &View<'_>) -> Self {
        let frame = view.query.lighting.scene().frame(view.root).ok();
        let grid = frame.map(|frame| frame.tangent(view.origin));
        let level =
            grid.filter(|grid| view.compass.is_geographic && view.turned(grid.z_axis).z > 0.999);
        Self(level.map_or(DVec2::X, |grid| view.turned(grid.x_axis).truncate().normalize()))
    }

    /// In metres right and down.
    fn flatten(self, point: DVec3) -> DVec2 {
        DVec2::new(self.0.dot(point.truncate()), -self.0.perp_dot(point.truncate()))
    }

    fn bounds(self, points: impl IntoIterator<Item = DVec3>) -> [DVec2; 2] {
        let points = points.into_iter().map(|point| self.flatten(point));
        points.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], p| {
            [low.min(p), high.max(p)]
        })
    }
}

impl Overhead {
    /// Without a region, it shows the view's geometry and these points.
    pub fn plan(
        view: &View<'_>,
        options: &Checked,
        points: impl Iterator<Item = DVec3>,
    ) -> Result<(Plan, Self), RegionError> {
        let (sheet, size) = (Sheet::new(view), options.size);
        let geometry = view.patches.bounds(|it| sheet.flatten(view.local(it)).extend(0.0));
        let [low, high] = sheet.bounds(points);
        let scene = [low.min(geometry[0].truncate()), high.max(geometry[1].truncate())];
        let margin = (MARGIN * (scene[1] - scene[0]).max_element()).max(LEAST_SPAN);
        let frame = || view.query.lighting.scene().frame(view.root).map_err(RegionError::Unplaced);
        let [low, high] = match options.region {
            Some(region) => {
                let corners = match view.features.chart {
                    Some(degrees) => region.level().map(|corner| corner.extend(0.0) * degrees),
                    None => region.corners(frame()?, view.origin)?,
                };
                sheet.bounds(corners.map(|corner| view.local(corner)))
            }
            None => [scene[0] - margin, scene[1] + margin],
        };
        if !(LEAST_SPAN..f64::INFINITY).contains(&(high - low).min_element()) {
            return Err(RegionError::NoArea);
        }
        if low.cmpgt(scene[1]).any() || high.cmplt(scene[0]).any() {
            let [first, second, _] = match view.features.chart {
                Some(degrees) => (view.origin / degrees).into(),
                None => frame()?.coordinate(view.origin).unwrap_or(view.origin.into()),
            };
            return Err(RegionError::Outside {
                centre: format!("{},{}", Rounded(first), Rounded(second)),
            });
        }

        let (span, width) = (high - low, size.width);
        let height = match size.height {
            Some(height) => height - HEADER_HEIGHT - KEY_HEIGHT,
            None => (width as f64 * (span.y / span.x).clamp(0.2, 0.75)).round() as usize,
        };
        let metres_per_pixel = (span / DVec2::new(width as f64, height as f64)).max_element();
        let ceiling = view.bounds[0].z + options.cut.unwrap_or(f64::INFINITY);
        let overhead = Self { metres_per_pixel, ceiling, sheet, centre: low.midpoint(high) };
        Ok((Plan { width, height, projection: Projection::Overhead(overhead) }, overhead))
    }

    /// In pixels right and down from the middle of the plot.
    pub fn offset(&self, point: DVec3) -> DVec2 {
        (self.sheet.flatten(point) - self.centre) / self.metres_per_pixel
    }

    /// A direction of the view, as its parts right and down.
    pub fn across(&self, direction: DVec3) -> DVec2 {
        self.sheet.flatten(direction)
    }
}
