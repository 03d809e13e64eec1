//! The values that a field may name by their file, and the loading of their pixels.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use mlua::Value as Lua;

use crate::display::svg::Svg;
use crate::display::{Item, Textures};
use crate::pixels::Area;
use crate::reference::Reader;
use crate::resources::{LoadedImage, Picture, Sheet};
use crate::scene::Value;
use crate::script::api::{Image, SheetObject};
use crate::script::{Cx, args};

impl Cx<'_> {
    pub fn picture(self, value: &Lua) -> Result<Rc<Picture>> {
        match args::object::<Image>(value) {
            Some(image) => Ok(image.0.clone()),
            None if value.is_string() => {
                let name = args::text(value)?;
                self.load(|| self.rt.resources.picture(&name, || self.place().locator()))
            }
            None => Err(args::expected("an image or a file name", value)),
        }
    }

    /// Decodes a picture whose pixels are about to be read or changed, unless they are in memory.
    #[inline]
    pub fn preload(self, picture: &Picture) -> Result<()> {
        if picture.is_loaded() { Ok(()) } else { self.load(|| picture.load_image().map(drop)) }
    }

    #[inline]
    pub fn pixels(self, picture: &Picture) -> Result<LoadedImage<'_>> {
        self.preload(picture).and_then(|()| picture.load_image())
    }

    /// The deferred pictures that items show in an area, to be held while they are drawn.
    pub fn load_textures(self, items: &mut Vec<Item>, area: Area) -> Result<Textures> {
        self.load(|| {
            let (textures, outcome) = Textures::load(items, area);
            outcome.map(|()| textures)
        })
    }

    /// The same for a frame, which in the window is drawn even without a picture that is at fault.
    pub fn load_frame(self, items: &mut Vec<Item>, area: Area) -> Result<Textures> {
        let (textures, outcome) = self.with_room(|| Textures::load(items, area))?;
        self.survive(outcome).map(|()| textures)
    }

    /// Finds the faults that [`Self::load_frame`] would, and those of pictures that were named but are never drawn.
    pub fn check_frame(self, items: &mut Vec<Item>, area: Area) -> Result<()> {
        let check = || self.rt.resources.check_pictures().and_then(|()| Textures::check(items, area));
        self.survive(self.with_room(check)?)
    }

    pub fn sheet(self, value: &Lua) -> Result<Rc<Sheet>> {
        match args::object::<SheetObject>(value) {
            Some(sheet) => Ok(sheet.0.clone()),
            None if value.is_string() => {
                let name = args::text(value)?;
                self.load(|| self.rt.resources.sheet(&name))
            }
            None => Err(args::expected("a sheet or a file name", value)),
        }
    }

    pub fn model(self, name: &str) -> Result<Value> {
        let model = self.load(|| self.rt.resources.model(name))?;
        model.missing.iter().try_for_each(|cause| self.missing(self.place(), cause))?;
        Ok(Value::Model(model))
    }

    pub fn svg(self, name: &str) -> Result<Value> {
        let resources = &self.rt.resources;
        let load = |reader: &Reader| Svg::load(reader, Path::new(name)).map(Rc::new);
        let svg = self.load(|| resources.cached(name, load))?;
        for warning in &svg.warnings {
            self.warn(self.place(), &format!("{}: {warning}", resources.shown(name)));
        }
        if !svg.omissions.is_empty() {
            let cause = format!("{} has what cannot be drawn: {}", resources.shown(name), svg.omissions.join("; "));
            self.missing(self.place(), &cause)?;
        }
        Ok(Value::Svg(svg))
    }
}
