//! What the camera of a world sees.

use anyhow::{Result, ensure};
use glam::Vec2;

use super::kinds::world;
use super::spatial::{solids, vector};
use super::{NodeId, Scene};
use crate::three::Frustum;

/// Something that is looked for in a world.
pub enum Sought {
    Node(NodeId),
    Point([f64; 3]),
}

impl Scene {
    /// Whether each lies in the view of a world's camera, whatever is in front of it.
    pub fn in_view(&self, id: NodeId, sought: &[Sought]) -> Result<Vec<bool>> {
        let subject = self.subject(id)?;
        ensure!(*subject.element.kind == world::KIND, "only a world has a view");
        let size = world::size(self, subject.element);
        let camera = world::camera(self, subject)?;
        let frustum = Frustum::new(&camera, Vec2::new(size.width as f32, size.height as f32));
        let mut seen = Vec::with_capacity(sought.len());
        for (number, one) in (1..).zip(sought) {
            seen.push(match *one {
                Sought::Point(point) => frustum.as_ref().is_some_and(|frustum| frustum.contains(vector(point))),
                Sought::Node(node) => {
                    ensure!(self.world_of(node) == Some(id), "item {number} is not in this world");
                    frustum.as_ref().map_or(Ok(false), |frustum| self.is_in(frustum, node))?
                }
            });
        }
        Ok(seen)
    }

    /// A node that has no surface counts by its position.
    fn is_in(&self, frustum: &Frustum, id: NodeId) -> Result<bool> {
        let items = self.world_items(id)?;
        if solids(&items).next().is_none() {
            return Ok(frustum.contains(self.spatial_space(id)?.translation.into()));
        }
        Ok(solids(&items).any(|solid| frustum.meets(solid)))
    }
}
