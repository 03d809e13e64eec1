//! Loads what a scene names, once for each name.

use std::any::{Any, TypeId};
use std::cell::{RefCell, RefMut};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Budget, Changes, Charged, Picture, Sheet};
use crate::files::Files;
use crate::pixels::{self, Image, LoadOptions, Texture};
use crate::text::Fonts;
use crate::three;

pub type ModelPart = three::Part;

pub struct Resources {
    pub files: Files,
    pub budget: Budget,
    pub changes: Rc<Changes>,
    fonts: RefCell<Option<Fonts>>,
    /// By type and name, with the revision of the file that each was loaded from.
    loaded: RefCell<FxHashMap<(TypeId, String), (u64, Rc<dyn Any>)>>,
}

impl Resources {
    pub fn new(files: Files, budget: Budget) -> Self {
        Self { files, budget, changes: Rc::default(), fonts: RefCell::default(), loaded: RefCell::default() }
    }

    /// What `load` gives. It is called when a name is first asked for as that type, and once the scene has written
    /// that file anew.
    pub fn once<T: 'static>(&self, name: &str, load: impl FnOnce() -> Result<Rc<T>>) -> Result<Rc<T>> {
        let (key, revision) = ((TypeId::of::<T>(), name.to_owned()), self.files.revision(name));
        let known =
            self.loaded.borrow().get(&key).filter(|(then, _)| *then == revision).map(|(_, known)| known.clone());
        if let Some(Ok(known)) = known.map(Rc::downcast) {
            return Ok(known);
        }
        let loaded = load()?;
        self.loaded.borrow_mut().insert(key, (revision, loaded.clone()));
        Ok(loaded)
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
}
