//! What a picture shows: the visible geometry of one scene, about its own centre.

use std::ops::Range;

use glam::DVec3;

use super::Failure;
use super::options::Region;
use super::region::Plot;
use crate::graph::BasePositionalLight;
use crate::light::{Light, Query, Row};
use crate::limits::Limit;
use crate::scene::{BranchId, Surface};
use crate::space::bounds;
use crate::space::{Compass, Simplex};
use crate::wording::Flag;

/// The colour of a primitive that has none.
const GREY: DVec3 = DVec3::splat(0.7);

/// One scene's wanted rows, in metres about their centre: x right or east, y forward or north, z up.
pub(super) struct View<'l> {
    pub query: &'l Query<'l>,
    /// The scene's first branch.
    pub root: BranchId,
    /// Where the centre is in the scene.
    pub origin: DVec3,
    pub compass: Compass,
    pub rows: Vec<Drawn<'l>>,
    pub simplices: Vec<Simplex>,
    /// The lowest and highest corners of the box around the simplices.
    pub bounds: [DVec3; 2],
    /// What its rows all meet, if it is narrowed to a region.
    pub plot: Option<Plot>,
}

pub(super) struct Drawn<'l> {
    pub row: Row<'l>,
    /// A range of [`View::simplices`].
    pub simplices: Range<usize>,
    /// Its diffuse colour.
    pub colour: [f64; 3],
}

impl<'l> View<'l> {
    /// The first scene that has a wanted row. `limit` is on its triangles, segments and points.
    pub fn new(
        query: &'l Query<'l>,
        region: Option<Region>,
        limit: &'static Limit,
    ) -> Result<Self, Failure> {
        let lighting = query.lighting;
        let wanted = || lighting.rows().filter(|row| query.filter.wants_place(row));
        let visible = Self::visible;
        let empty = || {
            Failure::Empty(
                query.filter.warnings(lighting).next().filter(|_| query.filter.narrows_places()),
            )
        };
        let first = wanted().find(|row| visible(row).next().is_some()).ok_or_else(empty)?;
        let root = lighting.scene().first_branch(first.path.branch);
        let frame = lighting.scene().frame(root).map_err(|_| empty())?;
        let level = first.shape().map_or(DVec3::ZERO, |shape| shape.bounds()[0]);
        let plot = region.map(|region| Plot::new(region, frame, level)).transpose()?;
        let is_within =
            |row: &Row<'l>| plot.is_none_or(|plot| row.shape().is_ok_and(|it| plot.meets(&it)));
        let wanted = || wanted().filter(|row| row.scene() == first.scene() && is_within(row));
        limit.admit(wanted().take(limit.size() + 1).count())?;

        let (mut rows, mut simplices) = (Vec::new(), Vec::new());
        for row in wanted() {
            let (start, mut colours, mut count) = (simplices.len(), DVec3::ZERO, 0.0);
            for surface in visible(&row) {
                simplices.extend(surface.shape.simplices());
                (colours, count) = (colours + surface.diffuse().unwrap_or(GREY), count + 1.0);
            }
            limit.admit(simplices.len())?;
            if count > 0.0 {
                rows.push(Drawn {
                    row,
                    simplices: start..simplices.len(),
                    colour: (colours / count).into(),
                });
            }
        }

        if rows.is_empty() {
            return Err(Failure::Empty(Some(format!("none is within {}", Flag::Option("region")))));
        }
        let [low, high] = bounds::of_simplices(&simplices);
        let (origin, compass) = (low.midpoint(high), frame.compass(low.midpoint(high)));
        let mut view = Self {
            query,
            root,
            origin,
            compass,
            rows,
            simplices: Vec::new(),
            bounds: [origin; 2],
            plot,
        };
        view.simplices =
            simplices.into_iter().map(|simplex| simplex.map(|corner| view.local(corner))).collect();
        view.bounds = bounds::of_simplices(&view.simplices);
        Ok(view)
    }

    /// The surfaces of a row that are drawn.
    pub fn visible(row: &Row<'l>) -> impl Iterator<Item = Surface<'l>> + use<'l> {
        row.placed().surfaces().into_iter().flatten().filter(Surface::is_visible)
    }

    /// Where a light stands in the view. An invalid one has no zone, but its location may be sound.
    pub fn place_of(&self, light: &Light<'_>) -> Option<DVec3> {
        let position = light.position().map(DVec3::from).or_else(|| {
            let space = self.query.lighting.scene().placement(light.branch).space().ok()?;
            space.position(**BasePositionalLight::new(light.source())?).ok()
        });
        position.map(|position| self.local(position))
    }

    /// What the picture lacks: damage, and geometry that cannot be placed.
    pub fn gaps(&self) -> Vec<String> {
        self.query.lighting.scene().document().damage().chain(self.query.gaps()).collect()
    }

    /// A point of the scene, in the view.
    pub fn local(&self, point: DVec3) -> DVec3 {
        self.turned(point - self.origin)
    }

    /// A point of the view, in the scene.
    pub fn in_scene(&self, point: DVec3) -> DVec3 {
        self.origin + self.compass.axes * point
    }

    /// A direction of the scene, in the view.
    pub fn turned(&self, direction: DVec3) -> DVec3 {
        self.compass.axes.transpose() * direction
    }

    /// The lights of its scene, on or not.
    pub fn lights(&self) -> &'l [Light<'l>] {
        self.query.lighting.lights_around(self.root)
    }

    /// What the picture takes for granted.
    pub fn warnings(&self) -> Vec<String> {
        let (scene, filter) = (self.query.lighting.scene(), &self.query.filter);
        let root = scene.root(self.root);
        let mut others =
            (scene.roots().len() > 1).then(|| self.query.lighting.rows()).into_iter().flatten();
        let other = others
            .find(|row| row.scene() != root && filter.wants_place(row))
            .map(|row| row.scene());
        let choice = other.map(|other| {
            format!(
                "only {root} is drawn; {} {} draws the next scene",
                Flag::Option("below"),
                other.id()
            )
        });
        self.query.warnings().into_iter().chain(choice).collect()
    }
}
