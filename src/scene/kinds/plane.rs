use anyhow::Result;
use glam::Vec3;

use crate::scene::meshes::{MeshKind, Meshes, length};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Kind, NoHooks, common};
use crate::three::{Material, solids};

pub static KIND: Kind = Kind {
    name: "plane",
    help: "A rectangle that faces +z.",
    main: &[],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Plane),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Width.
    W "w" { takes: Number, default: Number(1.0), invalidates: Geometry }
    /// Height.
    H "h" { takes: Number, default: Number(1.0), invalidates: Geometry }
}

struct Plane;

impl MeshKind for Plane {
    fn build(&self, walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        let size = Vec3::new(length(styled.own, W), length(styled.own, H), 1.0);
        if size.x * size.y == 0.0 {
            return Ok(Meshes::default());
        }
        Meshes::scaled(walker, "plane", || solids::plane(1.0, 1.0), size, material)
    }
}
