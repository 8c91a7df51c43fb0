//! Turns a bad value into a [`FieldFault`], and remembers which values have been judged.

use std::fmt::{Display, Write};
use std::ops::Range;

use smallvec::SmallVec;

use super::{FieldFault, named};
use crate::graph::Value;
use crate::schema::Class;
use crate::wording::cut_short;

/// How many characters of a value a fault quotes.
const QUOTED: usize = 100;

pub(super) struct Checker<'a, 'r> {
    pub class: Class,
    fields: Value<'a>,
    /// The bytes of the values that have a fault or need no more checks.
    settled: SmallVec<[Range<*const u8>; 2]>,
    report: &'r mut dyn FnMut(FieldFault),
}

/// What a bad value ought to be.
pub(super) struct Requirement {
    required: String,
    found: Option<String>,
    mend: Option<String>,
    constraint: Option<&'static str>,
}

/// `required` completes "set the field to".
pub(super) fn need(required: impl Display) -> Requirement {
    Requirement { required: required.to_string(), found: None, mend: None, constraint: None }
}

impl Requirement {
    /// Describes the bad value in these words instead of quoting it.
    pub fn found(self, found: impl Display) -> Self {
        Self { found: Some(found.to_string()), ..self }
    }

    /// Replaces the default advice, which is to set the field to what is required.
    pub fn mend(self, mend: impl Display) -> Self {
        Self { mend: Some(mend.to_string()), ..self }
    }

    pub fn under(self, constraint: impl Into<Option<&'static str>>) -> Self {
        Self { constraint: constraint.into(), ..self }
    }
}

impl<'a, 'r> Checker<'a, 'r> {
    pub fn new(class: Class, fields: Value<'a>, report: &'r mut dyn FnMut(FieldFault)) -> Self {
        Self { class, fields, settled: SmallVec::new(), report }
    }

    /// Reports a bad value, unless part of it has already been reported or exempted.
    #[cold]
    pub fn fault(&mut self, value: Value, need: Requirement) {
        if self.is_settled(value) {
            return;
        }
        self.settle(value);
        let path = path(self.fields, value);
        (self.report)(FieldFault {
            found: need.found.unwrap_or_else(|| quote(value)),
            mend: need.mend.unwrap_or_else(|| format!("set {path} to {}", need.required)),
            constraint: need.constraint.or_else(|| named::of_field(self.class, &path, value)),
            required: need.required,
            path,
        });
    }

    /// Exempts a value from the checks that follow.
    pub fn settle(&mut self, value: Value) {
        self.settled.push(span(value));
    }

    /// Whether any part of the value is settled.
    pub fn is_settled(&self, value: Value) -> bool {
        self.settled.iter().any(|settled| {
            let span = span(value);
            span.start < settled.end && settled.start < span.end
        })
    }

    /// Checks elements up to the first bad one, so that an array draws one fault.
    pub fn each<'v>(&mut self, array: Value<'v>, mut check: impl FnMut(&mut Self, Value<'v>)) {
        let before = self.settled.len();
        for element in array.elements() {
            check(self, element);
            if self.settled.len() > before {
                return self.settle(array);
            }
        }
    }
}

/// The value as people write it, cut short if it is long.
pub(super) fn quote(value: Value) -> String {
    cut_short(value, QUOTED)
}

/// Such as `A, B or C`.
pub(super) fn either(labels: &[&str]) -> String {
    match labels {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => labels.concat(),
    }
}

fn span(value: Value) -> Range<*const u8> {
    value.packed().as_ptr_range()
}

/// The path from `outer` to `target`. It is found by address after a fault, so that checking valid
/// values builds no paths.
fn path(mut outer: Value, target: Value) -> String {
    let start = span(target).start;
    let holds = |value: &Value| span(*value).contains(&start);
    let mut path = String::new();
    while !(std::ptr::eq(outer.ty(), target.ty()) && span(outer).start == start) {
        let member = outer.arm().map(|(arm, value)| (arm.name, value));
        if let Some((name, value)) = member.into_iter().chain(outer.members()).find(|m| holds(&m.1))
        {
            path.extend([if path.is_empty() { "" } else { "." }, name]);
            outer = value;
        } else if let Some((index, value)) = outer.elements().enumerate().find(|e| holds(&e.1)) {
            _ = write!(path, "[{index}]");
            outer = value;
        } else {
            break;
        }
    }
    path
}
