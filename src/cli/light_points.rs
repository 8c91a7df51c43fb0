//! `sedris light-points`.

use std::path::PathBuf;

use super::eye::EyeArguments;
use super::links::LinkArguments;
use super::output::TableFormat;
use super::scene::SceneArguments;
use super::shadows::ShadowArguments;
use super::{Outcome, Status, numbers, output, progress};
use crate::light::points::{Eye, LightPoints, Observer};
use crate::light::{Detail, Filter, Lighting, Query, Wanted};
use crate::report::light_points::{Answer, Points};

const EXAMPLES: &str = "\
Examples:
  sedris light-points transmittals/approach.drm
  sedris light-points transmittals/approach.drm --eye=-3000,0,174
  sedris light-points transmittals/approach.drm --eye=-3000,0,174 --visibility 800 --when 2.5
  sedris light-points transmittals/approach.drm --path transmittals/approach.path";

/// List the light points, or say which of them an eye sees, and why not the others
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("shadows", |it| it.requires("eyes").help("With `none`, nothing hides a point")))]
#[command(mut_arg("near", |it| it.requires("eyes").help("Let nothing within this many metres of a point hide it, such as its housing")))]
pub(super) struct Arguments {
    /// The transmittal
    file: PathBuf,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// Print every line of a long table. With a filter, each point has its own line
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    links: LinkArguments,
    #[command(flatten)]
    eye: EyeArguments,
    /// Say what changes along the eyes of a file, or - for standard input: X Y Z on each line
    #[arg(long, value_name = "EYES", group = "eyes")]
    path: Option<PathBuf>,
    /// Only this primitive, with a line for each of its points
    #[arg(long, value_name = "ID", help_heading = "Filters")]
    primitive: Option<String>,
    /// Only points below this aggregate or model instance
    #[arg(long, value_name = "ID", help_heading = "Filters")]
    below: Option<String>,
    /// Only points that stand for this, or are part of what does, such as AERODROME_LIGHTING
    #[arg(long, value_name = "LABEL", help_heading = "Filters")]
    classification: Option<String>,
    #[command(flatten)]
    shadows: ShadowArguments,
    #[command(flatten)]
    scene: SceneArguments,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let Arguments { file, eye, scene, .. } = arguments;
    let in_file = |problem: &dyn std::fmt::Display| format!("{}: {problem}", file.display());
    let path = arguments.path.as_deref();
    let path = path
        .map(|path| numbers::rows(path, |input, name| Eye::read_all(input, name)))
        .transpose()?;
    let is_looking = path.is_some() || eye.given().is_some();

    let document = arguments.links.open(file)?;
    progress::phase("placing the light points of", file);
    let options = if is_looking { scene.options().with_single_branches() } else { scene.options() };
    let lighting = &Lighting::new(&document, &options).map_err(|error| in_file(&error))?;
    let wanted = Wanted {
        primitive: arguments.primitive.as_deref(),
        below: arguments.below.as_deref(),
        classification: arguments.classification.as_deref(),
        ..Wanted::default()
    };
    let filter = Filter::new(lighting, &wanted).map_err(|error| in_file(&error))?;
    let query =
        &Query::new(lighting, filter, if arguments.all { Detail::All } else { Detail::Usual });
    let points = &LightPoints::among(lighting.scene(), |path| query.filter.wants_path(path))?;

    let mut warnings = query.scene_warnings();
    let (answer, gaps) = if is_looking {
        let observer = Observer::new(points, arguments.shadows.given().unwrap_or_default())?;
        let path: Vec<_> = path.into_iter().flatten().map(|it| eye.apply(it)).collect();
        let answer = match eye.given() {
            Some(eye) => Answer::View(eye, observer.look(&eye)?),
            None => observer.along(&path).map(|changes| Answer::Path(path, changes))?,
        };
        warnings.extend(observer.warnings());
        (answer, observer.gaps())
    } else {
        warnings.extend(points.warnings());
        (Answer::Inventory(points.iter().collect()), lighting.gaps().collect())
    };
    let report = Points { query, points, answer, warnings, gaps };
    output::tabulate(&report, arguments.format)?;

    output::some(file, &report.warnings, output::warning);
    let damage = output::damage(&document);
    let is_whole = output::some(file, &report.gaps, output::error) == 0;
    Ok(if is_whole { damage } else { Status::Incomplete })
}
