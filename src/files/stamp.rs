//! Telling that a file has changed without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// A file's size and times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    modified: Option<SystemTime>,
    /// When the file's status last changed. Unlike `modified`, a copying tool cannot set it back.
    #[cfg(unix)]
    status_changed: (i64, i64),
}

impl From<Metadata> for Stamp {
    fn from(about: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            size: about.len(),
            modified: about.modified().ok(),
            #[cfg(unix)]
            status_changed: (about.ctime(), about.ctime_nsec()),
        }
    }
}

impl Stamp {
    /// `None` unless there is a regular file.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(Metadata::is_file).map(Self::from)
    }

    /// Leaves out what a rename, a new link or other permissions would change.
    pub(super) fn of_content(self) -> (u64, Option<SystemTime>) {
        (self.size, self.modified)
    }

    /// Whether another write could still leave the same stamp: some file systems count time in steps of two seconds.
    pub(super) fn is_recent(self) -> bool {
        const COARSEST_STEP: Duration = Duration::from_secs(2);
        self.modified.and_then(|modified| modified.elapsed().ok()).is_none_or(|age| age <= COARSEST_STEP)
    }
}

/// How a writer has left a file.
#[derive(Clone, Copy)]
pub enum Written {
    Unfinished,
    /// `None` if it removed the file.
    Finished(Option<Stamp>),
}

impl Written {
    /// Whether nobody else has edited the file since.
    pub fn is_untouched(self, path: &Path) -> bool {
        match self {
            Self::Unfinished => true,
            Self::Finished(left) => left.map(Stamp::of_content) == Stamp::of(path).map(Stamp::of_content),
        }
    }
}
