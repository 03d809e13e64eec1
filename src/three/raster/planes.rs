//! A triangle's attributes as linear functions of the position in a tile.

use glam::{IVec2, Vec2, Vec4};

use super::geometry::{Point, SUBPIXELS, Triangle};

#[derive(Clone, Copy)]
pub struct Plane {
    pub base: Vec4,
    pub per_x: Vec4,
    pub per_y: Vec4,
}

impl Plane {
    /// The values at an offset from the anchor.
    #[inline(always)]
    pub fn at(&self, offset: Vec2) -> Vec4 {
        self.base + self.per_x * offset.x + self.per_y * offset.y
    }
}

/// A plane for each attribute of `Point`.
pub struct Planes {
    /// Where in the tile the planes have their base values.
    pub anchor: Vec2,
    pub surface: Plane,
    pub normal_and_depth: Plane,
    pub color: Plane,
    pub shader: u32,
}

impl Planes {
    #[inline(always)]
    pub fn new(triangle: &Triangle, [a, b, c]: [&Point; 3], tile: IVec2) -> Self {
        /// The square of the least height, in pixels, beside which snapping is negligible.
        const THIN: f32 = 0.01;
        // Measured from the farthest corner, the small values of 1/w are not lost in the rounding of large ones.
        let (a, b) = if b.surface.x < a.surface.x { (b, a) } else { (a, b) };
        let (a, c) = if c.surface.x < a.surface.x { (c, a) } else { (a, c) };
        // Exact positions give triangles in one plane the same depths. A sliver takes the snapped ones, since the
        // samples that it covers may be far outside its exact self.
        let (mut anchor, mut to_b, mut to_c) = (a.exact, b.exact - a.exact, c.exact - a.exact);
        let mut area = to_b.perp_dot(to_c);
        if area * area <= THIN * (to_b.length_squared() + to_c.length_squared()).max(THIN) {
            let (ab, ac) = (b.snapped - a.snapped, c.snapped - a.snapped);
            let pixel = 1.0 / SUBPIXELS as f32;
            (anchor, to_b, to_c) = (a.snapped.as_vec2() * pixel, ab.as_vec2() * pixel, ac.as_vec2() * pixel);
            area = ab.as_i64vec2().perp_dot(ac.as_i64vec2()) as f32 * (pixel * pixel);
        }
        let (to_b, to_c) = (to_b * area.recip(), to_c * area.recip());
        let plane = |base: Vec4, b: Vec4, c: Vec4| Plane {
            base,
            per_x: (b - base) * to_c.y - (c - base) * to_b.y,
            per_y: (c - base) * to_b.x - (b - base) * to_c.x,
        };
        let side = if triangle.from_behind { Vec4::new(-1.0, -1.0, -1.0, 1.0) } else { Vec4::ONE };
        Self {
            anchor: anchor - tile.as_vec2(),
            surface: plane(a.surface, b.surface, c.surface),
            normal_and_depth: plane(a.normal_and_depth * side, b.normal_and_depth * side, c.normal_and_depth * side),
            color: plane(a.color, b.color, c.color),
            shader: triangle.shader,
        }
    }

    #[inline(always)]
    pub fn depth_at(&self, place: Vec2) -> f32 {
        self.normal_and_depth.at(place - self.anchor).w
    }
}
