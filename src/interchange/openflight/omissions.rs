//! What a transmittal lacks of a database.

use std::collections::BTreeMap;

use super::files::Files;
use crate::graph::{Loss, Treatment};
use crate::wording::Grouped;

/// What was left out of records that were carried, or changed in them.
#[derive(Default)]
pub(super) struct Omissions(BTreeMap<(&'static str, Treatment, &'static str), usize>);

impl Omissions {
    /// `what` is in the plural, since a count follows it.
    pub fn dropped(&mut self, kind: &'static str, what: &'static str, applies: bool) {
        self.add(kind, Treatment::Dropped, what, applies);
    }

    pub fn approximated(&mut self, kind: &'static str, what: &'static str, applies: bool) {
        self.add(kind, Treatment::Approximated, what, applies);
    }

    fn add(&mut self, kind: &'static str, treatment: Treatment, what: &'static str, applies: bool) {
        if applies {
            *self.0.entry((kind, treatment, what)).or_default() += 1;
        }
    }

    /// These, and every record that nothing has asked for.
    pub fn losses(self, files: &Files) -> impl Iterator<Item = Loss> + use<> {
        let mut records = BTreeMap::<_, usize>::new();
        files
            .all()
            .flat_map(|it| it.left_over())
            .for_each(|it| *records.entry(it).or_default() += 1);
        let records = records.into_iter().map(|(opcode, count)| {
            ("record", Treatment::Dropped, format!("{opcode} records that were not carried"), count)
        });
        let parts =
            self.0.into_iter().map(|((kind, how, what), count)| (kind, how, what.into(), count));
        parts.chain(records).map(|(kind, treatment, what, count)| {
            Loss::new(kind, treatment, None, format!("{what}: {}", Grouped(count)))
        })
    }
}
