//! Brings a tree's `light` elements into line with the transmittal's lights.
//!
//! An aggregate's lights have no order and no name, so a recorded element is known by its value.

use std::collections::{BTreeMap, VecDeque};

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::tree::Tree;
use super::xml::{exact, numbers};
use crate::graph::Loss;
use crate::interchange::drm_light::{DrmLight, Spread};
use crate::interchange::export::lights::{Placed, SceneLight, drm_fields, to_scenegraph};
use crate::interchange::export::{Stage, StagedLight};
use crate::interchange::scenegraph::attributes::{Dialect, Tag, Values};
use crate::interchange::scenegraph::element::Element;
use crate::interchange::scenegraph::light::{ORIGINAL, light};
use crate::interchange::scenegraph::resolve::matrix;
use crate::light::Lighting;

/// Where an element stands in the scene, and whether all above it are on.
#[derive(Clone, Copy)]
struct Setting {
    frame: DAffine3,
    is_on: bool,
    /// Whether the engine reads what it holds.
    is_holder: bool,
}

/// A light in the DRM's terms, on the stage.
struct Likeness {
    fields: DrmLight,
    position: Option<DVec3>,
    direction: Option<DVec3>,
    /// It matters only if the cone is not round.
    up: Option<DVec3>,
}

/// Returns what the lights lose.
pub(super) fn reconcile(tree: &mut Tree, stage: &Stage<'_>, lighting: &Lighting<'_>) -> Vec<Loss> {
    let settings = settings(tree);
    // By the node that has the record: its elements, and the lights at or below it.
    let mut groups = BTreeMap::<_, (VecDeque<_>, Vec<_>)>::new();
    for (index, element) in tree.elements.iter().enumerate().filter(|(_, it)| it.is("light")) {
        let Some(above) = tree.parents[index].map(|it| settings[it]).filter(|it| it.is_holder)
        else {
            continue;
        };
        let recorded = (index, Likeness::of_element(element, tree.dialect, above));
        groups.entry(tree.recorded_by[index]).or_default().0.push_back(recorded);
    }
    for staged in &stage.lights {
        let actual = Likeness::of_light(staged, lighting).map(|it| (staged.light.index, it));
        groups.entry(tree.keepers[staged.node]).or_default().1.extend(actual);
    }

    let (mut restored, mut edited) = (vec![false; stage.lights.len()], FxHashMap::default());
    for (mut recorded, mut actual) in groups.into_values() {
        let are_last = |a: &VecDeque<_>, b: &Vec<_>| a.len() == 1 && b.len() == 1;
        let unchanged = pair(&mut recorded, &mut actual, |a, b| a.stands_as(b) && a.shines_as(b));
        unchanged.into_iter().for_each(|(_, (light, _))| restored[light] = true);
        let mut pairs = pair(&mut recorded, &mut actual, Likeness::stands_as);
        pairs.extend(pair(&mut recorded, &mut actual, Likeness::shines_as));
        if are_last(&recorded, &actual) {
            pairs.extend(pair(&mut recorded, &mut actual, |_, _| true));
        }
        tree.removed.extend(recorded.into_iter().map(|(element, _)| element));
        for (element, (light, actual)) in pairs {
            let above = settings[tree.parents[element].unwrap_or_default()];
            restored[light] = retouch(&mut tree.elements[element], tree.dialect, above, &actual);
            edited.insert(light, element);
        }
    }

    let is_xengine = tree.dialect == Dialect::XEngine;
    let lights = to_scenegraph(lighting, is_xengine, |light| restored[light.index]);
    let ambient: DVec3 = lights.placed.iter().map(|it| DVec3::from(it.foreign.ambient)).sum();
    match tree.recorded_by[0] {
        None => tree.elements[0].set("ambient", numbers(ambient.to_array())),
        Some(_) if ambient == DVec3::ZERO => {}
        Some(_) => {
            let sum = ambient + tree.values(0).vector("ambient");
            tree.elements[0].set("ambient", numbers(sum.to_array()));
        }
    }
    for placed in lights.placed {
        let staged = &stage.lights[placed.light.index];
        let had = edited.get(&placed.light.index).copied();
        let can_hold = |&holder: &usize| {
            let Setting { frame, is_on, is_holder } = settings[holder];
            is_holder && (is_on || !placed.foreign.active) && frame.inverse().is_finite()
        };
        let holders =
            [had.and_then(|element| tree.parents[element]), Some(tree.homes[staged.node])];
        let holder = holders.into_iter().flatten().find(can_hold).unwrap_or_default();
        let element = match had {
            Some(element) if tree.parents[element] == Some(holder) => element,
            Some(element) => {
                tree.removed.insert(element);
                tree.add(Some(holder), tree.elements[element].clone())
            }
            None => {
                let mut element = Element::named("light");
                element.set("name", placed.light.source().id().to_string());
                tree.add(Some(holder), element)
            }
        };
        let pose = stage.scenes[staged.scene].to_stage * placed.pose;
        describe(&mut tree.elements[element], placed, pose, settings[holder].frame);
    }
    lights.losses
}

