//! Numbers as spreadsheets write them. `1,234` is read by the other numbers in its column, then by those in the
//! rest of the file, then by the separator, and is refused where none of them shows which mark is the decimal one.

use serde_json::{Number, Value};

use super::layout::Table;
use crate::diagnostic::excerpt;

/// The decimal mark that a column uses.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Point,
    Comma,
    Unknown,
    Mixed,
}

impl Style {
    /// What one cell shows.
    fn of(cell: &str) -> Self {
        match (parse(cell, '.'), parse(cell, ',')) {
            (Some(_), None) => Self::Point,
            (None, Some(_)) => Self::Comma,
            _ => Self::Unknown,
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

    fn value(self, cell: &str) -> Result<Value, String> {
        Ok(match (parse(cell, '.'), parse(cell, ','), self) {
            (None, None, _) => cell.into(),
            (Some(point), Some(comma), Self::Unknown | Self::Mixed) if point != comma => {
                let (decimal, whole) = if cell.contains('.') { (point, comma) } else { (comma, point) };
                let longer = cell.replace(',', ".");
                return Err(format!(
                    "'{}' could be {whole} or the decimal {decimal}, and the other numbers do not show which; \
                     write {whole} or {longer}0",
                    excerpt(cell)
                ));
            }
            (_, Some(number), Self::Comma) | (Some(number), _, _) | (_, Some(number), _) => number.into(),
        })
    }
}

/// How to read a column's cells.
pub struct Column {
    style: Style,
    has_numbers: bool,
}

impl Column {
    pub fn all_of(table: &Table) -> Vec<Self> {
        let mut columns: Vec<Self> =
            table.header.cells.iter().map(|_| Self { style: Style::Unknown, has_numbers: false }).collect();
        for (column, cell) in table.rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
            if let Some(column) = columns.get_mut(column) {
                column.style = column.style.and(Style::of(cell));
                column.has_numbers = column.has_numbers || is_number(cell);
            }
        }
        let file = columns.iter().fold(Style::Unknown, |file, column| file.and(column.style));
        // Spreadsheets separate with commas where the decimal mark is a point.
        let usual = if table.separator == ',' { Style::Point } else { Style::Unknown };
        columns.into_iter().map(|column| Self { style: column.style.or(file).or(usual), ..column }).collect()
    }

    pub fn value(&self, cell: &str) -> Result<Value, String> {
        // Among numbers, accountants' (17) and 17- are negative.
        let bracketed = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')'));
        let negative = bracketed.or(cell.strip_suffix('-')).filter(|_| self.has_numbers).map(|size| format!("-{size}"));
        self.style.value(negative.as_deref().filter(|negative| is_number(negative)).unwrap_or(cell))
    }
}

pub fn is_number(cell: &str) -> bool {
    parse(cell, '.').or_else(|| parse(cell, ',')).is_some()
}

/// The number in a cell, if `mark` is the decimal mark. What reading would alter, such as `007`, is no number.
fn parse(cell: &str, mark: char) -> Option<Number> {
    const GROUPERS: [char; 8] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (sign, unsigned) = match cell.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => ("-", rest),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    if digits.is_empty() || !is_digits(fraction) || whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    if let Some(grouper) = whole.chars().find(|letter| !letter.is_ascii_digit()) {
        let (front, last) = whole.rsplit_once(grouper).filter(|_| GROUPERS.contains(&grouper))?;
        let (first, middle) = front.split_once(grouper).unwrap_or((front, "000"));
        // Indian numbers have groups of two before the last.
        let groups_of = |size: usize| first.len() <= size && middle.split(grouper).all(|group| group.len() == size);
        let is_grouped = !first.is_empty() && last.len() == 3 && (groups_of(3) || grouper == ',' && groups_of(2));
        if !is_grouped || !exponent.is_empty() || !whole.split(grouper).all(is_digits) {
            return None;
        }
    }
    let whole = whole.replace(GROUPERS, "");
    if !digits.contains(mark) && exponent.is_empty() {
        return format!("{sign}{whole}").parse::<i64>().ok().map(Number::from);
    }
    let number: f64 = format!("{sign}{whole}.{fraction}{exponent}").parse().ok()?;
    // 12.0 is the same cell as 12 in another format, and Lua would print it differently.
    if number.fract() == 0.0 && number.abs() < 1e15 { Some((number as i64).into()) } else { Number::from_f64(number) }
}
