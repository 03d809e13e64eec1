//! The built-in font "pixel", which is drawn in a text file.

use anyhow::Result;
use kurbo::Vec2;
use rustc_hash::FxHashMap;

use super::parts::Parts;
use crate::pixels::{Area, Cell, Color, Image, Pixel, SheetLayout};
use crate::text::{BitmapGlyph, BitmapMetrics};

/// Blocks of a line of characters and the rows of their pictures, which spaces keep apart.
const DRAWING: &str = include_str!("../../../assets/fonts/pixel.txt");
const ROWS: usize = 7;
/// The rows above the baseline, with one that is empty.
const ASCENT: f64 = 6.0;
const DESCENT: f64 = 2.0;
const SPACE: f64 = 3.0;
const WIDEST: usize = 5;

pub fn load() -> Result<Parts> {
    let lines: Vec<&str> = DRAWING.lines().filter(|line| !line.is_empty()).collect();
    let blocks = lines.chunks(1 + ROWS);
    let count: usize = blocks.clone().map(|block| block[0].split_whitespace().count()).sum();
    let mut page = Image::new((count * WIDEST) as u32, ROWS as u32)?;
    let mut cells = Vec::new();
    let mut glyphs = FxHashMap::default();
    for block in blocks {
        for (place, character) in block[0].split_whitespace().flat_map(str::chars).enumerate() {
            let left = (cells.len() * WIDEST) as i32;
            let mut width = 0;
            for (y, row) in (0..).zip(&block[1..]) {
                let dots = row.split_whitespace().nth(place).unwrap_or_default();
                width = dots.len() as u32;
                for (x, _) in (left..).zip(dots.bytes()).filter(|(_, dot)| *dot == b'#') {
                    page.set(x, y, Pixel::Color(Color::WHITE))?;
                }
            }
            let glyph =
                BitmapGlyph { cell: Some(cells.len()), offset: Vec2::new(0.0, 1.0), advance: f64::from(width + 1) };
            glyphs.insert(character, glyph);
            cells.push(Cell::on_page(0, Area::new(left, 0, width, ROWS as u32), &page)?);
        }
    }
    let kerning = FxHashMap::default();
    let metrics =
        BitmapMetrics { size: ASCENT + DESCENT, ascent: ASCENT, descent: DESCENT, space: SPACE, glyphs, kerning };
    Ok(Parts { pages: vec![page], layout: SheetLayout { cells, tags: Vec::new() }, metrics })
}
