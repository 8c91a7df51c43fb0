//! Chooses the associations that one `<->` states for both ends.
//!
//! A reader appends each implied end to its object's associates, in file order. So an object can
//! leave unstated only its last associates, and only those that are in that order.

use rustc_hash::FxHashMap;

use super::names::own_name;
use super::outline::Positions;
use crate::graph::{Handle, Object, Relation, Transmittal};
use crate::schema::Role;

/// How each associate is written, for the objects that have any.
pub(super) struct Pairs {
    /// Where an object's associates start in `forms`.
    starts: FxHashMap<Handle, usize>,
    forms: Vec<Form>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    OneWay,
    TwoWay,
    /// The other end's `<->` implies it.
    Implied,
}

/// One end of an association: the object that lists it, the object listed, and the link object.
type AssociationEnd = (Handle, Handle, Option<Handle>);

impl Pairs {
    pub fn new(transmittal: &Transmittal, positions: &Positions) -> Self {
        let mut listers: Vec<(u32, Object)> = transmittal
            .objects()
            .filter(|object| object.list(Role::Associate).next().is_some())
            .filter_map(|object| Some((positions.of(object.handle())?, object)))
            .collect();
        listers.sort_unstable_by_key(|&(position, _)| position);

        // Every entry in file order, and an index to find one by what it says.
        let mut starts = FxHashMap::default();
        let mut entries: Vec<AssociationEnd> = Vec::new();
        for &(_, lister) in &listers {
            let start = entries.len();
            starts.insert(lister.handle(), start);
            let list =
                lister.list(Role::Associate).filter(|&(to, _)| transmittal.end(to).is_some());
            entries.extend(list.map(|(to, edge)| (lister.handle(), to, edge.link())));
            entries[start..].reverse();
        }
        let mut index: Vec<(AssociationEnd, usize)> = entries.iter().copied().zip(0..).collect();
        index.sort_unstable();

        // The end that is left unstated must be referred to by name, so prefer one with a `name`
        // field.
        listers.sort_by_cached_key(|&(_, lister)| own_name(lister).is_none());
        let mut forms = vec![Form::OneWay; entries.len()];
        for (_, lister) in listers {
            let start = starts[&lister.handle()];
            let count = entries[start..].iter().take_while(|e| e.0 == lister.handle()).count();
            let mut before = usize::MAX;
            for at in (start..start + count).rev() {
                let (from, to, link) = entries[at];
                let mirror = (to, from, link);
                let earlier = &index[..index.partition_point(|&other| other < (mirror, before))];
                let Some(&(_, far)) = earlier.last().filter(|other| other.0 == mirror) else {
                    break;
                };
                if from == to || forms[at] != Form::OneWay || forms[far] != Form::OneWay {
                    break;
                }
                (forms[at], forms[far], before) = (Form::Implied, Form::TwoWay, far);
            }
        }
        Self { starts, forms }
    }

    /// The associates to write for an object, and whether each is written `<->`.
    pub fn stated<'a>(
        &self,
        object: Object<'a>,
    ) -> impl DoubleEndedIterator<Item = (Relation<'a>, bool)> {
        let forms = self.starts.get(&object.handle()).map_or(&[][..], |&at| &self.forms[at..]);
        let forms = forms.iter().copied().chain(std::iter::repeat(Form::OneWay));
        let stated =
            object.associate_relations().zip(forms).filter(|&(_, form)| form != Form::Implied);
        let stated: Vec<_> = stated.map(|(entry, form)| (entry, form == Form::TwoWay)).collect();
        stated.into_iter()
    }
}
