//! The maps of the Tiled editor.
//!
//! `xml` and serde read both of its formats into the types of `file`, and `load` makes a [`TileMap`] of those. Places
//! are in the pixels of Tiled's own view of the map, in which the picture need not start at the origin.

mod file;
mod grid;
mod load;
mod map;
mod objects;
mod source;
mod tiles;
mod tilesets;
mod xml;

pub use load::load_map;
pub use map::{Layer, LayerContent, TileMap};
pub use objects::TileObject;
pub use tiles::Tiles;
