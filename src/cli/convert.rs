//! `sedris convert`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::formats::FormatName;
use super::metadata::MetadataArguments;
use super::numbers::positive;
use super::scene::SceneArguments;
use super::{Outcome, Status, output, progress};
use crate::report::Report;
use crate::report::losses::LossReport;
use crate::{Conversion, Document, Format, Metadata, Obstacle, OpenOptions, Refusal, SaveOptions};

const EXAMPLES: &str = "\
Examples:
  sedris convert transmittals/airfield.stf airfield.drm
  sedris convert airfield.drm airfield.stf --force
  sedris convert airfield.stf airfield.glb --set night=true
  sedris convert airfield.stf rest.stf --salvage   # leaves out whatever is damaged
  sedris convert airfield.stf - --to json | jq .urn";

/// Write a transmittal or scene in another format, all or nothing, and say what is lost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal to read, or - for standard input; for STF, its root file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, which may be IN, or - for standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The format of IN, if its extension does not say
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    from: Option<FormatName>,
    /// The format of OUT, if its extension does not say
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<FormatName>,
    /// Replace OUT if it exists
    #[arg(long, short)]
    force: bool,
    /// Leave out what is damaged, say what that was, and convert the rest
    #[arg(long)]
    salvage: bool,
    /// Write nothing if anything would be dropped or approximated
    #[arg(long)]
    strict: bool,
    /// With json, also print the report of losses on standard output
    #[arg(long, value_enum, default_value_t)]
    format: output::Format,
    /// List every loss, not only the first few of each kind
    #[arg(long)]
    all: bool,
    /// The lux that a light's factor of 1 stands for in glTF [default: what the input records, or 1]
    #[arg(long, value_parser = positive)]
    lux: Option<f64>,
    #[command(flatten)]
    scene: SceneArguments,
    #[command(flatten)]
    metadata: MetadataArguments,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let Arguments { input, output: out, .. } = arguments;
    if out == "-" && arguments.format == output::Format::Json {
        return Err(
            "the output and the JSON report cannot share standard output; name a file".into()
        );
    }
    let options = arguments.save_options();
    let format = match stream_format(out, arguments.to, "--to")? {
        Some(format) => format,
        None => options.check(out)?,
    };
    let document = arguments.read(format)?;
    output::missing_meshes(&document);

    progress::phase(if format.is_foreign() { "exporting" } else { "checking" }, input);
    let name = document.path().to_owned();
    let conversion = options.prepare(document, out)?;
    output::some(&name, conversion.warnings(), output::warning);
    tell_obstacles(&name, &conversion)?;

    let written = conversion.refusal().is_none();
    if written {
        progress::phase("writing", out);
        if out == "-" { output::data(|out| conversion.write(out))? } else { conversion.save()? }
    }
    let report = LossReport::new([input, out], written, conversion.losses(), arguments.all);
    output::aside(|out| report.write_text(out));
    if arguments.format == output::Format::Json {
        output::print(&report, arguments.format)?;
    }
    if written {
        return Ok(Status::Done);
    }
    Err(format!("{}: nothing was written, since --strict allows no loss", input.display()).into())
}

impl Arguments {
    fn save_options(&self) -> SaveOptions {
        let options = SaveOptions::default().replace(self.force);
        let options = self.lux.into_iter().fold(options, SaveOptions::lux);
        let options = options.salvage(self.salvage).strict(self.strict);
        let options = self.to.map(Format::from).into_iter().fold(options, SaveOptions::format);
        if self.scene.is_given() { options.scene(self.scene.options()) } else { options }
    }

    /// Reads the input as an output in the format `to` needs it.
    fn read(&self, to: Format) -> Outcome<Document> {
        let (input, from, metadata) =
            (&self.input, self.from.map(Format::from), self.metadata.metadata());
        let is_import = from.or(Format::of(input)).is_some_and(Format::is_foreign);
        if metadata != Metadata::default() && (!is_import || to.is_foreign()) {
            return Err(
                "the metadata options are for a transmittal that is made from SceneGraph3D, glTF or OpenFlight"
                    .into(),
            );
        }
        let options = OpenOptions::default().metadata(metadata);
        let options = self.lux.into_iter().fold(options, OpenOptions::lux);
        let options = from.into_iter().fold(options, OpenOptions::format);
        // Progress would erase what a person types.
        if input != "-" || !io::stdin().is_terminal() {
            progress::phase("reading", input);
        }
        Ok(match stream_format(input, self.from, "--from")? {
            Some(_) => options.read(io::stdin().lock(), "<stdin>")?,
            // An engine cannot follow a reference, so an export takes in what is referred to.
            None => options.links(to.is_foreign()).open(input)?,
        })
    }
}

/// Names what a conversion of the file `path` leaves out, or fails with what stops it.
pub(super) fn tell_obstacles(path: &Path, conversion: &Conversion<'_>) -> Outcome<()> {
    let is_export = conversion.format().is_foreign();
    let causes = conversion.obstacles().iter().map(|obstacle| &obstacle.cause);
    let advice = match conversion.refusal() {
        Some(Refusal::Damage) if is_export => "--salvage exports the rest",
        Some(Refusal::Damage) => "`sedris convert --salvage` writes the rest",
        Some(Refusal::NoRoot) => "without its Transmittal Root, nothing can be salvaged",
        Some(Refusal::Loss) | None => {
            if is_export {
                output::some(path, causes, output::warning);
            } else {
                // Every one is named, since the output keeps no trace of it.
                for Obstacle { cause, remedy } in conversion.obstacles() {
                    output::warning(format_args!("{}: {cause}; {remedy}", path.display()));
                }
            }
            return Ok(());
        }
    };
    output::some(path, causes, output::error);
    Err(format!("{}: nothing was written; {advice}", path.display()).into())
}

/// The format of a standard stream, if `path` stands for one.
fn stream_format(path: &Path, format: Option<FormatName>, flag: &str) -> Outcome<Option<Format>> {
    match format.map(Format::from) {
        _ if path != "-" => Ok(None),
        None => Err(format!("`-` has no extension; name its format, as in {flag} json").into()),
        Some(Format::Stf) => {
            Err("STF is several files, so it cannot be a stream; name a file".into())
        }
        Some(format) => Ok(Some(format)),
    }
}
