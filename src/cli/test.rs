//! `moonreel test`, once or on every change.

use anyhow::Result;

use super::supervise::supervised;
use crate::diagnostic::say;
use crate::testing::Suite;

pub fn run(suite: &Suite, watch: bool) -> Result<bool> {
    loop {
        let run = suite.clone();
        let (passed, watched) = supervised(suite.launch.interrupter.clone(), move || run.run())?;
        if !watch {
            return Ok(passed);
        }
        say("waiting for a change");
        crate::live::wait_for_change(&watched)?;
    }
}
