//! The hierarchy drawn for a person.

use std::borrow::Cow;
use std::io::{self, Write};

use super::walk::{Tie, Visit};
use super::{Line, Summary, Tree};
use crate::graph::Plain;
use crate::report::Report;
use crate::report::style::{ERROR, FAINT, HEADING};
use crate::wording::{Count, Grouped, Safe};

/// Deeper lines state their depth instead, or the output would grow with its square.
const MAX_INDENT: usize = 32;

/// Fields that take more bytes than this get a line each.
const INLINE_FIELDS: usize = 72;

impl Report for Tree<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        // What is drawn under each ancestor: a line if it has more siblings to come.
        let mut rails: Vec<&str> = Vec::new();
        for visit in self.nodes.walk() {
            let Visit { entry, has_children, .. } = visit;
            let indent = entry.indent as usize;
            if let Some(above) = indent.min(MAX_INDENT).checked_sub(1) {
                rails.truncate(above);
                let (branch, rail) =
                    if entry.last { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                let branch = if indent < MAX_INDENT { branch } else { "┊  " };
                write!(out, "{FAINT}{}{branch}{FAINT:#}", rails.concat())?;
                rails.push(if indent < MAX_INDENT { rail } else { branch });
            }
            if indent >= MAX_INDENT {
                write!(out, "[depth {}] ", entry.depth)?;
            }
            let line = self.nodes.describe(&visit);
            match entry.tie {
                Tie::Associate => write!(out, "→ ")?,
                Tie::Link => write!(out, "link: ")?,
                Tie::Start | Tie::Component => {}
            }
            write_heading(out, &line)?;

            let Some(Plain::Record(fields)) = &line.fields else {
                writeln!(out)?;
                continue;
            };
            let inline: Vec<_> =
                fields.iter().map(|(name, value)| format!("{name}: {value}")).collect();
            match inline.join(", ") {
                text if text.is_empty() => writeln!(out)?,
                text if text.len() <= INLINE_FIELDS => writeln!(out, "  {text}")?,
                _ => {
                    writeln!(out)?;
                    let rail = if has_children { "│    " } else { "     " };
                    write_fields(
                        out,
                        &format!("{FAINT}{}{rail}{FAINT:#}", rails.concat()),
                        fields,
                    )?;
                }
            }
        }
        writeln!(out)?;
        write_summary(out, &self.summary)
    }
}

/// An object's class, id, name and marks.
pub(super) fn write_heading(out: &mut dyn Write, line: &Line) -> io::Result<()> {
    if let Some(external) = &line.external {
        let (style, mark) =
            if line.unresolved { (ERROR, "unresolved") } else { (FAINT, "in another transmittal") };
        write!(out, "{} {style}({mark}){style:#}", Safe(external))?;
    }
    if let Some(id) = line.id {
        match line.class {
            Some(class) => write!(out, "{HEADING}{class}{HEADING:#} {FAINT}{id}{FAINT:#}")?,
            None if line.damaged => write!(out, "object {id}")?,
            None => write!(out, "object {id} {ERROR}(missing){ERROR:#}")?,
        }
    }
    if let (Some(name), None) = (&line.name, &line.fields) {
        write!(out, " {name}")?;
    }
    for label in line.labels {
        write!(out, " (published as {})", Plain::from(*label))?;
    }
    if line.damaged {
        write!(out, " {ERROR}(damaged){ERROR:#}")?;
    }
    if line.repeat {
        write!(out, " {FAINT}(shared){FAINT:#}")?;
    }
    if let Some(hidden) = line.hidden {
        write!(out, " {FAINT}(+{} below){FAINT:#}", Grouped(hidden))?;
    }
    Ok(())
}

/// A line for each, or several for a long record. It recurses only as deep as the schema's types.
pub(super) fn write_fields(
    out: &mut dyn Write,
    margin: &str,
    fields: &[(Cow<str>, Plain)],
) -> io::Result<()> {
    for (name, value) in fields {
        let text = value.to_string();
        let (arm, content) = match value {
            Plain::Tagged(label, content) => (format!(" {label}"), &**content),
            _ => (String::new(), value),
        };
        match content {
            Plain::Record(members) if text.len() > INLINE_FIELDS => {
                writeln!(out, "{margin}{name}:{arm}")?;
                write_fields(out, &format!("{margin}  "), members)?;
            }
            _ => writeln!(out, "{margin}{name}: {text}")?,
        }
    }
    Ok(())
}

pub(super) fn write_summary(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    write!(out, "{} shown", Count(summary.shown, "object"))?;
    if summary.hidden > 0 {
        write!(out, "; {} more hidden by --depth", Grouped(summary.hidden))?;
    }
    if summary.unreachable > 0 {
        write!(out, "; {} unreachable from the root", Grouped(summary.unreachable))?;
    }
    writeln!(out)
}
