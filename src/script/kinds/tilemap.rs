//! Loads the file of a `tilemap`, and gives it `objects` and `tile`.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use mlua::{Table, Value as Lua};

use super::Binding;
use crate::reference::Reader;
use crate::scene::NodeId;
use crate::scene::kinds::tilemap::{FILE, OBJECTS, find_layer, get_tile, map_of, set_tile};
use crate::script::api::{Members, json_to_lua};
use crate::script::convert::ParsedElement;
use crate::script::{Cx, args, memory, node_in, nodes};
use crate::tiled::load_map;

/// Far past the cells that a map can have, and far within what their sums can hold.
const MAX_CELL: f64 = (1 << 29) as f64;

pub struct Tilemap;

impl Binding for Tilemap {
    fn add_methods(&self, methods: &Members<'_>) -> Result<()> {
        methods.add("tile", |cx, a| {
            let map = nodes::this(cx, &a)?;
            let layer = a.read(1, "layer", |layer| layer_of(cx, map, layer))?;
            let cell = |index, name| a.read(index, name, args::within(-MAX_CELL, MAX_CELL)).map(|at| at.floor() as i32);
            let column = cell(2, "column")?;
            let row = cell(3, "row")?;
            let id = a.optional(4, "id", args::whole(0, u32::MAX.into()))?;
            if let Some(id) = id {
                set_tile(&mut cx.rt.scene.borrow_mut(), layer, column, row, id as u32)?;
            }
            get_tile(&cx.rt.scene.borrow(), layer, column, row)
        })
    }

    fn parsed(&self, cx: Cx<'_>, parsed: &mut ParsedElement) -> Result<()> {
        if parsed.element.has(FILE) {
            let name = parsed.element.text(FILE);
            let load = |reader: &Reader| load_map(reader, Path::new(name)).map(Rc::new);
            let map = memory::load(cx, || cx.rt.resources.cached(name, load))?;
            parsed.element.set_derived(Some(Rc::new(map)));
        }
        Ok(())
    }

    fn created(&self, cx: Cx<'_>, id: NodeId, proxy: &Table) -> Result<()> {
        let map = map_of(&cx.rt.scene.borrow().node(id)?.element)?.clone();
        Ok(nodes::lua_fields(cx, proxy)?.raw_set(OBJECTS.name, json_to_lua(cx, &map.objects)?)?)
    }
}

/// A layer's node, or its name.
fn layer_of(cx: Cx<'_>, map: NodeId, layer: &Lua) -> Result<NodeId> {
    if node_in(layer).is_some() {
        return nodes::live_id(cx, layer);
    }
    let name = args::text(layer).map_err(|_| args::expected("a layer's name or its node", layer))?;
    find_layer(&cx.rt.scene.borrow(), map, &name)
}
