//! Programs that an export runs. Each is stopped when it is dropped, or by an interrupt, where nothing is dropped.

use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::sync::lock;

fn running() -> MutexGuard<'static, Vec<Child>> {
    static RUNNING: Mutex<Vec<Child>> = Mutex::new(Vec::new());
    lock(&RUNNING)
}

/// Stops ffmpeg and removes unfinished files, for the end of the process or of a thread that will never return.
/// While the result is held, no thread can start a program, or start or finish a file.
pub fn abandon() -> impl Sized {
    let mut running = running();
    running.iter_mut().for_each(stop);
    (running, crate::files::remove_temporaries())
}

fn stop(program: &mut Child) {
    program.kill().and_then(|()| program.wait()).ok();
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
        let mut running = running();
        let mut child = command.stdin(Stdio::piped()).spawn()?;
        let program = Self { id: child.id(), input: child.stdin.take() };
        running.push(child);
        Ok(program)
    }

    /// Ends its input and waits for it, without keeping an interrupt waiting.
    pub fn wait(&mut self) -> Result<ExitStatus> {
        self.input = None;
        loop {
            let status = running().iter_mut().find(|child| child.id() == self.id).map(Child::try_wait);
            match status.context("the program is gone")?? {
                Some(status) => return Ok(status),
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        running().extract_if(.., |child| child.id() == self.id).for_each(|mut child| stop(&mut child));
    }
}
