//! Where the pixels of a picture come from.
//!
//! A deferred picture can fail to load, and can be dropped. The renderer deals with neither: whoever calls it first
//! loads the pictures that are in sight with [`Textures::load`], and holds them until the drawing is done.

mod covered;
mod textures;

use kurbo::{Affine, Size};

use super::{Shared, axis_scales};
use crate::pixels::Texture;
use crate::resources::{Deferred, DrawPart};
pub use textures::Textures;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Ready(Shared<Texture>),
    /// A picture that is made only if it is drawn.
    Deferred(Shared<Deferred>),
}

impl Source {
    pub fn size(&self) -> Size {
        match self {
            Self::Ready(texture) => texture.size(),
            Self::Deferred(deferred) => deferred.size(),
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
