//! A file that is named now and read later.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A file as it was when it was named, even if the scene has overwritten it since. It holds no open handle.
#[derive(Clone, Debug)]
pub struct Pinned {
    path: PathBuf,
    size: u64,
}

impl Pinned {
    pub(super) fn new(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), size: super::regular_file_size(path)? })
    }

    /// Its name as messages show it.
    pub fn shown(&self) -> String {
        self.path.display().to_string()
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// An absolute path that holds its content, for another program to read at once.
    pub fn path(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(&self.path)?)
    }

    pub fn open(&self) -> Result<File> {
        File::open(&self.path).with_context(|| format!("cannot read {}", self.shown()))
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        super::read_regular_file(&self.path).with_context(|| format!("cannot read {}", self.shown()))
    }
}
