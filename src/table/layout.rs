//! Finds a table in a text: its separator, its header and its rows.

use std::collections::{BTreeMap, HashSet};

use super::Fault;
use super::numbers::is_number;
use super::records::{Record, Records};
use crate::diagnostic::excerpt;

/// In rising order of preference: commas are common in text and numbers, and tabs are not.
const SEPARATORS: [char; 4] = ['|', ',', ';', '\t'];
/// How many records decide on the separator and the header.
const SAMPLE: usize = 200;
const MOST_CELLS: usize = 10_000_000;

pub struct Table {
    pub separator: char,
    pub header: Record,
    pub rows: Vec<Record>,
}

impl Table {
    pub(super) fn read(text: &str) -> Result<Self, Fault> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(at) = text.find('\0') {
            return Err(Fault::at(
                1 + text[..at].matches('\n').count(),
                "the file is not UTF-8 text; save it as UTF-8",
            ));
        }
        let (separator, rest, line) = match declared_separator(&text) {
            Some((separator, rest)) => (separator, rest, 2),
            None => (likeliest_separator(&text), &*text, 1),
        };
        let (mut rows, mut cells) = (Vec::new(), 0);
        for record in (Records { rest, line, separator }) {
            let record = record?;
            cells += record.cells.len();
            if cells > MOST_CELLS {
                return Err(Fault::at(record.line, format!("the table is past the limit of {MOST_CELLS} cells")));
            }
            rows.push(record);
        }
        let titles = title_count(&rows[..rows.len().min(SAMPLE)]);
        let header = rows.drain(..rows.len().min(titles + 1)).next_back();
        let header = header.ok_or(Fault::at(1, "the file is empty; a table starts with a row of column names"))?;
        let mut table = Self { separator, header, rows };
        table.name_corner();
        table.check_names()?;
        table.rows.iter().try_for_each(|row| table.check_row(row))?;
        Ok(table)
    }

    /// Pivot tables and data frames leave the cell above their row labels empty.
    fn name_corner(&mut self) {
        let is_labelled = |row: &Record| !row.cells[0].is_empty();
        if self.header.cells[0].is_empty() && self.rows.iter().any(is_labelled) {
            self.header.cells[0] = "label".to_owned();
        }
    }

    fn check_names(&self) -> Result<(), Fault> {
        let mut seen = HashSet::new();
        match self.header.filled().find(|name| !seen.insert(*name)) {
            Some(name) => Err(Fault::at(
                self.header.line,
                format!("two columns are named '{}'; give each its own name", excerpt(name)),
            )),
            None => Ok(()),
        }
    }

    fn check_row(&self, row: &Record) -> Result<(), Fault> {
        let (names, header_line) = (&self.header.cells, self.header.line);
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let is_stray =
            |&column: &usize| !row.cells[column].is_empty() && names.get(column).is_none_or(String::is_empty);
        let fix = match (0..row.cells.len()).find(is_stray) {
            Some(column) if column < names.len() => {
                let (value, column) = (excerpt(&row.cells[column]), column + 1);
                let cause =
                    format!("'{value}' is in column {column}, which has no name; name it on line {header_line}");
                return Err(Fault::at(row.line, cause));
            }
            Some(_) => format!("put quotes around a value that holds {:?}, or name every column", self.separator),
            None if row.cells.len() < named => {
                format!("keep a {:?} for each empty cell, or delete the row", self.separator)
            }
            None => return Ok(()),
        };
        let (text, count) = (excerpt(&row.cells.join(&self.separator.to_string())), row.cells.len());
        let cells = if count == 1 { "cell" } else { "cells" };
        let cause =
            format!("the row '{text}' has {count} {cells}, but the header on line {header_line} has {named}; {fix}");
        Err(Fault::at(row.line, cause))
    }
}

/// The separator in a first line such as `sep=;`, and the text after that line.
fn declared_separator(text: &str) -> Option<(char, &str)> {
    let (first, rest) = text.split_once('\n')?;
    let (key, value) = first.trim_matches('"').split_once('=')?;
    let separator = value.chars().next().filter(|&separator| !separator.is_alphanumeric() && separator != '"')?;
    (key.eq_ignore_ascii_case("sep") && value.trim_end_matches([separator, ' ']).is_empty())
        .then_some((separator, rest))
}

/// The separator that splits the most records into the same number of cells, under a header that it splits too.
fn likeliest_separator(text: &str) -> char {
    let score = |separator: char| {
        let sample: Vec<Record> = Records { rest: text, line: 1, separator }.take(SAMPLE).flatten().collect();
        let table = &sample[title_count(&sample)..];
        let width = table.first().map(|header| header.cells.len()).filter(|&width| width > 1)?;
        Some((table.iter().filter(|record| record.cells.len() == width).count(), separator == '\t', width))
    };
    let scored = SEPARATORS.into_iter().filter_map(|separator| Some((score(separator)?, separator)));
    scored.max_by_key(|(score, _)| *score).map_or(',', |(_, separator)| separator)
}

/// How many records stand above the header. The header is the first that is about as wide as the table.
fn title_count(records: &[Record]) -> usize {
    let mut counts = BTreeMap::new();
    records.iter().for_each(|record| *counts.entry(record.filled().count()).or_insert(0) += 1);
    // Several title lines may outnumber the rows of a short table.
    let weight = |&(size, count): &(usize, usize)| (size > 1 && count > 1, count);
    let filled = counts.into_iter().max_by_key(weight).map_or(0, |(size, _)| size);
    let is_wordy = |record: &Record| !record.filled().any(is_number);
    let is_corner = |record: &Record| {
        record.cells[0].is_empty() && record.cells.len() == filled && record.filled().count() + 1 == filled
    };
    let Some(header) = records.iter().position(|record| record.filled().count() >= filled || is_corner(record)) else {
        return 0;
    };
    let (titles, names, rows) = (&records[..header], &records[header], &records[header + 1..]);
    // What is above could also be a header that lacks names, so something has to set the two apart.
    let is_slight = |title: &Record| title.filled().count() * 2 <= filled;
    let follows_gap = titles.last().is_some_and(|title| title.line + 1 < names.line);
    let tops_numbers = is_wordy(names) && !rows.iter().all(is_wordy);
    let is_set_apart = titles.iter().all(is_slight) || follows_gap || tops_numbers;
    if is_set_apart && (is_corner(names) || !names.filled().all(is_number)) { header } else { 0 }
}
