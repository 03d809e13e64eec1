//! The space that a camera takes in.

use glam::{DMat4, DVec4, Vec2, Vec3};

use super::camera::View;
use super::clip::{Clipper, Corner, height};
use super::{Camera, Solid, Vertex};

/// The four sides of a camera's view, and the plane that the camera lies in. They are in world space.
pub struct Frustum([DVec4; 5]);

impl Frustum {
    /// `None` for a camera that fails its check, or a viewport with no area.
    pub fn new(camera: &Camera, viewport: Vec2) -> Option<Self> {
        let view = View::new(camera, viewport.as_dvec2()).filter(|_| viewport.min_element() > 0.0)?;
        let [left, right, bottom, top] = view.sides(0.0);
        let to_world = DMat4::from(view.from_world).transpose();
        Some(Self([left, right, bottom, top, DVec4::NEG_Z].map(|plane| to_world * plane)))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let [sides @ .., front] = self.0;
        let point = point.as_dvec3();
        height(front, point) > 0.0 && sides.into_iter().all(|side| height(side, point) >= 0.0)
    }

    /// Whether any part of the solid's surface is inside, of what its own planes leave.
    pub fn meets(&self, solid: &Solid) -> bool {
        let own_planes = solid.clip_planes.iter().map(|plane| plane.as_dvec4());
        let planes: Vec<DVec4> = self.0.into_iter().chain(own_planes).collect();
        let transform = solid.transform.as_daffine3();
        let corner = |vertex: Vertex| Corner::at(transform.transform_point3(vertex.position.as_dvec3()));
        let mut clipper = Clipper::default();
        solid.mesh.triangles().any(|triangle| !clipper.clip(triangle.map(corner), &planes).is_empty())
    }
}
