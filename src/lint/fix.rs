//! Repairs the faults that have only one right repair.

use std::fmt;
use std::path::PathBuf;

use glam::DVec3;

use super::rules::{concavity, needed_extent, summary_corrections};
use super::{Context, Options};
use crate::edit::{EditError, Editor, Fields};
use crate::graph::{Document, Edge, Fault, Handle, Object, Plain, ReferenceVector};
use crate::schema::{Class, Direction, Role};
use crate::validate::fields;
use crate::validate::relationships::admitting;

/// A restored link or a grown extent can call for further repairs, so the search is repeated. A few
/// rounds are enough in practice.
const ROUNDS: usize = 16;

/// One thing that [`fix`] changed. It prints as its rule and its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// The id of the rule that reported the fault.
    pub rule: &'static str,
    /// The object that was changed.
    pub object: Handle,
    /// A sentence that names the object and says what it is like now.
    pub message: String,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.rule, self.message)
    }
}

/// Why [`fix`] changed nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "{}: it was joined with the transmittals that it links to; open it without links to repair it",
    .0.display()
)]
pub struct FixError(PathBuf);

/// What is to be done, and the rule that calls for it.
struct Plan {
    rule: &'static str,
    object: Handle,
    action: Action,
    /// The end of a sentence about the object.
    done: String,
}

enum Action {
    Set(&'static str, Plain),
    /// Moves the Locations of a Spatial Extent.
    Corners([[f64; 3]; 2]),
    /// Lists this object as an associate.
    Associate(Handle, Edge),
}

/// Repairs the faults that the rules of `options` would report and that have only one right
/// repair: half links, vectors not of unit length, `CONCAVE` flags, Spatial Extents and the flags of
/// the Transmittal Summary. The rest stay for [`check`](super::check) to report. No file is changed.
///
/// ```
/// use sedris::lint::{self, Options};
///
/// // Take away one half of an association.
/// let text = std::fs::read_to_string("transmittals/minimal.drm")?.replace("{ <-> @", "{ -> @");
/// let mut document = sedris::OpenOptions::default().read(text.as_bytes(), "lamp.drm")?;
///
/// let repairs = lint::fix(&mut document, &Options::default())?;
/// assert_eq!(repairs[0].rule, "one-way-link");
/// assert_eq!(lint::check(&document, &Options::default()).iter().len(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If [`open_linked`](crate::open_linked) has joined the document with others.
pub fn fix(document: &mut Document, options: &Options) -> Result<Vec<Repair>, FixError> {
    if document.transmittal.links.is_joined {
        return Err(FixError(document.path().into()));
    }
    let applies =
        |id: &str| super::rules().any(|rule| rule.id == id && options.severity(rule).is_some());
    let mut done = if applies("one-way-link") { half_compositions(document) } else { Vec::new() };
    for _ in 0..ROUNDS {
        let context = Context::new(document, options.clone());
        let (transmittal, before) = (context.transmittal(), done.len());
        let reachable =
            transmittal.objects().filter(|object| context.reach().contains(object.handle()));
        let repairs = reachable.flat_map(|object| plans(object, &context));
        let repairs: Vec<_> = repairs.filter(|repair| applies(repair.rule)).collect();

        let mut editor = Editor::from(std::mem::take(&mut document.transmittal));
        for Plan { rule, object, action, done: what } in repairs {
            // A repair that the editor refuses leaves its fault to be reported.
            if action.apply(object, &mut editor).is_ok() {
                let message = editor.transmittal().object(object).map(|it| format!("{it} {what}"));
                done.extend(message.map(|message| Repair { rule, object, message }));
            }
        }
        document.transmittal = editor.abandon();
        if done.len() == before {
            break;
        }
    }
    document.note_faults();
    Ok(done)
}

fn plans<'a>(object: Object<'a>, context: &Context<'a>) -> Vec<Plan> {
    let repair = |rule, action, done| Plan { rule, object: object.handle(), action, done };
    let set = |rule, field, value: Plain| {
        let done = format!("now has the {field} {value}");
        repair(rule, Action::Set(field, value), done)
    };
    let mut repairs: Vec<_> = match object.class() {
        Class::ReferenceVector => Vec::from_iter(
            unit_vector(object).map(|unit| set("field-value", "unit_vector", unit.into())),
        ),
        Class::Polygon => Vec::from_iter(
            polygon_flags(object, context)
                .map(|flags| set("polygon-as-bounded-plane", "polygon_flags", flags)),
        ),
        Class::SpatialExtent => {
            Vec::from_iter(needed_extent(object, context).map(|corners @ [low, high]| {
                let done = format!("now runs from {} to {}", Plain::from(low), Plain::from(high));
                repair("spatial-extent", Action::Corners(corners), done)
            }))
        }
        Class::TransmittalSummary => {
            let corrections = summary_corrections(object, context).into_iter();
            corrections.map(|(field, value)| set("transmittal-summary", field, value)).collect()
        }
        _ => Vec::new(),
    };
    for from in object.referrers() {
        let is_two_way = admitting(from.class(), Role::Associate, object.class())
            .is_some_and(|it| it.direction == Direction::TwoWay);
        let ordered =
            admitting(object.class(), Role::Associate, from.class()).is_some_and(|it| it.ordered);
        // A new last Variable shifts no binding. In any other ordered list, its place is unknown.
        let has_place = !ordered || object.is_a(Class::InterfaceTemplate);
        if is_two_way
            && has_place
            && !object.lost_some(Role::Associate)
            && !context.associates(object, from)
        {
            let halves = from.list(Role::Associate).filter(|&(to, _)| to == object.handle());
            let action = halves.last().map(|(_, edge)| Action::Associate(from.handle(), edge));
            repairs.extend(action.map(|action| {
                repair("one-way-link", action, format!("now lists its associate {from}"))
            }));
        }
    }
    repairs
}

