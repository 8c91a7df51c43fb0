//! Classifications with the Property Values that qualify them.

use crate::graph::ClassificationData;
use crate::lint::rules::prelude::*;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct QualifiedClassification<'a> {
    code: i64,
    /// The packed meaning and value of each Property Value, sorted.
    values: Vec<[&'a [u8]; 2]>,
}

impl<'a> QualifiedClassification<'a> {
    /// That of a Classification Data, Conformal Behaviour or Reference Surface.
    pub fn of(object: Object<'a>) -> Option<Self> {
        let code = match ClassificationData::new(object) {
            Some(data) => data.tag().into(),
            None => object.integer("classification")?,
        };
        let packed =
            |it: Object<'a>| Some([it.field("meaning")?.packed(), it.field("value")?.packed()]);
        let mut values: Vec<_> =
            object.components_of(Class::PropertyValue).map(packed).collect::<Option<_>>()?;
        values.sort_unstable();
        object.has_all_components().then_some(Self { code, values })
    }

    /// Whether `object` has this classification, or is too damaged to tell.
    pub fn may_be_that_of(&self, object: Object<'a>) -> bool {
        Self::of(object).is_none_or(|other| other == *self)
    }
}
