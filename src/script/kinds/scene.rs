//! Opens the file of a `scene`, and hands its node to the code that plays clips.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use mlua::{Table, Value as Lua};

use super::Binding;
use crate::scene::kinds::scene::{ARGS, FILE};
use crate::scene::{Field, NodeId};
use crate::script::clips::{self, SceneClip};
use crate::script::{Cx, Plain, args, nodes};

pub struct Scene;

impl Binding for Scene {
    fn created(&self, cx: Cx<'_>, id: NodeId, proxy: &Table) -> Result<()> {
        let name = cx.rt.scene.borrow().node(id)?.element.text(FILE).to_owned();
        let args = match nodes::lua_fields(cx, proxy)?.raw_get(ARGS.name)? {
            Lua::Nil => Plain::default(),
            given => args::table(&given).and_then(Plain::of_all).context(ARGS.name)?,
        };
        clips::start(cx, id, Rc::new(SceneClip::open(cx, id, &name, args)?))
    }

    fn assign(&self, cx: Cx<'_>, id: NodeId, field: Field, write: &dyn Fn() -> Result<()>) -> Result<()> {
        clips::assign(cx, id, field, write)
    }

    fn changed(&self, cx: Cx<'_>, id: NodeId, field: Field) -> Result<()> {
        ensure!(field != ARGS, "a clip's 'args' cannot be changed; make another clip");
        clips::update(cx, id)
    }
}