/// The direction of a vector that has one, but not unit length.
fn unit_vector(vector: Object<'_>) -> Option<[f64; 3]> {
    let mut is_faulty = false;
    fields::check(vector, &mut |fault| is_faulty |= fault.path.starts_with("unit_vector"));
    let stored = DVec3::from(ReferenceVector::new(vector).filter(|_| is_faulty)?.unit_vector());
    stored.try_normalize().map(Into::into)
}

/// A Polygon's flags with the right `CONCAVE`, if it has the wrong one.
fn polygon_flags<'a>(polygon: Object<'a>, context: &Context<'a>) -> Option<Plain> {
    let flags = polygon.field("polygon_flags")?;
    let is_concave = concavity(polygon, context)
        .filter(|&is_concave| is_concave != flags.contains("CONCAVE"))?;
    let Plain::List(mut labels) = flags.to_plain() else { return None };
    labels.retain(|label| *label != Plain::label("CONCAVE"));
    labels.extend(is_concave.then(|| Plain::label("CONCAVE")));
    Some(Plain::List(labels))
}

impl Action {
    fn apply(self, object: Handle, editor: &mut Editor) -> Result<(), EditError> {
        match self {
            Action::Set(field, value) => editor.set(object, Fields::new().with(field, value)),
            Action::Associate(other, edge) => {
                editor.unchecked().add_edge(object, other, edge);
                Ok(())
            }
            Action::Corners(corners) => move_corners(object, corners, editor),
        }
    }
}

fn move_corners(
    extent: Handle,
    corners: [[f64; 3]; 2],
    editor: &mut Editor,
) -> Result<(), EditError> {
    let object = editor.transmittal().object(extent).ok_or(EditError::NoObject(extent))?;
    let mut list: Vec<_> = object.list(Role::Component).collect();
    list.reverse();
    let is_location =
        |handle| object.transmittal().object(handle).is_some_and(|it| it.is_a(Class::Location));
    let places: Vec<_> = (0..list.len()).filter(|&place| is_location(list[place].0)).collect();
    // From the last, so that one Location that is both corners stays as the first.
    for (place, corner) in places.into_iter().zip(corners).rev() {
        let handle = list[place].0;
        let location = editor.transmittal().object(handle).ok_or(EditError::NoObject(handle))?;
        let (class, is_shared) =
            (location.class(), location.aggregate_relations().nth(1).is_some());
        let coordinate = corner[..if class.is_a(Class::Location3d) { 3 } else { 2 }].to_vec();
        let fields = Fields::new().with("coordinate", coordinate);
        if is_shared {
            // Moving it would move the Vertex or whatever else stands there.
            list[place].0 = editor.create(class, fields)?;
            let transmittal = editor.unchecked();
            transmittal.remove_edges(extent, |_, edge| !edge.is_association());
            list.iter()
                .for_each(|&(component, edge)| transmittal.add_edge(extent, component, edge));
        } else {
            editor.set(handle, fields)?;
        }
    }
    Ok(())
}

/// The graph has each link that its aggregate lists, so a writer adds the component's half. A link
/// that only the component lists is made if there is one way to do that, and dropped if the DRM
/// has no such link.
fn half_compositions(document: &mut Document) -> Vec<Repair> {
    let (mut editor, mut done) =
        (Editor::from(std::mem::take(&mut document.transmittal)), Vec::new());
    document.faults.retain(|fault| {
        let &Fault::OneWayLink { object, role, other, link } = fault else { return true };
        let transmittal = editor.transmittal();
        let (Some(lister), Some(listed)) = (transmittal.object(object), transmittal.object(other))
        else {
            return true;
        };
        let restored = (other, format!("{listed} now lists {lister} back"));
        let dropped = (object, format!("{lister} no longer lists {listed} as an aggregate"));
        // Among the members of a union, a new last one changes nothing for the others.
        let is_union = listed.is_a(Class::UnionOfGeometry) || listed.is_a(Class::UnionOfFeatures);
        let (object, message) =
            match (role, admitting(listed.class(), Role::Component, lister.class())) {
                (Role::Component, _) => restored,
                (_, None) => dropped,
                (_, Some(it))
                    if (is_union || !it.ordered) && editor.attach(other, object, link).is_ok() =>
                {
                    restored
                }
                _ => return true,
            };
        done.push(Repair { rule: "one-way-link", object, message });
        false
    });
    document.transmittal = editor.abandon();
    done
}
