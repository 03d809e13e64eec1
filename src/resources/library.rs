//! Loads what a scene names, once for each name.

use std::cell::{RefCell, RefMut};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Budget, Changes, Charged, Picture, Sheet};
use crate::audio::Sound;
use crate::files::{Files, has_extension};
use crate::pixels::{self, Image, LoadOptions, Texture};
use crate::text::{FONT_EXTENSIONS, FontId, Fonts};
use crate::three;

pub type ModelPart = three::Part;

pub struct Resources {
    pub files: Files,
    pub budget: Budget,
    pub changes: Rc<Changes>,
    fonts: RefCell<Option<Fonts>>,
    loaded: RefCell<FxHashMap<(std::any::TypeId, String), Rc<dyn std::any::Any>>>,
}

impl Resources {
    pub fn new(files: Files, budget: Budget) -> Self {
        Self { files, budget, changes: Rc::default(), fonts: RefCell::default(), loaded: RefCell::default() }
    }

    /// What `load` gives, which is called only the first time that a name is asked for as that type.
    pub fn once<T: 'static>(&self, name: &str, load: impl FnOnce() -> Result<Rc<T>>) -> Result<Rc<T>> {
        let key = (std::any::TypeId::of::<T>(), name.to_owned());
        let known = self.loaded.borrow().get(&key).and_then(|known| known.clone().downcast().ok());
        known.map_or_else(|| load().inspect(|loaded| _ = self.loaded.borrow_mut().insert(key, loaded.clone())), Ok)
    }

    /// A file's name as messages show it.
    pub fn shown(&self, name: impl AsRef<Path>) -> String {
        self.files.path(name).display().to_string()
    }

    pub fn adopt(&self, image: Image) -> Result<Rc<Picture>> {
        Picture::new(image, &self.budget, &self.changes)
    }

    /// A fresh copy of an image file.
    pub fn load_image(&self, name: impl AsRef<Path>, options: LoadOptions) -> Result<Image> {
        pixels::decode(&self.files.read(&name)?, &self.shown(name), options, self.budget.room())
    }

    /// The one picture that every field which names this file shares.
    pub fn picture(&self, name: &str) -> Result<Rc<Picture>> {
        self.once(name, || self.adopt(self.load_image(name, LoadOptions::default())?))
    }

    pub fn sheet(&self, name: &str) -> Result<Rc<Sheet>> {
        self.once(name, || {
            let (pages, layout) = pixels::load_sheet(&self.files, Path::new(name), self.budget.room())?;
            Sheet::new(pages.into_iter().map(|page| self.adopt(page)).collect::<Result<_>>()?, layout, &self.budget)
        })
    }

    pub fn fonts(&self) -> RefMut<'_, Fonts> {
        RefMut::map(self.fonts.borrow_mut(), |fonts| fonts.get_or_insert_with(Fonts::new))
    }

    /// A font file or, for a name without a font's extension, a family.
    pub fn font(&self, name: &str) -> Result<FontId> {
        let font = self.once(name, || {
            if !has_extension(name, &FONT_EXTENSIONS) && !has_extension(name, &["woff", "woff2"]) {
                return Ok(Charged::free(self.fonts().family(name)?));
            }
            let bytes = self.files.read(name)?;
            let size = bytes.len();
            self.budget.hold(self.fonts().load(bytes, &self.shown(name))?, size)
        });
        font.map(|font| **font)
    }

    pub fn model(&self, name: &str) -> Result<Rc<Charged<Vec<ModelPart>>>> {
        self.once(name, || {
            let mut bytes = 0;
            let parts = three::load_obj(&self.files, Path::new(name), &mut |file| {
                let image = self.load_image(file, LoadOptions::default())?;
                bytes += image.area().pixel_count() as usize * 4;
                self.budget.admit(bytes)?;
                Ok(Arc::new(Texture::new(image.to_surface(image.area()))))
            })?;
            bytes += parts.iter().map(|part| part.mesh.byte_size()).sum::<usize>();
            self.budget.hold(parts, bytes)
        })
    }

    pub fn decode_sound(&self, bytes: Vec<u8>, name: &str) -> Result<Rc<Charged<Arc<Sound>>>> {
        let sound = Sound::decode(bytes, &self.shown(name), self.budget.room())?;
        let size = sound.byte_size();
        self.budget.hold(Arc::new(sound), size)
    }

    pub fn sound(&self, name: &str) -> Result<Rc<Charged<Arc<Sound>>>> {
        self.once(name, || self.decode_sound(self.files.read(name)?, name))
    }
}
