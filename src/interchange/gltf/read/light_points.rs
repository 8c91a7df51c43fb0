//! The light points that an export has recorded in a primitive's `extras`.

use glam::{DVec3, Vec3};

use super::json::Json;
use super::omissions::Omissions;
use super::{Checked, Within, own_extras};
use crate::interchange::import::Submesh;
use crate::interchange::light_points::{Kind, LightPointSet, Primitive, VERSION};

/// A tool may round colours to 8 bits.
const SAME_COLOUR: f64 = 1.0 / 255.0;

/// The record of a primitive, if it has one.
pub(super) fn record(primitive: &Json) -> Option<&Json> {
    own_extras(primitive)?.peek("light_points")
}

/// Makes light points of a submesh's points.
pub(super) fn restore(
    record: &Json,
    points: &mut Submesh,
    omissions: &mut Omissions,
) -> Checked<()> {
    let set = read(record).and_then(|set| check_fit(&set, points).map(|()| set));
    let set = set.map_err(|cause| format!("extras.sedris.light_points: {cause}"))?;
    let recorded = set.kinds_of_points().map(Kind::shown);
    let shown = points.corners.iter().map(|&corner| points.vertices[corner as usize].colour);
    let differs = |(recorded, shown): (DVec3, Option<Vec3>)| {
        shown.is_some_and(|shown| !recorded.abs_diff_eq(shown.as_dvec3(), SAME_COLOUR))
    };
    if recorded.zip(shown).any(differs) {
        omissions.note(("light-points", "vertex colours that differ from their light points' own"));
    }
    points.light_points = Some(set);
    Ok(())
}

fn read(record: &Json) -> Checked<LightPointSet> {
    let version: u64 = record.open()?.need("version")?;
    if version != VERSION {
        return Err(format!("it has version {version}, and only {VERSION} is read"));
    }
    let kind = |index| {
        let kind: Kind = record.element("kinds", index)?.value().within("kinds", index)?;
        kind.check().within("kinds", index).map(|()| kind)
    };
    let kinds: Vec<_> = (0..record.list("kinds")?.len()).map(kind).collect::<Checked<_>>()?;
    let primitive = |index| {
        let read = record.element("primitives", index)?.value().and_then(|it: Primitive| {
            super::element(&kinds, "kinds", it.kind)?;
            if it.points == 0 { Err("it has no points".into()) } else { Ok(it) }
        });
        read.within("primitives", index)
    };
    let primitives = (0..record.list("primitives")?.len()).map(primitive);
    Ok(LightPointSet { primitives: primitives.collect::<Checked<_>>()?, kinds })
}

fn check_fit(set: &LightPointSet, points: &Submesh) -> Checked<()> {
    let recorded: u64 = set.primitives.iter().map(|it| u64::from(it.points)).sum();
    let drawn = points.corners.len() as u64;
    if points.sizes.iter().any(|&size| size != 1) {
        Err("it is on a primitive whose mode is not POINTS".into())
    } else if recorded != drawn {
        Err(format!("it describes {recorded} points, but {drawn} are drawn"))
    } else if points.vertices.iter().any(|vertex| !vertex.position.is_finite()) {
        Err("the position of a point is not finite".into())
    } else {
        Ok(())
    }
}
