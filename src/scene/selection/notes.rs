//! Tells the user where a selection leaves several branches, or none.

use indexmap::{IndexMap, IndexSet};

use super::organiser::{Kind, Organisers, offers};
use crate::graph::Object;
use crate::wording::Flag;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Note {
    /// Alternatives are present together.
    Undecided,
    /// One branch is taken, though the user chose none.
    Defaulted,
    /// No branch is selected.
    Empty,
    /// A State Control Link has no value.
    Assumed,
}

/// The organisers that each note is about, in the order that they were met.
#[derive(Debug, Default)]
pub(super) struct Notes<'a>(IndexMap<(Note, Kind), IndexSet<Object<'a>>>);

impl<'a> Notes<'a> {
    pub fn add(&mut self, note: Note, kind: Kind, organiser: Object<'a>) {
        self.0.entry((note, kind)).or_default().insert(organiser);
    }

    pub fn retain(&mut self, keep: impl Fn(Object<'a>) -> bool) {
        self.0.values_mut().for_each(|objects| objects.retain(|&object| keep(object)));
    }

    pub fn sentences(&self, organisers: &Organisers<'a>) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(&(note, kind), objects)| {
            let first = objects.first()?;
            let place = match objects.len() {
                1 => format!("1 organiser, {first}"),
                count => format!("{count} organisers, such as {first}"),
            };
            let noted = objects.iter().flat_map(|&object| organisers.at(object));
            let values = offers(noted.filter(|organiser| organiser.kind == kind));
            Some(match note {
                Note::Undecided => format!(
                    "branches by {kind} ({values}) are counted together at {place}; choose with {}",
                    kind.options()
                ),
                Note::Defaulted => format!(
                    "of the branches by {kind} ({values}), only the {} is taken at {place}; choose with {}",
                    match kind {
                        Kind::State(_) => "active one",
                        Kind::Frame | Kind::Alternate => "first",
                        _ => "finest",
                    },
                    kind.options()
                ),
                Note::Empty => format!("no branch by {kind} ({values}) is selected at {place}"),
                Note::Assumed => format!(
                    "the stored {kind} is assumed at {place}, as its State Control Link has no \
                     value; give Variables theirs with {}",
                    Flag::Option("set")
                ),
            })
        })
    }
}
