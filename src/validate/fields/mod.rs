//! Whether one object's fields hold values that the DRM allows.
//!
//! The rules of particular classes and types run first, since their messages are the most specific.
//! The schema's limits then check the values that are left, so a bad value is one fault however
//! many rules it breaks.

mod axis;
mod checker;
mod classes;
mod frame;
mod limits;
mod meaning;
mod metadata;
mod named;
#[cfg(test)]
mod tests;
mod walk;

use self::checker::Checker;
pub(crate) use self::meaning::bound_type;
pub(crate) use self::metadata::is_urn;
use crate::graph::{Object, Value};
use crate::schema::Class;

/// A field, or a part of one, that holds a value which the DRM does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FieldFault {
    /// Such as `rgb_data.red` or `keyword_array[2]`. Elements count from 0.
    pub path: String,
    /// The value, such as `1.5`, with control characters escaped.
    pub found: String,
    /// What belongs there, such as `a number from 0 to 1`.
    pub required: String,
    /// What to do, such as `set rgb_data.red to a number from 0 to 1`.
    pub mend: String,
    /// The id of the named constraint that the value also breaks.
    pub constraint: Option<&'static str>,
}

/// Reports each fault in an object's fields. Fields that could not be read have none.
#[inline]
pub(crate) fn check(object: Object, report: &mut dyn FnMut(FieldFault)) {
    if let Some(fields) = object.fields() {
        check_packed(object.class(), fields, Some(object), report);
    }
}

/// [`check`] for fields that need not be stored yet.
///
/// `within` is the object or its future aggregate, and leads to the frame that gives a Location's
/// angles their unit. Without a frame, any finite angle passes.
#[inline]
pub(crate) fn check_packed<'a>(
    class: Class,
    fields: Value<'a>,
    within: Option<Object<'a>>,
    report: &mut dyn FnMut(FieldFault),
) {
    if class.fields().members().is_empty()
        || class.is_a(Class::Location) && frame::is_valid_in_any_frame(fields)
    {
        return;
    }
    let mut checker = Checker::new(class, fields, report);
    if class.is_a(Class::Location) {
        frame::location(&mut checker, fields, within);
    } else {
        classes::check(&mut checker, fields);
        walk::check(&mut checker, fields);
    }
}
