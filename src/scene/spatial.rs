//! Turns a world's nodes and commands into solids and lights.

use anyhow::{Context, Result, bail};
use glam::{Affine3A, EulerRot, Mat4, Quat, Vec3, Vec4};

use super::common::{
    CLIP_PLANES, OPACITY, ROTATION_X, ROTATION_Y, ROTATION_Z, SCALE, SCALE_X, SCALE_Y, SCALE_Z, X, Y, Z,
};
use super::lists::Baked;
use super::walk::{Space, State, Subject, Walker};
use super::{Element, Field, Move};
use crate::pixels::Color;
use crate::three::{Light, LightSource, Solid};

/// How a kind is drawn in a world.
pub trait SolidKind: Sync {
    /// `state` has the element's own space, and the style around it.
    fn draw(
        &self,
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Spatial>,
        out: &mut Vec<WorldItem>,
    ) -> Result<()>;
}

/// A coordinate system in a world.
#[derive(Clone)]
pub struct Spatial {
    pub transform: Affine3A,
    opacity: f32,
    /// In the world's space.
    clip_planes: Vec<Vec4>,
}

#[derive(Clone, Debug)]
pub enum WorldItem {
    Solid(Solid),
    Light(Light),
}

pub fn solids(items: &[WorldItem]) -> impl Iterator<Item = &Solid> {
    items.iter().filter_map(|item| if let WorldItem::Solid(solid) = item { Some(solid) } else { None })
}

pub fn vector(numbers: [f64; 3]) -> Vec3 {
    numbers.map(|number| number as f32).into()
}

/// A colour's red, green and blue, from 0 to 1.
pub fn brightness(color: Color) -> Vec3 {
    Vec3::new(color.r.into(), color.g.into(), color.b.into()) / 255.0
}

impl Spatial {
    pub const IDENTITY: Self = Self { transform: Affine3A::IDENTITY, opacity: 1.0, clip_planes: Vec::new() };

    /// The own space of an element that is in this one.
    pub fn entering(&self, element: &Element) -> Self {
        let triple = |fields: [Field; 3]| vector(fields.map(|field| element.number(field)));
        let radians = |field| (element.number(field) % 360.0).to_radians() as f32;
        let scale = triple([SCALE_X, SCALE_Y, SCALE_Z]) * element.number(SCALE) as f32;
        let rotation = Quat::from_euler(EulerRot::YXZ, radians(ROTATION_Y), radians(ROTATION_X), radians(ROTATION_Z));
        let mut inner = Self {
            transform: self.transform * Affine3A::from_scale_rotation_translation(scale, rotation, triple([X, Y, Z])),
            opacity: self.opacity * element.number(OPACITY).clamp(0.0, 1.0) as f32,
            clip_planes: self.clip_planes.clone(),
        };
        for plane in element.many(CLIP_PLANES) {
            let plane = Vec4::from_array(std::array::from_fn(|index| plane.as_numbers()[index] as f32));
            inner.clip_planes.push(inner.placed_plane(plane));
        }
        inner
    }

    fn placed_plane(&self, plane: Vec4) -> Vec4 {
        Mat4::from(self.transform.inverse()).transpose() * plane
    }

    /// An item of this space, in the world's.
    pub fn place(&self, item: WorldItem) -> WorldItem {
        match item {
            WorldItem::Light(Light { source, color }) => {
                let source = match source {
                    LightSource::Direction(direction) => {
                        LightSource::Direction(self.transform.transform_vector3(direction))
                    }
                    LightSource::Point(point) => LightSource::Point(self.transform.transform_point3(point)),
                };
                WorldItem::Light(Light { source, color: color * self.opacity })
            }
            WorldItem::Solid(mut solid) => {
                for plane in &mut solid.clip_planes {
                    *plane = self.placed_plane(*plane);
                }
                solid.clip_planes.extend(&self.clip_planes);
                solid.transform = self.transform * solid.transform;
                solid.material.opacity *= self.opacity;
                WorldItem::Solid(solid)
            }
        }
    }
}

impl Space for Spatial {
    type Output = WorldItem;
    const IS_WORLD: bool = true;

    fn moved(&self, by: Move) -> Self {
        let step = match by {
            Move::Translate(by) => Affine3A::from_translation(vector(by)),
            Move::Rotate(degrees, axis) => {
                Affine3A::from_axis_angle(vector(axis).normalize_or(Vec3::Z), (degrees % 360.0).to_radians() as f32)
            }
            Move::Scale(by) => Affine3A::from_scale(vector(by)),
        };
        Self { transform: self.transform * step, ..self.clone() }
    }

    fn draw(
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Self>,
        out: &mut Vec<WorldItem>,
    ) -> Result<()> {
        let kind = subject.element.kind;
        let solid = kind.solid().with_context(|| format!("'{}' cannot be drawn here", kind.name))?;
        let own = State { space: state.space.entering(subject.element), style: state.style.clone() };
        solid.draw(walker, subject, &own, out)
    }

    fn draw_baked(&self, baked: &Baked, out: &mut Vec<WorldItem>) -> Result<()> {
        let Baked::Solid(items) = baked else {
            bail!("this list was baked from 2D kinds, and has no meaning in a world")
        };
        out.extend(items.iter().map(|item| self.place(item.clone())));
        Ok(())
    }
}
