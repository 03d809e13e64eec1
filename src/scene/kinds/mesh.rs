use std::sync::Arc;

use anyhow::{Result, bail};
use glam::Affine3A;

use crate::pixels::{Color, mul255};
use crate::scene::meshes::{self, MeshKind, Meshes};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Element, Field, Hooks, Kind, Value, common};
use crate::three::{Material, Part, Solid};

pub static KIND: Kind = Kind {
    name: "mesh",
    help: "Triangles, from a file or from tables.",
    main: &[FILE],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Mesh),
    hooks: &Mesh,
};

fields! { FIELDS:
    /// The name of an OBJ file, or what `asset.load` gave for one.
    FILE "file" { takes: Model, default: Unset, invalidates: State }
    /// Each is three vertices `{x, y, z, color, uv, normal}`, anticlockwise from the front.
    TRIANGLES "triangles" { takes: Triangles, default: Unset, invalidates: State }
}

struct Mesh;

impl MeshKind for Mesh {
    fn build(&self, _walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        match (styled.own.get(FILE), styled.own.get(TRIANGLES)) {
            (Some(Value::Model(model)), _) => {
                let has_own_shine = styled.get(common::SPECULAR).is_some();
                let solids = model.parts.iter().map(|part| part_solid(part, &material, has_own_shine)).collect();
                Ok(Meshes { solids, bytes: 0 })
            }
            (_, Some(Value::Mesh(mesh))) => Ok(Meshes::shared(Arc::clone(mesh), material)),
            _ => bail!("mesh has no triangles"),
        }
    }
}

impl Hooks for Mesh {
    fn derive(&self, element: &mut Element, changed: Option<Field>, _now: f64) -> Result<()> {
        element.require_one_of([FILE, TRIANGLES], changed)
    }
}

/// A part of a model, with the element's material on top of the file's.
fn part_solid(part: &Part, own: &Material, has_own_shine: bool) -> Solid {
    let mut material = own.clone();
    material.color = Color::from(std::array::from_fn(|i| mul255(own.color.channels()[i], part.color.channels()[i])));
    material.texture = material.texture.or_else(|| part.texture.clone());
    if !has_own_shine {
        material.specular = part.specular;
        material.shininess = part.shininess;
    }
    meshes::solid(part.mesh.clone(), Affine3A::IDENTITY, material)
}
