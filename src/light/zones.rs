//! An index of some lights by their zones.

use std::ops::Range;

use glam::DVec3;

use super::floods::Floods;
use super::{Light, Ranged};
use crate::space::{BoxTree, bounds};

/// Fewer lights than this are not worth an index of [`Floods`].
const MANY: usize = 32;
/// A light is a flood if its radius is this share of the distance across all the lights.
const FLOOD: f64 = 0.125;

#[derive(Debug, Default)]
pub(crate) struct Zones {
    /// The lights that have no bounds.
    pub infinite: Vec<usize>,
    boxed: BoxTree,
    floods: Option<Box<Floods>>,
}

/// What a search finds near a box.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Near {
    /// A light whose zone may meet it.
    Maybe(usize),
    /// Lights whose zones each hold all of it, as a range of [`Zones::floods`].
    Surely(Range<usize>),
}

impl Zones {
    /// Invalid lights have no zone, and are left out.
    pub fn new<'l>(lights: impl IntoIterator<Item = &'l Light<'l>>) -> Self {
        let (mut infinite, mut ranged) = (Vec::new(), Vec::new());
        for light in lights {
            match light.emitter.as_ref().map(|emitter| emitter.ranged()) {
                Ok(Some(zone)) => ranged.push((light.index, zone)),
                Ok(None) => infinite.push(light.index),
                Err(_) => {}
            }
        }
        let [low, high] = bounds::around(ranged.iter().map(|(_, zone)| zone.position));
        let is_flood = |zone: &Ranged| zone.radius >= FLOOD * low.distance(high);
        let floods = (ranged.iter().filter(|it| is_flood(it.1)).count() >= MANY)
            .then(|| Floods::new(ranged.extract_if(.., |it| is_flood(it.1)).collect()).into());
        let boxes = ranged.iter().map(|&(index, &Ranged { position, radius, .. })| {
            // Rounding must not cut a primitive on the boundary out of the box.
            let reach = radius + 1e-12 * (radius + position.abs().max_element());
            (index as u32, [position - reach, position + reach])
        });
        Self { infinite, boxed: BoxTree::new(boxes), floods }
    }

    /// Visits each light with a radius whose zone may meet a box, in no particular order.
    #[inline]
    pub fn ranged(&self, bounds: [DVec3; 2], mut visit: impl FnMut(usize)) {
        self.search(bounds, |near| match near {
            Near::Maybe(light) => visit(light),
            Near::Surely(group) => self.floods()[group].iter().for_each(|&light| visit(light)),
        });
    }

    /// The same lights, but many at once where they surely reach.
    #[inline]
    pub(super) fn search(&self, bounds: [DVec3; 2], mut visit: impl FnMut(Near)) {
        self.boxed.meeting(bounds, |light| visit(Near::Maybe(light as usize)));
        if let Some(floods) = &self.floods {
            floods.search(bounds, visit);
        }
    }

    pub(super) fn floods(&self) -> &[usize] {
        self.floods.as_ref().map_or(&[], |floods| &floods.lights)
    }
}
