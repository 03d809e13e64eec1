//! The raster images of a document. usvg only needs their sizes, and would pass over in silence an image whose header
//! it cannot read, so they are decoded first and it is given a stand-in: the start of a PNG, and the image's number.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use rustc_hash::FxHashMap;
use usvg::ImageKind;

use crate::budget::{Budget, Charge};
use crate::display::Shared;
use crate::pixels::{self, LoadOptions, Texture};
use crate::sync::lock;

const PNG_UP_TO_SIZE: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";

#[derive(Default)]
pub(super) struct Rasters(Mutex<Decoded>);

#[derive(Default)]
struct Decoded {
    textures: Vec<Shared<Texture>>,
    /// By the file's bytes, so that an image is decoded once, however often it is used.
    numbers: FxHashMap<Arc<Vec<u8>>, (usize, Charge)>,
}

impl Rasters {
    pub fn stand_in(&self, file: Arc<Vec<u8>>, name: &str, budget: &Budget) -> Result<ImageKind> {
        let mut decoded = lock(&self.0);
        let number = decoded.numbers.get(&file).map_or(decoded.textures.len(), |(number, _)| *number);
        if number == decoded.textures.len() {
            let charge = budget.charge(file.len())?;
            let image = pixels::decode(&file, name, LoadOptions::default(), budget)?;
            let texture = image.into_texture(budget)?;
            decoded.textures.push(Shared::new(texture));
            decoded.numbers.insert(file, (number, charge));
        }
        let surface = decoded.textures[number].surface();
        let parts =
            [PNG_UP_TO_SIZE, &surface.width.to_be_bytes(), &surface.height.to_be_bytes(), &number.to_be_bytes()];
        Ok(ImageKind::PNG(Arc::new(parts.concat())))
    }

    /// `None` for bytes that are no stand-in, such as the bitmap of a colour glyph.
    pub fn texture(&self, stand_in: &[u8]) -> Option<Shared<Texture>> {
        let number = usize::from_be_bytes(stand_in.get(PNG_UP_TO_SIZE.len() + 8..)?.try_into().ok()?);
        lock(&self.0).textures.get(number).cloned()
    }
}
