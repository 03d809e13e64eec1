//! Writing to stdout and stderr. A window or an export can outlive its terminal, so a failure is no reason to stop.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug)]
pub enum Stream {
    Stdout,
    Stderr,
}

static FIRST_STDOUT_ERROR: OnceLock<String> = OnceLock::new();

impl Stream {
    /// A failure to write to stdout is kept for [`Self::check_stdout`].
    pub fn write(self, bytes: &[u8]) {
        match self {
            Self::Stderr => _ = io::stderr().write_all(bytes),
            Self::Stdout => {
                if let Err(error) = write_to_stdout(bytes)
                    && error.kind() != ErrorKind::BrokenPipe
                {
                    FIRST_STDOUT_ERROR.get_or_init(|| error.to_string());
                }
            }
        }
    }

    /// Fails if something that was written to stdout is lost, unless its reader had left.
    pub fn check_stdout() -> Result<()> {
        match FIRST_STDOUT_ERROR.get() {
            Some(error) => bail!("cannot write to stdout: {error}"),
            None => Ok(()),
        }
    }
}

fn write_to_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// Writes a line of the command's own to stderr.
pub fn say(message: &str) {
    Stream::Stderr.write(format!("moonreel: {message}\n").as_bytes());
}
