//! A light as the page is told it: what to say about it, and the numbers that its shader needs.

use indexmap::IndexSet;
use serde::Serialize;

use super::contents::Contents;
use super::data::Common;
use crate::graph::{Fade, Id, Law};
use crate::light::{Colours, DropOff, Emitter, Falloff, Light, State};
use crate::render::View;
use crate::schema::Class;
use crate::space::Cone;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LightData<'v> {
    id: Id<'v>,
    via: Vec<Id<'v>>,
    class: Class,
    label: Option<&'static str>,
    state: State,
    assumed: bool,
    /// Why it is invalid.
    cause: Option<String>,
    /// Its control link, with the Variables' values.
    switch: Option<String>,
    /// The first branch that has it as a component.
    branch: usize,
    /// An index into the sets of fields.
    fields: usize,
    colours: Colours,
    /// At a factor of 1.
    lux: Lux,
    /// What is within so many metres of it lets its light pass. Null if it casts no shadows.
    near: Option<f64>,
    /// An invalid light may have one too.
    position: Option<[f64; 3]>,
    /// Null if it is invalid.
    zone: Option<Zone>,
}

/// Names and values, as text. The placements of a light share theirs.
pub(super) type FieldSets = IndexSet<Vec<(String, String)>>;

#[derive(Serialize)]
struct Lux {
    ambient: f64,
    diffuse: f64,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Zone {
    Infinite { direction: [f64; 3], factor: f64 },
    Ball { position: [f64; 3], radius: f64, falloff: FalloffData, beam: Option<BeamData> },
}

#[derive(Serialize)]
#[serde(tag = "law", rename_all = "camelCase")]
enum FalloffData {
    /// 1 / (a + b·d + c·d²), with d at least 0.001, and times 1 − (d/radius)⁴ if it is windowed.
    Reciprocal { factors: [f64; 3], windowed: bool },
    /// 1 − d/radius.
    Linear,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BeamData {
    /// The spot's own x, y and z.
    axes: [[f64; 3]; 3],
    /// In radians. With both below π/2 the cone is a quadric, and with either 0 it is empty.
    half_widths: [f64; 2],
    /// The loss for each radian off the axis, sideways and up or down.
    rates: [f64; 2],
    /// The inner and outer half angles and the exponent of a soft edge, in place of `rates`.
    fade: Option<[f64; 3]>,
}

impl<'v> LightData<'v> {
    pub fn new(
        view: &View<'v>,
        contents: &Contents<'v>,
        common: &Common<'_>,
        light: &'v Light<'v>,
        sets: &mut FieldSets,
    ) -> Self {
        let lighting = view.query.lighting;
        let [ambient, diffuse] = light.lux(lighting.scene(), common.lux);
        let source = light.source();
        let own = [source]
            .into_iter()
            .chain(source.component(Class::LobeData))
            .flat_map(|it| it.plain_fields());
        let fields = match light.native {
            Some(native) => native
                .attributes
                .iter()
                .map(|(name, value)| (name.clone(), value.to_string()))
                .collect(),
            None => own.map(|(field, value)| (field.name.into(), value.to_string())).collect(),
        };
        Self {
            id: source.id(),
            via: light.via().iter().map(|instance| instance.id()).collect(),
            class: source.class(),
            label: light.classification(),
            state: light.state(),
            assumed: light.is_assumed(),
            cause: light.fault().map(ToString::to_string),
            switch: view.query.switch(light).map(ToString::to_string),
            branch: contents.branch(light.branch),
            fields: sets.insert_full(fields).0,
            colours: light.colours(),
            lux: Lux { ambient, diffuse },
            near: common.shadows.near_to(light, lighting.scene()),
            position: view.place_of(light).map(Into::into),
            zone: light.emitter.as_ref().ok().map(|emitter| Zone::new(view, emitter)),
        }
    }
}

impl Zone {
    fn new(view: &View<'_>, emitter: &Emitter) -> Self {
        let light = match emitter {
            &Emitter::Infinite { direction, factor } => {
                return Zone::Infinite { direction: view.turned(direction).into(), factor };
            }
            Emitter::Ranged(light) => light,
        };
        // JSON has no infinity, and a shader's floats have 32 bits.
        let inverse = |strength: f64| strength.recip().min(1e30);
        let falloff = match light.falloff {
            Falloff::Reciprocal(factors) => FalloffData::Reciprocal { factors, windowed: false },
            Falloff::Native(Law::Constant(factor), _) => {
                FalloffData::Reciprocal { factors: [inverse(factor), 0.0, 0.0], windowed: false }
            }
            Falloff::Native(Law::InverseSquare { intensity, windowed }, _) => {
                FalloffData::Reciprocal { factors: [0.0, 0.0, inverse(intensity)], windowed }
            }
            Falloff::Native(Law::Linear, _) => FalloffData::Linear,
        };
        let beam = light.beam.as_ref().map(|beam| {
            let (rates, fade) = match beam.drop_off {
                DropOff::Linear(rates) => (rates.into(), None),
                DropOff::Native(Fade { inner, outer, exponent }) => {
                    ([0.0; 2], Some([inner, outer, exponent]))
                }
            };
            let half_widths = match beam.cone {
                Cone::Empty => [0.0; 2],
                Cone::Narrow(tangents) => tangents.map(f64::atan).into(),
                Cone::Wide(halves) => halves.into(),
            };
            BeamData {
                axes: [0, 1, 2].map(|axis| view.turned(beam.axes.col(axis)).into()),
                half_widths,
                rates,
                fade,
            }
        });
        Zone::Ball {
            position: view.local(light.position).into(),
            radius: light.radius.min(1e30),
            falloff,
            beam,
        }
    }
}
