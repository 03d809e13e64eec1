//! A scene's view of the file system: its names, under its rules, with what it has written.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::draft::{await_reader, write_whole};
use super::journal::Journal;
use super::overlay::{Access, Overlay};
use super::paths::{entry_path, real_path};
use super::pinned::{self, Pinned};
use super::read::read_regular_file;
use super::rules::{Rules, Zone, is_installed_font};
use super::watched::Watched;
use crate::sync::lock;

/// Relative names are relative to the scene's folder. Clones share what has been read and written.
#[derive(Clone)]
pub struct Files {
    folder: PathBuf,
    rules: Rules,
    watched: Watched,
    overlay: Arc<Mutex<Overlay>>,
}

impl Files {
    /// The default rules: read in the project that `folder` belongs to, and write in `folder`.
    pub fn new(folder: &Path) -> Self {
        let real = real_folder(folder);
        let rules = Rules {
            project: Zone::of_project(&real),
            own_folder: Zone::of_folder(&real),
            root: None,
            is_trusted: false,
            named: Vec::new(),
        };
        Self { folder: folder.to_owned(), rules, watched: Watched::default(), overlay: Arc::default() }
    }

    /// The command's own files, by the names that the user typed. Only `root` limits them.
    pub fn of_command(root: Option<&Path>) -> Result<Self> {
        Self::new(Path::new("")).with_rules(root, true, None)
    }

    /// `root` names the project and the folder to write in. `trusted` lifts every rule but that of `root`.
    /// `test_folder` is where the scene writes in place of its own folder.
    pub fn with_rules(mut self, root: Option<&Path>, trusted: bool, test_folder: Option<&Path>) -> Result<Self> {
        let real = |root: &Path| root.canonicalize().with_context(|| format!("--root {}", root.display()));
        self.rules.root = root.map(real).transpose()?;
        self.rules.is_trusted = trusted;
        if let Some(folder) = test_folder {
            self.rules.own_folder = Zone::of_folder(&real_folder(folder));
        }
        Ok(self)
    }

    /// Lets it read the regular files among these, which the user has named: from here, or from the scene's folder.
    pub fn granting(mut self, names: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        for name in names {
            let places = [name.as_ref().canonicalize(), self.path(name).canonicalize()];
            self.rules.named.extend(places.into_iter().flatten().filter(|place| place.is_file()));
        }
        self
    }

    /// Notes what is read in `watched`, which outlives a scene that fails to load.
    pub fn watched_by(self, watched: Watched) -> Self {
        Self { watched, ..self }
    }

    /// Notes what is written in `journal`, and sees the files as they were before any write in it.
    pub fn journaled_by(self, journal: Journal) -> Self {
        lock(&self.overlay).journal = journal;
        self
    }

    /// While a scene is replayed, it alone sees what it writes.
    pub fn set_replaying(&self, is_replaying: bool) {
        lock(&self.overlay).is_replaying = is_replaying;
    }

