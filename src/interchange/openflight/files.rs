//! Finding the files that a database names, and reading each database once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Checked;
use super::database::Database;
use super::opcode::Opcode;
use super::record::Flags;
use crate::any_case::AnyCase;
use crate::limits::FLT_BYTES;

/// The palettes that a file may take from its referrer, with their bits in the reference.
const PALETTES: [(Opcode, u32); 6] = [
    (Opcode::COLOURS, 0),
    (Opcode::MATERIAL, 1),
    (Opcode::TEXTURE, 2),
    (Opcode::LIGHT, 5),
    (Opcode::APPEARANCE, 6),
    (Opcode::ANIMATION, 6),
];

/// A file, with the files whose [`PALETTES`] it uses. Each is an index into [`Files`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub file: u32,
    palettes: [u32; PALETTES.len()],
}

impl Source {
    /// The source of a file that this one refers to. A set bit keeps that file's own palette.
    pub fn refer(self, file: u32, own: Flags) -> Self {
        let owner = |at: usize| if own.has(PALETTES[at].1) { file } else { self.palettes[at] };
        Self { file, palettes: std::array::from_fn(owner) }
    }
}

pub(super) struct Files {
    databases: Vec<Rc<Database>>,
    by_path: HashMap<PathBuf, u32>,
    any_case: AnyCase,
    /// The size of them all.
    pub bytes: u64,
}

impl Files {
    pub fn new(first: Database) -> Self {
        Self {
            by_path: first.path.canonicalize().into_iter().map(|path| (path, 0)).collect(),
            bytes: first.size() as u64,
            databases: vec![Rc::new(first)],
            any_case: AnyCase::default(),
        }
    }

    pub fn get(&self, file: u32) -> Rc<Database> {
        self.databases[file as usize].clone()
    }

    pub fn all(&self) -> impl Iterator<Item = &Database> {
        self.databases.iter().map(|it| &**it)
    }

    /// The file with an entry of a palette. Where a referrer's lacks it, a file's own stands in.
    pub fn owner(&self, source: Source, kind: Opcode, index: i32) -> Option<Rc<Database>> {
        let inherited = PALETTES.iter().zip(source.palettes).filter(|(it, _)| it.0 == kind);
        let files = inherited.map(|(_, file)| file).chain([source.file]);
        files
            .map(|file| &self.databases[file as usize])
            .find(|it| it.entry(kind, index).is_some())
            .cloned()
    }

    /// Where a path leads that `holder` has. Many were written on another machine, so ever shorter
    /// ends of it are tried beside `holder`.
    pub fn find(&mut self, holder: &Path, written: &str) -> Option<PathBuf> {
        let written = written.trim().replace('\\', "/");
        // On Windows, such a path would reach a server.
        let whole = Some(&*written).filter(|it| !it.starts_with("//"));
        let ends = written.match_indices('/').map(|(at, _)| &written[at + 1..]);
        let candidates = whole.into_iter().chain(ends.filter(|it| !it.starts_with('/')));
        let folder = holder.parent().unwrap_or(holder);
        candidates.map(|it| self.any_case.find(&folder.join(it))).find(|it| it.is_file())
    }

    pub fn open(&mut self, path: &Path) -> Checked<u32> {
        let in_file = |cause: &dyn std::fmt::Display| format!("in {}, {cause}", path.display());
        let real = path.canonicalize().map_err(|error| in_file(&error))?;
        if let Some(&known) = self.by_path.get(&real) {
            return Ok(known);
        }
        self.bytes += fs::metadata(path).map_err(|error| in_file(&error))?.len();
        FLT_BYTES.admit(self.bytes).map_err(|past| format!("it has {past}"))?;
        let bytes = fs::read(path).map_err(|error| in_file(&error))?;
        let database = Database::parse(path, bytes).map_err(|cause| in_file(&cause))?;
        let file = self.databases.len() as u32;
        self.databases.push(Rc::new(database));
        self.by_path.insert(real, file);
        Ok(file)
    }
}
