//! A circle swept along a line of points.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::{Quat, Vec2, Vec3, vec2};

use super::mesh::{MeshBuilder, check_triangle_count, unit};
use super::{Mesh, Vertex};
use crate::budget::Budget;

const MAX_STEPS: u32 = 2000;
/// About what a triangle of a tube takes while its mesh is made.
const TRIANGLE_BYTES: usize = 64;
/// The most that a tube turns at one ring, in radians. A sharper corner gets a fan of rings, which rounds it.
const GENTLE_TURN: f32 = 0.35;

/// The corners of a regular polygon as (right, front), from the back by way of the left to the back again.
pub(super) struct Circle(Vec<Vec2>);

impl Circle {
    pub fn new(steps: u32) -> Result<Self> {
        ensure!((3..=MAX_STEPS).contains(&steps), "steps must be from 3 to {MAX_STEPS}, not {steps}");
        let corner = |step: u32| -Vec2::from(((step % steps) as f32 / steps as f32 * TAU).sin_cos());
        Ok(Self((0..=steps).map(corner).collect()))
    }

    pub fn steps(&self) -> usize {
        self.0.len() - 1
    }

    /// Each corner after its share of the way round.
    pub fn points(&self) -> impl Iterator<Item = (f32, Vec2)> {
        self.0.iter().enumerate().map(|(step, &corner)| (step as f32 / self.steps() as f32, corner))
    }
}

#[derive(Clone, Copy)]
struct Ring {
    centre: Vec3,
    /// Turns +y to the tube's direction.
    turn: Quat,
    distance: f64,
}

pub(super) fn tube(points: &[Vec3], r: f32, circle: &Circle, budget: &Budget) -> Result<Mesh> {
    let count = |rings: usize| {
        let triangles = rings.saturating_mul(2 * circle.steps());
        check_triangle_count(triangles)?;
        budget.admit(triangles * TRIANGLE_BYTES + rings * size_of::<Ring>())
    };
    count(points.len())?;
    let rings = rings(points);
    count(rings.len())?;
    let mut builder = MeshBuilder::default();
    if let [first, .., last] = rings[..] {
        let vertices = |ring: Ring| {
            circle.points().map(move |(u, around)| {
                let normal = ring.turn * Vec3::new(around.x, 0.0, around.y);
                Vertex::new(ring.centre + normal * r, normal, vec2(u, 1.0 - (ring.distance / last.distance) as f32))
            })
        };
        builder.add_grid(circle.steps(), rings.len() - 1, rings.iter().copied().flat_map(vertices));
        for (end, outwards) in [(first, Vec3::NEG_Y), (last, Vec3::Y)] {
            let rim = vertices(end).map(|vertex| vertex.position);
            add_disc(&mut builder, circle, end.centre, end.turn * outwards, rim);
        }
    }
    builder.finish()
}

/// Each ring is the one before, turned the shortest way, so that the tube does not twist.
fn rings(points: &[Vec3]) -> Vec<Ring> {
    let legs = points.windows(2).filter_map(|leg| Some((leg[1], unit(leg[1] / 2.0 - leg[0] / 2.0)?)));
    let legs: Vec<(Vec3, Vec3)> = legs.collect();
    let Some(&(_, start)) = legs.first() else { return Vec::new() };
    let mut ring = Ring { centre: points[0], turn: Quat::from_rotation_arc(Vec3::Y, start), distance: 0.0 };
    let mut rings = vec![ring];
    let closing = (points.first() == points.last()).then_some(start);
    for (index, &(end, direction)) in legs.iter().enumerate() {
        ring.distance += end.as_dvec3().distance(ring.centre.as_dvec3());
        ring.centre = end;
        let next = legs.get(index + 1).map(|leg| leg.1);
        let onwards = next.or(closing).unwrap_or(direction);
        let angle = direction.cross(onwards).length().atan2(direction.dot(onwards));
        let axis = direction.cross(onwards).try_normalize().unwrap_or_else(|| direction.any_orthonormal_vector());
        let turned =
            |share: f32| Ring { turn: (Quat::from_axis_angle(axis, angle * share) * ring.turn).normalize(), ..ring };
        if angle <= GENTLE_TURN && next.is_some() {
            rings.push(turned(0.5));
        } else {
            let parts = (angle / GENTLE_TURN).ceil() as u32;
            rings.extend((0..=parts).map(|part| turned(part as f32 / parts.max(1) as f32)));
        }
        ring = turned(1.0);
    }
    rings
}

/// Closes a ring, whose `rim` has a position for each point of `circle`, with a disc that faces `normal`.
pub(super) fn add_disc(
    builder: &mut MeshBuilder,
    circle: &Circle,
    centre: Vec3,
    normal: Vec3,
    rim: impl Iterator<Item = Vec3>,
) {
    let rim: Vec<Vec3> = rim.collect();
    let winding = (rim[0] - centre).as_dvec3().cross((rim[1] - centre).as_dvec3());
    let counter_clockwise = winding.dot(normal.as_dvec3()) > 0.0;
    let to_uv = vec2(0.5, if counter_clockwise { 0.5 } else { -0.5 });
    let edge = rim.iter().zip(circle.points()).map(|(&at, (_, around))| Vertex::new(at, normal, around * to_uv + 0.5));
    let hub = rim.len();
    let slice = |step: usize| if counter_clockwise { [hub, step, step + 1] } else { [hub, step + 1, step] };
    builder.add(edge.chain([Vertex::new(centre, normal, Vec2::splat(0.5))]), (0..circle.steps()).map(slice));
}
