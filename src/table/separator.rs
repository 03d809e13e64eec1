//! Finds the separator, and refuses a file that can be read in two ways.

use super::fault::Fault;
use super::header::title_count;
use super::numbers::is_number;
use super::records::{Record, Records};
use crate::diagnostic::excerpt;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub fn can_separate(letter: char) -> bool {
    letter.is_ascii() && !letter.is_ascii_alphanumeric() && !['"', '\r', '\n', '\0'].contains(&letter)
}

/// The separator in a first line such as `sep=;`, and the text after that line.
pub fn declared(text: &str) -> Result<Option<(char, &str)>, Fault> {
    let Some((first, rest)) = text.split_once(['\r', '\n']) else { return Ok(None) };
    let Some((key, value)) = first.trim_matches('"').split_once('=') else { return Ok(None) };
    let Some(separator) = value.chars().next().filter(|letter| !letter.is_alphanumeric()) else { return Ok(None) };
    if !key.eq_ignore_ascii_case("sep") || !value.trim_end_matches([separator, ' ']).is_empty() {
        return Ok(None);
    }
    if !can_separate(separator) {
        return Err(Fault::at(1, format!("{separator:?} cannot be the separator; save the file with commas or tabs")));
    }
    Ok(Some((separator, rest.strip_prefix('\n').unwrap_or(rest))))
}

/// The separator that splits the most records into the same number of cells, under a header that it splits too.
pub fn find(text: &str) -> Result<char, Fault> {
    let readings = SEPARATORS.map(|separator| Reading::new(text, separator));
    let tables = || readings.iter().filter(|reading| reading.width() > 1);
    let Some(best) = tables().max_by_key(|reading| (reading.score(), reading.width())) else {
        return Ok(',');
    };
    let equals: Vec<&Reading> =
        tables().filter(|reading| reading.is_even() && reading.score() == best.score()).collect();
    let is_decimal_mark = |reading: &Reading| equals.iter().any(|other| other.has_only_in_numbers(reading.separator));
    let likely: Vec<&Reading> = equals.iter().copied().filter(|reading| !is_decimal_mark(reading)).collect();
    let chosen = match likely[..] {
        [] => best,
        [only] => only,
        [one, other, ..] => return Err(ambiguity(one, other)),
    };
    match readings.iter().find(|reading| reading.is_one_column()) {
        Some(unsplit) if chosen.may_be_one_column() => Err(ambiguity(unsplit, chosen)),
        _ => Ok(chosen.separator),
    }
}

fn ambiguity(one: &Reading, other: &Reading) -> Fault {
    let cause =
        format!("the file can be read in two ways; give asset.load {}, or {}", one.describe(), other.describe());
    Fault::at(other.table()[0].line, cause)
}

/// The start of a file, as one separator splits it.
struct Reading<'a> {
    separator: char,
    records: Vec<Record<'a>>,
    title_count: usize,
    has_fault: bool,
}

impl<'a> Reading<'a> {
    fn new(text: &'a str, separator: char) -> Self {
        let (records, fault) = Records::new(text, 1, separator).sample();
        Self { separator, title_count: title_count(&records), records, has_fault: fault.is_some() }
    }

    /// The header and the rows.
    fn table(&self) -> &[Record<'a>] {
        &self.records[self.title_count..]
    }

    fn width(&self) -> usize {
        self.table().first().map_or(0, |header| header.cells.len())
    }

    fn full_count(&self) -> usize {
        self.table().iter().filter(|record| record.cells.len() == self.width()).count()
    }

    fn is_even(&self) -> bool {
        !self.has_fault && self.full_count() == self.table().len()
    }

    /// The other separators are common in text, and tabs are not.
    fn score(&self) -> (usize, bool, bool) {
        (self.full_count(), self.is_even(), self.separator == '\t')
    }

    fn is_one_column(&self) -> bool {
        self.width() == 1 && self.is_even()
    }

    /// Whether `letter` is in the rows, and there only within numbers.
    fn has_only_in_numbers(&self, letter: char) -> bool {
        let rows = &self.table()[usize::from(self.table().len() > 1)..];
        let mut holders = rows.iter().flat_map(Record::filled).filter(|cell| cell.contains(letter)).peekable();
        letter != self.separator && holders.peek().is_some() && holders.all(is_number)
    }

    /// Whether its title could be the name of a single column: nothing shows that the record below is a header.
    fn may_be_one_column(&self) -> bool {
        let (titles, table) = self.records.split_at(self.title_count);
        let (header, rows) = (&table[0], &table[1..]);
        let is_set_apart = header.follows_gap && !rows.first().is_some_and(|row| row.follows_gap);
        let is_remark = |title: &Record| title.cell(0).starts_with("# ") || title.cell(0).contains(": ");
        titles.first().is_some_and(|name| !is_remark(name))
            && titles.iter().all(|title| title.cells.len() == 1)
            && self.separator != '\t'
            && !is_set_apart
            && !(0..self.width()).any(|column| names_figures(header, rows, column))
    }

    fn describe(&self) -> String {
        let names: Vec<&str> = self.table()[0].filled().collect();
        let columns = if self.width() == 1 { "the one column" } else { "the columns" };
        let separator = self.separator.to_string();
        format!("{{ separator = {separator:?} }} for {columns} '{}'", excerpt(&names.join("', '")))
    }
}

/// Whether a word stands over numbers or dates, or a year over other numbers, as a column's name does.
fn names_figures(header: &Record, rows: &[Record], column: usize) -> bool {
    let is_figure = |cell: &str| {
        is_number(cell) || cell.contains(|letter: char| letter.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
    };
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u32| (1500..2500).contains(&year));
    let name = header.cell(column);
    let cells: Vec<&str> = rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).collect();
    let figures = cells.iter().filter(|cell| is_figure(cell)).count();
    let is_name = !is_figure(name) || is_year(name) && !cells.iter().all(|cell| is_year(cell));
    is_name && figures > 0 && 2 * figures >= cells.len()
}
