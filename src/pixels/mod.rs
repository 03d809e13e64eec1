//! Colours, surfaces, images, their codecs and blits.

mod area;
mod blend;
mod blit;
mod codec;
mod color;
mod image;
mod kernels;
mod palette;
mod sheet;
mod surface;
pub mod texture;

pub use self::image::{Image, Pixel};
pub use area::Area;
pub use blend::Blend;
pub use blit::{Blit, BlitMode, Clip, Dither, bayer};
pub use codec::{IMAGE_EXTENSIONS, LoadOptions, decode, read_size};
pub use color::{Color, mul255};
pub use sheet::{Cell, SheetLayout, Tag, load_sheet};
pub use surface::{Surface, check_size};
pub use texture::{Strip, Texture};
