//! The lights and rows of a transmittal's scenes.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::scope::{Scopes, Standing};
use super::shadows::Shading;
use super::{Emitter, Group, Light, Row};
use crate::graph::Document;
use crate::limits;
use crate::scene::{BranchId, Options, Path, Scene, SceneError};

/// A document's scenes, with their lights placed and switched and their scope resolved.
///
/// Making one costs little for each primitive. The geometry is done when a [`Row`] is asked.
#[derive(Debug)]
pub struct Lighting<'a> {
    pub(super) scene: Scene<'a>,
    lights: Vec<Light<'a>>,
    pub(super) scopes: Scopes,
    /// `None` if facing and shadows play no part.
    pub(super) shading: Option<Shading>,
}

impl<'a> Lighting<'a> {
    /// Resolves the scenes that `options` choose.
    ///
    /// # Errors
    /// If `options` name a Model or Variable that is not there, or the scenes have more paths or
    /// levels than the limit.
    pub fn new(document: &'a Document, options: &Options) -> Result<Self, SceneError> {
        Self::of(Scene::new(document, options)?)
    }

    /// Resolves the lights of a scene that is placed already.
    ///
    /// # Errors
    /// If more pairs of a light and a primitive are in range than the limit allows.
    pub fn of(scene: Scene<'a>) -> Result<Self, SceneError> {
        Self::resolve(scene).checked(Group::len)
    }

    /// As [`Self::new`], for work that only counts pairs. That takes a group of lights as one, so
    /// it can be given far more.
    pub(crate) fn for_counting(
        document: &'a Document,
        options: &Options,
    ) -> Result<Self, SceneError> {
        Self::resolve(Scene::new(document, options)?).checked(|_| 1)
    }

    fn resolve(scene: Scene<'a>) -> Self {
        let document = scene.document();
        let (mut first_seen, mut known, mut attached) =
            (Vec::new(), FxHashMap::default(), Vec::new());
        for branch in 0..scene.branches().len() as BranchId {
            for &source in scene.lights(branch) {
                let light = known
                    .entry((source.handle(), scene.branch(branch).placement))
                    .or_insert_with(|| {
                        first_seen.push((source, branch));
                        first_seen.len() - 1
                    });
                attached.push((branch, *light));
            }
        }
        let lights: Vec<_> = (first_seen.into_par_iter().with_min_len(1024).enumerate())
            .map(|(index, (source, branch))| {
                let native =
                    document.foreign().and_then(|foreign| foreign.lights.get(&source.handle()));
                Light::new(index, source, &scene, branch).with_laws(native)
            })
            .collect();
        let scopes = Scopes::new(&scene, &lights, attached);
        Self { scene, lights, scopes, shading: None }
    }

    /// Few paths can still be very many pairs, if instances put all their lights in one place.
    /// Evenly spaced rows stand for the rest.
    fn checked(self, cost: impl Fn(&Group) -> usize) -> Result<Self, SceneError> {
        const SAMPLES: usize = 64;
        let (rows, objects) = (self.scene.row_count(), self.scene.transmittal().handle_count());
        let most = (rows as u64).saturating_mul(self.lights.len() as u64);
        if limits::admit_sharing(most, objects).is_ok() {
            return Ok(self);
        }
        let (step, mut pairs) = (rows.div_ceil(SAMPLES).max(1), 0);
        for row in (0..rows).step_by(step).flat_map(|row| self.rows_in(row..row + 1)) {
            let Ok(shape) = row.shape() else { continue };
            let (singles, groups) = self.scopes.grouped_candidates(row.path.branch, shape.bounds());
            pairs += step as u64 * (singles.len() + groups.iter().map(&cost).sum::<usize>()) as u64;
            limits::admit_sharing(pairs, objects)
                .map_err(|past| SceneError::too_large(row.scene(), past))?;
        }
        Ok(self)
    }

    /// The same with terrain among its rows, if it has terrain that is not.
    pub(crate) fn with_terrain(&self) -> Result<Option<Self>, SceneError> {
        let (document, options) = (self.scene.document(), self.scene.options());
        if options.has_terrain || self.scene.post_count() == 0 {
            return Ok(None);
        }
        let options = &options.clone().terrain();
        Ok(Some(match self.shadows() {
            Some(shadows) => Self::with_shadows(document, options, shadows)?,
            None => Self::new(document, options)?,
        }))
    }

    /// The geometry that the lights shine on.
    pub fn scene(&self) -> &Scene<'a> {
        &self.scene
    }

    /// The lights of all the scenes, on or not, in depth-first order.
    pub fn lights(&self) -> &[Light<'a>] {
        &self.lights
    }

    /// Each path to a primitive, depth first.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows_in(0..self.scene.row_count())
    }

    /// One sentence for each place where geometry may be missing from the rows: an unresolved
    /// model, a cycle, or damage.
    pub fn gaps(&self) -> impl Iterator<Item = String> {
        self.scene.gaps().chain(self.blockers().into_iter().flat_map(|it| it.gaps.clone()))
    }

    /// One sentence for each thing that the scenes take for granted, such as that all the branches
    /// of a level of detail are present.
    pub fn warnings(&self) -> Vec<String> {
        let foreign = self.scene.document().foreign();
        let mut warnings = self.scene.warnings();
        warnings.extend(self.unused_lights().chain(self.shadow_warnings()));
        warnings.extend(foreign.into_iter().flat_map(|it| it.unread_lights.clone()));
        warnings
    }

    /// The lights in effect on a branch whose zones may meet a box, in their own order.
    #[inline]
    pub(crate) fn near(
        &self,
        branch: BranchId,
        bounds: [DVec3; 2],
    ) -> impl Iterator<Item = (&Light<'a>, &Emitter)> + use<'_, 'a> {
        let lights = self.scopes.candidates(branch, bounds).into_iter().map(|it| &self.lights[it]);
        lights.filter_map(|light| Some((light, light.emitter.as_ref().ok()?)))
    }

    /// A number that branches share if the same lights are in effect on them, for the same reasons.
    pub(crate) fn scope(&self, branch: BranchId) -> usize {
        self.scopes.of(branch)
    }

    pub(crate) fn standing(&self, branch: BranchId, light: &Light<'_>) -> Standing {
        self.scopes.standing(branch, light)
    }

    /// The lights of a branch's scene.
    pub(crate) fn lights_around(&self, branch: BranchId) -> &[Light<'a>] {
        let scene = |branch| self.scene.branch(branch).scene;
        let first = self.lights.partition_point(|light| scene(light.branch) < scene(branch));
        let end = self.lights.partition_point(|light| scene(light.branch) <= scene(branch));
        &self.lights[first..end]
    }

    /// Whether scope and overrides let a light act on a branch.
    pub(crate) fn is_in_effect(&self, branch: BranchId, light: &Light<'_>) -> bool {
        self.scopes.standing(branch, light) == Standing::InEffect
    }

    pub(crate) fn rows_in(&self, rows: Range<usize>) -> impl Iterator<Item = Row<'_>> {
        self.scene.rows(rows).map(|path| self.row(path))
    }

    #[inline]
    pub(crate) fn row<'l>(&'l self, path: Path<'l>) -> Row<'l> {
        Row { lighting: self, path }
    }
}
