//! The hierarchy in Graphviz's DOT language, where each object is one box however many list it.

use std::io::{self, Write};

use anstream::adapter::strip_str;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::walk::{Entry, Tie, Visit};
use super::{Tree, text};
use crate::graph::{Handle, Plain};
use crate::schema::Role;
use crate::wording::{Safe, cut_short};

/// The most characters on a line of a box. An Axis may have thousands of values.
const LINE_LENGTH: usize = 100;

/// Edges are compositions unless they say otherwise, since nearly all are.
const PREAMBLE: &str = r#"digraph sedris {
  graph [rankdir=LR, ordering=out, nodesep=0.15, fontname="Helvetica", fontsize=10]
  node [shape=box, height=0.3, fontname="Helvetica", fontsize=10]
  edge [dir=both, arrowtail=onormal, arrowsize=0.8]
"#;
const ASSOCIATION: &str = "style=dashed, color=royalblue";
const NAMED_ONLY: &str = ", color=gray60, fontcolor=gray40";

impl Tree<'_> {
    pub fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(PREAMBLE.as_bytes())?;
        let (start, mut junctions) = (self.nodes.start, 0..);
        let mut is_drawn = vec![false; start.transmittal().handle_count() as usize];
        // These wait for the end, since the walk may yet show them in full.
        let mut named = IndexMap::new();
        // Aggregates of the start that the walk came to, and whose edges it has therefore drawn.
        let mut in_cycle = FxHashSet::default();

        for visit in self.nodes.walk() {
            let Entry { handle, parent, tie, link, .. } = visit.entry;
            if tie == Tie::Associate {
                named.entry(handle).or_insert(visit);
            } else if !visit.repeat && !std::mem::replace(&mut is_drawn[handle.index()], true) {
                let style = match tie {
                    Tie::Start => ", penwidth=2",
                    Tie::Link => ", style=rounded",
                    _ => "",
                };
                self.write_box(out, &visit, style)?;
            }
            if let (Some(parent), Tie::Component | Tie::Associate) = (parent, tie) {
                write_edge(out, [parent, handle], tie, link.zip(junctions.next()))?;
                in_cycle
                    .extend((tie == Tie::Component && handle == start.handle()).then_some(parent));
            }
        }

        // A light's aggregates are its scope, so the start's links are drawn upwards too.
        for (aggregate, edge) in start.list(Role::Aggregate).collect::<Vec<_>>().into_iter().rev() {
            if in_cycle.contains(&aggregate) {
                continue;
            }
            let link = edge.link();
            write_edge(
                out,
                [aggregate, start.handle()],
                Tie::Component,
                link.zip(junctions.next()),
            )?;
            named.extend([aggregate].into_iter().chain(link).map(|it| (it, Visit::naming(it))));
        }
        for visit in named.values().filter(|visit| !is_drawn[visit.entry.handle.index()]) {
            self.write_box(out, visit, NAMED_ONLY)?;
        }

        let summary = label(|out| text::write_summary(out, &self.summary))?;
        writeln!(out, "  label=\"{summary}\"\n}}")
    }

    fn write_box(&self, out: &mut dyn Write, visit: &Visit, style: &str) -> io::Result<()> {
        let description = self.nodes.describe(visit);
        let label = label(|out| {
            text::write_heading(out, &description)?;
            writeln!(out)?;
            match &description.fields {
                Some(Plain::Record(fields)) => text::write_fields(out, "  ", fields),
                _ => Ok(()),
            }
        })?;
        writeln!(out, "  n{} [label=\"{label}\"{style}]", visit.entry.handle.index())
    }
}

/// An edge cannot end on an edge, so one with a link object passes through a numbered junction.
fn write_edge(
    out: &mut dyn Write,
    ends: [Handle; 2],
    tie: Tie,
    link: Option<(Handle, usize)>,
) -> io::Result<()> {
    let ([from, to], is_association) = (ends.map(Handle::index), tie == Tie::Associate);
    let Some((link, junction)) = link else {
        return match is_association {
            true => writeln!(out, "  n{from} -> n{to} [dir=forward, {ASSOCIATION}]"),
            false => writeln!(out, "  n{from} -> n{to}"),
        };
    };
    writeln!(out, "  j{junction} [shape=point, height=0.06]")?;
    if is_association {
        writeln!(out, "  n{from} -> j{junction} [dir=none, {ASSOCIATION}]")?;
        writeln!(out, "  j{junction} -> n{to} [dir=forward, {ASSOCIATION}]")?;
    } else {
        writeln!(out, "  n{from} -> j{junction} [dir=back]")?;
        writeln!(out, "  j{junction} -> n{to} [dir=forward]")?;
    }
    writeln!(out, "  j{junction} -> n{} [dir=none, style=dotted]", link.index())
}

/// The lines of the text format as the inside of a quoted label, flush left.
fn label(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut styled = Vec::new();
    write(&mut styled)?;
    let plain = strip_str(&String::from_utf8_lossy(&styled)).to_string();
    // Graphviz expands both backslash escapes, such as `\N`, and HTML entities.
    let escaped = |line| {
        let line = cut_short(Safe(line), LINE_LENGTH);
        line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;") + r"\l"
    };
    Ok(plain.lines().map(escaped).collect())
}
