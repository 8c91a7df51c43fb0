//! `--at` and `--vertices`: the light at points.

use std::io::{self, Write};

use glam::DVec3;
use serde::{Serialize, Serializer};

use super::entries::{COLOUR_COLUMNS, InfluenceEntry, Preamble, colour_cells};
use super::explain::{Evidence, ReasonEntry};
use super::page::{LINES, Page, triple, via};
use super::{Query, Tabular, json_line};
use crate::csv::{Csv, Text};
use crate::graph::{Id, Object};
use crate::light::{Colours, Explanation, Influence, Light, Row};
use crate::report::Report;
use crate::report::style::{FAINT, HEADING};
use crate::report::table::Table;
use crate::scene::BranchId;
use crate::space::Cause;
use crate::wording::Safe;

pub(crate) struct Samples<'l> {
    query: &'l Query<'l>,
    /// Those of `--at`. Without them, the vertices are sampled as they are written.
    chosen: Option<Vec<Site<'l>>>,
}

/// A point, and the lights there.
struct Site<'l> {
    branch: BranchId,
    row: Option<Row<'l>>,
    vertex: Option<Object<'l>>,
    point: DVec3,
    influences: Vec<Influence<'l>>,
    /// With `--explain`.
    explanations: Option<Vec<Explanation<'l>>>,
}

/// The light at some points.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct SamplesDocument<'l> {
    #[serde(flatten)]
    preamble: Preamble<'l>,
    #[serde(serialize_with = "streamed")]
    #[cfg_attr(test, schemars(with = "Vec<Sample<'l>>"))]
    samples: &'l Samples<'l>,
}

/// The light at one point.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Sample<'l> {
    /// `sedris.lights-sample/1`.
    schema: &'static str,
    scene: Id<'l>,
    /// The row whose scope applies. Null if none does, and every light that is on counts.
    row: Option<usize>,
    primitive: Option<Id<'l>>,
    via: Vec<Id<'l>>,
    /// The Vertex, or the primitive itself if it has only a Location.
    #[serde(skip_serializing_if = "Option::is_none")]
    vertex: Option<Id<'l>>,
    /// In metres, in the frame where distances are measured.
    point: [f64; 3],
    /// The lights that reach it, brightest first.
    lights: Vec<InfluenceEntry<'l>>,
    /// The sum of their colours there.
    colours: Colours,
    /// With `--explain`, one for every light of the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Vec<ReasonEntry<'l>>>,
}

impl<'l> Samples<'l> {
    pub fn at_vertices(query: &'l Query<'l>) -> Self {
        Self { query, chosen: None }
    }

    /// At a coordinate of each scene or, if the query has a primitive, in each of its rows' scopes.
    pub fn at(query: &'l Query<'l>, coordinate: [f64; 3], explain: bool) -> Result<Self, Cause> {
        let lighting = query.lighting;
        let scopes: Vec<_> = match query.filter.primitive {
            Some(_) => lighting
                .rows()
                .filter(|row| query.filter.wants_place(row))
                .map(|row| (row.path.branch, Some(row)))
                .collect(),
            None => lighting.scene().first_branches().map(|root| (root, None)).collect(),
        };
        let site = |(branch, row): (_, Option<Row<'l>>)| {
            let point = lighting.scene().frame(branch)?.point_3d(coordinate)?;
            let mut influences = row.map_or_else(
                || lighting.unscoped_at(branch, point),
                |row| row.influences_at(point.into()),
            );
            influences.retain(|influence| query.filter.wants(influence));
            let wanted = |light: &Light<'l>| query.filter.wants_light(light);
            let explanations = explain.then(|| lighting.explain_at(branch, row, point, wanted));
            Ok(Site { branch, row, vertex: None, point, influences, explanations })
        };
        Ok(Self {
            query,
            chosen: Some(scopes.into_iter().map(site).collect::<Result<_, Cause>>()?),
        })
    }

    /// A row that has an answer can be placed, and so can its vertices.
    fn vertices(&self, row: Row<'l>) -> impl Iterator<Item = Site<'l>> + use<'l> {
        let (query, branch) = (self.query, row.path.branch);
        let corners = query
            .lighting
            .scene()
            .placement(branch)
            .space()
            .and_then(|space| space.corners(row.primitive()));
        corners.unwrap_or_default().into_iter().map(move |(vertex, point)| {
            let mut influences = row.influences_at(point.into());
            influences.retain(|influence| query.filter.wants(influence));
            Site {
                branch,
                row: Some(row),
                vertex: Some(vertex),
                point,
                influences,
                explanations: None,
            }
        })
    }

    fn sample(&self, site: &Site<'l>) -> Sample<'l> {
        Sample {
            schema: "sedris.lights-sample/1",
            scene: self.query.lighting.scene().root(site.branch).id(),
            row: site.row.map(|row| row.path.row),
            primitive: site.row.map(|row| row.primitive().id()),
            via: site.via().into_iter().map(Object::id).collect(),
            vertex: site.vertex.map(Object::id),
            point: site.point.into(),
            lights: site.influences.iter().map(InfluenceEntry::new).collect(),
            colours: site.colours(),
            reasons: site
                .explanations
                .as_ref()
                .map(|all| all.iter().map(|it| ReasonEntry::new(self.query, it)).collect()),
        }
    }

    /// Writes what `encode` makes of all the sites, a few at a time.
    fn write_each(
        &self,
        out: &mut dyn Write,
        encode: impl Fn(&[Site<'l>], &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let Some(sites) = &self.chosen else {
            return self.query.write_each(out, |answers, bytes| {
                encode(
                    &answers
                        .into_iter()
                        .flat_map(|(row, _)| self.vertices(row))
                        .collect::<Vec<_>>(),
                    bytes,
                )
            });
        };
        let mut bytes = Vec::new();
        encode(sites, &mut bytes)?;
        out.write_all(&bytes)
    }

    fn write_reasons_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "scene,row,x,y,z,light,light_via,index,reason,distance,radius,in_zone,evidence"
        )?;
        self.write_each(out, |sites, bytes| {
            let mut csv = Csv::new(bytes);
            for site in sites {
                let Sample { scene, row, point, .. } = self.sample(site);
                for it @ Explanation { light, .. } in site.explanations.iter().flatten() {
                    let name = (Text(light.source().id()), Text(via(light.via())), light.index);
                    let evidence =
                        (it.distance, light.radius(), it.in_zone, Text(Evidence(self.query, it)));
                    csv.line((Text(&scene), row, point, name, it.reason.name(), evidence))?;
                }
            }
            Ok(())
        })
    }

