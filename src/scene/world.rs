//! Turns a world's nodes and commands into solids and lights, and those into a picture.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use glam::{Affine3A, EulerRot, Mat4, Quat, Vec3, Vec4};
use kurbo::{Affine, Size};

use super::build::{self, Look};
use super::capture::Baked;
use super::flat::Flat;
use super::walk::{Space, State, Subject, Walker};
use super::{Element, Field, Move, Place, Role, Scene, Value, kinds};
use crate::display::{Draw, Item, Shared, Source};
use crate::pixels::Color;
use crate::resources::Deferred;
use crate::three::{Camera, Light, LightSource, Solid, World};

/// The largest picture of a whole world. Of one that is shown larger, only the part in view is drawn.
const MAX_RESOLUTION: f64 = 8192.0;

/// A place in a world.
#[derive(Clone)]
pub(super) struct Spatial {
    pub transform: Affine3A,
    opacity: f32,
    /// In the world's space.
    clip_planes: Vec<Vec4>,
}

#[derive(Clone, Debug)]
pub enum Thing {
    Solid(Solid),
    Light(Light),
}

fn vector(numbers: [f64; 3]) -> Vec3 {
    numbers.map(|number| number as f32).into()
}

fn brightness(color: Color) -> Vec3 {
    Vec3::new(color.r.into(), color.g.into(), color.b.into()) / 255.0
}

impl Spatial {
    pub const ORIGIN: Self = Self { transform: Affine3A::IDENTITY, opacity: 1.0, clip_planes: Vec::new() };

    /// The space within an element.
    pub fn entering(&self, element: &Element) -> Self {
        let triple = |fields: [Field; 3]| vector(fields.map(|field| element.number(field)));
        let [pitch, yaw, roll] = [Field::RotationX, Field::RotationY, Field::RotationZ]
            .map(|field| (element.number(field) % 360.0).to_radians() as f32);
        let transform = self.transform
            * Affine3A::from_scale_rotation_translation(
                triple([Field::ScaleX, Field::ScaleY, Field::ScaleZ]) * element.number(Field::Scale) as f32,
                Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
                triple([Field::X, Field::Y, Field::Z]),
            );
        let opacity = self.opacity * element.number(Field::Opacity).clamp(0.0, 1.0) as f32;
        let mut inner = Self { transform, opacity, clip_planes: self.clip_planes.clone() };
        for plane in element.many(Field::ClipPlanes) {
            let plane = Vec4::from_array(std::array::from_fn(|index| plane.as_numbers()[index] as f32));
            inner.clip_planes.push(inner.placed_plane(plane));
        }
        inner
    }

    fn placed_plane(&self, plane: Vec4) -> Vec4 {
        Mat4::from(self.transform.inverse()).transpose() * plane
    }

    fn place(&self, thing: Thing) -> Thing {
        match thing {
            Thing::Light(Light { source, color }) => Thing::Light(Light {
                source: match source {
                    LightSource::Direction(direction) => {
                        LightSource::Direction(self.transform.transform_vector3(direction))
                    }
                    LightSource::Point(point) => LightSource::Point(self.transform.transform_point3(point)),
                },
                color: color * self.opacity,
            }),
            Thing::Solid(mut solid) => {
                solid.clip_planes.iter_mut().for_each(|plane| *plane = self.placed_plane(*plane));
                solid.clip_planes.extend(&self.clip_planes);
                solid.transform = self.transform * solid.transform;
                solid.material.opacity *= self.opacity;
                Thing::Solid(solid)
            }
        }
    }
}

impl Space for Spatial {
    type Drawn = Thing;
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

    fn draw(walker: &mut Walker<'_>, subject: Subject<'_>, state: &State<Self>, out: &mut Vec<Thing>) -> Result<()> {
        let element = subject.element;
        let space = state.space.entering(element);
        match element.kind.role {
            Role::Group | Role::List | Role::Primitive => {
                walker.members(subject, &state.within(space, element), out)?
            }
            Role::Light => {
                let direction = element.has(Field::Direction).then(|| vector(element.tuple(Field::Direction)));
                let source = direction.map_or(LightSource::Point(Vec3::ZERO), LightSource::Direction);
                let color = brightness(element.color(Field::Color)) * element.number(Field::Intensity).max(0.0) as f32;
                out.push(space.place(Thing::Light(Light { source, color })));
            }
            _ => {
                for build::Body { mesh, transform, material } in build::solid(walker, element, &state.style)? {
                    // A triangle is far less work than a command, but lists can multiply them too.
                    walker.spend(mesh.triangle_count() / 32)?;
                    out.push(space.place(Thing::Solid(Solid { mesh, transform, material, clip_planes: vec![] })));
                }
            }
        }
        Ok(())
    }

