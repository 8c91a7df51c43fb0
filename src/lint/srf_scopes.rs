//! The spatial reference frame in effect at each object.

use glam::DVec3;

use crate::graph::{Location, Object, Srf, Transmittal};
use crate::schema::{Class, Role};
use crate::space::Frame;

const NONE: u32 = u32::MAX;

pub(super) struct SrfScopes<'a> {
    scopes: Vec<SrfScope<'a>>,
    of_handle: Vec<u32>,
}

/// An Environment Root, Model, Property Grid, Image Anchor or Reference Origin, with its frame.
pub(super) struct SrfScope<'a> {
    pub owner: Object<'a>,
    pub srf: Srf<'a>,
    /// `None` if it cannot be placed.
    pub frame: Option<Frame>,
}

impl<'a> SrfScopes<'a> {
    pub fn new(transmittal: &'a Transmittal) -> Self {
        use Class::{EnvironmentRoot, ImageAnchor, Model, PropertyGrid, ReferenceOrigin};
        let has_frame = |class| {
            matches!(class, EnvironmentRoot | Model | PropertyGrid | ImageAnchor | ReferenceOrigin)
        };
        let scope =
            |owner| Srf::of(owner).map(|srf| SrfScope { owner, srf, frame: Frame::new(srf).ok() });
        let scopes: Vec<_> = transmittal.objects_where(has_frame).filter_map(scope).collect();

        let mut of_handle = vec![NONE; transmittal.handle_count() as usize];
        (0..)
            .zip(&scopes)
            .for_each(|(index, scope)| of_handle[scope.owner.handle().index()] = index);
        for (index, scope) in (0..).zip(&scopes) {
            let mut stack = vec![scope.owner];
            while let Some(object) = stack.pop() {
                for (component, edge) in object.list(Role::Component) {
                    for below in [Some(component), edge.link()].into_iter().flatten() {
                        if of_handle[below.index()] == NONE {
                            of_handle[below.index()] = index;
                            stack.extend(transmittal.object(below));
                        }
                    }
                }
            }
        }
        Self { scopes, of_handle }
    }

    /// The nearest scope at or above an object. One that several scopes share has the first.
    #[inline]
    pub fn of(&self, object: Object<'_>) -> Option<&SrfScope<'a>> {
        self.scopes.get(self.of_handle[object.handle().index()] as usize)
    }
}

impl SrfScope<'_> {
    /// Where a Location is as stored, in metres, before any transformation. `None` if it cannot be
    /// placed, which is another rule's finding.
    #[inline]
    pub fn point(&self, location: Object<'_>) -> Option<DVec3> {
        let coordinate = Location::new(location)?.coordinate();
        self.frame
            .as_ref()?
            .point(location.class(), coordinate)
            .ok()
            .filter(|point| point.is_finite())
    }

    /// [`Self::point`] of an object's Location component.
    #[inline]
    pub fn position(&self, owner: Object<'_>) -> Option<DVec3> {
        self.point(owner.component(Class::Location)?)
    }
}
