//! Cuts planar shapes into triangles.

use anyhow::{Result, anyhow};
use glam::{DVec3, Vec2, Vec3};
use lyon_tessellation::path::Path;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers, math};

use super::Vertex;

/// The size to give a shape before `fill`, whose tolerance is absolute.
pub(super) const FILL_SIZE: f64 = 1000.0;

/// The non-zero fill of a path, as triangles that are counter-clockwise with y up. `vertex` makes each corner from
/// its place and the path's attributes there.
pub(super) fn fill<T: Copy>(path: &Path, vertex: impl Fn(Vec2, &[f32]) -> T) -> Result<Vec<[T; 3]>> {
    let mut buffers = VertexBuffers::<(Vec2, T), u32>::new();
    let corner = |mut corner: FillVertex| {
        let place = Vec2::from(corner.position().to_array());
        (place, vertex(place, corner.interpolated_attributes()))
    };
    let options = FillOptions::non_zero().with_tolerance(1e-3);
    FillTessellator::new()
        .tessellate_path(path, &options, &mut BuffersBuilder::new(&mut buffers, corner))
        .map_err(|fault| anyhow!("cannot cut the outline into triangles: {fault}"))?;
    let triangles = buffers.indices.as_chunks::<3>().0.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| buffers.vertices[index as usize]);
        let area = (b.0.as_dvec2() - a.0.as_dvec2()).perp_dot(c.0.as_dvec2() - a.0.as_dvec2());
        if area > 0.0 { [a.1, b.1, c.1] } else { [a.1, c.1, b.1] }
    });
    Ok(triangles.collect())
}

/// Adds the triangles of a polygon in space, convex or not, facing the way that it does.
pub(super) fn triangulate(corners: &[Vertex], triangles: &mut Vec<[Vertex; 3]>) -> Result<()> {
    let offset = |index: usize| corners[index % corners.len()].position.as_dvec3() - corners[0].position.as_dvec3();
    let fan = || (1..corners.len() - 1).map(|index| offset(index).cross(offset(index + 1)));
    let normal = fan().sum::<DVec3>().normalize_or_zero();
    let with_normal = |vertex: Vertex| match vertex.normal {
        Vec3::ZERO => Vertex { normal: normal.as_vec3(), ..vertex },
        _ => vertex,
    };
    if fan().all(|blade| blade.dot(normal) >= 0.0) {
        triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]].map(with_normal)));
        return Ok(());
    }
    let right = normal.any_orthonormal_vector();
    let up = normal.cross(right);
    let scale = FILL_SIZE / (0..corners.len()).map(|index| offset(index).length()).fold(0.0, f64::max);
    let mut path = Path::builder_with_attributes(ATTRIBUTES);
    for (index, corner) in corners.iter().enumerate() {
        let place = math::point((offset(index).dot(right) * scale) as f32, (offset(index).dot(up) * scale) as f32);
        match index {
            0 => path.begin(place, &attributes(corner)),
            _ => path.line_to(place, &attributes(corner)),
        };
    }
    path.end(true);
    triangles.extend(fill(&path.build(), |_, values| with_normal(from_attributes(values)))?);
    Ok(())
}

const ATTRIBUTES: usize = 12;

fn attributes(&Vertex { position: p, normal: n, uv, color }: &Vertex) -> [f32; ATTRIBUTES] {
    let [r, g, b, a] = color.channels().map(f32::from);
    [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, r, g, b, a]
}

fn from_attributes(values: &[f32]) -> Vertex {
    Vertex {
        position: Vec3::from_slice(values),
        normal: Vec3::from_slice(&values[3..]),
        uv: Vec2::from_slice(&values[6..]),
        color: std::array::from_fn(|channel| values[8 + channel].round() as u8).into(),
    }
}
