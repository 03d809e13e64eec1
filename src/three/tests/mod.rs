mod coverage;
mod meshes;
mod obj;
mod shading;
mod viewing;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec3};

use super::*;
use crate::budget::Budget;
use crate::pixels::{Color, Surface, Texture};

const RED: Color = Color::new(255, 0, 0, 255);
const GREEN: Color = Color::new(0, 255, 0, 255);
const BLUE: Color = Color::new(0, 0, 255, 255);

/// In a picture of 100x100, a unit in the plane z = 0 is 10 pixels, and the origin is at (50, 50).
const CAMERA: Camera =
    Camera { position: vec3(0.0, 0.0, 5.0), target: Vec3::ZERO, up: Vec3::Y, fov: 90.0, ortho: None };

fn plenty() -> Budget {
    Budget::new(1 << 30)
}

fn world(solids: impl Into<Vec<Solid>>) -> World {
    World { camera: CAMERA, ambient: Vec3::ONE, lights: Vec::new(), solids: solids.into(), antialias: false }
}

fn solid(mesh: anyhow::Result<Mesh>, color: Color) -> Solid {
    let material = Material { color, ..Material::default() };
    Solid { mesh: Arc::new(mesh.unwrap()), transform: Affine3A::IDENTITY, material, clip_planes: Vec::new() }
}

fn square(side: f32, z: f32, color: Color) -> Solid {
    Solid { transform: Affine3A::from_translation(Vec3::Z * z), ..solid(solids::plane(side, side), color) }
}

fn at(position: Vec3) -> Vertex {
    Vertex::new(position, Vec3::ZERO, Vec2::ZERO)
}

fn texture(width: u32, height: u32, color: impl Fn(u32, u32) -> Color) -> Arc<Texture> {
    let pixels = (0..width * height).map(|index| color(index % width, index / width).premultiplied()).collect();
    Arc::new(Texture::new(Surface { width, height, pixels }))
}

/// Red and green above blue and white.
fn quarters() -> Arc<Texture> {
    texture(2, 2, |x, y| [RED, GREEN, BLUE, Color::WHITE][(2 * y + x) as usize])
}

/// The premultiplied channels.
fn pixel(picture: &Surface, x: u32, y: u32) -> [u8; 4] {
    picture.row(y)[x as usize].to_le_bytes()
}

#[track_caller]
fn assert_pixel(picture: &Surface, x: u32, y: u32, expected: [f32; 4]) {
    let actual = pixel(picture, x, y);
    let near = actual.iter().zip(expected).all(|(&actual, expected)| (f32::from(actual) - expected).abs() <= 1.0);
    assert!(near, "({x}, {y}) is {actual:?}, not {expected:?}");
}

#[track_caller]
fn assert_error<T>(result: anyhow::Result<T>, expected: &str) {
    let message = format!("{:#}", result.map(drop).expect_err(expected));
    assert!(message.contains(expected), "'{message}' lacks '{expected}'");
}

/// A point within 1 of the origin on each axis.
fn random_point(random: &mut fastrand::Rng) -> Vec3 {
    vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}
