//! Finds and reads `sedris.toml`. Each command reads its own table of it.

use std::collections::BTreeMap;
use std::env;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;

use super::Outcome;
use crate::folder::real_folder;
use crate::graph::Source;
use crate::schema::spelling::DidYouMean;

const NAME: &str = "sedris.toml";
const TABLES: [&str; 2] = ["lint", "illuminance"];

#[derive(clap::Args)]
pub(super) struct ConfigArguments {
    /// Take settings from this file, and look for no sedris.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Look for no sedris.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

pub(super) type Keys = BTreeMap<Spanned<String>, IgnoredAny>;

/// A place in the text, and what is wrong there.
pub(super) struct Mistake(Range<usize>, String);

impl ConfigArguments {
    pub fn is_named(&self) -> bool {
        self.config.is_some()
    }

    /// The settings file for a transmittal, if there is one, and what `parse` makes of its text.
    pub fn read<T>(
        &self,
        file: &Path,
        parse: fn(&str) -> Result<T, Mistake>,
    ) -> Outcome<Option<(PathBuf, T)>> {
        let Some(path) = self.find(file) else { return Ok(None) };
        let shown = path.display();
        let text = crate::text_file::read(&path).map_err(|error| format!("{shown}: {error}"))?;
        let read =
            check_tables(&text).and_then(|()| parse(&text)).map_err(|Mistake(span, problem)| {
                format!("{shown}:{}: {problem}", Source::new(text, Vec::new()).position(span.start))
            })?;
        Ok(Some((path, read)))
    }

    fn find(&self, file: &Path) -> Option<PathBuf> {
        if self.no_config || self.config.is_some() {
            return self.config.clone();
        }
        let folder = real_folder(file);
        let above = folder.ancestors().map(|folder| folder.join(NAME));
        let found = above.chain([NAME.into()]).find(|path| path.is_file())?;
        let here = env::current_dir().unwrap_or_default();
        Some(found.strip_prefix(here).unwrap_or(&found).into())
    }
}

fn check_tables(text: &str) -> Result<(), Mistake> {
    let mut keys = from_toml::<Keys>(text)?.into_keys();
    keys.find(|key| !TABLES.contains(&key.get_ref().as_str())).map_or(Ok(()), |key| {
        let advice = match DidYouMean::among(TABLES, key.get_ref()) {
            DidYouMean(None) => {
                "; settings go below a line that reads [lint] or [illuminance.NAME]".into()
            }
            close => close.to_string(),
        };
        Err(at(&key)(format!("unknown key {:?}{advice}", key.get_ref())))
    })
}

pub(super) fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    toml::from_str(text).map_err(|error| {
        let problem = (error.message().trim_end())
            .replace("expected usize", "expected a whole number, 0 or more")
            .replace("expected f64", "expected a number of metres")
            .replace("expected struct Request", "expected a table such as [illuminance.aprons]")
            .replace("expected a sequence", "expected a list in [brackets]");
        Mistake(error.span().unwrap_or_default(), problem)
    })
}

pub(super) fn at<T, E: Display>(place: &Spanned<T>) -> impl FnOnce(E) -> Mistake {
    |problem| Mistake(place.span(), problem.to_string())
}
