//! Finds the test files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::report::{Report, Verdict};
use crate::files::Watched;

/// A file that is named is a test whatever its name. Hidden folders, caches and links to folders are passed over.
/// What cannot be searched is an error in `report`, and is watched like the rest.
pub fn find_tests(paths: &[PathBuf], watched: &Watched, report: &Report) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting: Vec<PathBuf> = paths.iter().rev().cloned().collect();
    while let Some(path) = waiting.pop() {
        watched.add(&path);
        if path.is_file() {
            if seen.insert(std::path::absolute(&path).unwrap_or_else(|_| path.clone())) {
                found.push(path);
            }
            continue;
        }
        match tests_and_folders_in(&path) {
            Ok(entries) => waiting.extend(entries.into_iter().rev()),
            Err(fault) => {
                let cause = if path.exists() { fault.to_string() } else { "no such file or folder".into() };
                let verdict = Verdict::Error(format!("{}: {cause}", path.display()));
                report.add(&path, "(looking for tests)".into(), verdict, Instant::now());
            }
        }
    }
    found
}

/// Sorted by name.
fn tests_and_folders_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_test = name.ends_with("_test.lua") || name.ends_with("_spec.lua");
        let is_folder = path.is_dir() && !path.is_symlink() && !path.join("CACHEDIR.TAG").exists();
        if !name.starts_with('.') && (is_test || is_folder) {
            entries.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
        }
    }
    entries.sort();
    Ok(entries)
}
