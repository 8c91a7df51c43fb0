//! `sedris view`.

use std::path::PathBuf;

use super::eye::EyeArguments;
use super::links::LinkArguments;
use super::numbers::{self, Region, finite, metres};
use super::scene::SceneArguments;
use super::shadows::ShadowArguments;
use super::{Outcome, Status, output, progress};
use crate::light::Lighting;
use crate::render::{self, Mode, Options, Size};

const EXAMPLES: &str = "\
Examples:
  sedris view transmittals/airfield.stf --set night=true --set runway_lights=true -o airfield.png
  sedris view transmittals/street.drm --mode count --size 1920x1080 -o street.png
  sedris view transmittals/apron.drm --mode lux -o apron.png
  sedris view transmittals/approach.drm --eye=-1200,0,80 -o approach.png
  sedris view transmittals/street.drm -o street.html";

/// Show the light, as a map from above, from an eye, or as an interactive page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal
    file: PathBuf,
    /// The picture to write or replace: NAME.png for a map, NAME.html for a page
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// Only primitives below this aggregate, model instance or Environment Root
    #[arg(long, value_name = "ID")]
    below: Option<String>,
    /// Only primitives that stand for this, or are part of what does, such as RUNWAY
    #[arg(long, value_name = "LABEL")]
    classification: Option<String>,
    #[command(flatten)]
    links: LinkArguments,
    #[command(flatten)]
    shadows: ShadowArguments,
    #[command(flatten)]
    scene: SceneArguments,
    #[command(flatten)]
    map: MapArguments,
    #[command(flatten)]
    eye: EyeArguments,
    /// Turn the eye towards this place [default: the light points that it sees, or the scene]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::coordinate)]
    #[arg(allow_hyphen_values = true)]
    look_at: Option<[f64; 3]>,
    /// The eye's field of view across the picture [default: to hold what it looks at]
    #[arg(long, value_name = "DEGREES", value_parser = numbers::number)]
    #[arg(allow_negative_numbers = true)]
    fov: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
struct MapArguments {
    /// What the colour of a surface stands for [default: colour]
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Shown>,
    /// Multiply the light by this, so that pictures can be compared [default: to suit the picture]
    #[arg(long, value_name = "FACTOR", value_parser = exposure, allow_negative_numbers = true)]
    exposure: Option<f64>,
    /// A PNG's size in pixels; a width alone takes the scene's shape [default: 1280]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Show what lies between two corners, in the scene's own coordinates; each may have a Z
    #[arg(long, value_name = "X,Y,X,Y", value_parser = numbers::region, allow_hyphen_values = true)]
    region: Option<Region>,
    /// Look under roofs: draw nothing more than this many metres above the lowest point
    #[arg(long, value_name = "M", value_parser = metres, allow_negative_numbers = true)]
    cut: Option<f64>,
    /// With --mode lux, the lux that a light's factor of 1 stands for [default: as imported, or 1]
    #[arg(long, value_parser = numbers::positive)]
    lux: Option<f64>,
    /// With --mode lux, where the highest band starts, so that pictures can be compared
    #[arg(long, value_name = "LUX", value_parser = numbers::positive)]
    top: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shown {
    /// Its own colour under its lights
    #[value(alias = "color")]
    Colour,
    /// The number of lights that reach it
    Count,
    /// Its illuminance, in false colours with contour lines and shadows
    Lux,
}

impl Arguments {
    fn options(&self) -> Options {
        let MapArguments { mode, exposure, size, region, cut, lux, top } = self.map;
        let options = self.below.iter().fold(Options::default(), Options::below);
        let options = self.classification.iter().fold(options, Options::classification);
        let options = mode.iter().fold(options, |options, mode| match mode {
            Shown::Colour => options.mode(Mode::Colour),
            Shown::Count => options.mode(Mode::Count),
            Shown::Lux => options.mode(Mode::Lux),
        });
        let options = exposure.into_iter().fold(options, Options::exposure);
        let options = size.iter().fold(options, |options, size| match size.height {
            Some(height) => options.size(size.width, height),
            None => options.width(size.width),
        });
        let options = region.into_iter().fold(options, |options, region| match region {
            Region::Flat(corners) => options.region(corners),
            Region::Solid(corners) => options.region_3d(corners),
        });
        let options = lux.into_iter().fold(options, Options::lux);
        let options = top.into_iter().fold(options, Options::top);
        let options = self.eye.given().into_iter().fold(options, Options::eye);
        let options = self.look_at.into_iter().fold(options, Options::look_at);
        let options = self.fov.into_iter().fold(options, Options::fov);
        cut.into_iter().fold(options, Options::cut)
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let Arguments { file, output: out, .. } = arguments;
    let draw = match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => render::map,
        Some("html" | "htm") => render::page,
        _ => return Err(format!("{}: the name must end in .png or .html", out.display()).into()),
    };
    let document = arguments.links.open(file)?;
    let is_lux = matches!(arguments.map.mode, Some(Shown::Lux));
    let shadows = arguments.shadows.given().or(is_lux.then(Default::default));
    let lighting = if shadows.is_none() && arguments.eye.given().is_some() {
        progress::phase("placing the lights of", file);
        Lighting::new(&document, &arguments.scene.options().terrain().with_single_branches())
            .map_err(|error| format!("{}: {error}", file.display()))?
    } else {
        arguments.scene.lighting(&document, shadows, true)?
    };
    progress::phase("drawing", out);
    let picture = draw(&lighting, &arguments.options()).inspect_err(|error| {
        output::some(file, error.gaps(), output::error);
    })?;
    picture.save(out)?;

    output::some(file, picture.warnings(), output::warning);
    Ok(match output::some(file, picture.gaps(), output::error) {
        0 => Status::Done,
        _ => Status::Incomplete,
    })
}

fn exposure(argument: &str) -> Result<f64, &'static str> {
    finite(argument).filter(|&factor| factor > 0.0).ok_or("write a number above 0, such as 2.5")
}
