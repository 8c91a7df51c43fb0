//! `sedris diff`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::links::LinkArguments;
use super::numbers::finite;
use super::output::{self, Format};
use super::scene::SceneArguments;
use super::{Outcome, Status, progress};
use crate::diff::Diff;
use crate::graph::Document;
use crate::report::diff::DiffReport;

const EXAMPLES: &str = "\
Examples:
  sedris convert transmittals/street.drm street.stf
  sedris diff transmittals/street.drm street.stf --tolerance 0.001
  sedris diff transmittals/street.drm transmittals/building.drm --lights   # exits with 1";

/// Compare the content of two transmittals, whatever their ids and formats
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_group("SceneArguments", |scene| scene.requires("lights")))]
#[command(mut_group("LinkArguments", |links| links.requires("lights")))]
pub(super) struct Arguments {
    /// The transmittal to compare with
    old: PathBuf,
    /// The transmittal whose changes are reported
    new: PathBuf,
    /// Count reals as equal if they differ by no more than this
    #[arg(long, value_name = "X", value_parser = tolerance, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Also say which primitives gained or lost which lights, or have them brighter or dimmer, and
    /// how light points differ
    #[arg(long)]
    lights: bool,
    /// With --lights, count each grid that is the ground as a primitive
    #[arg(long, requires = "lights")]
    terrain: bool,
    /// Do not cut long lists short
    #[arg(long)]
    all: bool,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    links: LinkArguments,
    #[command(flatten)]
    scene: SceneArguments,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let (old, new) = (read(&arguments.old)?, read(&arguments.new)?);
    // Content is each file's own, but light also comes from what it refers to.
    let follows = arguments.lights && !arguments.links.no_links;
    let lit = [&old, &new].map(|it| if follows { it.with_links() } else { Cow::Borrowed(it) });
    let lighting = |document| arguments.scene.lighting(document, None, arguments.terrain);
    let lightings = match arguments.lights {
        true => Some([lighting(&lit[0])?, lighting(&lit[1])?]),
        false => None,
    };

    progress::phase("comparing", &arguments.new);
    let diff = Diff::new(&old, &new, arguments.tolerance);
    let lights = lightings.as_ref().map(|[old, new]| diff.lights(old, new)).transpose()?;
    output::print(&DiffReport::new(&diff, lights.as_ref(), arguments.all), arguments.format)?;

    let mut lacking = 0;
    for (side, document) in lit.iter().enumerate() {
        let damage = lights.as_ref().map_or(diff.damage()[side], |lights| &lights.damage[side]);
        let gaps = lights.iter().flat_map(|lights| &lights.gaps[side]);
        output::missing_meshes(document);
        let warnings = lightings.iter().flat_map(|both| both[side].warnings());
        output::some(document.path(), warnings, output::warning);
        lacking += output::some(document.path(), damage.iter().chain(gaps), output::error);
    }
    Ok(match lacking {
        0 if diff.is_same() && lights.is_none_or(|lights| lights.is_empty()) => Status::Done,
        0 => Status::Found,
        _ => Status::Incomplete,
    })
}

fn read(path: &Path) -> Outcome<Document> {
    progress::phase("reading", path);
    Ok(crate::open(path)?)
}

fn tolerance(argument: &str) -> Result<f64, &'static str> {
    let number = finite(argument).filter(|&number| number >= 0.0);
    number.ok_or("it must be a number that is not negative, such as 0.001")
}
