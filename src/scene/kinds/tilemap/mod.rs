//! A Tiled map. Each of its layers is a node of the kind in `layer.rs`, which draws only what is in sight.

mod layer;
mod objects;
mod repeats;
mod tiles;
mod view;

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use kurbo::Affine;

pub use self::layer::{find_layer, get_tile, set_tile};
use self::view::{WRAP, anchored};
use crate::budget::Charged;
use crate::scene::common::{self, CONTENT};
use crate::scene::flat::{Drawn, FlatKind, Items, Visit, bounds_item};
use crate::scene::walk::Walker;
use crate::scene::{Class, Element, Field, Hooks, Kind, NodeId, Scene, Value, container};
use crate::tiled::TileMap;

pub static KIND: Kind = Kind {
    name: "tilemap",
    help: "A Tiled map, with a child for each layer; (x, y) is the top left corner of its picture.",
    main: &[FILE],
    own: &[FILE, WRAP, OBJECTS],
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Tilemap),
    hooks: &Tilemap,
};

fields! {
    /// A `.tmx` or `.tmj` file.
    FILE "file" { takes: Text, default: Required, invalidates: State }
    /// A list of the objects in the file, with their properties.
    OBJECTS "objects" { takes: Any, default: Unset, invalidates: Item }
}

/// Its element derives an `Rc<TileMap>`, which the script loads.
struct Tilemap;

pub fn map_of(element: &Element) -> Result<&Rc<TileMap>> {
    element.derived().context("this is not a tilemap")
}

impl Hooks for Tilemap {
    fn derive(&self, _element: &mut Element, changed: Option<Field>, _now: f64) -> Result<()> {
        ensure!(changed != Some(FILE), "a tilemap's file cannot be changed; make another tilemap");
        Ok(())
    }

    fn derive_for_command(&self, element: &mut Element, _now: f64) -> Result<()> {
        let map = map_of(element)?;
        let commands = layer::commands(map, &map.layers, layer::Nesting::TOP, element.place);
        element.set(CONTENT, Some(Value::Commands(Charged::free(commands))));
        Ok(())
    }

    fn created(&self, scene: &mut Scene, id: NodeId) -> Result<()> {
        let map = map_of(&scene.nodes[id].element)?.clone();
        layer::add_nodes(scene, id, &map, &map.layers, layer::Nesting::TOP)
    }

    fn holds_nodes(&self) -> bool {
        true
    }
}

impl FlatKind for Tilemap {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let own_space = self.own_space(walker, visit)?;
        let mut items = vec![bounds_item(map_of(visit.element())?.picture.size().to_rect()).transformed(own_space)];
        // Its bounds are those of its picture, wherever it repeats to or parallax takes a layer.
        if view::stage(walker).is_some() {
            items.extend(container::members(walker, visit, visit.space.with_transform(own_space))?);
        }
        Ok(Drawn { items: Items::Many(items), own_space })
    }

    fn own_space(&self, _walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Affine> {
        Ok(anchored(visit, map_of(visit.element())?))
    }
}
