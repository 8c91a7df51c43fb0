//! What to measure and what to hold it to, as flags or as an entry of `sedris.toml`.

use serde::{Deserialize, Deserializer, de};

use crate::cli::numbers::{self, finite, positive};
use crate::light::illuminance::{Criterion, Facing, Grid, Options, Requirement};

/// Each key of an entry is named as its flag is.
#[derive(Debug, Default, PartialEq, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Request {
    /// Only this primitive; with points, apply its scope and overrides
    #[arg(long, value_name = "ID", help_heading = "Grid")]
    primitive: Option<String>,
    /// Only primitives below this aggregate, model instance or Environment Root
    #[arg(long, value_name = "ID", help_heading = "Grid")]
    below: Option<String>,
    /// Only primitives that stand for this, or are part of what does, such as APRON
    #[arg(long, value_name = "LABEL", help_heading = "Grid")]
    classification: Option<String>,
    /// Put the samples this many metres apart [default: for about 10,000 samples]
    #[arg(long, value_name = "M", value_parser = positive, allow_negative_numbers = true, help_heading = "Grid")]
    #[serde(deserialize_with = "above_zero")]
    spacing: Option<f64>,
    /// The way that the samples face: front, up, or degrees clockwise from north [default: front]
    #[arg(long, value_name = "WAY", value_parser = facing, allow_negative_numbers = true, help_heading = "Grid")]
    #[serde(deserialize_with = "way")]
    facing: Option<Facing>,
    /// Lift the samples by this many metres
    #[arg(long, value_name = "M", value_parser = numbers::number, allow_negative_numbers = true, help_heading = "Grid")]
    height: Option<f64>,

    /// Count only this light
    #[arg(long, value_name = "ID", help_heading = "Lights")]
    light: Option<String>,
    /// Count only lights that stand for this, such as STREET_LAMP
    #[arg(long, value_name = "LABEL", help_heading = "Lights")]
    light_classification: Option<String>,

    /// Fail unless the mean is at least this
    #[arg(long, value_name = "LUX", value_parser = limit, help_heading = "Requirements")]
    #[serde(deserialize_with = "not_negative")]
    min_mean: Option<f64>,
    /// Fail unless the least is at least this
    #[arg(long, value_name = "LUX", value_parser = limit, help_heading = "Requirements")]
    #[serde(deserialize_with = "not_negative")]
    min_lux: Option<f64>,
    /// Fail unless the greatest is at most this
    #[arg(long, value_name = "LUX", value_parser = limit, help_heading = "Requirements")]
    #[serde(deserialize_with = "not_negative")]
    max_lux: Option<f64>,
    /// Fail unless mean ÷ least is at most this
    #[arg(long, value_name = "RATIO", value_parser = ratio, help_heading = "Requirements")]
    #[serde(deserialize_with = "at_least_one")]
    max_uniformity: Option<f64>,
    /// Fail unless greatest ÷ least is at most this
    #[arg(long, value_name = "RATIO", value_parser = ratio, help_heading = "Requirements")]
    #[serde(deserialize_with = "at_least_one")]
    max_diversity: Option<f64>,
}

impl Request {
    pub fn options(&self, lux: Option<f64>) -> Options {
        let options = lux.into_iter().fold(Options::default(), Options::lux);
        let options = self.primitive.iter().fold(options, Options::primitive);
        let options = self.below.iter().fold(options, Options::below);
        let options = self.classification.iter().fold(options, Options::classification);
        let options = self.light.iter().fold(options, Options::light);
        self.light_classification.iter().fold(options, Options::light_classification)
    }

    pub fn grid(&self) -> Grid {
        let grid = Grid::default()
            .facing(self.facing.unwrap_or_default())
            .height(self.height.unwrap_or(0.0));
        self.spacing.into_iter().fold(grid, Grid::spacing)
    }

    pub fn requirement(&self) -> Requirement {
        let limits = [
            (Criterion::MinMean, self.min_mean),
            (Criterion::MinLux, self.min_lux),
            (Criterion::MaxLux, self.max_lux),
            (Criterion::MaxUniformity, self.max_uniformity),
            (Criterion::MaxDiversity, self.max_diversity),
        ];
        let given = limits.into_iter().filter_map(|(criterion, limit)| Some((criterion, limit?)));
        given.fold(Requirement::default(), |all, (criterion, limit)| all.with(criterion, limit))
    }
}

fn facing(text: &str) -> Result<Facing, &'static str> {
    Ok(match text.trim().to_ascii_lowercase().as_str() {
        "front" => Facing::Front,
        "up" => Facing::Up,
        "north" => Facing::Bearing(0.0),
        "east" => Facing::Bearing(90.0),
        "south" => Facing::Bearing(180.0),
        "west" => Facing::Bearing(270.0),
        degrees => Facing::Bearing(
            finite(degrees)
                .ok_or("write front, up, north, east, south, west, or a bearing in degrees")?,
        ),
    })
}

fn limit(text: &str) -> Result<f64, &'static str> {
    finite(text).filter(|&lux| lux >= 0.0).ok_or("write a number of lux, 0 or more")
}

/// Some standards give least ÷ mean instead, which no survey could keep as this ratio.
fn ratio(text: &str) -> Result<f64, &'static str> {
    let number = finite(text.trim().strip_suffix(":1").unwrap_or(text));
    number
        .filter(|&ratio| ratio >= 1.0)
        .ok_or("write a ratio to the least, 1 or more; a least ÷ mean of 0.25 is 4")
}

/// A key's value is read as its flag's would be, whether it is a number or a string.
macro_rules! as_flag {
    ($($name:ident: $parse:ident -> $output:ty;)*) => {$(
        fn $name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<$output>, D::Error> {
            let text = match toml::Value::deserialize(deserializer)? {
                toml::Value::String(text) => text,
                toml::Value::Integer(number) => number.to_string(),
                toml::Value::Float(number) => number.to_string(),
                _ => String::new(),
            };
            $parse(&text).map(Some).map_err(de::Error::custom)
        }
    )*};
}

as_flag! {
    above_zero: positive -> f64;
    way: facing -> Facing;
    not_negative: limit -> f64;
    at_least_one: ratio -> f64;
}
