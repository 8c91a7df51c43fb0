//! The view in perspective, from an eye.

use glam::{DMat3, DVec2, DVec3};

use crate::space::Simplex;

/// In metres ahead of the eye: nothing nearer is drawn, as nothing nearer blocks sight.
const NEAR: f64 = 0.001;

#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// In the view.
    pub eye: DVec3,
    /// Its columns are right, down and ahead.
    axes: DMat3,
    /// In pixels.
    pub focal_length: f64,
}

impl Camera {
    /// Upright, and looking along the unit vector `ahead`. `compass` holds east, north and up at the
    /// eye. Looking straight down, it has north at the top, as a map has.
    pub fn new(eye: DVec3, ahead: DVec3, compass: DMat3) -> Self {
        let level = ahead.cross(compass.z_axis);
        let right = if level.length() < 1e-6 { compass.x_axis.reject_from(ahead) } else { level };
        let right = right.normalize();
        Self { eye, axes: DMat3::from_cols(right, ahead.cross(right), ahead), focal_length: 1.0 }
    }

    pub fn ahead_axis(&self) -> DVec3 {
        self.axes.z_axis
    }

    /// How far ahead a point is, in metres.
    pub fn depth(&self, point: DVec3) -> f64 {
        self.axes.z_axis.dot(point - self.eye)
    }

    pub fn is_ahead(&self, point: DVec3) -> bool {
        self.depth(point) >= NEAR
    }

    /// In pixels right and down from the middle of the plot.
    pub fn offset(&self, point: DVec3) -> DVec2 {
        self.divided(point).truncate() * self.focal_length
    }

    /// Right, down and 1, each divided by the depth.
    pub fn divided(&self, point: DVec3) -> DVec3 {
        let own = self.axes.transpose() * (point - self.eye);
        own.with_z(1.0) / own.z
    }

    pub fn undivided(&self, divided: DVec3) -> DVec3 {
        self.eye + self.axes * (divided.with_z(1.0) / divided.z)
    }

    /// The part of a simplex that is ahead of the eye. That of a triangle may have four corners.
    pub fn ahead(&self, simplex: &Simplex) -> [Option<Simplex>; 2] {
        let is_ahead = |point: &DVec3| self.is_ahead(*point);
        // Always from the end that is kept, so that neighbours cut a shared edge at one point.
        let cut = |kept: DVec3, lost: DVec3| {
            kept.lerp(lost, (self.depth(kept) - NEAR) / (self.depth(kept) - self.depth(lost)))
        };
        match (*simplex, simplex.corners().iter().filter(|it| is_ahead(it)).count()) {
            (_, 0) => [None; 2],
            (Simplex::Segment([a, b]), 1) => {
                let [kept, lost] = if is_ahead(&a) { [a, b] } else { [b, a] };
                [Some(Simplex::Segment([kept, cut(kept, lost)])), None]
            }
            (Simplex::Triangle(mut corners), count @ (1 | 2)) => {
                corners.sort_by_key(|corner| !is_ahead(corner));
                let [a, b, c] = corners;
                let parts = match count {
                    1 => [Some([a, cut(a, b), cut(a, c)]), None],
                    _ => [Some([a, b, cut(a, c)]), Some([b, cut(b, c), cut(a, c)])],
                };
                parts.map(|part| part.map(Simplex::Triangle))
            }
            (whole, _) => [Some(whole), None],
        }
    }
}
