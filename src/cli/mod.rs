//! The command line, and its exit status.

mod annotations;
mod arguments;
mod headless;
mod outputs;
mod scaffold;
#[cfg(unix)]
#[allow(unsafe_code)]
mod sigaction;
pub mod signals;
mod supervise;
mod test;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;

use crate::diagnostic::Diagnostic;
use crate::export::format_of;
use crate::player::{Launch, Output, Source};
use crate::testing::{self, Suite};
use arguments::{Cli, Command};
use supervise::supervised;

/// A mistake in what was typed that only shows once the scene is known.
#[derive(Debug)]
struct Usage(String);

impl std::fmt::Display for Usage {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Runs the `moonreel` command with this process's arguments.
///
/// The status is 0; 1 when a scene, a file or a test fails; and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::from_process();
    signals::clean_up_on_interrupt();
    let outcome = run(cli).and_then(|passed| Output::verify().map(|()| passed));
    // Scenes may still be running on other threads, which must leave nothing behind.
    std::mem::forget(crate::export::abandon());
    match outcome {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            report(&error);
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

fn report(error: &anyhow::Error) {
    let prefix = if error.is::<Diagnostic>() { "" } else { "moonreel: " };
    Output::Stderr.write(format!("{prefix}{error:#}\n").as_bytes());
}

fn run(Cli { command, common }: Cli) -> Result<bool> {
    if let Some(threads) = common.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let launch = |scene: &Option<PathBuf>, output| {
        let demo = || Source::Text {
            name: "demo.lua".into(),
            code: include_str!("../../scripts/demo.lua").into(),
            folder: PathBuf::new(),
        };
        Launch::new(scene.clone().map_or_else(demo, Source::File), common.settings(output))
    };
    match command {
        Command::Run { scene, frame, stats } => window::run(launch(&scene, Output::Stdout), frame.unwrap_or(0), stats)?,
        Command::Render { output, run } => {
            let format = format_of(&output).map_err(|error| Usage(format!("{error:#}")))?;
            let launch = launch(&run.scene, if format.is_stdout() { Output::Stderr } else { Output::Stdout });
            supervised(launch.interrupter.clone(), move || headless::render(launch, &run, output, format))?;
        }
        Command::Check(run) => {
            let launch = launch(&run.scene, Output::Stdout);
            supervised(launch.interrupter.clone(), move || headless::check(launch, &run))?;
        }
        Command::Bench { json, run } => {
            let launch = launch(&run.scene, if json { Output::Stderr } else { Output::Stdout });
            supervised(launch.interrupter.clone(), move || headless::bench(launch, &run, json))?;
        }
        Command::Test { paths, filter, update, watch, format } => {
            let formats =
                [("pretty", testing::Format::Pretty), ("tap", testing::Format::Tap), ("junit", testing::Format::Junit)];
            let format = crate::diagnostic::choose("format", &format, &formats)?;
            let launch = launch(&None, if format == testing::Format::Pretty { Output::Stdout } else { Output::Stderr });
            return test::run(&Suite { paths, filter, update, format, launch }, watch);
        }
        Command::New { dir } => scaffold::create(&dir)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "moonreel", &mut script);
            Output::Stdout.write(&script);
        }
    }
    Ok(true)
}
