//! The results, for people or for other programs. Names and messages stay text in each format.

use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, Result};

use crate::sync::lock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Pretty,
    Tap,
    Junit,
}

pub(super) enum Verdict {
    Passed,
    Failed(String),
    /// It could not be run, or not to its end.
    Error(String),
    Skipped(String),
}

struct Outcome {
    file: String,
    name: String,
    verdict: Verdict,
    seconds: f64,
}

/// Clones add to the same report.
#[derive(Clone)]
pub struct Report(Arc<Mutex<State>>);

struct State {
    format: Format,
    out: Box<dyn Write + Send>,
    /// The first failure to write to `out`.
    written: io::Result<()>,
    outcomes: Vec<Outcome>,
}

impl State {
    fn write(&mut self, text: &str) {
        if self.written.is_ok() {
            self.written = self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush());
        }
    }

    fn add(&mut self, outcome: Outcome) {
        let text = match self.format {
            Format::Pretty => pretty(&outcome, self.outcomes.last()),
            Format::Tap => tap(&outcome, self.outcomes.len() + 1),
            Format::Junit => String::new(),
        };
        self.write(&text);
        self.outcomes.push(outcome);
    }

    /// Writes the report's end, after which nothing is written.
    fn close(&mut self) {
        let Tally { tests, failures, errors, skipped } = Tally::of(&self.outcomes);
        let failed = failures + errors;
        let passed = tests - failed - skipped;
        let text = match self.format {
            Format::Pretty if skipped > 0 => format!("\n{passed} passed, {failed} failed, {skipped} skipped\n"),
            Format::Pretty => format!("\n{passed} passed, {failed} failed\n"),
            Format::Tap => format!("1..{tests}\n"),
            Format::Junit => junit(&self.outcomes),
        };
        self.write(&text);
        self.out = Box::new(io::sink());
    }
}

impl Report {
    pub fn new(format: Format, out: impl Write + Send + 'static) -> Self {
        let mut state = State { format, out: Box::new(out), written: Ok(()), outcomes: Vec::new() };
        if format == Format::Tap {
            state.write("TAP version 13\n");
        }
        Self(Arc::new(Mutex::new(state)))
    }

    pub(super) fn add(&self, file: &Path, name: String, verdict: Verdict, began: Instant) {
        let seconds = began.elapsed().as_secs_f64();
        lock(&self.0).add(Outcome { file: file.display().to_string(), name, verdict, seconds });
    }

    /// Returns whether all passed. Having run no test is a failure, for the reason `why_none`.
    pub fn finish(&self, why_none: &str) -> Result<bool> {
        let state = &mut *lock(&self.0);
        state.close();
        let tally = Tally::of(&state.outcomes);
        if tally.tests == 0 {
            crate::system::say(why_none);
        }
        match std::mem::replace(&mut state.written, Ok(())) {
            // A reader such as `head` has all that it wants.
            Err(fault) if fault.kind() == ErrorKind::BrokenPipe => {}
            written => written.context("cannot write the report")?,
        }
        Ok(tally.tests > 0 && tally.failures + tally.errors == 0)
    }

    /// Ends the report with an error, so that the tests so far cannot be taken for the whole suite.
    pub fn interrupt(&self) {
        let state = &mut *lock(&self.0);
        let verdict = Verdict::Error("the run was stopped before all tests had ended".into());
        state.add(Outcome { file: "moonreel test".into(), name: "(interrupted)".into(), verdict, seconds: 0.0 });
        state.close();
    }
}

struct Tally {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

impl Tally {
    fn of(outcomes: &[Outcome]) -> Self {
        let count = |is: fn(&Verdict) -> bool| outcomes.iter().filter(|outcome| is(&outcome.verdict)).count();
        Self {
            tests: outcomes.len(),
            failures: count(|verdict| matches!(verdict, Verdict::Failed(_))),
            errors: count(|verdict| matches!(verdict, Verdict::Error(_))),
            skipped: count(|verdict| matches!(verdict, Verdict::Skipped(_))),
        }
    }
}

fn pretty(outcome: &Outcome, previous: Option<&Outcome>) -> String {
    let is_new_file = previous.is_none_or(|previous| previous.file != outcome.file);
    let heading = if is_new_file { format!("{}\n", plain(&outcome.file)) } else { String::new() };
    let name = plain(&outcome.name);
    match &outcome.verdict {
        Verdict::Passed => format!("{heading}  ok    {name}\n"),
        Verdict::Skipped(why) => format!("{heading}  skip  {name} ({})\n", plain(why)),
        Verdict::Failed(why) | Verdict::Error(why) => {
            let lines: String = why.lines().map(|line| format!("        {}\n", plain(line))).collect();
            format!("{heading}  FAIL  {name}\n{lines}")
        }
    }
}

fn tap(outcome: &Outcome, number: usize) -> String {
    let title = plain(&format!("{}: {}", outcome.file, outcome.name)).replace('\\', "\\\\").replace('#', "\\#");
    match &outcome.verdict {
        Verdict::Passed => format!("ok {number} - {title}\n"),
        Verdict::Skipped(why) => format!("ok {number} - {title} # SKIP {}\n", plain(why)),
        Verdict::Failed(why) | Verdict::Error(why) => {
            format!("not ok {number} - {title}\n  ---\n  message: {}\n  ...\n", yaml(why))
        }
    }
}

fn junit(outcomes: &[Outcome]) -> String {
    let totals = |outcomes: &[Outcome]| {
        let Tally { tests, failures, errors, skipped } = Tally::of(outcomes);
        let seconds = outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.seconds);
        format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}""#)
    };
    let mut text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals(outcomes));
    for suite in outcomes.chunk_by(|a, b| a.file == b.file) {
        let file = xml(&suite[0].file);
        _ = writeln!(text, "  <testsuite name=\"{file}\" {}>", totals(suite));
        for Outcome { name, verdict, seconds, .. } in suite {
            let body = match verdict {
                Verdict::Passed => String::new(),
                Verdict::Failed(why) => format!("<failure message=\"{0}\">{0}</failure>", xml(why)),
                Verdict::Error(why) => format!("<error message=\"{0}\">{0}</error>", xml(why)),
                Verdict::Skipped(why) => format!("<skipped message=\"{}\"/>", xml(why)),
            };
            _ = writeln!(
                text,
                "    <testcase classname=\"{file}\" name=\"{}\" time=\"{seconds:.3}\">{body}</testcase>",
                xml(name)
            );
        }
        text.push_str("  </testsuite>\n");
    }
    text + "</testsuites>\n"
}

/// Whether a terminal would act on it, or a reader of lines or YAML would stumble over it.
fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// On one line, with nothing unprintable.
pub(super) fn plain(text: &str) -> String {
    let escaped =
        |letter: char| if is_unprintable(letter) { letter.escape_default().to_string() } else { letter.into() };
    text.chars().map(escaped).collect()
}

/// A JSON string is YAML too, but for some characters that only YAML needs escaped.
fn yaml(text: &str) -> String {
    let escaped =
        |letter: char| if is_unprintable(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() };
    serde_json::json!(text).to_string().chars().map(escaped).collect()
}

fn xml(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '<' | '>' | '&' | '"' | '\n' | '\t' | '\r' => format!("&#{};", u32::from(letter)),
        // XML has no way to write most of these.
        _ if is_unprintable(letter) => letter.escape_default().to_string(),
        _ => letter.into(),
    };
    text.chars().map(escaped).collect()
}
