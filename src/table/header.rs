//! Finds the header below any titles, and checks each row against it.

use std::collections::{BTreeMap, HashSet};

use super::fault::Fault;
use super::numbers::is_number;
use super::records::{Record, Records};
use crate::diagnostic::excerpt;

pub struct Header {
    /// Up to the last column that has one. A column without a name has to be empty.
    pub names: Vec<String>,
    /// With the empty cells at its end.
    width: usize,
    line: usize,
    separator: char,
}

impl Header {
    /// Takes the titles and the header from `records`.
    pub fn read(records: &mut Records<'_>) -> Result<Self, Fault> {
        let (sample, _) = records.sample();
        let empty = || Fault::at(1, "the file is empty; a table starts with a row of column names");
        let record = records.nth(title_count(&sample)).ok_or_else(empty)??;
        let mut names: Vec<String> = record.cells.iter().map(|name| name.trim().to_owned()).collect();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        // Pivot tables and data frames leave the cell above their row labels empty.
        if names[0].is_empty() && records.clone().flatten().any(|row| !row.cell(0).is_empty()) {
            names[0] = "label".to_owned();
        }
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            let fix = "give each its own name, or load a file that has no header with { header = false }";
            return Err(Fault::at(record.line, format!("two columns are named '{}'; {fix}", excerpt(name))));
        }
        Ok(Self { names, width: record.cells.len(), line: record.line, separator: records.separator })
    }

    pub fn check(&self, row: &Record<'_>) -> Result<(), Fault> {
        let Self { names, line, separator, .. } = self;
        let is_stray = |&column: &usize| names.get(column).is_none_or(String::is_empty) && !row.cell(column).is_empty();
        let fix = match (0..row.cells.len()).find(is_stray) {
            Some(column) if column < self.width => {
                let value = excerpt(row.cell(column));
                let cause = format!("'{value}' is in column {}, which has no name; name it on line {line}", column + 1);
                return Err(Fault::at(row.line, cause));
            }
            Some(_) => format!(
                "put quotes around a value that holds {separator:?}, name every column, or give another `separator`"
            ),
            None if row.cells.len() < names.len() => {
                format!("keep a {separator:?} for each empty cell, or delete the row")
            }
            None => return Ok(()),
        };
        let text = excerpt(&row.cells.join(&separator.to_string()));
        let count = row.cells.len();
        let cells = if count == 1 { "cell" } else { "cells" };
        let cause = format!("the row '{text}' has {count} {cells}, but the header on line {line} has {}", names.len());
        Err(Fault::at(row.line, format!("{cause}; {fix}")))
    }
}

/// How many records stand above the header. The header is the first that is about as wide as the table.
pub fn title_count(records: &[Record<'_>]) -> usize {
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
    let tops_numbers = is_wordy(names) && !rows.iter().all(is_wordy);
    let is_set_apart = titles.iter().all(is_slight) || names.follows_gap || tops_numbers;
    if is_set_apart && (is_corner(names) || !names.filled().all(is_number)) { header } else { 0 }
}
