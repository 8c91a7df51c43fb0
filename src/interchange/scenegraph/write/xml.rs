//! Elements as XML, and values as the engine reads them.

use std::fmt::Write;

use super::tree::Tree;
use crate::interchange::scenegraph::element::Element;

/// Deeper elements are indented no further, so that the file grows no faster than the tree.
const INDENTED: usize = 32;

pub(super) fn write(tree: &Tree) -> String {
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    // Each open element, with those of its children that are still to be written.
    let mut open = vec![(None, [0].iter())];
    while let Some((parent, children)) = open.last_mut() {
        let (parent, child) = (*parent, children.next());
        let indent = |depth: usize| "  ".repeat(depth.min(INDENTED));
        let Some(&child) = child else {
            open.pop();
            if let Some(name) = parent {
                out.extend([&indent(open.len() - 1), "</", name, ">\n"]);
            }
            continue;
        };
        if tree.removed.contains(&child) {
            continue;
        }
        let (element, children) = (&tree.elements[child], &tree.children[child]);
        out.extend([&indent(open.len() - 1), "<", &element.name]);
        for attribute in &element.attributes {
            // JSON is easier to read between apostrophes.
            let quote = if attribute.value.contains('"') { '\'' } else { '"' };
            let _ = write!(
                out,
                " {}={quote}{}{quote}",
                attribute.name,
                escaped(&attribute.value, quote)
            );
        }
        if children.is_empty() && element.text.is_empty() {
            out.push_str("/>\n");
        } else {
            out.extend([">", &escaped(&element.text, '<'), "\n"]);
            open.push((Some(element.name.as_str()), children.iter()));
        }
    }
    out
}

/// In ASCII, as the engine's files are. XML has no way to write most control characters.
fn escaped(text: &str, quote: char) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            ' '..='~' if character != quote => out.push(character),
            '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'.. => {
                let _ = write!(out, "&#{};", u32::from(character));
            }
            _ => out.push_str("&#65533;"),
        }
    }
    out
}

/// In the engine's single precision, parted by spaces.
pub(super) fn numbers(values: impl IntoIterator<Item = f64>) -> String {
    let number = |value: f64| match (value as f32).clamp(f32::MIN, f32::MAX) + 0.0 {
        value if value == 0.0 || (1e-5..1e9).contains(&value.abs()) => value.to_string(),
        value => format!("{value:e}"),
    };
    values.into_iter().map(number).collect::<Vec<_>>().join(" ")
}

/// For what places things, parted by spaces. Single precision would move a tile in map coordinates
/// by decimetres, so these keep all digits but the noise of arithmetic.
pub(super) fn exact(values: impl IntoIterator<Item = f64>) -> String {
    let number = |value: f64| match format!("{value:.12e}").parse::<f64>() {
        Ok(value) if (1e-5..1e15).contains(&value.abs()) => value.to_string(),
        _ => numbers([value]),
    };
    values.into_iter().map(number).collect::<Vec<_>>().join(" ")
}

impl Element {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// An attribute that is already there keeps its place.
    pub(super) fn set(&mut self, name: &str, value: impl Into<String>) {
        match self.attributes.iter_mut().find(|attribute| attribute.name == name) {
            Some(attribute) => attribute.value = value.into(),
            None => self.attributes.push((name.to_owned(), value.into()).into()),
        }
    }

    pub(super) fn unset(&mut self, names: &[&str]) {
        self.attributes.retain(|attribute| !names.contains(&attribute.name.as_str()));
    }
}

#[cfg(test)]
#[test]
fn text_stays_text() {
    assert_eq!(
        escaped("<a b='\"é'>&\n\0", '\''),
        "&lt;a b=&#39;\"&#233;&#39;&gt;&amp;&#10;&#65533;"
    );
    assert_eq!(numbers([-0.0, 0.1, 1e300, 2e-7]), "0 0.1 3.4028235e38 2e-7");
}
