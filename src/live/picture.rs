//! The newest frame, on its way from a player's thread to the window's.

use crate::pixels::{Area, Surface};

/// Past this many regions that the window has yet to show, it shows the whole frame.
const MOST_REGIONS: usize = 1024;

#[derive(Default)]
pub struct Picture {
    pub surface: Surface,
    pub frame: u64,
    /// What has changed since the window last looked.
    pub regions: Vec<Area>,
}

impl Picture {
    pub fn update(&mut self, source: &Surface, regions: &[Area], frame: u64) {
        self.frame = frame;
        if source.area() != self.surface.area() || self.regions.len() + regions.len() > MOST_REGIONS {
            self.surface.clone_from(source);
            self.regions = vec![source.area()];
            return;
        }
        for region in regions {
            let columns = region.x0 as usize..region.x1 as usize;
            for y in region.y0 as u32..region.y1 as u32 {
                self.surface.row_mut(y)[columns.clone()].copy_from_slice(&source.row(y)[columns.clone()]);
            }
            self.regions.retain(|earlier| earlier.intersect(*region) != *earlier);
            self.regions.push(*region);
        }
    }
}
