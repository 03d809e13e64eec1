//! Reads an OBJ file's vertices and faces.

use std::ops::Range;

use anyhow::{Result, anyhow, bail, ensure};
use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::statement::Statement;
use crate::diagnostic::excerpt;
use crate::pixels::Color;
use crate::three::polygon::triangulate;
use crate::three::{Vertex, check_triangle_count};

const MAX_CORNERS: usize = 10_000;
const KINDS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Default)]
pub struct Geometry {
    positions: Vec<Vec3>,
    colors: Vec<Option<Vec3>>,
    /// Whether vertex colours run up to 255, rather than to 1.
    has_byte_colors: bool,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// Those of all faces, one face after another.
    corners: Vec<Corner>,
    pub triangle_count: usize,
    /// The smoothing group in force, or 0.
    group: u64,
    /// For corners without a normal: each vertex's normal in each smoothing group, as an index of `smooth_normals`.
    smoothed: FxHashMap<(u32, u64), u32>,
    smooth_normals: Vec<DVec3>,
}

/// Which of the corners it has.
pub type Face = Range<usize>;

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    uv: Option<u32>,
    normal: Normal,
}

#[derive(Clone, Copy)]
enum Normal {
    OfFace,
    Given(u32),
    Smooth(u32),
}

impl Geometry {
    /// Passes over a statement that is not about vertices.
    pub fn read(&mut self, statement: &Statement) -> Result<()> {
        match statement.keyword {
            "v" => self.add_vertex(statement)?,
            "vt" => {
                let uv = statement.numbers(1..=3)?;
                self.uvs.push(Vec2::new(uv[0], uv.get(1).copied().unwrap_or(0.0)));
            }
            "vn" => self.normals.push(Vec3::from_slice(&statement.numbers(3..=3)?)),
            "s" => self.group = statement.rest.parse().unwrap_or(statement.rest.eq_ignore_ascii_case("on").into()),
            _ => {}
        }
        Ok(())
    }

    fn add_vertex(&mut self, statement: &Statement) -> Result<()> {
        let numbers = statement.numbers(3..=7)?;
        let color = match numbers[3..] {
            // A fourth number is a weight, which only curves use.
            [] | [_] => None,
            [r, g, b, ..] => Some(Vec3::new(r, g, b)),
            _ => bail!("a vertex is x y z, or x y z r g b, not 5 numbers"),
        };
        self.has_byte_colors |= color.is_some_and(|color| color.max_element() >= 2.0);
        self.positions.push(Vec3::from_slice(&numbers));
        self.colors.push(color);
        Ok(())
    }

    pub fn add_face(&mut self, statement: &Statement) -> Result<Face> {
        let size = statement.rest.split_whitespace().count();
        ensure!((3..=MAX_CORNERS).contains(&size), "a face needs from 3 to {MAX_CORNERS} corners, not {size}");
        self.triangle_count += size - 2;
        check_triangle_count(self.triangle_count)?;
        let face = self.corners.len()..self.corners.len() + size;
        for corner in statement.rest.split_whitespace() {
            self.corners.push(self.corner(corner)?);
        }
        if self.group != 0 {
            self.smooth(face.clone());
        }
        Ok(face)
    }

    /// Has the face's corners that lack a normal share one with the faces around them, each weighed by its area.
    fn smooth(&mut self, face: Face) {
        let corners = &mut self.corners[face];
        let position = |corner: &Corner| self.positions[corner.vertex as usize].as_dvec3();
        let offset = |corner: &Corner| position(corner) - position(&corners[0]);
        let area: DVec3 = corners[1..].windows(2).map(|pair| offset(&pair[0]).cross(offset(&pair[1]))).sum();
        for corner in corners.iter_mut().filter(|corner| matches!(corner.normal, Normal::OfFace)) {
            let index = *self.smoothed.entry((corner.vertex, self.group)).or_insert(self.smooth_normals.len() as u32);
            self.smooth_normals.resize(self.smoothed.len(), DVec3::ZERO);
            self.smooth_normals[index as usize] += area;
            corner.normal = Normal::Smooth(index);
        }
    }

    fn corner(&self, written: &str) -> Result<Corner> {
        let malformed = || anyhow!("'{}' is not a face's corner, such as 1, 1/2, 1//3 or 1/2/3", excerpt(written));
        let counts = [self.positions.len(), self.uvs.len(), self.normals.len()].map(|count| count as i64);
        let mut indices = [None; 3];
        for (kind, word) in written.split('/').enumerate().filter(|(_, word)| !word.is_empty()) {
            let (number, &count) = word.parse::<i64>().ok().zip(counts.get(kind)).ok_or_else(malformed)?;
            let index = if number < 0 { count + number } else { number - 1 };
            let exists = (0..count).contains(&index);
            ensure!(exists, "there is no {} {number}: they count from 1, and the file has {count} so far", KINDS[kind]);
            indices[kind] = Some(index as u32);
        }
        let [vertex, uv, normal] = indices;
        Ok(Corner { vertex: vertex.ok_or_else(malformed)?, uv, normal: normal.map_or(Normal::OfFace, Normal::Given) })
    }

    pub fn triangles(&self, faces: &[Face]) -> Result<Vec<[Vertex; 3]>> {
        let mut triangles = Vec::with_capacity(faces.iter().map(|face| face.len() - 2).sum());
        let mut vertices = Vec::new();
        for face in faces {
            vertices.clear();
            vertices.extend(self.corners[face.clone()].iter().map(|corner| self.vertex(corner)));
            triangulate(&vertices, &mut triangles)?;
        }
        Ok(triangles)
    }

    fn vertex(&self, corner: &Corner) -> Vertex {
        let full = if self.has_byte_colors { 255.0 } else { 1.0 };
        Vertex {
            position: self.positions[corner.vertex as usize],
            normal: match corner.normal {
                Normal::OfFace => Vec3::ZERO,
                Normal::Given(index) => self.normals[index as usize],
                Normal::Smooth(index) => self.smooth_normals[index as usize].normalize_or_zero().as_vec3(),
            },
            uv: corner.uv.map_or(Vec2::ZERO, |index| self.uvs[index as usize]),
            color: color(self.colors[corner.vertex as usize].map_or(Vec3::ONE, |rgb| rgb / full), 1.0),
        }
    }

    pub fn byte_size(&self) -> usize {
        let smoothing =
            self.smoothed.capacity() * size_of::<((u32, u64), u32)>() + size_of_val(&self.smooth_normals[..]);
        let vertices = size_of_val(&self.positions[..]) + size_of_val(&self.colors[..]);
        vertices
            + size_of_val(&self.uvs[..])
            + size_of_val(&self.normals[..])
            + size_of_val(&self.corners[..])
            + smoothing
    }
}

pub fn color(rgb: Vec3, alpha: f32) -> Color {
    rgb.extend(alpha).to_array().map(|channel| (channel * 255.0).round() as u8).into()
}
