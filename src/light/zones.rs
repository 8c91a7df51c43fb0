//! An index of some lights by the boxes around their zones.

use glam::DVec3;

use super::Light;
use crate::space::BoxTree;

#[derive(Debug, Default)]
pub(crate) struct Zones {
    /// The lights that have no bounds.
    pub infinite: Vec<usize>,
    ranged: BoxTree,
}

impl Zones {
    pub fn new<'l>(lights: impl IntoIterator<Item = &'l Light<'l>>) -> Self {
        let (mut infinite, mut ranged) = (Vec::new(), Vec::new());
        for light in lights {
            match light.position().map(DVec3::from).zip(light.radius()) {
                Some((position, radius)) => {
                    // Rounding must not cut a primitive on the boundary out of the box.
                    let reach = radius + 1e-12 * (radius + position.abs().max_element());
                    ranged.push((light.index as u32, [position - reach, position + reach]));
                }
                None => infinite.push(light.index),
            }
        }
        Self { infinite, ranged: BoxTree::new(ranged.iter().copied()) }
    }

    /// Visits each light with a radius whose zone may meet a box, in no particular order.
    #[inline]
    pub fn ranged(&self, bounds: [DVec3; 2], mut visit: impl FnMut(usize)) {
        self.ranged.meeting(bounds, |light| visit(light as usize));
    }
}
