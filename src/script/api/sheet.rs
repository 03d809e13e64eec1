//! `sheet`, and the methods of sheets.

use std::rc::Rc;

use anyhow::{Result, ensure};
use mlua::{IntoLua, Value as Lua};

use super::{Image, Members};
use crate::pixels::{Cell, SheetLayout};
use crate::resources::{Picture, Sheet};
use crate::script::{Args, Cx, args, convert, memory};

#[derive(Clone)]
pub struct SheetObject(pub Rc<Sheet>);

fn made(cx: Cx<'_>, pages: Vec<Rc<Picture>>, layout: SheetLayout) -> Result<Lua> {
    cx.object(SheetObject(Sheet::new(pages, layout, &cx.rt.resources.budget)?))
}

fn page(cx: Cx<'_>, a: &Args) -> Result<(Rc<Picture>, (u32, u32))> {
    let picture = a.read(0, "img", |image| convert::picture(cx, image))?;
    let size = picture.size();
    Ok((picture, size))
}

fn cell(a: &Args) -> Result<(Rc<Sheet>, usize)> {
    let sheet = a.this::<SheetObject>()?.0;
    sheet.index(a.read(1, "cell", args::number)?).map(|index| (sheet, index))
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let sheet = Members::new(cx, "sheet.")?;
    sheet.add("grid", |cx, a| {
        let (picture, size) = page(cx, &a)?;
        let options = a.options(3, &["margin", "spacing"])?;
        let side = |index, name| a.read(index, name, args::whole(1, 1 << 20)).map(|side| side as u32);
        let gap = |name| options.get(name, args::whole(0, 1 << 20)).map(|gap| gap.unwrap_or(0) as u32);
        made(cx, vec![picture], SheetLayout::grid(size, side(1, "w")?, side(2, "h")?, gap("margin")?, gap("spacing")?)?)
    })?;
    sheet.add("regions", |cx, a| {
        let (picture, size) = page(cx, &a)?;
        made(
            cx,
            vec![picture],
            SheetLayout::regions(size, &a.read(1, "regions", |regions| args::list(regions, super::blit::area))?)?,
        )
    })?;
    sheet.add("load", |cx, a| {
        let name = a.read(0, "file", args::text)?;
        cx.object(SheetObject(memory::load(cx, || cx.rt.resources.sheet(&name))?))
    })?;
    sheet.add("frames", |cx, a| {
        let frames = args::list(a.get(0), |frame| match frame.as_table() {
            Some(pair) => Ok((convert::picture(cx, &pair.raw_get(1)?)?, Some(args::seconds(&pair.raw_get(2)?)?))),
            None => Ok((convert::picture(cx, frame)?, None)),
        })?;
        ensure!(!frames.is_empty(), "a sheet needs at least one frame");
        let cells = frames
            .iter()
            .enumerate()
            .map(|(page, (picture, seconds))| Cell::whole(page, picture.area(), *seconds))
            .collect();
        made(cx, frames.into_iter().map(|(picture, _)| picture).collect(), SheetLayout { cells, tags: vec![] })
    })?;
    sheet.publish()?;

    let methods = Members::new(cx, "sheet:")?;
    methods.add("image", |cx, a| {
        let (sheet, index) = cell(&a)?;
        convert::preload(cx, sheet.page(index))?;
        Image::adopt(cx, memory::with_room(cx, || sheet.load_image(index))??)
    })?;
    methods.add("duration", |_, a| cell(&a).map(|(sheet, index)| sheet.layout.cells[index].seconds))?;
    let field = |cx: Cx<'_>, sheet: SheetObject, name: &str| {
        let layout = &sheet.0.layout;
        // Backwards, so that of two tags with one name the table keeps the first, which is the one that plays.
        let tags = layout
            .tags
            .iter()
            .rev()
            .map(|tag| (tag.name.as_str(), tag.cells.iter().map(|cell| cell + 1).collect::<Vec<_>>()));
        Ok(if name == "count" {
            layout.cells.len().into_lua(cx.lua)?
        } else {
            Lua::Table(cx.lua.create_table_from(tags)?)
        })
    };
    methods.class::<SheetObject>(&["count", "tags"], field, |a, b| Rc::ptr_eq(&a.0, &b.0), |_| "a sheet".into())
}
