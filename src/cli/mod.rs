//! The command line: one small file for each command, and no domain logic.

mod completions;
mod config;
mod convert;
mod diff;
mod extract;
mod eye;
mod find;
mod flags;
mod formats;
mod illuminance;
mod info;
mod light_points;
mod lights;
mod links;
mod lint;
mod man;
mod metadata;
mod numbers;
mod output;
mod progress;
mod rules;
mod scene;
mod schema;
mod shadows;
mod tree;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Lint SEDRIS transmittals, and find which lights affect each primitive.
#[derive(Parser)]
#[command(name = "sedris", version, max_term_width = 100, after_help = CLOSING)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Raise or lower a limit on the size of input; a refusal gives the name
    #[arg(long, global = true, value_name = "NAME=N", value_parser = limit, help_heading = "Limits")]
    limit: Vec<()>,
}

/// Takes effect as it is parsed, so that clap reports a bad one as it does any bad argument.
fn limit(argument: &str) -> Result<(), String> {
    let parts = argument
        .split_once('=')
        .and_then(|(name, number)| Some((name, number.replace([',', '_', ' '], "").parse().ok()?)));
    let (name, value) = parts.ok_or("write a name and a whole number, such as depth=10000")?;
    crate::set_limit(name, value).map_err(|error| error.to_string())
}

const CLOSING: &str = "\
Examples:
  sedris info transmittals/airfield.stf
  sedris lint transmittals/airfield.stf
  sedris lights transmittals/airfield.drm --set night=true --set runway_lights=true
  sedris convert transmittals/airfield.stf airfield.glb --set night=true
  sedris lights --help   # each command has more, on the files that come with the source

Exit status:
  0  the job was done
  1  lint found an error, diff a difference, or illuminance a limit that is not kept
  2  a bad call, input that cannot be opened, or an answer that is incomplete";

#[derive(Subcommand)]
enum Command {
    Info(info::Arguments),
    Tree(tree::Arguments),
    Find(find::Arguments),
    Schema(schema::Arguments),
    Lint(lint::Arguments),
    Rules(rules::Arguments),
    Lights(lights::Arguments),
    Illuminance(illuminance::Arguments),
    LightPoints(light_points::Arguments),
    View(view::Arguments),
    Diff(diff::Arguments),
    Convert(convert::Arguments),
    Extract(extract::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

/// How a command that ran ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// It found what it looks for: an error, a difference, or a limit that is not kept.
    Found = 1,
    /// It answered only in part.
    Incomplete = 2,
}

/// An error stops a command. Its message is for the user, and complete without its sources.
type Outcome<T = Status> = Result<T, Box<dyn std::error::Error>>;

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    crate::wording::Flag::spell_with(flags::spell);
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // Help is a result like any other, so a full disk must not pass in silence.
        Err(help) if !help.use_stderr() => {
            return exit(
                output::text(|out| write!(out, "{}", help.render().ansi())).map(|()| Status::Done),
            );
        }
        Err(mistake) => mistake.exit(),
    };
    exit(progress::during(|| match command {
        Command::Info(arguments) => info::run(arguments),
        Command::Tree(arguments) => tree::run(arguments),
        Command::Find(arguments) => find::run(&arguments),
        Command::Schema(arguments) => schema::run(arguments),
        Command::Lint(arguments) => lint::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::View(arguments) => view::run(&arguments),
        Command::Lights(arguments) => lights::run(&arguments),
        Command::Illuminance(arguments) => illuminance::run(&arguments),
        Command::LightPoints(arguments) => light_points::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Extract(arguments) => extract::run(&arguments),
        Command::Completions(arguments) => completions::run(arguments),
        Command::Man(arguments) => man::run(arguments),
    }))
}

fn exit(outcome: Outcome) -> ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        output::failure(&*error);
        Status::Incomplete
    });
    ExitCode::from(status as u8)
}
