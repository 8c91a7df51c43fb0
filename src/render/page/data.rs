//! What the page is told. Scope, overrides and reasons are settled here; the page looks them up.
//!
//! Lights, rows and branches are named by their place in these lists. Positions are the view's.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde::Serialize;

use super::contents::Contents;
use super::findings::Findings;
use super::light::{FieldSets, LightData};
use super::points::{Fitting, fittings};
use super::rows::{Geometry, Rows, geometry};
use super::scopes::{ScopeVerdicts, Verdict};
use super::skin::{Skin, Texture};
use super::states::Shot;
use crate::graph::{Id, Srf};
use crate::light::Shadows;
use crate::lint;
use crate::render::{Failure, View};
use crate::scene::{BranchId, Scene};
use crate::schema::Class;

/// What all the states of a page share.
pub(super) struct Common<'d> {
    pub findings: lint::Findings<'d>,
    pub shadows: Shadows,
    /// What a light's factor of 1 stands for.
    pub lux: f64,
}

/// One state.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data<'v> {
    schema: &'static str,
    /// Without its folder.
    file: Cow<'v, str>,
    frame: Option<String>,
    /// Whether y is true north.
    geographic: bool,
    /// A point p of the view is at `origin + axes · p` in the scene. `axes` goes column by column.
    origin: [f64; 3],
    axes: [f64; 9],
    bounds: [[f64; 3]; 2],
    pub warnings: Vec<String>,
    gaps: Vec<String>,
    /// Points, segments and triangles.
    geometry: [Geometry; 3],
    rows: Rows<'v>,
    branches: Vec<Branch<'v>>,
    /// For each scope, runs of `[count, verdict]` over the lights. A verdict is an index into
    /// `verdicts`. It means nothing for a light that is not on.
    scopes: Vec<Vec<[u32; 2]>>,
    verdicts: Vec<Verdict>,
    lights: Vec<LightData<'v>>,
    field_sets: Vec<Vec<(String, String)>>,
    lux_scale: f64,
    fittings: Vec<Fitting>,
    skin: Skin,
    textures: Vec<Texture>,
    #[serde(flatten)]
    findings: Findings,
}

#[derive(Serialize)]
struct Branch<'v> {
    id: Id<'v>,
    class: Class,
    /// The nearest classification on its path.
    label: Option<&'static str>,
    parent: Option<usize>,
    /// An index into `scopes`. It may be null if no row is at or below the branch.
    scope: Option<usize>,
}

impl<'v> Data<'v> {
    pub fn new(view: &'v View<'v>, common: &Common<'_>) -> Result<Self, Failure> {
        let (lighting, contents) = (view.query.lighting, Contents::new(view)?);
        let scene = lighting.scene();
        let (rows, scopes) = (Rows::new(&contents)?, ScopeVerdicts::new(view, &contents)?);
        let branch = |&id: &BranchId| {
            let branch = scene.branch(id);
            let parent = branch.parent.map(|parent| contents.branch(parent));
            Branch {
                id: branch.object.id(),
                class: branch.object.class(),
                label: scene.classification(id),
                parent,
                scope: scopes.of(id),
            }
        };
        let mut warnings: IndexSet<_> = view.warnings().into_iter().collect();
        let single = Scene::new(scene.document(), &scene.options().clone().with_single_branches())?;
        let (skin, textures) = Skin::new(view, &contents, &single, &mut warnings);
        let mut sets = FieldSets::new();
        let light = |&light| LightData::new(view, &contents, common, light, &mut sets);
        let lights = contents.lights.iter().map(light).collect();
        Ok(Self {
            schema: "sedris.view/1",
            file: lighting
                .scene()
                .document()
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
            frame: Srf::of(scene.root(view.root)).map(|srf| srf.to_string()),
            geographic: view.compass.is_geographic,
            origin: view.origin.into(),
            axes: view.compass.axes.to_cols_array(),
            bounds: view.bounds.map(Into::into),
            warnings: warnings.into_iter().collect(),
            gaps: view.gaps(),
            geometry: geometry(&contents),
            rows,
            branches: contents.branches.iter().map(branch).collect(),
            scopes: scopes.runs.into_iter().collect(),
            verdicts: scopes.verdicts.into_iter().collect(),
            lights,
            field_sets: sets.into_iter().collect(),
            lux_scale: common.lux,
            fittings: fittings(view, &contents)?,
            skin,
            textures,
            findings: Findings::new(view, &contents, &common.findings),
        })
    }

    pub fn shot(self) -> Result<Shot, Failure> {
        let parts = serde_json::to_string(&self).and_then(|json| serde_json::from_str(&json));
        Ok(Shot { parts: parts.map_err(std::io::Error::from)?, exposure: self.rows.exposure() })
    }
}
