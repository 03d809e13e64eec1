//! `asset`, and the built-in loaders.

use anyhow::{Context, Result};
use mlua::{IntoLua, MultiValue, Value as Lua};

use super::Image;
use super::sound::SoundObject;
use crate::audio::SOUND_EXTENSIONS;
use crate::pixels::{IMAGE_EXTENSIONS, LoadOptions};
use crate::scene::Value;
use crate::script::convert::Opaque;
use crate::script::extensions::Family;
use crate::script::{Cx, args};
use crate::text::FONT_EXTENSIONS;
use crate::{files, table};

type Loader = fn(Cx<'_>, Vec<u8>, &str) -> Result<Lua>;

pub fn install(cx: Cx<'_>) -> Result<()> {
    // Fonts, SVG and OBJ are read by name, since they refer to other files or are shared with fields that name them.
    let loaders: [(&[&str], Loader); 8] = [
        (IMAGE_EXTENSIONS, |cx, bytes, name| Image::decoded(cx, &bytes, name, LoadOptions::default())),
        (&FONT_EXTENSIONS, |cx, _, name| cx.object(Opaque(Value::Font(cx.rt.resources.font(name)?)))),
        (&["svg", "svgz"], |cx, _, name| cx.object(Opaque(cx.svg(name)?))),
        (&["obj"], |cx, _, name| cx.object(Opaque(Value::Model(cx.rt.resources.model(name)?)))),
        (SOUND_EXTENSIONS, |cx, bytes, name| {
            cx.object(SoundObject(cx.rt.resources.decode_sound(bytes, name)?, name.into()))
        }),
        (&["json"], |cx, bytes, name| cx.json_to_lua(&table::json(&bytes, &cx.rt.resources.shown(name))?)),
        (&["csv", "tsv"], |cx, bytes, name| cx.json_to_lua(&table::csv_rows(&bytes, &cx.rt.resources.shown(name))?)),
        (&["txt", "text", "md"], |cx, bytes, name| {
            Ok(files::text(&bytes, &cx.rt.resources.shown(name))?.replace("\r\n", "\n").into_lua(cx.lua)?)
        }),
    ];
    for (extensions, load) in loaders {
        let function =
            cx.function("", move |cx, a| load(cx, a.read(0, "bytes", args::bytes)?, &a.read(1, "name", args::text)?))?;
        extensions
            .iter()
            .try_for_each(|&extension| anyhow::Ok(cx.built_ins(Family::Loader)?.raw_set(extension, &function)?))?;
    }
    let asset = cx.members("asset.")?;
    asset.add("load", |cx, a| {
        let name = a.read(0, "file", args::text)?;
        let extension = std::path::Path::new(&name)
            .extension()
            .with_context(|| format!("'{name}' has no extension to choose a loader by"))?;
        let loader = cx.require_extension(Family::Loader, &extension.to_string_lossy().to_lowercase())?;
        cx.call_within::<MultiValue>(&loader, (cx.lua.create_string(cx.rt.resources.files.read(&name)?)?, name))
    })?;
    asset.publish()
}

impl Cx<'_> {
    /// A null is nil.
    pub fn json_to_lua(self, json: &serde_json::Value) -> Result<Lua> {
        use serde_json::Value as Json;
        let table = self.lua.create_table()?;
        match json {
            Json::Null => return Ok(Lua::Nil),
            Json::Bool(flag) => return Ok(Lua::Boolean(*flag)),
            Json::Number(number) => {
                return Ok(number.as_i64().map_or(Lua::Number(number.as_f64().unwrap_or_default()), Lua::Integer));
            }
            Json::String(text) => return Ok(text.as_str().into_lua(self.lua)?),
            Json::Array(items) => (1..)
                .zip(items)
                .try_for_each(|(index, item)| anyhow::Ok(table.raw_set(index, self.json_to_lua(item)?)?))?,
            Json::Object(entries) => entries
                .iter()
                .try_for_each(|(key, item)| anyhow::Ok(table.raw_set(key.as_str(), self.json_to_lua(item)?)?))?,
        }
        Ok(Lua::Table(table))
    }
}
