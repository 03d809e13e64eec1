//! JSON as Lua values. They are made as the text is parsed, so that all that is held counts against the scene's memory.

use std::cell::Cell;
use std::fmt;

use anyhow::{Result, anyhow};
use mlua::{IntoLua, Value as Lua};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::{Request, without_collecting};
use crate::diagnostic::json_cause;
use crate::script::Cx;

pub(super) fn load(cx: Cx<'_>, request: &Request) -> Result<Lua> {
    request.with_text(cx, |text, shown| {
        let builder = Builder::new(cx.lua);
        let mut parser = serde_json::Deserializer::from_str(text);
        let value = without_collecting(cx, || builder.deserialize(&mut parser));
        value.and_then(|value| parser.end().map(|()| value)).map_err(|fault| match builder.failure.take() {
            Some(failure) => failure.into(),
            None => {
                anyhow!("{shown}:{}: invalid JSON at column {}: {}", fault.line(), fault.column(), json_cause(&fault))
            }
        })
    })
}

/// As the loader would give it.
pub fn json_to_lua(cx: Cx<'_>, json: &serde_json::Value) -> Result<Lua> {
    Ok(Builder::new(cx.lua).deserialize(json)?)
}

struct Builder<'a> {
    lua: &'a mlua::Lua,
    /// What the VM failed with, which is no fault of the text.
    failure: Cell<Option<mlua::Error>>,
}

impl<'a> Builder<'a> {
    fn new(lua: &'a mlua::Lua) -> Self {
        Self { lua, failure: Cell::new(None) }
    }

    fn check<T, E: Error>(&self, result: mlua::Result<T>) -> Result<T, E> {
        result.map_err(|failure| {
            let error = E::custom(&failure);
            self.failure.set(Some(failure));
            error
        })
    }
}

impl<'de> DeserializeSeed<'de> for &Builder<'_> {
    type Value = Lua;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Lua, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &Builder<'_> {
    type Value = Lua;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Lua, E> {
        Ok(Lua::Nil)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Lua, E> {
        Ok(Lua::Boolean(flag))
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Lua, E> {
        Ok(Lua::Integer(whole))
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Lua, E> {
        Ok(i64::try_from(whole).map_or(Lua::Number(whole as f64), Lua::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Lua, E> {
        Ok(Lua::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Lua, E> {
        self.check(text.into_lua(self.lua))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Lua, A::Error> {
        let list = self.check(self.lua.create_table())?;
        let mut count = 0;
        while let Some(item) = items.next_element_seed(self)? {
            count += 1;
            // A nil would end the list for `ipairs`.
            let item = if item.is_nil() { Lua::Boolean(false) } else { item };
            self.check(list.raw_seti(count, item))?;
        }
        Ok(Lua::Table(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Lua, A::Error> {
        let table = self.check(self.lua.create_table())?;
        while let Some((key, value)) = entries.next_entry_seed(self, self)? {
            self.check(table.raw_set(key, value))?;
        }
        Ok(Lua::Table(table))
    }
}
