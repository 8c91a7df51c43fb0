//! Why a file is no transmittal in the JSON form.

use std::io;

use serde_json::error::Category;

use super::SCHEMA;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JsonError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}, column {column}: {cause}")]
    At { line: usize, column: usize, cause: String },
    /// What shows only when every object has been read.
    #[error("{place}: {cause}")]
    Inconsistent { place: String, cause: String },
    #[error("it is saved as UTF-16; save it as UTF-8")]
    Utf16,
    #[error(
        "this is {0:?}, and only {SCHEMA:?} can be read; use the release of sedris that wrote it"
    )]
    Version(String),
    #[error(
        "this is a report ({0:?}), not a transmittal; `sedris convert` writes a transmittal as JSON"
    )]
    Report(String),
    #[error(
        "this is a glTF scene, not a transmittal; `sedris convert` writes a transmittal as JSON"
    )]
    Gltf,
    #[error(
        "this is JSON, but not a transmittal, which is an object with \"schema\": {SCHEMA:?}; \
         `sedris convert` writes one"
    )]
    Foreign,
}

impl JsonError {
    /// What is wrong with a file whose `schema` key has this value, if anything.
    pub(super) fn of_schema(schema: &str) -> Option<Self> {
        Some(match schema.split_once('/') {
            _ if schema == SCHEMA => return None,
            Some(("sedris.transmittal", _)) => Self::Version(schema.into()),
            Some((name, _)) if name.starts_with("sedris.") => Self::Report(schema.into()),
            _ => Self::Foreign,
        })
    }
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
        let cause = match error.classify() {
            Category::Io => return Self::Io(error.into()),
            Category::Eof => "the file ends too soon; write or copy it again".into(),
            Category::Syntax => format!("this is not valid JSON: {cause}"),
            // Messages say "key" for serde's "field", which here means a DRM field.
            Category::Data => match cause.split_once(" field ") {
                Some(("duplicate", key)) => format!("the key {key} is given twice; keep one"),
                Some(("missing", key)) => format!("the key {key} is missing; add it"),
                Some(("unknown", rest)) => format!("unknown key {rest}"),
                _ => cause.into(),
            },
        };
        // serde quotes keys unescaped, so control characters could reach the terminal.
        Self::At { line, column, cause: cause.replace(char::is_control, "\u{fffd}") }
    }
}
