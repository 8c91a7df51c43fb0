//! Interrupts a save at every step, and looks at what is left.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use tempfile::{TempDir, tempdir};

use super::*;
use crate::graph::sketch::Sketch;
use crate::schema::Class;

/// Its failing step is a full disk. What `watch` sees before a step is what a kill there leaves.
struct Faulty<'a> {
    steps: Cell<usize>,
    failing_step: usize,
    has_links: bool,
    watch: &'a dyn Fn(),
}

impl Disk for Faulty<'_> {
    fn step(&self) -> io::Result<()> {
        (self.watch)();
        let fails = self.steps.replace(self.steps.get() + 1) == self.failing_step;
        if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    fn hard_link(&self, original: &Path, link: &Path) -> io::Result<()> {
        if self.has_links {
            fs::hard_link(original, link)
        } else {
            Err(io::ErrorKind::Unsupported)?
        }
    }
}

/// A transmittal of this many blocks.
fn blocks(count: usize) -> Transmittal {
    let (mut sketch, root) = Sketch::new();
    for _ in 1..256 * count {
        sketch.add(root, Class::Vertex, json!({}));
    }
    sketch.transmittal
}

/// Saves STF with a data file for each block.
fn save_on(disk: &dyn Disk, transmittal: &Transmittal, path: &Path) -> Result<(), Cause> {
    let destination = Destination::new(path, None, Existing::Replace).unwrap();
    match destination.format {
        Format::Stf => {
            let writer = Writer::with_file_bytes(transmittal, stf::name(path)?, 1)?;
            stf::save(disk, &Claim::new(path, Some(Format::Stf))?, writer, path, Existing::Replace)
        }
        _ => destination.write(disk, transmittal),
    }
}

/// How many blocks' worth of objects the file has, if it is there. It must be whole.
fn whole_blocks(path: &Path) -> Option<usize> {
    let document = path.exists().then(|| crate::open(path).unwrap())?;
    assert_eq!(document.faults, []);
    Some(document.transmittal().objects().count() / 256)
}

fn files(folder: &TempDir) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap()))
        .collect()
}

fn interrupt_every_step(name: &str, old: Option<usize>, new: usize, has_links: bool) {
    let (transmittal, clean) = (blocks(new), tempdir().unwrap());
    save_on(&RealDisk, &transmittal, &clean.path().join(name)).unwrap();
    for failing_step in 0.. {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        old.into_iter().for_each(|old| save_on(&RealDisk, &blocks(old), &path).unwrap());
        let before = files(&folder);
        let watch = || assert!([old, Some(new)].contains(&whole_blocks(&path)));
        let disk = Faulty { steps: Cell::new(0), failing_step, has_links, watch: &watch };
        match save_on(&disk, &transmittal, &path) {
            Ok(()) => {
                assert!(failing_step >= 3 && disk.steps.get() == failing_step);
                return assert!(files(&folder) == files(&clean));
            }
            Err(Cause::Untidy(_)) => {
                assert_eq!(whole_blocks(&path), Some(new));
                save_on(&RealDisk, &transmittal, &path).unwrap();
                assert!(files(&folder) == files(&clean), "step {failing_step} left litter");
            }
            Err(_) => assert!(files(&folder) == before, "step {failing_step} left a change"),
        }
    }
}

#[test]
fn stf_is_whole_at_every_step() {
    for (old, new) in [(None, 2), (Some(1), 2), (Some(3), 2)] {
        interrupt_every_step("a.stf", old, new, true);
    }
}

#[test]
fn stf_is_whole_at_every_step_without_hard_links() {
    interrupt_every_step("a.stf", Some(3), 2, false);
}

#[test]
fn the_next_save_clears_what_a_kill_leaves() {
    // A root file that was renamed has data files that no name ties to it.
    for (name, first_name) in [("a.stf", "a.stf"), ("a.stf", "b.stf"), ("a.drm", "a.drm")] {
        let ([folder, clean], retry) = ([(); 2].map(|()| tempdir().unwrap()), blocks(1));
        let path = folder.path().join(name);
        save_on(&RealDisk, &blocks(3), &folder.path().join(first_name)).unwrap();
        fs::rename(folder.path().join(first_name), &path).unwrap();
        save_on(&RealDisk, &retry, &clean.path().join(name)).unwrap();
        for mine in ["a.backup.tmp", "a.drm.backup.tmp", "a_00007.stf", "b.AbCdEf.sedris.tmp"] {
            [&folder, &clean]
                .iter()
                .for_each(|it| fs::write(it.path().join(mine), "mine").unwrap());
        }
        let watch = || {
            let left = tempdir().unwrap();
            for (name, bytes) in files(&folder) {
                fs::write(left.path().join(name), bytes).unwrap();
            }
            save_on(&RealDisk, &retry, &left.path().join(name)).unwrap();
            assert!(files(&left) == files(&clean), "{:?}", files(&left).keys());
        };
        let disk = Faulty {
            steps: Cell::new(0),
            failing_step: usize::MAX,
            has_links: true,
            watch: &watch,
        };
        save_on(&disk, &blocks(2), &path).unwrap();
    }
}

#[test]
fn at_every_step_a_rival_has_to_wait_and_a_stranger_does_not() {
    let folder = tempdir().unwrap();
    let watch = || {
        let claim = |name: &str, format| {
            Claim::within(std::time::Duration::ZERO, &folder.path().join(name), Some(format))
        };
        for rival in ["a.stf", "A.STF", "a.bin", "a_00000.stf"] {
            assert!(matches!(claim(rival, Format::Stf), Err(Cause::Busy)), "{rival}");
        }
        claim("a.drm", Format::Text).unwrap().sweep(|_| false);
        claim("a.b.stf", Format::Stf).unwrap().sweep(|_| false);
    };
    let disk =
        Faulty { steps: Cell::new(0), failing_step: usize::MAX, has_links: true, watch: &watch };
    save_on(&disk, &blocks(1), &folder.path().join("a.stf")).unwrap();
    assert!(files(&folder).keys().eq(["a.stf", "a_00000.stf"]));
}

#[test]
fn a_single_file_is_whole_at_every_step() {
    interrupt_every_step("a.drm", Some(1), 2, true);
    interrupt_every_step("a.json", None, 1, true);
}

/// Plain blocks have no checksum, so changed bytes give every kind of fault.
#[test]
fn what_is_salvaged_is_sound() {
    let folder = tempdir().unwrap();
    let [root, data, out] =
        ["uncompressed.stf", "uncompressed_00000.stf", "out.stf"].map(|it| folder.path().join(it));
    fs::copy("tests/data/stf/uncompressed.stf", &root).unwrap();
    let sound = fs::read("tests/data/stf/uncompressed_00000.stf").unwrap();
    let mut remedies = BTreeSet::new();
    for at in (0..sound.len()).step_by(5) {
        let mut bytes = sound.clone();
        bytes[at] ^= 0x45;
        fs::write(&data, bytes).unwrap();
        let Ok((transmittal, obstacles)) = crate::open(&root).map(|it| salvage(it.into())) else {
            continue;
        };
        if transmittal.root().is_some() && !obstacles.is_empty() {
            remedies.extend(obstacles.iter().map(|obstacle| obstacle.remedy));
            save(&transmittal, &out).unwrap();
            let saved = crate::open(&out).unwrap();
            assert_eq!(saved.faults, [], "byte {at}");
            assert_eq!(saved.transmittal.objects().count(), transmittal.objects().count());
        }
    }
    assert!(remedies.len() >= 4, "{remedies:?}");
}
