//! Turning pictures into a GIF's frames: which pixels each frame draws, and with which 256 colours.

mod color;
mod palette;
mod screen;
mod settled;
mod uniform;

pub use color::CLEAR;
pub use screen::Screen;
