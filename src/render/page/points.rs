//! Light points as the page is told them, so that it can show them as its camera sees them.

use glam::DAffine3;
use serde::Serialize;

use super::contents::Contents;
use crate::light::State;
use crate::light::points::{self, Colouring, Form, Glow, LightPoints};
use crate::render::{Failure, View};
use crate::space::Figure;

/// The points of a primitive that is on.
#[derive(Serialize)]
pub(super) struct Fitting {
    row: usize,
    places: Vec<[f64; 3]>,
    primary: Colour,
    secondary: Option<Colour>,
    /// Null if it is infinite.
    range: f64,
    diameter: f64,
    turns: bool,
    lobes: Vec<Lobe>,
}

#[derive(Serialize)]
struct Colour {
    rgb: [f64; 3],
    intensity: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Lobe {
    form: FormData,
    /// The secondary colour shows below the first angle, and the primary from the second up.
    planes: Option<[f64; 2]>,
    is_blend: bool,
    is_full: bool,
    minimum: f64,
    hides_behind: bool,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum FormData {
    Beam {
        kind: &'static str,
        axes: [[f64; 3]; 3],
        half_widths: [f64; 2],
        is_round: bool,
    },
    /// `origin + axes · p` takes a point of the view to where the figure reaches from −1 to 1.
    Volume {
        kind: &'static str,
        axes: [[f64; 3]; 3],
        origin: [f64; 3],
    },
}

pub(super) fn fittings(view: &View<'_>, contents: &Contents<'_>) -> Result<Vec<Fitting>, Failure> {
    let all = LightPoints::among(view.query.lighting.scene(), |it| contents.row(it.row).is_some())?;
    let colour = |Glow { rgb, intensity }| Colour { rgb, intensity };
    let fitting = |it: &points::Fitting<'_>| {
        let conduct = it.conduct.as_ref().ok().filter(|_| it.state() == State::On)?;
        Some(Fitting {
            row: contents.row(it.path.row)?,
            places: it.places.iter().map(|&place| view.local(place).into()).collect(),
            primary: colour(it.primary),
            secondary: it.secondary.map(colour),
            range: conduct.range,
            diameter: it.properties.real("light_diameter").unwrap_or(0.0),
            turns: conduct.timing.spin != 0.0,
            lobes: conduct.lobes.iter().map(|lobe| Lobe::new(view, lobe)).collect(),
        })
    };
    Ok(all.fittings.iter().filter_map(fitting).collect())
}

impl Lobe {
    fn new(view: &View<'_>, lobe: &points::Lobe) -> Self {
        let form = match lobe.form {
            Form::Beam { axes, widths, is_round } => FormData::Beam {
                kind: "beam",
                axes: (view.compass.axes.transpose() * axes).to_cols_array_2d(),
                half_widths: (widths / 2.0).into(),
                is_round,
            },
            Form::Volume { figure, from_scene } => {
                let matrix =
                    from_scene * DAffine3::from_mat3_translation(view.compass.axes, view.origin);
                let kind = match figure {
                    Figure::Ball => "ball",
                    Figure::Cylinder | Figure::Disc => "cylinder",
                    Figure::Cube => "cube",
                };
                FormData::Volume {
                    kind,
                    axes: matrix.matrix3.to_cols_array_2d(),
                    origin: matrix.translation.into(),
                }
            }
        };
        Self {
            form,
            planes: match lobe.colouring {
                Colouring::Primary => None,
                Colouring::Plane(offset) => Some([offset; 2]),
                Colouring::Blend { lower, upper } => Some([lower, upper]),
            },
            is_blend: matches!(lobe.colouring, Colouring::Blend { .. }),
            is_full: lobe.use_full_intensity,
            minimum: lobe.minimum,
            hides_behind: lobe.invisible_behind,
        }
    }
}
