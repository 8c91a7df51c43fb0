//! The light map: the scene from above or from an eye, as a PNG image.

mod aim;
mod camera;
mod canvas;
mod legend;
mod lux;
mod marker;
mod overhead;
mod plan;
mod points;
mod raster;
mod relief;
mod shade;
mod shown;
mod sight;
mod sketch;

use std::io::{self, Write};

use self::aim::Aim;
use self::canvas::Canvas;
use self::legend::{Key, Overlay};
use self::marker::Markers;
use self::overhead::Overhead;
pub(super) use self::overhead::RegionError;
use self::plan::Plan;
use self::points::Squares;
use self::shade::{Scale, Shader};
use self::shown::Shown;
use self::sight::Sight;
use super::options::{Checked, Mode, Perspective};
use super::{Failure, Picture, View};
use crate::light::illuminance::{self, Meter};
use crate::light::points::{LightPoints, Observer};

/// The share of the usual exposure that surfaces get behind light points, so that those stand out.
const BACKDROP: f64 = 0.1;

pub(super) struct Map(Canvas);

impl Map {
    /// It adds to `picture` what the light points take for granted or lack.
    pub fn new(view: &View<'_>, options: &Checked, picture: &mut Picture) -> Result<Self, Failure> {
        let (lighting, filter) = (view.query.lighting, &view.query.filter);
        let scene = lighting.scene();
        let points = LightPoints::among(scene, |path| {
            scene.first_branch(path.branch) == view.root && filter.wants_path(path)
        })?;
        let Some(perspective) = &options.perspective else {
            picture.note(points.warnings(), Vec::new());
            picture.note(view.features.warnings.clone(), view.features.gaps.clone());
            return Self::from_above(view, options, &points, picture);
        };
        let observer = Observer::new(&points, lighting.shadows().unwrap_or_default())?;
        picture.note(observer.warnings(), observer.gaps());
        let sight = Sight::new(view, &observer.look(&perspective.eye)?);
        Self::from_eye(view, options, perspective, &sight, picture)
    }

    fn from_above(
        view: &View<'_>,
        options: &Checked,
        points: &LightPoints<'_>,
        picture: &mut Picture,
    ) -> Result<Self, Failure> {
        let positions =
            points.iter().filter_map(|point| Some(view.local(point.position()?.into())));
        let features = view.features.points().map(|point| view.local(point));
        let (plan, overhead) = Overhead::plan(view, options, positions.chain(features))?;
        let (mut plot, key) = surfaces(view, plan, options, 1.0, picture)?;
        let (squares, markers) =
            (Squares::new(view, plan, points), Markers::new(view, plan, &overhead));
        let features = sketch::draw(view, plan, &mut plot);
        squares.draw(&mut plot);
        markers.draw(&mut plot);
        let header = legend::map_header(view, plan.width, &overhead, options.cut);
        let key = legend::key(
            plan,
            (!view.patches.placed.is_empty()).then_some(key),
            Overlay::Marks(&markers, &squares, features),
        );
        Ok(Self(header.above(plot).above(key)))
    }

    fn from_eye(
        view: &View<'_>,
        options: &Checked,
        perspective: &Perspective,
        sight: &Sight,
        picture: &mut Picture,
    ) -> Result<Self, Failure> {
        let aim = Aim::new(view, perspective, options.size, &sight.places)?;
        let brightness = if sight.count() > 0 { BACKDROP } else { 1.0 };
        let (mut plot, key) = surfaces(view, aim.plan, options, brightness, picture)?;
        let drawn = sight.draw(&mut plot, aim.plan);
        let header = legend::eye_header(view, &perspective.eye, &aim);
        let key = legend::key(aim.plan, Some(key), Overlay::Sight { sight, drawn });
        Ok(Self(header.above(plot).above(key)))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write_png(out)
    }
}

fn surfaces(
    view: &View<'_>,
    plan: Plan,
    options: &Checked,
    brightness: f64,
    picture: &mut Picture,
) -> Result<(Canvas, Key), Failure> {
    let shown = &Shown::new(view, plan)?;
    picture.note(shown.coats.warnings.iter().cloned().collect(), Vec::new());
    let shader = Shader::new(shown);
    let painted = |scale| (shader.paint(plan, scale), Key::Light(scale));
    Ok(match options.mode {
        Mode::Colour if view.lights().is_empty() => painted(Scale::Own {
            brightness: options.exposure.unwrap_or(brightness.sqrt()),
            heights: shader.relief.as_ref().and_then(|it| it.heights),
        }),
        Mode::Colour => painted(Scale::Colour {
            exposure: options.exposure.unwrap_or_else(|| shader.exposure(plan, brightness)),
        }),
        Mode::Count => painted(Scale::Count),
        Mode::Lux => {
            let scale = options.lux.into_iter().fold(Default::default(), illuminance::Options::lux);
            let meter = Meter::new(view.query.lighting, &scale)
                .map_err(|error| Failure::BadOption(error.cause()))?;
            let (plot, levels) = lux::paint(shown, plan, &meter, options.top);
            (plot, Key::Lux(levels))
        }
    })
}