    fn write_chosen(sites: &[Site<'l>], page: &mut Page<'_, 'l>) -> io::Result<()> {
        for site in sites.iter().take(page.limit(LINES)) {
            let scope = match site.row {
                Some(row) if site.via().is_empty() => {
                    format!("in the scope of {}", row.primitive())
                }
                Some(row) => {
                    format!("in the scope of {} via {}", row.primitive(), via(&site.via()))
                }
                None => {
                    "from every light that is on; --primitive applies scope and overrides".into()
                }
            };
            let place = page.place(site.branch, Some(site.point.into()));
            writeln!(
                page.out,
                "\n{HEADING}At {place}{HEADING:#}  {FAINT}{}{FAINT:#}",
                Safe(scope)
            )?;
            page.influences(&site.influences)?;
            let Colours { ambient, diffuse, specular } = site.colours();
            writeln!(
                page.out,
                "  {HEADING}Sum{HEADING:#}: ambient {}, diffuse {}, specular {}",
                triple(ambient),
                triple(diffuse),
                triple(specular)
            )?;
            if let Some(explanations) = &site.explanations {
                page.misses(explanations.clone())?;
            }
        }
        page.more(LINES, sites.len(), "point")
    }

    fn write_vertices(&self, page: &mut Page<'_, 'l>) -> io::Result<()> {
        let mut table = Table::new([
            "Primitive",
            "Via",
            "Vertex",
            "Position",
            ">Lights",
            "Ambient",
            "Diffuse",
            "Specular",
        ]);
        let mut sites = self.query.answers().flat_map(|(row, _)| self.vertices(row));
        for site in sites.by_ref().take(page.limit(LINES)) {
            let Colours { ambient, diffuse, specular } = site.colours();
            let [primitive, vertex] =
                [site.row.map(|row| row.primitive()), site.vertex].map(|o| via(o.as_slice()));
            let place = page.place(site.branch, Some(site.point.into()));
            table.push([
                &primitive,
                &via(&site.via()),
                &vertex,
                &place,
                &site.influences.len(),
                &triple(ambient),
                &triple(diffuse),
                &triple(specular),
            ]);
        }
        writeln!(page.out)?;
        table.write(page.out, "")?;
        if sites.next().is_some() {
            writeln!(
                page.out,
                "{FAINT}… the first {LINES} vertices; --all, --format csv and --format jsonl give every one{FAINT:#}"
            )?;
        }
        Ok(())
    }
}

impl<'l> Site<'l> {
    fn via(&self) -> Vec<Object<'l>> {
        self.row.map(|row| row.via()).unwrap_or_default()
    }

    fn colours(&self) -> Colours {
        self.influences.iter().map(Influence::colours).sum()
    }
}

fn streamed<S: Serializer>(samples: &&Samples<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    match &samples.chosen {
        Some(sites) => serializer.collect_seq(sites.iter().map(|site| samples.sample(site))),
        None => samples.query.serialize_each(serializer, |(row, _)| {
            samples.vertices(row).map(|site| samples.sample(&site))
        }),
    }
}

impl Serialize for Samples<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SamplesDocument {
            preamble: Preamble::new("sedris.lights-samples/1", self.query),
            samples: self,
        }
        .serialize(serializer)
    }
}

impl Report for Samples<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut page = Page::begin(self.query, out)?;
        match &self.chosen {
            Some(sites) => Self::write_chosen(sites, &mut page),
            None => self.write_vertices(&mut page),
        }?;
        page.end()
    }
}

impl Tabular for Samples<'_> {
    fn write_lines(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_each(out, |sites, bytes| {
            sites.iter().try_for_each(|site| json_line(bytes, &self.sample(site)))
        })
    }

    /// A line for each point, with the sum of its lights, or with `--explain` for each light.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.chosen.iter().flatten().any(|site| site.explanations.is_some()) {
            return self.write_reasons_csv(out);
        }
        writeln!(out, "scene,row,primitive,via,vertex,x,y,z,lights,factor,{COLOUR_COLUMNS}")?;
        self.write_each(out, |sites, bytes| {
            let mut csv = Csv::new(bytes);
            sites.iter().try_for_each(|site| {
                let Sample { scene, row, primitive, vertex, point, lights, colours, .. } =
                    self.sample(site);
                let place = (
                    Text(scene),
                    row,
                    primitive.map(Text),
                    Text(via(&site.via())),
                    vertex.map(Text),
                    point,
                );
                let factor = site
                    .influences
                    .iter()
                    .map(Influence::factor)
                    .fold(0.0, |sum, factor| sum + factor);
                csv.line((place, lights.len(), factor, colour_cells(Some(colours))))
            })
        })
    }
}
