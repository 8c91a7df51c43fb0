//! How a light point flashes, turns and moves.

use std::f64::consts::TAU;

use glam::DVec3;

use super::fitting::Sight;
use super::lobe::{Form, Lobe};
use crate::graph::{
    FlashingLightBehaviour, MovingLightBehaviour, Object, RotatingLightBehaviour,
    StrobingLightBehaviour,
};
use crate::light::emitter::not_negative;
use crate::scene::Space;
use crate::space::Cause;

/// Times are in seconds. Several behaviours of one kind all apply.
#[derive(Default)]
pub(crate) struct Timing {
    pub flashes: Vec<Flash>,
    /// In radians a second, counter-clockwise from above.
    pub spin: f64,
    pub motions: Vec<Motion>,
}

pub(crate) struct Flash {
    pub period: f64,
    pub delay: f64,
    pub duration: f64,
}

pub(crate) struct Motion {
    pub velocity: DVec3,
    pub delay: f64,
}

impl Timing {
    /// Passes over a behaviour of another kind. Its vector holds at the Location of `at`.
    pub(super) fn add(
        &mut self,
        behaviour: Object<'_>,
        at: Object<'_>,
        space: Space<'_>,
    ) -> Result<(), Cause> {
        if let Some(it) = FlashingLightBehaviour::new(behaviour) {
            self.flashes.push(Flash::new(it.period(), it.delay(), it.duration())?);
        } else if let Some(it) = StrobingLightBehaviour::new(behaviour) {
            if it.period() != 0.0 {
                self.flashes.push(Flash::new(it.period(), it.delay(), it.period() / 2.0)?);
            }
        } else if let Some(it) = RotatingLightBehaviour::new(behaviour) {
            self.spin += if it.period() == 0.0 { 0.0 } else { TAU / it.period() };
            not_negative("rate of turn", [self.spin.abs()])?;
        } else if let Some(it) = MovingLightBehaviour::new(behaviour) {
            not_negative("speed or delay", [it.speed().abs(), it.delay().abs()])?;
            let direction =
                space.direction(it.direction().ok_or("it moves in no direction")?, at)?;
            self.motions.push(Motion { velocity: direction * it.speed(), delay: it.delay() });
        }
        Ok(())
    }

    pub(super) fn is_lit(&self, when: f64) -> bool {
        self.flashes
            .iter()
            .all(|it| when >= it.delay && (when - it.delay) % it.period < it.duration)
    }

    pub(super) fn travel(&self, when: f64) -> DVec3 {
        self.motions.iter().map(|it| it.velocity * (when - it.delay).max(0.0)).sum()
    }

    /// The offset to the eye, turned back by as much as the lobe has turned.
    pub(super) fn turned(&self, lobe: &Lobe, Sight { offset, up, when, .. }: Sight) -> DVec3 {
        let (Form::Beam { axes, .. }, true) = (&lobe.form, self.spin != 0.0) else { return offset };
        let to_bearing = || {
            let [from, to] = [axes.z_axis, offset].map(|it| it.reject_from_normalized(up));
            from.cross(to).dot(up).atan2(from.dot(to))
        };
        offset.rotate_axis(up, -when.map_or_else(to_bearing, |when| self.spin * when))
    }
}

impl Flash {
    fn new(period: f64, delay: f64, duration: f64) -> Result<Self, Cause> {
        not_negative("period, delay or duration", [period, delay, duration])?;
        if period == 0.0 {
            return Err("it flashes with a period of 0".into());
        }
        Ok(Self { period, delay, duration })
    }
}
