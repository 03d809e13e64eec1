//! Calls a surface's function for its mesh.

use anyhow::{Context, Result};

use super::Binding;
use crate::scene::kinds::surface::{FN, STEPS};
use crate::scene::{Field, NodeId};
use crate::script::convert::{self, ParsedElement};
use crate::script::{Cx, args, nodes};

pub struct Surface;

impl Binding for Surface {
    fn parsed(&self, cx: Cx<'_>, parsed: &mut ParsedElement) -> Result<()> {
        let (_, function) = parsed.scripted.iter().find(|(field, _)| *field == FN).context("surface needs 'fn'")?;
        let mesh = convert::surface(cx, &args::function(function)?, parsed.element.tuple(STEPS))?;
        parsed.element.set_derived(Some(mesh));
        Ok(())
    }

    fn changed(&self, cx: Cx<'_>, id: NodeId, _field: Field) -> Result<()> {
        let steps = cx.rt.scene.borrow().node(id)?.element.tuple(STEPS);
        let function = args::function(&nodes::get_field(cx, id, FN)?)?;
        let mesh = convert::surface(cx, &function, steps)?;
        cx.rt.scene.borrow_mut().set_derived(id, mesh)
    }
}
