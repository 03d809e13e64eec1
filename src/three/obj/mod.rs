//! Wavefront OBJ models and their MTL materials.

mod geometry;
mod materials;
mod statement;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rustc_hash::FxHashMap;

use self::geometry::{Face, Geometry, color};
use self::materials::{Library, Mtl, TextureMap};
use self::statement::each_statement;
use super::{Material, Mesh, Vertex};
use crate::budget::Charge;
use crate::files::is_missing;
use crate::pixels::{self, Color, LoadOptions, Texture};
use crate::reference::Reader;

/// What a triangle takes while its mesh is made from it.
const TRIANGLE_BYTES: usize = 2 * size_of::<[Vertex; 3]>() + size_of::<Face>();

#[derive(Debug)]
pub struct Model {
    pub parts: Vec<Part>,
    /// The error for each file of materials or texture that is not there, and that the parts do without.
    pub missing: Vec<String>,
}

/// The faces of a model that have one material.
#[derive(Clone, Debug)]
pub struct Part {
    pub mesh: Arc<Mesh>,
    pub color: Color,
    pub texture: Option<Arc<Texture>>,
    pub specular: f32,
    pub shininess: f32,
}

/// The faces that name one material.
#[derive(Default)]
struct Group {
    material: String,
    /// Where the material is first named.
    line: usize,
    faces: Vec<Face>,
}

/// Reads a model with its materials, and the textures that its faces use.
pub fn load_obj(reader: &Reader, name: &Path) -> Result<Model> {
    let mut loader = Loader {
        reader,
        name,
        shown: reader.shown(name),
        charge: reader.budget.charge(0)?,
        geometry: Geometry::default(),
        library: Library::default(),
        textures: FxHashMap::default(),
        missing: Vec::new(),
    };
    let mut parts = Vec::new();
    for group in loader.read()? {
        let material =
            loader.library.find(&group.material).with_context(|| format!("{}:{}", loader.shown, group.line))?;
        if !group.faces.is_empty() {
            parts.push(loader.part(&group.faces, &material)?);
        }
    }
    ensure!(!parts.is_empty(), "{}: the file has no faces ('f' lines), so there is nothing to draw", loader.shown);
    Ok(Model { parts, missing: loader.missing })
}

struct Loader<'a> {
    reader: &'a Reader<'a>,
    name: &'a Path,
    shown: String,
    charge: Charge,
    geometry: Geometry,
    library: Library,
    /// `None` for one that is missing.
    textures: FxHashMap<PathBuf, Option<Arc<Texture>>>,
    missing: Vec<String>,
}

impl Loader<'_> {
    /// The groups, in the order in which they are first named. The first has no material.
    fn read(&mut self) -> Result<Vec<Group>> {
        let mut groups = vec![Group::default()];
        let mut numbers = FxHashMap::default();
        let mut current = 0;
        each_statement(self.reader, self.name, |statement| {
            match statement.keyword {
                "f" => groups[current].faces.push(self.geometry.add_face(statement)?),
                "mtllib" => file_names(statement.rest).try_for_each(|file| self.read_library(file, statement.line))?,
                "usemtl" => {
                    current = *numbers.entry(statement.rest.to_owned()).or_insert_with(|| {
                        groups.push(Group { material: statement.rest.to_owned(), line: statement.line, faces: vec![] });
                        groups.len() - 1
                    });
                }
                _ => self.geometry.read(statement)?,
            }
            let made = self.geometry.triangle_count * TRIANGLE_BYTES + groups.len() * 2 * size_of::<Group>();
            self.charge.resize(self.geometry.byte_size() + made)
        })?;
        Ok(groups)
    }

    fn read_library(&mut self, file: &str, line: usize) -> Result<()> {
        match self.library.read(self.reader, &self.reader.resolve(self.name, file)) {
            Err(fault) if is_missing(&fault) => self.missing.push(format!("{}:{line}: {fault:#}", self.shown)),
            read => read?,
        }
        Ok(())
    }

    fn part(&mut self, faces: &[Face], material: &Mtl) -> Result<Part> {
        let mut triangles = self.geometry.triangles(faces).with_context(|| self.shown.clone())?;
        for vertex in triangles.as_flattened_mut() {
            let uv = material.map.as_ref().map_or(vertex.uv, |map| vertex.uv * map.scale + map.offset);
            // In the file v counts from the bottom.
            vertex.uv = uv.with_y(1.0 - uv.y);
        }
        let texture = material.map.as_ref().map(|map| self.texture(map)).transpose()?.flatten();
        // Some exporters write black for a colour that the texture replaces.
        let diffuse = material.diffuse.filter(|&diffuse| material.map.is_none() || diffuse != Vec3::ZERO);
        let has_highlights = material.illumination.is_none_or(|model| model >= 2);
        let specular = material.specular.filter(|_| has_highlights && material.shininess != Some(0.0));
        Ok(Part {
            mesh: Arc::new(Mesh::from_triangles(triangles).with_context(|| self.shown.clone())?),
            color: color(diffuse.unwrap_or(Vec3::ONE), material.opacity()),
            texture,
            specular: specular.map_or(0.0, |color| color.max_element().clamp(0.0, 1.0)),
            shininess: material.shininess.unwrap_or(Material::default().shininess),
        })
    }

    fn texture(&mut self, map: &TextureMap) -> Result<Option<Arc<Texture>>> {
        let file = self.reader.resolve(&map.library, &map.file);
        if let Some(known) = self.textures.get(&file) {
            return Ok(known.clone());
        }
        let texture = match self.load_texture(&file).with_context(|| map.place.clone()) {
            Err(fault) if is_missing(&fault) => {
                self.missing.push(format!("{fault:#}"));
                None
            }
            loaded => Some(loaded?),
        };
        self.textures.insert(file, texture.clone());
        Ok(texture)
    }

    fn load_texture(&self, name: &Path) -> Result<Arc<Texture>> {
        let budget = self.reader.budget;
        let image = pixels::decode(&self.reader.read(name)?, &self.reader.shown(name), LoadOptions::default(), budget)?;
        image.into_texture(budget).map(Arc::new)
    }
}

/// The files of a `mtllib` statement. Spaces part them only after ".mtl", since names have spaces too.
fn file_names(list: &str) -> impl Iterator<Item = &str> {
    let lower = list.to_ascii_lowercase().replace('\t', " ");
    let mut ends: Vec<usize> = lower.match_indices(".mtl ").map(|(at, found)| at + found.len()).collect();
    ends.push(list.len());
    let names = ends.into_iter().scan(0, |start, end| Some(&list[std::mem::replace(start, end)..end]));
    names.map(|name| name.trim().trim_matches('"')).filter(|name| !name.is_empty())
}
