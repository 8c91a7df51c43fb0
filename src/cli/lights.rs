//! `sedris lights`.

use std::fmt::Display;
use std::path::PathBuf;

use super::links::LinkArguments;
use super::output::TableFormat;
use super::scene::SceneArguments;
use super::shadows::ShadowArguments;
use super::{Outcome, Status, numbers, output, progress};
use crate::light::{Detail, Filter, Lighting, Query, Wanted};
use crate::report::lights::{List, Points, Rows, Samples};

const EXAMPLES: &str = "\
Examples:
  sedris lights transmittals/airfield.drm --set night=true --set runway_lights=true
  sedris lights transmittals/airfield.drm --list
  sedris lights transmittals/airfield.drm --set night=true --primitive runway_middle --explain
  sedris lights transmittals/minimal.drm --set lamp_on=true --at 1,2,0
  sedris lights transmittals/apron.drm --shadows --at 40,12,0 --explain
  sedris lights transmittals/street.drm --vertices --format csv";

/// Say which lights affect each primitive, or why they do not
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal
    file: PathBuf,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// Do not cut long tables short (the other formats never do)
    #[arg(long, conflicts_with = "summary")]
    all: bool,
    /// Count each grid that is the ground as a primitive
    #[arg(long)]
    terrain: bool,
    #[command(flatten)]
    links: LinkArguments,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    shadows: ShadowArguments,
    #[command(flatten)]
    scene: SceneArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Other questions")]
struct Question {
    /// Only the counts
    #[arg(long, conflicts_with_all = ["explain", "list", "at", "vertices"])]
    summary: bool,
    /// For each light, why it does or does not affect the primitive, or the point of --at
    #[arg(long, conflicts_with_all = ["list", "vertices"])]
    explain: bool,
    /// The lights with their state and reach, and the Variables that --set accepts
    #[arg(long, conflicts_with_all = ["at", "vertices"])]
    list: bool,
    /// The light at a point, in the scene's own coordinates; with --primitive, in its scope
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::coordinate, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["unlit", "below", "classification", "vertices"])]
    at: Option<[f64; 3]>,
    /// The light at each vertex
    #[arg(long)]
    vertices: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
struct Filters {
    /// Only this primitive, with each of its lights in full
    #[arg(long, value_name = "ID")]
    primitive: Option<String>,
    /// Only primitives below this aggregate or model instance
    #[arg(long, value_name = "ID")]
    below: Option<String>,
    /// Only primitives that stand for this, or are part of what does, such as RUNWAY
    #[arg(long, value_name = "LABEL")]
    classification: Option<String>,
    /// Only this light, and what it affects
    #[arg(long, value_name = "ID")]
    light: Option<String>,
    /// Only lights that stand for this, such as STREET_LAMP, and what they affect
    #[arg(long, value_name = "LABEL")]
    light_classification: Option<String>,
    /// Count a light only where its factor is at least this
    #[arg(long, value_name = "FACTOR", value_parser = numbers::number)]
    min_factor: Option<f64>,
    /// Only primitives that none of these lights affects
    #[arg(long)]
    unlit: bool,
}

pub(super) fn run(
    Arguments { file, format, all, terrain, links, question, filters, shadows, scene }: &Arguments,
) -> Outcome {
    let document = links.open(file)?;
    let in_file = |problem: &dyn Display| format!("{}: {problem}", file.display());
    let wanted = Wanted {
        primitive: filters.primitive.as_deref(),
        below: filters.below.as_deref(),
        classification: filters.classification.as_deref(),
        light: filters.light.as_deref(),
        light_classification: filters.light_classification.as_deref(),
        min_factor: filters.min_factor,
        unlit: filters.unlit,
        misses_too: question.explain || filters.primitive.is_some(),
    };
    let lighting = match shadows.given() {
        None if question.summary && !wanted.narrows_lights() => {
            scene.place(&document, *terrain, |it| Lighting::for_counting(&document, it))
        }
        shadows => scene.lighting(&document, shadows, *terrain),
    }?;
    let filter = Filter::new(&lighting, &wanted).map_err(|error| in_file(&error))?;
    let usual = if *all { Detail::All } else { Detail::Usual };
    let query =
        &Query::new(&lighting, filter, if question.summary { Detail::Summary } else { usual });

    progress::phase("lighting", file);
    // Too many light points are no reason to refuse a question about lights.
    let points =
        || Points::new(query).inspect_err(|error| output::warning(error)).unwrap_or_default();
    match *question {
        Question { list: true, .. } => output::tabulate(&List(query, &points()), *format),
        Question { vertices: true, .. } => output::tabulate(&Samples::at_vertices(query), *format),
        Question { at: Some(at), explain, .. } => output::tabulate(
            &Samples::at(query, at, explain).map_err(|cause| in_file(&cause))?,
            *format,
        ),
        Question { explain, .. } => {
            output::tabulate(&Rows { query, explain, points: &points() }, *format)
        }
    }?;

    output::some(file, query.warnings(), output::warning);
    let damage = output::damage(&document);
    Ok(if output::some(file, query.gaps(), output::error) == 0 {
        damage
    } else {
        Status::Incomplete
    })
}
