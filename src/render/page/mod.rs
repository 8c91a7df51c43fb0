//! The interactive page: one HTML file with its style, script and data inside.

mod contents;
mod data;
mod findings;
mod light;
mod rows;
mod scopes;

use std::io::{self, Write};

use self::data::Data;
use super::{Failure, View};

const TEMPLATE: &str = include_str!("assets/page.html");
const STYLE: &str = include_str!("assets/page.css");
/// In the order in which they depend on each other.
const SCRIPTS: &[&str] = &[
    include_str!("assets/vector.js"),
    include_str!("assets/data.js"),
    include_str!("assets/camera.js"),
    include_str!("assets/gestures.js"),
    include_str!("assets/shaders.js"),
    include_str!("assets/renderer.js"),
    include_str!("assets/outlines.js"),
    include_str!("assets/elements.js"),
    include_str!("assets/overlay.js"),
    include_str!("assets/details.js"),
    include_str!("assets/lists.js"),
    include_str!("assets/viewer.js"),
    include_str!("assets/main.js"),
];

pub(super) struct Page<'v>(Data<'v>);

impl<'v> Page<'v> {
    pub fn new(
        view: &'v View<'v>,
        warnings: &'v [String],
        gaps: &'v [String],
    ) -> Result<Self, Failure> {
        Data::new(view, warnings, gaps).map(Self)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // A `<` occurs only within strings, where its escape means the same. So no text from the
        // file can end the element that holds the data.
        let data = serde_json::to_string(&self.0)?.replace('<', "\\u003c");
        for (index, part) in TEMPLATE.split("@@").enumerate() {
            match (index % 2, part) {
                (1, "STYLE") => out.write_all(STYLE.as_bytes()),
                (1, "DATA") => out.write_all(data.as_bytes()),
                (1, "SCRIPT") => {
                    SCRIPTS.iter().try_for_each(|script| out.write_all(script.as_bytes()))
                }
                _ => out.write_all(part.as_bytes()),
            }?;
        }
        Ok(())
    }
}
