//! Finds the files that a model or a sheet refers to.

use std::path::{Path, PathBuf};

use crate::files::{Files, is_missing, sibling};

/// The name to read for a reference in the file `from`.
///
/// Exporters often write the path that a file had on the artist's own machine. Where that leads nowhere, the file of
/// that name beside `from` is meant. Reading the name that is returned gives any error, a refusal too.
pub fn resolve(files: &Files, from: &Path, reference: &str) -> PathBuf {
    let written = sibling(from, reference);
    let beside = from.with_file_name(written.file_name().unwrap_or_default());
    if written == beside {
        return written;
    }
    let Err(fault) = files.pin(&written) else { return written };
    let has_drive = matches!(reference.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let is_absolute = has_drive || reference.starts_with(['/', '\\']);
    let is_beside = || !files.pin(&beside).is_err_and(|fault| is_missing(&fault));
    if (is_absolute || is_missing(&fault)) && is_beside() { beside } else { written }
}
