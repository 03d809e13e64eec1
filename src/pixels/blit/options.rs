use anyhow::Result;

use crate::diagnostic::choose;
use crate::pixels::kernels::BitRule;
use crate::pixels::{Area, Blend, Color, Image, Pixel};

/// Where and how one image is drawn on another. The default draws all of it over the top left corner.
#[derive(Clone, Debug)]
pub struct Blit<'a> {
    pub x: i32,
    pub y: i32,
    /// The part of the source to draw. What is off the source is left out, and the rest keeps its place.
    pub region: Option<Area>,
    /// The size to draw it at. Each side is the region's own unless given.
    pub w: Option<u32>,
    pub h: Option<u32>,
    /// Mirror the region, and the mask with it.
    pub flip_x: bool,
    pub flip_y: bool,
    /// Keeps the source's indices, as if the destination had the same palette.
    pub indices: bool,
    pub mode: BlitMode,
    /// Inverts r, g and b, or for a bitwise mode between equal palettes the bits of the index.
    pub invert: bool,
    /// Its alpha counts. It lies on the region if it has the region's size, and else on the whole source; it is
    /// scaled along with them, and nothing is drawn beyond its edges.
    pub mask: Option<&'a Image>,
    pub clip: Option<Clip>,
    /// Source pixels that hold this, before any other option, are left out. An opaque colour matches any alpha.
    pub key: Option<Pixel>,
    pub tint: Option<Color>,
    pub opacity: u8,
    /// Filters when scaling, except between equal palettes, where indices are kept.
    pub smooth: bool,
    /// How colours become the entries of an indexed destination.
    pub dither: Dither,
}

impl Blit<'_> {
    /// The part of the source's area that is drawn, and the size that it is drawn at.
    pub fn region_and_size(&self, source: Area) -> (Area, (u32, u32)) {
        let region = self.region.unwrap_or(source);
        (region, (self.w.unwrap_or(region.width()), self.h.unwrap_or(region.height())))
    }
}

impl Default for Blit<'_> {
    fn default() -> Self {
        Self {
            x: 0,
            y: 0,
            region: None,
            w: None,
            h: None,
            flip_x: false,
            flip_y: false,
            indices: false,
            mode: BlitMode::default(),
            invert: false,
            mask: None,
            clip: None,
            key: None,
            tint: None,
            opacity: 255,
            smooth: true,
            dither: Dither::None,
        }
    }
}

/// The destination pixels that a blit may change.
#[derive(Clone, Debug)]
pub enum Clip {
    Area(Area),
    /// One byte of `alpha` for each pixel of `area`, top row first.
    Coverage {
        area: Area,
        alpha: Vec<u8>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dither {
    #[default]
    None,
    /// An 8x8 Bayer pattern, fixed to the destination's pixels.
    Ordered,
    /// Floyd-Steinberg error diffusion.
    Diffusion,
}

/// How a blit combines pixels: as the stage does, or in one of the ways that only images have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlitMode {
    Blend(Blend),
    /// Replaces pixels, alpha and all.
    Copy,
    /// Takes away the source's colour times its alpha, and leaves the destination's alpha.
    Subtract,
    Or,
    And,
    /// Clears the bits that are set in the source.
    Clear,
}

impl Default for BlitMode {
    fn default() -> Self {
        Self::Blend(Blend::Over)
    }
}

impl BlitMode {
    const OWN_NAMES: [(&str, Self); 7] = [
        ("copy", Self::Copy),
        ("subtract", Self::Subtract),
        ("min", Self::Blend(Blend::Darken)),
        ("max", Self::Blend(Blend::Lighten)),
        ("or", Self::Or),
        ("and", Self::And),
        ("clear", Self::Clear),
    ];

    pub fn parse(name: &str) -> Result<Self> {
        let shared = Blend::NAMES.map(|(name, blend)| (name, Self::Blend(blend)));
        choose("blend mode", &name.replace('-', "_"), &[&shared[..], &Self::OWN_NAMES].concat())
    }

    pub(super) fn bit_rule(self) -> Option<BitRule> {
        match self {
            Self::Blend(Blend::Xor) => Some(BitRule::XOR),
            Self::Or => Some(BitRule::OR),
            Self::And => Some(BitRule::AND),
            Self::Clear => Some(BitRule::CLEAR),
            _ => None,
        }
    }
}
