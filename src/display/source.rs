//! Where the pixels of a picture come from.

use std::fmt;
use std::sync::{Arc, LazyLock};

use kurbo::{Affine, Rect, Size};

use super::{Draw, Item, Shared, axis_scales};
use crate::pixels::Texture;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Ready(Shared<Texture>),
    /// A picture that is made only if it is drawn, and then once.
    Deferred(Shared<Deferred>),
}

/// Draws a part of a picture, given in the picture's own pixels, on a texture of a width and a height.
pub type DrawPart = dyn Fn(Rect, u32, u32) -> Texture + Send + Sync;

pub struct Deferred {
    size: Size,
    texture: LazyLock<Texture, Box<dyn FnOnce() -> Texture + Send>>,
    draw_part: Option<Arc<DrawPart>>,
}

impl fmt::Debug for Deferred {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Deferred({})", self.size)
    }
}

impl Source {
    pub fn deferred(size: Size, make: impl FnOnce() -> Texture + Send + 'static) -> Self {
        Self::Deferred(Shared::new(Deferred { size, texture: LazyLock::new(Box::new(make)), draw_part: None }))
    }

    /// A picture that has detail at any scale. Where it is magnified, the part that shows is drawn afresh.
    pub fn scalable(size: Size, draw_part: impl Fn(Rect, u32, u32) -> Texture + Send + Sync + 'static) -> Self {
        let draw_part: Arc<DrawPart> = Arc::new(draw_part);
        let draw_whole = draw_part.clone();
        let make = move || draw_whole(size.to_rect(), size.width as u32, size.height as u32);
        let texture = LazyLock::new(Box::new(make) as Box<dyn FnOnce() -> Texture + Send>);
        Self::Deferred(Shared::new(Deferred { size, texture, draw_part: Some(draw_part) }))
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Ready(texture) => texture.size(),
            Self::Deferred(deferred) => deferred.size,
        }
    }

    pub fn texture(&self) -> &Texture {
        match self {
            Self::Ready(texture) => texture,
            Self::Deferred(deferred) => &deferred.texture,
        }
    }

    /// What a scalable picture is drawn with, and what identifies it.
    #[inline]
    pub fn draw_part(&self) -> Option<(&Shared<Deferred>, &DrawPart)> {
        let Self::Deferred(deferred) = self else { return None };
        Some((deferred, deferred.draw_part.as_deref()?))
    }

    /// Whether `transform` makes a side of the picture longer by more than the rounding of its size.
    pub fn is_magnified_by(&self, transform: Affine) -> bool {
        let scales = axis_scales(transform);
        (scales.x - 1.0) * self.size().width > 1.0 || (scales.y - 1.0) * self.size().height > 1.0
    }
}

/// The pictures of some items, held while those are drawn.
pub struct Textures;

impl Textures {
    pub fn of(items: &[Item]) -> Self {
        items.iter().for_each(make_deferred_pictures);
        Self
    }

    /// `None` for a picture that is out of sight, and so was not made.
    pub fn get<'a>(&'a self, source: &'a Source) -> Option<&'a Texture> {
        Some(source.texture())
    }
}

/// A deferred picture is made with the thread pool, so a job of that pool must never find one half made.
fn make_deferred_pictures(item: &Item) {
    match &item.draw {
        Draw::Image { source, .. } if source.draw_part().is_some() && source.is_magnified_by(item.transform) => {}
        Draw::Image { source, .. } => _ = source.texture(),
        Draw::Group(group) if group.has_deferred => {
            let masks = group.effects.iter().flat_map(|effects| &effects.masks).map(|mask| &mask.item);
            group.items.iter().chain(masks).for_each(make_deferred_pictures);
        }
        _ => {}
    }
}
