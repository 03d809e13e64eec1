//! What an unfinished export has to undo: draft files and running programs. Each is undone when it is dropped,
//! or by the handler of an interrupt, where nothing is dropped.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::files::{draft_of, real_path};

struct Unfinished {
    drafts: Vec<PathBuf>,
    programs: Vec<Child>,
}

fn unfinished() -> MutexGuard<'static, Unfinished> {
    static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { drafts: Vec::new(), programs: Vec::new() });
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, Ctrl+C and SIGTERM stop ffmpeg and remove unfinished files before they end the process.
pub fn clean_up_on_interrupt() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
            std::thread::spawn(move || {
                if let Some(signal) = signals.forever().next() {
                    let _frozen = undo_all();
                    // Dying of the signal tells a shell to stop its loop or script too.
                    signal_hook::low_level::emulate_default_handler(signal).ok();
                    std::process::exit(128 + signal);
                }
            });
        }
    }
    #[cfg(not(unix))]
    ctrlc::set_handler(|| {
        let _frozen = undo_all();
        std::process::exit(130);
    })
    .ok();
}

/// Stops ffmpeg and removes unfinished files, for an export whose thread will never return.
pub fn abandon() {
    drop(undo_all());
}

/// While the result is held, no thread can start or finish a file.
fn undo_all() -> MutexGuard<'static, Unfinished> {
    let mut unfinished = unfinished();
    unfinished.programs.iter_mut().for_each(stop);
    for draft in &unfinished.drafts {
        std::fs::remove_file(draft).ok();
    }
    unfinished
}

fn stop(program: &mut Child) {
    program.kill().and_then(|()| program.wait()).ok();
}

/// A file that takes its target's place once it is whole.
pub struct Draft {
    file: Option<NamedTempFile>,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub fn of(target: &Path) -> Result<Self> {
        let target = real_path(target)?;
        match std::fs::metadata(&target) {
            Ok(existing) => {
                ensure!(existing.is_file(), "{} exists, and is not a regular file", target.display());
                ensure!(!existing.permissions().readonly(), "{} is read-only", target.display());
            }
            Err(fault) if fault.kind() == std::io::ErrorKind::NotFound => {}
            Err(fault) => return Err(fault.into()),
        }
        let mut unfinished = unfinished();
        let file = draft_of(&target)?;
        let path = file.path().to_owned();
        unfinished.drafts.push(path.clone());
        Ok(Self { file: Some(file), path, target })
    }

    /// An absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn open(&self) -> Result<File> {
        Ok(File::options().write(true).open(&self.path)?)
    }

    pub fn persist(mut self) -> Result<()> {
        let _unfinished = unfinished();
        if let Ok(existing) = std::fs::metadata(&self.target) {
            // Some file systems have no permissions.
            std::fs::set_permissions(&self.path, existing.permissions()).ok();
        }
        self.file.take().map(|file| file.persist(&self.target).map_err(|fault| fault.error)).transpose()?;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        self.file = None;
        unfinished.drafts.retain(|draft| *draft != self.path);
    }
}

/// A running program that does not outlive the export.
pub struct Program {
    id: u32,
    pub input: Option<ChildStdin>,
}

impl Program {
    pub fn start(command: &mut Command) -> std::io::Result<Self> {
        // Out of the terminal's reach, so that Ctrl+C is not reported as the program's failure.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut unfinished = unfinished();
        let mut child = command.stdin(Stdio::piped()).spawn()?;
        let program = Self { id: child.id(), input: child.stdin.take() };
        unfinished.programs.push(child);
        Ok(program)
    }

    /// Ends its input and waits for it, without keeping an interrupt waiting.
    pub fn wait(&mut self) -> Result<ExitStatus> {
        self.input = None;
        loop {
            let status = unfinished().programs.iter_mut().find(|child| child.id() == self.id).map(Child::try_wait);
            match status.context("the program is gone")?? {
                Some(status) => return Ok(status),
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        unfinished().programs.extract_if(.., |child| child.id() == self.id).for_each(|mut child| stop(&mut child));
    }
}
