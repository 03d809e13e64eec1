//! The newest frame, on its way from a runner's thread to the window's.

use crate::input::CursorShape;
use crate::pixels::{Area, Surface};

/// Past this many regions that the window has yet to show, it shows the whole frame.
const MOST_REGIONS: usize = 1024;

#[derive(Default)]
pub struct LatestFrame {
    pub surface: Surface,
    pub number: u64,
    pub cursor: CursorShape,
    /// What has changed since the window last looked.
    pub regions: Vec<Area>,
}

impl LatestFrame {
    /// Copies the `regions` that have changed from the frame that was `drawn`.
    pub fn update(&mut self, drawn: &Surface, regions: &[Area], number: u64) {
        self.number = number;
        if drawn.area() != self.surface.area() || self.regions.len() + regions.len() > MOST_REGIONS {
            self.surface.clone_from(drawn);
            self.regions = vec![drawn.area()];
            return;
        }
        for region in regions {
            let columns = region.x0 as usize..region.x1 as usize;
            for y in region.y0 as u32..region.y1 as u32 {
                self.surface.row_mut(y)[columns.clone()].copy_from_slice(&drawn.row(y)[columns.clone()]);
            }
            self.regions.retain(|earlier| earlier.intersect(*region) != *earlier);
            self.regions.push(*region);
        }
    }
}
