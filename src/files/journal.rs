//! What a scene's files held before it wrote them, so that a replay can start from the same past.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};

use super::stamp::Written;
use super::temporary::Scratch;
use crate::sync::lock;

/// A run of a scene and its replays share one. Paths are real.
#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<Entries>>);

#[derive(Default)]
struct Entries {
    files: BTreeMap<PathBuf, Entry>,
    scratch: Scratch,
    is_closed: bool,
}

struct Entry {
    /// A copy from before the first write, or why there is none. Only a replay has to fail for that.
    original: Result<PathBuf, String>,
    written: Written,
}

impl Journal {
    /// Whether the scene has written no file.
    pub fn is_empty(&self) -> bool {
        lock(&self.0).files.is_empty()
    }

    /// Spares the copies from now on, for a run that will not be replayed.
    pub fn close(&self) {
        lock(&self.0).is_closed = true;
    }

    /// Call it before a write. A file that someone else has edited since the last one starts over from that edit.
    pub(super) fn begin(&self, path: &Path) {
        let entries = &mut *lock(&self.0);
        match entries.files.get_mut(path) {
            Some(entry) if entry.written.is_untouched(path) => entry.written = Written::Unfinished,
            _ if entries.is_closed => {}
            _ => {
                let original = entries.scratch.copy_of(path).map_err(|error| format!("{error:#}"));
                entries.files.insert(path.to_owned(), Entry { original, written: Written::Unfinished });
            }
        }
    }

    pub(super) fn finish(&self, path: &Path, written: Written) {
        if let Some(entry) = lock(&self.0).files.get_mut(path) {
            entry.written = written;
        }
    }

    /// Where to read a file as it was before the scene wrote it. That is the file itself if someone has edited it.
    pub(super) fn rewound(&self, path: &Path) -> Result<PathBuf> {
        match lock(&self.0).files.get(path) {
            Some(entry) if entry.written.is_untouched(path) => entry.original.clone().map_err(|cause| anyhow!(cause)),
            _ => Ok(path.to_owned()),
        }
    }
}
