use std::any::Any;
use std::sync::OnceLock;

use super::Surface;

/// A picture that no longer changes, ready to be drawn from any thread.
#[derive(Debug)]
pub struct Texture {
    surface: Surface,
    opaque: bool,
    halved: OnceLock<Box<Texture>>,
    strips: OnceLock<Box<[Strip]>>,
    _charge: Option<Box<dyn Any + Send + Sync>>,
}

/// Eight pixels of a row, with all that laying them over others needs.
#[derive(Debug)]
#[repr(align(64))]
pub struct Strip {
    pub pixels: [u32; Self::WIDTH],
    /// How much each leaves of the pixel under it, as a fraction of 32,768, in both halves of the word.
    pub kept: [u32; Self::WIDTH],
}

impl Strip {
    pub const WIDTH: usize = 8;
    /// The longest side of a picture that is worth keeping as strips too. A larger one would not stay in the cache.
    const LONGEST_SIDE: u32 = 64;

    fn of(given: &[u32]) -> Self {
        let pixels = std::array::from_fn(|at| given.get(at).copied().unwrap_or(0));
        Self { pixels, kept: pixels.map(|pixel| (!pixel >> 24) * 257 / 2 * 0x0001_0001) }
    }
}

impl Texture {
    pub fn new(surface: Surface) -> Self {
        Self { opaque: surface.is_opaque(), surface, halved: OnceLock::new(), strips: OnceLock::new(), _charge: None }
    }

    /// Keeps the charge for its memory for as long as it lives.
    pub fn charged(self, charge: impl Any + Send + Sync) -> Self {
        Self { _charge: Some(Box::new(charge)), ..self }
    }

    /// The memory that a texture of this size comes to hold, with its strips and a chain of mipmaps.
    pub fn byte_size(width: u32, height: u32) -> usize {
        let (width, height) = (width as usize, height as usize);
        let has_strips = width.max(height) <= Strip::LONGEST_SIDE as usize;
        let strips = if has_strips { width.div_ceil(Strip::WIDTH) * height } else { 0 };
        size_of::<Self>() + width * height * size_of::<u32>() * 4 / 3 + strips * size_of::<Strip>()
    }

    #[inline]
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.opaque
    }

    pub fn size(&self) -> kurbo::Size {
        kurbo::Size::new(self.surface.width.into(), self.surface.height.into())
    }

    /// A small picture's rows, each padded with nothing to whole strips.
    #[inline]
    pub fn strips(&self) -> Option<&[Strip]> {
        let Surface { width, height, pixels } = &self.surface;
        let cut = || pixels.chunks(*width as usize).flat_map(|row| row.chunks(Strip::WIDTH).map(Strip::of)).collect();
        (*width.max(height) <= Strip::LONGEST_SIDE).then(|| &**self.strips.get_or_init(cut))
    }

    /// The next mipmap: the same picture averaged down to half the size, rounded up.
    pub fn halved(&self) -> &Texture {
        self.halved.get_or_init(|| {
            let full = &self.surface;
            let mut half = Surface::new(full.width.div_ceil(2), full.height.div_ceil(2));
            for y in 0..half.height {
                let (upper, lower) = (full.row(2 * y), full.row((2 * y + 1).min(full.height - 1)));
                for ((pixel, upper), lower) in half.row_mut(y).iter_mut().zip(upper.chunks(2)).zip(lower.chunks(2)) {
                    *pixel = average([upper[0], upper[upper.len() - 1], lower[0], lower[lower.len() - 1]]);
                }
            }
            Box::new(Self::new(half))
        })
    }
}

fn average(pixels: [u32; 4]) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let mean = |shift: u32| (pixels.iter().map(|pixel| pixel >> shift & EVEN).sum::<u32>() + 0x0002_0002) >> 2 & EVEN;
    mean(0) | mean(8) << 8
}
