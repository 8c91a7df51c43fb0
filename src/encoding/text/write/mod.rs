//! Prints the text form. The same content gives the same text, whatever its ids and names were.

mod bulk;
mod fields;
mod names;
mod outline;
mod page;
mod pairs;

#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::io::Write;

use rustc_hash::FxHashMap;

use self::names::{Nameless, Names};
use self::outline::{Fragment, Positions, walk};
use self::page::Page;
use self::pairs::Pairs;
use super::VERSION;
use crate::encoding::WriteError;
use crate::graph::{Canonical, End, Handle, Object, Plain, Transmittal};
use crate::schema::Class;

/// The labels that each published object has, in order.
type Labels<'a> = FxHashMap<Handle, Vec<&'a str>>;

/// Writes a transmittal as text. It does its own buffering.
pub(crate) fn write(transmittal: &Transmittal, out: &mut dyn Write) -> Result<(), WriteError> {
    if transmittal.root().is_none() {
        return Err(WriteError::Content("it has no Transmittal Root".into()));
    }
    let canonical = Canonical::new(transmittal);
    let tops: Vec<Object> =
        canonical.tops.iter().filter_map(|&top| transmittal.object(top)).collect();
    let positions = Positions::new(transmittal, &tops);
    let pairs = Pairs::new(transmittal, &positions);
    let mut labels = Labels::default();
    for (label, object) in transmittal.published() {
        labels.entry(object.handle()).or_default().push(label);
    }
    let names = name_the_referred(transmittal, &canonical, &tops, &positions, &pairs, &labels);

    let mut page = Page::new(out);
    page.show(format_args!("drm {VERSION}"));
    if let Some(urn) = transmittal.urn() {
        page.new_line()?;
        page.show(format_args!("urn {}", Plain::from(urn)));
    }
    walk(&canonical, &tops, &positions, &pairs, |fragment| {
        print(&mut page, fragment, &names, &labels)
    })?;
    Ok(page.finish()?)
}

/// Goes through the text once without printing it, since a name may be used before or after its
/// definition.
fn name_the_referred<'a>(
    transmittal: &'a Transmittal,
    canonical: &Canonical,
    tops: &[Object<'a>],
    positions: &Positions,
    pairs: &Pairs,
    labels: &Labels<'a>,
) -> Names {
    let mut referred = vec![false; transmittal.handle_count() as usize];
    let mut order = Vec::new();
    // Where in `order` the enclosing Model changes, and to what.
    let mut models = vec![(0, None)];
    let mut depth = 0_usize;
    let mut model_depth = None;
    let Ok(()) = walk(canonical, tops, positions, pairs, |fragment| {
        match fragment {
            Fragment::Reference(End::Object(object)) => referred[object.handle().index()] = true,
            Fragment::Head(object, _) => {
                if model_depth.take_if(|&mut model_depth| depth <= model_depth).is_some() {
                    models.push((order.len(), None));
                }
                if object.class() == Class::Model {
                    model_depth = Some(depth);
                    models.push((order.len(), Some(object)));
                }
                order.push(object.handle());
            }
            Fragment::Open => depth += 1,
            Fragment::Close => depth -= 1,
            _ => {}
        }
        Ok::<_, Infallible>(())
    });
    let order = order.into_iter().enumerate().filter(|(_, handle)| referred[handle.index()]);
    Names::new(order.filter_map(|(index, handle)| {
        Some(Nameless {
            object: transmittal.object(handle)?,
            label: labels.get(&handle).map(|labels| labels[0]),
            model: models[models.partition_point(|&(start, _)| start <= index) - 1].1,
        })
    }))
}

fn print(
    page: &mut Page,
    fragment: Fragment,
    names: &Names,
    labels: &Labels,
) -> Result<(), WriteError> {
    match fragment {
        Fragment::Top => {
            page.new_line()?;
            page.new_line()?;
        }
        Fragment::Item => page.new_line()?,
        Fragment::Literal(text) => page.push(text),
        Fragment::Reference(End::Object(object)) => {
            page.show(names.of(object).expect("whatever is referred to has a name"));
        }
        Fragment::Reference(End::External(external)) => {
            let [urn, label] = [&external.urn, &external.label].map(|text| Plain::from(&**text));
            page.show(format_args!("external({urn}, {label})"));
        }
        Fragment::Head(object, attribute) => {
            page.push(object.class().name());
            if let Some(name) = names.of(object) {
                page.show(format_args!(" {name}"));
            }
            for &label in labels.get(&object.handle()).into_iter().flatten() {
                page.push(" published ");
                if is_word(label) { page.push(label) } else { page.show(Plain::from(label)) }
            }
            fields::write(page, object, attribute)?;
        }
        Fragment::Open => page.open(" {"),
        Fragment::Bulk(owner) => {
            let unreadable = |error| WriteError::Content(format!("{owner}: {error}"));
            if let Some(bulk) = owner.bulk().map_err(unreadable)? {
                bulk::check(owner, &bulk).map_err(|cause| {
                    WriteError::Content(format!("the bulk data of {owner} {cause}"))
                })?;
                bulk::write(page, owner, &bulk)?;
            }
        }
        Fragment::Close => page.close_block()?,
    }
    Ok(())
}

fn is_word(label: &str) -> bool {
    label.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
