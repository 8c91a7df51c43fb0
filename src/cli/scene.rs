//! The arguments that choose a transmittal's scenes and set their state.

use super::numbers::{finite, metres};
use super::{Outcome, progress};
use crate::graph::Document;
use crate::light::{Lighting, Shadows};
use crate::scene::{Lod, Options, SceneError};

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub(super) struct SceneArguments {
    /// Give a Variable of the scene a value: true, false or a number
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, f64)>,
    /// Make this Model the scene
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Keep the levels of detail that are seen from this many metres away
    #[arg(long, value_name = "M", value_parser = metres, allow_negative_numbers = true)]
    distance: Option<f64>,
    /// Keep one end of every kind of level of detail
    #[arg(long, value_enum, ignore_case = true)]
    lod: Option<Level>,
    /// Keep the branches for a state; `active` follows each organiser's own state
    #[arg(long, value_name = "ATTRIBUTE=VALUE|active", value_parser = state)]
    state: Vec<State>,
    /// Keep the branches for a time of day, a season or a date: night, winter, 2026-06-21T22:30
    #[arg(long, value_name = "WHEN")]
    time: Vec<String>,
    /// Keep this frame of each animation, from 1
    #[arg(long, value_name = "N", value_parser = ordinal, allow_negative_numbers = true)]
    frame: Option<u32>,
    /// Keep this branch of each alternate hierarchy, from 1
    #[arg(long, value_name = "N", value_parser = ordinal, allow_negative_numbers = true)]
    alternate: Option<u32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Finest,
    Coarsest,
}

#[derive(Clone)]
enum State {
    Active,
    Value(String, String),
}

impl SceneArguments {
    pub fn is_given(&self) -> bool {
        let Self { set, model, distance, lod, state, time, frame, alternate } = self;
        set.len() + state.len() + time.len() > 0
            || model.is_some()
            || distance.is_some()
            || lod.is_some()
            || frame.or(*alternate).is_some()
    }

    /// `has_terrain` counts the grids that are the ground among the primitives.
    pub fn lighting<'d>(
        &self,
        document: &'d Document,
        shadows: Option<Shadows>,
        has_terrain: bool,
    ) -> Outcome<Lighting<'d>> {
        self.place(document, has_terrain, |options| match shadows {
            Some(shadows) => Lighting::with_shadows(document, options, shadows),
            None => Lighting::new(document, options),
        })
    }

    /// Likewise, where `make` makes the lighting.
    pub fn place<'d>(
        &self,
        document: &Document,
        has_terrain: bool,
        make: impl FnOnce(&Options) -> Result<Lighting<'d>, SceneError>,
    ) -> Outcome<Lighting<'d>> {
        let options = if has_terrain { self.options().terrain() } else { self.options() };
        let path = document.path();
        progress::phase("placing the lights of", path);
        Ok(make(&options).map_err(|error| format!("{}: {error}", path.display()))?)
    }

    pub fn options(&self) -> Options {
        let options = self
            .set
            .iter()
            .fold(Options::default(), |options, (name, value)| options.set(name, *value));
        let options = self.model.iter().fold(options, Options::model);
        let options = self.distance.into_iter().fold(options, Options::distance);
        let options = self.lod.iter().fold(options, |options, level| match level {
            Level::Finest => options.lod(Lod::Finest),
            Level::Coarsest => options.lod(Lod::Coarsest),
        });
        let options = self.state.iter().fold(options, |options, state| match state {
            State::Active => options.active_states(),
            State::Value(attribute, value) => options.state(attribute, value),
        });
        let options = self.time.iter().fold(options, Options::time);
        let options = self.frame.into_iter().fold(options, Options::frame);
        self.alternate.into_iter().fold(options, Options::alternate)
    }
}

fn ordinal(argument: &str) -> Result<u32, &'static str> {
    argument.trim().parse().ok().filter(|&number| number > 0).ok_or("write a whole number, from 1")
}

fn state(argument: &str) -> Result<State, &'static str> {
    match argument.split_once('=') {
        Some((attribute, value)) => Ok(State::Value(attribute.trim().into(), value.trim().into())),
        None if argument.trim().eq_ignore_ascii_case("active") => Ok(State::Active),
        None => Err("write `active`, or ATTRIBUTE=VALUE such as GENERAL_DAMAGE_FRACTION=0.5"),
    }
}

fn assignment(argument: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = argument.rsplit_once('=').ok_or("write NAME=VALUE, such as night=true")?;
    let value = match value.trim().to_ascii_lowercase().as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        number => finite(number),
    };
    Ok((name.trim().into(), value.ok_or("the value must be true, false or a number such as 2.5")?))
}
