//! Textures that are made only once they are needed, and made again if they were dropped meanwhile.

use std::fmt;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use kurbo::{Rect, Size};

use crate::budget::{Budget, Cached};
use crate::pixels::{Surface, Texture};

/// Gives an error the place in a script of what it is about, which may have been named long before.
pub type Locate = Arc<dyn Fn(anyhow::Error) -> anyhow::Error + Send + Sync>;

/// Draws a part of a picture, given in the picture's own pixels, on a texture of a width and a height.
pub type DrawPart = dyn Fn(Rect, u32, u32) -> Texture + Send + Sync;

/// A texture that is counted before `make` is called, and for as long as it lives.
pub fn charged_texture(
    budget: &Budget,
    (width, height): (u32, u32),
    make: impl FnOnce() -> Result<Surface>,
) -> Result<Texture> {
    let bytes = Texture::byte_size(width, height);
    // Charged only afterwards, since `make` may count the same pixels as it decodes them.
    budget.admit(bytes)?;
    let surface = make()?;
    Ok(Texture::new(surface).charged(budget.charge(bytes)?))
}

pub struct Deferred {
    size: (u32, u32),
    texture: Cached<Texture>,
    is_opaque: OnceLock<bool>,
    locate: Locate,
    make: Box<dyn Fn() -> Result<Surface> + Send + Sync>,
    /// Given for a picture that has detail at any scale.
    pub draw_part: Option<Box<DrawPart>>,
}

impl fmt::Debug for Deferred {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Deferred({})", self.size())
    }
}

impl Deferred {
    /// `make` has to give the same pixels each time.
    pub fn new(
        budget: &Budget,
        size: (u32, u32),
        locate: Locate,
        make: impl Fn() -> Result<Surface> + Send + Sync + 'static,
    ) -> Self {
        Self {
            size,
            texture: Cached::new(budget),
            is_opaque: OnceLock::new(),
            locate,
            make: Box::new(make),
            draw_part: None,
        }
    }

    /// A picture that has detail at any scale. Where it is magnified, the part that shows is drawn afresh.
    pub fn scalable(
        budget: &Budget,
        size: Size,
        locate: Locate,
        draw_part: Arc<dyn Fn(Rect, u32, u32) -> Surface + Send + Sync>,
    ) -> Self {
        let (width, height) = (size.width as u32, size.height as u32);
        let draw_whole = draw_part.clone();
        Self {
            draw_part: Some(Box::new(move |part, width, height| Texture::new(draw_part(part, width, height)))),
            ..Self::new(budget, (width, height), locate, move || Ok(draw_whole(size.to_rect(), width, height)))
        }
    }

    pub fn size(&self) -> Size {
        Size::new(self.size.0.into(), self.size.1.into())
    }

    pub fn byte_size(&self) -> usize {
        Texture::byte_size(self.size.0, self.size.1)
    }

    /// The texture, if it is in memory.
    pub fn get(&self) -> Option<Arc<Texture>> {
        self.texture.get()
    }

    pub fn load(&self) -> Result<Arc<Texture>> {
        let make = || charged_texture(self.texture.budget(), self.size, &self.make);
        self.texture.get_or_make(self.byte_size(), make).map_err(&*self.locate)
    }

    /// Loads it to find out, the first time. One that fails to load is not.
    pub fn is_opaque(&self) -> bool {
        let find_out = || self.load().is_ok_and(|texture| *self.is_opaque.get_or_init(|| texture.is_opaque()));
        self.is_opaque.get().copied().unwrap_or_else(find_out)
    }

    /// Fails, at this picture's place, unless `bytes` more fit the budget.
    pub fn admit(&self, bytes: usize) -> Result<()> {
        self.texture.budget().admit(bytes).map_err(&*self.locate)
    }
}
