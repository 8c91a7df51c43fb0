//! The JSON form: a flat list of objects, one a line. `docs/json-form.md` describes it.

mod bulk;
mod error;
mod ids;
mod read;
#[cfg(test)]
mod schema;
mod value;
mod write;

pub(crate) use error::JsonError;
pub(crate) use read::read;
pub(crate) use value::ParsedValue;
pub(crate) use write::write;

/// The value of the `schema` key: the form's name and version.
const SCHEMA: &str = "sedris.transmittal/1";
