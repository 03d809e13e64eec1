use anyhow::{Result, anyhow, bail, ensure};

use super::Cell;
use crate::diagnostic::{excerpt, unknown};
use crate::pixels::Area;
use crate::pixels::image::check_region;

/// The most cells in a sheet, and in one selection of them.
pub const MAX_CELLS: usize = 65_536;
const MAX_TAGGED_CELLS: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct SheetLayout {
    pub cells: Vec<Cell>,
    pub tags: Vec<Tag>,
}

/// A run of cells to play.
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub name: String,
    /// Counted from 0, in the order of the first pass. Never empty.
    pub cells: Vec<usize>,
    pub yoyo: bool,
    /// The number of passes that the file asks for; with `yoyo`, each leg is one.
    pub loops: Option<u32>,
}

impl Tag {
    pub fn new(name: &str, cells: Vec<usize>) -> Self {
        Self { name: name.to_owned(), cells, yoyo: false, loops: None }
    }
}

impl SheetLayout {
    /// Every whole cell of `w` by `h`, rows first, with `margin` round them all and `spacing` between them.
    pub fn grid(image_size: (u32, u32), w: u32, h: u32, margin: u32, spacing: u32) -> Result<Self> {
        ensure!(w > 0 && h > 0, "a cell must be at least 1x1 pixels, not {w}x{h}");
        let (margin, spacing) = (i64::from(margin), i64::from(spacing));
        let count = |side: u32, cell: u32| {
            let (step, span) = (i64::from(cell) + spacing, i64::from(side) - margin + spacing);
            // Some sheets have no margin on the right or at the bottom.
            (if (span - margin) % step == 0 { span - margin } else { span }).max(0) / step
        };
        let (columns, rows) = (count(image_size.0, w), count(image_size.1, h));
        if columns == 0 || rows == 0 {
            let inside = if margin > 0 { format!(" inside a margin of {margin}") } else { String::new() };
            bail!("no {w}x{h} cell fits the {}x{} image{inside}", image_size.0, image_size.1);
        }
        check_count(columns.saturating_mul(rows) as usize)?;
        let start = |place: i64, cell: u32| (margin + place * (i64::from(cell) + spacing)) as i32;
        let cell = |at: i64| Cell::of_region(Area::new(start(at % columns, w), start(at / columns, h), w, h));
        Ok(Self { cells: (0..columns * rows).map(cell).collect(), tags: Vec::new() })
    }

    pub fn regions(image_size: (u32, u32), regions: &[Area]) -> Result<Self> {
        check_count(regions.len())?;
        for (number, &region) in (1..).zip(regions) {
            check_region(region, image_size).map_err(|fault| anyhow!("cell {number}: {fault}"))?;
        }
        Ok(Self { cells: regions.iter().copied().map(Cell::of_region).collect(), tags: Vec::new() })
    }

    /// The tag of this name, or else cells counted from 1, as in "1-4, 7" or "4-1".
    pub fn select(&self, cells: &str) -> Result<Tag> {
        let named = |name: &str| self.tags.iter().find(|tag| tag.name == name);
        if let Some(tag) = named(cells).or_else(|| named(cells.trim())) {
            return Ok(tag.clone());
        }
        if cells.chars().any(char::is_alphabetic) {
            ensure!(!self.tags.is_empty(), "unknown tag '{}': the sheet has no tags", excerpt(cells));
            return Err(unknown("tag", cells, self.tags.iter().map(|tag| &tag.name)));
        }
        let malformed =
            || anyhow!("cannot read the cells '{}': write them like \"1-4,7\", or name a tag", excerpt(cells));
        let cell = |number: &str| {
            let (number, count) = (number.trim(), self.cells.len());
            ensure!(!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()), malformed());
            let found = number.parse().ok().filter(|number| (1..=count).contains(number));
            found.ok_or_else(|| anyhow!("there is no cell {}: the sheet has cells 1 to {count}", excerpt(number)))
        };
        let mut chosen = Vec::new();
        for part in cells.split(',').filter(|part| !part.trim().is_empty()) {
            let (first, last) = part.split_once(['-', '\u{2013}']).unwrap_or((part, part));
            let (first, last): (usize, usize) = (cell(first)? - 1, cell(last)? - 1);
            chosen
                .extend((0..=first.abs_diff(last)).map(|step| if first <= last { first + step } else { first - step }));
            ensure!(chosen.len() <= MAX_CELLS, "'{}' is more than the limit of {MAX_CELLS} cells", excerpt(cells));
        }
        ensure!(!chosen.is_empty(), malformed());
        Ok(Tag::new(cells, chosen))
    }
}

pub fn check_count(cells: usize) -> Result<()> {
    ensure!((1..=MAX_CELLS).contains(&cells), "a sheet has 1 to {MAX_CELLS} cells, not {cells}");
    Ok(())
}

/// `cells` is the number that a file's tags list together.
pub fn check_tagged(cells: usize) -> Result<()> {
    ensure!(cells <= MAX_TAGGED_CELLS, "its tags list more than the limit of {MAX_TAGGED_CELLS} cells in all");
    Ok(())
}
