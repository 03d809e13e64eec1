//! The built-in solids, centred on the origin. A negative size counts as positive.
//!
//! `steps` is the number of sides of a circle. On round solids the middle of a texture faces +z.

use std::f32::consts::{PI, TAU};

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, vec2, vec3};

pub use super::extrude::extruded;
use super::mesh::{MeshBuilder, check_triangle_count, unit};
use super::tube::{Circle, add_disc, tube};
use super::{Mesh, Vertex};
use crate::budget::Budget;

/// A box with the whole texture on each face.
pub fn cuboid(size: Vec3) -> Result<Mesh> {
    ensure!(size.is_finite(), "size must be finite numbers, not {size}");
    let half = size.abs() / 2.0;
    let mut builder = MeshBuilder::default();
    let sides = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X].map(|normal| (normal, Vec3::Y));
    for (normal, up) in sides.into_iter().chain([(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)]) {
        add_face(&mut builder, normal, up, half);
    }
    builder.finish()
}

/// A rectangle in the xy plane that faces +z.
pub fn plane(w: f32, h: f32) -> Result<Mesh> {
    let mut builder = MeshBuilder::default();
    add_face(&mut builder, Vec3::Z, Vec3::Y, vec3(length("w", w)?, length("h", h)?, 0.0) / 2.0);
    builder.finish()
}

/// A sphere of `steps` slices and half as many bands, which wears a texture as a globe wears a map.
pub fn ball(r: f32, steps: u32) -> Result<Mesh> {
    let (r, circle) = (length("r", r)?, Circle::new(steps)?);
    let bands = circle.steps().div_ceil(2);
    check_triangle_count(2 * circle.steps() * (bands - 1))?;
    let ring = |band: usize| {
        let v = 1.0 - band as f32 / bands as f32;
        let (reach, y) = if band.is_multiple_of(bands) { (0.0, 1.0 - 2.0 * v) } else { (v * PI).sin_cos() };
        circle.points().map(move |(u, around)| {
            let normal = vec3(around.x * reach, y, around.y * reach);
            Vertex::new(normal * r, normal, vec2(u, v))
        })
    };
    let mut builder = MeshBuilder::default();
    builder.add_grid(circle.steps(), bands, (0..=bands).flat_map(ring));
    builder.finish()
}

/// A cone with its tip up.
pub fn cone(r: f32, h: f32, steps: u32) -> Result<Mesh> {
    // With a single band, shading and texture would kink along every triangle that meets the tip.
    const BANDS: usize = 8;
    let (r, h, circle) = (length("r", r)?, length("h", h)?, Circle::new(steps)?);
    let ring = |band: usize| {
        let v = 1.0 - band as f32 / BANDS as f32;
        circle.points().map(move |(u, around)| {
            let normal = unit(vec3(around.x * h, r, around.y * h)).unwrap_or(Vec3::Y);
            Vertex::new(vec3(around.x * r * v, h * (0.5 - v), around.y * r * v), normal, vec2(u, v))
        })
    };
    let mut builder = MeshBuilder::default();
    builder.add_grid(circle.steps(), BANDS, (0..=BANDS).flat_map(ring));
    add_disc(&mut builder, &circle, Vec3::Y * (-h / 2.0), Vec3::NEG_Y, ring(0).map(|vertex| vertex.position));
    builder.finish()
}

/// A capped tube through the points, with round corners. The top of a texture is at the last point.
pub fn rod(points: &[Vec3], r: f32, steps: u32, budget: &Budget) -> Result<Mesh> {
    ensure!(points.len() >= 2, "a rod needs at least 2 points, not {}", points.len());
    check_points(points)?;
    tube(points, length("r", r)?, &Circle::new(steps)?, budget)
}

/// A tube of radius `thickness` that rises about the y axis from +x: a right-handed screw if `turns` is positive.
pub fn spiral(r: f32, h: f32, turns: f32, thickness: f32, steps: u32, budget: &Budget) -> Result<Mesh> {
    let (r, h, circle) = (length("r", r)?, length("h", h)?, Circle::new(steps)?);
    let per_turn = (2 * circle.steps()).max(24);
    let segments = ((length("turns", turns)? * per_turn as f32).ceil() as usize).max(1);
    check_triangle_count(segments.saturating_mul(2 * circle.steps()))?;
    let point = |index: usize| {
        let along = index as f32 / segments as f32;
        let (sin, cos) = ((along * turns).fract() * TAU).sin_cos();
        vec3(r * cos, h * (along - 0.5), -r * sin)
    };
    tube(&(0..=segments).map(point).collect::<Vec<_>>(), length("thickness", thickness)?, &circle, budget)
}

pub(super) fn length(name: &str, value: f32) -> Result<f32> {
    ensure!(value.is_finite(), "{name} must be a finite number, not {value}");
    Ok(value.abs())
}

pub(super) fn check_points(points: &[Vec3]) -> Result<()> {
    for (index, point) in points.iter().enumerate() {
        ensure!(point.is_finite(), "point {} must be finite numbers, not {point}", index + 1);
    }
    Ok(())
}

fn add_face(builder: &mut MeshBuilder, normal: Vec3, up: Vec3, half: Vec3) {
    let right = up.cross(normal);
    let vertex =
        |uv: Vec2| Vertex::new((normal + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y)) * half, normal, uv);
    builder.add_grid(1, 1, [Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::X].map(vertex));
}
