//! Low lights that shine where no eye can be.

use std::f64::consts::PI;

use glam::DVec3;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ground::{Ground, Plumb};
use crate::light::points::{Colouring, Fitting, Form, Lobe};
use crate::lint::rules::prelude::*;
use crate::wording::Rounded;

pub(super) static RULE: Rule = Rule {
    id: "lobe-into-ground",
    severity: Severity::Warning,
    summary: "A low light point's lobe points into the ground",
    required: "a light that is lower than any eye shines above the horizon",
    mend: "raise its LIGHT_DIRECTION or its plane's offset; check their signs",
    checks: &[],
};

/// In metres. A light that is higher may be meant for someone below it.
const EYE_HEIGHT: f64 = 2.0;

/// In radians. A direction that dips by less is level, but for rounding or the curve of the earth.
const LEVEL: f64 = 0.002;

/// The cosine of the tilt up to which a lobe's colours lie above each other, and not side by side.
const UPRIGHT: f64 = 0.7;

pub(super) fn check<'s>(fittings: &[&Fitting<'s>], ground: &Ground<'s>, sink: &mut Sink) {
    let verdicts = fittings.par_iter().flat_map_iter(|&fitting| {
        fitting.lobes().map(move |(behaviour, lobe)| {
            let mut faults = fitting
                .places
                .iter()
                .map(|&place| fault(fitting, lobe, ground.plumb(fitting, place)?, ground));
            let first = faults.next().flatten().filter(|_| faults.all(|it| it.is_some()));
            ((behaviour, fitting.path.primitive), first)
        })
    });
    // One sound placement shows that the lobe is meant.
    let mut faults = IndexMap::<_, Option<String>>::new();
    for (key, fault) in verdicts.collect::<Vec<_>>() {
        if fault.is_none() || !faults.contains_key(&key) {
            faults.insert(key, fault);
        }
    }
    let mut reported = FxHashSet::default();
    for ((behaviour, _), fault) in faults {
        if let Some(found) = fault.filter(|_| reported.insert(behaviour)) {
            sink.add(&RULE, behaviour, found);
        }
    }
}

fn fault(fitting: &Fitting<'_>, lobe: &Lobe, plumb: Plumb, ground: &Ground<'_>) -> Option<String> {
    let Form::Beam { axes, widths, .. } = lobe.form else { return None };
    let dips = |direction: DVec3| direction.dot(plumb.up) < -LEVEL;
    let ((sin_h, cos_h), (sin_v, cos_v)) = ((widths.x / 2.0).sin_cos(), (widths.y / 2.0).sin_cos());
    // A cone lies within the pyramid of its widths.
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, y)| {
        axes * DVec3::new(x * sin_h * cos_v, y * sin_v * cos_h, cos_h * cos_v).normalize_or_zero()
    });
    let (what, direction) = match lobe.colouring {
        _ if widths.max_element() < PI && corners.into_iter().all(dips) => {
            ("all of its lobe is below the horizon", axes.z_axis)
        }
        Colouring::Plane(offset) | Colouring::Blend { upper: offset, .. }
            if fitting.secondary.is_some() && axes.y_axis.dot(plumb.up) > UPRIGHT =>
        {
            (
                "it changes colour below the horizon",
                axes * DVec3::new(0.0, offset.sin(), offset.cos()),
            )
        }
        _ => return None,
    };
    let drop = dips(direction).then(|| -direction.dot(plumb.up))?;
    ground.towards(plumb, -plumb.up, EYE_HEIGHT + 2.0 * plumb.lift)?;
    let met = ground.towards(plumb, direction, (EYE_HEIGHT + 2.0 * plumb.lift) / drop)?;
    let (degrees, primitive) = (Rounded(drop.min(1.0).asin().to_degrees()), fitting.path.primitive);
    Some(format!("{what}: at {primitive} it points {degrees}° down, into {}", met.blocker))
}
