//! The meshes of the kinds in a world.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::{Affine3A, Vec3};

use super::Look;
use crate::pixels::{Color, mul255};
use crate::resources::Resources;
use crate::scene::walk::Walker;
use crate::scene::{Field, Role, Value};
use crate::three::{Material, Mesh, Part, solids};

/// Text is shaped at this size and then scaled, since a world's own units may be far too small to shape in.
const SHAPING_SIZE: f64 = 100.0;

/// A mesh in an element's own space.
#[derive(Clone, Debug)]
pub struct Body {
    pub mesh: Arc<Mesh>,
    pub transform: Affine3A,
    pub material: Material,
}

/// The element's bodies, and the memory that only they hold.
pub fn bodies(walker: &mut Walker<'_>, look: Look<'_>) -> Result<(Vec<Body>, usize)> {
    let (element, resources) = (look.own, &walker.scene.resources);
    let material = material(walker, look)?;
    let length = |field| element.number(field).max(0.0) as f32;
    let (steps, r, h) = (element.number(Field::Steps).clamp(3.0, 512.0) as u32, length(Field::R), length(Field::H));
    // One mesh of unit size serves every solid of a kind, whatever its size is tweened to.
    let unit = |make: &dyn Fn() -> Result<Mesh>, size: Vec3| {
        let mesh = shared_mesh(resources, &format!("{} {steps}", element.kind.name), make)?;
        let body = Body { mesh, transform: Affine3A::from_scale(size), material: material.clone() };
        Ok((if size.cmpgt(Vec3::ZERO).bitmask().count_ones() >= 2 { vec![body] } else { vec![] }, 0))
    };
    let whole = |mesh: Arc<Mesh>| Body { mesh, transform: Affine3A::IDENTITY, material: material.clone() };
    let own = |mesh: Mesh| (mesh.byte_size(), vec![whole(Arc::new(mesh))]);
    let (bytes, bodies) = match (element.kind.role, element.get(Field::File)) {
        (Role::Box, _) => {
            let size = element.tuple(Field::Size).map(|side| side.max(0.0) as f32);
            return unit(&|| solids::cuboid(Vec3::ONE), size.into());
        }
        (Role::Ball, _) => return unit(&|| solids::ball(1.0, steps), Vec3::splat(r)),
        (Role::Cone, _) => return unit(&|| solids::cone(1.0, 1.0, steps), Vec3::new(r, h, r)),
        (Role::Plane, _) if length(Field::W) * h == 0.0 => (0, vec![]),
        (Role::Plane, _) => return unit(&|| solids::plane(1.0, 1.0), Vec3::new(length(Field::W), h, 1.0)),
        (Role::Rod, _) => {
            let points = element.numbers(Field::Points).as_chunks().0.iter();
            let points: Vec<Vec3> = points.map(|point| point.map(|at| at as f32).into()).collect();
            own(solids::rod(&points, r, steps, &resources.budget)?)
        }
        (Role::Spiral, _) => {
            let turns = element.number(Field::Turns) as f32;
            own(solids::spiral(r, h, turns, length(Field::Thickness), steps, &resources.budget)?)
        }
        (Role::Text, _) => return letters(walker, look, material),
        (_, Some(Value::Model(model))) => {
            let tinted =
                |a: Color, b: Color| Color::from(std::array::from_fn(|i| mul255(a.channels()[i], b.channels()[i])));
            let own_shine = look.get(Field::Specular).is_some();
            let part_body = |part: &Part| Body {
                material: Material {
                    color: tinted(material.color, part.color),
                    texture: material.texture.clone().or_else(|| part.texture.clone()),
                    specular: if own_shine { material.specular } else { part.specular },
                    shininess: if own_shine { material.shininess } else { part.shininess },
                    ..material.clone()
                },
                ..whole(part.mesh.clone())
            };
            (0, model.parts.iter().map(part_body).collect())
        }
        _ => match element.get(Field::Triangles).or(element.get(Field::Derived)) {
            Some(Value::Mesh(mesh)) => (0, vec![whole(Arc::clone(mesh))]),
            _ => bail!("{} has no triangles", element.kind.name),
        },
    };
    Ok((bodies, bytes))
}

