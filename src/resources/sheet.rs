//! Sprite sheets, and the runs of their cells that sprites play.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::deferred::charged_texture;
use super::{Deferred, Picture, Uses};
use crate::budget::{Budget, Charge, Charged};
use crate::pixels::{Image, SheetLayout, Tag, Texture};

/// How long a cell shows if neither its file nor its sprite says.
const DEFAULT_SECONDS: f64 = 1.0 / 12.0;

/// A cell's texture, with the revision of its page that it was cut from.
type Cut = (u64, Arc<Texture>);

/// Cells on one or more pictures. Each is drawn from a texture of its own, so that no neighbour can bleed in.
#[derive(Debug)]
pub struct Sheet {
    pub layout: SheetLayout,
    pages: Vec<Rc<Picture>>,
    textures: RefCell<Vec<Option<Cut>>>,
    /// By the text that chose them, so that sprites share them.
    runs: RefCell<FxHashMap<Option<String>, Weak<Charged<Run>>>>,
    pub budget: Budget,
    _charge: Charge,
}

/// Cells to play one after another.
#[derive(Debug)]
pub struct Run {
    pub tag: Tag,
    /// When each ends, at the sheet's own pace.
    pub ends: Vec<f64>,
}

impl Run {
    /// When each cell ends, from how long each shows.
    pub fn ends(seconds: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut total = 0.0;
        let end = |seconds: f64| {
            total += seconds.max(0.0);
            total
        };
        seconds.map(end).collect()
    }
}

impl Sheet {
    pub fn new(pages: Vec<Rc<Picture>>, layout: SheetLayout, budget: &Budget) -> Result<Rc<Self>> {
        let tag_bytes: usize = layout.tags.iter().map(|tag| size_of::<Tag>() + size_of_val(&tag.cells[..])).sum();
        let cell_bytes = size_of_val(&layout.cells[..]) + layout.cells.len() * size_of::<Option<Cut>>();
        Ok(Rc::new(Self {
            _charge: budget.charge(size_of::<Self>() + tag_bytes + cell_bytes)?,
            textures: RefCell::new(vec![None; layout.cells.len()]),
            runs: RefCell::default(),
            budget: budget.clone(),
            layout,
            pages,
        }))
    }

    /// The index of the cell that a script calls `number`.
    pub fn index(&self, number: f64) -> Result<usize> {
        let count = self.layout.cells.len();
        ensure!(
            (1.0..count as f64 + 1.0).contains(&number),
            "there is no cell {number}: the sheet has cells 1 to {count}"
        );
        Ok(number as usize - 1)
    }

    /// The cells that a tag's name or a list of ranges chooses; with `None`, all of them.
    pub fn run(&self, cells: Option<&str>) -> Result<Rc<Charged<Run>>> {
        let key = cells.map(String::from);
        let runs = &mut *self.runs.borrow_mut();
        if let Some(run) = runs.get(&key).and_then(Weak::upgrade) {
            return Ok(run);
        }
        let all = || Ok(Tag::new("", (0..self.layout.cells.len()).collect()));
        let run = self.run_of(cells.map_or_else(all, |cells| self.layout.select(cells))?)?;
        if runs.len() == runs.capacity() {
            runs.retain(|_, run| run.strong_count() > 0);
        }
        runs.insert(key, Rc::downgrade(&run));
        Ok(run)
    }

    pub fn run_of(&self, tag: Tag) -> Result<Rc<Charged<Run>>> {
        let bytes = size_of::<Run>() + 2 * tag.name.len() + tag.cells.len() * size_of::<(usize, f64)>();
        let charge = self.budget.charge(bytes)?;
        let ends = Run::ends(tag.cells.iter().map(|&cell| self.layout.cells[cell].seconds.unwrap_or(DEFAULT_SECONDS)));
        Ok(Rc::new(Charged::new(Run { tag, ends }, charge)))
    }

    pub fn page(&self, index: usize) -> &Picture {
        &self.pages[self.layout.cells[index].page]
    }

    /// A cell, untrimmed and upright, which the caller has to charge for.
    pub fn load_image(&self, index: usize) -> Result<Image> {
        let (cell, page) = (&self.layout.cells[index], self.page(index).load_image()?);
        let copies = if cell.is_whole(page.area()) { 1 } else { 2 };
        self.budget.admit(copies * 4 * cell.size.0 as usize * cell.size.1 as usize)?;
        Ok(cell.cut(&page))
    }

    pub fn load_texture(&self, index: usize, uses: &mut Uses) -> Result<Arc<Texture>> {
        let (cell, page) = (&self.layout.cells[index], self.page(index));
        *uses |= page.channel;
        if cell.is_whole(page.area()) {
            return page.load_texture();
        }
        let slot = &mut self.textures.borrow_mut()[index];
        if let Some((_, texture)) = slot.as_ref().filter(|(revision, _)| *revision == page.revision()) {
            return Ok(texture.clone());
        }
        *slot = None;
        let texture = charged_texture(&self.budget, cell.size, || Ok(self.load_image(index)?.into_surface()))?;
        Ok(slot.insert((page.revision(), Arc::new(texture))).1.clone())
    }

    /// What [`Self::load_texture`] gives, for a cell that is all of a large file: not decoded until it is drawn.
    pub fn deferred(&self, index: usize, uses: &mut Uses) -> Option<Arc<Deferred>> {
        let page = self.page(index);
        *uses |= page.channel;
        page.deferred(page.area()).filter(|_| self.layout.cells[index].is_whole(page.area()))
    }
}
