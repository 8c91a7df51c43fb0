//! Whether two transmittals have the same content. It searches for a pairing of their objects,
//! and shares no code with the canonical order or with `diff`.

use std::collections::BTreeMap;

use crate::graph::{Bulk, End, Handle, Object, Relation, Transmittal};

type Verdict<T = ()> = Result<T, String>;

/// Says how they differ, if they do.
pub(super) fn compare(a: &Transmittal, b: &Transmittal) -> Verdict {
    same("URN", a.urn(), b.urn())?;
    same("number of objects", a.objects().count(), b.objects().count())?;
    same("labels", Vec::from_iter(a.labels.keys()), Vec::from_iter(b.labels.keys()))?;
    let mut pairing = Pairing::default();
    pairing.pair(a.root().unwrap(), b.root().ok_or("the root is lost")?)?;
    for ((_, ours), (_, theirs)) in a.published().zip(b.published()) {
        pairing.pair(ours, theirs)?;
    }
    pairing.complete(a, b)
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, a: T, b: T) -> Verdict {
    if a == b { Ok(()) } else { Err(format!("{what}: {a:?} became {b:?}")) }
}

/// An image level that is not listed equals one that is listed without texels.
fn bulk(owner: Object) -> Verdict<Option<Bulk>> {
    let mut bulk = owner.bulk().map_err(|error| error.to_string())?.map(|bulk| bulk.into_owned());
    if let Some(Bulk::Image(levels)) = &mut bulk {
        while levels.pop_if(|level| level.is_none()).is_some() {}
    }
    Ok(bulk.filter(|bulk| *bulk != Bulk::Image(Vec::new())))
}

#[derive(Clone, Default)]
struct Pairing {
    forward: BTreeMap<Handle, Handle>,
    backward: BTreeMap<Handle, Handle>,
}

impl Pairing {
    /// Pairs two objects and all that they list.
    fn pair(&mut self, a: Object, b: Object) -> Verdict {
        match (
            self.forward.insert(a.handle(), b.handle()),
            self.backward.insert(b.handle(), a.handle()),
        ) {
            (None, None) => {}
            (partner, _) => return same("what is shared", partner, Some(b.handle())),
        }
        let mut compared = || {
            same("class", a.class(), b.class())?;
            same("fields", a.fields(), b.fields())?;
            same("bulk data", bulk(a)?, bulk(b)?)?;
            self.lists(a.component_relations().collect(), b.component_relations().collect())?;
            self.lists(a.associate_relations().collect(), b.associate_relations().collect())
        };
        compared().map_err(|difference| format!("{a} > {difference}"))
    }

    fn lists(&mut self, a: Vec<Relation>, b: Vec<Relation>) -> Verdict {
        same("length of a list", a.len(), b.len())?;
        let mut ends =
            a.iter().zip(&b).flat_map(|(a, b)| [(Some(a.to), Some(b.to)), (a.link, b.link)]);
        ends.try_for_each(|ends| match ends {
            (Some(End::Object(a)), Some(End::Object(b))) => self.pair(a, b),
            (a, b) => same("an entry", a, b),
        })
    }

    /// Tries each partner for each object that nothing has led to yet.
    fn complete(self, a: &Transmittal, b: &Transmittal) -> Verdict {
        let unpaired = a.objects().filter(|object| !self.forward.contains_key(&object.handle()));
        // Objects with the longest lists go first, because they have the fewest possible matches.
        let entries = |o: &Object| o.component_relations().chain(o.associate_relations()).count();
        let Some(ours) = unpaired.max_by_key(entries) else {
            return self.external_aggregates(a, b);
        };
        let mut verdict = Err(format!("{ours} is lost"));
        for theirs in b.objects().filter(|object| object.class() == ours.class()) {
            if verdict.is_err() && !self.backward.contains_key(&theirs.handle()) {
                let mut attempt = self.clone();
                verdict = attempt.pair(ours, theirs).and_then(|()| attempt.complete(a, b));
            }
        }
        verdict
    }

    /// These have no order, so they are compared as sorted text once all objects are paired.
    fn external_aggregates(&self, a: &Transmittal, b: &Transmittal) -> Verdict {
        let list = |transmittal: &Transmittal, rename: &dyn Fn(Object) -> Handle| {
            let name = |end: End| end.object().map(rename).ok_or_else(|| end.to_string());
            let mut list = Vec::new();
            for object in transmittal.objects() {
                let external = object.aggregate_relations().filter(|r| r.to.object().is_none());
                list.extend(external.map(|r| (rename(object), name(r.to), r.link.map(name))));
            }
            list.sort();
            list
        };
        let ours = list(a, &|object| self.forward[&object.handle()]);
        same("external aggregates", ours, list(b, &|object| object.handle()))
    }
}
