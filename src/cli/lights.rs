//! `sedris lights`.

use std::fmt::Display;
use std::path::PathBuf;

use super::links::LinkArguments;
use super::scene::SceneArguments;
use super::{Outcome, Status, numbers, output, progress};
use crate::light::{Detail, Filter, Query, Wanted};
use crate::report::lights::{List, Rows, Samples, Tabular};

const EXAMPLES: &str = "\
Examples:
  sedris lights transmittals/airfield.drm --set night=true --set runway_lights=true
  sedris lights transmittals/airfield.drm --list
  sedris lights transmittals/airfield.drm --set night=true --primitive runway_middle --explain
  sedris lights transmittals/minimal.drm --set lamp_on=true --at 1,2,0
  sedris lights transmittals/street.drm --vertices --format csv";

/// Say which lights affect each primitive, or why they do not
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal
    file: PathBuf,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Do not cut long tables short (the other formats never do)
    #[arg(long, conflicts_with = "summary")]
    all: bool,
    #[command(flatten)]
    links: LinkArguments,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    scene: SceneArguments,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Other questions")]
struct Question {
    /// Only the counts
    #[arg(long)]
    summary: bool,
    /// For each light, why it does or does not affect the primitive
    #[arg(long)]
    explain: bool,
    /// The lights with their state and reach, and the Variables that --set accepts
    #[arg(long)]
    list: bool,
    /// The light at a point, in the scene's own coordinates; with --primitive, in its scope
    #[arg(long, value_name = "X,Y,Z", value_parser = coordinate, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["unlit", "below", "classification"])]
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

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// For a person
    #[default]
    Text,
    /// One JSON document
    Json,
    /// One line of JSON for each primitive, light or point
    Jsonl,
    /// A table for a spreadsheet
    Csv,
}

pub(super) fn run(
    Arguments { file, format, all, links, question, filters, scene }: &Arguments,
) -> Outcome {
    let document = links.open(file)?;
    let in_file = |problem: &dyn Display| format!("{}: {problem}", file.display());
    let lighting = scene.lighting(&document)?;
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
    let filter = Filter::new(&lighting, &wanted).map_err(|error| in_file(&error))?;
    let usual = if *all { Detail::All } else { Detail::Usual };
    let query =
        &Query::new(&lighting, filter, if question.summary { Detail::Summary } else { usual });

    progress::phase("lighting", file);
    match *question {
        Question { list: true, .. } => print(&List(query), *format),
        Question { vertices: true, .. } => print(&Samples::at_vertices(query), *format),
        Question { at: Some(at), .. } => {
            print(&Samples::at(query, at).map_err(|cause| in_file(&cause))?, *format)
        }
        Question { explain, .. } => print(&Rows { query, explain }, *format),
    }?;

    output::some(file, query.warnings(), output::warning);
    let damage = output::damage(&document);
    Ok(if output::some(file, query.gaps(), output::error) == 0 {
        damage
    } else {
        Status::Incomplete
    })
}

fn print(report: &impl Tabular, format: Format) -> Outcome<()> {
    match format {
        Format::Text => output::text(|out| report.write_text(out)),
        Format::Json => output::data(|out| report.write_json(out)),
        Format::Jsonl => output::data(|out| report.write_lines(out)),
        Format::Csv => output::data(|out| report.write_csv(out)),
    }
}

fn coordinate(argument: &str) -> Result<[f64; 3], &'static str> {
    numbers::list(argument)?.try_into().map_err(|_| "write three numbers, such as 12.5,-3,0")
}
