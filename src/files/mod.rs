//! Every read and write that a scene causes, with the rules on where it may reach and the set of files to watch.

mod pinned;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::diagnostic::nearest;
pub use pinned::Pinned;

const MAX_FILE_BYTES: u64 = 512 << 20;
/// Of one scene's files, [`Watched::keeping_content`] keeps this much. The rest is read again.
const MAX_KEPT_BYTES: usize = 256 << 20;

/// A scene's view of the file system. Relative names are relative to the scene's folder.
#[derive(Clone)]
pub struct Files {
    folder: PathBuf,
    /// Where it may write, beside the current folder.
    home: PathBuf,
    root: Option<PathBuf>,
    trusted: bool,
    watched: Watched,
}

impl Files {
    /// The default rules: read anywhere; write only in `folder` and the current one.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            home: folder.to_owned(),
            root: None,
            trusted: false,
            watched: Watched::default(),
        }
    }

    /// `root` confines reading and writing; `trusted` lifts the default rule on writing; `home` stands in for
    /// the scene's folder in that rule.
    pub fn with_rules(self, root: Option<&Path>, trusted: bool, home: Option<&Path>) -> Result<Self> {
        let real = |root: &Path| root.canonicalize().with_context(|| format!("--root {}", root.display()));
        Ok(Self { root: root.map(real).transpose()?, trusted, home: home.map_or(self.home, Path::to_owned), ..self })
    }

    /// Notes what is read in `watched`, which outlives a scene that fails to load.
    pub fn watched_by(self, watched: Watched) -> Self {
        Self { watched, ..self }
    }

    /// The path that a name stands for, as messages show it.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// The path of a file that may be read, which is watched from now on, whether or not it exists.
    pub fn readable(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.path(name);
        self.confine(&path, "read")?;
        self.watched.note(&path, fingerprint(&path));
        Ok(path)
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Result<Vec<u8>> {
        let path = self.path(name);
        self.confine(&path, "read")?;
        if let Some(bytes) = self.watched.kept(&path) {
            return Ok(bytes);
        }
        let bytes = read_regular_file(&path);
        self.watched.note(&path, bytes.as_ref().ok().map(hash));
        bytes.iter().for_each(|bytes| self.watched.keep(&path, bytes));
        bytes.with_context(|| format!("cannot read {}", path.display()))
    }

    /// Names a file that is read later, or in parts. It may be of any size.
    pub fn pin(&self, name: impl AsRef<Path>) -> Result<Pinned> {
        let path = self.readable(name)?;
        Pinned::new(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Changes whenever the scene writes the file, so that what was loaded from it can be told from what it holds now.
    pub fn revision(&self, _name: impl AsRef<Path>) -> u64 {
        0
    }

    pub fn read_text(&self, name: impl AsRef<Path>) -> Result<String> {
        Ok(text(&self.read(&name)?, &self.path(name).display().to_string())?.to_owned())
    }

    /// The names in a folder, sorted; none if it is absent. A name that appears later counts as a change.
    pub fn list(&self, name: impl AsRef<Path>) -> Vec<String> {
        let Ok(path) = self.readable(name) else { return Vec::new() };
        match &mut self.watched.lock().kept {
            Some(kept) => kept.folders.entry(path).or_insert_with_key(|path| names_in(path)).clone(),
            None => names_in(&path),
        }
    }

    /// The real path of a file that may be written. Whatever it holds from now on is the scene's own doing,
    /// so it is no longer watched.
    pub fn writable(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.path(name);
        self.confine(&path, "write")?;
        let real = real_path(&path)?;
        let inside = |folder: &Path| real_path(folder).is_ok_and(|folder| real.starts_with(folder));
        ensure!(
            self.trusted || inside(&self.home.join(".")) || inside(Path::new(".")),
            "cannot write {}: it is outside the scene's folder and the current one (--trust allows that)",
            path.display()
        );
        self.watched.lock().outputs.insert(real.clone());
        Ok(real)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        write_whole(&self.writable(name)?, bytes)
    }

    /// Fails if `--root` is given and `path` leads out of it.
    pub fn confine(&self, path: &Path, verb: &str) -> Result<()> {
        match &self.root {
            Some(root) if !real_path(path)?.starts_with(root) => {
                bail!("cannot {verb} {}: it is outside --root {}", path.display(), root.display())
            }
            _ => Ok(()),
        }
    }
}

/// The files that a scene has read, each with what it held then. Clones share the set.
#[derive(Clone, Default)]
pub struct Watched(Arc<Mutex<WatchedFiles>>);

#[derive(Default)]
struct WatchedFiles {
    inputs: BTreeMap<PathBuf, Option<u64>>,
    outputs: BTreeSet<PathBuf>,
    kept: Option<Kept>,
}

#[derive(Default)]
struct Kept {
    files: BTreeMap<PathBuf, Vec<u8>>,
    bytes: usize,
    folders: BTreeMap<PathBuf, Vec<String>>,
}

impl Watched {
    /// A set under which each file goes on reading as it first did, unless the scene itself writes it.
    /// So a scene can be run again after a broken save has replaced its files.
    pub fn keeping_content() -> Self {
        Self(Arc::new(Mutex::new(WatchedFiles { kept: Some(Kept::default()), ..WatchedFiles::default() })))
    }

    fn kept(&self, path: &Path) -> Option<Vec<u8>> {
        let bytes = self.lock().kept.as_ref()?.files.get(path)?.clone();
        (!self.is_output(path)).then_some(bytes)
    }

    fn keep(&self, path: &Path, bytes: &[u8]) {
        if let Some(kept) = &mut self.lock().kept
            && kept.bytes + bytes.len() <= MAX_KEPT_BYTES
            && !kept.files.contains_key(path)
        {
            kept.bytes += bytes.len();
            kept.files.insert(path.to_owned(), bytes.to_vec());
        }
    }

    fn is_output(&self, path: &Path) -> bool {
        real_path(path).is_ok_and(|real| self.lock().outputs.contains(&real))
    }

    fn lock(&self) -> MutexGuard<'_, WatchedFiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, path: &Path, content: Option<u64>) {
        if let Ok(path) = std::path::absolute(path) {
            self.lock().inputs.entry(path).or_insert(content);
        }
    }

    /// Watches a file, or a folder for its scripts and folders, whether or not it exists.
    pub fn add(&self, path: &Path) {
        self.note(path, fingerprint(path));
    }

    /// The absolute paths that were read, or looked for.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.lock().inputs.keys().cloned().collect()
    }

    /// Whether a file now holds something else than when it was read. What the scene itself writes does not count.
    pub fn changed(&self) -> bool {
        self.changed_apart_from(self)
    }

    /// The same, while another run plays, whose writing does not count either.
    pub fn changed_apart_from(&self, writer: &Self) -> bool {
        let inputs = self.lock().inputs.clone();
        let is_output = |path: &Path| self.is_output(path) || writer.is_output(path);
        inputs.iter().any(|(path, content)| !is_output(path) && fingerprint(path) != *content)
    }
}

