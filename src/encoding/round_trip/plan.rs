//! The content of a generated transmittal, which can be built in any order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dice::Dice;
use super::values;
use crate::graph::{Bulk, Edge, External, Handle, Lost, Occupant, Transmittal};
use crate::schema::Class;

/// An object of this transmittal or a reference to another's. A plan's first is its root.
enum PlannedObject {
    Local { class: Class, fields: Vec<u8>, bulk: Option<Bulk> },
    External(External),
}

/// An entry in an object's list of components or associates.
#[derive(Clone, Copy)]
struct PlannedLink {
    is_association: bool,
    to: usize,
    link: Option<usize>,
}

#[derive(Default)]
pub(super) struct Plan {
    objects: Vec<(PlannedObject, Vec<PlannedLink>)>,
    urn: Option<String>,
    labels: BTreeMap<String, usize>,
}

impl Plan {
    pub const ROOT: usize = 0;

    pub fn new(dice: &mut Dice) -> Self {
        let mut plan = Self::default();
        plan.add(Class::TransmittalRoot, values::fields(Class::TransmittalRoot, dice).0, None);
        plan
    }

    pub fn add(&mut self, class: Class, fields: Vec<u8>, bulk: Option<Bulk>) -> usize {
        self.objects.push((PlannedObject::Local { class, fields, bulk }, Vec::new()));
        self.objects.len() - 1
    }

    pub fn attach(&mut self, aggregate: usize, component: usize) {
        self.objects[aggregate].1.push(PlannedLink {
            is_association: false,
            to: component,
            link: None,
        });
    }

    /// Objects in a graph of any shape, which heeds no rule of the DRM.
    pub fn random_graph(dice: &mut Dice) -> Self {
        let mut plan = Self::new(dice);
        let all: Vec<_> = concrete_classes().collect();
        // Objects without fields look alike, which is what makes an order hard to find.
        let plain = [Class::Vertex, Class::Vertex, Class::ModelLibrary];
        let classes = if dice.one_in(3) { &plain[..] } else { &all };
        let objects = 1 + dice.below(14);
        for object in 1..objects {
            let class = *dice.pick(classes);
            plan.add(class, values::fields(class, dice).0, None);
            if !dice.one_in(3) {
                plan.attach(dice.below(object), object);
            }
        }
        for number in 0..dice.below(4) {
            let urn = format!("urn:x-sedris:test:{}:1", dice.pick(&["a", "b"]));
            let label = format!("{}{number}", values::text(dice));
            plan.objects.push((PlannedObject::External(External { urn, label }), Vec::new()));
        }
        for _ in 0..dice.below(2 * objects) {
            plan.relate(objects, dice);
        }
        plan.urn = dice.one_in(2).then(|| format!("urn:{}", values::text(dice)));
        plan.labels =
            (0..dice.below(4)).map(|_| (values::text(dice), dice.below(objects))).collect();
        plan
    }

    /// Links one of the first `objects` objects to any other, at a random place in its list.
    pub fn relate(&mut self, objects: usize, dice: &mut Dice) {
        let (object, other) = (dice.below(objects), dice.below(self.objects.len()));
        let link = dice.one_in(3).then(|| dice.below(self.objects.len()));
        let (is_association, ends) = match dice.below(4) {
            0 => (false, vec![(object, other)]),
            1 => (false, vec![(other, object)]),
            2 if other < objects => (true, vec![(object, other), (other, object)]),
            _ => (true, vec![(object, other)]),
        };
        for (from, to) in ends {
            let list = &mut self.objects[from].1;
            list.insert(dice.below(list.len() + 1), PlannedLink { is_association, to, link });
        }
    }

    /// The transmittal, with its objects and lists created in an order that `dice` decides.
    pub fn build(&self, dice: &mut Dice) -> Transmittal {
        let mut transmittal = Transmittal::default();
        let mut handles = vec![Handle(0); self.objects.len()];
        for index in dice.permutation(self.objects.len()) {
            if dice.one_in(8) {
                transmittal.add_node(Occupant::Vacant);
            }
            handles[index] = self.objects[index].0.create(&mut transmittal);
        }
        for index in dice.permutation(self.objects.len()) {
            let (planned, entries) = &self.objects[index];
            let order = match planned {
                PlannedObject::Local { .. } => (0..entries.len()).collect(),
                // Only the other transmittal knows the order of its components.
                PlannedObject::External(_) => dice.permutation(entries.len()),
            };
            for PlannedLink { is_association, to, link } in order.into_iter().map(|n| entries[n]) {
                let edge = if is_association { Edge::association } else { Edge::composition };
                transmittal.add_edge(handles[index], handles[to], edge(link.map(|l| handles[l])));
            }
        }
        transmittal.root = Some(handles[Self::ROOT]);
        transmittal.urn = self.urn.clone();
        transmittal.labels = self.labels.iter().map(|(l, &n)| (l.clone(), handles[n])).collect();
        transmittal
    }
}

impl PlannedObject {
    fn create(&self, transmittal: &mut Transmittal) -> Handle {
        match self {
            PlannedObject::External(external) => transmittal.add_external(external.clone()),
            PlannedObject::Local { class, fields, bulk } => {
                let at = transmittal.store_fields(fields).unwrap();
                let node = Occupant::Object { class: *class, lost: Lost::NOTHING, at };
                let handle = transmittal.add_node(node);
                if let Some(bulk) = bulk {
                    transmittal.set_bulk(handle, Arc::new(bulk.clone()));
                }
                handle
            }
        }
    }
}

/// The classes that can be saved: an object of an abstract class counts as damage.
pub(super) fn concrete_classes() -> impl Iterator<Item = Class> {
    Class::all().filter(|class| !class.is_abstract())
}
