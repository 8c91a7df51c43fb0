//! The arguments that place an observer of light points.

use super::numbers;
use crate::light::points::Eye;

/// A command may add other arguments that give eyes to the group `eyes`.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Observer")]
pub(super) struct EyeArguments {
    /// Look from here, in the scene's own coordinates
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::coordinate)]
    #[arg(allow_hyphen_values = true, group = "eyes")]
    eye: Option<[f64; 3]>,
    /// Look at this many seconds [default: flashing lights are on, turning ones face the eye]
    #[arg(long, value_name = "S", value_parser = numbers::number)]
    #[arg(allow_negative_numbers = true, requires = "eyes")]
    when: Option<f64>,
    /// The meteorological optical range, in metres [default: clear air]
    #[arg(long, value_name = "M", value_parser = numbers::positive)]
    #[arg(allow_negative_numbers = true, requires = "eyes")]
    visibility: Option<f64>,
    /// The fewest lux that the eye notices [default with --visibility: 8e-7]
    #[arg(long, value_name = "LUX", value_parser = numbers::positive)]
    #[arg(allow_negative_numbers = true, requires = "eyes")]
    threshold: Option<f64>,
}

impl EyeArguments {
    pub fn given(self) -> Option<Eye> {
        self.eye.map(|position| self.apply(Eye::new(position)))
    }

    /// Gives an eye the time and the weather.
    pub fn apply(self, eye: Eye) -> Eye {
        let eye = self.when.into_iter().fold(eye, Eye::when);
        let eye = self.visibility.into_iter().fold(eye, Eye::visibility);
        self.threshold.into_iter().fold(eye, Eye::threshold)
    }
}
