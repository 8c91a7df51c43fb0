//! `sedris illuminance`.

mod config;
mod request;

use std::path::PathBuf;

use self::request::Request;
use super::config::ConfigArguments;
use super::links::LinkArguments;
use super::output::TableFormat;
use super::scene::SceneArguments;
use super::shadows::ShadowArguments;
use super::{Outcome, Status, numbers, output, progress};
use crate::light::Lighting;
use crate::light::illuminance::{Meter, Sensor};
use crate::report::illuminance::{Measurement, Verdict, Verdicts, summarise};

const EXAMPLES: &str = "\
Examples:
  sedris illuminance transmittals/apron.drm --classification APRON --spacing 1
  sedris illuminance transmittals/apron.drm --below apron --max-uniformity 4   # exits with 1
  sedris illuminance transmittals/apron.drm --at 40,12,0
  echo '40 12 0  0 0 1' | sedris illuminance transmittals/apron.drm --points - --format csv
  sedris illuminance transmittals/apron.drm --config transmittals/apron.toml   # exits with 1

With no points, selection or limit, it checks the requirements in sedris.toml, if there are any.";

/// Measure lux, with facing and shadows, and check it against requirements
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The transmittal
    file: PathBuf,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// Do not cut long tables short (the other formats never do)
    #[arg(long)]
    all: bool,
    /// Give each light's share of every reading
    #[arg(long)]
    shares: bool,
    /// The lux that a light's factor of 1 stands for [default: as imported, or 1]
    #[arg(long, value_parser = numbers::positive)]
    lux: Option<f64>,
    #[command(flatten)]
    links: LinkArguments,
    /// Measure at the points of a file, or - for standard input: X Y Z DX DY DZ on each line
    #[arg(long, value_name = "POINTS", help_heading = "Points", conflicts_with_all = GRID)]
    points: Option<PathBuf>,
    /// Measure at one point, in the scene's own coordinates; it faces up unless a direction follows
    #[arg(long, value_name = "X,Y,Z[,DX,DY,DZ]", value_parser = sensor, allow_hyphen_values = true)]
    #[arg(help_heading = "Points", conflicts_with = "points", conflicts_with_all = GRID)]
    at: Option<Sensor>,
    #[command(flatten)]
    request: Request,
    /// Check only these requirements of sedris.toml
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', help_heading = "Requirements")]
    #[arg(conflicts_with_all = ["points", "at", "Request", "shares", "no_config"])]
    require: Vec<String>,
    #[command(flatten, next_help_heading = "Requirements")]
    config: ConfigArguments,
    #[command(flatten)]
    shadows: ShadowArguments,
    #[command(flatten)]
    scene: SceneArguments,
}

/// The arguments that mean nothing for points.
const GRID: [&str; 4] = ["spacing", "facing", "height", "classification"];

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let Arguments { file, points, at, request, .. } = arguments;
    // Mistakes in the points or the requirements show before the work begins.
    let sensors = points
        .as_deref()
        .map(|path| numbers::rows(path, |input, name| Sensor::read_all(input, name)))
        .transpose()?;
    let is_asked =
        sensors.is_some() || at.is_some() || arguments.shares || *request != Request::default();
    let named = config::requirements(&arguments.config, file, &arguments.require, is_asked)?;

    let document = arguments.links.open(file)?;
    let lighting = arguments.scene.lighting(
        &document,
        Some(arguments.shadows.given().unwrap_or_default()),
        true,
    )?;
    progress::phase("measuring", file);
    let status = match named.is_empty() {
        true => arguments.measure(&lighting, sensors)?,
        false => arguments.check(&lighting, named)?,
    };
    Ok(status.max(output::damage(&document)))
}

impl Arguments {
    fn measure(&self, lighting: &Lighting<'_>, sensors: Option<Vec<Sensor>>) -> Outcome {
        let meter = &Meter::new(lighting, &self.request.options(self.lux))?;
        let survey = &match sensors.or(self.at.map(|sensor| vec![sensor])) {
            Some(sensors) => meter.at(&sensors)?,
            None => meter.on_grid(&self.request.grid())?,
        };
        let measurement = Measurement {
            meter,
            survey,
            requirement: &self.request.requirement(),
            shares: self.shares || self.at.is_some(),
            all: self.all,
            progress: progress::share,
            summary: Default::default(),
        };
        output::tabulate(&measurement, self.format)?;
        let failed: Vec<_> =
            measurement.checks().into_iter().filter(|check| !check.passed).collect();
        // These formats hold only readings.
        if matches!(self.format, TableFormat::Jsonl | TableFormat::Csv) {
            output::some(
                &self.file,
                failed.iter().map(|it| format!("not kept: {} {}", it.criterion, it.limit)),
                output::error,
            );
        }
        Ok(self.conclude(survey.warnings(), survey.gaps(), failed.is_empty()))
    }

    fn check(&self, lighting: &Lighting<'_>, named: Vec<(String, Request)>) -> Outcome {
        let mut report = Verdicts {
            lighting,
            verdicts: Vec::new(),
            warnings: Default::default(),
            gaps: Default::default(),
        };
        for (name, request) in named {
            let in_requirement = |error| format!("{error}, in the requirement {name:?}");
            let meter = Meter::new(lighting, &request.options(self.lux)).map_err(in_requirement)?;
            let survey = meter.on_grid(&request.grid()).map_err(in_requirement)?;
            report.warnings.extend(survey.warnings().iter().cloned());
            report.gaps.extend(survey.gaps().iter().cloned());
            let (spacing, summary) =
                (survey.spacing(), summarise(&survey, progress::share, |_| ()));
            let checks = request.requirement().check(&summary);
            report.verdicts.push(Verdict { name, meter, spacing, summary, checks });
        }
        output::tabulate(&report, self.format)?;
        Ok(self.conclude(&report.warnings, &report.gaps, report.passed()))
    }

    fn conclude<'s, I: IntoIterator<Item = &'s String>>(
        &self,
        warnings: I,
        gaps: I,
        passed: bool,
    ) -> Status {
        output::some(&self.file, warnings, output::warning);
        match (output::some(&self.file, gaps, output::error), passed) {
            (0, true) => Status::Done,
            (0, false) => Status::Found,
            _ => Status::Incomplete,
        }
    }
}

fn sensor(argument: &str) -> Result<Sensor, &'static str> {
    match numbers::list(argument).as_deref() {
        Ok(&[x, y, z]) => Ok(Sensor::facing_up([x, y, z])),
        Ok(&[x, y, z, dx, dy, dz]) => Ok(Sensor::new([x, y, z], [dx, dy, dz])),
        _ => Err("write a position, or that and a direction, such as 12.5,-3,0 or 12.5,-3,2,1,0,0"),
    }
}
