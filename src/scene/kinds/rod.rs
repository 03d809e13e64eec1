use anyhow::Result;

use crate::scene::meshes::{FEWEST_STEPS, MOST_STEPS, MeshKind, Meshes, length};
use crate::scene::spatial::vector;
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Kind, NoHooks, common};
use crate::three::{Material, solids};

pub static KIND: Kind = Kind {
    name: "rod",
    help: "A tube through points.",
    main: &[POINTS],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Rod),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// `{x1, y1, z1, x2, y2, z2, ...}`.
    POINTS "points" { takes: Sets(3), default: Required, invalidates: Geometry }
    /// Radius.
    R "r" { takes: Number, default: Number(0.1), invalidates: Geometry }
    /// Facets around it.
    STEPS "steps" {
        takes: Within(FEWEST_STEPS, MOST_STEPS), default: Number(16.0), invalidates: Geometry, is_fixed: true
    }
}

struct Rod;

impl MeshKind for Rod {
    fn build(&self, walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        let element = styled.own;
        let points: Vec<_> = element.numbers(POINTS).as_chunks().0.iter().copied().map(vector).collect();
        let steps = element.number(STEPS) as u32;
        let mesh = solids::rod(&points, length(element, R), steps, &walker.scene.resources.budget)?;
        Ok(Meshes::owned(mesh, material))
    }
}
