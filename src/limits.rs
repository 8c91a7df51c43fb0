//! The largest input that is accepted. Anything beyond is refused before it is worked on.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::schema::spelling::{self, DidYouMean};
use crate::wording::{Flag, Grouped};

/// Each row is `NAME = default, at most ceiling, "what is counted";`. A ceiling is what the
/// program's own indices can hold.
macro_rules! limits {
    ($($(#[$note:meta])* $name:ident = $default:expr, at most $ceiling:expr, $what:literal;)*) => {
        $($(#[$note])* pub(crate) static $name: Limit = Limit {
            name: stringify!($name),
            what: $what,
            index: Index::$name as usize,
            default: AtomicU64::new($default),
            ceiling: $ceiling,
        };)*
        const COUNT: usize = [$(Index::$name),*].len();
        static ALL: [&Limit; COUNT] = [$(&$name),*];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($name),* }
    };
}

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;
const MILLION: u64 = 1_000_000;
const BILLION: u64 = 1_000_000_000;
const USUAL_EXPANSION: u64 = 256;

limits! {
    OBJECTS = 500 * MILLION, at most 2 * BILLION, "objects, empty STF slots included";
    /// See [`admit_expansion`].
    EXPANSION = USUAL_EXPANSION, at most BILLION, "bytes of decoded content for each byte stored";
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

    /// Each takes about 40 bytes.
    SITES = 100 * MILLION, at most 4 * BILLION, "paths to features, or to objects to search";

    /// Each takes 28 bytes. A Model's count once.
    TERRAIN_POSTS = 200 * MILLION, at most 4 * BILLION, "posts of the grids that are terrain";
    /// Each takes about 150 bytes. A Model's count once.
    BLOCKERS = 25 * MILLION, at most BILLION, "triangles, solids and model instances that cast shadows";
    /// Each takes about 150 bytes.
    SAMPLED_SHAPES = 20 * MILLION, at most BILLION, "triangles under a grid of samples";
    SAMPLES = 50 * MILLION, at most 1000 * BILLION, "samples of illuminance";
    /// Each takes up to about 700 bytes. A large airport has 50,000.
    LIGHT_POINTS = 5 * MILLION, at most BILLION, "light points";
    SIGHTINGS = BILLION, at most 1000 * BILLION, "pairs of a light point and an eye of a path";
    PATH_CHANGES = 10 * MILLION, at most BILLION, "changes of light points along a path";

    /// It leaves room below [`DEPTH`] for the meshes.
    SCENE_DEPTH = 4000, at most 10 * MILLION, "levels of SceneGraph3D elements";
    SCENE_ELEMENTS = 5 * MILLION, at most BILLION, "SceneGraph3D elements";
    /// Each may be searched for each mesh.
    SCENE_DIRECTORIES = 1000, at most MILLION, "SceneGraph3D directories";
    MESH_BYTES = 2 * GIB, at most 1024 * GIB, "bytes in one OBJ or MTL file";
    GLTF_BYTES = 8 * GIB, at most 1024 * GIB, "bytes of glTF buffers";
    /// No bytes vouch for such a count.
    GLTF_IMPLIED = 1 << 22, at most BILLION, "elements in a glTF accessor without a bufferView";
    /// They are held whole, with a few times as much again for their trees.
    FLT_BYTES = 4 * GIB, at most 16 * GIB, "bytes of OpenFlight files";
    /// Each may become three of [`DEPTH`].
    FLT_DEPTH = 1000, at most MILLION, "levels of OpenFlight nodes and references";
    /// A mesh that becomes a Model counts once.
    IMPORTED_CORNERS = 100 * MILLION, at most BILLION, "corners of primitives to import";
    /// A 16,384 × 16,384 RGBA image fits, and so does its file.
    IMAGE_BYTES = 1100 * MIB, at most 4 * BILLION, "bytes in one image, stored or decoded";
    /// 128 RGBA images of 4,096 × 4,096 fit.
    IMPORTED_IMAGE_BYTES = 8 * GIB, at most 1024 * GIB, "bytes in all the decoded images of an import";
    /// Each becomes a node.
    EXPORTED_BRANCHES = 4 * MILLION, at most BILLION, "aggregates and model instances to export";
    /// An instanced mesh counts once.
    EXPORTED_CORNERS = 80 * MILLION, at most BILLION, "corners of primitives to export";

    /// A map holds them all, at up to 140 bytes each. A Model's count once.
    MAP_SHAPES = 20 * MILLION, at most BILLION, "triangles, segments and points in a map";
    DRAWN_SHAPES = BILLION, at most 1000 * BILLION, "triangles, segments and points that a map draws, every instance counted";
    /// The page is then about 100 MB.
    PAGE_SHAPES = MILLION, at most 10 * MILLION, "triangles, segments and points in a page";
    PAGE_LIGHTS = 200_000, at most MILLION, "lights that reach a page's geometry";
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

/// The fewest stored bytes for which [`admit_expansion`] admits `decoded` by default.
pub(crate) fn least_stored(decoded: u64) -> u64 {
    decoded.div_ceil(USUAL_EXPANSION).saturating_sub(MIB)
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

thread_local! {
    /// By [`Limit::index`]. Only the threads of a [`Limits`] have any, and keep them for life, so
    /// no task can run with the limits of another call.
    static GIVEN: [Cell<Option<u64>>; COUNT] = const { [const { Cell::new(None) }; COUNT] };
}

/// A bound on one measure of the input.
#[derive(Debug)]
pub(crate) struct Limit {
    name: &'static str,
    what: &'static str,
    index: usize,
    /// For the whole process.
    default: AtomicU64,
    ceiling: u64,
}

impl Limit {
    /// Its value for the call that this thread works for.
    #[inline]
    pub fn get(&self) -> u64 {
        GIVEN.with(|given| given[self.index].get()).unwrap_or_else(|| self.default.load(Relaxed))
    }

    /// [`Self::get`], as a length.
    pub fn size(&self) -> usize {
        length(self.get())
    }

    #[inline]
    pub fn admit(&'static self, count: impl TryInto<u64>) -> Result<(), PastLimit> {
        match count.try_into() {
            Ok(count) if count <= self.get() => Ok(()),
            _ => Err(self.passed()),
        }
    }

    pub fn passed(&'static self) -> PastLimit {
        PastLimit { limit: self, value: self.get() }
    }

    /// The limit with this name, if it can have `value`.
    fn settable(name: &str, value: u64) -> Result<&'static Self, LimitError> {
        let limit = ALL.iter().find(|limit| spelling::same(limit.name, name)).ok_or_else(|| {
            let hint = DidYouMean::among(ALL.iter().map(|limit| limit.name()), name);
            LimitError(format!("there is no limit named {name:?}{hint}"))
        })?;
        if value > limit.ceiling {
            let (name, most) = (limit.name(), Grouped(length(limit.ceiling)));
            return Err(LimitError(format!("the limit {name} can be {most} at most")));
        }
        Ok(limit)
    }

    fn name(&self) -> String {
        self.name.to_lowercase().replace('_', "-")
    }
}

fn length(value: u64) -> usize {
    value.try_into().unwrap_or(usize::MAX)
}

/// The end of a sentence that starts "it has".
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) struct PastLimit {
    limit: &'static Limit,
    /// The message may be read on a thread where the limit has another value.
    value: u64,
}

impl fmt::Display for PastLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self { limit, value } = self;
        write!(f, "more than {} {}, which is the limit", Grouped(length(value)), limit.what)?;
        if value < limit.ceiling {
            write!(f, " ({} raises it)", Flag::Limit(&limit.name()))?;
        }
        Ok(())
    }
}

