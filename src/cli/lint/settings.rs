//! The settings for a file: the defaults, then `sedris.toml`, then the flags.

use std::path::{Path, PathBuf};

use super::config;
use crate::cli::Outcome;
use crate::cli::config::ConfigArguments;
use crate::lint::{Options, Severity};
use crate::schema::spelling::{self, DidYouMean};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct SettingFlags {
    /// Apply only these rules, and those for damage
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    select: Vec<String>,

    /// Leave out these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Make a rule's findings an error, a warning or a note
    #[arg(long, value_name = "RULE=LEVEL,...", value_delimiter = ',', value_parser = assignment)]
    severity: Vec<(String, Severity)>,

    /// Exit with 1 on a warning too
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    deny_warnings: Option<bool>,

    /// The most lights that may affect one primitive at once [default: 8]
    #[arg(long, value_name = "N")]
    light_budget: Option<usize>,

    /// Positions this close coincide [default: 0.000001]
    #[arg(long, value_name = "METRES", value_parser = metres, allow_negative_numbers = true)]
    coincidence: Option<f64>,

    /// How far a point may lie off its plane, curve or region [default: 0.001]
    #[arg(long, value_name = "METRES", value_parser = metres, allow_negative_numbers = true)]
    tolerance: Option<f64>,

    #[command(flatten)]
    config: ConfigArguments,
}

#[derive(Default)]
pub(super) struct Settings {
    pub options: Options,
    pub deny_warnings: bool,
    /// The file that they were read from.
    pub config: Option<PathBuf>,
}

impl SettingFlags {
    pub fn settings(&self, file: &Path) -> Outcome<Settings> {
        let mut settings = Settings::default();
        if let Some((path, read)) = self.config.read(file, config::read)? {
            settings = Settings { config: Some(path), ..read };
        }
        let options = &mut settings.options;
        if !self.select.is_empty() {
            options.select(&self.select).map_err(|error| format!("--select: {error}"))?;
        }
        for id in &self.ignore {
            options.ignore(id).map_err(|error| format!("--ignore: {error}"))?;
        }
        for (id, severity) in &self.severity {
            options.set_severity(id, *severity).map_err(|error| format!("--severity: {error}"))?;
        }
        options.light_budget = self.light_budget.unwrap_or(options.light_budget);
        options.coincidence = self.coincidence.unwrap_or(options.coincidence);
        options.tolerance = self.tolerance.unwrap_or(options.tolerance);
        settings.deny_warnings = self.deny_warnings.unwrap_or(settings.deny_warnings);
        Ok(settings)
    }
}

impl Settings {
    /// Whether a finding of this severity fails the run.
    pub fn fails(&self, severity: Severity) -> bool {
        severity == Severity::Error || (self.deny_warnings && severity == Severity::Warning)
    }
}

fn assignment(text: &str) -> Result<(String, Severity), String> {
    let (id, level) = text.split_once('=').ok_or("write it like useless-light=error")?;
    Ok((id.into(), severity(level)?))
}

pub(super) fn severity(text: &str) -> Result<Severity, String> {
    let all = [Severity::Error, Severity::Warning, Severity::Note];
    all.into_iter().find(|it| spelling::same(&it.to_string(), text)).ok_or_else(|| {
        let close = DidYouMean::among(all.map(|it| it.to_string()), text);
        format!("a severity is error, warning or note, not {text:?}{close}")
    })
}

fn metres(text: &str) -> Result<f64, &'static str> {
    distance(text.parse().unwrap_or(f64::NAN))
}

pub(super) fn distance(metres: f64) -> Result<f64, &'static str> {
    let is_valid = metres.is_finite() && metres >= 0.0;
    is_valid.then_some(metres).ok_or("it must be a number of metres, 0 or more, such as 0.01")
}
