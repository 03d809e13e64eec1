//! `batch:add`, `batch:set` and `batch:clear`.

use anyhow::{Context, Result, anyhow};
use mlua::{Table, Value as Lua};

use super::Binding;
use crate::display::Sprite;
use crate::scene::kinds::batch::{KIND, SHEET, sprites_with_room};
use crate::scene::{NodeId, Value};
use crate::script::api::Members;
use crate::script::extensions::{Family, Scope};
use crate::script::lua_ffi::placer;
use crate::script::{Args, Cx, args, extensions, nodes};

pub struct Batch;

impl Binding for Batch {
    fn add_methods(&self, methods: &Members<'_>) -> Result<()> {
        methods.add("add", |cx, a| {
            let id = nodes::this(cx, &a)?;
            let sprite = read_sprite(cx, id, &a, 1, Sprite::PLAIN)?;
            let scene = &mut *cx.rt.scene.borrow_mut();
            let sprites = sprites_with_room(scene, id, 1)?;
            sprites.push(sprite);
            Ok(sprites.len())
        })?;
        methods.add("set", |cx, a| {
            let id = nodes::this(cx, &a)?;
            let count = sprites_with_room(&mut cx.rt.scene.borrow_mut(), id, 0)?.len();
            let index = a.read(1, "index", args::whole(1, count as i64))? as usize - 1;
            let before = sprites_with_room(&mut cx.rt.scene.borrow_mut(), id, 0)?[index];
            let sprite = read_sprite(cx, id, &a, 2, before)?;
            sprites_with_room(&mut cx.rt.scene.borrow_mut(), id, 0)?[index] = sprite;
            Ok(())
        })?;
        methods.add("clear", |cx, a| {
            let id = nodes::this(cx, &a)?;
            sprites_with_room(&mut cx.rt.scene.borrow_mut(), id, 0)?.clear();
            Ok(())
        })
    }

    /// `set` may be called thousands of times a frame, so it is found without a call, and has a fast path.
    fn proxy_made(&self, cx: Cx<'_>, id: NodeId, proxy: &Table) -> Result<()> {
        if extensions::added(cx, Scope::Scene, Family::Node, "set")?.is_some() {
            return Ok(());
        }
        let ordinary = super::method(cx, &KIND, "set")?.context("a batch has no 'set'")?;
        Ok(proxy.raw_set("set", placer(cx.lua, cx.rt, id, proxy, ordinary)?)?)
    }
}

/// `x, y[, rotation, scale, cell, flip_x, flip_y]`, from argument `first` on. What is left out stays as it is in
/// `sprite`.
fn read_sprite(cx: Cx<'_>, id: NodeId, a: &Args, first: usize, sprite: Sprite) -> Result<Sprite> {
    let optional = |offset, name, kept: f32| {
        a.optional(first + offset, name, args::number).map(|given| given.map_or(kept, |number| number as f32))
    };
    let cell = a.optional(first + 4, "cell", |cell| read_cell(cx, id, cell))?;
    Ok(Sprite {
        x: a.read(first, "x", args::number)? as f32,
        y: a.read(first + 1, "y", args::number)? as f32,
        degrees: optional(2, "rotation", sprite.degrees)?,
        scale: optional(3, "scale", sprite.scale)?,
        cell: cell.map_or(sprite.cell, |cell| cell as u16),
        flip_x: a.optional(first + 5, "flip_x", args::flag)?.unwrap_or(sprite.flip_x),
        flip_y: a.optional(first + 6, "flip_y", args::flag)?.unwrap_or(sprite.flip_y),
        ..sprite
    })
}

fn read_cell(cx: Cx<'_>, id: NodeId, cell: &Lua) -> Result<usize> {
    match cx.rt.scene.borrow().node(id)?.element.get(SHEET) {
        Some(Value::Sheet(sheet)) => sheet.index(args::number(cell)?),
        _ if args::any_number(cell) == Some(1.0) => Ok(0),
        _ => Err(anyhow!("this batch has an image, not a sheet")),
    }
}
