use anyhow::Result;
use glam::Vec3;

use crate::scene::meshes::{MeshKind, Meshes};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Kind, NoHooks, common};
use crate::three::{Material, solids};

pub static KIND: Kind = Kind {
    name: "box",
    help: "A box.",
    main: &[],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Cuboid),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// The length of its edges, or `{w, h, d}`.
    SIZE "size" { takes: NumberOr(3), default: Number(1.0), invalidates: Geometry }
}

struct Cuboid;

impl MeshKind for Cuboid {
    fn build(&self, walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        let size = styled.own.tuple(SIZE).map(|side| side.max(0.0) as f32);
        Meshes::scaled(walker, "box", || solids::cuboid(Vec3::ONE), size.into(), material)
    }
}
