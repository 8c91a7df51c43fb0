//! The light map: the scene from above, as a PNG image.

mod canvas;
mod legend;
mod lux;
mod marker;
mod plan;
mod raster;
mod shade;

use std::io::{self, Write};

use self::canvas::Canvas;
use self::legend::Key;
use self::marker::Markers;
use self::plan::Plan;
pub(super) use self::plan::RegionError;
use self::shade::{Scale, Shader};
use super::options::{MapOptions, Mode};
use super::{Failure, View};
use crate::light::illuminance::Meter;

pub(super) struct Map(Canvas);

impl Map {
    pub fn new(view: &View<'_>, options: &MapOptions) -> Result<Self, Failure> {
        let plan = Plan::new(view, options)?;
        let shader = Shader::new(view);
        let painted = |scale| (shader.paint(plan, scale), Key::Light(scale));
        let (mut plot, key) = match options.mode {
            Mode::Colour => painted(Scale::Colour {
                exposure: options.exposure.unwrap_or_else(|| shader.exposure(plan)),
            }),
            Mode::Count => painted(Scale::Count),
            Mode::Lux => {
                let meter = Meter::new(view.query.lighting, &options.meter)
                    .map_err(|error| Failure::BadOption(error.cause()))?;
                let (plot, levels) = lux::paint(view, plan, &meter, options.top);
                (plot, Key::Lux(levels))
            }
        };
        let markers = Markers::new(view, plan);
        markers.draw(&mut plot);
        let header = legend::header(view, plan, options.cut);
        Ok(Self(header.above(plot).above(legend::key(plan, key, &markers))))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write_png(out)
    }
}