    /// The path that a name stands for, as messages show it.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// Where the content of a file that may be read is. It is watched from now on, whether or not it exists.
    pub fn readable(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        self.reading(name, |_, _, content| Ok(content))
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Result<Vec<u8>> {
        self.reading(name, |path, real, content| {
            let read = || read_regular_file(&content);
            if content == real { self.watched.bytes(path, real, read) } else { read() }
        })
    }

    /// Names a file that is read later, or in parts. It may be of any size.
    pub fn pin(&self, name: impl AsRef<Path>) -> Result<Pinned> {
        self.reading(
            name,
            |path, real, content| {
                if content == real { self.watched.pin(path, real) } else { Pinned::new(&content, path) }
            },
        )
    }

    /// Gives `work` the path as it is shown, the real path, and where this run finds the file's content.
    fn reading<T>(&self, name: impl AsRef<Path>, work: impl FnOnce(&Path, &Path, PathBuf) -> Result<T>) -> Result<T> {
        let path = self.path(name);
        let read = || {
            let real = real_path(&path)?;
            // Font packages link to files that lie elsewhere.
            if !is_installed_font(&entry_path(&path)?) {
                self.rules.allow_reading(&real)?;
            }
            self.watched.add(&path);
            let content = lock(&self.overlay).for_reading(&real)?;
            work(&path, &real, content)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The names in a folder, sorted; none if it is absent or closed. A script that appears later counts as a change.
    pub fn list(&self, name: impl AsRef<Path>) -> Vec<String> {
        let path = self.path(&name);
        // A folder beside the scene is listed even if it is closed, so that loading a script from it says why not.
        let is_beside = real_path(&path).is_ok_and(|real| real == real_folder(&self.folder).join(&name));
        if !is_beside && self.readable(name).is_err() {
            return Vec::new();
        }
        self.watched.add(&path);
        self.watched.names(&path)
    }

    /// Changes whenever the scene writes the file, so that what was loaded from it can be told from what it holds now.
    pub fn revision(&self, name: impl AsRef<Path>) -> u64 {
        lock(&self.overlay).revision(&self.path(name))
    }

    /// The path to write a file at, if it may be written. Call [`Self::settle`] once the data is there.
    pub fn for_writing(&self, name: impl AsRef<Path>, access: Access) -> Result<PathBuf> {
        let path = self.path(name);
        let prepare = || {
            let real = real_path(&path)?;
            self.rules.allow_writing(&real)?;
            lock(&self.overlay).for_writing(&real, access)
        };
        prepare().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Says that all that the scene has written has reached its files.
    pub fn settle(&self) {
        lock(&self.overlay).settle();
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let (path, place) = (self.path(&name), self.for_writing(&name, Access::Replace)?);
        if lock(&self.overlay).is_replaying {
            return fs::write(place, bytes).with_context(|| format!("cannot write {}", path.display()));
        }
        let _pipe = await_reader(&path)?;
        write_whole(&path, bytes)
    }

    /// Removes a file, a link or an empty folder.
    pub fn remove(&self, name: impl AsRef<Path>) -> Result<()> {
        let path = self.path(name);
        let remove = || {
            let entry = self.changeable_entry(&path)?;
            let Some(place) = self.prepare_entry(&entry, Access::Update)? else { return Ok(()) };
            let is_folder = place.symlink_metadata()?.is_dir();
            let removed = if is_folder { fs::remove_dir(place) } else { fs::remove_file(place) };
            removed.map_err(anyhow::Error::from)
        };
        remove().with_context(|| format!("cannot remove {}", path.display()))
    }

    pub fn rename(&self, old: impl AsRef<Path>, new: impl AsRef<Path>) -> Result<()> {
        let (old, new) = (self.path(old), self.path(new));
        let rename = || {
            let (from, to) = (self.changeable_entry(&old)?, self.changeable_entry(&new)?);
            let Some(from) = self.prepare_entry(&from, Access::Update)? else { return Ok(()) };
            // Before the new name is given up for replaced.
            from.symlink_metadata()?;
            let Some(to) = self.prepare_entry(&to, Access::Replace)? else { return Ok(()) };
            anyhow::Ok(fs::rename(from, to)?)
        };
        rename().with_context(|| format!("cannot rename {} to {}", old.display(), new.display()))
    }

    /// Removing and renaming act on a link itself, so its own place has to be open, as well as its target.
    fn changeable_entry(&self, path: &Path) -> Result<PathBuf> {
        let entry = entry_path(path)?;
        self.rules.allow_writing(&real_path(path)?)?;
        self.rules.allow_writing(&entry)?;
        Ok(entry)
    }

    /// Only files have copies. So this is `None` for a folder or a link in a replay, which passes over the change.
    fn prepare_entry(&self, entry: &Path, access: Access) -> Result<Option<PathBuf>> {
        let mut overlay = lock(&self.overlay);
        if !entry.is_symlink() && !entry.is_dir() {
            return overlay.for_writing(entry, access).map(Some);
        }
        if overlay.is_replaying {
            return Ok(None);
        }
        overlay.forget_links();
        pinned::preserve(entry)?;
        Ok(Some(entry.to_owned()))
    }

    /// Fails if `--root` is given and the command's own output at `path` would be outside it.
    pub fn confine(&self, path: &Path) -> Result<()> {
        self.rules.confine(&real_path(path)?).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Where the current folder is gone, nothing can be read from it, and no real path lies in the folder as it was given.
fn real_folder(folder: &Path) -> PathBuf {
    let folder = folder.join(".");
    real_path(&folder).unwrap_or(folder)
}
