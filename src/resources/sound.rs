//! The sounds that a scene names.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::Resources;
use crate::audio::{Input, Sound};
use crate::budget::Charged;
use crate::diagnostic::Diagnostic;

impl Resources {
    /// Reads a file's header. `named_at` gives the place for errors that come when it is decoded.
    pub fn sound(&self, name: &str, named_at: impl FnOnce() -> Option<Diagnostic>) -> Result<Rc<Charged<Arc<Sound>>>> {
        self.once(name, || self.open_sound(Input::File(self.files.pin(name)?), name, named_at()))
    }

    pub fn open_sound(
        &self,
        input: Input,
        name: &str,
        named_at: Option<Diagnostic>,
    ) -> Result<Rc<Charged<Arc<Sound>>>> {
        let held = if let Input::Bytes(bytes) = &input { bytes.len() } else { 0 };
        let sound = Sound::open(self.files.host().clone(), input, &self.shown(name), named_at)?;
        self.budget.hold(Arc::new(sound), size_of::<Sound>() + held)
    }
}
