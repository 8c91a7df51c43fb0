//! The attributes that one object states, itself or through Property Sets.

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::ATTRIBUTES;
use crate::graph::Object;
use crate::schema::{Class, ClassSet, Role};

/// Attributes in their stored order, the strongest source first: an object's own components, and
/// then each of its Property Sets.
#[derive(Default)]
pub(crate) struct Stated<'a> {
    /// Each with its source's rank, which is 0 for a component.
    attributes: SmallVec<[(Object<'a>, usize); 4]>,
    /// Whether a Property Set Index leads to no known set.
    pub lacks_a_set: bool,
}

impl<'a> Stated<'a> {
    /// `select` gives the Property Set of a Property Set Index.
    pub fn by(owner: Object<'a>, select: impl Fn(Object<'a>) -> Option<Object<'a>>) -> Self {
        let (mut stated, mut indices) = (Self::default(), SmallVec::<[_; 1]>::new());
        for component in owner.components_backward() {
            if is_attribute(component) {
                stated.attributes.push((component, 0));
            } else if component.class() == Class::PropertySetIndex {
                indices.push(component);
            }
        }
        stated.attributes.reverse();
        let allowed = owner.class().relationships(Role::Component);
        let is_legal = |it: Object<'_>| allowed.iter().any(|allowed| it.is_a(allowed.class));
        for (rank, index) in (1..).zip(indices.into_iter().rev()) {
            let set = select(index);
            stated.lacks_a_set |= set.is_none();
            let lent = set.into_iter().flat_map(Object::components);
            let lent = lent.filter(|&it| is_attribute(it) && is_legal(it));
            stated.attributes.extend(lent.map(|it| (it, rank)));
        }
        stated
    }

    pub fn is_empty(&self) -> bool {
        self.attributes.is_empty()
    }

    /// The attributes of a class that the strongest source with any gives.
    pub fn of_class(&self, class: Class) -> impl DoubleEndedIterator<Item = Object<'a>> + Clone {
        self.strongest(move |it| it.is_a(class))
    }

    /// Likewise, of any attributes that compete with each other.
    pub fn strongest(
        &self,
        competes: impl Fn(Object<'a>) -> bool + Copy,
    ) -> impl DoubleEndedIterator<Item = Object<'a>> + Clone {
        let rivals = self.attributes.iter().filter(move |&&(it, _)| competes(it));
        let best = rivals.clone().next().map(|&(_, rank)| rank);
        rivals.filter(move |&&(_, rank)| Some(rank) == best).map(|&(it, _)| it)
    }

    /// The attributes of a class that hold, if they come from a Property Set.
    pub fn borrowed(&self, class: Class) -> impl Iterator<Item = Object<'a>> {
        let is_own = self.attributes.iter().any(|&(it, rank)| rank == 0 && it.is_a(class));
        self.of_class(class).filter(move |_| !is_own)
    }

    /// What each source gives, the strongest first.
    pub(super) fn sources(&self) -> impl Iterator<Item = impl Iterator<Item = Object<'a>>> {
        self.attributes.chunk_by(|a, b| a.1 == b.1).map(|source| source.iter().map(|&(it, _)| it))
    }
}

#[inline]
fn is_attribute(object: Object<'_>) -> bool {
    static CLASSES: LazyLock<ClassSet> = LazyLock::new(|| {
        Class::all().filter(|class| ATTRIBUTES.iter().any(|&it| class.is_a(it))).collect()
    });
    CLASSES.contains(object.class())
}
