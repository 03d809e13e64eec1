//! `world:project` and `world:in_view`.

use anyhow::Result;
use mlua::Value as Lua;

use super::Binding;
use crate::scene::Sought;
use crate::script::api::Members;
use crate::script::{Cx, args, convert, nodes, notices};

pub struct World;

impl Binding for World {
    fn add_methods(&self, methods: &Members<'_>) -> Result<()> {
        methods.add("project", |cx, a| {
            let id = nodes::this_up_to_date(cx, &a)?;
            let point = convert::point_arguments(&a)?;
            notices::query_scene(cx, |scene| scene.project(id, point)).map(convert::point_results)
        })?;
        methods.add("in_view", |cx, a| {
            let id = nodes::this_up_to_date(cx, &a)?;
            let list = a.read(1, "list", |list| args::list(list, |item| sought(cx, item)))?;
            let seen = notices::query_scene(cx, |scene| scene.in_view(id, &list))?;
            let indices = (1..).zip(seen).filter(|(_, is_seen)| *is_seen).map(|(index, _)| Ok(Lua::Integer(index)));
            convert::list_of(cx, indices)
        })
    }
}

fn sought(cx: Cx<'_>, item: &Lua) -> Result<Sought> {
    if nodes::node_in(item).is_some() {
        return nodes::live_id(cx, item).map(Sought::Node);
    }
    args::tuple(item).map(Sought::Point)
}
