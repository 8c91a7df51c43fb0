//! Resolves what each element inherits: its frame and whether it is on. Animations are at rest.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::attributes::{Dialect, Tag, Values};
use super::element::Element;

#[derive(Clone, Copy, Debug)]
pub(super) struct ResolvedElement {
    pub parent: Option<usize>,
    /// `None` if the engine skips it: it is unknown, or is in an element that cannot hold it.
    pub tag: Option<&'static str>,
    /// From its frame to that of the first element.
    pub frame: DAffine3,
    /// Whether it and all above it are active and visible.
    pub is_on: bool,
    /// Whether it is or is inside a `user`. The engine draws no objects there, but lights still
    /// shine.
    pub is_in_user: bool,
}

/// One result for each element, in the same order.
pub(super) fn resolve(elements: &[Element], dialect: Dialect) -> Vec<ResolvedElement> {
    let (mut resolved, mut path) =
        (Vec::<ResolvedElement>::with_capacity(elements.len()), Vec::new());
    for (index, element) in elements.iter().enumerate() {
        path.truncate(element.depth);
        let (values, parent) = (Values { element, dialect }, path.last().copied());
        let mut this = ResolvedElement {
            parent,
            tag: Tag::of(element).map(|tag| tag.name),
            frame: DAffine3::IDENTITY,
            is_on: values.is_set("active") && values.is_set("visible"),
            is_in_user: element.is("user"),
        };
        if let Some(parent) = parent {
            let above: &ResolvedElement = &resolved[parent];
            let holds_nodes = Tag::of(&elements[parent]).is_some_and(|tag| tag.holds_nodes);
            let fits = |tag: &&str| *tag == "eventmessage" || holds_nodes && *tag != "world";
            this.tag = above.tag.and(this.tag).filter(fits);
            this.frame = above.frame * matrix(values);
            this.is_on &= above.is_on;
            this.is_in_user |= above.is_in_user;
        }
        resolved.push(this);
        path.push(index);
    }
    resolved
}

/// From an element's frame to its parent's.
pub(super) fn matrix(values: Values<'_>) -> DAffine3 {
    let about_axis = |angle| turn(values.float(angle).unwrap_or_default(), values.vector("axis"));
    let rotation = || {
        let [degrees, axis @ ..] = values.numbers::<4>("rotation");
        turn(degrees, axis.into())
    };
    let placed = |rotation, offset| {
        let (scale, translation) = (values.vector("scale"), values.vector(offset));
        DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    };
    match Tag::of(values.element).map(|tag| tag.name) {
        Some("spinner") if values.element.get("rotation").is_none() => {
            placed(about_axis("start_angle"), "translation")
        }
        Some("transformation" | "spinner") => placed(rotation(), "translation"),
        Some("linearmotion") => placed(rotation(), "begin"),
        Some("swing") => DAffine3::from_quat(about_axis("angle1")),
        Some("user") => {
            let position = values.vector("position");
            let back = position - values.vector(values.either("target", "lookat"));
            let z = back.normalize_or(DVec3::Z);
            let x = up(z).cross(z).normalize();
            DAffine3::from_mat3_translation(DMat3::from_cols(x, z.cross(x), z), position)
        }
        _ => DAffine3::IDENTITY,
    }
}

/// The up vector of a light or camera that looks along the unit vector `direction`.
pub(super) fn up(direction: DVec3) -> DVec3 {
    if direction.cross(DVec3::Y).length() < 1e-6 { DVec3::Z } else { DVec3::Y }
}

fn turn(degrees: f64, axis: DVec3) -> DQuat {
    let about = |axis| DQuat::from_axis_angle(axis, degrees.to_radians());
    axis.try_normalize().map_or(DQuat::IDENTITY, about)
}