    fn draw_baked(&self, baked: &Baked, out: &mut Vec<Thing>) -> Result<()> {
        let Baked::Solid(things) = baked else {
            bail!("this list was baked from 2D kinds, and has no meaning in a world")
        };
        out.extend(things.iter().map(|thing| self.place(thing.clone())));
        Ok(())
    }
}

pub(super) fn size(scene: &Scene, world: &Element) -> Size {
    let side = |field, stage: f64| world.maybe_number(field).unwrap_or(stage).max(0.0);
    Size::new(side(Field::W, scene.size.width), side(Field::H, scene.size.height))
}

/// The pixels that a world is drawn with: as many as it covers.
pub(super) fn resolution(scene: &Scene, world: &Element, placed: Flat) -> Size {
    let size = size(scene, world);
    let zoom = (placed.transform.spectral_norm() * placed.later_zoom).min(MAX_RESOLUTION / size.max_side());
    Size::new((size.width * zoom).round().max(1.0), (size.height * zoom).round().max(1.0))
}

pub(super) fn camera(scene: &Scene, world: Subject<'_>) -> Result<Camera> {
    let default = Element::new(&kinds::LENS, Place::default());
    let lens = match (world.node.and_then(|(id, _)| scene.lens(id)), world.element.get(Field::Camera)) {
        (Some(lens), _) => &scene.nodes[lens].element,
        (_, Some(Value::Record(lens))) => lens,
        _ => &default,
    };
    let [position, target, up] = [Field::Position, Field::Target, Field::Up].map(|field| vector(lens.tuple(field)));
    let fov = lens.number(Field::Fov).clamp(0.1, 179.0) as f32;
    let camera =
        Camera { position, target, up, fov, ortho: lens.maybe_number(Field::Ortho).map(|h| h.max(1e-9) as f32) };
    camera.check().map(|()| camera)
}

/// The state within a world. The stage's text size would be enormous there.
pub(super) fn entrance(world: &Element, style: &Rc<Element>) -> State<Spatial> {
    let mut style = style.clone();
    Rc::make_mut(&mut style).set(Field::Size, None);
    State { space: (), style }.within(Spatial::ORIGIN, world)
}

/// The world as a picture, in its own space, which is rasterised only if it comes to be drawn.
pub(super) fn item(
    walker: &mut Walker<'_>,
    subject: Subject<'_>,
    style: &Rc<Element>,
    resolution: Size,
) -> Result<Item> {
    let (element, mut things) = (subject.element, Vec::new());
    walker.members(subject, &entrance(element, style), &mut things)?;
    let ambient = match element.get(Field::Ambient) {
        Some(Value::Color(color)) => brightness(*color),
        _ => Vec3::splat(element.number(Field::Ambient).max(0.0) as f32),
    };
    let (camera, antialias) =
        (camera(walker.scene, subject)?, Look { own: element, inherited: style }.flag(Field::Antialias));
    let mut world = World { camera, ambient, lights: vec![], solids: vec![], antialias };
    for thing in things {
        match thing {
            Thing::Solid(solid) => world.solids.push(solid),
            Thing::Light(light) => world.lights.push(light),
        }
    }
    if world.lights.is_empty() && !element.has(Field::Ambient) {
        // From above the viewer's left shoulder.
        let (ahead, up) = ((camera.target - camera.position).normalize_or_zero(), camera.up.normalize_or_zero());
        let source = LightSource::Direction(ahead - 0.6 * up + 0.4 * ahead.cross(up));
        world.lights.push(Light { source, color: Vec3::splat(0.9) });
    }
    let size = size(walker.scene, element);
    let draw_part = Arc::new(move |part, width, height| world.render_part(resolution, part, width, height));
    let picture = Deferred::scalable(&walker.scene.resources.budget, resolution, element.place.locator(), draw_part);
    let source = Source::Deferred(Shared::new(picture));
    let stretch = Affine::scale_non_uniform(size.width / resolution.width, size.height / resolution.height);
    Ok(Item::new(0, stretch, Draw::Image { source, tint: Color::WHITE, smooth: true }))
}
