//! Reading a whole file, and what can go wrong with that.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use super::paths::names_in;
use crate::diagnostic::nearest;

const MAX_FILE_BYTES: u64 = 512 << 20;

/// A file that is not there, with the name that may have been meant.
#[derive(Debug)]
struct Missing(Option<String>);

impl fmt::Display for Missing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(near) => write!(out, "no such file; did you mean '{near}'?"),
            None => write!(out, "no such file"),
        }
    }
}

impl std::error::Error for Missing {}

/// Whether reading failed because the file is not there, rather than that it is refused or broken.
pub fn is_missing(error: &anyhow::Error) -> bool {
    error.is::<Missing>()
}

/// Bytes as UTF-8 text, less a byte order mark.
pub fn text<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    let text = std::str::from_utf8(bytes).map_err(|fault| {
        let line = 1 + bytes[..fault.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("{name}:{line}: the file is not UTF-8 text; save it as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

pub fn regular_file(path: &Path) -> Result<std::fs::Metadata> {
    let about = match std::fs::metadata(path) {
        Err(fault) if fault.kind() == ErrorKind::NotFound => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let neighbours = names_in(&path.with_file_name(".")).into_iter().filter(|known| known.contains('.'));
            bail!(Missing(nearest(&name, neighbours)))
        }
        about => about?,
    };
    // A pipe or a device could block for ever, or never end.
    ensure!(about.is_file(), "it is not a regular file");
    Ok(about)
}

pub fn read_regular_file(path: &Path) -> Result<Vec<u8>> {
    let size = regular_file(path)?.len();
    ensure!(size <= MAX_FILE_BYTES, "it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Ok(std::fs::read(path)?)
}
