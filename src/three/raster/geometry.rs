//! From meshes to triangles on the screen.

use glam::{DVec3, DVec4, IVec2, U16Vec2, Vec2, Vec3, Vec4};

use super::frame::Frame;
use crate::three::clip::{Clipper, Corner, height};
use crate::three::mesh::{Patch, face_normal};
use crate::three::solid::{MeshTransform, fractions};
use crate::three::{Solid, Vertex};

/// Positions on the screen are snapped to 1/256 of a pixel.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// How many pixels beyond the viewport a triangle may reach before it is clipped. With the largest surface, this
/// keeps differences of snapped positions under 2^23, which `scan` counts on.
const GUARD_BAND: f64 = 2048.0;
/// The near plane's distance as a share of a solid's farthest: just clear of rounding errors.
const NEAR: f64 = 1e-12;
const BATCH_TRIANGLES: usize = 2048;

pub struct Piece<'a> {
    pub solid: &'a Solid,
    pub patch: &'a Patch,
    pub shader: u32,
}

/// Splits pieces into runs that are each worth a task.
pub fn runs<'a>(mut pieces: &'a [Piece<'a>]) -> Vec<&'a [Piece<'a>]> {
    const TRIANGLES_TO_PLACE_A_PIECE: usize = 8;
    let mut runs = Vec::new();
    while !pieces.is_empty() {
        let mut work = 0;
        let full = pieces.iter().position(|piece| {
            work += piece.patch.triangles.len() + TRIANGLES_TO_PLACE_A_PIECE;
            work >= BATCH_TRIANGLES
        });
        let (run, rest) = pieces.split_at(full.map_or(pieces.len(), |last| last + 1));
        runs.push(run);
        pieces = rest;
    }
    runs
}

/// A vertex on the screen. Its attributes are divided by w, which makes them linear across the screen.
pub struct Point {
    pub snapped: IVec2,
    pub exact: Vec2,
    /// 1, u, v and the distance in front of the camera.
    pub surface: Vec4,
    /// The normal and, undivided, the depth, which is greater for what is nearer.
    pub normal_and_depth: Vec4,
    /// Premultiplied, from 0 to 1.
    pub color: Vec4,
}

pub struct Triangle {
    /// Indices of points, clockwise on the screen.
    pub corners: [u32; 3],
    /// The first and the last pixel that it may cover.
    pub first: U16Vec2,
    pub last: U16Vec2,
    pub shader: u32,
    pub from_behind: bool,
}

pub struct Batch {
    pub points: Vec<Point>,
    pub triangles: Vec<Triangle>,
    pub first_row: u16,
    pub last_row: u16,
}

impl Batch {
    pub fn new(frame: &Frame, pieces: &[Piece]) -> Self {
        let mut assembler = Assembler::new(frame);
        let mut scratch = Scratch::default();
        pieces.iter().for_each(|piece| assembler.add(piece, &mut scratch));
        let Assembler { points, triangles, .. } = assembler;
        let first_row = triangles.iter().map(|triangle| triangle.first.y).min().unwrap_or(u16::MAX);
        let last_row = triangles.iter().map(|triangle| triangle.last.y).max().unwrap_or(0);
        Self { points, triangles, first_row, last_row }
    }

    #[inline]
    pub fn corners(&self, triangle: &Triangle) -> [&Point; 3] {
        let [a, b, c] = triangle.corners;
        [&self.points[a as usize], &self.points[b as usize], &self.points[c as usize]]
    }
}

/// A position in view space and on the screen.
#[derive(Clone, Copy)]
struct Spot {
    position: DVec3,
    snapped: IVec2,
    exact: Vec2,
    shrink: f32,
    /// Whether a plane cuts it off, which leaves its place on the screen meaningless.
    outside: bool,
}

#[derive(Default)]
struct Scratch {
    planes: Vec<DVec4>,
    spots: Vec<Spot>,
    /// The point that each vertex has become, once a triangle that shows has needed it.
    points: Vec<Option<u32>>,
    clipper: Clipper,
}

/// How a piece's triangles are drawn.
struct Look {
    transform: MeshTransform,
    tint: Vec4,
    shader: u32,
    both_sides: bool,
}

impl Look {
    #[inline]
    fn corner(&self, vertex: &Vertex, position: DVec3, face: Option<Vec3>) -> Corner {
        let color = fractions(vertex.color) * self.tint;
        let normal = face.unwrap_or_else(|| self.transform.normal(vertex.normal));
        Corner { position, normal, uv: vertex.uv, color: color.with_w(1.0) * color.w }
    }
}

struct Assembler<'a> {
    frame: &'a Frame<'a>,
    view_sides: [DVec4; 4],
    guard_sides: [DVec4; 4],
    /// Turns a plane in world space to view space.
    planes_to_view: glam::DMat4,
    last_pixel: IVec2,
    /// How far the outermost samples are from a pixel's centre, in subpixels.
    sample_reach: i32,
    points: Vec<Point>,
    triangles: Vec<Triangle>,
}

