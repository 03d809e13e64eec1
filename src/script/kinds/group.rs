//! Follows a group's `time_scale`.

use anyhow::Result;
use mlua::Table;

use super::Binding;
use crate::scene::kinds::group::TIME_SCALE;
use crate::scene::{Field, NodeId};
use crate::script::Cx;
use crate::script::steering::time_scale;

pub struct Group;

impl Binding for Group {
    fn created(&self, cx: Cx<'_>, id: NodeId, _proxy: &Table) -> Result<()> {
        time_scale::update(cx, id)
    }

    fn assign(&self, cx: Cx<'_>, id: NodeId, field: Field, write: &dyn Fn() -> Result<()>) -> Result<()> {
        write()?;
        // Only now has the field been taken from its tween.
        self.changed(cx, id, field)
    }

    fn changed(&self, cx: Cx<'_>, id: NodeId, field: Field) -> Result<()> {
        if field == TIME_SCALE { time_scale::update(cx, id) } else { Ok(()) }
    }
}
