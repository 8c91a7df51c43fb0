//! The syntax that OBJ and MTL share, and the count of the statements that are not read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use encoding_rs::{Encoding, mem};

use crate::graph::{Loss, Treatment};
use crate::interchange::scenegraph::value::float;
use crate::limits::MESH_BYTES;
use crate::wording::Grouped;

/// A loss names no more sorts of statement than this.
const NAMED: usize = 16;

/// A file with one character for each byte. These formats state no encoding, so names are compared
/// as bytes.
pub(super) fn text(path: &Path) -> Result<String, String> {
    let size = fs::metadata(path).map_err(|error| error.to_string())?.len();
    MESH_BYTES.admit(size).map_err(|past| format!("it has {past}"))?;
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    Ok(match Encoding::for_bom(&bytes) {
        Some((encoding, _)) => mem::decode_latin1(encoding.decode(&bytes).0.as_bytes()).into(),
        None => mem::decode_latin1(&bytes).into(),
    })
}

/// A part of a [`text`] as it was meant: UTF-8 if it can be, or else Latin-1.
pub(super) fn legible(name: &str) -> String {
    String::from_utf8(mem::encode_latin1_lossy(name).into()).unwrap_or_else(|_| name.into())
}

/// Calls `each` with every statement's line number, its keyword in lower case, and the rest without
/// its comment. A mistake is given with its line.
pub(super) fn statements(
    text: &str,
    mut each: impl FnMut(usize, &str, &str) -> Result<(), String>,
) -> Result<(), String> {
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim_ascii));
    let mut lowered = String::new();
    while let Some((number, line)) = lines.next() {
        let (keyword, rest) = line.split_once([' ', '\t', '\\']).unwrap_or((line, ""));
        keyword.clone_into(&mut lowered);
        lowered.make_ascii_lowercase();
        // ZBrush keeps its vertex colours in comments.
        if line.is_empty() || line.starts_with('#') && lowered != "#mrgb" {
            continue;
        }
        let rest = if line[keyword.len()..].starts_with('\\') { "\\" } else { rest };
        let mut rest = Cow::from(without_comment(&lowered, rest));
        while rest.ends_with('\\') {
            let (joined, next) = (rest.to_mut(), lines.next().unwrap_or_default().1);
            joined.pop();
            joined.truncate(joined.trim_ascii_end().len());
            joined.extend([" ", without_comment(&lowered, next)]);
        }
        each(number, &lowered, rest.trim_ascii()).map_err(|why| format!("line {number}: {why}"))?;
    }
    Ok(())
}

fn without_comment<'t>(keyword: &str, rest: &'t str) -> &'t str {
    let start = match keyword {
        // 3ds Max writes names such as `Material #25`.
        "usemtl" | "newmtl" => None,
        "mtllib" | "map_kd" => rest.find(" #"),
        _ => rest.find('#'),
    };
    rest[..start.unwrap_or(rest.len())].trim_ascii_end()
}

/// The first `N` words as numbers.
pub(super) fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let (mut words, mut numbers) = (text.split_ascii_whitespace(), [0.0; N]);
    for number in &mut numbers {
        let word = words.next().ok_or("a number is missing")?;
        *number = float(word).ok_or_else(|| format!("\"{:.40}\" is no number", legible(word)))?;
    }
    Ok(numbers)
}

/// What a mesh's files say that its import does not: counts by the kind of loss, and then by sort.
#[derive(Clone, Default)]
pub(super) struct Unread(BTreeMap<&'static str, BTreeMap<String, usize>>);

impl Unread {
    pub fn add(&mut self, kind: &'static str, what: &str, count: usize) {
        if count == 0 {
            return;
        }
        let sorts = self.0.entry(kind).or_default();
        let what = if sorts.len() < NAMED || sorts.contains_key(what) { what } else { "others" };
        match sorts.get_mut(what) {
            Some(total) => *total += count,
            None => drop(sorts.insert(what.into(), count)),
        }
    }

    pub fn add_statement(&mut self, kind: &'static str, keyword: &str) {
        self.add(kind, &format!("`{:.40}` statements", legible(keyword)), 1);
    }

    pub fn join(&mut self, other: &Self) {
        for (kind, sorts) in &other.0 {
            sorts.iter().for_each(|(what, &count)| self.add(kind, what, count));
        }
    }

    /// One for each kind.
    pub fn losses(self, file: &str) -> impl Iterator<Item = Loss> {
        self.0.into_iter().map(move |(kind, sorts)| {
            let counted = sorts.iter().map(|(what, &count)| format!("{what} ({})", Grouped(count)));
            let message = format!("not imported: {}", counted.collect::<Vec<_>>().join(", "));
            Loss::new(kind, Treatment::Dropped, Some(file.into()), message)
        })
    }
}
