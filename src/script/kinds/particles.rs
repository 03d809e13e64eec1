//! `particles:burst`, and assignments to a source of particles.

use anyhow::Result;

use super::Binding;
use crate::scene::kinds::particles;
use crate::scene::{Field, NodeId, Target, Value};
use crate::script::api::Members;
use crate::script::{Cx, args, emitting, nodes, tweening};

pub struct Particles;

impl Binding for Particles {
    fn add_methods(&self, methods: &Members<'_>) -> Result<()> {
        methods.add("burst", |cx, a| {
            let id = nodes::this(cx, &a)?;
            let count = a.read(1, "count", args::within(0.0, Value::MAX_NUMBER))?;
            emitting::before_change(cx, Target::Node(id))?;
            tweening::catch_up_node(cx, id)?;
            particles::burst(&mut cx.rt.scene.borrow_mut(), id, count)
        })
    }

    fn watches_assignments(&self) -> bool {
        true
    }

    fn assign(&self, cx: Cx<'_>, id: NodeId, _field: Field, write: &dyn Fn() -> Result<()>) -> Result<()> {
        emitting::change(cx, id, write)
    }
}
