//! Names for the objects that are referred to, chosen so that an edit elsewhere leaves them alone.
//!
//! A name starts as a word made from the object. If several have the same word, each adds a digest
//! of its content; if that is not enough, a digest of its neighbours; and only then a number.

use std::fmt;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::graph::{Handle, Object};
use crate::schema::{Class, Role};

const LONGEST_STEM: usize = 40;
/// A digest covers this many objects from the top of a tree, so that its cost is bounded.
const DIGESTED_OBJECTS: usize = 32;

pub(super) struct Names {
    stems: Vec<String>,
    names: FxHashMap<Handle, Name>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    stem: u32,
    content: Option<u32>,
    neighbours: Option<u32>,
    /// How many earlier objects would have the same name without this number.
    earlier_namesakes: u32,
}

/// An object to name.
pub(super) struct Nameless<'a> {
    pub object: Object<'a>,
    /// The first label that it is published under.
    pub label: Option<&'a str>,
    /// The Model that it is defined in.
    pub model: Option<Object<'a>>,
}

impl Names {
    /// `objects` are in file order.
    pub fn new<'a>(objects: impl IntoIterator<Item = Nameless<'a>>) -> Self {
        let mut stems = Vec::new();
        let mut known = FxHashMap::default();
        let mut named: Vec<(Name, Object)> = Vec::new();
        for nameless in objects {
            let stem = *known.entry(nameless.stem()).or_insert_with_key(|stem| {
                stems.push(stem.clone());
                stems.len() as u32 - 1
            });
            named.push((Name { stem, ..Name::default() }, nameless.object));
        }
        tell_apart(&mut named, |name, object, _| name.content = Some(digest(object) >> 8));
        tell_apart(&mut named, |name, object, _| name.neighbours = Some(neighbours(object) >> 16));
        tell_apart(&mut named, |name, _, earlier_namesakes| {
            name.earlier_namesakes = earlier_namesakes
        });
        let names = named.into_iter().map(|(name, object)| (object.handle(), name)).collect();
        Self { stems, names }
    }

    /// The name with its `@`, if the object has one.
    pub fn of(&self, object: Object) -> Option<impl fmt::Display> {
        let name = *self.names.get(&object.handle())?;
        Some(fmt::from_fn(move |f| {
            write!(f, "@{}", self.stems[name.stem as usize])?;
            name.content.map_or(Ok(()), |digest| write!(f, "-{digest:06x}"))?;
            name.neighbours.map_or(Ok(()), |digest| write!(f, "-{digest:04x}"))?;
            if name.earlier_namesakes > 0 {
                write!(f, "-{}", name.earlier_namesakes + 1)
            } else {
                Ok(())
            }
        }))
    }
}

/// Lengthens the names that several objects share. `extend` is also given the object's number among
/// those that share its name.
fn tell_apart(named: &mut [(Name, Object)], extend: impl Fn(&mut Name, Object, u32)) {
    named.sort_by_key(|&(name, _)| name);
    for alike in named.chunk_by_mut(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        for ((name, object), index) in alike.iter_mut().zip(0..) {
            extend(name, *object, index);
        }
    }
}

impl Nameless<'_> {
    fn stem(&self) -> String {
        let class = self.object.class();
        let word = || own_name(self.object).or_else(|| slug(class.name())).unwrap_or_default();
        let stem = match (self.label.and_then(slug), self.model.and_then(own_name)) {
            (Some(label), _) => label,
            (None, Some(model)) if matches!(class, Class::Model | Class::GeometryModel) => model,
            (None, Some(model)) => format!("{model}_{}", word()),
            (None, None) => word(),
        };
        if stem.starts_with(|c: char| c.is_ascii_digit()) { format!("_{stem}") } else { stem }
    }
}

/// The `name` field as a word, if there is one to be made of it.
pub(super) fn own_name(object: Object) -> Option<String> {
    slug(&object.text("name"))
}

/// ASCII letters and digits in lower case, with `_` for each run of other characters.
fn slug(text: &str) -> Option<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    slug.truncate(LONGEST_STEM);
    (!slug.is_empty()).then_some(slug)
}

/// A hash of an object's content. Bulk data is left out, because it would be decoded again for each
/// neighbour.
fn digest(object: Object) -> u32 {
    let mut digest = 0;
    let mut queue: SmallVec<[Object; DIGESTED_OBJECTS]> = smallvec![object];
    let mut next = 0;
    while let Some(&object) = queue.get(next) {
        next += 1;
        let fields = object.fields().map_or(&[][..], |fields| fields.packed());
        digest = xxh3_64_with_seed(fields, digest ^ object.class() as u64);
        let components = object.relations_backward(Role::Component);
        let room = DIGESTED_OBJECTS - queue.len();
        queue.extend(components.take(room).filter_map(|component| component.to.object()));
    }
    digest as u32
}

/// A hash of an object's neighbours. It is a sum, since aggregates and referrers have no order.
fn neighbours(object: Object) -> u32 {
    let neighbours = object.aggregates().chain(object.associates()).chain(object.referrers());
    neighbours.map(digest).fold(0, u32::wrapping_add)
}
