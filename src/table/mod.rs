//! Data files as values: JSON, and CSV as spreadsheets save it.

mod layout;
mod numbers;
mod records;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

use crate::files;
use layout::Table;

/// An array with an object for each row, keyed by the header. Numbers are numbers, and empty cells are absent.
pub fn csv_rows(bytes: &[u8], name: &str) -> Result<Value> {
    let read = |text: &str| {
        let table = Table::read(text)?;
        let columns = numbers::Column::all_of(&table);
        let object = |row: &records::Record| {
            let mut object = Map::new();
            for ((cell, key), column) in row.cells.iter().zip(&table.header.cells).zip(&columns) {
                if !cell.is_empty() {
                    object.insert(key.clone(), column.value(cell).map_err(|cause| Fault::at(row.line, cause))?);
                }
            }
            Ok(Value::Object(object))
        };
        table.rows.iter().map(object).collect::<Result<Value, Fault>>()
    };
    read(files::text(bytes, name)?).map_err(|fault| anyhow!("{name}:{}: {}", fault.line, fault.cause))
}

pub fn json(bytes: &[u8], name: &str) -> Result<Value> {
    serde_json::from_str(files::text(bytes, name)?).map_err(|fault| {
        let cause = crate::diagnostic::json_cause(&fault);
        anyhow!("{name}:{}: invalid JSON at column {}: {cause}", fault.line(), fault.column())
    })
}

/// Why a table cannot be read, and where.
struct Fault {
    line: usize,
    cause: String,
}

impl Fault {
    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}

#[cfg(test)]
mod tests;