fn shared_mesh(resources: &Resources, name: &str, make: &dyn Fn() -> Result<Mesh>) -> Result<Arc<Mesh>> {
    let held = resources.once(name, || {
        let mesh = make()?;
        let bytes = mesh.byte_size();
        resources.budget.hold(Arc::new(mesh), bytes)
    });
    held.map(|mesh| Arc::clone(&mesh))
}

fn material(walker: &mut Walker<'_>, look: Look<'_>) -> Result<Material> {
    let mut texture = None;
    if let Some(Value::Image(picture)) = look.get(Field::Texture) {
        walker.uses |= picture.channel;
        texture = Some(picture.load_texture()?);
    }
    Ok(Material {
        color: look.color(),
        opacity: 1.0,
        texture,
        smooth: look.flag(Field::Smooth),
        lit: look.flag(Field::Lit),
        double_sided: look.flag(Field::DoubleSided),
        flat: look.flag(Field::Flat),
        specular: look.number(Field::Specular).max(0.0) as f32,
        shininess: look.number(Field::Shininess).max(1.0) as f32,
    })
}

fn letters(walker: &mut Walker<'_>, look: Look<'_>, mut material: Material) -> Result<(Vec<Body>, usize)> {
    let element = look.own;
    ensure!(!matches!(look.get(Field::Font), Some(Value::Record(_))), "a bitmap font has no meaning in a world");
    ensure!(!element.has(Field::Stroke), "'stroke' is a 2D field, and has no meaning in a world");
    let unit = look.get(Field::Size).and_then(Value::as_number).unwrap_or(1.0) / SHAPING_SIZE;
    if unit <= 0.0 {
        return Ok((vec![], 0));
    }
    ensure!(!matches!(element.get(Field::Along), Some(Value::Path(_))), "in a world, text follows a 3D path");
    let (layout, _) = super::layout(walker, look, Some((SHAPING_SIZE, 1.0 / unit)))?;
    let depth = (element.number(Field::Depth).max(0.0) / unit) as f32;
    material.color = element.get(Field::Fill).and_then(Value::as_color).unwrap_or(material.color);
    material.double_sided |= depth == 0.0 && look.get(Field::DoubleSided).is_none();
    let share = [("center", 0.5), ("right", 1.0)].into_iter().find(|(align, _)| *align == element.text(Field::Align));
    let _outlines = walker.scene.resources.budget.charge(layout.outline_bytes())?;
    let (scale, glyphs) = (Affine3A::from_scale(Vec3::splat(unit as f32)), layout.glyphs());
    let (first_baseline, mut bodies) = (glyphs.first().map_or(0.0, |(_, at)| at.y), Vec::new());
    let mut bytes = 0;
    for (outline, at) in glyphs.iter().filter(|(outline, _)| !outline.elements().is_empty()) {
        let placed = match element.get(Field::Along) {
            Some(Value::Route(route)) => {
                let start =
                    element.number(Field::Start) + share.map_or(0.0, |(_, share)| share * f64::from(route.length()));
                let lower = Affine3A::from_translation(Vec3::NEG_Y * ((at.y - first_baseline) * unit) as f32);
                route.frame_at((start + at.x * unit) as f32) * lower
            }
            _ => Affine3A::from_translation(
                Vec3::new(at.x as f32, (layout.frame.center().y - at.y) as f32, 0.0) * unit as f32,
            ),
        };
        let mesh = Arc::new(solids::extruded(outline, depth)?);
        bytes += mesh.byte_size() + size_of::<Body>();
        walker.scene.resources.budget.admit(bytes)?;
        bodies.push(Body { mesh, transform: placed * scale, material: material.clone() });
    }
    Ok((bodies, bytes))
}
