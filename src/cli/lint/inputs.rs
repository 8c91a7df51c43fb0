//! Which files the arguments stand for.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::Format;
use crate::cli::progress;
use crate::encoding::stf::Listing;
use crate::folder::real_folder;

/// Bytes at each end of a JSON file in which its `schema` key is looked for.
const END: u64 = 1 << 16;

pub(super) struct Input {
    pub path: PathBuf,
    /// Why it cannot be checked, if that is known without opening it.
    pub obstacle: Option<String>,
    is_named: bool,
}

/// The transmittals, each once: in the order given, and by name within a folder.
pub(super) fn find(arguments: Vec<PathBuf>) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in arguments {
        if !path.is_dir() {
            inputs.push(Input { path, obstacle: None, is_named: true });
            continue;
        }
        progress::phase("searching", &path);
        let found = walk(&path);
        if found.is_empty() {
            let obstacle = Some("there is no transmittal in this folder or below it".into());
            inputs.push(Input { path, obstacle, is_named: true });
        }
        inputs.extend(found);
    }
    let mut inputs = without_data_files(inputs);
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(real(&input.path)));
    inputs
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn walk(top: &Path) -> Vec<Input> {
    let (mut found, mut entered, mut stack) = (Vec::new(), HashSet::new(), vec![top.to_owned()]);
    while let Some(path) = stack.pop() {
        if !path.is_dir() {
            if is_transmittal(&path) {
                found.push(Input { path, obstacle: None, is_named: false });
            }
        } else if entered.insert(real(&path)) {
            match visible_entries(&path) {
                Ok(entries) => stack.extend(entries.into_iter().rev()),
                Err(error) => {
                    found.push(Input { path, obstacle: Some(error.to_string()), is_named: false });
                }
            }
        }
    }
    found
}

/// Hidden entries are such as `.git`, and the `._terrain.stf` that macOS puts in archives.
fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort();
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

/// A file that cannot be read might be one, and opening it will say why it cannot.
fn is_transmittal(path: &Path) -> bool {
    match Format::of(path) {
        None => false,
        // Reading a pipe might never end.
        Some(_) if path.exists() && !path.is_file() => false,
        Some(Format::Stf | Format::Text | Format::Gltf | Format::Glb | Format::OpenFlight) => true,
        Some(Format::Scene) => {
            !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"))
                || has_world(path).unwrap_or(true)
        }
        Some(Format::Json) => claims_json_form(path).unwrap_or(true),
    }
}

/// Most XML files are not scenes.
fn has_world(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(END).read_to_end(&mut start)?;
    start.retain(u8::is_ascii_graphic);
    Ok(start.windows(6).any(|window| window.eq_ignore_ascii_case(b"<world")))
}

/// The file is not parsed, since one of ours that is cut short must not be passed over.
fn claims_json_form(path: &Path) -> io::Result<bool> {
    const CLAIM: &[u8] = br#""schema":"sedris.transmittal/"#;
    let (mut file, mut ends) = (File::open(path)?, Vec::new());
    for start in [0, file.metadata()?.len().saturating_sub(END)] {
        file.seek(SeekFrom::Start(start))?;
        (&file).take(END).read_to_end(&mut ends)?;
    }
    ends.retain(u8::is_ascii_graphic);
    Ok(ends.windows(CLAIM.len()).any(|window| window == CLAIM))
}

/// Leaves out the STF data files that are checked with a root file, and marks those that are not.
fn without_data_files(inputs: Vec<Input>) -> Vec<Input> {
    // The reader finds a data file in any letter case.
    let beside = |file: &Path, name: &str| (real_folder(file), name.to_lowercase());
    let place = |file: &Path| beside(file, &file.file_name().unwrap_or_default().to_string_lossy());

    let listings: Vec<_> = inputs.iter().map(|input| Listing::of(&input.path)).collect();
    let (mut listed, mut unreadable) = (HashSet::new(), HashSet::new());
    for (Input { path, .. }, listing) in inputs.iter().zip(&listings) {
        match listing {
            Listing::Root(names) => listed.extend(names.iter().map(|name| beside(path, name))),
            Listing::Data(_) => {}
            Listing::Other => unreadable.extend([place(path)]),
        }
    }
    let kept = inputs.into_iter().zip(listings).filter_map(|(mut input, listing)| {
        match listing {
            Listing::Root(_) => {}
            _ if listed.contains(&place(&input.path)) => return None,
            // The error about its root file says all that can be said.
            Listing::Data(root) if unreadable.contains(&beside(&input.path, &root)) => return None,
            Listing::Data(root) if !input.is_named => {
                input.obstacle = Some(format!(
                    "this is a data file that no root file beside it lists; it was written for \
                     {root:?}, so restore that file or remove this one"
                ));
            }
            Listing::Data(_) | Listing::Other => {}
        }
        Some(input)
    });
    kept.collect()
}
