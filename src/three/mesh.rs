use anyhow::{Result, bail, ensure};
use glam::{DVec3, Vec2, Vec3};

use crate::pixels::Color;

const MAX_TRIANGLES: usize = 4_000_000;
const PATCH_TRIANGLES: usize = 1024;

/// Refuses a mesh that is past the limit. Call it before computing one.
pub fn check_triangle_count(count: usize) -> Result<()> {
    ensure!(count <= MAX_TRIANGLES, "a mesh of {count} triangles is too large: the limit is {MAX_TRIANGLES}");
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// (0, 0) is the texture's top left and (1, 1) its bottom right. Beyond those it repeats.
    pub uv: Vec2,
    pub color: Color,
}

impl Vertex {
    /// A white vertex.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Color::WHITE }
    }

    /// Fails if a number is not finite. `place` names the vertex.
    pub(super) fn check(&self, place: impl Fn() -> String) -> Result<()> {
        let (field, value) = match self {
            Self { position, .. } if !position.is_finite() => ("position", position.to_string()),
            Self { normal, .. } if !normal.is_finite() => ("normal", normal.to_string()),
            Self { uv, .. } if !uv.is_finite() => ("uv", uv.to_string()),
            _ => return Ok(()),
        };
        bail!("{}: the {field} must be finite numbers, not {value}", place())
    }
}

/// Triangles that no longer change, counter-clockwise from the front.
#[derive(Debug)]
pub struct Mesh {
    pub(super) patches: Vec<Patch>,
    pub(super) bounds: (Vec3, Vec3),
    /// Whether every vertex is opaque.
    pub(super) opaque: bool,
    /// Whether a texture coordinate lies beyond 0-1. If none does, a texture's edges do not blend with each other.
    pub(super) repeats: bool,
}

/// A run of triangles with the vertices that they use: the unit of culling and of parallel work.
#[derive(Debug)]
pub(super) struct Patch {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u16; 3]>,
    pub bounds: (Vec3, Vec3),
}

impl Mesh {
    /// A zero normal stands for the face's own.
    pub fn from_triangles(mut triangles: Vec<[Vertex; 3]>) -> Result<Self> {
        check_triangle_count(triangles.len())?;
        for (index, triangle) in triangles.iter_mut().enumerate() {
            let positions = triangle.map(|vertex| vertex.position.as_dvec3());
            for (corner, vertex) in triangle.iter_mut().enumerate() {
                vertex.check(|| format!("triangle {}, vertex {}", index + 1, corner + 1))?;
                vertex.normal = unit(vertex.normal).unwrap_or_else(|| face_normal(positions));
            }
        }
        let patches = triangles.chunks(PATCH_TRIANGLES).map(|run| {
            let indices = (0..run.len() as u16).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]);
            Patch::new(run.as_flattened().to_vec(), indices.collect())
        });
        Ok(Self::from_patches(patches.collect()))
    }

    fn from_patches(patches: Vec<Patch>) -> Self {
        let vertices = || patches.iter().flat_map(|patch| &patch.vertices);
        Self {
            bounds: bounds_of(patches.iter().flat_map(|patch| [patch.bounds.0, patch.bounds.1])).unwrap_or_default(),
            opaque: vertices().all(|vertex| vertex.color.a == 255),
            repeats: vertices().any(|vertex| (vertex.uv - 0.5).abs().max_element() > 0.5001),
            patches,
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.patches.iter().map(|patch| patch.triangles.len()).sum()
    }

    /// The memory that the mesh holds.
    pub fn byte_size(&self) -> usize {
        let size = |patch: &Patch| size_of::<Patch>() + size_of_val(&*patch.vertices) + size_of_val(&*patch.triangles);
        size_of::<Self>() + self.patches.iter().map(size).sum::<usize>()
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.patches.iter().flat_map(|patch| {
            patch.triangles.iter().map(|triangle| triangle.map(|index| patch.vertices[usize::from(index)]))
        })
    }
}

impl Patch {
    fn new(vertices: Vec<Vertex>, triangles: Vec<[u16; 3]>) -> Self {
        let bounds = bounds_of(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
        Self { vertices, triangles, bounds }
    }
}

/// Gathers triangles that share vertices.
#[derive(Default)]
pub(super) struct MeshBuilder {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl MeshBuilder {
    /// Adds vertices, and triangles that count them from 0. Triangles with two corners in one place are left out.
    pub fn add(&mut self, vertices: impl IntoIterator<Item = Vertex>, triangles: impl IntoIterator<Item = [usize; 3]>) {
        let first = self.vertices.len();
        self.vertices.extend(vertices);
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| self.vertices[first + index].position);
            if a != b && b != c && c != a {
                self.triangles.push(triangle.map(|index| (first + index) as u32));
            }
        }
    }

    /// Adds `columns` + 1 by `rows` + 1 vertices, row by row. From the front, columns go right and rows go up.
    pub fn add_grid(&mut self, columns: usize, rows: usize, vertices: impl IntoIterator<Item = Vertex>) {
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
        let halves = |at: usize| [[at, at + 1, at + columns + 2], [at, at + columns + 2, at + columns + 1]];
        self.add(vertices, cells.flat_map(halves));
    }

    pub fn finish(self) -> Result<Mesh> {
        check_triangle_count(self.triangles.len())?;
        ensure!(self.vertices.iter().all(|vertex| vertex.position.is_finite()), "the solid is too large");
        // For each vertex, the last patch that used it and its index there.
        let mut places = vec![(u32::MAX, 0); self.vertices.len()];
        let patches = self.triangles.chunks(PATCH_TRIANGLES).zip(0..).map(|(run, patch)| {
            let mut vertices = Vec::new();
            let mut local = |index: u32| {
                let place = &mut places[index as usize];
                if place.0 != patch {
                    *place = (patch, vertices.len() as u16);
                    vertices.push(self.vertices[index as usize]);
                }
                place.1
            };
            let triangles = run.iter().map(|triangle| triangle.map(&mut local)).collect();
            vertices.shrink_to_fit();
            Patch::new(vertices, triangles)
        });
        Ok(Mesh::from_patches(patches.collect()))
    }
}

/// The least and the greatest corner of the box around some points.
pub(super) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Option<(Vec3, Vec3)> {
    points.into_iter().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The direction of a vector of any length, however small or large.
pub(super) fn unit(vector: Vec3) -> Option<Vec3> {
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3())
}

/// The unit normal on the side from which the corners run counter-clockwise; zero if they are in line.
pub(super) fn face_normal([a, b, c]: [DVec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}
