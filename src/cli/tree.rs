//! `sedris tree`

use std::path::PathBuf;

use super::links::LinkArguments;
use super::output;
use super::{Outcome, progress};
use crate::report::tree::Tree;

const EXAMPLES: &str = r#"Examples:
  sedris tree transmittals/airfield.stf --depth 3               # the outline
  sedris tree transmittals/minimal.drm --from floor --fields    # one object and its parts, in full
  sedris tree transmittals/airfield.stf --from 0,1,42 --format dot > light.dot    # for Graphviz
  sedris tree transmittals/street.drm --format json | jq '.nodes[] | select(.class == "Polygon").id'"#;

/// Show the hierarchy of a transmittal's objects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal; for STF, its root file
    file: PathBuf,
    /// Show only this many levels below the start
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Start at this object instead of the root
    #[arg(long, value_name = "ID")]
    from: Option<String>,
    /// Show each object's fields
    #[arg(long)]
    fields: bool,
    /// Who the output is for
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    links: LinkArguments,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For a person
    #[default]
    Text,
    /// One JSON document
    Json,
    /// A graph for Graphviz to draw
    Dot,
}

pub(super) fn run(Arguments { file, depth, from, fields, format, links }: Arguments) -> Outcome {
    let document = links.open(&file)?;
    let transmittal = document.transmittal();
    let start = match &from {
        Some(id) => transmittal.find(id).ok_or_else(|| {
            format!("no readable object has the id {id:?}; `sedris tree` without --from shows ids")
        }),
        None => {
            transmittal.root().ok_or("there is no root object; name a start with --from".into())
        }
    };
    let start = start.map_err(|cause| {
        output::damage(&document);
        format!("{}: {cause}", file.display())
    })?;
    progress::phase("listing", &file);
    let tree = Tree::new(&document, start, depth, fields);
    match format {
        Format::Text => output::print(&tree, output::Format::Text)?,
        Format::Json => output::print(&tree, output::Format::Json)?,
        Format::Dot => output::data(|out| tree.write_dot(out))?,
    }
    output::some(&file, transmittal.link_warnings(), output::warning);
    output::missing_meshes(&document);
    Ok(output::damage(&document))
}
