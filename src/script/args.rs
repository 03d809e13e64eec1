//! Reading a call's arguments, and tables of options, with errors that say what was wrong.

use std::cell::Cell;

use anyhow::{Context, Result, anyhow, bail, ensure};
use mlua::{Function, MultiValue, Table, UserDataRef, Value as Lua};

use crate::diagnostic::{excerpt, unknown};
use crate::motion::Time;
use crate::scene::Value;

pub struct Args(pub MultiValue);

thread_local! {
    /// Where the last table among the arguments of the running API call lies, until [`Args::get`] has given it out.
    /// It is only ever compared.
    static UNREAD_TABLE: Cell<*const Lua> = const { Cell::new(std::ptr::null()) };
}

impl Args {
    /// Runs the body of an API function. If it was given options that it did not read, one of their names comes too.
    ///
    /// Options are a table with a named key. Other surplus arguments are let pass, as everywhere in Lua: they come
    /// from calls with several results, and from functions that call back with more than is needed.
    pub fn with_unread_options<R>(self, body: impl FnOnce(Self) -> R) -> (R, Option<String>) {
        let Some(last_table) = self.0.iter().rfind(|value| value.is_table()) else { return (body(self), None) };
        let table = last_table.clone();
        let outer = UNREAD_TABLE.replace(last_table);
        let result = body(self);
        let is_unread = !UNREAD_TABLE.replace(outer).is_null();
        (result, if is_unread { first_name(&table) } else { None })
    }

    /// Counted from 0; nil past the end.
    pub fn get(&self, index: usize) -> &Lua {
        let Some(value) = self.0.get(index) else { return &Lua::Nil };
        if std::ptr::eq(value, UNREAD_TABLE.get()) {
            UNREAD_TABLE.set(std::ptr::null());
        }
        value
    }

    /// An argument as `read` takes it. `name` is what an error calls it.
    pub fn read<T>(&self, index: usize, name: &str, read: impl FnOnce(&Lua) -> Result<T>) -> Result<T> {
        read(self.get(index)).with_context(|| name.to_owned())
    }

    pub fn optional<T>(&self, index: usize, name: &str, read: impl FnOnce(&Lua) -> Result<T>) -> Result<Option<T>> {
        (!self.get(index).is_nil()).then(|| self.read(index, name, read)).transpose()
    }

    /// The table of a kind's fields, which nothing may follow.
    pub fn fields(&self, index: usize) -> Result<&Lua> {
        ensure!(self.get(index + 1).is_nil(), "it takes one table of fields, such as {{ x = 10, y = 20 }}");
        Ok(self.get(index))
    }

    /// The object that a method was called on.
    pub fn this<T: Clone + 'static>(&self) -> Result<T> {
        object::<T>(self.get(0)).map(|object| object.clone()).context("call it with a colon, not a dot")
    }

    pub fn options(&self, index: usize, keys: &[&str]) -> Result<Options> {
        Options::new(self.get(index), keys)
    }
}

/// The first of a table's keys that is a string.
fn first_name(value: &Lua) -> Option<String> {
    let keys = as_table(value)?.pairs::<Lua, Lua>().filter_map(|entry| Some(entry.ok()?.0));
    keys.filter_map(|key| Some(key.as_string()?.to_string_lossy())).min()
}

/// A table whose keys are all known.
pub struct Options(Option<Table>);

impl Options {
    /// Nil is as good as an empty table.
    pub fn new(value: &Lua, keys: &[&str]) -> Result<Self> {
        if value.is_nil() {
            return Ok(Self(None));
        }
        let table = table(value).context("options")?;
        for (key, _) in entries(&table)? {
            let key = key
                .as_string()
                .with_context(|| format!("options have names, and {} is none", describe(&key)))?
                .to_string_lossy();
            ensure!(keys.contains(&key.as_str()), unknown("key", &key, keys));
        }
        Ok(Self(Some(table)))
    }

    pub fn get<T>(&self, key: &str, read: impl FnOnce(&Lua) -> Result<T>) -> Result<Option<T>> {
        let value = self.0.as_ref().map_or(Ok(Lua::Nil), |table| table.raw_get(key))?;
        (!value.is_nil()).then(|| read(&value).with_context(|| key.to_owned())).transpose()
    }
}

/// A value as a message shows it.
pub fn describe(value: &Lua) -> String {
    match value {
        Lua::Nil => "nothing".into(),
        Lua::Boolean(flag) => flag.to_string(),
        Lua::Integer(number) => number.to_string(),
        Lua::Number(number) if number.abs() > 1e15 => format!("{number:e}"),
        Lua::Number(number) => number.to_string(),
        Lua::String(text) => format!("\"{}\"", excerpt(&text.to_string_lossy()).escape_debug()),
        Lua::Table(table) if super::nodes::id_in(table).is_some() => "a node".into(),
        Lua::UserData(_) => excerpt(&value.to_string().unwrap_or_default()),
        other => format!("a {}", other.type_name()),
    }
}

pub fn expected(what: &str, value: &Lua) -> anyhow::Error {
    anyhow!("expected {what}, got {}", describe(value))
}

#[inline]
pub fn any_number(value: &Lua) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64))
}

