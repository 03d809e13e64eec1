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
mod usage;
#[cfg(feature = "window")]
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;

use crate::diagnostic::Diagnostic;
use crate::export::format_of;
use crate::files::Watched;
use crate::player::{Launch, SceneSource};
use crate::system::Stream;
use crate::testing::{self, Suite};
use arguments::{Cli, Command};
use supervise::supervised;
use usage::Usage;

/// Runs the `moonreel` command with this process's arguments.
///
/// The status is 0; 1 when a scene, a file or a test fails; and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::from_process();
    signals::clean_up_on_interrupt();
    let outcome = run(cli).and_then(|passed| Stream::check_stdout().map(|()| passed));
    // Scenes may still be running on other threads, which must leave nothing behind.
    std::mem::forget(crate::system::abandon());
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
    Stream::Stderr.write(format!("{prefix}{error:#}\n").as_bytes());
}

fn run(Cli { command, common }: Cli) -> Result<bool> {
    if let Some(threads) = common.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let launch = |scene: &Option<PathBuf>, prints_to| {
        let demo = || SceneSource::Text {
            name: "demo.lua".into(),
            code: include_str!("../../scripts/demo.lua").into(),
            folder: PathBuf::new(),
        };
        Launch::new(scene.clone().map_or_else(demo, SceneSource::File), common.settings(prints_to))
    };
    match command {
        #[cfg(not(feature = "window"))]
        Command::Run { .. } => anyhow::bail!(
            "this program was built without its `window` feature; \
            `moonreel render SCENE -o FILE` draws a scene without a window"
        ),
        #[cfg(feature = "window")]
        Command::Run { scene, frame, stats } => window::run(launch(&scene, Stream::Stdout), frame.unwrap_or(0), stats)?,
        Command::Render { output, run } => {
            let format = format_of(&output).map_err(|error| Usage(format!("{error:#}")))?;
            let launch = launch(&run.scene, if format.is_stdout() { Stream::Stderr } else { Stream::Stdout });
            supervised(launch.interrupter.clone(), move || headless::render(launch, &run, output, format))?;
        }
        Command::Check(run) => {
            let launch = launch(&run.scene, Stream::Stdout);
            supervised(launch.interrupter.clone(), move || headless::check(launch, &run))?;
        }
        Command::Bench { json, run } => {
            let launch = launch(&run.scene, if json { Stream::Stderr } else { Stream::Stdout });
            supervised(launch.interrupter.clone(), move || headless::bench(launch, &run, json))?;
        }
        Command::Test { paths, filter, update, watch, format } => {
            let formats =
                [("pretty", testing::Format::Pretty), ("tap", testing::Format::Tap), ("junit", testing::Format::Junit)];
            let format = crate::diagnostic::choose("format", &format, &formats)?;
            let mut launch =
                launch(&None, if format == testing::Format::Pretty { Stream::Stdout } else { Stream::Stderr });
            if watch {
                launch.watched = Watched::detecting_changes();
            }
            return test::run(&Suite { paths, filter, update, format, launch }, watch);
        }
        Command::New { dir } => scaffold::create(&dir)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "moonreel", &mut script);
            Stream::Stdout.write(&script);
        }
    }
    Ok(true)
}
