//! `img:blit`.

use std::rc::Rc;

use anyhow::Result;
use mlua::Value as Lua;

use super::Image;
use super::image::pixel_value;
use crate::diagnostic::choose;
use crate::pixels::{Area, Blit, BlitMode, Clip, Dither};
use crate::render::clip_of;
use crate::resources::Picture;
use crate::scene::{Type, Value};
use crate::script::{Args, Cx, args, convert, memory};

const OPTIONS: [&str; 17] = [
    "x", "y", "region", "w", "h", "flip_x", "flip_y", "indices", "blend", "invert", "mask", "clip", "key", "tint",
    "opacity", "smooth", "dither",
];
const DITHERS: [(&str, Dither); 5] = [
    ("none", Dither::None),
    ("ordered", Dither::Ordered),
    ("bayer", Dither::Ordered),
    ("diffusion", Dither::Diffusion),
    ("floyd_steinberg", Dither::Diffusion),
];

pub(super) fn area(value: &Lua) -> Result<Area> {
    let [x, y, w, h] = args::tuple(value)?.map(f64::floor);
    anyhow::ensure!(w >= 0.0 && h >= 0.0, "its width and height cannot be negative");
    Ok(Area::new(x as i32, y as i32, w as u32, h as u32))
}

fn clip(cx: Cx<'_>, value: &Lua, within: Area) -> Result<Clip> {
    if value.is_table() {
        return area(value).map(Clip::Area);
    }
    let Value::Path(path) = convert::from_lua(cx, Type::Path, value)? else {
        anyhow::bail!("a clip is a path or {{x, y, w, h}}")
    };
    memory::make_room(cx, within.pixel_count() as usize)?;
    Ok(clip_of(&path.filled(), within))
}

pub fn blit(cx: Cx<'_>, a: Args) -> Result<()> {
    let target = a.this::<Image>()?.0;
    let source = a.read(1, "src", |source| convert::picture(cx, source))?;
    let options = a.options(2, &OPTIONS)?;
    let length = |name| options.get(name, args::within(0.0, 1e9)).map(|length| length.map(|length| length as u32));
    let dither = |dither: &Lua| match dither.as_boolean() {
        Some(is_on) => Ok(if is_on { Dither::Ordered } else { Dither::None }),
        None => choose("mode", &args::text(dither)?.replace('-', "_"), &DITHERS),
    };
    let mask = options.get("mask", |mask| convert::picture(cx, mask))?;
    let is_target = |picture: &Rc<Picture>| Rc::ptr_eq(picture, &target);
    let other_source = (!is_target(&source)).then(|| convert::pixels(cx, &source)).transpose()?;
    let other_mask = mask.as_ref().filter(|mask| !is_target(mask)).map(|mask| convert::pixels(cx, mask)).transpose()?;
    let target_bytes = convert::pixels(cx, &target)?.byte_size();
    // The target is about to be written, so as a mask or a source it is read from a copy.
    let masks_itself = mask.as_ref().is_some_and(is_target);
    let _copies = memory::reserve(cx, target_bytes * (usize::from(masks_itself) + usize::from(is_target(&source))))?;
    let copied_mask = masks_itself.then(|| target.load_image().map(|image| image.clone())).transpose()?;
    let plain = Blit::default();
    let mut blit = Blit {
        x: options.get("x", args::pixel)?.unwrap_or(0),
        y: options.get("y", args::pixel)?.unwrap_or(0),
        region: options.get("region", area)?,
        w: length("w")?,
        h: length("h")?,
        flip_x: options.get("flip_x", args::flag)?.unwrap_or(plain.flip_x),
        flip_y: options.get("flip_y", args::flag)?.unwrap_or(plain.flip_y),
        indices: options.get("indices", args::flag)?.unwrap_or(plain.indices),
        mode: options.get("blend", |mode| BlitMode::parse(&args::text(mode)?))?.unwrap_or(plain.mode),
        invert: options.get("invert", args::flag)?.unwrap_or(plain.invert),
        mask: copied_mask.as_ref().or(other_mask.as_deref()),
        clip: None,
        key: options.get("key", |key| pixel_value(cx, key))?,
        tint: options.get("tint", |tint| convert::color(cx, tint))?,
        opacity: options.get("opacity", args::number)?.map_or(plain.opacity, |opacity| (opacity * 255.0 + 0.5) as u8),
        smooth: options.get("smooth", args::flag)?.unwrap_or(!cx.rt.stage.borrow().is_pixelated),
        dither: options.get("dither", dither)?.unwrap_or(plain.dither),
    };
    let (_, (width, height)) = blit.region_and_size(source.area());
    let reached = Area::new(blit.x, blit.y, width, height);
    blit.clip = options.get("clip", |given| clip(cx, given, reached.intersect(target.area())))?;
    let flips = blit.flip_x || blit.flip_y;
    let flipped_bytes = |picture: &Rc<Picture>| if flips { 4 * picture.area().pixel_count() as usize } else { 0 };
    let _flipped = memory::reserve(cx, flipped_bytes(&source) + mask.as_ref().map_or(0, flipped_bytes))?;
    target.edit(|image| image.blit(other_source.as_deref(), &blit))
}
