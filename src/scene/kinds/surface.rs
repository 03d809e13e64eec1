use std::sync::Arc;

use anyhow::{Context, Result};

use crate::budget::Charged;
use crate::scene::meshes::{MeshKind, Meshes};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Kind, NoHooks, common};
use crate::three::{Material, Mesh};

pub static KIND: Kind = Kind {
    name: "surface",
    help: "A sheet that a function bends. Its front is the side of du x dv.",
    main: &[FN],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Surface),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// From u and v of 0-1 to `x, y, z[, color, uv, normal]`, or a vertex.
    FN "fn" { takes: Function("fun(u: number, v: number): ..."), default: Required, invalidates: State }
    /// Pieces along each side, or `{along u, along v}`.
    STEPS "steps" { takes: NumberOr(2), default: Number(32.0), invalidates: State, is_fixed: true }
}

/// What a surface derives: the mesh that the script gets by calling `fn`.
pub type Sampled = Charged<Arc<Mesh>>;

struct Surface;

impl MeshKind for Surface {
    fn build(&self, _walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        let mesh = styled.own.derived::<Sampled>().context("surface has no triangles")?;
        Ok(Meshes::shared(Arc::clone(mesh), material))
    }
}
