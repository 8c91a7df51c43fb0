//! Declares typed views of objects.
//!
//! A view shows what is stored: unplaced, and with no control link applied. Each dereferences to
//! its superclass's view, and in the end to [`Object`]. A component that the DRM demands may
//! still be missing from a file, so all are optional.

use super::{Object, Value};

macro_rules! view {
    ($(#[$doc:meta])* $name:ident($class:ident): $base:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<'a>($base<'a>);

        impl<'a> $name<'a> {
            /// Views an object of this class or a subclass whose fields are not damaged.
            #[inline]
            pub fn new(object: Object<'a>) -> Option<Self> {
                (object.is_a(Class::$class) && object.fields().is_some())
                    .then(|| $crate::graph::view::Wrap::wrap(object))
            }
        }

        impl<'a> $crate::graph::view::Wrap<'a> for $name<'a> {
            fn wrap(object: Object<'a>) -> Self {
                Self($crate::graph::view::Wrap::wrap(object))
            }
        }

        impl<'a> std::ops::Deref for $name<'a> {
            type Target = $base<'a>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };
}

pub(super) use view;

pub(super) trait Wrap<'a> {
    fn wrap(object: Object<'a>) -> Self;
}

impl<'a> Wrap<'a> for Object<'a> {
    fn wrap(object: Object<'a>) -> Self {
        object
    }
}

impl<'a> Object<'a> {
    /// A view is made only of an object whose fields are readable.
    pub(super) fn viewed(self, name: &str) -> Value<'a> {
        self.field(name).expect("a view names a field of its class")
    }

    pub(super) fn number(self, name: &str) -> f64 {
        self.viewed(name).as_f64().expect("a view names a numeric field")
    }
}
