//! Which part of the view a picture shows, and on which pixels.

use glam::{DVec2, DVec3};

use super::camera::Camera;
use super::overhead::Overhead;
use crate::space::Simplex;

/// The plot, which is the part of the picture between the header and the key.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub width: usize,
    pub height: usize,
    pub projection: Projection,
}

#[derive(Clone, Copy)]
pub(super) enum Projection {
    Overhead(Overhead),
    Perspective(Camera),
}

impl Plan {
    /// The same sight, on pixels that are `times` as wide.
    pub fn coarser(mut self, times: usize) -> Self {
        match &mut self.projection {
            Projection::Overhead(it) => it.metres_per_pixel *= times as f64,
            Projection::Perspective(it) => it.focal_length /= times as f64,
        }
        Self { width: self.width.div_ceil(times), height: self.height.div_ceil(times), ..self }
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    /// Where a point of the view is, in pixels right and down from the top left corner. It must not
    /// be behind the eye.
    pub fn pixel(&self, point: DVec3) -> DVec2 {
        let offset = match &self.projection {
            Projection::Overhead(it) => it.offset(point),
            Projection::Perspective(it) => it.offset(point),
        };
        self.size() / 2.0 + offset
    }

    /// The pixel of a point, if that is on the plot.
    pub fn place(&self, point: DVec3) -> Option<DVec2> {
        let is_behind =
            matches!(&self.projection, Projection::Perspective(it) if it.depth(point) <= 0.0);
        Some(self.pixel(point)).filter(|&at| !is_behind && self.holds(at))
    }

    pub fn holds(&self, pixel: DVec2) -> bool {
        pixel.clamp(DVec2::ZERO, self.size()) == pixel
    }

    /// The top left and bottom right of the pixels that something with these corners may cover.
    /// It is inside out if all are behind the eye.
    #[inline]
    pub fn span(&self, corners: impl AsRef<[DVec3]>) -> [DVec2; 2] {
        let (corners, none) = (corners.as_ref(), [DVec2::INFINITY, DVec2::NEG_INFINITY]);
        if let Projection::Perspective(camera) = &self.projection {
            match corners.iter().filter(|&&it| camera.is_ahead(it)).count() {
                0 => return none,
                ahead if ahead < corners.len() => return [none[1], none[0]],
                _ => {}
            }
        }
        let pixels = corners.iter().map(|&corner| self.pixel(corner));
        pixels.fold(none, |[low, high], pixel| [low.min(pixel), high.max(pixel)])
    }

    /// What of a simplex has pixels.
    #[inline]
    pub fn parts(&self, simplex: &Simplex) -> impl Iterator<Item = Simplex> + use<> {
        let parts = match &self.projection {
            Projection::Overhead(_) => [Some(*simplex), None],
            Projection::Perspective(it) => it.ahead(simplex),
        };
        parts.into_iter().flatten()
    }

    /// In metres from some level. Of two points on one pixel, the greater hides the other.
    pub fn nearness(&self, point: DVec3) -> f64 {
        match &self.projection {
            Projection::Overhead(_) => point.z,
            Projection::Perspective(it) => -it.depth(point),
        }
    }

    /// The width of a pixel at a point.
    pub fn metres_per_pixel(&self, point: DVec3) -> f64 {
        match &self.projection {
            Projection::Overhead(it) => it.metres_per_pixel,
            Projection::Perspective(it) => it.depth(point) / it.focal_length,
        }
    }

    /// A point, as three numbers that change evenly from pixel to pixel along a straight line.
    pub fn even(&self, point: DVec3) -> DVec3 {
        match &self.projection {
            Projection::Overhead(_) => point,
            Projection::Perspective(it) => it.divided(point),
        }
    }

    /// The inverse of [`Self::even`].
    pub fn point(&self, even: DVec3) -> DVec3 {
        match &self.projection {
            Projection::Overhead(_) => even,
            Projection::Perspective(it) => it.undivided(even),
        }
    }
}
