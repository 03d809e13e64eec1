//! A BMFont's pages, and its letters on them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use kurbo::Vec2;
use rustc_hash::FxHashMap;

use super::description::Description;
use super::parts::Parts;
use crate::pixels::{Area, Cell, Image, LoadOptions, MAX_CELLS, SheetLayout, decode};
use crate::reference::Reader;
use crate::text::{BitmapGlyph, BitmapMetrics};

pub fn load(font: Description, file: &Path, reader: &Reader) -> Result<Parts> {
    ensure!(font.line_height > 0, "it gives no lineHeight, so it is not a BMFont file");
    ensure!(!font.characters.is_empty(), "it has no characters");
    ensure!(font.characters.len() <= MAX_CELLS, "it has more than the limit of {MAX_CELLS} characters");
    let character = |id: i32| char::from_u32(id as u32);
    let mut pages = Vec::new();
    let mut places = FxHashMap::default();
    let mut cells = Vec::new();
    let mut glyphs = FxHashMap::default();
    let mut charge = reader.budget.charge(0)?;
    for entry in &font.characters {
        let Some(character) = character(entry.id) else { continue };
        let [x, y, width, height] = entry.region;
        let has_ink = width > 0 && height > 0 && !character.is_whitespace();
        let offset = Vec2::new(entry.offset.0.into(), entry.offset.1.into());
        let glyph = BitmapGlyph { cell: has_ink.then_some(cells.len()), offset, advance: entry.advance.into() };
        glyphs.entry(character).or_insert(glyph);
        if !has_ink {
            continue;
        }
        let channel = [4, 2, 1, 8].iter().position(|&bit| bit == entry.channels);
        let page = *places.entry((entry.page, channel)).or_insert(pages.len());
        if page == pages.len() {
            let name = font.pages.get(&entry.page).with_context(|| format!("it has no page {}", entry.page))?;
            let image = load_page(reader, &reader.resolve(file, name), channel)?;
            charge.grow(image.byte_size())?;
            pages.push(image);
        }
        let cell = Cell::on_page(page, Area::new(x, y, width as u32, height as u32), &pages[page]);
        cells.push(cell.with_context(|| format!("character {}", entry.id))?);
    }
    let kerning =
        |&(first, second, amount): &(i32, i32, i32)| Some(((character(first)?, character(second)?), amount.into()));
    let line_height = f64::from(font.line_height);
    let ascent = if font.base > 0 { f64::from(font.base).min(line_height) } else { line_height };
    let metrics = BitmapMetrics {
        size: if font.size == 0 { line_height } else { f64::from(font.size).abs() },
        ascent,
        descent: line_height - ascent,
        space: glyphs.get(&' ').map_or((line_height / 4.0).ceil(), |space| space.advance),
        kerning: font.kernings.iter().filter_map(kerning).collect(),
        glyphs,
    };
    Ok(Parts { pages, layout: SheetLayout { cells, tags: Vec::new() }, metrics })
}

/// A page may have letters in each `channel`, or be grey with no alpha. Then that level says how much ink there is.
fn load_page(reader: &Reader, name: &Path, channel: Option<usize>) -> Result<Image> {
    let mut page = decode(&reader.read(name)?, &reader.shown(name), LoadOptions::default(), reader.budget)?;
    let (pixels, _) = page.bytes().as_chunks::<4>();
    let is_grey = || pixels.iter().all(|&[r, g, b, a]| r == g && g == b && a == 255);
    if let Some(channel) = channel.or_else(|| is_grey().then_some(0)) {
        reader.budget.admit(2 * page.byte_size())?;
        let inked: Vec<u8> = pixels.iter().flat_map(|pixel| [255, 255, 255, pixel[channel]]).collect();
        page.write(&inked)?;
    }
    Ok(page)
}
