//! Wavefront OBJ models and their MTL materials.
//!
//! tobj reports no line, and misreads or panics on some forms that real files have, such as faces of which only some
//! have normals. So each file is first checked and written again in the one form that it reads right.

mod geometry;
mod materials;
mod statement;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};

use self::materials::{Library, TextureMap};
use super::polygon::triangulate;
use super::{Material, Mesh, Vertex};
use crate::files::Files;
use crate::pixels::{Color, Texture};

/// The faces of a model that have one material.
#[derive(Clone, Debug)]
pub struct Part {
    pub mesh: Arc<Mesh>,
    pub color: Color,
    pub texture: Option<Arc<Texture>>,
    pub specular: f32,
    pub shininess: f32,
}

/// Reads a model. `load_texture` gets the name, as `files` takes it, of each texture that a face uses.
pub fn load_obj(
    files: &Files,
    name: &Path,
    load_texture: &mut dyn FnMut(&Path) -> Result<Arc<Texture>>,
) -> Result<Vec<Part>> {
    let shown = files.path(name).display().to_string();
    let mut library = Library::default();
    let regular = geometry::regularise(files, name, &mut library)?;
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut regular.text.as_bytes(), &options, |_| Ok(regular.material_slots()))
        .with_context(|| shown.clone())?;

    let mut by_material: BTreeMap<usize, Vec<[Vertex; 3]>> = BTreeMap::new();
    for model in models.iter().filter(|model| !model.mesh.indices.is_empty()) {
        let triangles = by_material.entry(model.mesh.material_id.unwrap_or(0)).or_default();
        add_faces(&model.mesh, regular.full_color, triangles).with_context(|| shown.clone())?;
    }
    let part = |(slot, mut triangles): (usize, Vec<[Vertex; 3]>)| {
        let plain = Default::default();
        let (material, map) = regular.materials[slot].map_or(&plain, |index| &library.materials[index]);
        let (scale, offset) = map.as_ref().map_or((Vec2::ONE, Vec2::ZERO), |map| (map.scale, map.offset));
        for vertex in triangles.as_flattened_mut() {
            let uv = vertex.uv * scale + offset;
            // In the file v counts from the bottom.
            vertex.uv = uv.with_y(1.0 - uv.y);
        }
        let load = |map: &TextureMap| load_texture(&map.file).with_context(|| map.place.clone());
        let texture = map.as_ref().map(load).transpose()?;
        // Some exporters write black for a colour that the texture replaces.
        let diffuse = material.diffuse.filter(|&diffuse| texture.is_none() || diffuse != [0.0; 3]);
        let has_highlights = material.illumination_model.is_none_or(|model| model >= 2);
        let specular = material.specular.filter(|_| has_highlights && material.shininess != Some(0.0));
        Ok(Part {
            mesh: Arc::new(Mesh::from_triangles(triangles).with_context(|| shown.clone())?),
            color: color(diffuse.map_or(Vec3::ONE, Vec3::from), material.dissolve.unwrap_or(1.0)),
            texture,
            specular: specular.map_or(0.0, |color| Vec3::from(color).max_element().clamp(0.0, 1.0)),
            shininess: material.shininess.unwrap_or(Material::default().shininess),
        })
    };
    by_material.into_iter().map(part).collect()
}

fn add_faces(mesh: &tobj::Mesh, full_color: f32, triangles: &mut Vec<[Vertex; 3]>) -> Result<()> {
    let vertex = |index: usize| Vertex {
        position: Vec3::from_slice(&mesh.positions[3 * index..]),
        normal: Vec3::from_slice(&mesh.normals[3 * index..]),
        uv: Vec2::from_slice(&mesh.texcoords[2 * index..]),
        color: color(Vec3::from_slice(&mesh.vertex_color[3 * index..]) / full_color, 1.0),
    };
    let mut sizes = mesh.face_arities.iter().map(|&size| size as usize);
    let (mut indices, mut corners) = (&mesh.indices[..], Vec::new());
    while let Some(face) = indices.split_off(..sizes.next().unwrap_or(3)) {
        corners.clear();
        corners.extend(face.iter().map(|&index| vertex(index as usize)));
        triangulate(&corners, triangles)?;
    }
    Ok(())
}

fn color(rgb: Vec3, alpha: f32) -> Color {
    rgb.extend(alpha).to_array().map(|channel| (channel * 255.0).round() as u8).into()
}
