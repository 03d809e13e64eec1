//! Reads the files that refer to other files: models, sheets and SVG.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use crate::budget::{Budget, Charged};
use crate::files::{Files, is_missing, sibling};
use crate::host::Host;
use crate::sync::lock;

/// Reads files within a budget, and remembers which.
pub struct Reader<'a> {
    files: &'a Files,
    pub budget: &'a Budget,
    inputs: Mutex<Inputs>,
}

/// The files that something was made from, each with its revision then.
#[derive(Default)]
pub struct Inputs(Vec<(PathBuf, u64)>);

impl Inputs {
    /// Whether the scene has written none of them since.
    pub fn are_current(&self, files: &Files) -> bool {
        self.0.iter().all(|(name, revision)| files.revision(name) == *revision)
    }
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a Files, budget: &'a Budget) -> Self {
        Self { files, budget, inputs: Mutex::default() }
    }

    pub fn host(&self) -> &Arc<dyn Host> {
        self.files.host()
    }

    pub fn into_inputs(self) -> Inputs {
        self.inputs.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file's name as messages show it.
    pub fn shown(&self, name: &Path) -> String {
        self.files.path(name).display().to_string()
    }

    pub fn read(&self, name: &Path) -> Result<Charged<Vec<u8>>> {
        let input = (name.to_owned(), self.files.revision(name));
        lock(&self.inputs).0.push(input);
        let size = self.files.pin(name)?.size() as usize;
        let charge = self.budget.charge(size).with_context(|| format!("cannot load {}", self.shown(name)))?;
        Ok(Charged::new(self.files.read(name)?, charge))
    }

    /// The name to read for a reference in the file `from`.
    ///
    /// Exporters often write the path that a file had on the artist's own machine. Where that leads nowhere, the file
    /// of that name beside `from` is meant. Reading the name that is returned gives any error, a refusal too.
    pub fn resolve(&self, from: &Path, reference: &str) -> PathBuf {
        // A file in a folder that the scene uses refers to its own neighbours, not to the scene's.
        let from = &self.files.search(from).name;
        let written = sibling(from, reference);
        let beside = from.with_file_name(written.file_name().unwrap_or_default());
        if written == beside {
            return written;
        }
        let Err(fault) = self.files.pin(&written) else { return written };
        let has_drive = matches!(reference.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        let is_absolute = has_drive || reference.starts_with(['/', '\\']);
        let is_beside = || !self.files.pin(&beside).is_err_and(|fault| is_missing(&fault));
        if (is_absolute || is_missing(&fault)) && is_beside() { beside } else { written }
    }
}
