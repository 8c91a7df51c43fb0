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
pub(crate) use self::plan::{Region, RegionError, Size};
use self::shade::{Scale, Shader};
use super::View;

/// What the colour of a surface stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    /// Its own colour under its lights. Without an exposure, one is chosen to suit the picture.
    Colour { exposure: Option<f64> },
    /// The number of lights that reach it.
    Count,
}

pub(crate) struct MapOptions {
    pub mode: Mode,
    pub size: Size,
    pub region: Option<Region>,
    /// Nothing is drawn that is more metres than this above the lowest point.
    pub cut: Option<f64>,
}

pub(crate) struct Map(Canvas);

impl Map {
    pub fn new(view: &View<'_>, options: &MapOptions) -> Result<Self, RegionError> {
        let plan = Plan::new(view, options)?;
        let shader = Shader::new(view);
        let scale = match options.mode {
            Mode::Colour { exposure } => {
                Scale::Colour { exposure: exposure.unwrap_or_else(|| shader.exposure(plan)) }
            }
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
