//! What a picture shows: the visible geometry of one scene, about its own centre.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::Failure;
use super::features::Features;
use super::options::Region;
use super::region::Plot;
use super::thinning::Thinning;
use crate::graph::BasePositionalLight;
use crate::light::{Light, Query, Row};
use crate::limits::Limit;
use crate::scene::{BranchId, Surface};
use crate::schema::Class;
use crate::space::bounds;
use crate::space::{Compass, Ray, Shape, Simplex};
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
    pub features: Features,
    thinning: Option<Thinning>,
}

/// What is being made, and the region that it was given.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// It holds all that is wanted, features too, and shows what is around its region.
    Map(Option<Region>),
    Eye,
    /// It holds only the rows that meet its region.
    Page(Option<Region>),
}

pub(super) struct Drawn<'l> {
    pub row: Row<'l>,
    /// A range of [`View::simplices`].
    pub simplices: Range<usize>,
    /// Its diffuse colour.
    pub colour: [f64; 3],
    pub ground: Option<Box<Ground>>,
}

/// What a row has if it is terrain.
pub(super) struct Ground {
    /// With all its posts, in the scene.
    shape: Shape,
    pub has_colour: bool,
}

impl<'l> View<'l> {
    /// The first scene that has a wanted row or, for a map, failing that a wanted feature. `limit`
    /// is on its triangles, segments and points.
    pub fn new(
        query: &'l Query<'l>,
        purpose: Purpose,
        limit: &'static Limit,
    ) -> Result<Self, Failure> {
        match (Self::of_geometry(query, purpose, limit), purpose) {
            (Ok(view), Purpose::Map(_)) => {
                Ok(Self { features: Features::new(query, Some(view.root))?, ..view })
            }
            (Err(Failure::Empty(why)), Purpose::Map(_)) => {
                let features = Features::new(query, None)?;
                let why = features.gaps.first().cloned().or(why);
                Self::of_features(query, features).ok_or(Failure::Empty(why))
            }
            (view, _) => view,
        }
    }

    fn of_features(query: &'l Query<'l>, features: Features) -> Option<Self> {
        let (root, [low, high]) = (features.root?, bounds::around(features.points()));
        let origin = low.midpoint(high);
        let compass = match features.chart {
            Some(_) => Compass { axes: DMat3::IDENTITY, is_geographic: false },
            None => query.lighting.scene().frame(root).ok()?.compass(origin),
        };
        let (rows, simplices, plot, thinning) = Default::default();
        let bounds = [origin; 2];
        let view = Self {
            query,
            root,
            origin,
            compass,
            rows,
            simplices,
            bounds,
            plot,
            features,
            thinning,
        };
        Some(Self {
            bounds: bounds::around(view.features.points().map(|it| view.local(it))),
            ..view
        })
    }

    fn of_geometry(
        query: &'l Query<'l>,
        purpose: Purpose,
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
        let (plot, focus) = match purpose {
            Purpose::Eye => (None, None),
            Purpose::Map(region) => (None, region.and_then(|it| Plot::new(it, frame, level).ok())),
            Purpose::Page(region) => {
                let plot = region.map(|region| Plot::new(region, frame, level)).transpose()?;
                (plot, plot)
            }
        };
        let is_within =
            |row: &Row<'l>| plot.is_none_or(|plot| row.shape().is_ok_and(|it| plot.meets(&it)));
        let wanted = || wanted().filter(|row| row.scene() == first.scene() && is_within(row));
        limit.admit(wanted().take(limit.size() + 1).count())?;
        let is_terrain = |row: &Row<'l>| row.primitive().is_a(Class::PropertyGrid);
        let terrain =
            lighting.rows().take_while(|_| lighting.scene().post_count() > 0).filter(is_terrain);
        let terrain = terrain.filter(|row| {
            row.scene() == first.scene() && query.filter.wants_place(row) && is_within(row)
        });
        let terrain: Vec<_> = terrain.filter_map(|row| row.shape().ok()).collect();
        let thinning = Thinning::new(&terrain, focus, limit.size());

        let (mut rows, mut simplices) = (Vec::new(), Vec::new());
        for row in wanted() {
            let (start, mut colours, mut count) = (simplices.len(), DVec3::ZERO, 0.0);
            let mut ground = None;
            for surface in visible(&row) {
                ground = is_terrain(&row).then(|| {
                    let has_colour = surface.paint().is_some();
                    Box::new(Ground { shape: surface.shape.clone(), has_colour })
                });
                let Some(surface) = thinned(surface, thinning) else { continue };
                simplices.extend(surface.shape.simplices());
                (colours, count) = (colours + surface.diffuse().unwrap_or(GREY), count + 1.0);
            }
            limit.admit(simplices.len())?;
            if count > 0.0 {
                rows.push(Drawn {
                    row,
                    simplices: start..simplices.len(),
                    colour: (colours / count).into(),
                    ground,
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
            features: Features::default(),
            thinning,
        };
        view.simplices =
            simplices.into_iter().map(|simplex| simplex.map(|corner| view.local(corner))).collect();
        view.bounds = bounds::of_simplices(&view.simplices);
        Ok(view)
    }

    /// The surfaces of a row, as they are drawn.
    pub fn surfaces(&self, drawn: &Drawn<'l>) -> impl Iterator<Item = Surface<'l>> {
        Self::visible(&drawn.row).filter_map(|surface| thinned(surface, self.thinning))
    }

    /// Where a point that is drawn on a row is in the scene. On thinned terrain it is moved up or
    /// down to the true ground, which would otherwise shadow it.
    pub fn on_row(&self, row: usize, point: DVec3) -> DVec3 {
        let (point, up) = (self.in_scene(point), self.compass.axes.z_axis);
        let is_moved =
            self.thinning.is_some_and(|it| it.step > 1) && self.query.lighting.has_shadows();
        let Some(Ground { shape, .. }) = self.rows[row].ground.as_deref().filter(|_| is_moved)
        else {
            return point;
        };
        let length = 2.0 * shape.bounds()[0].distance(shape.bounds()[1]);
        let start = point + up * length / 2.0;
        let line = Ray { start, along: -up, from: 0.0, to: length, length };
        shape.first_crossing(&line).map_or(point, |depth| start - up * depth)
    }

    fn visible(row: &Row<'l>) -> impl Iterator<Item = Surface<'l>> + use<'l> {
        let surfaces = row.placed().surfaces().into_iter().flatten();
        surfaces.filter(|surface| surface.is_visible() && surface.shape.simplex_count() > 0)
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
        let thinned = self.thinning.and_then(|it| it.warning());
        let mut warnings = self.query.warnings();
        if self.features.root.is_some() {
            let of_primitives: Vec<_> = filter.warnings(self.query.lighting).collect();
            warnings.retain(|it| !of_primitives.contains(it));
        }
        warnings.into_iter().chain(choice).chain(thinned).collect()
    }
}

fn thinned(surface: Surface<'_>, thinning: Option<Thinning>) -> Option<Surface<'_>> {
    match thinning {
        Some(thinning) => thinning.apply(surface),
        None => Some(surface),
    }
}
