//! Splits text into records, with the `csv` crate's parser. That parser takes any text at all, so the quotes of each
//! cell are checked here: an unclosed one would swallow the rest of the file without a word.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::fault::Fault;
use crate::diagnostic::excerpt;

const MOST_COLUMNS: usize = 100_000;

pub struct Record<'a> {
    pub line: usize,
    /// Whether an empty row stands above it.
    pub follows_gap: bool,
    /// Without their quotes, and without the padding outside those.
    pub cells: Vec<Cow<'a, str>>,
}

impl Record<'_> {
    /// The cells that hold anything, trimmed.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    /// A cell, trimmed. It is empty past the record's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }
}

/// The records that hold anything. Ends after a fault.
pub struct Records<'a> {
    parser: Reader,
    /// Where the parser copies a cell to. Only its extent is used, so that cells can borrow from the text.
    scratch: [u8; 256],
    pub separator: char,
    rest: &'a str,
    line: usize,
    last_width: usize,
}

impl<'a> Records<'a> {
    /// `text` begins on `line`, and `separator` is ASCII.
    pub fn new(text: &'a str, line: usize, separator: char) -> Self {
        let parser = ReaderBuilder::new().delimiter(separator as u8).build();
        Self { parser, scratch: [0; 256], separator, rest: text, line, last_width: 0 }
    }

    /// As many of the first records as it takes to see the layout, up to a fault.
    pub fn sample(&self) -> (Vec<Record<'a>>, Option<Fault>) {
        const MOST_RECORDS: usize = 200;
        const MOST_CELLS: usize = 3 * MOST_COLUMNS;
        let mut sample = Vec::new();
        let mut cells = 0;
        for record in self.clone().take(MOST_RECORDS) {
            match record {
                Ok(_) if cells > MOST_CELLS => break,
                Ok(record) => {
                    cells += record.cells.len();
                    sample.push(record);
                }
                Err(fault) => return (sample, Some(fault)),
            }
        }
        (sample, None)
    }

    fn record(&mut self, follows_gap: bool) -> Result<Record<'a>, Fault> {
        let mut record = Record { line: self.line, follows_gap, cells: Vec::with_capacity(self.last_width) };
        loop {
            record.cells.push(self.cell()?);
            if record.cells.len() > MOST_COLUMNS {
                return Err(Fault::at(record.line, format!("the row is past the limit of {MOST_COLUMNS} columns")));
            }
            if self.rest.as_bytes().first() != Some(&(self.separator as u8)) {
                break;
            }
            self.rest = &self.rest[1..];
        }
        self.rest = self.rest.strip_prefix('\r').unwrap_or(self.rest);
        self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        self.line += 1;
        self.last_width = record.cells.len();
        Ok(record)
    }

    /// Reads up to the next separator or line end.
    fn cell(&mut self) -> Result<Cow<'a, str>, Fault> {
        // The parser sees a quote only at the very start of a cell, and people type `a, "b, c"`.
        if !self.rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            let ends = [self.separator, '\r', '\n'];
            let is_padding = |letter: char| letter == '\u{feff}' || letter.is_whitespace() && !ends.contains(&letter);
            self.rest = self.rest.trim_start_matches(is_padding);
            if self.rest.is_empty() || self.rest.starts_with(ends) {
                return Ok(Cow::Borrowed(""));
            }
        }
        let length = self.cell_length();
        let (written, rest) = self.rest.split_at(length);
        self.rest = rest;
        match written.strip_prefix('"') {
            Some(quoted) => self.unquote(quoted.trim_end()),
            None => Ok(Cow::Borrowed(written.trim_end())),
        }
    }

    /// In bytes, without the separator or line end after it.
    fn cell_length(&mut self) -> usize {
        let mut length = 0;
        loop {
            let (result, read, _) = self.parser.read_field(&self.rest.as_bytes()[length..], &mut self.scratch);
            length += read;
            match result {
                ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { .. } => return length - 1,
                ReadFieldResult::InputEmpty | ReadFieldResult::End => return length,
            }
        }
    }

    /// What a cell holds, given all of it after its opening quote.
    fn unquote(&mut self, quoted: &'a str) -> Result<Cow<'a, str>, Fault> {
        let is_special = |byte: u8| matches!(byte, b'"' | b'\r' | b'\n');
        let inner = quoted.strip_suffix('"');
        if let Some(plain) = inner.filter(|inner| !inner.bytes().any(is_special)) {
            return Ok(Cow::Borrowed(plain));
        }
        let has_lone_quote = |text: &str| text.split("\"\"").any(|part| part.contains('"'));
        if let Some(inner) = inner.filter(|inner| !has_lone_quote(inner)) {
            let text = inner.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n");
            self.line += text.matches('\n').count();
            return Ok(Cow::Owned(text));
        }
        let start = excerpt(quoted.split(['\r', '\n']).next().unwrap_or_default());
        let problem = if has_lone_quote(quoted) { "is not closed at the end of its cell" } else { "is never closed" };
        let fix = "end the cell with a quote, and write a quote inside it as \"\"";
        Err(Fault::at(self.line, format!("the quote that opens '\"{start}' {problem}; {fix}")))
    }
}

impl Clone for Records<'_> {
    /// The parser's own `clone` leaves out some of its tables, and gives one that reads nothing.
    fn clone(&self) -> Self {
        Self::new(self.rest, self.line, self.separator)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut follows_gap = false;
        while !self.rest.is_empty() {
            match self.record(follows_gap) {
                Ok(record) if record.filled().next().is_none() => follows_gap = true,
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
