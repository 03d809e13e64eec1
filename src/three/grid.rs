//! Meshes from grids of vertices, with smooth normals.

use anyhow::{Result, ensure};
use glam::Vec3;

use super::mesh::{MeshBuilder, bounds_of, check_triangle_count, unit};
use super::{Mesh, Vertex};

/// Vertices nearer than this share of the coordinates' range are in the same place but for rounding.
const SAME_PLACE: f32 = 1e-6;

impl Mesh {
    /// Joins (`columns` + 1) * (`rows` + 1) vertices, given row by row. With u along a row and v from row to row, the
    /// front is the side of du x dv. Zero normals become smooth ones, also across edges that meet and at poles.
    pub fn grid(columns: usize, rows: usize, mut vertices: Vec<Vertex>) -> Result<Self> {
        ensure!(columns > 0 && rows > 0, "a surface needs at least 1 step each way, not {columns} by {rows}");
        check_triangle_count(columns.saturating_mul(rows).saturating_mul(2))?;
        let (across, count) = (columns + 1, (columns + 1) * (rows + 1));
        ensure!(vertices.len() == count, "{columns} by {rows} steps need {count} vertices, not {}", vertices.len());
        for (index, vertex) in vertices.iter().enumerate() {
            let (u, v) = ((index % across) as f32 / columns as f32, (index / across) as f32 / rows as f32);
            vertex.check(|| format!("the surface at u = {u}, v = {v}"))?;
        }
        let mut normals = cell_normal_sums(across, &vertices);
        join_borders(across, &mut vertices, &mut normals);
        for (vertex, smooth) in vertices.iter_mut().zip(normals) {
            vertex.normal = unit(vertex.normal).unwrap_or_else(|| smooth.normalize_or_zero());
        }
        let mut builder = MeshBuilder::default();
        builder.add_grid(columns, rows, vertices);
        builder.finish()
    }
}

/// For each vertex, the sum of the unit normals of the cells around it.
fn cell_normal_sums(across: usize, vertices: &[Vertex]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; vertices.len()];
    for at in (0..vertices.len() - across).filter(|at| at % across != across - 1) {
        let corners = [at, at + 1, at + across + 1, at + across];
        let [a, b, c, d] = corners.map(|corner| vertices[corner].position.as_dvec3());
        let normal = (c - a).cross(d - b).normalize_or_zero().as_vec3();
        corners.into_iter().for_each(|corner| sums[corner] += normal);
    }
    sums
}

/// Gives one position and one normal to a border that shrinks to a point, and to opposite borders where they meet.
fn join_borders(across: usize, vertices: &mut [Vertex], normals: &mut [Vec3]) {
    let (least, greatest) = bounds_of(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
    let tolerance = least.abs().max(greatest.abs()).max_element() * SAME_PLACE;
    let count = vertices.len();
    let mut join = |group: &[usize]| {
        let place = vertices[group[0]].position;
        if group.iter().all(|&at| vertices[at].position.abs_diff_eq(place, tolerance)) {
            let normal = group.iter().map(|&at| normals[at]).sum();
            group.iter().for_each(|&at| (vertices[at].position, normals[at]) = (place, normal));
        }
    };
    let row = |first: usize| (first..first + across).collect::<Vec<_>>();
    let column = |first: usize| (first..count).step_by(across).collect::<Vec<_>>();
    let opposites = [[row(0), row(count - across)], [column(0), column(across - 1)]];
    opposites.iter().flatten().for_each(|border| join(border));
    for [one, other] in &opposites {
        one.iter().zip(other).for_each(|(&a, &b)| join(&[a, b]));
    }
}
