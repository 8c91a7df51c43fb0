//! The features that a map shows: points, lines and the outlines of areas.

use std::convert::Infallible;

use glam::DVec3;

use super::Failure;
use crate::light::Query;
use crate::limits;
use crate::scene::{BranchId, FeatureShape, Placed, Sites};
use crate::schema::Class;
use crate::space::{Cause, Frame, bounds};
use crate::wording::{Count, Flag};

/// Features that span more than this many metres of a planet would hide each other from above.
const HEMISPHERE: f64 = 6e6;

/// The wanted features of one scene.
#[derive(Default)]
pub(super) struct Features {
    /// The first branch of their scene, if there is any feature.
    pub root: Option<BranchId>,
    /// In the scene, unless they are charted.
    pub shapes: Vec<FeatureShape<DVec3>>,
    /// If they are charted by their frame's two angles, in degrees: how many one unit of that has.
    pub chart: Option<f64>,
    pub warnings: Vec<String>,
    pub gaps: Vec<String>,
}

impl Features {
    /// Those of the scene of some geometry or, with none, of the first scene that has any.
    pub fn new(query: &Query<'_>, geometry: Option<BranchId>) -> Result<Self, Failure> {
        let (scene, filter) = (query.lighting.scene(), &query.filter);
        let kinds = [Class::PrimitiveFeature, Class::FeatureModelInstance];
        if kinds.into_iter().all(|kind| scene.transmittal().objects_of(kind).next().is_none()) {
            return Ok(Self::default());
        }
        let sites = Sites::of_features(scene.document(), scene.options())?;
        let roots: rustc_hash::FxHashMap<_, _> = (scene.first_branches())
            .filter(|&root| filter.is_below(root))
            .map(|root| (scene.root(root).handle(), root))
            .collect();
        let wanted =
            sites.iter().filter(|it| filter.label().is_none_or(|label| stands_for(it, label)));
        let mut wanted = wanted
            .filter_map(|it| Some((*roots.get(&it.scene.root(it.branch()?).handle())?, it)))
            .peekable();
        let Some(root) = geometry.or(wanted.peek().map(|&(root, _)| root)) else {
            return Ok(Self::default());
        };

        let (mut shapes, mut points, mut lost, mut other) = (Vec::new(), 0, Vec::new(), None);
        for (own_root, feature) in wanted {
            if own_root != root {
                other = other.or(geometry.is_none().then_some(own_root));
                continue;
            }
            match feature.feature_shape() {
                Ok(shape) => {
                    points += shape.points().count();
                    limits::MAP_SHAPES.admit(points)?;
                    shapes.push(shape);
                }
                Err(cause) => lost.push((feature.object, cause)),
            }
        }
        let gaps = lost.first().map(|(first, cause)| match lost.len() - 1 {
            0 => format!("{first} cannot be placed, and is left out: {cause}"),
            more => format!(
                "{first} and {} are left out; it cannot be placed: {cause}",
                Count(more, "other")
            ),
        });
        let choice = other.map(|other| {
            let (drawn, next) = (scene.root(root), scene.root(other).id());
            format!("only {drawn} is drawn; {} {next} draws the next scene", Flag::Option("below"))
        });

        let [low, high] =
            bounds::around(shapes.iter().flat_map(|it| it.points()).map(|it| it.point));
        let is_charted = |frame: &&Frame| {
            frame.angles() == 2 && (!frame.is_curved() || low.distance(high) > HEMISPHERE)
        };
        let charted = scene.frame(root).ok().filter(|_| geometry.is_none()).filter(is_charted);
        let chart = charted.map(|frame| frame.units().x.to_degrees());
        let plain = |shape: FeatureShape| match charted.zip(chart) {
            Some((frame, degrees)) => {
                let angles = |it: DVec3| it.with_z(0.0) * degrees;
                shape.try_map(|place| Ok::<_, Cause>(angles(place.coordinate(frame)?))).ok()
            }
            None => shape.try_map(|place| Ok::<_, Infallible>(place.point)).ok(),
        };
        let shapes: Vec<_> = shapes.into_iter().filter_map(plain).collect();
        Ok(Self {
            root: (!shapes.is_empty()).then_some(root),
            shapes,
            chart,
            warnings: sites.scene().warnings().into_iter().chain(choice).collect(),
            gaps: sites.scene().gaps().chain(gaps).collect(),
        })
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.shapes.iter().flat_map(FeatureShape::points)
    }
}

fn stands_for(feature: &Placed<'_>, label: &str) -> bool {
    let above = || feature.scene.classification(feature.branch()?);
    feature.description().0 == Some(label) || above() == Some(label)
}
