use anyhow::Result;

use crate::pixels::image::{Storage, check_region};
use crate::pixels::kernels::look_up;
use crate::pixels::palette::table_of;
use crate::pixels::{Area, Image};

/// One picture of a sheet.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub page: usize,
    /// Untrimmed and upright.
    pub size: (u32, u32),
    /// The point that the picture is placed by, as a fraction of `size`.
    pub pivot: Option<(f64, f64)>,
    pub seconds: Option<f64>,
    /// What the page holds of it.
    pub(super) packed: Area,
    /// Whether it was packed a quarter turn clockwise.
    pub(super) rotated: bool,
    /// How much was trimmed from its left and its top.
    pub(super) trimmed: (u32, u32),
}

impl Cell {
    /// The cell that is all of a page.
    pub fn whole(page: usize, area: Area, seconds: Option<f64>) -> Self {
        Self { page, seconds, ..Self::of_region(area) }
    }

    /// The cell that is a region of a page, whose image is given.
    pub fn on_page(page: usize, region: Area, image: &Image) -> Result<Self> {
        check_region(region, (image.width(), image.height()))?;
        Ok(Self { page, ..Self::of_region(region) })
    }

    /// Whether it is all of a page of this area, just as that is.
    pub fn is_whole(&self, page: Area) -> bool {
        self.packed == page && !self.rotated && self.size == (page.width(), page.height())
    }

    pub(super) fn of_region(packed: Area) -> Self {
        let size = (packed.width(), packed.height());
        Self { page: 0, size, pivot: None, seconds: None, packed, rotated: false, trimmed: (0, 0) }
    }

    /// The picture, untrimmed and upright, from the page that the layout was made for. That of an indexed page is
    /// indexed, unless it was trimmed: the palette may have no transparent entry to put back.
    pub fn cut(&self, page: &Image) -> Image {
        let packed = page.part(self.packed);
        let upright = if self.rotated { turned_back(packed) } else { packed };
        if (upright.width(), upright.height()) == self.size {
            return upright;
        }
        let stride = self.size.0 as usize;
        let mut pixels = vec![0; stride * self.size.1 as usize];
        let rows = pixels.chunks_exact_mut(stride).skip(self.trimmed.1 as usize).zip(upright.spans(upright.area()));
        let table = table_of(upright.palette().unwrap_or_default());
        for (row, span) in rows {
            let row = &mut row[self.trimmed.0 as usize..][..span.len()];
            match &upright.storage {
                Storage::Rgba(colors) => row.copy_from_slice(&colors[span]),
                Storage::Indexed { indices, .. } => look_up(row, &indices[span], &table),
            }
        }
        Image::from_storage(self.size.0, self.size.1, Storage::Rgba(pixels))
    }
}

/// A quarter turn anticlockwise: the columns, from the right, become the rows.
fn turned_back(image: Image) -> Image {
    fn turn<T: Copy>(pixels: &[T], width: u32) -> Vec<T> {
        (0..width as usize).rev().flat_map(|x| pixels.iter().skip(x).step_by(width as usize).copied()).collect()
    }
    let (width, height) = (image.width(), image.height());
    let storage = match image.storage {
        Storage::Rgba(pixels) => Storage::Rgba(turn(&pixels, width)),
        Storage::Indexed { indices, palette } => Storage::Indexed { indices: turn(&indices, width), palette },
    };
    Image::from_storage(height, width, storage)
}
