//! Features as GeoJSON and CSV.

mod antimeridian;
mod geometry;
mod writing;

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use self::geometry::{Chart, Geometry};
use self::writing::Row;
use super::{ExtractError, Notes};
use crate::graph::Document;
use crate::scene::{Options, Placed, Sites};
use crate::schema::Class;
use crate::wording::Count;
use crate::{csv, parallel};

/// The features of a transmittal's Environment Roots or, if it has none, of the Models that nothing
/// instances. Each counts once for each place where it stands.
///
/// ```
/// let document = sedris::open("transmittals/roads.drm")?;
/// let features = sedris::extract::Features::new(&document)?;
/// let mut geojson = Vec::new();
/// let notes = features.write_geojson(&mut geojson)?;
/// assert!(features.len() == 7 && notes.gaps.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Features<'a> {
    sites: Sites<'a>,
    /// For each of the scene's roots.
    charts: Vec<Chart>,
}

impl<'a> Features<'a> {
    /// Finds the features. Their geometry is traced as they are written.
    ///
    /// # Errors
    /// If there are more paths or levels than the limit.
    pub fn new(document: &'a Document) -> Result<Self, ExtractError> {
        let sites = Sites::of_features(document, &Options::default())
            .map_err(|error| ExtractError::new("its features cannot be listed", error))?;
        let scene = sites.scene();
        let charts = scene.first_branches().map(|root| Chart::new(scene, root)).collect();
        Ok(Self { sites, charts })
    }

    /// How many there are, counting any whose topology turns out to be broken.
    pub fn len(&self) -> usize {
        self.sites.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Writes a FeatureCollection of RFC 7946. A feature that cannot be traced or placed is left
    /// out, and named in [`Notes::gaps`].
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_geojson(&self, mut out: impl Write) -> Result<Notes, ExtractError> {
        out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
        let mut is_first = true;
        let encode = |rows: &[Row<'_>], bytes: &mut Vec<u8>| {
            rows.iter().try_for_each(|row| {
                bytes.extend(b",\n");
                Ok(serde_json::to_writer(&mut *bytes, &row.feature())?)
            })
        };
        let notes = self.stream(encode, |bytes| {
            let comma = !bytes.is_empty() && std::mem::take(&mut is_first);
            out.write_all(&bytes[usize::from(comma)..])
        })?;
        out.write_all(b"\n]}\n")?;
        out.flush()?;
        Ok(notes)
    }

    /// Writes the same as a table, with the geometry in the column `WKT`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_csv(&self, mut out: impl Write) -> Result<Notes, ExtractError> {
        let columns = csv::PropertyColumns::of(self.sites.iter().flat_map(|it| it.description().1));
        let mut heading = Vec::new();
        csv::Csv::new(&mut heading).line((Row::COLUMNS, columns.titles()))?;
        out.write_all(&heading)?;
        let encode = |rows: &[Row<'_>], bytes: &mut Vec<u8>| {
            let mut csv = csv::Csv::new(bytes);
            rows.iter().try_for_each(|row| csv.line(row.record(&columns)))
        };
        let notes = self.stream(encode, |bytes| out.write_all(bytes))?;
        out.flush()?;
        Ok(notes)
    }

    /// Traces and encodes on all cores, and writes in order.
    fn stream(
        &self,
        encode: impl Fn(&[Row<'_>], &mut Vec<u8>) -> io::Result<()> + Sync,
        mut write: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<Notes> {
        let mut notes =
            Notes { warnings: self.warnings(), gaps: self.sites.scene().gaps().collect() };
        let work = |range| {
            let (mut rows, mut gaps, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
            for feature in self.sites.range(range) {
                let chart = self.chart(&feature);
                match Geometry::of(&feature, chart) {
                    Ok(geometry) => rows.push(Row::new(&feature, geometry, chart)),
                    Err(cause) => gaps.push(format!("{} is left out: {cause}", name(&feature))),
                }
            }
            encode(&rows, &mut bytes).map(|()| (bytes, gaps))
        };
        parallel::ranges_in_order(self.len(), 1024, work, |encoded| {
            let (bytes, gaps) = encoded?;
            notes.gaps.extend(gaps);
            write(&bytes)
        })?;
        Ok(notes)
    }

    fn chart(&self, feature: &Placed<'_>) -> &Chart {
        &self.charts[feature.branch().map_or(0, |it| feature.scene.branch(it).scene as usize)]
    }

    fn warnings(&self) -> Vec<String> {
        let scene = self.sites.scene();
        let (mut is_used, mut listed) = (vec![false; self.charts.len()], FxHashSet::default());
        for (feature, branch) in self.sites.iter().filter_map(|it| Some((it.site, it.branch()?))) {
            is_used[scene.branch(branch).scene as usize] = true;
            listed.insert(feature.object);
        }
        let charts = scene.roots().iter().zip(&self.charts).zip(is_used).filter(|(_, it)| *it);
        let mut warnings = scene.warnings();
        warnings.extend(charts.filter_map(|((&root, chart), _)| chart.warning(root)));

        let stored = scene.transmittal().objects_of(Class::PrimitiveFeature);
        let mut unplaced = stored.filter(|it| !listed.contains(&it.handle()));
        if let Some(first) = unplaced.next() {
            let count = Count(unplaced.count() + 1, "feature");
            warnings.push(format!("what no scene holds is left out: {count}, such as {first}"));
        }
        warnings
    }
}

fn name(feature: &Placed<'_>) -> String {
    match feature.via().last() {
        Some(instance) => format!("{}, as placed by {instance},", feature.object),
        None => feature.object.to_string(),
    }
}
