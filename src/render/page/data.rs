//! What the page is told. Scope, overrides and reasons are settled here; the page looks them up.
//!
//! Lights, rows and branches are named by their place in these lists. Positions are the view's.

use std::borrow::Cow;

use serde::Serialize;

use super::contents::Contents;
use super::findings::Findings;
use super::light::LightData;
use super::rows::{Geometry, Rows, geometry};
use super::scopes::{ScopeVerdicts, Verdict};
use crate::graph::{Id, Srf};
use crate::render::{Failure, View};
use crate::scene::BranchId;
use crate::schema::Class;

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
    warnings: &'v [String],
    gaps: &'v [String],
    /// Points, segments and triangles.
    geometry: [Geometry; 3],
    rows: Rows<'v>,
    branches: Vec<Branch<'v>>,
    /// For each scope, runs of `[count, verdict]` over the lights. A verdict is an index into
    /// `verdicts`. It means nothing for a light that is not on.
    scopes: Vec<Vec<[u32; 2]>>,
    verdicts: Vec<Verdict>,
    lights: Vec<LightData<'v>>,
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
    pub fn new(
        view: &'v View<'v>,
        warnings: &'v [String],
        gaps: &'v [String],
    ) -> Result<Self, Failure> {
        let (lighting, contents) = (view.query.lighting, Contents::new(view)?);
        let scene = lighting.scene();
        let (rows, scopes) = (Rows::new(view, &contents)?, ScopeVerdicts::new(view, &contents)?);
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
            warnings,
            gaps,
            geometry: geometry(view),
            rows,
            branches: contents.branches.iter().map(branch).collect(),
            scopes: scopes.runs.into_iter().collect(),
            verdicts: scopes.verdicts.into_iter().collect(),
            lights: contents
                .lights
                .iter()
                .map(|light| LightData::new(view, &contents, light))
                .collect(),
            findings: Findings::new(view, &contents),
        })
    }
}
