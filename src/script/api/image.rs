//! `image`, and the methods of images.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use mlua::{IntoLua, MultiValue, Value as Lua};

use super::{Members, members, palette, timer, tween};
use crate::pixels::{self, Area, Color, LoadOptions, Pixel, check_size};
use crate::render::{draw_into, draw_into_indexed};
use crate::resources::Picture;
use crate::script::convert::{plain_channels, plain_color};
use crate::script::jobs::Action;
use crate::script::lua_ffi::Results;
use crate::script::{Args, Cx, args, calls, convert, errors, memory, recorder};

#[derive(Clone)]
pub struct Image(pub Rc<Picture>);

impl Image {
    pub fn adopt(cx: Cx<'_>, image: pixels::Image) -> Result<Lua> {
        memory::make_room(cx, image.byte_size())?;
        cx.object(Self(cx.rt.resources.adopt(image)?))
    }

    pub fn load(cx: Cx<'_>, name: &str, options: LoadOptions) -> Result<Lua> {
        cx.object(Self(memory::load(cx, || cx.rt.resources.load_picture(name, options, errors::place(cx).locator()))?))
    }

    /// Decodes bytes that need not be those of the file `name`.
    pub fn decoded(cx: Cx<'_>, bytes: &[u8], name: &str, options: LoadOptions) -> Result<Lua> {
        let resources = &cx.rt.resources;
        Self::adopt(cx, memory::load(cx, || pixels::decode(bytes, &resources.shown(name), options, &resources.budget))?)
    }
}

/// A colour, or a palette index.
pub(super) fn pixel_value(cx: Cx<'_>, value: &Lua) -> Result<Pixel> {
    match args::any_number(value) {
        Some(_) => args::finite(value).map(|index| Pixel::Index(index.floor() as i64)),
        None => convert::color(cx, value).map(Pixel::Color),
    }
}

pub fn channels(color: Color) -> MultiValue {
    color.channels().into_iter().map(|channel| Lua::Integer(channel.into())).collect()
}

/// The image that a method was called on, with its pixels in memory.
fn this(cx: Cx<'_>, a: &Args) -> Result<Rc<Picture>> {
    let picture = a.this::<Image>()?.0;
    convert::preload(cx, &picture).map(|()| picture)
}

fn place(a: &Args) -> Result<(i32, i32)> {
    Ok((a.read(1, "x", args::pixel)?, a.read(2, "y", args::pixel)?))
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let image = Members::new(cx, "image.")?;
    image.add("load", |cx, a| {
        let name = a.read(0, "file", args::text)?;
        let options = a.options(1, &["key", "indexed"])?;
        let key = options.get("key", |key| convert::color(cx, key))?;
        let indexed = options.get("indexed", args::flag)?.unwrap_or(false);
        Image::load(cx, &name, LoadOptions { key, indexed })
    })?;
    image.add("new", |cx, a| {
        let side = |index, name| a.read(index, name, args::within(1.0, 1e9)).map(|side| side as u64);
        let (width, height) = (side(0, "w")?, side(1, "h")?);
        let palette = a
            .options(2, &["palette"])?
            .get("palette", |colors| args::list(colors, |color| convert::color(cx, color)))?;
        check_size(width, height)?;
        memory::make_room(cx, (width * height) as usize * if palette.is_some() { 1 } else { 4 })?;
        let (width, height) = (width as u32, height as u32);
        Image::adopt(
            cx,
            palette.map_or_else(
                || pixels::Image::new(width, height),
                |palette| pixels::Image::with_palette(width, height, palette),
            )?,
        )
    })?;
    image.publish()?;

    let methods = Members::new(cx, "img:")?;
    add_pixel_methods(&methods)?;
    add_palette_methods(&methods)?;
    tween::add_to_images(&methods)?;
    methods.add("blit", super::blit::blit)?;
    let field = |cx: Cx<'_>, image: Image, name: &str| {
        Ok(match name {
            "width" => image.0.area().width().into_lua(cx.lua)?,
            "height" => image.0.area().height().into_lua(cx.lua)?,
            _ => palette::read(cx, &image.0)?,
        })
    };
    let assign = |cx: Cx<'_>, a: Args| match a.get(1).as_string() {
        Some(name) if name == "palette" => {
            palette::assign(cx, &a.this::<Image>()?.0, a.get(1), a.get(2)).context("palette")
        }
        _ => members::refuse_assignment(cx, a),
    };
    methods.assignable_class::<Image>(
        &["width", "height", "palette"],
        field,
        assign,
        |a, b| Rc::ptr_eq(&a.0, &b.0),
        |image| format!("an {:?}", image.0),
    )
}

