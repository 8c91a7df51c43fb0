//! Makes and breaks composition links and associations.

use rustc_hash::FxHashSet;

use super::{EditError, Edited, Editor};
use crate::graph::{Edge, Handle, Object};
use crate::schema::{Class, Direction, Relationship, Role};
use crate::validate::relationships::{admitting, link_suits};

impl Editor {
    /// Makes `component` the last component of `aggregate`, and so `aggregate` one of its
    /// aggregates. `link` is the link object, if the relationship has a link class.
    ///
    /// # Errors
    /// If the DRM has no such relationship, either end has no room, the link object does not
    /// suit, the two are linked already, or `aggregate` would contain itself.
    pub fn attach(
        &mut self,
        aggregate: Handle,
        component: Handle,
        link: Option<Handle>,
    ) -> Result<(), EditError> {
        let (above, below) = (self.object(aggregate)?, self.object(component)?);
        let relationship = self.relationship(above, Role::Component, below, link)?;
        if is_component(above, below) {
            return Err(EditError::Duplicate { from: aggregate, to: component });
        }
        has_room(above, Role::Component, relationship)?;
        if let Some(relationship) = admitting(below.class(), Role::Aggregate, above.class()) {
            has_room(below, Role::Aggregate, relationship)?;
        }
        refuse_cycle(above, below)?;
        self.transmittal.add_edge(aggregate, component, Edge::composition(link));
        Ok(())
    }

    /// Breaks a composition link at both ends. The component and the link object stay.
    ///
    /// # Errors
    /// If there is no such link.
    pub fn detach(&mut self, aggregate: Handle, component: Handle) -> Result<(), EditError> {
        self.unlink(aggregate, component, false)
    }

    /// Moves a component to this place in its aggregate's list, from 0; past the end, it is last.
    ///
    /// # Errors
    /// If there is no such link.
    pub fn reorder(
        &mut self,
        aggregate: Handle,
        component: Handle,
        place: usize,
    ) -> Result<(), EditError> {
        let mut list: Vec<_> = self.object(aggregate)?.list(Role::Component).collect();
        list.reverse();
        let from = list.iter().position(|entry| entry.0 == component);
        let moved =
            list.remove(from.ok_or(EditError::NotLinked { from: aggregate, to: component })?);
        // The list may also lead to places that hold no object.
        let mut visible =
            (0..list.len()).filter(|&index| self.transmittal.end(list[index].0).is_some());
        list.insert(
            visible.nth(place).or_else(|| self.after_last_visible(&list)).unwrap_or(0),
            moved,
        );

        self.transmittal.remove_edges(aggregate, |_, edge| !edge.is_association());
        list.into_iter()
            .for_each(|(component, edge)| self.transmittal.add_edge(aggregate, component, edge));
        self.touched.insert(aggregate);
        Ok(())
    }

    /// Makes `to` the last associate of `from` and, if the association is two-way, the reverse.
    ///
    /// # Errors
    /// As for [`Self::attach`]. A model that would instance itself is a cycle.
    pub fn associate(
        &mut self,
        from: Handle,
        to: Handle,
        link: Option<Handle>,
    ) -> Result<(), EditError> {
        let (source, target) = (self.object(from)?, self.object(to)?);
        let relationship = self.relationship(source, Role::Associate, target, link)?;
        let edge = Edge::association(link);
        if source.list(Role::Associate).any(|entry| entry == (to, edge)) {
            return Err(EditError::Duplicate { from, to });
        }
        has_room(source, Role::Associate, relationship)?;
        let is_two_way = relationship.direction == Direction::TwoWay;
        let opposite = if is_two_way { Direction::TwoWay } else { Direction::From };
        let mut opposites = target.class().relationships(Role::Associate).iter();
        if let Some(relationship) =
            opposites.find(|r| r.direction == opposite && source.is_a(r.class))
        {
            has_room(target, Role::Associate, relationship)?;
        }
        if is_model(target) {
            refuse_cycle(source, target)?;
        }
        self.transmittal.add_edge(from, to, edge);
        if is_two_way && from != to {
            self.transmittal.add_edge(to, from, edge);
        }
        Ok(())
    }

