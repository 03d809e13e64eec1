//! Solids as `mesh` elements that draw the same picture.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::budget::{Budget, Charged};
use crate::pixels::{Color, Image};
use crate::resources::Resources;
use crate::scene::common::{
    ATTRIBUTES, DOUBLE_SIDED, FACETED, LIT, MATERIAL_COLOR, OPACITY, SHININESS, SMOOTH_TEXTURE, SPECULAR, TEXTURE,
};
use crate::scene::kinds::mesh::{self, TRIANGLES};
use crate::scene::{Element, ListId, Place, Value};
use crate::three::{Mesh, Solid};

pub(super) fn meshes<'a>(solids: impl Iterator<Item = &'a Solid>, resources: &Resources) -> Result<Vec<Element>> {
    // Pieces with the same texture get the same image.
    let mut images = FxHashMap::default();
    let mut pieces = Vec::new();
    for solid in solids {
        let Some(mut piece) = untextured(solid, &resources.budget)? else { continue };
        if let Some(texture) = &solid.material.texture {
            let image = match images.entry(Arc::as_ptr(texture)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(resources.adopt(Image::from_surface(texture.surface()))?),
            };
            piece.set(TEXTURE, Some(Value::Image(image.clone())));
        }
        pieces.push(piece);
    }
    Ok(pieces)
}

/// A mesh with no triangles, which brings the lights of a list along.
pub(super) fn lights(list: ListId) -> Result<Element> {
    let nothing = Value::Mesh(Charged::free(Arc::new(Mesh::from_triangles(Vec::new())?)));
    let piece = Element::new(&mesh::KIND, Place::default()).with(TRIANGLES, nothing);
    Ok(piece.with(ATTRIBUTES, Value::many([Value::List(list)])))
}

/// A solid without its texture, unless it has no triangles.
fn untextured(solid: &Solid, budget: &Budget) -> Result<Option<Element>> {
    let triangles = solid.triangles();
    if triangles.is_empty() {
        return Ok(None);
    }
    let mesh = Mesh::from_triangles(triangles)?;
    let bytes = mesh.byte_size();
    let material = &solid.material;
    let piece = Element::new(&mesh::KIND, Place::default())
        .with(TRIANGLES, Value::Mesh(budget.hold(Arc::new(mesh), bytes)?))
        .with(LIT, Value::Flag(material.lit))
        .with(DOUBLE_SIDED, Value::Flag(material.double_sided))
        .with(FACETED, Value::Flag(material.faceted))
        .with(SMOOTH_TEXTURE, Value::Flag(material.smooth))
        .with(OPACITY, Value::Number(material.opacity.into()))
        .with(SPECULAR, Value::Number(material.specular.into()))
        .with(SHININESS, Value::Number(material.shininess.into()))
        // The vertices carry the colour, so none may be inherited on top of it.
        .with(MATERIAL_COLOR, Value::Color(Color::WHITE));
    Ok(Some(piece))
}
