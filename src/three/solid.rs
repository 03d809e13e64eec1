use std::sync::Arc;

use glam::{Affine3A, DAffine3, DMat3, DVec4, Mat3A, Vec3, Vec4};

use super::clip::{Clipper, Corner};
use super::mesh::{bounds_of, face_normal};
use super::{Mesh, Vertex};
use crate::pixels::{Color, Texture};

#[derive(Clone, Debug)]
pub struct Material {
    /// Multiplies the vertices' colours and the texture.
    pub color: Color,
    pub opacity: f32,
    pub texture: Option<Arc<Texture>>,
    /// Whether the texture is filtered. If not, a pixel shows the nearest texel.
    pub smooth: bool,
    pub lit: bool,
    pub double_sided: bool,
    /// Whether each triangle is lit by its own normal, whatever those of its vertices are.
    pub faceted: bool,
    /// The strength of highlights.
    pub specular: f32,
    /// The Blinn-Phong exponent: the greater, the smaller the highlights.
    pub shininess: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            opacity: 1.0,
            texture: None,
            smooth: true,
            lit: true,
            double_sided: false,
            faceted: false,
            specular: 0.0,
            shininess: 32.0,
        }
    }
}

/// A mesh in its place in a world. One whose transform or planes are not finite is nowhere.
#[derive(Clone, Debug)]
pub struct Solid {
    pub mesh: Arc<Mesh>,
    pub transform: Affine3A,
    pub material: Material,
    /// In world space; each keeps the points p where dot(xyz, p) + w >= 0. A solid that has any shows its inside.
    pub clip_planes: Vec<Vec4>,
}

impl Solid {
    /// The triangles in world space, cut by the planes, with the material's colour in their vertices.
    pub fn triangles(&self) -> Vec<[Vertex; 3]> {
        let mut triangles = Vec::new();
        self.each_polygon(|polygon| {
            for pair in polygon[1..].windows(2) {
                let corners = [polygon[0], pair[0], pair[1]];
                let face = self.material.faceted.then(|| face_normal(corners.map(|corner| corner.position)));
                triangles.push(corners.map(|corner| Vertex {
                    position: corner.position.as_vec3(),
                    normal: face.unwrap_or_else(|| corner.normal.normalize_or_zero()),
                    uv: corner.uv,
                    color: (corner.color * 255.0 + 0.5).to_array().map(|channel| channel as u8).into(),
                }));
            }
        });
        triangles
    }

    /// The least and the greatest corner of the box around what the planes leave; `None` if that is nothing.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        if self.clip_planes.is_empty() && self.transform.is_finite() {
            let vertices = self.mesh.patches.iter().flat_map(|patch| &patch.vertices);
            return bounds_of(vertices.map(|vertex| self.transform.transform_point3(vertex.position)));
        }
        let mut bounds: Option<(Vec3, Vec3)> = None;
        self.each_polygon(|polygon| {
            let so_far = bounds.into_iter().flat_map(<[Vec3; 2]>::from);
            bounds = bounds_of(polygon.iter().map(|corner| corner.position.as_vec3()).chain(so_far));
        });
        bounds
    }

    fn each_polygon(&self, mut visit: impl FnMut(&[Corner])) {
        if !self.transform.is_finite() || !self.clip_planes.iter().all(|plane| plane.is_finite()) {
            return;
        }
        let transform = MeshTransform::new(self.transform.as_daffine3());
        let planes: Vec<DVec4> = self.clip_planes.iter().map(|plane| plane.as_dvec4()).collect();
        let tint = fractions(self.material.color);
        let mut clipper = Clipper::default();
        for [a, b, c] in self.mesh.triangles() {
            let corners = if transform.mirrors { [a, c, b] } else { [a, b, c] }.map(|vertex| Corner {
                position: transform.points.transform_point3(vertex.position.as_dvec3()),
                normal: transform.normal(vertex.normal),
                uv: vertex.uv,
                color: fractions(vertex.color) * tint,
            });
            match clipper.clip(corners, &planes) {
                [] => {}
                polygon => visit(polygon),
            }
        }
    }
}

/// A transform, and what it does to normals and to the sense of triangles.
pub(super) struct MeshTransform {
    pub points: DAffine3,
    normals: Mat3A,
    pub mirrors: bool,
}

impl MeshTransform {
    pub fn new(points: DAffine3) -> Self {
        // Cofactors point the way of the inverse transpose, and also exist for a solid that is squashed into a plane.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = points.matrix3;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let mirrors = x.dot(cofactors.x_axis) < 0.0;
        let largest = cofactors.to_cols_array().into_iter().map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
        let normals = (cofactors * (if mirrors { -1.0 } else { 1.0 } / largest)).as_mat3().into();
        Self { points, normals, mirrors }
    }

    #[inline]
    pub fn normal(&self, normal: Vec3) -> Vec3 {
        (self.normals * glam::Vec3A::from(normal)).normalize_or_zero().into()
    }
}

/// A colour's channels from 0 to 1.
#[inline]
pub(super) fn fractions(color: Color) -> Vec4 {
    Vec4::new(color.r.into(), color.g.into(), color.b.into(), color.a.into()) * (1.0 / 255.0)
}
