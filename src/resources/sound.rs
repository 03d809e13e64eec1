//! The sounds that a scene names.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::{Charged, Resources};
use crate::audio::Sound;

impl Resources {
    pub fn decode_sound(&self, bytes: Vec<u8>, name: &str) -> Result<Rc<Charged<Arc<Sound>>>> {
        let sound = Sound::decode(bytes, &self.shown(name), self.budget.room())?;
        let size = sound.byte_size();
        self.budget.hold(Arc::new(sound), size)
    }

    pub fn sound(&self, name: &str) -> Result<Rc<Charged<Arc<Sound>>>> {
        self.once(name, || self.decode_sound(self.files.read(name)?, name))
    }
}
