//! Reads the `[lint]` table of `sedris.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::settings::{self, Settings};
use crate::cli::config::{Keys, Mistake, at, from_toml};
use crate::schema::spelling::DidYouMean;

const KEYS: [&str; 7] =
    ["select", "ignore", "severity", "deny-warnings", "light-budget", "coincidence", "tolerance"];

type Name = Spanned<String>;

#[derive(Deserialize)]
struct File<T> {
    #[serde(default)]
    lint: T,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Table {
    select: Option<Spanned<Vec<Name>>>,
    ignore: Vec<Name>,
    severity: BTreeMap<Name, Name>,
    deny_warnings: bool,
    light_budget: Option<usize>,
    coincidence: Option<Spanned<f64>>,
    tolerance: Option<Spanned<f64>>,
}

/// serde could refuse unknown keys, but it would suggest none.
fn check_keys(text: &str) -> Result<(), Mistake> {
    let mut keys = from_toml::<File<Keys>>(text)?.lint.into_keys();
    keys.find(|key| !KEYS.contains(&key.get_ref().as_str())).map_or(Ok(()), |key| {
        let advice = match DidYouMean::among(KEYS, key.get_ref()) {
            DidYouMean(None) => format!("; [lint] may have {}", KEYS.join(", ")),
            close => close.to_string(),
        };
        Err(at(&key)(format!("unknown key {:?}{advice}", key.get_ref())))
    })
}

pub(super) fn read(text: &str) -> Result<Settings, Mistake> {
    check_keys(text)?;
    let table = from_toml::<File<Table>>(text)?.lint;
    let mut settings = Settings { deny_warnings: table.deny_warnings, ..Settings::default() };
    let options = &mut settings.options;
    if let Some(list) = &table.select {
        let ids = list.get_ref();
        if ids.is_empty() {
            return Err(at(list)("this selects no rule; leave it out to apply them all"));
        }
        // One at a time first, to find the line of a bad one.
        ids.iter().try_for_each(|id| options.select([id.get_ref()]).map_err(at(id)))?;
        options.select(ids.iter().map(Spanned::get_ref)).map_err(at(list))?;
    }
    for id in &table.ignore {
        options.ignore(id.get_ref()).map_err(at(id))?;
    }
    for (id, level) in &table.severity {
        let severity = settings::severity(level.get_ref()).map_err(at(level))?;
        options.set_severity(id.get_ref(), severity).map_err(at(id))?;
    }
    let distance = |given: Option<Spanned<f64>>, default| {
        given.map_or(Ok(default), |it| settings::distance(*it.get_ref()).map_err(at(&it)))
    };
    options.light_budget = table.light_budget.unwrap_or(options.light_budget);
    options.coincidence = distance(table.coincidence, options.coincidence)?;
    options.tolerance = distance(table.tolerance, options.tolerance)?;
    Ok(settings)
}
