//! Cuts triangles by planes. A plane keeps the points p where dot(xyz, p) + w >= 0.

use glam::{DVec3, DVec4, Vec2, Vec3, Vec4};

/// A transformed vertex. Its position is precise enough to cut a huge triangle close to the camera.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: DVec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Vec4,
}

impl Corner {
    /// A corner of which only the position matters.
    pub fn at(position: DVec3) -> Self {
        Self { position, normal: Vec3::ZERO, uv: Vec2::ZERO, color: Vec4::ZERO }
    }

    fn towards(&self, other: &Self, share: f64) -> Self {
        Self {
            position: self.position + (other.position - self.position) * share,
            normal: self.normal.lerp(other.normal, share as f32),
            uv: self.uv.as_dvec2().lerp(other.uv.as_dvec2(), share).as_vec2(),
            color: self.color + (other.color - self.color) * share as f32,
        }
    }
}

/// How far a point is on the kept side, in lengths of the plane's normal.
#[inline]
pub(super) fn height(plane: DVec4, point: DVec3) -> f64 {
    plane.truncate().dot(point) + plane.w
}

/// Holds the memory that cutting needs from one triangle to the next.
#[derive(Default)]
pub(super) struct Clipper {
    polygon: Vec<Corner>,
    kept: Vec<Corner>,
}

impl Clipper {
    /// What the planes leave of a triangle: a convex polygon, or nothing.
    pub fn clip(&mut self, triangle: [Corner; 3], planes: &[DVec4]) -> &[Corner] {
        self.polygon.clear();
        self.polygon.extend(triangle);
        for &plane in planes {
            self.kept.clear();
            for (from, to) in self.polygon.iter().zip(self.polygon.iter().cycle().skip(1)) {
                let (start, end) = (height(plane, from.position), height(plane, to.position));
                if start >= 0.0 {
                    self.kept.push(*from);
                }
                // Always from the kept end, so that two triangles cut the edge that they share at the same point.
                if start > 0.0 && end < 0.0 {
                    self.kept.push(from.towards(to, start / (start - end)));
                } else if start < 0.0 && end > 0.0 {
                    self.kept.push(to.towards(from, end / (end - start)));
                }
            }
            std::mem::swap(&mut self.polygon, &mut self.kept);
        }
        if self.polygon.len() < 3 { &[] } else { &self.polygon }
    }
}
