//! Chooses among the branches of organisers: levels of detail, states, times, animation frames
//! and alternate hierarchies.

mod lod;
mod notes;
mod organiser;
mod selector;
mod state;
mod time;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::lod::Lod;
pub(crate) use self::lod::Range as LodRange;
use self::notes::{Note, Notes};
use self::organiser::{Kind, Organisers};
use self::selector::Selector;
pub(super) use self::selector::{Mismatch, Request};
pub(super) use self::state::Switch;
pub(crate) use self::state::interval as state_interval;
pub(crate) use self::time::{offset_seconds, time_text};
use super::expression::Variables;
use crate::graph::{Handle, Object, Transmittal};

/// What the user asked for, applied to one transmittal.
#[derive(Debug)]
pub(super) struct Selection<'a> {
    /// At each organiser, the first that applies decides.
    selectors: Vec<Selector>,
    /// How many of those the user gave.
    given: usize,
    organisers: Organisers<'a>,
    notes: Notes<'a>,
    /// For a variant, the positions of the components that an earlier one has.
    repeats: FxHashMap<Handle, FxHashSet<usize>>,
}

/// What becomes of one object's components. Each is known by its position among them.
#[derive(Default)]
pub(super) struct Choice<'a> {
    pub dropped: FxHashSet<usize>,
    /// For the branches that each instance chooses among.
    pub switch: Option<Switch<'a>>,
}

impl<'a> Selection<'a> {
    pub fn new(transmittal: &'a Transmittal, request: &Request) -> Result<Self, Mismatch> {
        let organisers = Organisers::new(transmittal);
        let mut selectors = request.resolve(&organisers)?;
        let given = selectors.len();
        selectors.extend(Selector::DEFAULTS.into_iter().filter(|_| request.is_single));
        Ok(Self {
            selectors,
            given,
            organisers,
            notes: Notes::default(),
            repeats: FxHashMap::default(),
        })
    }

    pub fn choose(&mut self, object: Object<'a>) -> Choice<'a> {
        let dropped = self.repeats.remove(&object.handle()).unwrap_or_default();
        let mut choice = Choice { dropped, switch: None };
        for organiser in self.organisers.at(object) {
            let verdict = (self.selectors.iter().enumerate())
                .find_map(|(rank, selector)| Some((rank, selector, selector.picks(&organiser)?)));
            let mut note = |note| self.notes.add(note, organiser.kind, object);
            let Some((rank, selector, picks)) = verdict else {
                if organiser.has_alternatives() {
                    note(Note::Undecided);
                }
                self.repeats.extend(state::repeats(&organiser));
                continue;
            };
            if rank >= self.given {
                if !organiser.has_alternatives() {
                    continue;
                }
                note(Note::Defaulted);
            }
            match selector {
                Selector::ActiveStates if let Some(switch) = Switch::new(&organiser) => {
                    choice.switch = Some(switch);
                    continue;
                }
                Selector::Times(times) if time::is_undecided(times, &organiser, &picks) => {
                    note(Note::Undecided)
                }
                _ if !picks.contains(&true) => note(Note::Empty),
                _ => {}
            }
            let dropped = organiser.branches.iter().zip(picks).filter(|(_, picked)| !picked);
            choice.dropped.extend(dropped.map(|(branch, _)| branch.position));
        }
        choice
    }

    /// The position of the branch that a switch takes under these values.
    pub fn throw(&mut self, switch: &Switch<'a>, variables: &Variables) -> Option<usize> {
        let value = switch.value(variables);
        let position = switch.position(value);
        let notes = [(value.is_none(), Note::Assumed), (position.is_none(), Note::Empty)];
        for (_, note) in notes.into_iter().filter(|(applies, _)| *applies) {
            self.notes.add(note, Kind::of_state(switch.organiser), switch.organiser);
        }
        position
    }

    /// Forgets what was noted of organisers that no path leads to.
    pub fn retain(&mut self, is_reached: impl Fn(Object<'a>) -> bool) {
        self.notes.retain(is_reached);
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.notes.sentences(&self.organisers)
    }
}
