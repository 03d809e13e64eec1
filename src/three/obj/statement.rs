//! The syntax that OBJ and MTL share.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use smallvec::SmallVec;

use crate::diagnostic::excerpt;
use crate::reference::Reader;

pub struct Statement<'a> {
    /// In lower case.
    pub keyword: &'a str,
    /// All that follows the keyword, less any comment.
    pub rest: &'a str,
    pub line: usize,
}

/// Calls `read` for each statement of a file, and adds the file and the line to its error.
pub fn each_statement(reader: &Reader, name: &Path, mut read: impl FnMut(&Statement) -> Result<()>) -> Result<()> {
    let (bytes, shown) = (reader.read(name)?, reader.shown(name));
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    ensure!(!is_utf16, "{shown}: the file is UTF-16 text; save it as UTF-8");
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut lines = bytes.split(|&byte| byte == line_end).map(text_of).zip(1..);
    let (mut whole, mut keyword) = (String::new(), String::new());
    while let Some((first, line)) = lines.next() {
        without_comment(&first).clone_into(&mut whole);
        while whole.ends_with('\\') {
            whole.replace_range(whole.len() - 1.., " ");
            whole.push_str(without_comment(&lines.next().unwrap_or_default().0));
        }
        let (word, rest) = first_word(&whole);
        word.clone_into(&mut keyword);
        keyword.make_ascii_lowercase();
        read(&Statement { keyword: &keyword, rest, line }).with_context(|| format!("{shown}:{line}"))?;
    }
    Ok(())
}

/// The formats name no encoding. Taking other bytes than UTF-8 for Latin-1 keeps apart the names that differ in them.
fn text_of(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| line.iter().copied().map(char::from).collect(), Cow::from)
}

/// Names such as "Material #25" are common, so after a name only a `#` that stands alone starts a comment.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let has_name = line
        .get(..3)
        .is_some_and(|start| ["use", "new", "mtl", "map"].iter().any(|word| start.eq_ignore_ascii_case(word)));
    let starts_comment = |&at: &usize| {
        !has_name || line[..at].ends_with(char::is_whitespace) && line[at + 1..].starts_with(char::is_whitespace)
    };
    line.match_indices('#').map(|(at, _)| at).find(starts_comment).map_or(line, |at| line[..at].trim_end())
}

/// The first word and the rest, both trimmed.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

impl Statement<'_> {
    /// The rest as finite numbers, of which there must be `count`.
    pub fn numbers(&self, count: RangeInclusive<usize>) -> Result<SmallVec<[f32; 8]>> {
        let number = |word: &str| {
            let hint =
                if word.contains(',') { "; write decimals with a point, and spaces between numbers" } else { "" };
            finite(word).ok_or_else(|| anyhow!("'{}' is not a finite number{hint}", excerpt(word)))
        };
        let numbers: SmallVec<_> = self.rest.split_whitespace().map(number).collect::<Result<_>>()?;
        let (keyword, found) = (self.keyword, numbers.len());
        ensure!(found >= *count.start(), "'{keyword}' needs {} or more numbers, not {found}", count.start());
        ensure!(found <= *count.end(), "'{keyword}' takes no more than {} numbers, not {found}", count.end());
        Ok(numbers)
    }
}

pub fn finite(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.is_finite())
}
