//! A primitive with Light Rendering Properties, resolved on one path.

use glam::DVec3;

use super::lobe::{Lobe, Shown};
use super::places::{self, Places};
use super::timing::Timing;
use super::{Glow, State};
use crate::graph::{LightRenderingProperties, Object};
use crate::light::emitter::not_negative;
use crate::scene::{Path, Scene, Space};
use crate::schema::{Class, Role};
use crate::space::Cause;

/// What all the points of one placed primitive share.
pub(crate) struct Fitting<'s> {
    pub path: Path<'s>,
    pub properties: Object<'s>,
    pub count: usize,
    /// Empty if it cannot be placed.
    pub places: Places,
    pub primary: Glow,
    pub secondary: Option<Glow>,
    pub is_active: bool,
    /// Whether its Presentation Domain leaves out the view from the window.
    pub is_for_sensors: bool,
    pub is_assumed: bool,
    pub candela: f64,
    pub conduct: Result<Conduct, Cause>,
}

/// How a sound fitting varies with distance, direction and time.
pub(crate) struct Conduct {
    /// In metres. It is infinite if there is none.
    pub range: f64,
    pub lobes: Vec<Lobe>,
    pub timing: Timing,
}

impl<'s> Fitting<'s> {
    /// `None` if the primitive is no light point on this path.
    pub fn new(scene: &Scene<'s>, path: Path<'s>, space: Result<Space<'_>, Cause>) -> Option<Self> {
        let (attributes, variables) =
            (scene.attributes(path), &scene.placement(path.branch).variables);
        let properties = *attributes.iter().find(|it| it.is_a(Class::LightRenderingProperties))?;
        let view = LightRenderingProperties::new(properties);
        let link = view.and_then(LightRenderingProperties::control_link);

        let mut is_assumed = false;
        let mut value = |expression: Option<Object<'_>>| {
            let value = variables.evaluate(expression?);
            is_assumed |= value.is_none();
            value
        };
        let active = link.and_then(|link| value(link.active_expression()));
        let driven = link.and_then(|link| {
            let candela = value(link.candela_value_expression())?;
            let candela = value(link.lower_candela_value()).map_or(candela, |it| candela.max(it));
            Some(value(link.upper_candela_value()).map_or(candela, |it| candela.min(it)))
        });
        let candela = driven.or(view.map(|it| it.candela_value())).unwrap_or(0.0);

        let glow = |mapping| scene.glow(&attributes, mapping, variables).transpose();
        let colours = (|| {
            let primary = match glow("PRIMARY_LIGHT_RENDERING_BEHAVIOUR")? {
                None => glow("FRONT_PRIMARY")?,
                own => own,
            };
            Ok((primary, glow("SECONDARY_LIGHT_RENDERING_BEHAVIOUR")?))
        })();
        let places = space.clone().and_then(|space| places::of(path.primitive, space));
        let conduct = places.as_ref().and(colours.as_ref()).map_err(Cause::clone).and_then(|_| {
            not_negative("candela", [candela])?;
            Conduct::new(view.ok_or("its properties are damaged")?, path.primitive, space?)
        });
        let (primary, secondary) = colours.unwrap_or_default();
        Some(Self {
            path,
            properties,
            count: places::count(path.primitive),
            places: places.unwrap_or_default(),
            primary: primary.unwrap_or(Glow::WHITE),
            secondary,
            is_active: active.map_or(properties.is_set("active_light_value"), |it| it != 0.0),
            is_for_sensors: attributes.iter().any(|&it| Scene::excludes_window(it)),
            is_assumed,
            candela,
            conduct,
        })
    }

    pub fn state(&self) -> State {
        match self.conduct {
            Err(_) => State::Invalid,
            Ok(_) if self.is_active && !self.is_for_sensors => State::On,
            Ok(_) => State::Off,
        }
    }

    pub fn cause(&self) -> Option<&Cause> {
        self.conduct.as_ref().err()
    }

    /// Its placed lobes, each with its behaviour. An invalid fitting has none.
    pub fn lobes(&self) -> impl Iterator<Item = (Object<'s>, &Lobe)> {
        let behaviours = self.properties.components().filter(|it| {
            it.is_a(Class::DirectionalLightBehaviour) || it.is_a(Class::VolumeLightBehaviour)
        });
        behaviours.zip(self.conduct.iter().flat_map(|conduct| &conduct.lobes))
    }

    /// What shows to an eye from a point at `place`. Of several lobes, one that holds the eye goes
    /// before one that does not, and then the brighter.
    pub(super) fn shown(&self, conduct: &Conduct, sight: Sight) -> Shown {
        let shown = conduct.lobes.iter().map(|lobe| {
            let turned = conduct.timing.turned(lobe, sight);
            lobe.show(sight.eye, turned, self.primary, self.secondary)
        });
        let rank = |it: &Shown| (it.is_inside && it.glow.intensity > 0.0, it.glow.intensity);
        let best = shown.reduce(|best, next| if rank(&next) > rank(&best) { next } else { best });
        best.unwrap_or(Shown::all_round(self.primary))
    }
}

/// The line from a light point to an eye, at some time.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub eye: DVec3,
    /// From the point to the eye.
    pub offset: DVec3,
    /// The local vertical at the point, if it turns.
    pub up: DVec3,
    pub when: Option<f64>,
}

impl Conduct {
    fn new(
        properties: LightRenderingProperties<'_>,
        primitive: Object<'_>,
        space: Space<'_>,
    ) -> Result<Self, Cause> {
        let stored = properties.components_of(Class::LightRenderingBehaviour).count();
        if properties.lost_some(Role::Component) || properties.behaviours().count() < stored {
            return Err("one of its behaviours is damaged".into());
        }
        let range = properties.light_extinguishing_range();
        not_negative("extinguishing range", [range])?;
        let mut conduct = Self {
            range: if range > 0.0 { range } else { f64::INFINITY },
            lobes: Vec::new(),
            timing: Timing::default(),
        };
        for behaviour in properties.behaviours() {
            // Vectors that have no Location of their own hold where the light is.
            let owners = [Some(*behaviour), Some(primitive), primitive.component(Class::Vertex)];
            let mut owners = owners.into_iter().flatten();
            let at = owners.find(|it| it.component(Class::Location).is_some()).unwrap_or(primitive);
            conduct.lobes.extend(Lobe::new(*behaviour, at, space)?);
            conduct.timing.add(*behaviour, at, space)?;
        }
        Ok(conduct)
    }
}