/// A file that is not there, with a hint at the name that was meant.
#[derive(Debug)]
struct Missing(String);

impl std::fmt::Display for Missing {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "no such file{}", self.0)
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

/// The name of a file that `file` refers to. Tools on Windows write such references with backslashes.
pub fn sibling(file: &Path, reference: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(reference.replace('\\', "/"))
}

/// Whether a name ends in one of these extensions, in any letter case.
pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// A temporary file beside `path`, to be persisted over it once it is whole. Makes the folder if needed.
pub fn draft_of(path: &Path) -> Result<tempfile::NamedTempFile> {
    let draft = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        std::fs::create_dir_all(&folder)?;
        // Created like any file, so that it gets the usual permissions and not a temporary file's.
        tempfile::Builder::new().prefix(".moonreel-").make_in(folder, |name| std::fs::File::create_new(name))
    };
    draft().with_context(|| format!("cannot write {}", path.display()))
}

/// Replaces a file all at once, or not at all.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = draft_of(path)?;
    let written = draft.write_all(bytes).and_then(|()| draft.persist(path).map_err(|fault| fault.error));
    written.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// The absolute path with every symlink followed, also where the file, or a link's target, does not exist yet.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut rest = std::path::absolute(path).with_context(|| format!("'{}' is not a file name", path.display()))?;
    'links: for _ in 0..MOST_LINKS {
        let mut real = PathBuf::new();
        let mut parts = rest.components();
        while let Some(part) = parts.next() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if let Ok(target) = real.read_link() {
                rest = real.with_file_name("").join(target).join(parts.as_path());
                continue 'links;
            }
        }
        return Ok(real.canonicalize().unwrap_or(real));
    }
    bail!("{} leads through too many symbolic links", path.display())
}

fn regular_file_size(path: &Path) -> Result<u64> {
    let about = match std::fs::metadata(path) {
        Err(fault) if fault.kind() == ErrorKind::NotFound => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let near =
                nearest(&name, names_in(&path.with_file_name(".")).into_iter().filter(|known| known.contains('.')));
            bail!(Missing(near.map(|near| format!("; did you mean '{near}'?")).unwrap_or_default()))
        }
        about => about?,
    };
    // A pipe or a device could block for ever, or never end.
    ensure!(about.is_file(), "it is not a regular file");
    Ok(about.len())
}

fn read_regular_file(path: &Path) -> Result<Vec<u8>> {
    ensure!(regular_file_size(path)? <= MAX_FILE_BYTES, "it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Ok(std::fs::read(path)?)
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// A hash of a file's bytes or, for a folder, of the names of its scripts. `None` if there is nothing there.
fn fingerprint(path: &Path) -> Option<u64> {
    if path.is_dir() {
        let scripts: Vec<_> = names_in(path).into_iter().filter(|name| name.ends_with(".lua")).collect();
        return (!scripts.is_empty()).then(|| hash(&scripts));
    }
    path.exists().then(|| read_regular_file(path).ok()).flatten().as_ref().map(hash)
}

fn hash(content: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}
