//! Runs tests that are written in Lua.

mod bridge;
mod golden;
mod report;
mod scenes;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use mlua::{Function, Table};

pub use report::Format;

use crate::files::Watched;
use crate::player::{Launch, Source};
use report::{Outcome, Report, Verdict};

/// What to run, and how.
#[derive(Clone)]
pub struct Suite {
    pub paths: Vec<PathBuf>,
    pub filter: Option<String>,
    /// Whether golden images are written rather than compared with.
    pub update: bool,
    pub format: Format,
    /// What every test file and scene is started with, but for its source.
    pub launch: Launch,
}

impl Suite {
    /// Returns whether all passed, and what was read for it.
    pub fn run(&self) -> Result<(bool, Vec<Watched>)> {
        let (mut files, mut watched) = (Vec::new(), vec![Watched::default()]);
        self.paths.iter().try_for_each(|path| find_tests(path, &mut files, &watched[0]))?;
        let mut report = Report::new(self.format);
        for file in files {
            let launch =
                Launch { source: Source::File(file.clone()), watched: Watched::default(), ..self.launch.clone() };
            watched.push(launch.watched.clone());
            if let Err(error) = self.run_file(&file, launch, &mut report) {
                report.add(Outcome::new(
                    &file,
                    "(loading the file)",
                    Verdict::Failed(format!("{error:#}")),
                    Instant::now(),
                ));
            }
        }
        let why = if self.filter.is_some() {
            "no test matches the filter"
        } else {
            "no tests found: they are in files named *_test.lua or *_spec.lua"
        };
        Ok((report.finish(why), watched))
    }

    fn run_file(&self, file: &Path, launch: Launch, report: &mut Report) -> Result<()> {
        let vm = launch.machine()?;
        let cx = vm.cx();
        scenes::install(cx, launch)?;
        golden::install(cx, self.update)?;
        cx.run_library(include_str!("harness.lua"))?;
        vm.run_file(Path::new(file.file_name().unwrap_or_default()))?;
        for test in cx.library::<Vec<Table>>("tests")? {
            let (name, began) = (test.raw_get::<mlua::LuaString>("name")?.to_string_lossy(), Instant::now());
            let is_chosen =
                |filter: &String| format!("{} {name}", file.display()).to_lowercase().contains(&filter.to_lowercase());
            if self.filter.as_ref().is_none_or(is_chosen) {
                let call = |part: &str| cx.in_passing(|| cx.call::<()>(&test.raw_get::<Function>(part)?, ()));
                let verdict = match call("run").and(call("tidy")) {
                    Ok(()) => Verdict::Passed,
                    Err(error) => test
                        .raw_get::<Option<String>>("skipped")?
                        .map_or_else(|| Verdict::Failed(format!("{error:#}")), Verdict::Skipped),
                };
                report.add(Outcome::new(file, &name, verdict, began));
                // The scenes that it opened are large, and the collector cannot see that.
                cx.collect_garbage()?;
            }
        }
        Ok(())
    }
}

/// A file that is named is a test whatever its name. Hidden folders and links to folders are passed over.
fn find_tests(path: &Path, found: &mut Vec<PathBuf>, watched: &Watched) -> Result<()> {
    ensure!(path.exists(), "{}: no such file or folder", path.display());
    if !path.is_dir() {
        found.extend((!found.iter().any(|known| known == path)).then(|| path.to_owned()));
        return Ok(());
    }
    std::fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))?;
    for name in crate::files::Files::new(path).watched_by(watched.clone()).list(".") {
        let (entry, lower) = (path.join(&name), name.to_lowercase());
        let entry = entry.strip_prefix(".").unwrap_or(&entry);
        let is_test = lower.ends_with("_test.lua") || lower.ends_with("_spec.lua");
        let is_folder = entry.is_dir() && !entry.is_symlink() && !entry.join("CACHEDIR.TAG").exists();
        if !name.starts_with('.') && (is_test || is_folder) {
            find_tests(entry, found, watched)?;
        }
    }
    Ok(())
}
