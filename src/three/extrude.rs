//! Outlines, such as those of glyphs, as solids.

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, vec2};
use kurbo::{Affine, BezPath, PathEl, Shape};
use lyon_tessellation::math;
use lyon_tessellation::path::Path;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mesh::MeshBuilder;
use super::polygon::{FILL_SIZE, fill};
use super::solids::length;
use super::{Mesh, Vertex};

/// How far a curve's straight pieces may stray from it, as a share of the outline's shorter side.
const CURVE_TOLERANCE: f64 = 0.001;
/// Walls whose normals have a greater dot product than this are parts of one curve.
const SMOOTH_JOIN: f32 = 0.85;

/// The non-zero fill of an outline whose y points down, with y turned up and the front facing +z. x and y keep their
/// origin, and `depth` is centred on z = 0. A texture spans the outline's bounds. Depth 0 gives the front alone.
pub fn extruded(outline: &BezPath, depth: f32) -> Result<Mesh> {
    let half = length("depth", depth)? / 2.0;
    let bounds = outline.bounding_box();
    ensure!(outline.is_finite() && bounds.size().is_finite(), "the outline's coordinates must be finite numbers");
    let mut builder = MeshBuilder::default();
    let scale = FILL_SIZE / bounds.size().max_side();
    if bounds.is_zero_area() || !scale.is_finite() {
        return builder.finish();
    }
    let to_fill = Affine::scale_non_uniform(scale, -scale) * Affine::translate(-bounds.origin().to_vec2());
    let tolerance = (bounds.size().min_side() * scale).max(FILL_SIZE / 100.0) * CURVE_TOLERANCE;
    let triangles = fill(&flattened(&(to_fill * outline), tolerance), |place, _| place)?;

    let vertex = |place: Vec2, z: f32, normal: Vec3| {
        let (x, y) = (f64::from(place.x) / scale, f64::from(place.y) / scale);
        let position = Vec3::new((x + bounds.x0) as f32, (y - bounds.y0) as f32, z);
        Vertex::new(position, normal, vec2((x / bounds.width()) as f32, (-y / bounds.height()) as f32))
    };
    for triangle in &triangles {
        builder.add(triangle.map(|place| vertex(place, half, Vec3::Z)), [[0, 1, 2]]);
    }
    if half > 0.0 {
        for triangle in &triangles {
            builder.add(triangle.map(|place| vertex(place, -half, Vec3::NEG_Z)), [[0, 2, 1]]);
        }
        for wall in walls(triangles) {
            let row = |z: f32| wall.map(|(place, normal)| vertex(place, z, normal.extend(0.0)));
            builder.add_grid(1, 1, [row(-half), row(half)].concat());
        }
    }
    builder.finish()
}

fn flattened(outline: &BezPath, tolerance: f64) -> Path {
    let mut path = Path::builder().with_svg();
    let point = |point: kurbo::Point| math::point(point.x as f32, point.y as f32);
    kurbo::flatten(outline, tolerance, |element| match element {
        PathEl::MoveTo(to) => _ = path.move_to(point(to)),
        PathEl::LineTo(to) => _ = path.line_to(point(to)),
        _ => path.close(),
    });
    path.build()
}

/// The edges that only one triangle has, each as two ends with their outward normals. Unlike the outline's own
/// edges, these leave out what lies inside where contours overlap.
fn walls(mut triangles: Vec<[Vec2; 3]>) -> Vec<[(Vec2, Vec2); 2]> {
    let key = |place: Vec2| place.to_array().map(f32::to_bits);
    // A triangle whose corners are in line has no sense of its own, so it takes that of its larger neighbours.
    let area = |&[a, b, c]: &[Vec2; 3]| (b - a).perp_dot(c - a);
    triangles.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let (mut edges, mut known) = (Vec::new(), FxHashSet::default());
    for [a, b, c] in triangles {
        let mut sides = [(a, b), (b, c), (c, a)];
        if sides.iter().any(|&(from, to)| known.contains(&(key(from), key(to)))) {
            sides = sides.map(|(from, to)| (to, from));
        }
        known.extend(sides.map(|(from, to)| (key(from), key(to))));
        edges.extend(sides);
    }
    let border: Vec<_> = edges.into_iter().filter(|&(from, to)| !known.contains(&(key(to), key(from)))).collect();
    let outward = |from: Vec2, to: Vec2| (from - to).perp().normalize_or_zero();
    let arriving: FxHashMap<_, _> = border.iter().map(|&(from, to)| (key(to), outward(from, to))).collect();
    let leaving: FxHashMap<_, _> = border.iter().map(|&(from, to)| (key(from), outward(from, to))).collect();
    let wall = |&(from, to): &(Vec2, Vec2)| {
        let own = outward(from, to);
        let joined = |neighbour: Option<&Vec2>| match neighbour {
            Some(&other) if own.dot(other) > SMOOTH_JOIN => (own + other).normalize(),
            _ => own,
        };
        [(from, joined(arriving.get(&key(from)))), (to, joined(leaving.get(&key(to))))]
    };
    border.iter().map(wall).collect()
}