fn add_pixel_methods(methods: &Members<'_>) -> Result<()> {
    methods.add("get", |cx, a| {
        let picture = this(cx, &a)?;
        let (x, y) = place(&a)?;
        let image = picture.load_image()?;
        Ok(match image.get(x, y).unwrap_or(image.blank()) {
            Pixel::Color(color) => channels(color),
            Pixel::Index(index) => [Lua::Integer(index)].into_iter().collect(),
        })
    })?;
    methods.add("set", |cx, a| {
        let picture = this(cx, &a)?;
        let (x, y) = place(&a)?;
        ensure!(a.get(4).is_nil(), "a colour is one value, such as {{ r, g, b }}");
        let pixel = a.read(3, "colour", |value| pixel_value(cx, value))?;
        picture.edit(|image| image.set(x, y, pixel))
    })?;
    methods.add("clear", |cx, a| {
        let picture = this(cx, &a)?;
        let pixel = a.optional(1, "colour", |value| pixel_value(cx, value))?;
        picture.edit(|image| image.clear(pixel.unwrap_or(image.blank())))
    })?;
    methods.add("map", map)?;
    methods.add("read", |cx, a| Ok(cx.lua.create_string(this(cx, &a)?.load_image()?.bytes())?))?;
    methods.add("write", |cx, a| {
        let picture = this(cx, &a)?;
        let bytes =
            a.read(1, "bytes", |bytes| bytes.as_string().cloned().ok_or_else(|| args::expected("a string", bytes)))?;
        picture.edit(|image| image.write(&bytes.as_bytes()))
    })?;
    methods.add("draw", |cx, a| {
        let picture = this(cx, &a)?;
        let palette_size = picture.load_image()?.palette().map(<[Color]>::len);
        let mut items = recorder::items_of(cx, &a.read(1, "fn", args::function)?, picture.area(), palette_size)?;
        convert::preload(cx, &picture)?;
        let touched = items.iter().fold(Area::EMPTY, |all, item| all.union(item.bounds)).intersect(picture.area());
        let _textures = convert::load_textures(cx, &mut items, picture.area())?;
        let _premultiplied = memory::reserve(cx, 4 * touched.pixel_count() as usize)?;
        let draw = if palette_size.is_some() { draw_into_indexed } else { draw_into };
        picture.edit(|image| draw(&items, image)).map(|()| a.get(0).clone())
    })?;
    methods.add("copy", |cx, a| {
        let picture = this(cx, &a)?;
        let image = picture.load_image()?;
        memory::make_room(cx, image.byte_size())?;
        Image::adopt(cx, image.clone())
    })?;
    methods.add("scroll", |cx, a| {
        let picture = this(cx, &a)?;
        let (dx, dy) = place(&a)?;
        picture.edit(|image| {
            image.scroll(dx, dy);
            Ok(())
        })
    })?;
    methods.add("save", |cx, a| {
        let picture = this(cx, &a)?;
        let name = a.read(1, "file", args::text)?;
        let files = &cx.rt.resources.files;
        let extension = std::path::Path::new(&name).extension().context("the name needs an extension, such as .png")?;
        let image = picture.load_image()?;
        // The pixels as the format takes them, and the file.
        let _working = memory::reserve(cx, 2 * image.byte_size())?;
        files.write(&name, &image.encode(&extension.to_string_lossy())?)
    })
}

fn map(cx: Cx<'_>, a: Args) -> Result<Lua> {
    let picture = this(cx, &a)?;
    let function = a.read(1, "fn", args::function)?;
    // Into a copy, so that the function reads the image as it was, and a failure leaves it so.
    let image = picture.load_image()?;
    let _copy = memory::reserve(cx, image.byte_size())?;
    let mut mapped = image.clone();
    drop(image);
    let area = mapped.area();
    let mut places = (0..area.y1).flat_map(|y| (0..area.x1).map(move |x| (x, y)));
    while let Some(((x, y), results)) = calls::sample(cx, &function, &mut places, |(x, y), results| {
        if results.is_nil(0) { Some(()) } else { mapped.set(x, y, plain_pixel(results)?).ok() }
    })? {
        let results = Args(results);
        let pixel = match (results.get(0), results.get(1)) {
            (Lua::Nil, _) => continue,
            (only, Lua::Nil) => pixel_value(cx, only),
            _ => {
                let channels = results.0.into_iter().take(4).filter(|channel| !channel.is_nil());
                pixel_value(cx, &Lua::Table(cx.lua.create_sequence_from(channels)?))
            }
        };
        pixel.and_then(|pixel| mapped.set(x, y, pixel)).with_context(|| format!("what fn returns for ({x}, {y})"))?;
    }
    picture.edit(|image| {
        *image = mapped;
        Ok(a.get(0).clone())
    })
}

#[inline]
fn plain_pixel(results: &Results) -> Option<Pixel> {
    if results.is_nil(1) {
        let index = results.number(0).map(|index| Pixel::Index(index.floor() as i64));
        return index.or_else(|| plain_color(results, 0).map(Pixel::Color));
    }
    let (r, g, b) = (results.number(0)?, results.number(1)?, results.number(2)?);
    if results.is_nil(3) { plain_channels(&[r, g, b]) } else { plain_channels(&[r, g, b, results.number(3)?]) }
        .map(Pixel::Color)
}

fn add_palette_methods(methods: &Members<'_>) -> Result<()> {
    let index = |a: &Args, place, name| a.read(place, name, args::finite).map(|index| index.floor() as i64);
    methods.add("get_color", move |cx, a| Ok(channels(this(cx, &a)?.load_image()?.color(index(&a, 1, "index")?)?)))?;
    methods.add("set_color", move |cx, a| {
        let picture = this(cx, &a)?;
        let index = index(&a, 1, "index")?;
        let color = a.read(2, "colour", |color| convert::color(cx, color))?;
        picture.edit(|image| image.set_color(index, color))
    })?;
    methods.add("cycle", move |cx, a| {
        let picture = this(cx, &a)?;
        let first = index(&a, 1, "first")?;
        let last = index(&a, 2, "last")?;
        let options = a.options(3, &["rate", "owner"])?;
        let rate = options.get("rate", args::within(-1e4, 1e4))?;
        picture.edit(|image| image.cycle(first, last, u64::from(rate.is_none())))?;
        // Down by one is up by all but one.
        let cycling =
            |rate: f64| Action::Cycle(picture, first, last, if rate > 0.0 { 1 } else { first.abs_diff(last) });
        rate.map_or(Ok(Lua::Nil), |rate| {
            timer::repeat(cx, cycling(rate), rate.abs().recip().min(1e12), None, timer::owner(cx, &options)?)
        })
    })
}
