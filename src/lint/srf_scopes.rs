//! The spatial reference frame in effect at each object.

use glam::DVec3;

use super::by_handle::ByHandle;
use crate::graph::{Location, Object, Srf, Transmittal};
use crate::schema::{Class, Role};
use crate::space::Frame;

pub(super) struct SrfScopes<'a> {
    scopes: Vec<SrfScope<'a>>,
    of_handle: ByHandle,
}

/// An Environment Root, Model, Property Grid, Image Anchor or Reference Origin, with its frame.
pub(super) struct SrfScope<'a> {
    pub owner: Object<'a>,
    pub srf: Srf<'a>,
    /// The label of that SRF's template, which is slow to look up for each instance.
    pub template: Option<&'static str>,
    /// `None` if it cannot be placed.
    pub frame: Option<Frame>,
}

impl<'a> SrfScopes<'a> {
    pub fn new(transmittal: &'a Transmittal) -> Self {
        use Class::{EnvironmentRoot, ImageAnchor, Model, PropertyGrid, ReferenceOrigin};
        let has_frame = |class| {
            matches!(class, EnvironmentRoot | Model | PropertyGrid | ImageAnchor | ReferenceOrigin)
        };
        let scope = |owner| {
            let srf = Srf::of(owner)?;
            Some(SrfScope { owner, srf, template: srf.template(), frame: Frame::new(srf).ok() })
        };
        let scopes: Vec<_> = transmittal.objects_where(has_frame).filter_map(scope).collect();

        let mut of_handle = ByHandle::new(transmittal, scopes.len());
        (0..).zip(&scopes).for_each(|(index, scope)| of_handle.set(scope.owner.handle(), index));
        for (index, scope) in scopes.iter().enumerate() {
            let mut stack = vec![scope.owner];
            while let Some(object) = stack.pop() {
                for (component, edge) in object.list(Role::Component) {
                    for below in [Some(component), edge.link()].into_iter().flatten() {
                        if of_handle.get(below).is_none() {
                            of_handle.set(below, index);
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
        self.scopes.get(self.of_handle.get(object.handle())?)
    }
}

impl SrfScope<'_> {
    pub fn is_lsr(&self) -> bool {
        self.template.is_some_and(|template| template.starts_with("LOCAL_SPACE_RECTANGULAR"))
    }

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
