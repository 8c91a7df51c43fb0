//! Which lights can be on together, shown by trying some settings of the scenes' Variables.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::graph::LightSource;
use crate::light::{Light, Lighting, Options};
use crate::scene::Scene;
use crate::scene::variables_of;

/// A bit for each setting that is tried.
pub(super) type Settings = u8;

/// Up to this many Variables are tried in each combination. More share these values in turn.
const INDEPENDENT: usize = Settings::BITS.ilog2() as usize;

pub(super) struct Switches<'l, 'a> {
    lighting: &'l Lighting<'a>,
    /// By light. Few scenes need it, and making it does not use rayon.
    tried: OnceLock<Vec<Settings>>,
}

impl<'l, 'a> Switches<'l, 'a> {
    pub fn new(lighting: &'l Lighting<'a>) -> Self {
        Self { lighting, tried: OnceLock::new() }
    }

    /// The settings in which a light is known to be on.
    pub fn on(&self, light: &Light<'_>) -> Settings {
        match (light.can_shine(), light.is_assumed()) {
            (false, _) => 0,
            (true, false) => Settings::MAX,
            (true, true) => self.tried.get_or_init(|| self.try_settings())[light.index],
        }
    }

    fn try_settings(&self) -> Vec<Settings> {
        let (lights, scenes) = (self.lighting.lights(), self.lighting.scene().roots());
        let variables = scenes.iter().copied().flat_map(variables_of);
        let names: BTreeSet<_> = variables.map(|variable| variable.text("name")).collect();

        let mut on = vec![0; lights.len()];
        for setting in 0..1 << names.len().min(INDEPENDENT) {
            let options =
                names.iter().enumerate().fold(Options::default(), |options, (i, name)| {
                    options.set(name.as_ref(), setting >> (i % INDEPENDENT) & 1)
                });
            // Values do not change the branches, so a light's is the same in these paths.
            let Ok(scene) = Scene::new(self.lighting.scene().document(), &options) else {
                continue;
            };
            let value = |light: &Light<'_>| {
                let expression = LightSource::new(light.source())?.control_link()?.expression()?;
                scene.placement(light.branch).variables.evaluate(expression)
            };
            for light in lights.iter().filter(|light| value(light).is_some_and(|v| v != 0.0)) {
                on[light.index] |= 1 << setting;
            }
        }
        on
    }
}
