//! An image file whose size is known, and whose pixels are decoded when they are needed.

use std::io::BufReader;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};

use crate::budget::{Budget, Cached, Charged};
use crate::files::Pinned;
use crate::pixels::{self, Image, LoadOptions, Surface};

pub struct ImageFile {
    file: Pinned,
    options: LoadOptions,
    pub size: (u32, u32),
    image: Cached<Charged<Image>>,
    /// How decoding it went, once that is known. A window that plays on must not decode a broken file on each frame.
    outcome: OnceLock<Result<(), String>>,
}

/// A file's pixels, which the caller has to charge for.
pub fn decode(file: &Pinned, options: LoadOptions, budget: &Budget) -> Result<Image> {
    let _charge = budget.charge(file.size() as usize).with_context(|| format!("cannot load {}", file.shown()))?;
    pixels::decode(&file.read()?, &file.shown(), options, budget)
}

impl ImageFile {
    /// Reads its header.
    pub fn open(file: Pinned, options: LoadOptions, budget: &Budget) -> Result<Self> {
        let size = pixels::read_size(BufReader::new(file.open()?), &file.shown())?;
        Ok(Self { file, options, size, image: Cached::new(budget), outcome: OnceLock::new() })
    }

    pub fn is_loaded(&self) -> bool {
        self.image.get().is_some()
    }

    pub fn load(&self) -> Result<Arc<Charged<Image>>> {
        let bytes = self.size.0 as usize * self.size.1 as usize * if self.options.indexed { 1 } else { 4 };
        self.image.get_or_make(bytes, || self.decode())
    }

    /// Pixels that are the caller's own: those in the cache if nothing else holds them, or else new ones.
    pub fn take(&self) -> Result<Charged<Image>> {
        self.image.take().map_or_else(|| self.decode(), Ok)
    }

    pub fn take_surface(&self) -> Result<Surface> {
        Ok(self.take()?.into_inner().into_surface())
    }

    /// Decodes it, unless it is known to be sound.
    pub fn check(&self) -> Result<()> {
        if self.outcome.get() == Some(&Ok(())) { Ok(()) } else { self.load().map(drop) }
    }

    fn decode(&self) -> Result<Charged<Image>> {
        if let Some(Err(cause)) = self.outcome.get() {
            return Err(anyhow!(cause.clone()));
        }
        let budget = self.image.budget();
        let refusals = budget.refusals();
        let image = decode(&self.file, self.options, budget);
        if budget.refusals() == refusals {
            self.outcome.get_or_init(|| image.as_ref().map(drop).map_err(|fault| format!("{fault:#}")));
        }
        let image = image?;
        ensure!((image.width(), image.height()) == self.size, "{} has changed since it was named", self.file.shown());
        let charge = budget.charge(image.byte_size())?;
        Ok(Charged::new(image, charge))
    }
}
