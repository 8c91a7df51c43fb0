//! Matching the names that people type.

use std::cmp::Reverse;
use std::fmt;

use crate::wording::Grouped;

/// Whether two names differ only in letter case, spaces, hyphens and underscores.
pub(crate) fn same(a: &str, b: &str) -> bool {
    a == b || letters(a).eq(letters(b))
}

/// Whether `part` is in `name`, by the same measure.
#[cfg(feature = "cli")]
pub(crate) fn contains(name: &str, part: &str) -> bool {
    String::from_iter(letters(name)).contains(&String::from_iter(letters(part)))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let significant = |c: &char| !c.is_whitespace() && !matches!(c, '_' | '-');
    name.chars().filter(significant).map(|c| c.to_ascii_lowercase())
}

/// The end of an error message that suggests a name; empty if none is close.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DidYouMean(pub Option<String>);

impl DidYouMean {
    /// The name that takes the fewest edits, or else the shortest that contains what was typed.
    pub fn among<S: AsRef<str>>(names: impl IntoIterator<Item = S>, typed: &str) -> Self {
        let typed: String = letters(typed).take(100).collect();
        let rated = names.into_iter().filter_map(|name| {
            let folded: String = letters(name.as_ref()).take(100).collect();
            let edits = strsim::osa_distance(&folded, &typed);
            let close = edits <= typed.len().max(3) / 3;
            let partial = typed.len() >= 3 && folded.contains(&typed);
            (close || partial).then_some((edits, name))
        });
        Self(rated.min_by_key(|(edits, _)| *edits).map(|(_, name)| name.as_ref().into()))
    }
}

impl fmt::Display for DidYouMean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|name| write!(f, "; did you mean {name:?}?"))
    }
}

/// The end of an error message that lists the valid names, or the nearest of very many, and then
/// suggests one.
#[derive(Clone, Debug)]
pub(crate) struct Choices {
    listed: Vec<&'static str>,
    count: usize,
    suggestion: DidYouMean,
}

impl Choices {
    /// The most names that are listed in full, and how many are listed of more.
    const ALL: usize = 40;
    const NEAREST: usize = 5;

    pub fn among(names: impl IntoIterator<Item = &'static str>, typed: &str) -> Self {
        let mut listed = Vec::from_iter(names);
        let (count, suggestion) = (listed.len(), DidYouMean::among(&listed, typed));
        if count > Self::ALL {
            // Shared pairs of letters find a name that has a word in common, as edits do not.
            let typed: String = letters(typed).take(100).collect();
            listed.sort_by_cached_key(|&name| {
                let likeness = strsim::sorensen_dice(&String::from_iter(letters(name)), &typed);
                (suggestion.0.as_deref() != Some(name), Reverse(likeness.to_bits()))
            });
            listed.truncate(Self::NEAREST);
        }
        Self { listed, count, suggestion }
    }
}

impl fmt::Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { listed, count, suggestion } = self;
        match listed.join(", ") {
            _ if listed.is_empty() => f.write_str(" (it has none)"),
            all if listed.len() == *count => write!(f, " (it has {all}){suggestion}"),
            some => write!(f, " (the nearest of {} are {some}){suggestion}", Grouped(*count)),
        }
    }
}
