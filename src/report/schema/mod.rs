//! What the DRM says of one class, and the hierarchy of all.

mod fields;
mod search;
mod text;

use std::iter::successors;

use serde::Serialize;

use self::fields::Member;
pub(crate) use self::search::Search;
use crate::schema::{Class, Direction, Relationship, Role};

/// One class of the DRM, with everything that it inherits.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ClassReport {
    #[cfg_attr(test, schemars(extend("const" = "sedris.class/1")))]
    schema: &'static str,
    #[serde(flatten)]
    summary: Summary,
    /// The superclass first.
    ancestors: Vec<Class>,
    /// The direct ones.
    subclasses: Vec<Class>,
    /// In stored order, which has the inherited ones first.
    fields: Vec<Member>,
    /// Rules across its fields, in words.
    checks: Vec<String>,
    /// What it may be composed of.
    components: Vec<Related>,
    /// What it may be a component of.
    aggregates: Vec<Related>,
    associates: Vec<Related>,
    /// The names of the DRM's constraints on it.
    constraints: &'static [&'static str],
}

/// Every class of the DRM.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Hierarchy {
    #[cfg_attr(test, schemars(extend("const" = "sedris.classes/1")))]
    schema: &'static str,
    /// Each class is followed by its subclasses.
    classes: Vec<Summary>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Summary {
    class: Class,
    /// The number that stands for it in STF.
    code: u16,
    superclass: Option<Class>,
    /// Only its subclasses may have objects.
    r#abstract: bool,
    /// Its objects may qualify a relationship.
    link: bool,
    /// Its objects may be published under a label.
    publishable: bool,
}

/// A relationship that the DRM allows.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Related {
    /// Its subclasses serve too.
    class: Class,
    min: u32,
    /// Null if there is no limit.
    max: Option<u32>,
    ordered: bool,
    link_class: Option<Class>,
    /// `two-way`; `to` if only this class lists the other; `from` if only the other lists this.
    direction: &'static str,
}

impl ClassReport {
    pub fn new(class: Class) -> Self {
        let related = |role| class.relationships(role).iter().map(Related::new).collect();
        Self {
            schema: "sedris.class/1",
            summary: Summary::new(class),
            ancestors: ancestors(class).collect(),
            subclasses: Class::all().filter(|other| other.superclass() == Some(class)).collect(),
            fields: fields::members(class.fields()),
            checks: fields::checks(class.fields()),
            components: related(Role::Component),
            aggregates: related(Role::Aggregate),
            associates: related(Role::Associate),
            constraints: class.constraints(),
        }
    }
}

impl Hierarchy {
    pub fn new() -> Self {
        let mut classes: Vec<_> = Class::all().map(Summary::new).collect();
        classes.sort_by_cached_key(|&Summary { class, .. }| {
            let mut path: Vec<_> = ancestors(class).map(Class::name).collect();
            path.reverse();
            path.push(class.name());
            path
        });
        Self { schema: "sedris.classes/1", classes }
    }
}

impl Summary {
    fn new(class: Class) -> Self {
        Self {
            class,
            code: class as u16,
            superclass: class.superclass(),
            r#abstract: class.is_abstract(),
            link: class.is_link(),
            publishable: class.is_publishable(),
        }
    }
}

impl Related {
    fn new(&Relationship { class, min, max, ordered, link, direction }: &Relationship) -> Self {
        let direction = match direction {
            Direction::TwoWay => "two-way",
            Direction::To => "to",
            Direction::From => "from",
        };
        Self { class, min, max, ordered, link_class: link, direction }
    }
}

fn ancestors(class: Class) -> impl Iterator<Item = Class> {
    successors(class.superclass(), |class| class.superclass())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::json_schema::assert_published;

    #[test]
    fn json_schemas_are_published() {
        assert_published::<ClassReport>("class");
        assert_published::<Hierarchy>("classes");
    }
}
