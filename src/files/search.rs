//! The folders in which a file is looked for after the scene's own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

use crate::sync::lock;

const MOST_FOLDERS: usize = 32;

/// Where a file is.
pub struct Found {
    /// From the scene's folder.
    pub name: PathBuf,
    /// 0 for the scene's own folder, 1 for the first that it uses, and so on.
    pub rank: usize,
}

/// Each folder is named from the scene's folder. Clones share the list.
#[derive(Clone, Default)]
pub struct SearchPath(Arc<Mutex<Vec<PathBuf>>>);

impl SearchPath {
    /// Adding a folder twice does no harm.
    pub fn add(&self, folder: &Path) -> Result<()> {
        let folders = &mut *lock(&self.0);
        if !folders.iter().any(|known| known == folder) {
            ensure!(folders.len() < MOST_FOLDERS, "a scene can use at most {MOST_FOLDERS} folders");
            folders.push(folder.to_owned());
        }
        Ok(())
    }

    /// The first of the names that `name` may stand for which `exists`, or else `name` itself.
    pub fn find(&self, name: &Path, exists: impl Fn(&Path) -> bool) -> Found {
        let candidates = self.candidates(name);
        let rank = if candidates.len() == 1 { None } else { candidates.iter().position(|name| exists(name)) };
        let rank = rank.unwrap_or(0);
        Found { name: candidates[rank].clone(), rank }
    }

    /// The names that `name` may stand for, in the order that they are tried. The first is `name` itself.
    pub fn candidates(&self, name: &Path) -> Vec<PathBuf> {
        let mut candidates = vec![name.to_owned()];
        if name.is_relative() {
            candidates.extend(lock(&self.0).iter().map(|folder| folder.join(name)));
        }
        candidates
    }
}
