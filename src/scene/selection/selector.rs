//! What the user asks for, checked against what the transmittal offers.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::organiser::{Kind, Organiser, Organisers, offers};
use super::time::{self, Time};
use super::{Lod, lod, state};

/// The selectors as they were given.
#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Request {
    pub distance: Option<f64>,
    pub lod: Option<Lod>,
    pub states: Vec<(String, String)>,
    pub active_states: bool,
    pub times: Vec<String>,
    pub frame: Option<u32>,
    pub alternate: Option<u32>,
    /// Whether to take one branch of each organiser that the others leave undecided.
    pub is_single: bool,
}

#[derive(Debug)]
pub(super) enum Selector {
    /// With the level to take of a Continuous LOD, which has no ranges.
    Distance(f64, Lod),
    Lod(Lod),
    State(i32, f64),
    ActiveStates,
    Times(Vec<Time>),
    /// A frame or an alternate, from 1.
    Ordinal(Kind, u32),
}

/// Why a request does not suit a transmittal.
#[derive(Debug, thiserror::Error)]
pub(in crate::scene) enum Mismatch {
    #[error("no geometry is organised by {0}, so there is nothing to select")]
    NoOrganiser(String),
    #[error("no branch is for {0}; the file has {1}")]
    NoBranch(String, String),
    #[error("no geometry is organised by the state {0:?}{1}")]
    Attribute(String, String),
    #[error("{1:?} is not a value of {0}, which takes {2}")]
    Value(String, String, String),
    #[error("the state {0} is given two values, {1} and {2}")]
    TwoStates(String, String, String),
    #[error("{0:?} is not a time of day, a season or a date such as 2026-06-21T22:30{1}")]
    Time(String, String),
}

impl Request {
    /// The selectors, the more particular first. Each is held to the whole file, since what it
    /// matches may lie on a branch that another drops.
    pub(super) fn resolve(&self, organisers: &Organisers<'_>) -> Result<Vec<Selector>, Mismatch> {
        let mut selectors = Vec::new();
        let mut add = |selector: Selector, kind: &dyn ToString, wanted: String| {
            let applies = |organiser: &Organiser| selector.applies_to(organiser.kind);
            let picks = |organiser: &Organiser| match selector {
                Selector::ActiveStates => true,
                _ => selector.picks(organiser).is_some_and(|picks| picks.contains(&true)),
            };
            require(organisers, applies, picks, kind, wanted)?;
            selectors.push(selector);
            Ok(())
        };
        if let Some(distance) = self.distance {
            let selector = Selector::Distance(distance, self.lod.unwrap_or(Lod::Finest));
            add(selector, &Kind::Distance, format!("a distance of {distance} m"))?;
        }
        if let Some(lod) = self.lod {
            add(Selector::Lod(lod), &Kind::Level, "that level of detail".into())?;
        }
        for (attribute, (value, typed)) in self.states(organisers)? {
            let kind = Kind::State(attribute);
            add(Selector::State(attribute, value), &kind, format!("{kind}={typed}"))?;
        }
        if self.active_states {
            add(Selector::ActiveStates, &"state", "the active state".into())?;
        }
        for (kind, number) in [(Kind::Frame, self.frame), (Kind::Alternate, self.alternate)] {
            if let Some(number) = number {
                add(Selector::Ordinal(kind, number), &kind, format!("{kind} {number}"))?;
            }
        }
        let times = self.times.iter().map(|typed| {
            let time = Time::parse(typed)?;
            let applies = |organiser: &Organiser| organiser.kind == Kind::Time;
            let wanted = format!("the time {typed}");
            require(
                organisers,
                applies,
                |organiser| time.is_offered(organiser),
                &Kind::Time,
                wanted,
            )?;
            Ok(time)
        });
        selectors.push(Selector::Times(times.collect::<Result<_, _>>()?));
        Ok(selectors)
    }

    /// Each attribute's value, and how that was typed.
    fn states(&self, organisers: &Organisers<'_>) -> Result<BTreeMap<i32, (f64, &str)>, Mismatch> {
        let mut states = BTreeMap::new();
        if self.states.is_empty() {
            return Ok(states);
        }
        let in_use: IndexSet<_> = (organisers.all())
            .filter_map(|organiser| match organiser.kind {
                Kind::State(attribute) => Some(attribute),
                _ => None,
            })
            .collect();
        let in_use = Vec::from_iter(in_use);
        for (attribute, typed) in &self.states {
            let attribute = state::attribute(attribute, &in_use)?;
            let value = state::value(attribute, typed)?;
            if let Some((earlier, other)) = states.insert(attribute, (value, &**typed))
                && earlier != value
            {
                let name = Kind::State(attribute).to_string();
                return Err(Mismatch::TwoStates(name, other.into(), typed.clone()));
            }
        }
        Ok(states)
    }
}

/// Fails unless a selector `applies` to some organiser and `picks` a branch there.
fn require(
    organisers: &Organisers<'_>,
    applies: impl Fn(&Organiser<'_>) -> bool,
    picks: impl Fn(&Organiser<'_>) -> bool,
    kind: &dyn ToString,
    wanted: String,
) -> Result<(), Mismatch> {
    let candidates = || organisers.all().filter(&applies);
    if candidates().any(|organiser| picks(&organiser)) {
        Ok(())
    } else if candidates().next().is_some() {
        Err(Mismatch::NoBranch(wanted, offers(candidates())))
    } else {
        Err(Mismatch::NoOrganiser(kind.to_string()))
    }
}

impl Selector {
    /// What is taken where only one branch may be and the user has not said which.
    pub const DEFAULTS: [Self; 4] = [
        Self::Lod(Lod::Finest),
        Self::ActiveStates,
        Self::Ordinal(Kind::Frame, 1),
        Self::Ordinal(Kind::Alternate, 1),
    ];

    fn applies_to(&self, kind: Kind) -> bool {
        match *self {
            Self::Distance(..) => matches!(kind, Kind::Distance | Kind::Continuous),
            Self::Lod(_) => matches!(kind, Kind::Distance | Kind::Level | Kind::Continuous),
            Self::State(attribute, _) => kind == Kind::State(attribute),
            Self::ActiveStates => matches!(kind, Kind::State(_)),
            Self::Times(_) => kind == Kind::Time,
            Self::Ordinal(own, _) => kind == own,
        }
    }

    /// Whether it picks each branch; `None` if it has nothing to say about the organiser.
    pub fn picks(&self, organiser: &Organiser<'_>) -> Option<Vec<bool>> {
        self.applies_to(organiser.kind).then_some(())?;
        Some(match *self {
            Self::Distance(_, lod) if organiser.kind == Kind::Continuous => {
                lod::extreme(lod, organiser)
            }
            Self::Distance(distance, _) => lod::seen_from(distance, organiser),
            Self::Lod(lod) => lod::extreme(lod, organiser),
            Self::State(_, value) => state::matching(value, organiser),
            Self::ActiveStates => state::stored(organiser),
            Self::Times(ref times) => time::matching(times, organiser)?,
            Self::Ordinal(_, wanted) => {
                (1..=organiser.branches.len()).map(|number| number == wanted as usize).collect()
            }
        })
    }
}
