//! `sedris find`.

use std::path::PathBuf;

use super::links::LinkArguments;
use super::numbers::{self, Region};
use super::output::TableFormat;
use super::scene::SceneArguments;
use super::{Outcome, Status, output, progress};
use crate::find::{Condition, Matches, Query};
use crate::report::find::Found;
use crate::schema::Class;

const EXAMPLES: &str = "\
Examples:
  sedris find transmittals/roads.drm --classification TOWER
  sedris find transmittals/roads.drm --where 'HEIGHT_ABOVE_SURFACE_LEVEL > 100 FOOT'
  sedris find transmittals/roads.drm --class 'Primitive Feature' --region 10,50,10.005,50.003
  sedris find transmittals/street.drm --class light_source --format csv";

/// Find objects by class, classification, attribute and place
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal
    file: PathBuf,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// Print every line of a long table, with its path and all its attributes
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    links: LinkArguments,
    /// Only objects of this class or a subclass; repeat it for any of several
    #[arg(long, value_name = "CLASS", help_heading = "Filters")]
    class: Vec<Class>,
    /// Only objects that have or inherit this classification, such as ROAD; repeat it for any of several
    #[arg(long, value_name = "LABEL", help_heading = "Filters")]
    classification: Vec<String>,
    /// Only objects with such an attribute: 'WIDTH > 30 FOOT', 'NAME ~ mill'; repeat it for all of several
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Filters")]
    conditions: Vec<Condition>,
    /// Only what reaches between two corners, in the scene's own coordinates; each may have a Z
    #[arg(long, value_name = "X,Y,X,Y", value_parser = numbers::region)]
    #[arg(allow_hyphen_values = true, help_heading = "Filters")]
    region: Option<Region>,
    /// Only this aggregate, model instance or primitive, and what is below it
    #[arg(long, value_name = "ID", help_heading = "Filters")]
    below: Option<String>,
    #[command(flatten)]
    scene: SceneArguments,
}

impl Arguments {
    fn query(&self) -> Query {
        let query = Query::default().scene(self.scene.options());
        let query = self.class.iter().copied().fold(query, Query::class);
        let query = self.classification.iter().fold(query, Query::classification);
        let query = self.conditions.iter().cloned().fold(query, Query::condition);
        let query = self.below.iter().fold(query, Query::below);
        match self.region {
            Some(Region::Flat(corners)) => query.region(corners),
            Some(Region::Solid(corners)) => query.region_3d(corners),
            None => query,
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let file = &arguments.file;
    let document = arguments.links.open(file)?;
    progress::phase("searching", file);
    let matches = &Matches::new(&document, &arguments.query())
        .map_err(|error| format!("{}: {error}", file.display()))?;
    output::tabulate(&Found { matches, all: arguments.all }, arguments.format)?;

    output::some(file, matches.warnings(), output::warning);
    output::missing_meshes(&document);
    let damage = output::damage(&document);
    let is_whole = output::some(file, matches.gaps(), output::error) == 0;
    Ok(if is_whole { damage } else { Status::Incomplete })
}