impl<'a> Assembler<'a> {
    fn new(frame: &'a Frame<'a>) -> Self {
        let view = &frame.view;
        Self {
            frame,
            view_sides: view.sides(0.0),
            guard_sides: view.sides(GUARD_BAND),
            planes_to_view: glam::DMat4::from(view.from_world.inverse()).transpose(),
            last_pixel: view.size.as_ivec2() - 1,
            sample_reach: if frame.antialias { SUBPIXELS * 3 / 8 } else { 0 },
            points: Vec::with_capacity(BATCH_TRIANGLES / 2),
            triangles: Vec::with_capacity(BATCH_TRIANGLES),
        }
    }

    fn add(&mut self, &Piece { solid, patch, shader }: &Piece, scratch: &mut Scratch) {
        let Scratch { planes, spots, points, clipper } = scratch;
        let material = &solid.material;
        let to_view = self.frame.view.from_world * solid.transform.as_daffine3();
        let tint = fractions(material.color) * Vec4::ONE.with_w(material.opacity.clamp(0.0, 1.0));
        let visible = tint.w > 0.0 && to_view.is_finite();
        if !visible || !self.find_cutting_planes(solid, patch, &to_view, planes) {
            return;
        }
        let both_sides = material.double_sided || !solid.clip_planes.is_empty();
        let look = Look { transform: MeshTransform::new(to_view), tint, shader, both_sides };
        spots.clear();
        spots.extend(patch.vertices.iter().map(|vertex| {
            let position = to_view.transform_point3(vertex.position.as_dvec3());
            Spot { outside: planes.iter().any(|&plane| height(plane, position) < 0.0), ..self.spot(position) }
        }));
        points.clear();
        points.resize(spots.len(), None);

        for &[a, b, c] in &patch.triangles {
            let [a, b, c] = [usize::from(a), usize::from(b), usize::from(c)];
            let indices = if look.transform.mirrors { [a, c, b] } else { [a, b, c] };
            let corners = [&spots[indices[0]], &spots[indices[1]], &spots[indices[2]]];
            let face = || material.faceted.then(|| face_normal(corners.map(|spot| spot.position)));
            let corner = |index: usize, face| look.corner(&patch.vertices[index], spots[index].position, face);
            if corners[0].outside | corners[1].outside | corners[2].outside {
                let face = face();
                self.add_polygon(clipper.clip(indices.map(|index| corner(index, face)), planes), &look);
            } else if let Some(triangle) = self.cull(corners, &look) {
                let face = face();
                let mut shown = [0; 3];
                for (shown, index) in shown.iter_mut().zip(indices) {
                    *shown = match points[index] {
                        Some(shared) if face.is_none() => shared,
                        _ => *points[index].insert(self.add_point(&spots[index], &corner(index, face))),
                    };
                }
                self.add_triangle(triangle, shown);
            }
        }
    }

