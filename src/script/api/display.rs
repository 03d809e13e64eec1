//! `display`.

use anyhow::Result;

use super::Members;
use crate::scene::kinds::path;
use crate::scene::{ListId, Value};
use crate::script::primitives::reruns;
use crate::script::{Args, Cx, args, convert, errors, notices, recorder};

fn list(cx: Cx<'_>, a: &Args, index: usize) -> Result<ListId> {
    a.read(index, if index == 0 { "name" } else { "other" }, |list| convert::list_id(cx, list))
}

/// The list that is asked about, once the primitives in it are up to date.
fn asked(cx: Cx<'_>, a: &Args) -> Result<ListId> {
    reruns::update_commands(cx).and_then(|()| list(cx, a, 0))
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let display = Members::new(cx, "display.")?;
    display.add("define", |cx, a| {
        let named = (!a.get(0).is_function()).then(|| list(cx, &a, 0)).transpose()?;
        // A name alone defines an empty list. A nil in place of the function is a mistake.
        let commands = match named {
            Some(_) if a.0.len() == 1 => Vec::new(),
            _ => recorder::record_list(cx, &a.read(usize::from(named.is_some()), "fn", args::function)?)?,
        };
        let lists = &mut cx.rt.scene.borrow_mut().lists;
        let id = named.unwrap_or_else(|| lists.fresh());
        lists.define(id, commands).map(|()| id.0)
    })?;
    display.add("add", |cx, a| {
        let id = list(cx, &a, 0)?;
        let other = list(cx, &a, 1)?;
        let place = errors::place(cx);
        cx.rt.scene.borrow_mut().lists.add_call(id, other, place)
    })?;
    display.add("remove", |cx, a| {
        let id = list(cx, &a, 0)?;
        let other = list(cx, &a, 1)?;
        cx.rt.scene.borrow_mut().lists.remove_calls(id, other)
    })?;
    display.add("delete", |cx, a| list(cx, &a, 0).and_then(|id| cx.rt.scene.borrow_mut().lists.delete(id)))?;
    display.add("bounds", |cx, a| {
        let id = asked(cx, &a)?;
        notices::query_scene(cx, |scene| scene.list_bounds(id, errors::place(cx))).map(convert::extent_results)
    })?;
    display.add("bake", |cx, a| {
        let id = asked(cx, &a)?;
        let named = a.optional(1, "other", |other| convert::list_id(cx, other))?;
        let command = notices::query_scene(cx, |scene| scene.bake(id, errors::place(cx)))?;
        let lists = &mut cx.rt.scene.borrow_mut().lists;
        let baked = named.unwrap_or_else(|| lists.fresh());
        lists.define(baked, vec![command]).map(|()| baked.0)
    })?;
    display.add("capture", |cx, a| {
        let id = asked(cx, &a)?;
        let pieces = cx.rt.scene.borrow_mut().capture(id, errors::place(cx));
        notices::report_omissions(cx)?;
        convert::list_of(
            cx,
            pieces?.iter().map(|piece| {
                let fields = convert::fields_to_lua(cx, piece)?;
                // As text, so that a script can look into it.
                if let Some(Value::Path(path)) = piece.get(path::D) {
                    fields.raw_set("d", path.curve.path().to_svg())?;
                }
                Ok(fields)
            }),
        )
    })?;
    display.publish()
}
