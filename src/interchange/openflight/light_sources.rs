//! Light sources, which are OpenGL's.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3};

use super::Checked;
use super::build::{Builder, Context, Made};
use super::database::Node;
use super::opcode::Opcode;
use super::record::Record;
use crate::graph::{Fade, Loss, Treatment};
use crate::interchange::drm_light::{DrmLight, Lobe, Reach, Signature};
use crate::interchange::import::bounded;
use crate::light::attenuation::DropOff;

impl Builder {
    /// A union of the light and of what is `below` it, which is all that it lights unless global.
    pub fn light_source(
        &mut self,
        node: Node<'_>,
        context: &Context,
        mut below: Made,
    ) -> Checked<Made> {
        let record = node.carry();
        let (index, flags) = (record.need(16)?, record.flags(24));
        let absent = || record.fault(format_args!("the light source palette has no entry {index}"));
        let owner = self.files.owner(context.source, Opcode::LIGHT, index);
        let entry =
            owner.as_ref().and_then(|it| it.entry(Opcode::LIGHT, index)).ok_or_else(absent)?;
        let metres = node.database.metres;
        let position = DVec3::from_array(record.need(32)?) * metres;
        if !position.as_vec3().is_finite() {
            return Err(record.fault("its position is not finite"));
        }

        let (kind, cutoff) = (entry.need::<i32>(88)?, entry.real(136).to_radians());
        // OpenGL's cutoff of 180° stands for no cone.
        let cone = (kind == 2 && cutoff < PI).then(|| cone(cutoff.max(0.0), entry.real(132)));
        let reach = (kind != 0).then(|| reach(entry, metres));
        let mut light = DrmLight::global(
            entry.triple(56).into(),
            flags.has(0),
            reach,
            cone.map(|it| it.0),
            Signature::default(),
        );
        (light.ambient, light.specular) = (entry.triple(40).into(), entry.triple(72).into());
        light.apply_to_children = !flags.has(1);
        let is_bright = [40, 56, 72].iter().any(|&at| entry.triple(at).max_element() > 1.0);
        self.omissions.approximated(
            "colour",
            "lights with a colour above 1, scaled down to fit",
            is_bright,
        );

        let [(yaw_sin, yaw_cos), (pitch_sin, pitch_cos)] =
            [56, 60].map(|at| record.real(at).to_radians().sin_cos());
        let ahead = DVec3::new(-yaw_sin, yaw_cos, 0.0);
        let axes =
            (ahead * pitch_cos + DVec3::Z * pitch_sin, DVec3::Z * pitch_cos - ahead * pitch_sin);
        let (source, located) = light.create(&mut self.draft, axes)?;
        self.locate(located, position, context.is_on_earth)?;
        let id = self.draft.name(source, Some(&node.name()));
        if let Some((_, error)) = cone.filter(|it| it.1 > 0.0) {
            let message = "the spot's exponent became a linear drop-off from its axis";
            self.foreign.losses.push(Loss {
                error: Some(error),
                ..Loss::new("cone-edge", Treatment::Approximated, Some(id), message)
            });
        }

        if below.parts.is_empty() {
            below = Made::hierarchy(self.nothing(context.is_on_earth)?, below.bounds);
        }
        let union = self.union(&below.parts)?;
        self.draft.attach(union, source);
        self.identify(union, node)?;
        below.enclose([position]);
        Ok(Made::hierarchy(union, below.bounds))
    }
}

/// The factors are for the file's unit, and no light has a range.
fn reach(entry: Record<'_>, metres: f64) -> Reach {
    let factors = entry.triple(148).max(DVec3::ZERO) / DVec3::new(1.0, metres, metres * metres);
    let factors = if factors == DVec3::ZERO { DVec3::X } else { factors };
    Reach { radius: f32::MAX.into(), attenuation_factors: factors.into() }
}

/// The lobe of a spot whose strength is a power of the cosine off its axis, and its largest error.
fn cone(cutoff: f64, exponent: f64) -> (Lobe, f64) {
    let exponent = bounded(exponent, 128.0);
    let (mut rate, mut error) = (0.0, 0.0);
    if exponent > 0.0 && cutoff > 0.0 {
        // The line meets the curve where that has fallen to a quarter, or else at the rim.
        let angle = 0.25f64.powf(exponent.recip()).acos().min(cutoff);
        rate = (1.0 - angle.cos().powf(exponent)) / angle;
        let exact = DropOff::Native(Fade { inner: 0.0, outer: FRAC_PI_2, exponent });
        error = exact.error(DropOff::Linear(DVec2::splat(rate)), DVec2::splat(cutoff));
    }
    (Lobe { widths: [2.0 * cutoff; 2], drop_off_rates: [rate; 2], vertical_axis: None }, error)
}
