//! Lights that are alike, in one place, in one scope and on together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Mistake, Survey};
use crate::graph::{BasePositionalLight, LightSource, Object, SpotLight};
use crate::light::{Colours, Light};

/// Numbers are alike if they round to the same multiple of this: for places, a tenth of a mm.
const GRAIN: f64 = 1e-4;

/// A light is compared with only this many earlier ones that are alike. Otherwise an animation with
/// the same light in each frame would take quadratic time.
const RECENT: usize = 16;

impl<'a> Survey<'_, 'a> {
    /// One mistake for each Light Source or instance that repeats another.
    pub(super) fn duplicates(&self) -> Vec<Mistake<'a>> {
        let lights = self.lighting.lights();
        let (mut mistakes, mut reported) = (Vec::new(), FxHashSet::default());
        for scope in self.scopes.all() {
            let mut alike = FxHashMap::<_, Vec<&Light<'a>>>::default();
            // A global light is in its scene's scope too, and is compared there.
            let members = scope.members().iter().map(|&light| &lights[light]).filter(|light| {
                light.is_scoped() == scope.branch.is_some()
                    && light.can_shine()
                    && !light.is_black()
                    && !self.unknowns.moves_light(light)
            });
            for light in members {
                let earlier = alike.entry(likeness(light)).or_default();
                let original = earlier.iter().rev().take(RECENT).find(|other| {
                    other.index != light.index
                        && self.alternatives.coexist(light.branch, other.branch)
                        && self.switches.on(light) & self.switches.on(other) != 0
                        && share_a_switch(light, other)
                });
                if let Some(original) = original {
                    let (copy, original) = self.objects_to_report(light, original);
                    if reported.insert(copy.handle()) {
                        mistakes.push(Mistake::Duplicate { light: light.source(), copy, original });
                    }
                }
                earlier.push(light);
            }
        }
        mistakes
    }

    /// The objects that stand for two duplicate lights.
    fn objects_to_report(
        &self,
        copy: &Light<'a>,
        original: &Light<'a>,
    ) -> (Object<'a>, Object<'a>) {
        let light = copy.source();
        if light != original.source() {
            return (light, original.source());
        }
        // One Light Source is placed twice, so the fault lies where its two paths part.
        let [of_copy, of_original] = [copy, original].map(|light| {
            self.lighting.scene().ancestry(light.branch).map(|b| b.object).collect::<Vec<_>>()
        });
        let mut steps = of_copy.into_iter().rev().zip(of_original.into_iter().rev());
        steps.find(|(a, b)| a != b).unwrap_or((light, light))
    }
}

/// Equal lights on separate switches give one lamp several levels of brightness, which is no
/// mistake.
fn share_a_switch(a: &Light<'_>, b: &Light<'_>) -> bool {
    let switch = |light: &Light<'_>| {
        let link = LightSource::new(light.source())?.control_link()?;
        light.is_assumed().then_some(link.expression()?.handle())
    };
    switch(a) == switch(b)
}

/// The rounded numbers that decide a light's zone, strength and colours.
fn likeness(light: &Light<'_>) -> Vec<i64> {
    let Colours { ambient, diffuse, specular } = light.colours();
    let factors = BasePositionalLight::new(light.source()).map(|it| it.attenuation_factors());
    let mut numbers = [ambient, diffuse, specular].concat();
    numbers.extend([light.position(), light.direction(), factors].into_iter().flatten().flatten());
    numbers.extend(light.radius());
    if let Some(spot) = SpotLight::new(light.source()) {
        numbers.extend([spot.horizontal_drop_off_rate(), spot.vertical_drop_off_rate()]);
        let lobe = spot.lobe_data().into_iter();
        numbers.extend(lobe.flat_map(|lobe| [lobe.horizontal_width(), lobe.vertical_width()]));
        let beam = light.emitter.as_ref().ok().and_then(|it| it.ranged()?.beam.as_ref());
        numbers.extend(beam.into_iter().flat_map(|beam| beam.axes.y_axis.to_array()));
    }
    numbers.into_iter().map(|number| (number / GRAIN).round() as i64).collect()
}
