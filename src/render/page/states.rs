//! The states that a page carries: each way to set its Boolean Variables, as far as there is room.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::graph::Plain;
use crate::light::Setting;
use crate::render::{Failure, View};
use crate::scene::Options;

/// Enough for six Variables that have values, or four that have none.
const MOST_STATES: usize = 81;
/// The states are at most so many bytes of JSON, if each is as large as the opening one.
const MOST_BYTES: usize = 200 << 20;

/// A state's data, by its keys.
pub(super) type Parts = BTreeMap<String, Box<RawValue>>;

#[derive(Serialize)]
pub(super) struct States {
    /// Of the opening state.
    data: Parts,
    variables: Vec<Variable>,
    states: Vec<State>,
    /// What other states have in place of the opening one's. Each is stored once.
    parts: Vec<Box<RawValue>>,
}

#[derive(Serialize)]
struct Variable {
    name: String,
    /// Null if it is not set.
    value: Option<Plain>,
    /// Only `value`, if it cannot be switched.
    offered: Vec<Option<Plain>>,
}

#[derive(Serialize)]
struct State {
    values: Vec<Option<Plain>>,
    /// For each key whose data is not the opening state's, an index into `parts`.
    changes: BTreeMap<String, usize>,
}

/// A state's data, and the exposure that suits it if anything is lit.
pub(super) struct Shot {
    pub parts: Parts,
    pub exposure: Option<f64>,
}

impl States {
    /// `shoot` draws another state. One that it refuses is not offered.
    ///
    /// The exposure is the geometric mean of those of the states that leave no switch unset. So it
    /// is the same whichever state a page opens in.
    pub fn new(
        view: &View<'_>,
        opening: Shot,
        shoot: impl Fn(&Options) -> Result<Shot, Failure>,
    ) -> (Self, f64) {
        let bytes: usize = opening.parts.values().map(|part| part.get().len()).sum();
        let variables = variables(view, MOST_STATES.min(MOST_BYTES / bytes));
        let (mut states, mut parts, mut exposures) = (Vec::new(), IndexSet::new(), Vec::new());
        for values in combinations(&variables) {
            let switched = || variables.iter().zip(&values).filter(|(it, _)| it.offered.len() > 1);
            let changed = switched().filter(|(it, value)| it.value != **value);
            let options = changed.fold(None, |options: Option<Options>, (it, value)| {
                let options =
                    options.unwrap_or_else(|| view.query.lighting.scene().options().clone());
                Some(options.reset(&it.name, *value == Some(true.into())))
            });
            let Ok(shot) = options.as_ref().map(&shoot).transpose() else { continue };
            let shot = shot.as_ref().unwrap_or(&opening);
            exposures
                .extend(shot.exposure.filter(|_| switched().all(|(_, value)| value.is_some())));
            let changes =
                shot.parts.iter().filter(|(key, part)| part.get() != opening.parts[*key].get());
            let changes = changes
                .map(|(key, part)| (key.clone(), parts.insert_full(part.get().to_owned()).0));
            states.push(State { changes: changes.collect(), values });
        }
        let mean = exposures.iter().map(|it| it.ln()).sum::<f64>() / exposures.len().max(1) as f64;
        let parts = parts.into_iter().flat_map(RawValue::from_string).collect();
        (Self { data: opening.parts, variables, states, parts }, mean.exp())
    }
}

/// The first that fit in `room` states are switched.
fn variables(view: &View<'_>, mut room: usize) -> Vec<Variable> {
    let scene = view.query.lighting.scene();
    let own = scene.variables().filter(|&(root, ..)| root == scene.root(view.root));
    let by_name: IndexMap<_, _> =
        own.map(|(_, it, value)| (it.text("name"), (it, value))).collect();
    let variable = |(variable, value)| {
        let Setting { name, value } = Setting::new(variable, value);
        let unset = value.is_none().then_some(None);
        let offered: Vec<_> =
            unset.into_iter().chain([false, true].map(|it| Some(it.into()))).collect();
        if variable.label("value_type") == Some("BOOLEAN") && offered.len() <= room {
            room /= offered.len();
            Variable { name, value, offered }
        } else {
            Variable { name, offered: vec![value.clone()], value }
        }
    };
    by_name.into_values().map(variable).collect()
}

fn combinations(variables: &[Variable]) -> Vec<Vec<Option<Plain>>> {
    let count = variables.iter().map(|it| it.offered.len()).product();
    let combination = |mut number: usize| {
        let digit = |Variable { offered, .. }: &Variable| {
            let value = offered[number % offered.len()].clone();
            number /= offered.len();
            value
        };
        variables.iter().map(digit).collect()
    };
    (0..count).map(combination).collect()
}
