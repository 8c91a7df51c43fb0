//! Reads the `[illuminance.NAME]` tables of `sedris.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::request::Request;
use crate::cli::Outcome;
use crate::cli::config::{ConfigArguments, Mistake, at, from_toml};
use crate::schema::spelling::{self, DidYouMean};

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    illuminance: BTreeMap<Spanned<String>, Request>,
}

/// The requirements to check, in the order of the file: those that are named, or else all. There
/// are none if the flags ask a question of their own.
pub(super) fn requirements(
    config: &ConfigArguments,
    file: &Path,
    names: &[String],
    is_asked: bool,
) -> Outcome<Vec<(String, Request)>> {
    if is_asked && config.is_named() {
        return Err("--config checks the requirements in that file, so it takes no points, selection or limit".into());
    } else if is_asked {
        return Ok(Vec::new());
    }
    let Some((path, mut all)) = config.read(file, read)? else {
        return if names.is_empty() {
            Ok(Vec::new())
        } else {
            Err("there is no sedris.toml to take requirements from".into())
        };
    };
    if all.is_empty() && config.is_named() {
        return Err(
            format!("{}: it has no table such as [illuminance.aprons]", path.display()).into()
        );
    }
    if let Some(name) =
        names.iter().find(|name| !all.iter().any(|(known, _)| spelling::same(known, name)))
    {
        let close = DidYouMean::among(all.iter().map(|(known, _)| known), name);
        return Err(format!("{}: no requirement is named {name:?}{close}", path.display()).into());
    }
    all.retain(|(known, _)| {
        names.is_empty() || names.iter().any(|name| spelling::same(known, name))
    });
    Ok(all)
}

fn read(text: &str) -> Result<Vec<(String, Request)>, Mistake> {
    let mut entries: Vec<_> = from_toml::<File>(text)?.illuminance.into_iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    let checked = |(name, request): (Spanned<String>, Request)| match request
        .requirement()
        .is_empty()
    {
        true => Err(at(&name)("it has no limit, such as min-mean = 20, so it could never fail")),
        false => Ok((name.into_inner(), request)),
    };
    entries.into_iter().map(checked).collect()
}
