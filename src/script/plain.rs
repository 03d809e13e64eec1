//! Data that can be carried from one VM to another.

use anyhow::{Result, bail, ensure};
use mlua::{Lua, Value};

/// Numbers, strings, booleans, and tables of them. The tables are kept in a list, so they may be shared or cyclic.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plain {
    tables: Vec<Vec<(Datum, Datum)>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Datum {
    Flag(bool),
    Integer(i64),
    Number(f64),
    Bytes(Vec<u8>),
    Table(usize),
}

impl Plain {
    /// What is not plain, such as a function or a node, is left out.
    pub(super) fn of(table: mlua::Table) -> Result<Self> {
        Self::read(table, "stage.keep", || Ok(()))
    }

    /// What is not plain is an error.
    pub(super) fn of_all(table: mlua::Table) -> Result<Self> {
        Self::read(table, "it", || {
            bail!("only plain data can be given: numbers, strings, booleans, and tables of them")
        })
    }

    pub(super) fn byte_size(&self) -> usize {
        let text_bytes = |datum: &Datum| if let Datum::Bytes(bytes) = datum { bytes.len() } else { 0 };
        let entry_bytes = |entry: &(Datum, Datum)| size_of_val(entry) + text_bytes(&entry.0) + text_bytes(&entry.1);
        size_of_val(&self.tables[..]) + self.tables.iter().flatten().map(entry_bytes).sum::<usize>()
    }

    /// `name` is what a message calls the table, and `leave_out` is called for each entry that is not plain.
    fn read(table: mlua::Table, name: &str, leave_out: impl Fn() -> Result<()>) -> Result<Self> {
        const MOST_TABLES: usize = 500_000;
        let mut places = rustc_hash::FxHashMap::from_iter([(table.to_pointer(), 0)]);
        let mut waiting = std::collections::VecDeque::from([table]);
        let mut tables = Vec::new();
        while let Some(table) = waiting.pop_front() {
            let mut entries = Vec::new();
            for entry in super::lua_ffi::entries_in_order(&table)? {
                ensure!(places.len() <= MOST_TABLES, "{name} holds more than {MOST_TABLES} tables");
                let (key, value) = entry?;
                let [key, value] = [key, value].map(|value| match value {
                    Value::Boolean(flag) => Some(Datum::Flag(flag)),
                    Value::Integer(number) => Some(Datum::Integer(number)),
                    Value::Number(number) => Some(Datum::Number(number)),
                    Value::String(bytes) => Some(Datum::Bytes(bytes.as_bytes().to_vec())),
                    Value::Table(inner) if super::nodes::id_in(&inner).is_none() => {
                        let next = places.len();
                        let place = *places.entry(inner.to_pointer()).or_insert(next);
                        if place == next {
                            waiting.push_back(inner);
                        }
                        Some(Datum::Table(place))
                    }
                    _ => None,
                });
                match key.zip(value) {
                    Some(entry) => entries.push(entry),
                    None => leave_out()?,
                }
            }
            tables.push(entries);
        }
        Ok(Self { tables })
    }

    pub(super) fn to_table(&self, lua: &Lua) -> Result<mlua::Table> {
        let tables = (0..self.tables.len().max(1)).map(|_| lua.create_table()).collect::<mlua::Result<Vec<_>>>()?;
        let value = |datum: &Datum| match datum {
            Datum::Flag(flag) => Ok(Value::Boolean(*flag)),
            Datum::Integer(number) => Ok(Value::Integer(*number)),
            Datum::Number(number) => Ok(Value::Number(*number)),
            Datum::Bytes(bytes) => lua.create_string(bytes).map(Value::String),
            Datum::Table(place) => Ok(Value::Table(tables[*place].clone())),
        };
        for (table, entries) in tables.iter().zip(&self.tables) {
            entries.iter().try_for_each(|(key, datum)| table.raw_set(value(key)?, value(datum)?))?;
        }
        Ok(tables[0].clone())
    }
}
