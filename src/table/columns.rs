//! Gives each column one type. It holds numbers if all its cells are numbers or marks of a missing one, and else text.
//!
//! `1,234` is read by the other numbers in its column, then by those in the rest of the file, then by the separator,
//! and is refused where none of them shows which mark is the decimal one.

use super::numbers::{self, Number};
use super::records::Record;
use crate::diagnostic::excerpt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Integer(i64),
    Float(f64),
    Text(&'a str),
}

/// The decimal mark that a column uses.
#[derive(Clone, Copy, Default, PartialEq)]
enum Style {
    Point,
    Comma,
    #[default]
    Unknown,
    Mixed,
}

impl Style {
    /// What one cell shows; `None` if `parse` finds no number in it.
    fn of(cell: &str, parse: fn(&str, u8) -> Option<Number>) -> Option<Self> {
        if !cell.bytes().any(|byte| byte == b'.' || byte == b',') {
            return parse(cell, b'.').map(|_| Self::Unknown);
        }
        match (parse(cell, b'.'), parse(cell, b',')) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            (Some(_), Some(_)) => Some(Self::Unknown),
            (None, None) => None,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }

    fn or(self, fallback: Self) -> Self {
        if self == Self::Unknown { fallback } else { self }
    }
}

/// What the cells of a column have shown so far.
#[derive(Clone, Default)]
pub struct Column {
    /// Whether the script has asked for it as text.
    pub is_kept_as_text: bool,
    style: Style,
    has_numbers: bool,
    has_words: bool,
    has_negatives: bool,
    has_phone_numbers: bool,
}

impl Column {
    pub fn note_row(columns: &mut [Self], row: &Record<'_>) {
        for (column, cell) in columns.iter_mut().zip(&row.cells) {
            if !column.has_words {
                column.note(cell.trim());
            }
        }
    }

    fn note(&mut self, cell: &str) {
        if let Some(style) = Style::of(cell, numbers::parse) {
            self.style = self.style.and(style);
            self.has_numbers = true;
            self.has_negatives |= cell.starts_with(['-', '\u{2212}']);
            self.has_phone_numbers |= numbers::is_like_phone_number(cell);
        } else if let Some(style) = Style::of(cell, numbers::parse_debit) {
            // Not a number by itself, since (1) may as well be a footnote.
            self.style = self.style.and(style);
        } else if !cell.is_empty() && !numbers::is_missing(cell) {
            self.has_words = true;
        }
    }

    /// Whether its cells are numbers, even if it is kept as text.
    pub fn is_numeric(&self) -> bool {
        // Beside a minus, a plus is a sign.
        self.has_numbers && !self.has_words && (self.has_negatives || !self.has_phone_numbers)
    }

    pub fn has_words(&self) -> bool {
        self.has_words
    }

    fn gives_numbers(&self) -> bool {
        self.is_numeric() && !self.is_kept_as_text
    }

    /// Gives the columns that have not shown their decimal mark that of the file.
    pub fn share_style(columns: &mut [Self], separator: char) {
        let of_numbers = columns.iter().filter(|column| column.gives_numbers());
        let file = of_numbers.fold(Style::Unknown, |file, column| file.and(column.style));
        // Spreadsheets separate with commas where the decimal mark is a point.
        let usual = if separator == ',' { Style::Point } else { Style::Unknown };
        for column in columns {
            column.style = column.style.or(file).or(usual);
        }
    }

    /// The number in a cell, by the column's own mark where both would do.
    pub fn number(&self, cell: &str) -> Option<Number> {
        let (own, other) = if self.style == Style::Comma { (b',', b'.') } else { (b'.', b',') };
        read(cell, own).or_else(|| read(cell, other))
    }

    /// `None` for a cell that is empty, or whose number is missing.
    pub fn value<'a>(&self, cell: &'a str) -> Result<Option<Value<'a>>, String> {
        if !self.gives_numbers() {
            return Ok((!cell.is_empty()).then_some(Value::Text(cell)));
        }
        let cell = cell.trim();
        if matches!(self.style, Style::Unknown | Style::Mixed) {
            refuse_if_ambiguous(cell)?;
        }
        Ok(match self.number(cell) {
            Some(Number::Integer(whole)) => Some(Value::Integer(whole)),
            Some(Number::Float(number)) => Some(Value::Float(number)),
            None if cell.is_empty() || numbers::is_missing(cell) => None,
            // The label of a row of totals.
            None => Some(Value::Text(cell)),
        })
    }
}

fn read(cell: &str, mark: u8) -> Option<Number> {
    numbers::parse(cell, mark).or_else(|| numbers::parse_debit(cell, mark))
}

fn refuse_if_ambiguous(cell: &str) -> Result<(), String> {
    if !cell.contains(['.', ',']) {
        return Ok(());
    }
    let (Some(point), Some(comma)) = (read(cell, b'.'), read(cell, b',')) else { return Ok(()) };
    let (decimal, whole) = if cell.contains('.') { (point, comma) } else { (comma, point) };
    let (decimal, whole) = (decimal.as_f64(), whole.as_f64());
    Err(format!(
        "'{}' could be {whole} or the decimal {decimal}, and the other numbers do not show which; \
         write {whole} or {decimal:.4}",
        excerpt(cell)
    ))
}