fn settings(tree: &Tree) -> Vec<Setting> {
    let mut settings = Vec::<Setting>::with_capacity(tree.elements.len());
    for (index, parent) in tree.parents.iter().enumerate() {
        let outside = Setting { frame: DAffine3::IDENTITY, is_on: true, is_holder: true };
        let (above, values) =
            (parent.map_or(outside, |parent| settings[parent]), tree.values(index));
        let holds = |tag: &Tag| tag.holds_nodes && (tag.name != "world" || parent.is_none());
        settings.push(Setting {
            frame: above.frame * matrix(values),
            is_on: above.is_on && values.is_set("active") && values.is_set("visible"),
            is_holder: above.is_holder && Tag::of(values.element).is_some_and(holds),
        });
    }
    settings
}

/// Takes out each light with the first element that is `alike`.
fn pair(
    recorded: &mut VecDeque<(usize, Likeness)>,
    actual: &mut Vec<(usize, Likeness)>,
    alike: impl Fn(&Likeness, &Likeness) -> bool,
) -> Vec<(usize, (usize, Likeness))> {
    let mut pairs = Vec::new();
    for light in std::mem::take(actual) {
        let found = recorded.iter().position(|(_, element)| alike(element, &light.1));
        match found.and_then(|index| recorded.remove(index)) {
            Some((element, _)) => pairs.push((element, light)),
            None => actual.push(light),
        }
    }
    pairs
}

/// Moves or switches an element, if that is all that it takes to make it `actual`.
fn retouch(element: &mut Element, dialect: Dialect, above: Setting, actual: &Likeness) -> bool {
    let (mut touched, was) = (element.clone(), Likeness::of_element(element, dialect, above));
    if !was.stands_as(actual) {
        let (values, inverse) = (Values { element, dialect }, above.frame.inverse());
        let (from, ahead) =
            (values.vector("position"), values.vector("target") - values.vector("position"));
        let turned = |way| inverse.transform_vector3(way).normalize() * ahead.length();
        let position = actual.position.map_or(from, |at| inverse.transform_point3(at));
        aim(&mut touched, position, actual.direction.map_or(ahead, turned));
    }
    if was.fields.active_light_value != actual.fields.active_light_value {
        touched.set("active", actual.fields.active_light_value.to_string());
    }
    let now = Likeness::of_element(&touched, dialect, above);
    let is_enough = now.stands_as(actual) && now.shines_as(actual);
    if is_enough {
        *element = touched;
    }
    is_enough
}

/// Sets a light's place, with a target far enough ahead for single precision to keep its direction.
fn aim(element: &mut Element, position: DVec3, ahead: DVec3) {
    let length = ahead.length().max(position.length() / 4.0);
    let ahead = ahead.try_normalize().map_or(DVec3::NEG_Z * length.max(1.0), |way| way * length);
    element.set("position", exact(position.to_array()));
    element.set("target", exact((position + ahead).to_array()));
}

