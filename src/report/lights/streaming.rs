//! Writes the entries of a report as they are found, so that they are never all held.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use serde::ser::{SerializeSeq, Serializer};

use crate::light::{Answer, Query};

impl<'l> Query<'l> {
    /// Encodes the answers on all cores, a few at a time, and writes them in order.
    pub(super) fn write_each(
        &self,
        out: &mut dyn Write,
        encode: impl Fn(Vec<Answer<'l>>, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        // Fresh buffers would each be grown, and then faulted in, anew.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let encoded = |answers| {
            let mut bytes = spare().pop().unwrap_or_default();
            encode(answers, &mut bytes).map(|()| bytes)
        };
        self.stream(encoded, |bytes| {
            let mut bytes = bytes?;
            out.write_all(&bytes)?;
            bytes.clear();
            spare().push(bytes);
            Ok(())
        })
    }

    /// Serialises one list of the entries that each answer gives, never holding them all.
    pub(super) fn serialize_each<S: Serializer, I: IntoIterator<Item: serde::Serialize + Send>>(
        &self,
        serializer: S,
        entries: impl Fn(Answer<'l>) -> I + Sync,
    ) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(None)?;
        self.stream(
            |answers| answers.into_iter().flat_map(&entries).collect::<Vec<_>>(),
            |entries| entries.iter().try_for_each(|entry| sequence.serialize_element(entry)),
        )?;
        sequence.end()
    }
}