    /// Ends the associations from `from` to `to`, at both ends if they are two-way.
    ///
    /// # Errors
    /// If there is none.
    pub fn dissociate(&mut self, from: Handle, to: Handle) -> Result<(), EditError> {
        let relationship =
            admitting(self.object(from)?.class(), Role::Associate, self.object(to)?.class());
        self.unlink(from, to, true)?;
        if relationship.is_some_and(|relationship| relationship.direction == Direction::TwoWay) {
            self.transmittal.remove_edges(to, |other, edge| other == from && edge.is_association());
        }
        Ok(())
    }

    /// Refuses to remove an object that some relationship needs as its link object.
    pub(super) fn refuse_needed_link(&self, link: Object<'_>) -> Edited {
        if !link.class().is_link() {
            return Ok(());
        }
        let class = |end| self.transmittal.object(end).map(Object::class);
        let mut users = self.transmittal.edges().filter(|it| it.2.link() == Some(link.handle()));
        let refusal = users.find_map(|(from, to, edge)| {
            let role = if edge.is_association() { Role::Associate } else { Role::Component };
            let (class, other) = (class(from)?, class(to)?);
            let required = admitting(class, role, other)?.link?;
            Some(EditError::LinkObject { class, other, required: Some(required) })
        });
        refusal.map_or(Ok(()), Err)
    }

    fn unlink(&mut self, from: Handle, to: Handle, association: bool) -> Edited {
        self.object(from)?;
        if self
            .transmittal
            .remove_edges(from, |other, edge| other == to && edge.is_association() == association)
            == 0
        {
            return Err(EditError::NotLinked { from, to });
        }
        self.touched.extend([from, to]);
        Ok(())
    }

    fn after_last_visible(&self, list: &[(Handle, Edge)]) -> Option<usize> {
        Some(list.iter().rposition(|entry| self.transmittal.end(entry.0).is_some())? + 1)
    }

    fn relationship(
        &self,
        object: Object<'_>,
        role: Role,
        other: Object<'_>,
        link: Option<Handle>,
    ) -> Edited<&'static Relationship> {
        let (class, other) = (object.class(), other.class());
        let relationship =
            admitting(class, role, other).ok_or(EditError::Illegal { class, role, other })?;
        if link_suits(
            relationship,
            link.map(|link| self.object(link)).transpose()?.map(Object::class),
        ) {
            Ok(relationship)
        } else {
            Err(EditError::LinkObject { class, other, required: relationship.link })
        }
    }
}

fn has_room(object: Object<'_>, role: Role, relationship: &Relationship) -> Edited {
    let Some(most) = relationship.max else { return Ok(()) };
    let admitted = |other: &Object| other.is_a(relationship.class);
    let count = match relationship.direction {
        Direction::From => object.referrers().filter(admitted).count(),
        _ => object.related_backward(role).filter(admitted).count(),
    };
    if count < most as usize {
        Ok(())
    } else {
        Err(EditError::Surplus { class: object.class(), role, other: relationship.class, most })
    }
}

/// Either list may be very long, so both are walked until the shorter ends.
fn is_component(above: Object<'_>, below: Object<'_>) -> bool {
    let mut both = above.list(Role::Component).zip(below.list(Role::Aggregate));
    both.any(|((component, _), (aggregate, _))| {
        component == below.handle() || aggregate == above.handle()
    })
}

/// Looks for `below` among all that contains or instances `above`.
fn refuse_cycle(above: Object<'_>, below: Object<'_>) -> Edited {
    let leads_on = below.list(Role::Component).chain(below.list(Role::Associate)).next().is_some();
    let (mut stack, mut seen) = (vec![above], FxHashSet::default());
    while let Some(object) = stack.pop() {
        if object == below {
            return Err(EditError::Cycle { from: above.handle(), to: below.handle() });
        }
        if leads_on && seen.insert(object) {
            stack.extend(object.aggregates());
            stack.extend(is_model(object).then(|| object.referrers()).into_iter().flatten());
        }
    }
    Ok(())
}

fn is_model(object: Object<'_>) -> bool {
    matches!(object.class(), Class::GeometryModel | Class::FeatureModel)
}
