use anyhow::Result;

use crate::scene::meshes::{FEWEST_STEPS, MOST_STEPS, MeshKind, Meshes, length};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Class, Kind, NoHooks, common};
use crate::three::{Material, solids};

pub static KIND: Kind = Kind {
    name: "spiral",
    help: "A tube that winds about the y axis.",
    main: &[],
    own: FIELDS,
    shared: &common::SOLID_TABLES,
    class: Class::Solid(&Spiral),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Its distance from the axis.
    R "r" { takes: Number, default: Number(1.0), invalidates: Geometry }
    /// Height.
    H "h" { takes: Number, default: Number(1.0), invalidates: Geometry }
    /// How often it goes round.
    TURNS "turns" { takes: Number, default: Number(3.0), invalidates: Geometry }
    /// The tube's radius.
    THICKNESS "thickness" { takes: Number, default: Number(0.05), invalidates: Geometry }
    /// Pieces to a turn.
    STEPS "steps" {
        takes: Within(FEWEST_STEPS, MOST_STEPS), default: Number(48.0), invalidates: Geometry, is_fixed: true
    }
}

struct Spiral;

impl MeshKind for Spiral {
    fn build(&self, walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes> {
        let element = styled.own;
        let mesh = solids::spiral(
            length(element, R),
            length(element, H),
            element.number(TURNS) as f32,
            length(element, THICKNESS),
            element.number(STEPS) as u32,
            &walker.scene.resources.budget,
        )?;
        Ok(Meshes::owned(mesh, material))
    }
}
