//! `display`.

use anyhow::Result;

use crate::scene::{Field, ListId, Value};
use crate::script::{Args, Cx, args};

fn list(cx: Cx<'_>, a: &Args, index: usize) -> Result<ListId> {
    a.read(index, if index == 0 { "name" } else { "other" }, |list| cx.list_id(list))
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let display = cx.members("display.")?;
    display.add("define", |cx, a| {
        let named = (!a.get(0).is_function()).then(|| list(cx, &a, 0)).transpose()?;
        let commands = cx.record(&a.read(usize::from(named.is_some()), "fn", args::function)?, ())?;
        let lists = &mut cx.rt.scene.borrow_mut().lists;
        let id = named.unwrap_or_else(|| lists.fresh());
        lists.define(id, commands);
        Ok(id.0)
    })?;
    display.add("add", |cx, a| {
        let (id, other, place) = (list(cx, &a, 0)?, list(cx, &a, 1)?, cx.place());
        cx.rt.scene.borrow_mut().lists.add_call(id, other, place)
    })?;
    display.add("remove", |cx, a| {
        let (id, other) = (list(cx, &a, 0)?, list(cx, &a, 1)?);
        cx.rt.scene.borrow_mut().lists.remove_calls(id, other)
    })?;
    display.add("delete", |cx, a| list(cx, &a, 0).and_then(|id| cx.rt.scene.borrow_mut().lists.delete(id)))?;
    display.add("bounds", |cx, a| {
        list(cx, &a, 0).and_then(|id| cx.rt.scene.borrow().list_bounds(id, cx.place())).map(super::node::extent_numbers)
    })?;
    display.add("bake", |cx, a| {
        let id = list(cx, &a, 0)?;
        let baked = if a.get(1).is_nil() { cx.rt.scene.borrow_mut().lists.fresh() } else { list(cx, &a, 1)? };
        cx.rt.scene.borrow_mut().bake(id, baked, cx.place()).map(|()| baked.0)
    })?;
    display.add("capture", |cx, a| {
        let id = list(cx, &a, 0)?;
        let pieces = cx.rt.scene.borrow().capture(id, cx.place())?;
        cx.list_of(pieces.iter().map(|piece| {
            let fields = cx.show_fields(piece)?;
            // As text, so that a script can look into it.
            if let Some(Value::Path(path)) = piece.get(Field::D) {
                fields.raw_set("d", path.curve.path().to_svg())?;
            }
            Ok(fields)
        }))
    })?;
    display.publish()
}
