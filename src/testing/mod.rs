//! Runs tests that are written in Lua.

mod bridge;
mod find;
mod golden;
mod played;
mod report;
mod scenes;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;
use mlua::{Function, LuaString, Table};

pub use find::find_tests;
pub use golden::Goldens;
pub use report::{Format, Report};

use crate::files::Journal;
use crate::player::{Interrupter, Launch, SceneSource};
use crate::script::api::system;
use crate::script::{Cx, calls, memory, recorder};
use crate::sync::lock;
use report::Verdict;

/// What to run, and how.
#[derive(Clone)]
pub struct Suite {
    pub paths: Vec<PathBuf>,
    pub filter: Option<String>,
    /// Whether golden images are written before they are compared with.
    pub update: bool,
    pub format: Format,
    /// What every test file and scene is started with, but for its source.
    pub launch: Launch,
}

/// The run of one file. Another thread can account for its tests if the one that runs them never returns.
pub struct FileRun {
    file: PathBuf,
    filter: Option<String>,
    pub launch: Launch,
    goldens: Goldens,
    report: Report,
    progress: Mutex<Progress>,
}

struct Progress {
    /// The names of the tests that have not been reported. The first is running.
    waiting: VecDeque<String>,
    since: Instant,
}

impl FileRun {
    pub fn new(suite: &Suite, file: PathBuf, goldens: Goldens, report: Report) -> Self {
        // A test file is never replayed. With a shared journal, it would not see what earlier ones have written.
        let journal = Journal::default();
        journal.close();
        let launch = Launch {
            source: SceneSource::File(file.clone()),
            watched: suite.launch.watched.another(),
            journal,
            interrupter: Interrupter::default(),
            ..suite.launch.clone()
        };
        let progress = Mutex::new(Progress { waiting: VecDeque::new(), since: Instant::now() });
        Self { file, filter: suite.filter.clone(), launch, goldens, report, progress }
    }

    /// Reports each test as it ends. After an error, call [`Self::give_up`].
    pub fn run(&self) -> Result<()> {
        let vm = self.launch.new_vm()?;
        let cx = vm.cx();
        scenes::install(cx, self.launch.clone())?;
        golden::install(cx, self.goldens.clone())?;
        calls::run_internal(cx, include_str!("harness.lua"))?;
        vm.run_file(Path::new(self.file.file_name().unwrap_or_default()))?;

        let mut chosen = Vec::new();
        let mut waiting = VecDeque::new();
        for test in cx.internal::<Vec<Table>>("tests")? {
            let name = test.raw_get::<LuaString>("name")?.to_string_lossy();
            if self.is_chosen(&name) {
                chosen.push(test);
                waiting.push_back(name);
            }
        }
        *lock(&self.progress) = Progress { waiting, since: Instant::now() };
        for test in chosen {
            let verdict = run_test(cx, &test)?;
            // The scenes that it opened are large, and the collector cannot see that.
            memory::collect_garbage(cx)?;
            self.end_test(verdict);
        }
        Ok(())
    }

    /// Blames `error` on the test that was running, or else on the file, and reports the later tests as not run.
    pub fn give_up(&self, error: &anyhow::Error) {
        self.launch.interrupter.stop();
        let progress = &mut *lock(&self.progress);
        let name = progress.waiting.pop_front().unwrap_or_else(|| "(loading the file)".into());
        self.report.add(&self.file, name, Verdict::Error(format!("{error:#}")), progress.since);
        for name in progress.waiting.drain(..) {
            let why = "not run, since an earlier test of the file could not be ended";
            self.report.add(&self.file, name, Verdict::Skipped(why.into()), Instant::now());
        }
    }

    fn is_chosen(&self, name: &str) -> bool {
        let title = format!("{} {name}", self.file.display()).to_lowercase();
        self.filter.as_ref().is_none_or(|filter| title.contains(&filter.to_lowercase()))
    }

    fn end_test(&self, verdict: Verdict) {
        let progress = &mut *lock(&self.progress);
        if let Some(name) = progress.waiting.pop_front() {
            self.report.add(&self.file, name, verdict, progress.since);
        }
        progress.since = Instant::now();
    }
}

/// Runs a test and then every `after_each`, whatever has failed before it. The first failure is the verdict.
fn run_test(cx: Cx<'_>, test: &Table) -> Result<Verdict> {
    let skip_message: String = cx.internal("skip_message")?;
    let mut failure = None;
    for step in test.raw_get::<Function>("steps")?.call::<Vec<Function>>(())? {
        if let Err(error) =
            recorder::for_this_frame(cx, || calls::call::<()>(cx, &step, ())).and(system::flush_files(cx))
        {
            let message = format!("{error:#}");
            let is_skip = test.contains_key("skipped")? && message.contains(&skip_message);
            if failure.is_none() && !is_skip {
                failure = Some(message);
            }
        }
    }
    Ok(match (failure, test.raw_get::<Option<LuaString>>("skipped")?) {
        (Some(message), _) => Verdict::Failed(message),
        (None, Some(reason)) => Verdict::Skipped(reason.to_string_lossy()),
        (None, None) => Verdict::Passed,
    })
}
