//! What a picture shows: the visible geometry of one scene, about its own centre.

use glam::{DAffine3, DMat3, DVec3};

use super::Failure;
use super::features::Features;
use super::mesh::{Drawn, PlacedMesh};
use super::options::Region;
use super::patches::{self, Patches, Placed};
use super::region::Plot;
use super::thinning::Thinning;
use crate::graph::BasePositionalLight;
use crate::light::{Light, Query, Row};
use crate::limits;
use crate::scene::BranchId;
use crate::space::{Compass, Shape, bounds};
use crate::wording::Flag;

/// One scene's wanted rows, in metres about their centre: x right or east, y forward or north, z up.
pub(super) struct View<'l> {
    pub query: &'l Query<'l>,
    /// The scene's first branch.
    pub root: BranchId,
    /// Where the centre is in the scene.
    pub origin: DVec3,
    pub compass: Compass,
    pub patches: Patches<'l>,
    /// The lowest and highest corners of the box around its geometry, or else its features.
    pub bounds: [DVec3; 2],
    /// What its rows all meet, if it is narrowed to a region.
    pub plot: Option<Plot>,
    pub features: Features,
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

impl<'l> View<'l> {
    /// The first scene that has a wanted row or, for a map, failing that a wanted feature.
    pub fn new(query: &'l Query<'l>, purpose: Purpose) -> Result<Self, Failure> {
        match (Self::of_geometry(query, purpose), purpose) {
            (Ok(view), Purpose::Map(_)) => {
                Ok(Self { features: Features::new(query, Some(view.root))?, ..view })
            }
            (Err(Failure::Empty(why)), Purpose::Map(_)) => {
                let features = Features::new(query, None)?;
                let why = features.gaps.first().cloned().or(why);
                let root = features.root.ok_or(Failure::Empty(why.clone()))?;
                let mut patches = Patches::new(query, root, None)?;
                patches.placed.clear();
                Self::of_features(query, root, patches, features).ok_or(Failure::Empty(why))
            }
            (view, _) => view,
        }
    }

    fn of_features(
        query: &'l Query<'l>,
        root: BranchId,
        patches: Patches<'l>,
        features: Features,
    ) -> Option<Self> {
        let bounds @ [low, high] = bounds::around(features.points());
        let origin = low.midpoint(high);
        let compass = match features.chart {
            Some(_) => Compass { axes: DMat3::IDENTITY, is_geographic: false },
            None => query.lighting.scene().frame(root).ok()?.compass(origin),
        };
        let view = Self { query, root, origin, compass, patches, bounds, plot: None, features };
        Some(Self {
            bounds: bounds::around(view.features.points().map(|it| view.local(it))),
            ..view
        })
    }

    fn of_geometry(query: &'l Query<'l>, purpose: Purpose) -> Result<Self, Failure> {
        let (lighting, scene) = (query.lighting, query.lighting.scene());
        let is_visible = |row: &Row<'l>| {
            patches::drawn(scene, row.path, |it| it, None).is_ok_and(|mut it| it.next().is_some())
        };
        let empty = || {
            Failure::Empty(
                query.filter.warnings(lighting).next().filter(|_| query.filter.narrows_places()),
            )
        };
        let first = lighting.rows().find(|row| query.filter.wants_place(row) && is_visible(row));
        let first = first.ok_or_else(empty)?;
        let root = scene.first_branch(first.path.branch);
        let frame = scene.frame(root).map_err(|_| empty())?;
        let level = first.shape().map_or(DVec3::ZERO, |shape| shape.bounds()[0]);
        let (plot, focus, limit) = match purpose {
            Purpose::Eye => (None, None, &limits::MAP_SHAPES),
            Purpose::Map(region) => {
                (None, region.and_then(|it| Plot::new(it, frame, level).ok()), &limits::MAP_SHAPES)
            }
            Purpose::Page(region) => {
                let plot = region.map(|region| Plot::new(region, frame, level)).transpose()?;
                (plot, plot, &limits::PAGE_SHAPES)
            }
        };
        let terrain = terrain(query, root).filter(|it| plot.is_none_or(|plot| plot.meets(it)));
        let thinning = Thinning::new(&terrain.collect::<Vec<_>>(), focus, limit.size());

        let mut patches = Patches::new(query, root, thinning)?;
        if let Purpose::Page(_) = purpose {
            plot.inspect(|&plot| patches.narrow(plot));
            limit
                .admit(patches.placed.iter().map(|it| patches.size(it).simplices).sum::<usize>())?;
        }
        if patches.placed.is_empty() {
            return Err(Failure::Empty(Some(format!("none is within {}", Flag::Option("region")))));
        }
        let bounds @ [low, high] = patches.bounds(|point| point);
        let (origin, compass) = (low.midpoint(high), frame.compass(low.midpoint(high)));
        let features = Features::default();
        let view = Self { query, root, origin, compass, patches, bounds, plot, features };
        Ok(Self { bounds: view.patches.bounds(|point| view.local(point)), ..view })
    }

    /// How many rows it has.
    pub fn row_count(&self) -> usize {
        self.patches.placed.iter().map(|it| self.patches.size(it).primitives).sum()
    }

    /// In their order. It makes every mesh.
    pub fn rows(&self) -> impl Iterator<Item = Drawn<'_>> {
        self.patches.placed.iter().flat_map(|placed| self.mesh(placed).rows())
    }

    pub fn mesh<'v>(&'v self, placed: &'v Placed) -> PlacedMesh<'v> {
        let (lighting, mesh) = (self.query.lighting, self.patches.mesh(placed));
        PlacedMesh { lighting, placed, mesh, to_view: self.to_view(placed) }
    }

    /// Of a box around a patch, in the view.
    pub fn corners(&self, placed: &Placed) -> [DVec3; 8] {
        bounds::moved_corners(self.patches.size(placed).bounds, &self.to_view(placed))
    }

    fn to_view(&self, placed: &Placed) -> DAffine3 {
        let &DAffine3 { matrix3, translation } = self.patches.to_scene(placed);
        let matrix3 = self.compass.axes.transpose() * matrix3;
        DAffine3 { matrix3, translation: self.local(translation) }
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
        let (lighting, scene) = (self.query.lighting, self.query.lighting.scene());
        let unplaced = self.patches.unplaced.sentences(scene.transmittal());
        scene.document().damage().chain(lighting.gaps()).chain(unplaced).collect()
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
        let thinned = self.patches.thinning.and_then(|it| it.warning());
        let mut warnings = self.query.warnings();
        if self.features.root.is_some() {
            let of_primitives: Vec<_> = filter.warnings(self.query.lighting).collect();
            warnings.retain(|it| !of_primitives.contains(it));
        }
        warnings.into_iter().chain(choice).chain(thinned).collect()
    }
}

/// The wanted terrain of a scene, with all its posts.
fn terrain<'l>(query: &'l Query<'l>, root: BranchId) -> impl Iterator<Item = Shape> {
    let (lighting, scene) = (query.lighting, query.lighting.scene());
    let hooks = scene.runs().iter().filter(move |run| {
        let branch = scene.branch(run.branch);
        branch.is_hook_point() && branch.scene == scene.branch(root).scene
    });
    let rows = hooks.flat_map(|it| lighting.rows_in(it.rows()));
    rows.filter(|row| query.filter.wants_place(row)).filter_map(|row| row.shape().ok())
}
