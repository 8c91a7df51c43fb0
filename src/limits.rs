//! The largest input that is accepted. Anything beyond is refused before it is worked on.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::schema::spelling::{self, DidYouMean};
use crate::wording::{Flag, Grouped};

/// Each row is `NAME = default, at most ceiling, "what is counted";`. A ceiling is what the
/// program's own indices can hold.
macro_rules! limits {
    ($($(#[$note:meta])* $name:ident = $default:expr, at most $ceiling:expr, $what:literal;)*) => {
        $($(#[$note])* pub(crate) static $name: Limit = Limit {
            name: stringify!($name),
            what: $what,
            value: AtomicU64::new($default),
            ceiling: $ceiling,
        };)*
        static ALL: &[&Limit] = &[$(&$name),*];
    };
}

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;
const MILLION: u64 = 1_000_000;
const BILLION: u64 = 1_000_000_000;

limits! {
    OBJECTS = 500 * MILLION, at most 2 * BILLION, "objects, empty STF slots included";
    /// See [`admit_expansion`].
    EXPANSION = 256, at most BILLION, "bytes of decoded content for each byte stored";
    /// A 16,384 × 16,384 RGBA image and its header fit.
    BLOCK_BYTES = 1200 * MIB, at most 4 * BILLION, "bytes in one inflated STF block";
    BULK_BYTES = 6 * GIB, at most 1024 * GIB, "bytes of STF blocks for one object's bulk data";
    CELLS = 1 << 28, at most 4 * BILLION, "values in one data table or mesh face table";
    /// The parser recurses here. The DRM's types nest far less deeply.
    VALUE_DEPTH = 32, at most 32, "brackets around one value";
    RESOLVER_BYTES = 16 * MIB, at most GIB, "bytes in one resolver file";
    MACRO_BYTES = 4096, at most MIB, "bytes in one expanded word of a resolver file";

    DEPTH = 4096, at most 10 * MILLION, "levels of hierarchy";
    BRANCHES = 20 * MILLION, at most 4 * BILLION, "paths to aggregates and model instances";
    ROWS = BILLION, at most 1000 * BILLION, "paths to primitives";
    LIGHTS = 5 * MILLION, at most 4 * BILLION, "paths to lights";
    /// See [`admit_sharing`].
    SHARING = 10_000, at most BILLION, "paths and lights in range for each object stored";
    /// `diff --lights` holds them all at once.
    COMPARED_ROWS = 100 * MILLION, at most 4 * BILLION, "paths to primitives to compare";

    /// It leaves room below [`DEPTH`] for the meshes.
    SCENE_DEPTH = 4000, at most 10 * MILLION, "levels of SceneGraph3D elements";
    SCENE_ELEMENTS = 5 * MILLION, at most BILLION, "SceneGraph3D elements";
    /// Each may be searched for each mesh.
    SCENE_DIRECTORIES = 1000, at most MILLION, "SceneGraph3D directories";
    MESH_BYTES = 2 * GIB, at most 1024 * GIB, "bytes in one OBJ or MTL file";
    GLTF_BYTES = 8 * GIB, at most 1024 * GIB, "bytes of glTF buffers";
    /// No bytes vouch for such a count.
    GLTF_IMPLIED = 1 << 22, at most BILLION, "elements in a glTF accessor without a bufferView";
    /// A mesh that becomes a Model counts once.
    IMPORTED_CORNERS = 100 * MILLION, at most BILLION, "corners of primitives to import";
    /// Each becomes a node.
    EXPORTED_BRANCHES = 4 * MILLION, at most BILLION, "aggregates and model instances to export";
    /// An instanced mesh counts once.
    EXPORTED_CORNERS = 80 * MILLION, at most BILLION, "corners of primitives to export";

    /// A map holds them all, at 80 bytes each.
    MAP_SHAPES = 20 * MILLION, at most BILLION, "triangles, segments and points in a map";
    /// The page is then about 100 MB.
    PAGE_SHAPES = MILLION, at most 10 * MILLION, "triangles, segments and points in a page";
    PAGE_LIGHTS = 20_000, at most MILLION, "lights that reach a page's geometry";
    PAGE_PAIRS = 5 * MILLION, at most 100 * MILLION, "pairs of a primitive and a light in a page";
    PAGE_SCOPES = 20 * MILLION, at most BILLION, "runs of like-treated lights in a page's scopes";

    // Past these, a job goes on and says what it left out.
    PAGE_FINDINGS = 5000, at most MILLION, "lint findings listed in a page";
    LISTED_EDITS = 10_000, at most BILLION, "changed parts of one object listed by `diff`";
    TEXT_ERRORS = 20, at most MILLION, "mistakes reported for one `.drm` file";
    /// Without a bound, organisers nested in a long chain would take quadratic time.
    ORGANISER_REACH = 64, at most MILLION, "levels around an organiser that `lint` checks it over";
}

/// The other limits leave room for the largest deliveries, so they would let a few kilobytes ask
/// for gigabytes. This one is relative. A mebibyte is free, for small files that compress well.
pub(crate) fn admit_expansion(decoded: u64, stored: u64) -> Result<(), PastLimit> {
    EXPANSION.admit(decoded.div_ceil(stored + MIB))
}

/// Likewise for the work that instances and shared aggregates multiply. Some objects are free, so
/// that a small file of nested instances may have a million paths.
pub(crate) fn admit_sharing(work: u64, objects: u32) -> Result<(), PastLimit> {
    SHARING.admit(work.div_ceil(u64::from(objects) + 5000))
}

/// Admits the corners of an import, both by their number and against the size of their source.
pub(crate) fn admit_corners(corners: u64, stored: u64) -> Result<(), PastLimit> {
    /// About what one corner of a primitive takes, once it is imported.
    const CORNER_BYTES: u64 = 64;
    IMPORTED_CORNERS.admit(corners)?;
    admit_expansion(CORNER_BYTES * corners, stored)
}

/// A bound on one measure of the input. It holds for the whole process.
#[derive(Debug)]
pub(crate) struct Limit {
    name: &'static str,
    what: &'static str,
    value: AtomicU64,
    ceiling: u64,
}

impl Limit {
    pub fn get(&self) -> u64 {
        self.value.load(Relaxed)
    }

    /// [`Self::get`], as a length.
    pub fn size(&self) -> usize {
        self.get().try_into().unwrap_or(usize::MAX)
    }

    #[inline]
    pub fn admit(&'static self, count: impl TryInto<u64>) -> Result<(), PastLimit> {
        match count.try_into() {
            Ok(count) if count <= self.get() => Ok(()),
            _ => Err(self.passed()),
        }
    }

    pub fn passed(&'static self) -> PastLimit {
        PastLimit(self)
    }

    fn name(&self) -> String {
        self.name.to_lowercase().replace('_', "-")
    }
}

/// The end of a sentence that starts "it has".
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) struct PastLimit(&'static Limit);

impl fmt::Display for PastLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(limit) = self;
        write!(f, "more than {} {}, which is the limit", Grouped(limit.size()), limit.what)?;
        if limit.get() < limit.ceiling {
            write!(f, " ({} raises it)", Flag::Limit(&limit.name()))?;
        }
        Ok(())
    }
}

