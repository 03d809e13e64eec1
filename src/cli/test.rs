//! `moonreel test`, once or on every change.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;

use super::signals::before_interrupt;
use super::supervise::supervised;
use crate::files::Watched;
use crate::system::say;
use crate::testing::{FileRun, Format, Goldens, Report, Suite, find_tests};

pub fn run(suite: &Suite, watch: bool) -> Result<bool> {
    let why_none = match suite.filter {
        Some(_) => "no test matches the filter",
        None => "no tests found: they are in files named *_test.lua or *_spec.lua",
    };
    loop {
        let (out, _diversion) = report_output(suite.format)?;
        let report = Report::new(suite.format, out);
        let unfinished = report.clone();
        before_interrupt(move || unfinished.interrupt());
        let goldens = Goldens::default();
        // What is reported is always a plain run, so that it passes only if the next one would.
        if suite.update {
            run_files(suite, &goldens.updating(), &Report::new(suite.format, io::sink()));
        }
        let watched = run_files(suite, &goldens, &report);
        let passed = report.finish(why_none)?;
        if !watch {
            return Ok(passed);
        }
        say("waiting for a change");
        crate::watcher::wait_for_change(&watched)?;
    }
}

/// Returns what was read. Each file has a thread of its own, so that one that is stuck does not end the run.
fn run_files(suite: &Suite, goldens: &Goldens, report: &Report) -> Vec<Watched> {
    let searched = suite.launch.watched.another();
    let files = find_tests(&suite.paths, &searched, report);
    let mut watched = vec![searched];
    for file in files {
        let run = Arc::new(FileRun::new(suite, file, goldens.clone(), report.clone()));
        let worker = run.clone();
        if let Err(error) = supervised(run.launch.interrupter.clone(), move || worker.run()) {
            run.give_up(&error);
        }
        watched.push(run.launch.watched.clone());
    }
    watched
}

/// Where the report goes. A report for other programs has stdout to itself: until the second result is dropped, what
/// else is written there, as by a program that a test starts, goes to stderr.
#[cfg(unix)]
fn report_output(format: Format) -> io::Result<(impl Write + Send + 'static, Option<stdio_override::StdoutOverride>)> {
    use std::os::fd::AsFd;
    let out = std::fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let divert = || stdio_override::StdoutOverride::from_io_ref(&io::stderr());
    Ok((out, (format != Format::Pretty).then(divert).transpose()?))
}

#[cfg(not(unix))]
fn report_output(_: Format) -> io::Result<(impl Write + Send + 'static, ())> {
    Ok((io::stdout(), ()))
}
