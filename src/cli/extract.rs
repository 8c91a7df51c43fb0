//! `sedris extract`.

use std::path::PathBuf;

use super::links::LinkArguments;
use super::{Outcome, Status, output, progress};
use crate::extract::{self, ExtractError, Options};
use crate::report::contents::Contents;
use crate::wording::Count;

const EXAMPLES: &str = "\
Examples:
  sedris extract transmittals/valley.drm                  # what there is
  sedris extract transmittals/valley.drm -o valley.tif    # its one grid
  sedris extract transmittals/roads.drm -o roads.geojson
  sedris extract transmittals/valley.drm -o valley/       # everything, with an index.json";

/// List the grids, tables, images and features, or save them for other tools
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal
    file: PathBuf,
    /// A file that ends in .csv, .npy, .tif, .geojson or .png, or a folder for everything
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Only this table, grid or image
    #[arg(long, value_name = "ID", requires = "output")]
    object: Option<String>,
    /// Place a shared grid at this hook point [default: the first; in a folder, each]
    #[arg(long, value_name = "ID", requires = "output")]
    hook_point: Option<String>,
    /// This MIP level of an image [default: 0, the largest; in a folder, each]
    #[arg(long, value_name = "N", requires = "output")]
    level: Option<usize>,
    /// Replace files that exist
    #[arg(long, short, requires = "output")]
    force: bool,
    /// How to print the list
    #[arg(long, value_enum, default_value_t, conflicts_with = "output")]
    format: output::Format,
    /// Do not cut a long list short
    #[arg(long, conflicts_with = "output")]
    all: bool,
    #[command(flatten)]
    links: LinkArguments,
}

impl Arguments {
    fn options(&self) -> Options {
        let options = self.object.iter().fold(Options::default(), Options::object);
        let options = self.hook_point.iter().fold(options, Options::hook_point);
        self.level.into_iter().fold(options, Options::level).replace(self.force)
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let file = &arguments.file;
    let in_file = |error: ExtractError| match error.is_of_input() {
        true => format!("{}: {error}", file.display()),
        false => error.to_string(),
    };
    let document = arguments.links.open(file)?;
    output::missing_meshes(&document);
    let Some(out) = &arguments.output else {
        output::print(
            &Contents::new(&document, arguments.all).map_err(in_file)?,
            arguments.format,
        )?;
        return Ok(output::damage(&document));
    };
    progress::phase("writing", out);
    let saved = extract::save(&document, out, &arguments.options());
    let damage = output::damage(&document);
    let saved = saved.map_err(in_file)?;
    output::some(file, &saved.notes.warnings, output::warning);
    let is_whole = output::some(file, &saved.notes.gaps, output::error) == 0;
    if saved.files.len() > 1 {
        output::note(format_args!(
            "wrote {} in {}",
            Count(saved.files.len(), "file"),
            out.display()
        ));
    }
    Ok(if is_whole { damage } else { Status::Incomplete })
}
