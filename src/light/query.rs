//! A question about the light in a scene: its rows and totals, and what the answer assumes or lacks.

use std::sync::OnceLock;

use indexmap::IndexMap;

use super::{Filter, Influence, Light, Lighting, Row, Switch, Tally, Totals};
use crate::wording::Count;

/// How much of the answer is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Detail {
    Summary,
    /// For a person, long tables are cut short.
    Usual,
    All,
}

pub(crate) struct Query<'l> {
    pub lighting: &'l Lighting<'l>,
    pub filter: Filter<'l>,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub detail: Detail,
    totals: OnceLock<Totals>,
    switches: Vec<OnceLock<Option<Box<Switch>>>>,
}

/// A wanted row, and its wanted lights.
pub(crate) type Answer<'l> = (Row<'l>, Vec<Influence<'l>>);

impl<'l> Query<'l> {
    pub fn new(lighting: &'l Lighting<'l>, filter: Filter<'l>, detail: Detail) -> Self {
        let switches = vec![OnceLock::new(); lighting.lights().len()];
        Self { lighting, filter, detail, totals: OnceLock::new(), switches }
    }

    /// Not to be called from a parallel task, since it may start more of them.
    pub fn totals(&self) -> &Totals {
        self.totals.get_or_init(|| Totals::of(self.lighting, &self.filter))
    }

    pub fn switch(&self, light: &Light<'_>) -> Option<&Switch> {
        self.switches[light.index]
            .get_or_init(|| self.lighting.switch(light).map(Box::new))
            .as_deref()
    }

    pub fn lights(&self) -> impl Iterator<Item = &'l Light<'l>> {
        self.lighting.lights().iter().filter(|light| self.filter.wants_light(light))
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn answers(&self) -> impl Iterator<Item = Answer<'l>> {
        self.lighting.rows().filter_map(|row| Some((row, self.filter.influences(&row)?.ok()?)))
    }

    /// Does `work` on the answers on all cores, and hands the results to `take` in order. The rows
    /// are counted on the way, which spares [`Self::totals`] a pass of its own.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn stream<T: Send, E>(
        &self,
        work: impl Fn(Vec<Answer<'l>>) -> T + Sync,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let counted = |rows| {
            let mut tally = Tally::default();
            let answers = self.lighting.rows_in(rows).filter_map(|row| {
                let influences = self.filter.influences(&row)?;
                tally.count_influences(&row, &influences);
                Some((row, influences.ok()?))
            });
            (work(answers.collect()), tally)
        };
        let mut totals = Totals::new(self.lighting);
        self.lighting.stream(counted, |(result, tally)| {
            totals.add(tally);
            take(result)
        })?;
        self.totals.get_or_init(|| totals);
        Ok(())
    }

    /// What the answer takes for granted. A light that is placed many times is named once.
    pub fn warnings(&self) -> Vec<String> {
        let mut caveats = IndexMap::<_, usize>::new();
        for light in self.lights() {
            let Some(caveat) = light.caveat(|| self.switch(light)) else { continue };
            *caveats.entry((light.source(), caveat)).or_default() += 1;
        }
        let sentence = |((source, caveat), count)| match count {
            1 => format!("{source} {caveat}"),
            _ => format!("{source} ({}) {caveat}", Count(count, "placement")),
        };
        (self.reading_warnings().chain(self.lighting.warnings()))
            .chain(self.filter.warnings(self.lighting))
            .chain(caveats.into_iter().map(sentence))
            .collect()
    }

    /// Those of them that are not about Light Sources.
    #[cfg(feature = "cli")]
    pub fn scene_warnings(&self) -> Vec<String> {
        let scene = self.reading_warnings().chain(self.lighting.scene().warnings());
        scene.chain(self.filter.warnings(self.lighting)).collect()
    }

    fn reading_warnings(&self) -> impl Iterator<Item = String> {
        let document = self.lighting.scene().document();
        let links = document.transmittal().link_warnings();
        (links.map(|warning| format!("the answer may be incomplete: {warning}")))
            .chain(document.reading_warnings())
    }

    /// What the answer lacks, damage apart.
    pub fn gaps(&self) -> Vec<String> {
        let unplaced = self.totals().unplaced.sentences(self.lighting.scene().transmittal());
        self.lighting.gaps().chain(unplaced).collect()
    }
}
