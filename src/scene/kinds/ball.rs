use anyhow::Result;
use glam::Vec3;

use crate::scene::meshes::{FEWEST_STEPS, MOST_STEPS, MeshKind, Meshes, length};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Kind, NoHooks, common};
use crate::three::{Material, solids};

pub static KIND: Kind = Kind {
    name: "ball",
    help: "A sphere.",
    main: &[],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Ball),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Radius.
    R "r" { takes: Number, default: Number(1.0), invalidates: Geometry }
    /// Facets around it.
    STEPS "steps" {
        takes: Within(FEWEST_STEPS, MOST_STEPS), default: Number(48.0), invalidates: Geometry, is_fixed: true
    }
}

struct Ball;

impl MeshKind for Ball {
    fn build(&self, walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        let steps = styled.own.number(STEPS) as u32;
        let size = Vec3::splat(length(styled.own, R));
        Meshes::scaled(walker, &format!("ball {steps}"), || solids::ball(1.0, steps), size, material)
    }
}
