//! Splits text into cells. Stricter than the usual readers, which take an unclosed quote to the end of the file
//! without a word, and looser in allowing spaces around a quoted cell.

use super::Fault;
use crate::diagnostic::excerpt;

pub struct Record {
    pub line: usize,
    /// Without quotes and padding.
    pub cells: Vec<String>,
}

impl Record {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// The records that hold anything. Lines end in LF. Ends after a fault.
pub(super) struct Records<'a> {
    pub rest: &'a str,
    pub line: usize,
    pub separator: char,
}

impl Records<'_> {
    fn record(&mut self) -> Result<Record, Fault> {
        const MOST_COLUMNS: usize = 100_000;
        let mut record = Record { line: self.line, cells: Vec::new() };
        loop {
            record.cells.push(self.cell()?);
            if record.cells.len() > MOST_COLUMNS {
                return Err(Fault::at(record.line, format!("the row is past the limit of {MOST_COLUMNS} columns")));
            }
            let mut rest = self.rest.chars();
            let end = rest.next();
            self.rest = rest.as_str();
            if end != Some(self.separator) {
                self.line += 1;
                return Ok(record);
            }
        }
    }

    /// Reads up to the next separator or line end.
    fn cell(&mut self) -> Result<String, Fault> {
        let ends = [self.separator, '\n'];
        let is_padding = |letter: char| letter.is_whitespace() && !ends.contains(&letter);
        let Some(quoted) = self.rest.trim_start_matches(is_padding).strip_prefix('"') else {
            let cell;
            (cell, self.rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
            return Ok(cell.trim().to_owned());
        };
        let fault = |problem: &str| {
            let start = excerpt(quoted.lines().next().unwrap_or_default());
            let fix = "end the cell with a quote, and write a quote inside it as \"\"";
            Fault::at(self.line, format!("the quote that opens '\"{start}' {problem}; {fix}"))
        };
        let mut length = 0;
        loop {
            length += quoted[length..].find('"').ok_or_else(|| fault("is never closed"))?;
            if !quoted[length..].starts_with("\"\"") {
                break;
            }
            length += 2;
        }
        let rest = quoted[length + 1..].trim_start_matches(is_padding);
        if !rest.is_empty() && !rest.starts_with(ends) {
            return Err(fault("is not closed at the end of its cell"));
        }
        self.line += quoted[..length].matches('\n').count();
        self.rest = rest;
        Ok(quoted[..length].trim().replace("\"\"", "\""))
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            match self.record() {
                Ok(record) if record.filled().next().is_none() => {}
                Ok(record) => return Some(Ok(record)),
                Err(fault) => {
                    self.rest = "";
                    return Some(Err(fault));
                }
            }
        }
        None
    }
}
