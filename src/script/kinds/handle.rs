//! Passes what a tween does to a handle's stand-in on to the handle.

use anyhow::Result;

use super::Binding;
use crate::scene::{Field, NodeId};
use crate::script::{Cx, steering};

pub struct StandIn;

impl Binding for StandIn {
    fn changed(&self, cx: Cx<'_>, id: NodeId, field: Field) -> Result<()> {
        steering::follow_tween(cx, id, field)
    }
}
