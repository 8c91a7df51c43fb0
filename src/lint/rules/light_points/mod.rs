//! Rules for light points that are legal but cannot be meant. Like those for what lights do, they
//! stay silent if anything that is unknown could explain what they see.

mod buried_light_point;
mod dark_light_point;
mod ground;
mod lobe_into_ground;
mod lobe_without_width;
mod one_colour_blend;

use self::ground::Ground;
use super::prelude::*;
use crate::light::points::{Fitting, LightPoints};
use crate::lint::driven::{Driven, linked};
use crate::scene::{Options, Scene};

pub(super) static RULES: &[&Rule] = &[
    &dark_light_point::RULE,
    &lobe_without_width::RULE,
    &one_colour_blend::RULE,
    &buried_light_point::RULE,
    &lobe_into_ground::RULE,
];

pub(super) static SHARED_CHECKS: &[Check] =
    &[Check::Document(check_colours), Check::Document(check_places)];

/// What is unsettled in one of these does not unsettle its neighbours.
const OWNERS: [Class; 4] = [
    Class::GeometryRepresentation,
    Class::GeometryModel,
    Class::FeatureRepresentation,
    Class::LightSource,
];

/// `None` if there can be no light point, or the scenes are past a limit.
fn scene<'a>(context: &Context<'a>, options: &Options) -> Option<Scene<'a>> {
    let has_points = context.transmittal().classes().contains(Class::LightRenderingProperties);
    has_points.then(|| Scene::new(context.document(), options).ok())?
}

fn check_colours(context: &Context<'_>, sink: &mut Sink) {
    let Some(scene) = scene(context, &Options::default()) else { return };
    let painters = [Class::ColourData, Class::ColourIndex, Class::PropertySetIndex];
    let driven = Driven::new(linked(context.transmittal(), &painters), &OWNERS);
    let Ok(points) = LightPoints::new(&scene) else { return };
    // What is found again on another path is the same finding, and is given once.
    for fitting in points.fittings.iter().filter(|it| it.conduct.is_ok() && !it.is_for_sensors) {
        // Only a driven entry of a table leads up to the root.
        let mut owners = owners(&scene, fitting).chain(context.transmittal().root());
        if !owners.any(|owner| driven.contains(owner)) {
            dark_light_point::check_colours(fitting, sink);
            one_colour_blend::check(fitting, sink);
        }
    }
}

fn check_places(context: &Context<'_>, sink: &mut Sink) {
    // One level of detail would bury the lights of another.
    let Some(scene) = scene(context, &Options::default().with_single_branches()) else { return };
    let Some(points) = LightPoints::new(&scene).ok().filter(|it| !it.is_empty()) else { return };
    let Some(ground) = Ground::new(&scene, context) else { return };
    let fixed: Vec<_> =
        points.fittings.iter().filter(|it| it.conduct.is_ok() && ground.is_fixed(it)).collect();
    buried_light_point::check(&fixed, &ground, sink);
    lobe_into_ground::check(&fixed, &ground, sink);
}

/// A fitting's primitive, and all that is above it on its path.
fn owners<'s>(scene: &'s Scene<'s>, fitting: &Fitting<'s>) -> impl Iterator<Item = Object<'s>> {
    let above = scene.ancestry(fitting.path.branch).map(|branch| branch.object);
    [fitting.path.primitive].into_iter().chain(above)
}
