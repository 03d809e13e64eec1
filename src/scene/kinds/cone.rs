use anyhow::Result;
use glam::Vec3;

use crate::scene::meshes::{FEWEST_STEPS, MOST_STEPS, MeshKind, Meshes, length};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Kind, NoHooks, common};
use crate::three::{Material, solids};

pub static KIND: Kind = Kind {
    name: "cone",
    help: "A cone, tip up.",
    main: &[],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Cone),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// The radius of its base.
    R "r" { takes: Number, default: Number(1.0), invalidates: Geometry }
    /// Height.
    H "h" { takes: Number, default: Number(1.0), invalidates: Geometry }
    /// Facets around it.
    STEPS "steps" {
        takes: Within(FEWEST_STEPS, MOST_STEPS), default: Number(48.0), invalidates: Geometry, is_fixed: true
    }
}

struct Cone;

impl MeshKind for Cone {
    fn build(&self, walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        let steps = styled.own.number(STEPS) as u32;
        let radius = length(styled.own, R);
        let size = Vec3::new(radius, length(styled.own, H), radius);
        Meshes::scaled(walker, &format!("cone {steps}"), || solids::cone(1.0, 1.0, steps), size, material)
    }
}
