//! Sprite sheets: where each cell is on its page, and named runs of cells.

mod aseprite;
mod atlas;
mod cell;
mod layout;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, anyhow};

use super::Image;
use super::codec::{Codec, decode_frames};
use crate::reference::Reader;
pub use cell::Cell;
pub use layout::{MAX_CELLS, SheetLayout, Tag};

/// The pages and the layout of an Aseprite file, of Aseprite's or TexturePacker's JSON, of an animation, or of a still
/// image as one cell. They are refused unless they fit the budget.
pub fn load_sheet(reader: &Reader, name: &Path) -> Result<(Vec<Image>, SheetLayout)> {
    let (bytes, shown) = (reader.read(name)?, reader.shown(name));
    if Codec::of(&bytes, &shown).is_ok_and(|codec| codec == Codec::Aseprite) {
        return aseprite::load(&bytes, reader.budget).map_err(|fault| anyhow!("cannot load {shown}: {fault:#}"));
    }
    let named_json = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let text = crate::files::text(&bytes, &shown);
    if named_json || text.as_ref().is_ok_and(|text| text.trim_start().starts_with('{')) {
        return atlas::load(reader, name, text?);
    }
    let frames = decode_frames(&bytes, &shown, reader.budget, MAX_CELLS)?;
    let cells =
        frames.iter().enumerate().map(|(page, (image, seconds))| Cell::whole(page, image.area(), *seconds)).collect();
    Ok((frames.into_iter().map(|(image, _)| image).collect(), SheetLayout { cells, tags: Vec::new() }))
}