/// Raises or lowers a limit on the size of input, for the whole process. A refusal names the
/// limit that caused it, and the manual's page on limits lists them all. [`Limits`] override it.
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
    Limit::settable(name, value)?.default.store(value, Relaxed);
    Ok(())
}

/// Limits for some calls only, such as those on an upload. The limits that it does not name are as
/// [`set_limit`] left them.
///
/// It owns a pool of threads, one for each core, so make it once and share it. Clones share the
/// pool too.
///
/// ```
/// let small = sedris::Limits::new([("objects", 1000), ("depth", 64)])?;
/// assert!(small.run(|| sedris::open("transmittals/airfield.stf")).is_err());
/// assert!(sedris::open("transmittals/airfield.stf").is_ok());
/// # Ok::<(), sedris::LimitError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Limits {
    pool: Arc<ThreadPool>,
}

impl Limits {
    /// Takes pairs of a name and a value, as [`set_limit`] does.
    ///
    /// # Errors
    /// If no limit has one of the names, a value is more than the program can hold, or the system
    /// gives no more threads.
    pub fn new<N: AsRef<str>>(
        limits: impl IntoIterator<Item = (N, u64)>,
    ) -> Result<Self, LimitError> {
        let mut values = [None; COUNT];
        for (name, value) in limits {
            values[Limit::settable(name.as_ref(), value)?.index] = Some(value);
        }
        let adopt = move |_| {
            GIVEN.with(|given| given.iter().zip(values).for_each(|(cell, value)| cell.set(value)));
        };
        let pool = ThreadPoolBuilder::new().start_handler(adopt).build();
        let pool =
            pool.map_err(|error| LimitError(format!("no thread can be started: {error}")))?;
        Ok(Self { pool: Arc::new(pool) })
    }

    /// Runs `job` on the pool, with these limits in force, and waits for it.
    ///
    /// A limit applies when the work is done. Bulk data is decoded and rows are lit on demand, so
    /// do that within `job` too. Threads that `job` starts itself do not have these limits.
    pub fn run<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.pool.install(job)
    }
}

/// Why a limit cannot be set.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct LimitError(String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concurrent_calls_keep_their_own_limits_on_every_worker() {
        let (usual, both_running) = (DEPTH.get(), std::sync::Barrier::new(2));
        let call = |depth| {
            let (seen, refusal) = Limits::new([("depth", depth)]).unwrap().run(|| {
                both_running.wait();
                let seen = rayon::broadcast(|_| (DEPTH.get(), ROWS.get()));
                both_running.wait();
                (seen, DEPTH.admit(usual).unwrap_err())
            });
            assert!(seen.iter().all(|&limits| limits == (depth, ROWS.get())), "{seen:?}");
            assert!(refusal.to_string().starts_with(&format!("more than {depth} ")), "{refusal}");
            assert_eq!(DEPTH.get(), usual);
        };
        std::thread::scope(|scope| {
            scope.spawn(|| call(7));
            call(9);
        });
        assert!(rayon::broadcast(|_| DEPTH.get()).iter().all(|&depth| depth == usual));
    }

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
