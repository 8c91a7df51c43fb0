//! Handles, which programs hold, and ids, which people read.

use std::fmt;

use indexmap::map::{Entry, IndexMap};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::{Object, Transmittal};

/// The slots of an STF block.
pub(crate) const SLOTS_PER_BLOCK: u32 = 256;

/// Stands for an object without borrowing its transmittal, for as long as the object exists.
///
/// It means something only to that transmittal and its clones. In any other it finds no object, or
/// an unrelated one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub(crate) u32);

impl Handle {
    pub(super) fn of(node: NodeIndex) -> Self {
        Self(node.index() as u32)
    }

    pub(super) fn node(self) -> NodeIndex {
        NodeIndex::new(self.index())
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// How ids follow from handles, so that no object has to store one.
#[derive(Clone, Debug)]
pub(crate) enum Naming {
    /// The name that the file gives the object, or else its position, from 0.
    Named(Names),
    /// `file,block,slot`. Handles run through every slot of every block; this holds the first
    /// handle of each data file, and then the end of the last.
    Slots(Vec<u32>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// An index into `handles`.
    of: FxHashMap<Handle, u32>,
    /// The default hasher, since a file chooses the keys.
    handles: IndexMap<Box<str>, Handle>,
}

impl Default for Naming {
    fn default() -> Self {
        Naming::Named(Names::default())
    }
}

impl Transmittal {
    pub(super) fn parse_id(&self, id: &str) -> Option<Handle> {
        let own = |id| self.naming.parse(id).filter(|&handle| self.is_own(handle));
        own(id).or_else(|| {
            let (urn, id) = id.trim().rsplit_once('#')?;
            let Some(part) = self.links.part(urn) else {
                return own(id).filter(|_| self.urn() == Some(urn));
            };
            let local = part.naming.parse(id).filter(|local| local.index() < part.handles.len());
            let handle = local.map(|local| Handle(part.handles.start + local.0));
            handle.or_else(|| part.labels.get(id).copied())
        })
    }

    /// Makes `name` the id of an object that was not read from STF. If another object has that
    /// name already, it keeps it and is returned.
    pub(crate) fn name(&mut self, handle: Handle, name: &str) -> Result<(), Handle> {
        let Naming::Named(names) = &mut self.naming else { return Ok(()) };
        match names.handles.entry(name.into()) {
            Entry::Occupied(taken) => Err(*taken.get()),
            Entry::Vacant(free) => {
                names.of.insert(handle, free.index() as u32);
                free.insert(handle);
                Ok(())
            }
        }
    }
}

impl<'a> Object<'a> {
    /// The id of a place in its own file, from the handle that the file's reader gave that place.
    pub(crate) fn id_beside(self, local: Handle) -> Id<'a> {
        let part = self.transmittal().links.holder(self.handle());
        self.transmittal().id(Handle(part.map_or(0, |part| part.handles.start) + local.0))
    }
}

impl Naming {
    /// The handle of an STF place, if the file has that block.
    pub fn slot(starts: &[u32], [file, block, slot]: [u32; 3]) -> Option<Handle> {
        let &[start, end] = starts.get(file as usize..)?.first_chunk()?;
        let exists = block < (end - start) / SLOTS_PER_BLOCK && slot < SLOTS_PER_BLOCK;
        exists.then(|| Handle(start + block * SLOTS_PER_BLOCK + slot))
    }

    /// The file, block and slot of a handle.
    pub fn place(starts: &[u32], handle: Handle) -> [u32; 3] {
        let file = starts.partition_point(|&start| start <= handle.0) - 1;
        let offset = handle.0 - starts[file];
        [file as u32, offset / SLOTS_PER_BLOCK, offset % SLOTS_PER_BLOCK]
    }

    pub fn parse(&self, id: &str) -> Option<Handle> {
        match self {
            Naming::Named(names) => {
                let id = id.trim().trim_start_matches('@');
                let position = || id.parse().ok().map(Handle).filter(|h| !names.of.contains_key(h));
                names.handles.get(id).copied().or_else(position)
            }
            // An object that was added after reading has no slot, and goes by its position.
            Naming::Slots(starts) if !id.contains(',') => id
                .trim()
                .parse()
                .ok()
                .filter(|position| Some(position) >= starts.last())
                .map(Handle),
            Naming::Slots(starts) => {
                // The reference tools print `[:0,0,13]`.
                let numbers = id.trim().trim_matches(['[', ':', ']']).split(',');
                let numbers: Option<Vec<u32>> = numbers.map(|n| n.trim().parse().ok()).collect();
                Self::slot(starts, numbers?.try_into().ok()?)
            }
        }
    }
}

/// An object's name in reports: `file,block,slot` for STF, and otherwise the name that the file
/// gives it or its position there. In a linked transmittal, that one's URN and `#` come first. It
/// prints and serialises as that text.
#[derive(Clone, Copy)]
pub struct Id<'a> {
    transmittal: &'a Transmittal,
    handle: Handle,
}

impl<'a> Id<'a> {
    pub(super) fn new(transmittal: &'a Transmittal, handle: Handle) -> Self {
        Self { transmittal, handle }
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (naming, handle) = match self.transmittal.links.holder(self.handle) {
            Some(part) => {
                write!(f, "{}#", part.urn.escape_debug())?;
                (&part.naming, Handle(self.handle.0 - part.handles.start))
            }
            None => (&self.transmittal.naming, self.handle),
        };
        match naming {
            Naming::Named(names) => {
                match names.of.get(&handle).and_then(|&at| names.handles.get_index(at as usize)) {
                    Some((name, _)) => f.write_str(name),
                    None => write!(f, "{}", handle.0),
                }
            }
            Naming::Slots(starts) if Some(&handle.0) >= starts.last() => {
                write!(f, "{}", handle.0)
            }
            Naming::Slots(starts) => {
                let [file, block, slot] = Naming::place(starts, handle);
                write!(f, "{file},{block},{slot}")
            }
        }
    }
}

impl fmt::Debug for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Id<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Reports hold millions of STF ids, and the machinery of `fmt` is most of their cost.
        let Self { transmittal, handle } = *self;
        let starts = match &transmittal.naming {
            Naming::Slots(starts) if Some(&handle.0) < starts.last() => starts,
            _ => return serializer.collect_str(self),
        };
        let (mut text, mut at) = ([b','; 33], 33);
        for mut number in Naming::place(starts, handle).into_iter().rev() {
            at -= 1;
            for _ in 0..=number.checked_ilog10().unwrap_or(0) {
                at -= 1;
                (text[at], number) = (b'0' + (number % 10) as u8, number / 10);
            }
        }
        serializer.serialize_str(str::from_utf8(&text[at..32]).unwrap_or_default())
    }
}
