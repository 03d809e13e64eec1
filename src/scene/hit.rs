//! Whether a point of the stage is on a node, where no clip or mask hides it.

use anyhow::Result;
use glam::Vec3;
use kurbo::{Affine, Point, Shape, Size, Triangle};

use super::common::VISIBLE;
use super::kinds::world;
use super::walk::Walker;
use super::{NodeId, Scene, effects};
use crate::display::{Draw, Effects, Item, Mask};
use crate::pixels::{Area, Color, Surface};

/// Draws items on nothing, as far as they lie in an area.
type Render<'a> = &'a dyn Fn(&[Item], Area) -> Result<Surface>;

impl Scene {
    pub fn hit(&self, id: NodeId, point: Point, render: Render<'_>) -> Result<bool> {
        self.subject(id)?;
        if !self.ancestors(id).all(|shown| self.nodes[shown].element.flag(VISIBLE)) {
            return Ok(false);
        }
        let is_on_node = match self.world_of(id) {
            Some(world) => self.hit_solid(id, world, point)?,
            None => any_hit(&self.flat_items(id)?, point, render)?,
        };
        Ok(is_on_node && all_let_through(&self.masks_above(id)?, point, render)?)
    }

    fn hit_solid(&self, id: NodeId, world: NodeId, point: Point) -> Result<bool> {
        let view = world::size(self, &self.nodes[world].element).to_rect();
        if !view.contains(self.own_space(world)?.inverse() * point) {
            return Ok(false);
        }
        let project = self.projector(world)?;
        let shown = |&[a, b, c]: &[Vec3; 3]| Some(Triangle::new(project(a)?, project(b)?, project(c)?));
        let corners = self.corners(id)?;
        let mut triangles = corners.as_chunks().0.iter().filter_map(shown);
        Ok(triangles.any(|triangle| triangle.area() != 0.0 && triangle.contains(point)))
    }

    /// The clips and masks of the nodes above this one.
    fn masks_above(&self, id: NodeId) -> Result<Vec<Mask>> {
        let mut walker = Walker::new(self);
        let mut masks = Vec::new();
        for above in self.ancestors(id).skip(1) {
            let element = &self.nodes[above].element;
            if effects::has_effects(element) {
                let (own, state) = self.flat_space(&mut walker, above)?;
                masks.extend(effects::masks(&mut walker, element, &state, own)?);
            }
        }
        Ok(masks)
    }
}

fn any_hit(items: &[Item], point: Point, render: Render<'_>) -> Result<bool> {
    for item in items {
        let is_hit = match &item.draw {
            Draw::Group(group) => {
                let masks = group.effects.as_ref().map_or(&[][..], |effects| &effects.masks);
                any_hit(&group.items, point, render)? && all_let_through(masks, point, render)?
            }
            _ => item.hit(point),
        };
        if is_hit {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A clip is judged by its outline, and any other mask by the pixel that the point is in.
fn all_let_through(masks: &[Mask], point: Point, render: Render<'_>) -> Result<bool> {
    for mask in masks {
        let lets_through = if mask.is_clip() { mask.item.hit(point) } else { shows_pixel(mask, point, render)? };
        if !lets_through {
            return Ok(false);
        }
    }
    Ok(true)
}

fn shows_pixel(mask: &Mask, point: Point, render: Render<'_>) -> Result<bool> {
    if !mask.item.bounds.to_rect().contains(point) {
        return Ok(mask.mode.inverted);
    }
    let corner = point.floor();
    let square = Draw::Rect { size: Size::new(1.0, 1.0), color: Color::WHITE };
    let pixel = Item::new(0, Affine::translate(corner.to_vec2()), square);
    let effects = Effects { masks: vec![mask.clone()], ..Effects::default() };
    let masked = Item::group(0, Affine::IDENTITY, vec![pixel], Some(effects));
    let surface = render(&[masked], Area::new(corner.x as i32, corner.y as i32, 1, 1))?;
    Ok(Color::from_premultiplied(surface.row(0)[0]).a > 0)
}