    /// Lists the planes that pass through a patch's bounds. False if the patch is out of sight.
    fn find_cutting_planes(
        &self,
        solid: &Solid,
        patch: &Patch,
        to_view: &glam::DAffine3,
        cutting: &mut Vec<DVec4>,
    ) -> bool {
        let in_view = |(least, greatest): (Vec3, Vec3)| {
            let half = (greatest.as_dvec3() - least.as_dvec3()) / 2.0;
            (to_view.transform_point3(least.as_dvec3() + half), half)
        };
        let ((centre, half), (whole_centre, whole_half)) = (in_view(patch.bounds), in_view(solid.mesh.bounds));
        let to_mesh = to_view.matrix3.transpose();
        let heights = |plane: DVec4| {
            let (middle, reach) = (height(plane, centre), (to_mesh * plane.truncate()).abs().dot(half));
            // Widened for rounding, so that a planar patch that lies in a plane is judged by its vertices.
            let reach = reach + 1e-14 * (reach + plane.w.abs());
            (middle - reach, middle + reach)
        };
        let farthest = whole_centre.z.abs() + to_mesh.z_axis.abs().dot(whole_half);
        let near = DVec4::new(0.0, 0.0, -1.0, -(farthest * NEAR).max(1e-30));
        let own = solid.clip_planes.iter().map(|plane| {
            let plane = self.planes_to_view * plane.as_dvec4();
            // A face that lies in the plane stays, whichever way its vertices were rounded.
            plane.with_w(plane.w + 1e-12 * plane.truncate().length() * (1.0 + whole_centre.length()))
        });
        cutting.clear();
        for plane in own.chain([near]).chain(self.guard_sides) {
            match heights(plane) {
                (lowest, _) if lowest >= 0.0 => {}
                (_, highest) if highest >= 0.0 => cutting.push(plane),
                _ => return false,
            }
        }
        self.view_sides.iter().all(|&side| heights(side).1 >= 0.0)
    }

    #[inline]
    fn spot(&self, position: DVec3) -> Spot {
        const SHIFT: f64 = 2.0 * GUARD_BAND;
        let view = &self.frame.view;
        let shrink = view.shrink(position);
        let pixel = view.pixel(position, shrink);
        // Shifted to be positive, where the cast rounds down.
        let shifted = (pixel + SHIFT).max(glam::DVec2::ZERO).min(view.size + 2.0 * SHIFT);
        let snapped = (shifted * f64::from(SUBPIXELS) + 0.5).as_ivec2() - SHIFT as i32 * SUBPIXELS;
        Spot { position, snapped, exact: pixel.as_vec2(), shrink: shrink as f32, outside: false }
    }

    /// The triangle, still without its corners, unless it faces away or cannot cover a sample.
    #[inline]
    fn cull(&self, [a, b, c]: [&Spot; 3], look: &Look) -> Option<Triangle> {
        let (a, b, c) = (a.snapped, b.snapped, c.snapped);
        let area = (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2());
        let from_behind = area > 0;
        if area == 0 || from_behind && !look.both_sides {
            return None;
        }
        let first = ((a.min(b).min(c) + (SUBPIXELS / 2 - 1 - self.sample_reach)) >> SUBPIXEL_BITS).max(IVec2::ZERO);
        let last = ((a.max(b).max(c) + (self.sample_reach - SUBPIXELS / 2)) >> SUBPIXEL_BITS).min(self.last_pixel);
        let (corners, shader) = ([0; 3], look.shader);
        let triangle = Triangle { corners, first: first.as_u16vec2(), last: last.as_u16vec2(), shader, from_behind };
        first.cmple(last).all().then_some(triangle)
    }

    fn add_polygon(&mut self, polygon: &[Corner], look: &Look) {
        for pair in polygon.windows(2).skip(1) {
            let corners = [&polygon[0], &pair[0], &pair[1]];
            let spots = corners.map(|corner| self.spot(corner.position));
            if let Some(triangle) = self.cull(spots.each_ref(), look) {
                let points = [0, 1, 2].map(|index| self.add_point(&spots[index], corners[index]));
                self.add_triangle(triangle, points);
            }
        }
    }

    #[inline]
    fn add_point(&mut self, spot: &Spot, corner: &Corner) -> u32 {
        let distance = -spot.position.z as f32;
        let depth = if self.frame.view.parallel { -distance } else { spot.shrink };
        self.points.push(Point {
            snapped: spot.snapped,
            exact: spot.exact,
            surface: Vec4::new(1.0, corner.uv.x, corner.uv.y, distance) * spot.shrink,
            normal_and_depth: (corner.normal * spot.shrink).extend(depth),
            color: corner.color * spot.shrink,
        });
        self.points.len() as u32 - 1
    }

    #[inline]
    fn add_triangle(&mut self, triangle: Triangle, [a, b, c]: [u32; 3]) {
        self.triangles.push(Triangle { corners: if triangle.from_behind { [a, b, c] } else { [a, c, b] }, ..triangle });
    }
}
