//! Many readings, taken on all cores and handed over in a fixed order.

use std::convert::Infallible;

use glam::DVec3;

use super::grid::Tiles;
use super::{Failure, Grid, Meter, MeterError, Reading, Sensor, Site, Summary};
use crate::parallel;
use crate::space::Cause;
use crate::wording::Flag;

/// The most sensors in one job. The more there are, the closer those of a bundle lie.
const BATCH: usize = 4096;
/// Sensors are shared among this many jobs at least, which keeps the cores busy to the end.
const JOBS: usize = 32;
/// How many readings may wait to be taken, for each thread.
const READINGS_AHEAD: usize = 3 * BATCH;

/// Places to take readings at. Nothing is measured until it is asked for.
pub struct Survey<'m, 'l> {
    meter: &'m Meter<'l>,
    sites: Sites<'l>,
    warnings: Vec<String>,
    gaps: Vec<String>,
}

enum Sites<'l> {
    Given(Vec<Site<'l>>),
    Grid(Tiles<'l>),
}

impl<'l> Meter<'l> {
    /// A survey of some points, in the first scene that has a selected primitive. Every light that
    /// is on counts there, unless [`Options::primitive`](super::Options::primitive) gives them a scope.
    ///
    /// # Errors
    /// If the scene cannot be placed, or a sensor is outside its frame or has no direction.
    pub fn at(&self, sensors: &[Sensor]) -> Result<Survey<'_, 'l>, MeterError> {
        let (scene, filter) = (self.query.lighting.scene(), &self.query.filter);
        let first =
            self.query.lighting.rows().find(|row| filter.wants_place(row)).map(|row| row.path);
        let branch = first.map(|path| path.branch).or(scene.first_branches().next());
        let branch = branch.ok_or_else(|| self.failed(Failure::NoScene))?;
        let frame = scene.frame(branch).map_err(|cause| self.failed(Failure::Unplaced(cause)))?;
        let path = first.filter(|_| filter.primitive.is_some());
        let site = |sensor: &Sensor| {
            let point = frame.point_3d(sensor.position)?;
            let normal = sensor.direction.map(DVec3::from).map_or_else(
                || Some(frame.compass(point).axes.z_axis),
                // Scaled first, so that the square of a very long or short one is still a number.
                |given| {
                    (frame.tangent(point) * (given / given.abs().max_element())).try_normalize()
                },
            );
            Ok(Site {
                point,
                normal: normal.ok_or("it has no direction")?,
                branch,
                path,
                area: 0.0,
            })
        };
        let sites = (1..).zip(sensors).map(|(number, sensor)| {
            site(sensor).map_err(|cause: Cause| self.failed(Failure::Sensor(number, cause)))
        });
        let mut warnings = self.warnings();
        if scene.roots().len() > 1 && !filter.narrows_places() {
            let (root, below) = (scene.root(branch), Flag::Option("below"));
            warnings
                .push(format!("the points are taken to be in {root}; {below} names another scene"));
        }
        let (sites, gaps) =
            (Sites::Given(sites.collect::<Result<_, _>>()?), self.query.lighting.gaps().collect());
        Ok(Survey { meter: self, sites, warnings, gaps })
    }

    /// A survey of the selected surfaces. Each sample has the scope and overrides of its primitive.
    ///
    /// # Errors
    /// If `grid` has a number that it should not, none of what is selected can be placed, or there
    /// would be more samples than the limit.
    pub fn on_grid(&self, grid: &Grid) -> Result<Survey<'_, 'l>, MeterError> {
        let (mut warnings, mut gaps): (_, Vec<_>) =
            (self.warnings(), self.query.lighting.gaps().collect());
        let tiles = Tiles::new(&self.query, grid, &mut warnings, &mut gaps)
            .map_err(|it| self.failed(it))?;
        Ok(Survey { meter: self, sites: Sites::Grid(tiles), warnings, gaps })
    }
}

impl<'l> Survey<'_, 'l> {
    /// Takes every reading, and sums them up.
    pub fn summary(&self) -> Summary<'l> {
        self.for_each(|_| ())
    }

    /// As [`Self::summary`], and hands each reading to `take`: sensors in their order, and samples
    /// in one that is the same at every run. Only a few are held at a time.
    pub fn for_each(&self, mut take: impl FnMut(&Reading<'l>)) -> Summary<'l> {
        let Ok(summary) = self.stream(
            |_| (),
            |readings, (), _| {
                readings.iter().for_each(&mut take);
                Ok::<_, Infallible>(())
            },
        );
        summary
    }

    /// The metres between the samples of a grid.
    pub fn spacing(&self) -> Option<f64> {
        match &self.sites {
            Sites::Given(_) => None,
            Sites::Grid(tiles) => Some(tiles.spacing),
        }
    }

    /// One sentence for each thing that it takes for granted, those of its [`Meter`] included.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// One sentence for each place where geometry is missing, so that it is not sampled or casts
    /// no shadow.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    /// Does `work` on each batch of readings, on all cores. `take` gets the batch, that result, and
    /// the share of the survey that is done.
    pub(crate) fn stream<T: Send, E>(
        &self,
        work: impl Fn(&[Reading<'l>]) -> T + Sync,
        mut take: impl FnMut(&[Reading<'l>], T, f64) -> Result<(), E>,
    ) -> Result<Summary<'l>, E> {
        let (jobs, batch) = match &self.sites {
            Sites::Given(sites) => {
                let batch = (sites.len() / JOBS).clamp(1, BATCH);
                (sites.len().div_ceil(batch), batch)
            }
            Sites::Grid(tiles) => (tiles.len(), Tiles::CELLS),
        };
        let read = |job: usize| {
            let readings = match &self.sites {
                Sites::Given(sites) => {
                    self.meter.read(sites[job * batch..].iter().take(batch).copied())
                }
                Sites::Grid(tiles) => self.meter.read(tiles.sites(job)),
            };
            (job, work(&readings), readings)
        };
        let mut summary = Summary::default();
        let budget = (READINGS_AHEAD * rayon::current_num_threads()) as u64;
        parallel::in_order_within(
            budget,
            (0..jobs).map(|job| (job, batch as u64)),
            read,
            |(job, result, readings)| {
                readings.iter().for_each(|reading| summary.add(reading));
                take(&readings, result, (job + 1) as f64 / jobs as f64)
            },
        )?;
        Ok(summary)
    }
}

impl std::fmt::Debug for Survey<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Survey").field("spacing", &self.spacing()).finish_non_exhaustive()
    }
}
