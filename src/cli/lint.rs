//! `sedris lint`.

mod acceptance;
mod config;
mod fix;
mod inputs;
mod settings;

use std::io::{self, Write};
use std::path::PathBuf;

use self::acceptance::BaselineFlags;
use self::fix::FixFlags;
use self::inputs::Input;
use self::settings::SettingFlags;
use super::links::LinkArguments;
use super::{Outcome, Status, output, progress};
use crate::graph::Document;
use crate::lint;
use crate::report::lint::{Cap, Checked, Json, Printer, Sarif, Suppressed, Text, Unopened};

const EXAMPLES: &str = "\
Examples:
  sedris lint transmittals/airfield.stf
  sedris lint transmittals/ --deny-warnings --ignore light-budget   # exits with 1
  sedris lint transmittals/broken.drm --write-baseline accepted.json
  sedris lint transmittals/broken.drm --baseline accepted.json --format sarif";

/// Check transmittals against the DRM, and say how to mend each fault
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittals, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// List at most this many findings of each rule in each file, and count the rest
    #[arg(long, value_name = "N")]
    max_per_rule: Option<usize>,

    /// List every finding in the text, as the other formats do
    #[arg(long, conflicts_with = "max_per_rule")]
    all: bool,

    #[command(flatten)]
    links: LinkArguments,

    #[command(flatten)]
    settings: SettingFlags,

    #[command(flatten)]
    baseline: BaselineFlags,

    #[command(flatten)]
    fix: FixFlags,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For a person
    #[default]
    Text,
    /// One JSON document
    Json,
    /// SARIF 2.1.0, for code-scanning services and editors
    Sarif,
}

/// One file is in memory at a time, and one that cannot be opened does not stop the rest.
pub(super) fn run(arguments: Arguments) -> Outcome {
    let Arguments { paths, format, max_per_rule, all, links, settings, baseline, fix } = arguments;
    let paths = fix.apply(paths, |path| Ok(settings.settings(path)?.options))?;
    let inputs = inputs::find(paths);
    // A mistake in any settings shows before the work and the report begin.
    let settings: Vec<_> =
        inputs.iter().map(|input| settings.settings(&input.path)).collect::<Outcome<_>>()?;
    let mut baseline = baseline.open(inputs.iter().map(|input| input.path.as_path()))?;
    let cap = max_per_rule.or(all.then_some(usize::MAX)).map_or(Cap::Usual, Cap::PerRule);

    let (mut printer, mut status, mut unopened) = (format.printer(), Status::Done, Vec::new());
    format.print(|out| printer.start(out))?;
    for (number, (input, settings)) in (1..).zip(inputs.iter().zip(&settings)) {
        progress::count(number, inputs.len());
        let Ok(document) = open(input, links).map_err(|failure| unopened.push(failure)) else {
            status = Status::Incomplete;
            continue;
        };
        progress::phase("checking", &input.path);
        let options = &settings.options;
        let mut findings = lint::check(&document, options);
        let acceptance = baseline.as_mut().map(|it| it.apply(&input.path, options, &mut findings));
        let fails = findings.iter().any(|finding| settings.fails(finding.severity()));
        if fails {
            status = status.max(Status::Found);
        }
        let suppressed = Suppressed::of(&findings, options);
        let (document, findings, config) = (&document, &findings, settings.config.as_deref());
        let checked = Checked { document, findings, config, acceptance, suppressed, fails, cap };
        format.print(|out| printer.file(out, &checked))?;
    }
    format.print(|out| printer.finish(out, &unopened))?;
    if let Some(baseline) = baseline {
        baseline.finish()?;
    }
    Ok(status)
}

/// A failure is told at once, and returned for the report.
fn open(Input { path, obstacle, .. }: &Input, links: LinkArguments) -> Result<Document, Unopened> {
    if let Some(obstacle) = obstacle {
        let message = format!("{}: {obstacle}", path.display());
        output::error(&message);
        return Err(Unopened::new(path, message));
    }
    links.open(path).inspect(output::missing_meshes).map_err(|error| {
        output::failure(&error);
        Unopened::of(&error)
    })
}

impl Format {
    fn printer(self) -> Box<dyn Printer> {
        match self {
            Format::Text => Box::<Text>::default(),
            Format::Json => Box::<Json>::default(),
            Format::Sarif => Box::<Sarif>::default(),
        }
    }

    fn print(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<()> {
        match self {
            Format::Text => output::text(write),
            Format::Json | Format::Sarif => output::data(write),
        }
    }
}
