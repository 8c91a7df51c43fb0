//! What the objects above a table say of it.

use rustc_hash::FxHashMap;

use crate::graph::{Handle, Object};
use crate::schema::Class;

/// Each part is the nearest of its kind, going up by first aggregates.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Setting<'a> {
    /// An Environment Root or Model.
    pub scope: Option<Object<'a>>,
    pub transformation: Option<Object<'a>>,
    /// A Time Constraints Data.
    pub time: Option<Object<'a>>,
}

/// Each object is read once, however many tables are below it.
#[derive(Default)]
pub(super) struct Settings<'a>(FxHashMap<Handle, Setting<'a>>);

impl<'a> Settings<'a> {
    pub fn of(&mut self, object: Object<'a>) -> Setting<'a> {
        let (mut path, mut next, mut setting) = (Vec::new(), Some(object), Setting::default());
        while let Some(object) = next {
            if let Some(&known) = self.0.get(&object.handle()) {
                setting = known;
                break;
            }
            // This entry ends a cycle.
            self.0.insert(object.handle(), setting);
            let above = object.aggregate_relations().next().filter(|_| !is_scope(object));
            path.push((object, above.and_then(|above| above.link_object())));
            next = above.and_then(|above| above.to.object());
        }
        for (object, link) in path.into_iter().rev() {
            let link = link.filter(|link| link.is_a(Class::TimeConstraintsData));
            setting = Setting {
                scope: is_scope(object).then_some(object).or(setting.scope),
                transformation: object.component(Class::Transformation).or(setting.transformation),
                time: object.component(Class::TimeConstraintsData).or(link).or(setting.time),
            };
            self.0.insert(object.handle(), setting);
        }
        setting
    }
}

fn is_scope(object: Object<'_>) -> bool {
    matches!(object.class(), Class::EnvironmentRoot | Class::Model)
}
