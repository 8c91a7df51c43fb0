//! The arguments that make facing and shadows count.

use super::numbers::metres;
use crate::light::{Casting, Shadows};

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Shadows")]
pub(super) struct ShadowArguments {
    /// Heed facing and shadows; a value says which lights cast them, whatever the file states
    #[arg(long, value_name = "WHICH", value_enum, ignore_case = true, num_args = 0..=1)]
    shadows: Option<Option<Which>>,
    /// Let light pass whatever is within this many metres of its source, such as its housing
    #[arg(long, value_name = "M", value_parser = metres, allow_negative_numbers = true)]
    near: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Which {
    All,
    None,
}

impl ShadowArguments {
    /// Either argument turns them on.
    pub fn given(self) -> Option<Shadows> {
        let casting = match self.shadows.flatten() {
            Some(Which::All) => Casting::All,
            Some(Which::None) => Casting::None,
            None => Casting::AsStated,
        };
        let shadows = Shadows::default().casting(casting).near(self.near.unwrap_or(0.0));
        (self.shadows.is_some() || self.near.is_some()).then_some(shadows)
    }
}
