use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Budget, Charge, Picture, Uses};
use crate::pixels::{Image, SheetLayout, Texture};

/// A cell's texture, with the revision of its page that it was cut from.
type Cut = (u64, Arc<Texture>);

/// Cells on one or more pictures. Each is drawn from a texture of its own, so that no neighbour can bleed in.
#[derive(Debug)]
pub struct Sheet {
    pub layout: SheetLayout,
    pages: Vec<Rc<Picture>>,
    textures: RefCell<Vec<Option<Cut>>>,
    _charge: Charge,
}

impl Sheet {
    pub fn new(pages: Vec<Rc<Picture>>, layout: SheetLayout, budget: &Budget) -> Result<Rc<Self>> {
        let cut_bytes = layout.cells.iter().map(|cell| 200 + 4 * cell.size.0 as usize * cell.size.1 as usize).sum();
        let (_charge, textures) = (budget.charge(cut_bytes)?, RefCell::new(vec![None; layout.cells.len()]));
        Ok(Rc::new(Self { layout, pages, textures, _charge }))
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

    /// A cell, untrimmed and upright.
    pub fn image(&self, index: usize) -> Image {
        let cell = &self.layout.cells[index];
        cell.cut(&self.pages[cell.page].image())
    }

    pub fn texture(&self, index: usize, uses: &mut Uses) -> Arc<Texture> {
        let page = &self.pages[self.layout.cells[index].page];
        *uses |= page.channel;
        let slot = &mut self.textures.borrow_mut()[index];
        slot.take_if(|(revision, _)| *revision != page.revision());
        let cut = || {
            let image = self.image(index);
            (page.revision(), Arc::new(Texture::new(image.to_surface(image.area()))))
        };
        slot.get_or_insert_with(cut).1.clone()
    }
}