/// Raises or lowers a limit on the size of input, for the whole process. A refusal names the
/// limit that caused it, and the manual's page on limits lists them all.
///
/// ```
/// sedris::set_limit("depth", 10_000)?;
/// assert!(sedris::set_limit("depth", u64::MAX).is_err());
/// # Ok::<(), sedris::LimitError>(())
/// ```
///
/// # Errors
/// If no limit has this name, or `value` is more than the program can hold.
pub fn set_limit(name: &str, value: u64) -> Result<(), LimitError> {
    let limit = ALL.iter().find(|limit| spelling::same(limit.name, name)).ok_or_else(|| {
        let hint = DidYouMean::among(ALL.iter().map(|limit| limit.name()), name);
        LimitError(format!("there is no limit named {name:?}{hint}"))
    })?;
    if value > limit.ceiling {
        let (name, most) = (limit.name(), Grouped(limit.ceiling.try_into().unwrap_or(usize::MAX)));
        return Err(LimitError(format!("the limit {name} can be {most} at most")));
    }
    limit.value.store(value, Relaxed);
    Ok(())
}

/// Why [`set_limit`] changed nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct LimitError(String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manuals_table_is_current() {
        let page = include_str!("../docs/limits.md").replace("\r\n", "\n");
        let (before, rest) = page.split_once("|---|--:|--:|---|\n").unwrap();
        let after = rest.lines().skip_while(|line| line.starts_with('|'));
        let mut text = format!("{before}|---|--:|--:|---|\n");
        for limit in ALL {
            let (default, most) = (Grouped(limit.size()), Grouped(limit.ceiling as usize));
            text += &format!("| `{}` | {default} | {most} | {} |\n", limit.name(), limit.what);
        }
        text.extend(after.map(|line| format!("{line}\n")));
        crate::testing::assert_current("docs/limits.md", &text);
    }
}
