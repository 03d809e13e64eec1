//! What the unit tests of several modules share.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::player::{Output, Settings};

pub fn settings() -> Settings {
    Settings {
        args: vec![],
        scale: 1.0,
        fps: None,
        duration: None,
        full_redraw: false,
        timeout: Duration::from_secs(60),
        memory: 64 << 20,
        root: None,
        trust: false,
        allow_missing: false,
        typed_values: Vec::new(),
        output: Output::Stderr,
    }
}

/// A folder of the public test corpus beside the checkout. Where it is absent, says that the test is skipped.
pub fn corpus(folder: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(folder);
    if !path.is_dir() {
        // Past the test harness's capture, so that the skip shows in a passing run.
        writeln!(std::io::stderr(), "skipped: ../shared/corpus/{folder} is absent").ok();
    }
    path.is_dir().then_some(path)
}

/// The rows of a corpus folder's `expected.tsv`, without the header.
pub fn expected_rows(folder: &Path) -> Vec<Vec<String>> {
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    table.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

pub fn gunzip(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}

/// Whether a program such as ffmpeg is installed. Where it is not, says that the test is skipped.
pub fn has_program(name: &str) -> bool {
    let found = Command::new(name).arg("-version").output().is_ok();
    if !found {
        writeln!(std::io::stderr(), "skipped: {name} is not installed").ok();
    }
    found
}

/// Runs one test in a process of its own.
#[cfg(unix)]
pub fn rerun(test: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--nocapture"]);
    command
}
