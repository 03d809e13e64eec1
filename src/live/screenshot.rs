//! Saving the frame that is shown, on F12.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::write_whole;
use crate::pixels::{Image, Surface};

/// Saves a PNG into the current folder, under a name that is not taken, and returns that name.
pub fn save(surface: &Surface, scene_name: &str, frame: u64) -> Result<String> {
    ensure!(!surface.pixels.is_empty(), "the scene has not drawn one");
    let scene = Path::new(scene_name).file_stem().unwrap_or_default().to_string_lossy();
    let stem = format!("{scene}-{frame:04}");
    let mut names = (1..).map(|copy| if copy == 1 { format!("{stem}.png") } else { format!("{stem}-{copy}.png") });
    let name = names.find(|name| Path::new(name).symlink_metadata().is_err()).context("no name is free")?;
    write_whole(name.as_ref(), &Image::from_surface(surface).encode("png")?)?;
    Ok(name)
}
