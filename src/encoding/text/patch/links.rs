//! Rewrites the items of an object whose components or associates have changed.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::edits::Edits;
use super::written;
use crate::encoding::text::read::written::ItemKind;
use crate::graph::{Edge, Handle, Object, Source, Style, Transmittal};
use crate::schema::Role;

type Entry = (Handle, Edge);

/// An object's arrows in order, by their associate, their link object and whether they are `<->`.
type Arrows<'t> = FxHashMap<(Handle, Option<Handle>, bool), VecDeque<&'t str>>;

pub(super) struct Links<'t> {
    source: &'t Source,
    old: &'t Transmittal,
    arrows: FxHashMap<Handle, Arrows<'t>>,
    given_names: FxHashMap<Handle, String>,
    /// Objects that were defined in an item that now holds another: that item, and its new text.
    displaced: Vec<(Handle, &'t str, String)>,
}

impl<'t> Links<'t> {
    pub fn new(source: &'t Source, old: &'t Transmittal) -> Self {
        let (arrows, given_names, displaced) = Default::default();
        Self { source, old, arrows, given_names, displaced }
    }

    pub fn patch(&mut self, edits: &mut Edits, old: Object<'t>, new: Object) -> Option<()> {
        if !old.list(Role::Component).eq(new.list(Role::Component)) {
            self.components(edits, old, new)?;
        }
        if !old.list(Role::Associate).eq(new.list(Role::Associate)) {
            self.associates(edits, old, &list(new, Role::Associate))?;
        }
        Some(())
    }

    /// Moves each displaced definition to an item that refers to it, once all else is done.
    pub fn move_definitions(self, edits: &mut Edits, new: &Transmittal) -> Option<()> {
        for (handle, place, successor) in &self.displaced {
            let definition = edits.cut(place, successor)?;
            let reference = new.object(*handle)?.aggregates().find_map(|aggregate| {
                let items = self.component_items(self.old.object(aggregate.handle())?)?;
                let mut items = items.into_iter().zip(list(aggregate, Role::Component));
                items.find(|(item, (to, _))| to == handle && item.starts_with('@'))
            });
            match reference {
                Some((item, _)) => edits.replace(item, &definition),
                None => edits.append_to_file(&definition),
            }
        }
        Some(())
    }

    fn components(&mut self, edits: &mut Edits, old: Object, new: Object) -> Option<()> {
        let pairs = list(old, Role::Component).into_iter().zip(list(new, Role::Component));
        for (item, ((was, _), (is, _))) in self.component_items(old)?.into_iter().zip(pairs) {
            if was != is {
                let successor = head(new.transmittal().object(is)?);
                if item.starts_with('@') {
                    edits.replace(item, &successor);
                } else {
                    self.displaced.push((was, item, successor));
                }
            }
        }
        Some(())
    }

    fn component_items(&self, object: Object) -> Option<Vec<&'t str>> {
        let items = written(self.source, object)?.items()?.into_iter();
        let components = items.filter_map(|item| match item.kind {
            ItemKind::Component(text) => Some(text),
            _ => None,
        });
        Some(components.collect())
    }

    /// An object's associates are those that it states, and then those whose `<->` implies it, in
    /// the order of the file. So an added one may make it necessary to state the implied ones.
    fn associates(&mut self, edits: &mut Edits, object: Object<'t>, new: &[Entry]) -> Option<()> {
        let written = written(self.source, object)?;
        let items = written.items()?;
        let is_associate = |kind: &ItemKind| matches!(kind, ItemKind::Associate(_));
        let stated = items.iter().filter(|item| is_associate(&item.kind)).count();
        let (implied, unstated) =
            (object.list(Role::Associate).count() - stated, new.get(stated..)?);
        let arrows = unstated.iter().enumerate().map(|(index, &(other, edge))| {
            self.arrows(other)?
                .get_mut(&(object.handle(), edge.link(), index < implied))?
                .pop_front()
        });
        let arrows: Vec<&str> = arrows.collect::<Option<_>>()?;

        let has_name = |&(other, edge): &Entry| edge.link().is_none() && self.name(other).is_some();
        let to_state = if implied == 0 && unstated.iter().all(has_name) {
            unstated.len()
        } else {
            let is_out_of_order = |pair: &[&str]| pair[0].as_ptr() > pair[1].as_ptr();
            arrows.windows(2).rposition(is_out_of_order).map_or(0, |last| last + 1)
        };
        let mut added = Vec::new();
        for (index, (&(other, edge), arrow)) in unstated.iter().zip(arrows).enumerate() {
            edits.replace(arrow, if index < to_state { "->" } else { "<->" });
            if index < to_state {
                let link = match edge.link() {
                    Some(link) => format!("[{}] ", self.reference(edits, link)?),
                    None => String::new(),
                };
                added.push(format!("{link}-> {}", self.reference(edits, other)?));
            }
        }
        let last = items.iter().rfind(|item| is_associate(&item.kind)).or(items.last());
        match (last, written.body()) {
            _ if added.is_empty() => {}
            (Some(last), _) => edits.append(last.whole, ";", &added),
            (None, Some(body)) => {
                edits.insert_after(&body[..1], &format!(" {} ", added.join("; ")))
            }
            (None, None) => {
                edits.insert_after(written.head, &format!(" {{ {} }}", added.join("; ")))
            }
        }
        Some(())
    }

    fn arrows(&mut self, lister: Handle) -> Option<&mut Arrows<'t>> {
        if !self.arrows.contains_key(&lister) {
            let (object, mut arrows) = (self.old.object(lister)?, Arrows::default());
            let mut entries = list(object, Role::Associate).into_iter();
            for item in written(self.source, object)?.items()? {
                if let ItemKind::Associate(arrow) = item.kind {
                    let (to, edge) = entries.next()?;
                    arrows.entry((to, edge.link(), arrow == "<->")).or_default().push_back(arrow);
                }
            }
            self.arrows.insert(lister, arrows);
        }
        self.arrows.get_mut(&lister)
    }

    fn name(&self, object: Handle) -> Option<&'t str> {
        written(self.source, self.old.object(object)?)?.name
    }

    /// How to refer to an object. One that has no name is given one.
    fn reference(&mut self, edits: &mut Edits, handle: Handle) -> Option<String> {
        if let Some(name) = self.name(handle).or(self.given_names.get(&handle).map(|it| &**it)) {
            return Some(format!("@{name}"));
        }
        let object = self.old.object(handle)?;
        let class = object.class().name().to_lowercase().replace(' ', "_");
        let mut name = format!("{class}-{}", object.id());
        while self.old.find(&name).is_some() {
            name.push('_');
        }
        edits.insert_after(written(self.source, object)?.class, &format!(" @{name}"));
        Some(format!("@{}", self.given_names.entry(handle).or_insert(name)))
    }
}

fn list(object: Object, role: Role) -> Vec<Entry> {
    let mut list: Vec<_> = object.list(role).collect();
    list.reverse();
    list
}

/// A new object on one line.
fn head(object: Object) -> String {
    let fields = object.styled_fields(Style { attribute: None, terse: true });
    let fields: Vec<_> = fields.map(|(field, value)| format!("{}: {value}", field.name)).collect();
    format!("{}({})", object.class().name(), fields.join(", "))
}
