//! Lays out an object's fields: on one line if they fit, or else one to a line.

use std::borrow::Cow;
use std::fmt;
use std::io;

use super::page::Page;
use crate::graph::{Object, Plain, Style};
use crate::schema::Class;

type Member = (Cow<'static, str>, Plain);

/// Writes the fields that are not at their defaults, in parentheses. For a link object, `attribute`
/// is the EDCS attribute that gives its enumerants their labels.
pub(super) fn write(page: &mut Page, object: Object, attribute: Option<i32>) -> io::Result<()> {
    let class = object.class();
    let fields = object.styled_fields(Style { attribute, terse: true });
    let members: Vec<Member> = fields.map(|(field, value)| (field.name.into(), value)).collect();
    let is_sole = || class.fields().members().iter().filter(|field| !field.derived).count() == 1;
    let fits = match &members[..] {
        [] => true,
        [(_, Plain::List(elements))] if let Some(width) = matrix_width(class) => {
            page.open("(");
            rows(page, elements.chunks(width))?;
            return page.close(")");
        }
        [(_, sole)]
            if is_sole()
                && let Some(values) = unnamed(sole) =>
        {
            page.show_if_it_fits(format_args!("({})", Commas(values)), " {".len())
        }
        _ => false,
    };
    if fits { Ok(()) } else { value(page, &Plain::Record(members)) }
}

fn matrix_width(class: Class) -> Option<usize> {
    match class {
        Class::Local4x4 => Some(4),
        Class::World3x3 => Some(3),
        _ => None,
    }
}

/// The values to print for a class's only field, unless it is clearer with its name.
fn unnamed(sole: &Plain) -> Option<&[Plain]> {
    match sole {
        Plain::Boolean(_) | Plain::Record(_) => None,
        Plain::List(elements) if elements.len() > 1 && elements.iter().all(is_number) => {
            Some(elements)
        }
        _ => Some(std::slice::from_ref(sole)),
    }
}

fn is_number(value: &Plain) -> bool {
    matches!(value, Plain::Integer(_) | Plain::Real(_))
}

/// This recurses only as deep as the schema's types nest.
fn value(page: &mut Page, plain: &Plain) -> io::Result<()> {
    if page.show_if_it_fits(plain, " {".len()) {
        return Ok(());
    }
    match plain {
        Plain::Record(members) => {
            page.open("(");
            for (name, member) in members {
                page.new_line()?;
                page.show(format_args!("{name}: "));
                value(page, member)?;
                page.push(",");
            }
            page.close(")")
        }
        Plain::List(elements) if elements.iter().all(is_number) => {
            page.open("[");
            rows(page, elements.chunks(4))?;
            page.close("]")
        }
        Plain::List(elements) => {
            page.open("[");
            for element in elements {
                page.new_line()?;
                value(page, element)?;
                page.push(",");
            }
            page.close("]")
        }
        Plain::Tagged(label, arm) if matches!(**arm, Plain::Record(_)) => {
            page.push(label);
            value(page, arm)
        }
        Plain::Tagged(label, arm) => {
            page.show(format_args!("{label}("));
            value(page, arm)?;
            page.push(")");
            Ok(())
        }
        _ => {
            page.show(plain);
            Ok(())
        }
    }
}

/// Writes each row on a line of its own.
pub(super) fn rows<T: fmt::Display>(
    page: &mut Page,
    rows: impl IntoIterator<Item = impl AsRef<[T]>>,
) -> io::Result<()> {
    for row in rows {
        page.new_line()?;
        page.show(format_args!("{},", Commas(row.as_ref())));
    }
    Ok(())
}

/// Values with commas between them.
pub(super) struct Commas<'v, T>(pub &'v [T]);

impl<T: fmt::Display> fmt::Display for Commas<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, value) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            value.fmt(f)?;
        }
        Ok(())
    }
}
