//! Brings a text up to date with its repaired transmittal, and keeps every other byte of it.
//!
//! It finds what differs between the two graphs, so it need not know the repairs. It can write new
//! field values, added associates, and a new object in the place of a component.

mod edits;
mod fields;
mod links;

use std::path::Path;

use self::edits::Edits;
use super::read::written::Written;
use crate::graph::{Object, Source, Transmittal};

/// The file that `source` was, changed to hold `new`, whose handles are those of its objects.
/// `None` if that cannot be done. The result is read back, so it is never wrong.
pub(crate) fn patch(source: &Source, new: &Transmittal) -> Option<Vec<u8>> {
    let read = |text: &str| super::read(Path::new(""), text.into()).ok().map(|it| it.transmittal);
    let (old, mut edits) = (read(&source.text)?, Edits::new(&source.text));
    let mut links = links::Links::new(source, &old);
    for before in old.objects() {
        let after = new.object(before.handle())?;
        if before.fields()?.packed() != after.fields()?.packed() {
            fields::patch(&mut edits, &written(source, before)?, before, after)?;
        }
        links.patch(&mut edits, before, after)?;
    }
    links.move_definitions(&mut edits, new)?;
    drop(old);

    let text = edits.finish()?;
    let mark = if source.has_byte_order_mark { "\u{feff}" } else { "" };
    (canonical(&read(&text)?)? == canonical(new)?).then(|| [mark, &text].concat().into_bytes())
}

fn written<'t>(source: &'t Source, object: Object) -> Option<Written<'t>> {
    Written::new(source.of(object.handle())?)
}

fn canonical(transmittal: &Transmittal) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    super::write(transmittal, &mut text).ok().map(|()| text)
}
