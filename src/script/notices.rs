//! Warnings, and the errors for what a picture would have to leave out.

use anyhow::Result;

use super::{Cx, Output};
use crate::scene::{Place, Scene};

impl Cx<'_> {
    /// Says something once, on stderr.
    pub fn warn(self, place: Place, cause: &str) {
        const MOST_WARNINGS: usize = 100;
        let text = format!("{}: warning: {cause}\n", self.rt.sources.borrow().describe(place));
        let warned = &mut *self.rt.warned.borrow_mut();
        if warned.len() < MOST_WARNINGS && warned.insert(text.clone()) {
            Output::Stderr.write(text.as_bytes());
        }
    }

    /// Reports that something is left out of the picture. That is an error, or a warning under `--allow-missing`.
    /// The window shows the error and plays on. So on `Ok`, the caller goes on without the thing.
    pub fn missing(self, place: Place, cause: &str) -> Result<()> {
        if self.rt.settings.allow_missing {
            self.warn(place, cause);
            return Ok(());
        }
        let cause = format!("{cause} (--allow-missing leaves it out)");
        let error = self.rt.sources.borrow().locate(vec![place], cause);
        if !self.rt.is_tolerant.get() {
            return Err(error);
        }
        self.keep_error(error);
        Ok(())
    }

    /// Asks the scene something that takes a walk of its nodes or lists, and reports what that finds missing.
    pub fn survey<T>(self, ask: impl Fn(&Scene) -> Result<T>) -> Result<T> {
        let answer = self.with_room(|| ask(&self.rt.scene.borrow()))?;
        self.report_omissions().and(answer)
    }

    pub fn report_omissions(self) -> Result<()> {
        let omissions = self.rt.scene.borrow().take_omissions();
        omissions.into_iter().try_for_each(|omission| self.missing(omission.place, &omission.cause))
    }

    /// Keeps an error for the window to show.
    pub fn keep_error(self, error: anyhow::Error) {
        const MOST_KEPT: usize = 20;
        let errors = &mut *self.rt.errors.borrow_mut();
        if errors.len() < MOST_KEPT && errors.iter().all(|known| known.to_string() != error.to_string()) {
            errors.push(error);
        }
    }
}
