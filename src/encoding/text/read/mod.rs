//! Reads the text form in one pass, straight into the graph, and reports many mistakes at once.

mod ahead;
mod assemble;
mod bulk;
mod error;
mod fields;
mod head;
mod items;
mod locate;
mod recover;
mod token;
mod value;
pub(super) mod written;

use std::path::Path;
use std::string::FromUtf8Error;
use std::sync::Arc;

use self::assemble::{Assembled, Assembly};
#[cfg(feature = "cli")]
pub(crate) use self::error::Diagnostic;
pub(crate) use self::error::TextError;
#[cfg(feature = "cli")]
pub(crate) use self::locate::locate;
use crate::graph::{Document, Source, Storage};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Reads `bytes`, which came from `path`.
pub(crate) fn read(path: &Path, bytes: Vec<u8>) -> Result<Document, TextError> {
    read_in_pieces(path, bytes, ahead::PIECE)
}

fn read_in_pieces(path: &Path, mut bytes: Vec<u8>, piece: usize) -> Result<Document, TextError> {
    let has_byte_order_mark = bytes.starts_with(BYTE_ORDER_MARK);
    if has_byte_order_mark {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    let text = String::from_utf8(bytes).map_err(not_utf8)?;
    let mut assembly = Assembly::new(&text);
    items::read(&text, piece, &mut assembly);
    match assembly.finish().map_err(|mistakes| mistakes.detach(&text)) {
        Ok(Assembled { transmittal, starts, faults }) => {
            let mut source = Source::new(text, starts);
            source.has_byte_order_mark = has_byte_order_mark;
            let storage = Storage::Text(Arc::new(source));
            Ok(Document { path: path.into(), transmittal, storage, faults })
        }
        Err(mistakes) => Err(TextError::new(&Source::new(text, Vec::new()), mistakes)),
    }
}

fn not_utf8(error: FromUtf8Error) -> TextError {
    let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
    let problem = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "this file is UTF-16; save it as UTF-8".into(),
        _ => format!("the byte {:#04x} is not UTF-8; save the file as UTF-8", bytes[at]),
    };
    let source = Source::new(String::from_utf8_lossy(bytes).into_owned(), Vec::new());
    TextError::new(&source, vec![(at..at + char::REPLACEMENT_CHARACTER.len_utf8(), problem)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_ahead_changes_nothing() {
        let outcome = |text: &str, piece| {
            let document = read_in_pieces(Path::new("a.drm"), text.into(), piece);
            let document = document.map_err(|error| format!("{error:?}"))?;
            let objects = document.transmittal.objects();
            let described = objects.map(|it| {
                let components = Vec::from_iter(it.components().map(|it| it.handle()));
                format!("{it} {:?} {components:?}", it.fields().map(|it| it.packed()))
            });
            Ok::<_, String>(Vec::from_iter(described))
        };
        let sound = "drm 1\nTransmittal Root(name: \"a; Vertex { b\") { # c; Polygon {
            Polygon
              ([CONCAVE]) { Vertex @v { LSR 3D Location(1,
              2, 3) }; @v; Vertex published \"é\" { lsr 3d location(4, 5, 6) } }
            [Translucency(0.5)] Polygon { -> @v }
        }";
        assert_eq!(outcome(sound, usize::MAX).unwrap().len(), 8);
        let damaged = sound
            .char_indices()
            .map(|(at, it)| [&sound[..at], &sound[at + it.len_utf8()..]].concat());
        for text in damaged.chain([sound.into()]) {
            let plain = outcome(&text, usize::MAX);
            for piece in [1, 17, 60, 150] {
                assert_eq!(outcome(&text, piece), plain, "{text}");
            }
        }
    }
}
