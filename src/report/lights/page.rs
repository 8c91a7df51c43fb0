//! The pieces that the `lights` reports for a person are made of.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::entries::SceneEntry;
use super::{Detail, Query};
use crate::graph::Object;
use crate::light::{Influence, Light, State};
use crate::report::style::{FAINT, HEADING};
use crate::report::table::Table;
use crate::scene::BranchId;
use crate::wording::{Count, Rounded, Safe};

/// The lines of a table that are shown without `--all`.
pub(in crate::report) const LINES: usize = 20;

pub(in crate::report) struct Page<'p, 'l> {
    pub query: &'l Query<'l>,
    pub out: &'p mut dyn Write,
}

impl<'p, 'l> Page<'p, 'l> {
    /// Starts with a line for each scene.
    pub fn begin(query: &'l Query<'l>, out: &'p mut dyn Write) -> io::Result<Self> {
        let (mut page, scenes) = (Self { query, out }, query.lighting.scene().roots());
        for &root in scenes.iter().take(page.limit(LINES)) {
            let SceneEntry { name, frame, .. } = SceneEntry::new(root);
            let name = name.map(|name| format!(" {name:?}")).unwrap_or_default();
            writeln!(
                page.out,
                "{HEADING}{}{}{HEADING:#}  {}",
                Safe(root),
                Safe(name),
                frame.unwrap_or_default()
            )?;
        }
        page.more(LINES, scenes.len(), "scene")?;
        Ok(page)
    }

    /// Says what an answer without shadows leaves out, if there is a light for that to matter to.
    pub fn end(&mut self) -> io::Result<()> {
        if self.query.lighting.has_shadows()
            || self.query.lights().all(|it| it.state() != State::On)
        {
            return Ok(());
        }
        writeln!(
            self.out,
            "{FAINT}Walls and facing were ignored, as in the DRM; --shadows heeds them{FAINT:#}"
        )
    }

    pub fn limit(&self, usual: usize) -> usize {
        if self.query.detail == Detail::All { usize::MAX } else { usual }
    }

    /// A table that holds the first lines of `total`.
    pub fn table<const N: usize>(
        &mut self,
        table: &Table<N>,
        total: usize,
        noun: &'static str,
    ) -> io::Result<()> {
        if total > 0 {
            writeln!(self.out)?;
            table.write(self.out, "")?;
        }
        self.more(LINES, total, noun)
    }

    pub fn more(&mut self, shown: usize, total: usize, noun: &'static str) -> io::Result<()> {
        if total > self.limit(shown) {
            writeln!(
                self.out,
                "{FAINT}… the first {shown} of {}; --all shows every one{FAINT:#}",
                Count(total, noun)
            )?;
        }
        Ok(())
    }

    /// The attributes of those lights that came in another format, once for each.
    pub fn attributes(&mut self) -> io::Result<()> {
        let natives = self.query.lights().filter_map(|light| Some((light.source(), light.native?)));
        let natives: BTreeMap<_, _> =
            natives.map(|(source, native)| (source.handle(), (source, native))).collect();
        let mut table = Table::new(["Light", "Attributes in its own format"]);
        for (source, native) in natives.values().take(self.limit(LINES)) {
            let pairs: Vec<_> =
                native.attributes.iter().map(|(name, value)| format!("{name}={value}")).collect();
            for (index, line) in textwrap::wrap(&pairs.join(" "), 90).iter().enumerate() {
                table.push([
                    &via(if index == 0 { std::slice::from_ref(source) } else { &[] }),
                    line,
                ]);
            }
        }
        self.table(&table, natives.len(), "light")
    }

    /// Each light in full.
    pub fn influences(&mut self, influences: &[Influence<'l>]) -> io::Result<()> {
        let titles = [
            "Light",
            "Via",
            "Class",
            "Stands for",
            "State",
            "Position",
            ">Factor",
            ">Visible",
            ">Distance",
            "At",
            "Diffuse there",
        ];
        let mut table = Table::new(titles);
        for influence in influences {
            let light = influence.light();
            table.push([
                &light.source().id(),
                &via(light.via()),
                &light.source().class(),
                &light.classification().unwrap_or_default(),
                &state(light),
                &self.place(light.branch, light.position()),
                &Rounded(influence.factor()),
                &influence.visible.map(|share| Rounded(share).to_string()).unwrap_or_default(),
                &influence.distance().map(metres).unwrap_or_default(),
                &self.place(light.branch, influence.point()),
                &triple(influence.colours().diffuse),
            ]);
        }
        if influences.is_empty() {
            writeln!(self.out, "  unlit")
        } else {
            table.write(self.out, "  ")
        }
    }

    /// A point of a branch's scene, in that scene's own coordinates.
    pub fn place(&self, branch: BranchId, point: Option<[f64; 3]>) -> String {
        let frame = self.query.lighting.scene().frame(branch).ok();
        let Some(coordinate) =
            frame.zip(point).and_then(|(frame, point)| frame.coordinate(point.into()))
        else {
            return point.map(triple).unwrap_or_default();
        };
        if frame.is_some_and(|frame| frame.template.ends_with("DETIC")) {
            // A thousandth of a degree is a hundred metres.
            format!("({:.7}, {:.7}, {})", coordinate[0], coordinate[1], Rounded(coordinate[2]))
        } else {
            triple(coordinate)
        }
    }
}

pub(super) fn state(light: &Light<'_>) -> &'static str {
    match (light.state(), light.is_assumed()) {
        (State::On, false) => "on",
        (State::On, true) => "on (assumed)",
        (State::Off, false) => "off",
        (State::Off, true) => "off (assumed)",
        (State::Invalid, _) => "invalid",
    }
}

pub(super) fn scope(light: Object<'_>) -> String {
    let scope = if light.is_set("apply_to_children") { "children" } else { "global" };
    let overrides =
        match ["override_positional_lights", "override_infinite_lights"].map(|f| light.is_set(f)) {
            [true, true] => ", overrides all",
            [true, false] => ", overrides positional",
            [false, true] => ", overrides infinite",
            [false, false] => "",
        };
    format!("{scope}{overrides}")
}

pub(in crate::report) fn via(objects: &[Object<'_>]) -> String {
    objects.iter().map(|object| object.id().to_string()).collect::<Vec<_>>().join(" > ")
}

pub(in crate::report) fn triple(numbers: [f64; 3]) -> String {
    let [x, y, z] = numbers.map(Rounded);
    format!("({x}, {y}, {z})")
}

pub(in crate::report) fn metres(length: f64) -> String {
    format!("{} m", Rounded(length))
}