pub fn finite(value: &Lua) -> Result<f64> {
    match any_number(value) {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(expected("a finite number", value)),
        None => Err(expected("a number", value)),
    }
}

pub fn number(value: &Lua) -> Result<f64> {
    let number = finite(value)?;
    ensure!(
        number.abs() <= Value::MAX_NUMBER,
        "{} is too large: the limit is {:e}",
        describe(value),
        Value::MAX_NUMBER
    );
    Ok(number)
}

pub fn within(least: f64, most: f64) -> impl Fn(&Lua) -> Result<f64> {
    move |value| {
        let number = any_number(value).filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| expected(&format!("a number from {least} to {most}"), value))
    }
}

pub fn whole(least: i64, most: i64) -> impl Fn(&Lua) -> Result<i64> {
    move |value| {
        let number =
            any_number(value).filter(|number| number.fract() == 0.0 && (least as f64..=most as f64).contains(number));
        number
            .map(|number| number as i64)
            .ok_or_else(|| expected(&format!("a whole number from {least} to {most}"), value))
    }
}

/// A coordinate, floored to its pixel.
pub fn pixel(value: &Lua) -> Result<i32> {
    finite(value).map(|at| at.floor() as i32)
}

pub fn seconds(value: &Lua) -> Result<f64> {
    // Such as what is left of 0.3 after 0.1 and 0.2.
    const ROUNDING: f64 = 1e-9;
    match any_number(value).filter(|seconds| (-ROUNDING..=Time::MAX_SECONDS).contains(seconds)) {
        Some(seconds) => Ok(seconds.max(0.0)),
        None => Err(expected(&format!("a time from 0 to {:e} seconds", Time::MAX_SECONDS), value)),
    }
}

/// A number of passes; `None` for no end.
pub fn loops(value: &Lua) -> Result<Option<u64>> {
    match value {
        Lua::Boolean(endless) => Ok((!endless).then_some(1)),
        _ => whole(1, 1 << 40)(value)
            .map(|passes| Some(passes as u64))
            .map_err(|_| expected("a number of passes from 1, or true", value)),
    }
}

pub fn flag(value: &Lua) -> Result<bool> {
    value.as_boolean().ok_or_else(|| expected("true or false", value))
}

pub fn text(value: &Lua) -> Result<String> {
    let Lua::String(text) = value else { bail!(expected("a string", value)) };
    text.to_str().map(|text| text.to_owned()).map_err(|_| anyhow!("the string is not UTF-8 text"))
}

pub fn bytes(value: &Lua) -> Result<Vec<u8>> {
    value.as_string().map(|bytes| bytes.as_bytes().to_vec()).ok_or_else(|| expected("a string", value))
}

pub fn function(value: &Lua) -> Result<Function> {
    value.as_function().cloned().ok_or_else(|| expected("a function", value))
}

/// A table that is not a node.
pub fn as_table(value: &Lua) -> Option<&Table> {
    value.as_table().filter(|table| super::nodes::id_in(table).is_none())
}

pub fn table(value: &Lua) -> Result<Table> {
    as_table(value).cloned().ok_or_else(|| expected("a table", value))
}

pub fn object<T: 'static>(value: &Lua) -> Option<UserDataRef<T>> {
    value.as_userdata()?.borrow().ok()
}

/// A table's keys and values, in the same order in every run.
pub fn entries(table: &Table) -> Result<Vec<(Lua, Lua)>> {
    const MOST_ENTRIES: usize = 100_000;
    let mut entries = Vec::new();
    table.for_each(|key: Lua, value: Lua| {
        entries.push((key, value));
        if entries.len() > MOST_ENTRIES {
            Err(mlua::Error::runtime(format!("the table has more than {MOST_ENTRIES} keys")))
        } else {
            Ok(())
        }
    })?;
    if entries.iter().any(|(key, _)| !key.is_string() && !key.is_integer()) {
        entries = super::lua_ffi::entries_in_order(table)?.collect::<mlua::Result<_>>()?;
    }
    entries.sort_by(|(a, _), (b, _)| match (a, b) {
        (Lua::String(a), Lua::String(b)) => a.cmp(b),
        _ => a.type_name().cmp(b.type_name()).then(a.as_integer().cmp(&b.as_integer())),
    });
    Ok(entries)
}

/// Each item of a list, as `read` takes it.
pub fn list<T>(value: &Lua, mut read: impl FnMut(&Lua) -> Result<T>) -> Result<Vec<T>> {
    const MOST_ITEMS: usize = 8_000_000;
    let table = table(value).map_err(|_| expected("a list", value))?;
    let length = table.raw_len();
    ensure!(length > 0 || table.is_empty(), "expected a list, got a table with named keys");
    ensure!(length <= MOST_ITEMS, "the list has {length} items; the limit is {MOST_ITEMS}");
    (1..=length).map(|index| read(&table.raw_get(index)?).with_context(|| format!("item {index}"))).collect()
}

pub fn tuple<const N: usize>(value: &Lua) -> Result<[f64; N]> {
    list(value, number)?.try_into().map_err(|numbers: Vec<f64>| anyhow!("expected {N} numbers, got {}", numbers.len()))
}
