//! The interactive page: one HTML file with its style, script and data inside.

mod contents;
mod data;
mod findings;
mod light;
mod packed;
mod points;
mod rows;
mod scopes;
mod skin;
mod states;

use std::io::{self, BufWriter, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use self::data::{Common, Data};
use self::states::States;
use super::options::{Checked, Mode};
use super::{Failure, Options, Picture, Purpose, View};
use crate::light::{Detail, Filter, Lighting, Query};
use crate::{lint, scene};

const TEMPLATE: &str = include_str!("assets/page.html");
const STYLE: &str = include_str!("assets/page.css");

macro_rules! scripts {
    ($($name:ident)*) => { concat!($(include_str!(concat!("assets/", stringify!($name), ".js"))),*) };
}

/// In the order in which they depend on each other.
const SCRIPT: &str = scripts!(
    vector palette skin blockers data states outlines probe points camera gestures tables shaders
    lighting renderer elements overlay reasons details search lists viewer fragment controls main
);

#[derive(Serialize)]
pub(super) struct Page {
    opening: Opening,
    /// The options that chose its branches, in words.
    choices: Vec<String>,
    #[serde(flatten)]
    states: States,
}

/// The settings that the page starts with.
#[derive(Serialize)]
struct Opening {
    mode: &'static str,
    exposure: f64,
    cut: Option<f64>,
    /// Its corners, in the scene.
    region: Option<[[f64; 3]; 4]>,
}

impl Page {
    /// It adds to `picture` what the opening state takes for granted.
    pub fn new(
        view: &View<'_>,
        options: &Options,
        checked: &Checked,
        picture: &mut Picture,
    ) -> Result<Self, Failure> {
        let (lighting, scene) = (view.query.lighting, view.query.lighting.scene());
        let common = &Common {
            findings: lint::check(scene.document(), &lint::Options::default()),
            shadows: lighting.shadows().unwrap_or_default(),
            lux: checked.lux.or(scene.transmittal().lux()).unwrap_or(1.0),
        };
        let opening = Data::new(view, common)?;
        picture.note(opening.warnings.clone(), Vec::new());
        let shoot = |state: &scene::Options| {
            let lighting = Lighting::new(scene.document(), state)?;
            let query =
                Query::new(&lighting, Filter::new(&lighting, &options.wanted())?, Detail::All);
            let view = View::new(&query, Purpose::Page(checked.region))?;
            Data::new(&view, common)?.shot()
        };
        let (states, exposure) = States::new(view, opening.shot()?, shoot);
        // With two digits, the one that the page shows can be typed back.
        let exposure = format!("{exposure:.1e}").parse().unwrap_or(exposure);
        let opening = Opening {
            mode: match checked.mode {
                Mode::Colour if lighting.has_shadows() => "shadows",
                Mode::Colour => "colour",
                Mode::Count => "count",
                Mode::Lux => "lux",
            },
            exposure: checked
                .exposure
                .or(checked.top.map(|top| common.lux / top))
                .unwrap_or(exposure),
            cut: checked.cut.filter(|cut| cut.is_finite()),
            region: view.plot.map(|plot| plot.corners().map(Into::into)),
        };
        Ok(Self { opening, choices: scene.options().choices(), states })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, part) in TEMPLATE.split("@@").enumerate() {
            match (index % 2, part) {
                (1, "STYLE") => out.write_all(STYLE.as_bytes()),
                (1, "DATA") => self.write_content(out),
                (1, "SCRIPT") => out.write_all(SCRIPT.as_bytes()),
                _ => out.write_all(part.as_bytes()),
            }?;
        }
        Ok(())
    }

    /// In base 64, no text from the file can end the element that holds it.
    fn write_content(&self, out: &mut dyn Write) -> io::Result<()> {
        let gzip =
            GzEncoder::new(EncoderWriter::new(out, &BASE64_STANDARD), Compression::default());
        let mut buffered = BufWriter::new(gzip);
        serde_json::to_writer(&mut buffered, self)?;
        buffered.into_inner()?.finish()?.finish().map(drop)
    }
}
