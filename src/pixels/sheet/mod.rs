//! Sprite sheets: where each cell is on its page, and named runs of cells.

mod atlas;
mod cell;
mod layout;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result};

use super::Image;
use super::codec::decode_frames;
use crate::budget::Budget;
use crate::files::Files;
pub use cell::Cell;
pub use layout::{SheetLayout, Tag};

/// The most cells in a sheet, and in one selection of them.
const MAX_CELLS: usize = 65_536;

/// The pages and the layout of an Aseprite or TexturePacker JSON file, of an animation, or of a still image as one
/// cell. They are refused unless they fit the budget.
pub fn load_sheet(files: &Files, name: &Path, budget: &Budget) -> Result<(Vec<Image>, SheetLayout)> {
    let file = files.pin(name)?;
    let shown = file.shown();
    let _charge = budget.charge(file.size() as usize).with_context(|| format!("cannot load {shown}"))?;
    let bytes = files.read(name)?;
    let named_json = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let text = crate::files::text(&bytes, &shown);
    if named_json || text.as_ref().is_ok_and(|text| text.trim_start().starts_with('{')) {
        return atlas::load(files, name, text?, budget);
    }
    let frames = decode_frames(&bytes, &shown, budget, MAX_CELLS)?;
    let cells =
        frames.iter().enumerate().map(|(page, (image, seconds))| Cell::whole(page, image.area(), *seconds)).collect();
    Ok((frames.into_iter().map(|(image, _)| image).collect(), SheetLayout { cells, tags: Vec::new() }))
}
