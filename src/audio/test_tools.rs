//! What the tests of sound and export share.

use std::io::Write;
use std::process::Command;

/// Whether a program such as ffmpeg is installed. Where it is not, says that the test is skipped.
pub fn has_program(name: &str) -> bool {
    let found = Command::new(name).arg("-version").output().is_ok();
    if !found {
        writeln!(std::io::stderr(), "skipped: {name} is not installed").ok();
    }
    found
}

/// Runs one test in a process of its own.
pub fn rerun(test: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--nocapture"]);
    command
}
