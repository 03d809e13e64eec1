//! The results, for people or for other programs. Names and messages stay text in each format.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use crate::player::Output;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Pretty,
    Tap,
    Junit,
}

pub enum Verdict {
    Passed,
    Failed(String),
    Skipped(String),
}

pub struct Outcome {
    file: String,
    name: String,
    verdict: Verdict,
    seconds: f64,
}

impl Outcome {
    pub fn new(file: &Path, name: &str, verdict: Verdict, began: Instant) -> Self {
        Self { file: file.display().to_string(), name: name.into(), verdict, seconds: began.elapsed().as_secs_f64() }
    }
}

pub struct Report {
    format: Format,
    outcomes: Vec<Outcome>,
}

fn say(text: &str) {
    Output::Stdout.write(text.as_bytes());
}

/// On one line, with nothing that a terminal would act on.
fn plain(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

fn xml(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '<' | '>' | '&' | '"' | '\n' | '\t' | '\r' => format!("&#{};", u32::from(letter)),
        // XML has no way to write these.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => letter.escape_default().to_string(),
        _ => letter.into(),
    };
    text.chars().map(escaped).collect()
}

impl Report {
    pub fn new(format: Format) -> Self {
        if format == Format::Tap {
            say("TAP version 13\n");
        }
        Self { format, outcomes: Vec::new() }
    }

    pub fn add(&mut self, outcome: Outcome) {
        let (number, file, name) = (self.outcomes.len() + 1, plain(&outcome.file), plain(&outcome.name));
        if self.format == Format::Pretty && self.outcomes.last().is_none_or(|last| last.file != outcome.file) {
            say(&format!("{file}\n"));
        }
        let title = format!("{number} - {}", format!("{file}: {name}").replace('\\', "\\\\").replace('#', "\\#"));
        say(&match (self.format, &outcome.verdict) {
            (Format::Pretty, Verdict::Passed) => format!("  ok    {name}\n"),
            (Format::Pretty, Verdict::Skipped(why)) => format!("  skip  {name} ({})\n", plain(why)),
            (Format::Pretty, Verdict::Failed(why)) => {
                why.lines().fold(format!("  FAIL  {name}\n"), |text, line| format!("{text}        {}\n", plain(line)))
            }
            (Format::Tap, Verdict::Passed) => format!("ok {title}\n"),
            (Format::Tap, Verdict::Skipped(why)) => format!("ok {title} # SKIP {}\n", plain(why)),
            // A JSON string is YAML too.
            (Format::Tap, Verdict::Failed(why)) => {
                format!("not ok {title}\n  ---\n  message: {}\n  ...\n", serde_json::json!(why))
            }
            (Format::Junit, _) => String::new(),
        });
        self.outcomes.push(outcome);
    }

    /// Returns whether all passed. Having run no test is a failure, for the reason `why_none`.
    pub fn finish(self, why_none: &str) -> bool {
        let (failed, skipped) = tally(&self.outcomes);
        let passed = self.outcomes.len() - failed - skipped;
        say(&match self.format {
            Format::Pretty if skipped > 0 => format!("\n{passed} passed, {failed} failed, {skipped} skipped\n"),
            Format::Pretty => format!("\n{passed} passed, {failed} failed\n"),
            Format::Tap => format!("1..{}\n", self.outcomes.len()),
            Format::Junit => self.junit(),
        });
        if self.outcomes.is_empty() {
            crate::diagnostic::say(why_none);
        }
        failed == 0 && !self.outcomes.is_empty()
    }

    fn junit(&self) -> String {
        let counts = |outcomes: &[Outcome]| {
            let (failed, skipped) = tally(outcomes);
            format!("tests=\"{}\" failures=\"{failed}\" skipped=\"{skipped}\"", outcomes.len())
        };
        let mut text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", counts(&self.outcomes));
        for suite in self.outcomes.chunk_by(|a, b| a.file == b.file) {
            let file = xml(&suite[0].file);
            _ = writeln!(text, "  <testsuite name=\"{file}\" {}>", counts(suite));
            for Outcome { name, verdict, seconds, .. } in suite {
                let body = match verdict {
                    Verdict::Passed => String::new(),
                    Verdict::Failed(why) => format!("<failure message=\"{0}\">{0}</failure>", xml(why)),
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
}

/// How many failed, and how many were skipped.
fn tally(outcomes: &[Outcome]) -> (usize, usize) {
    let count = |is: fn(&Verdict) -> bool| outcomes.iter().filter(|outcome| is(&outcome.verdict)).count();
    (count(|verdict| matches!(verdict, Verdict::Failed(_))), count(|verdict| matches!(verdict, Verdict::Skipped(_))))
}
