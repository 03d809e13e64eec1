//! Running the installed ffmpeg, and learning whether it has failed.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::system::Program;

/// What `-loglevel level` puts before ffmpeg's own errors, which tells them from the remarks of its libraries.
const ERROR_TAGS: [&str; 3] = ["[error] ", "[fatal] ", "[panic] "];

pub fn require_encoder(name: &str) -> Result<()> {
    static LISTING: OnceLock<String> = OnceLock::new();
    let listing = match LISTING.get() {
        Some(listing) => listing,
        None => list_encoders().map(|listing| LISTING.get_or_init(|| listing))?,
    };
    ensure!(
        listing.lines().any(|line| line.split_whitespace().nth(1) == Some(name)),
        "the installed ffmpeg lacks the encoder {name}; install a fuller build, or export another format"
    );
    Ok(())
}

/// A line for each encoder: its abilities, its name and a description.
fn list_encoders() -> Result<String> {
    let mut listing = temporary_file()?;
    Ffmpeg::start(Ffmpeg::command().arg("-encoders").stdout(listing.try_clone()?))?.finish()?;
    listing.rewind()?;
    Ok(std::io::read_to_string(listing)?)
}

fn temporary_file() -> Result<File> {
    tempfile::tempfile().context("cannot make a temporary file")
}

pub struct Ffmpeg {
    program: Program,
    /// A file, which cannot fill up and block ffmpeg as a pipe can.
    messages: File,
}

impl Ffmpeg {
    pub fn command() -> Command {
        let mut command = Command::new("ffmpeg");
        command.args(["-hide_banner", "-nostdin", "-loglevel", "level+error", "-y"]).stdout(Stdio::null());
        command
    }

    pub fn start(command: &mut Command) -> Result<Self> {
        let messages = temporary_file()?;
        match Program::start(command.stderr(messages.try_clone()?)) {
            Ok(program) => Ok(Self { program, messages }),
            Err(fault) if fault.kind() == ErrorKind::NotFound => bail!(
                "video needs ffmpeg, which is not on the PATH; install it (apt install ffmpeg, brew install ffmpeg \
                 or winget install ffmpeg), or export .gif, .apng or %04d.png"
            ),
            Err(fault) => Err(fault).context("cannot run ffmpeg"),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.program.input.as_mut().is_some_and(|input| input.write_all(bytes).is_ok()) {
            return Ok(());
        }
        self.finish()?;
        Err(self.failure("stopped early"))
    }

    pub fn finish(&mut self) -> Result<()> {
        let status = self.program.wait()?;
        if !status.success() {
            return Err(self.failure(&format!("failed ({status})")));
        }
        // Some versions exit with 0 when they could not write the end of the file.
        if self.has_logged_error()? { Err(self.failure("failed")) } else { Ok(()) }
    }

    fn has_logged_error(&mut self) -> Result<bool> {
        self.messages.rewind()?;
        let mut lines = BufReader::new(&self.messages).split(b'\n').map_while(Result::ok);
        Ok(lines.any(|line| ERROR_TAGS.iter().any(|tag| String::from_utf8_lossy(&line).contains(tag))))
    }

    fn failure(&mut self, what: &str) -> anyhow::Error {
        const MOST_BYTES: i64 = 4000;
        let mut tail = Vec::new();
        let rewound = self.messages.seek(SeekFrom::End(-MOST_BYTES)).map(drop).or_else(|_| self.messages.rewind());
        rewound.and_then(|()| self.messages.read_to_end(&mut tail)).ok();
        let text =
            ERROR_TAGS.iter().fold(String::from_utf8_lossy(&tail).into_owned(), |text, tag| text.replace(tag, ""));
        match text.trim() {
            "" => anyhow!("ffmpeg {what}"),
            message => anyhow!("ffmpeg {what}: {message}"),
        }
    }
}
