//! Which classes each page of handles has. Nearly all objects are Vertices and their parts, and a
//! search for any other class passes over those a page at a time.

use super::{Handle, Object, Transmittal};
use crate::schema::{Class, ClassSet};

const PAGE: u32 = 256;

#[derive(Clone)]
pub(super) struct Census {
    pages: Vec<ClassSet>,
    whole: ClassSet,
}

impl Transmittal {
    /// The classes that it has objects of.
    pub(crate) fn classes(&self) -> ClassSet {
        self.census().whole
    }

    /// The objects of a class and its subclasses, in stored order.
    pub(crate) fn objects_of(&self, class: Class) -> impl Iterator<Item = Object<'_>> {
        self.objects_where(move |other| other.is_a(class))
    }

    /// The objects whose class is `wanted`, in stored order.
    pub(crate) fn objects_where<F: Fn(Class) -> bool>(
        &self,
        wanted: F,
    ) -> impl Iterator<Item = Object<'_>> + use<'_, F> {
        let wanted: ClassSet = self.classes().iter().filter(|&class| wanted(class)).collect();
        let pages = (0..).zip(&self.census().pages).filter(move |(_, page)| page.meets(&wanted));
        let objects = pages.flat_map(|(page, _)| self.page(page));
        objects.filter(move |object| wanted.contains(object.class()))
    }

    /// It is made without rayon: a thread that waited for rayon here could pick up a task that asks
    /// for the census too, and deadlock.
    fn census(&self) -> &Census {
        self.census.get_or_init(|| {
            let classes = |page| self.page(page).map(Object::class).collect();
            let pages: Vec<_> = (0..self.handle_count().div_ceil(PAGE)).map(classes).collect();
            let whole = pages.iter().fold(ClassSet::default(), ClassSet::union);
            Census { pages, whole }
        })
    }

    fn page(&self, page: u32) -> impl Iterator<Item = Object<'_>> {
        (page * PAGE..(page + 1) * PAGE).filter_map(|index| self.object(Handle(index)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::graph::sketch::Sketch;
    use crate::schema::Class;

    #[test]
    fn a_search_by_class_follows_changes() {
        let (mut sketch, _) = Sketch::new();
        let mut points = Vec::new();
        for count in [0, 255, 1, 600] {
            (0..count).for_each(|_| _ = sketch.object(Class::Vertex, json!({})));
            points.push(sketch.object(Class::Point, json!({})));
            if count == 1 {
                assert_eq!(sketch.transmittal.objects_of(Class::Point).count(), 3);
                sketch.transmittal.delete(points.remove(1));
            }
            let found = sketch.transmittal.objects_of(Class::PrimitiveGeometry);
            assert_eq!(found.map(|it| it.handle()).collect::<Vec<_>>(), points);
        }
    }
}
