//! `sedris schema`

use super::output::{self, Format};
use super::{Outcome, Status};
use crate::report::schema::{ClassReport, Hierarchy, Search};

const EXAMPLES: &str = r#"Examples:
  sedris schema                          # every class, under its superclass
  sedris schema "Spot Light"             # one class
  sedris schema polygon --format json    # the same for a program
  sedris schema --search runway          # classes, EDCS labels and units"#;

/// Show a DRM class with its fields and relationships, or search the DRM's and the EDCS's names
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The class, in any letter case. Without one, the class hierarchy is shown
    class: Vec<String>,
    /// List the classes, EDCS labels and units that have all these words in them
    #[arg(long, value_name = "WORD", num_args = 1.., conflicts_with = "class")]
    search: Vec<String>,
    /// Who the output is for
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(Arguments { class, search, format }: Arguments) -> Outcome {
    if !search.is_empty() {
        output::print(&Search::new(&search.join(" ")), format)?;
    } else if class.is_empty() {
        output::print(&Hierarchy::new(), format)?;
    } else {
        output::print(&ClassReport::new(class.join(" ").parse()?), format)?;
    }
    Ok(Status::Done)
}
