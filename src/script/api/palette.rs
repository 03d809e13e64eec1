//! The palette of an indexed image, as a field that can be read, assigned and tweened.

use std::rc::Rc;

use anyhow::{Result, ensure};
use mlua::{IntoLua, Table, Value as Lua};

use crate::resources::Picture;
use crate::scene::{Key, Target};
use crate::script::primitives::key_of;
use crate::script::{Cx, args, calls, convert, tweening};

pub fn read(cx: Cx<'_>, picture: &Picture) -> Result<Lua> {
    let image = convert::pixels(cx, picture)?;
    let list = |colors: &[_]| convert::list_of(cx, colors.iter().map(|&color| convert::color_to_lua(cx, color)));
    Ok(image.palette().map(list).transpose()?.into_lua(cx.lua)?)
}

fn write(cx: Cx<'_>, picture: &Picture, colors: &Lua) -> Result<()> {
    let colors = args::list(colors, |color| convert::color(cx, color))?;
    convert::preload(cx, picture)?;
    picture.edit(|image| image.set_palette(colors))
}

/// Takes the palette from any tween that has it.
pub fn assign(cx: Cx<'_>, picture: &Rc<Picture>, key: &Lua, colors: &Lua) -> Result<()> {
    write(cx, picture, colors)?;
    let key: Key = key_of(key)?;
    tweening::take_over(cx, target(picture), &[key]);
    Ok(())
}

fn target(picture: &Rc<Picture>) -> Target {
    Target::Table(Rc::as_ptr(picture).addr())
}

/// What a tween of an image moves: a table whose `palette` is the image's.
pub fn tweened(cx: Cx<'_>, picture: &Rc<Picture>) -> Result<(Target, Table)> {
    ensure!(convert::pixels(cx, picture)?.palette().is_some(), "only an image's palette tweens, and this one has none");
    let read_from = picture.clone();
    let written_to = picture.clone();
    let get = calls::api_function(cx, "", move |cx, a| {
        let key = a.get(1);
        ensure!(
            key.as_string().is_some_and(|key| key == "palette"),
            "only an image's 'palette' tweens, not {}",
            args::describe(key)
        );
        read(cx, &read_from)
    })?;
    let set = calls::api_function(cx, "", move |cx, a| write(cx, &written_to, a.get(2)))?;
    let table = cx.lua.create_table()?;
    table.set_metatable(Some(cx.lua.create_table_from([("__index", get), ("__newindex", set)])?))?;
    Ok((target(picture), table))
}
