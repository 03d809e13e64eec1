//! The bitmap fonts that a scene can name: BMFont files, and the built-in one.

mod bmfont;
mod description;
mod parts;
mod pixel;

use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, anyhow};

use self::parts::Parts;
use super::{Resources, Sheet};
use crate::budget::Charge;
use crate::text::BitmapMetrics;

pub const PIXEL_FONT: &str = "pixel";

pub struct BitmapFontFile {
    pub sheet: Rc<Sheet>,
    pub metrics: BitmapMetrics,
    /// Whether its letters are filtered where nothing says.
    pub is_smooth: bool,
    _charge: Charge,
}

impl Resources {
    pub fn bmfont(&self, name: &str) -> Result<Rc<BitmapFontFile>> {
        self.cached(name, |reader| {
            let file = Path::new(name);
            let description = description::read(&reader.read(file)?, &self.shown(name), &self.budget)?;
            let parts = bmfont::load(description, file, reader);
            self.bitmap_font(parts.map_err(|fault| anyhow!("{}: {fault:#}", self.shown(name)))?, true)
        })
    }

    pub fn pixel_font(&self) -> Result<Rc<BitmapFontFile>> {
        self.once(PIXEL_FONT, || self.bitmap_font(pixel::load()?, false))
    }

    fn bitmap_font(&self, Parts { pages, layout, metrics }: Parts, is_smooth: bool) -> Result<Rc<BitmapFontFile>> {
        let pages = pages.into_iter().map(|page| self.adopt(page)).collect::<Result<_>>()?;
        let _charge = self.budget.charge(metrics.byte_size())?;
        Ok(Rc::new(BitmapFontFile { sheet: Sheet::new(pages, layout, &self.budget)?, metrics, is_smooth, _charge }))
    }
}
