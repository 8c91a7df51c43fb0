//! `sedris view`.

use std::fmt::Display;
use std::path::PathBuf;

use super::links::LinkArguments;
use super::numbers::{self, finite, metres};
use super::scene::SceneArguments;
use super::{Outcome, Status, output, progress};
use crate::light::{Filter, Wanted};
use crate::limits;
use crate::render::{Map, MapOptions, Mode, Page, Region, Size, View, ViewError};
use crate::report::lights::{Detail, Query};
use crate::save::replace_file;

const EXAMPLES: &str = "\
Examples:
  sedris view transmittals/airfield.stf --set night=true --set runway_lights=true -o airfield.png
  sedris view transmittals/street.drm --mode count --size 1920x1080 -o street.png
  sedris view transmittals/street.drm -o street.html";

/// Show the light, as a map from above or an interactive page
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
    scene: SceneArguments,
    #[command(flatten)]
    map: MapArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Map")]
struct MapArguments {
    /// What the colour of a surface stands for [default: colour]
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Shown>,
    /// Multiply the light by this, so that maps can be compared [default: to suit the picture]
    #[arg(long, value_name = "FACTOR", value_parser = exposure, allow_negative_numbers = true)]
    exposure: Option<f64>,
    /// The picture's size in pixels; a width alone takes the scene's shape [default: 1280]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Show what lies between two corners, in the scene's own coordinates; each may have a Z
    #[arg(long, value_name = "X,Y,X,Y", value_parser = region, allow_hyphen_values = true)]
    region: Option<Region>,
    /// Look under roofs: draw nothing more than this many metres above the lowest point
    #[arg(long, value_name = "M", value_parser = metres, allow_negative_numbers = true)]
    cut: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shown {
    /// Its own colour under its lights
    #[value(alias = "color")]
    Colour,
    /// The number of lights that reach it
    Count,
}

impl MapArguments {
    fn first_given(&self) -> Option<&'static str> {
        (self.mode.and(Some("--mode")))
            .or(self.exposure.and(Some("--exposure")))
            .or(self.size.and(Some("--size")))
            .or(self.region.and(Some("--region")))
            .or(self.cut.and(Some("--cut")))
    }

    fn options(&self) -> Result<MapOptions, &'static str> {
        let mode = match (self.mode, self.exposure) {
            (Some(Shown::Count), Some(_)) => return Err("--mode count has no --exposure"),
            (Some(Shown::Count), None) => Mode::Count,
            (Some(Shown::Colour) | None, exposure) => Mode::Colour { exposure },
        };
        Ok(MapOptions {
            mode,
            size: self.size.unwrap_or_default(),
            region: self.region,
            cut: self.cut,
        })
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let Arguments { file, output: out, .. } = arguments;
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    let (limit, map) = match (extension.to_str(), arguments.map.first_given()) {
        (Some("png"), _) => (&limits::MAP_SHAPES, Some(arguments.map.options()?)),
        (Some("html" | "htm"), None) => (&limits::PAGE_SHAPES, None),
        (Some("html" | "htm"), Some(option)) => {
            return Err(format!("{}: {option} is only for a .png map", out.display()).into());
        }
        _ => return Err(format!("{}: the name must end in .png or .html", out.display()).into()),
    };
    let document = arguments.links.open(file)?;
    let in_file = |problem: &dyn Display| format!("{}: {problem}", file.display());
    let lighting = arguments.scene.lighting(&document)?;
    let wanted = Wanted {
        below: arguments.below.as_deref(),
        classification: arguments.classification.as_deref(),
        ..Wanted::default()
    };
    let filter = Filter::new(&lighting, &wanted).map_err(|error| in_file(&error))?;
    let query = Query::new(&lighting, filter, Detail::All);

    progress::phase("drawing", out);
    let view = View::new(&query, limit).map_err(|error| {
        if matches!(error, ViewError::Empty) {
            output::some(file, query.gaps(), output::error);
        }
        in_file(&error)
    })?;
    let (warnings, gaps) =
        (view.warnings(), document.damage().chain(query.gaps()).collect::<Vec<_>>());
    if let Some(options) = map {
        let map = Map::new(&view, &options).map_err(|error| in_file(&error))?;
        replace_file(out, |out| map.write(out))?;
    } else {
        let page = Page::new(&view, &warnings, &gaps).map_err(|error| in_file(&error))?;
        replace_file(out, |out| page.write(out))?;
    }

    output::some(file, &warnings, output::warning);
    Ok(if output::some(file, &gaps, output::error) == 0 {
        Status::Done
    } else {
        Status::Incomplete
    })
}

fn exposure(argument: &str) -> Result<f64, &'static str> {
    finite(argument).filter(|&factor| factor > 0.0).ok_or("write a number above 0, such as 2.5")
}

fn region(argument: &str) -> Result<Region, &'static str> {
    match numbers::list(argument).as_deref() {
        Ok(&[x1, y1, x2, y2]) => Ok(Region::Flat([[x1, y1], [x2, y2]])),
        Ok(&[x1, y1, z1, x2, y2, z2]) => Ok(Region::Solid([[x1, y1, z1], [x2, y2, z2]])),
        _ => Err("write two corners as X,Y,X,Y or X,Y,Z,X,Y,Z, such as -50,0,50,80"),
    }
}
