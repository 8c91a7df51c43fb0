//! The light map: the scene from above, as a PNG image.

mod canvas;
mod legend;
mod marker;
mod plan;
mod raster;
mod shade;

use std::io::{self, Write};

use self::canvas::Canvas;
use self::marker::Markers;
use self::plan::Plan;
pub(super) use self::plan::RegionError;
use self::shade::{Scale, Shader};
use super::View;
use super::options::{MapOptions, Mode};

pub(super) struct Map(Canvas);

impl Map {
    pub fn new(view: &View<'_>, options: &MapOptions) -> Result<Self, RegionError> {
        let plan = Plan::new(view, options)?;
        let shader = Shader::new(view);
        let scale = match options.mode {
            Mode::Colour => Scale::Colour {
                exposure: options.exposure.unwrap_or_else(|| shader.exposure(plan)),
            },
            Mode::Count => Scale::Count,
        };
        let (mut plot, markers) = (shader.paint(plan, scale), Markers::new(view, plan));
        markers.draw(&mut plot);
        let header = legend::header(view, plan, options.cut);
        Ok(Self(header.above(plot).above(legend::key(plan, scale, &markers))))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write_png(out)
    }
}