/// Sets all that the DRM knows of a light that has `pose` on the stage, in an element of `frame`.
fn describe(
    element: &mut Element,
    placed: Placed<'_, SceneLight>,
    pose: DAffine3,
    frame: DAffine3,
) {
    let (Placed { foreign, mut drm, .. }, local) = (placed, frame.inverse() * pose);
    let (kind, angle) = match foreign.spread {
        Spread::Directional => ("directional", None),
        Spread::Point => ("point", None),
        Spread::Spot(angle) => ("spotlight", Some(angle.to_degrees())),
    };
    element.set("type", kind);
    element.set("active", foreign.active.to_string());
    element.unset(&["visible", "penumbra", "spotlight_exponent"]);
    element.set("color", numbers(foreign.colour));
    aim(element, local.translation, -local.z_axis * foreign.aim);
    // The engine stretches a range as it does the way to the target.
    let range = foreign.range * local.z_axis.length();
    let spelling = |xengine, eazd| if element.get(xengine).is_some() { xengine } else { eazd };
    let (far, aperture) = (spelling("far_range", "range"), spelling("aperture", "apperture"));
    element.set(far, numbers([range]));
    let near = Values { element, dialect: Dialect::Eazd }.float("near_range");
    if element.get("near_range").is_none() || near.is_none_or(|near| near >= range) {
        element.set("near_range", numbers([(range / 10.0).min(1.0)]));
    }
    match foreign.flux {
        Some(flux) => element.set("flux", numbers([flux])),
        None => element.set("attenuation", foreign.attenuation.to_string()),
    }
    element.set("conical", angle.is_some().to_string());
    angle.inspect(|&angle| element.set(aperture, numbers([angle])));
    if let Some(lobe) = &mut drm.lobe {
        lobe.vertical_axis = Some(local.y_axis.normalize().to_array());
    }
    element.set(ORIGINAL, serde_json::to_string(&drm).expect("it has only numbers and texts"));
}

impl Likeness {
    fn of_element(element: &Element, dialect: Dialect, above: Setting) -> Self {
        let values = Values { element, dialect };
        let is_on = above.is_on && values.is_set("active") && values.is_set("visible");
        let light = light(values, above.frame, is_on);
        let fields = light.drm_fields();
        let up = fields.lobe.and_then(|lobe| lobe.vertical_axis).map_or(light.up, DVec3::from);
        let (direction, up) = light.axes(up, above.frame);
        Self::new(fields, above.frame.transform_point3(light.position), direction, up)
    }

    fn of_light(staged: &StagedLight<'_>, lighting: &Lighting<'_>) -> Option<Self> {
        let (position, axes) =
            (staged.position.unwrap_or_default(), staged.axes.unwrap_or_default());
        Some(Self::new(drm_fields(lighting, staged.light)?, position, -axes.z_axis, axes.y_axis))
    }

    fn new(fields: DrmLight, position: DVec3, direction: DVec3, up: DVec3) -> Self {
        Self {
            position: fields.reach.map(|_| position),
            direction: (fields.reach.is_none() || fields.lobe.is_some()).then_some(direction),
            up: fields.lobe.filter(|lobe| lobe.widths[0] != lobe.widths[1]).map(|_| up),
            fields,
        }
    }

    fn stands_as(&self, other: &Self) -> bool {
        let close = |a: Option<DVec3>, b: Option<DVec3>| match a.zip(b) {
            Some((a, b)) => a.distance(b) <= 1e-6 * (1.0 + a.length()),
            None => a == b,
        };
        close(self.position, other.position)
            && close(self.direction, other.direction)
            && close(self.up, other.up)
    }

    fn shines_as(&self, other: &Self) -> bool {
        self.fields.is_like(&other.fields)
    }
}
