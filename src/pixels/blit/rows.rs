//! The source and the coverage of a blit, one destination row at a time.

use super::placement::Placement;
use crate::pixels::image::Storage;
use crate::pixels::kernels::{Kernels, Recolor, Tap, look_up};
use crate::pixels::palette::table_of;
use crate::pixels::{Area, Image};

/// An image's straight pixels, recoloured and then scaled, for the visible part of the destination.
pub struct Rows<'a> {
    reader: Reader<'a>,
    placement: &'a Placement,
    scaling: Scaling,
    scaled: Vec<u32>,
}

enum Scaling {
    None,
    Nearest { columns: Vec<u32>, shown_row: Option<i32> },
    Smooth { taps: Vec<Tap>, sums: Vec<[f32; 4]> },
}

impl<'a> Rows<'a> {
    pub fn new(image: &'a Image, placement: &'a Placement, visible: Area, smooth: bool, recolor: Recolor) -> Self {
        let needed = placement.needed_for(visible);
        let (left, columns) = (needed.x0 as u32, visible.x0..visible.x1);
        let scaling = if !placement.is_scaled() {
            Scaling::None
        } else if smooth {
            let most = columns.clone().map(|x| placement.across.taps(x).len()).max().unwrap_or(1);
            let padded = |x| {
                let taps = placement.across.taps(x).map(|tap| Tap { at: tap.at - left, ..tap });
                taps.chain(std::iter::repeat(Tap { at: 0, weight: 0.0 })).take(most)
            };
            Scaling::Smooth { taps: columns.flat_map(padded).collect(), sums: vec![[0.0; 4]; needed.width() as usize] }
        } else {
            let columns = columns.map(|x| placement.across.nearest(x) as u32 - left).collect();
            Scaling::Nearest { columns, shown_row: None }
        };
        let scaled = vec![0; if placement.is_scaled() { visible.width() as usize } else { 0 }];
        Self { reader: Reader::new(image, needed, recolor), placement, scaling, scaled }
    }

    /// The pixel that each index of an indexed image gives. Empty for an RGBA image.
    pub fn entries(&mut self) -> &mut [u32] {
        let count = self.reader.image.palette().map_or(0, <[_]>::len);
        self.reader.table.as_mut().map_or(&mut [], |table| &mut table[..count])
    }

    pub fn row(&mut self, y: i32) -> &[u32] {
        let down = &self.placement.down;
        match &mut self.scaling {
            Scaling::None => return self.reader.row(down.nearest(y) as u32),
            Scaling::Nearest { columns, shown_row } => {
                let wanted = down.nearest(y);
                if shown_row.replace(wanted) != Some(wanted) {
                    let row = self.reader.row(wanted as u32);
                    self.scaled.iter_mut().zip(columns).for_each(|(pixel, x)| *pixel = row[*x as usize]);
                }
            }
            Scaling::Smooth { taps, sums } => {
                sums.fill([0.0; 4]);
                down.taps(y).for_each(|tap| Kernels::best().accumulate(sums, self.reader.row(tap.at), tap.weight));
                Kernels::best().resolve(&mut self.scaled, sums, taps);
            }
        }
        &self.scaled
    }
}

/// Recoloured rows of some columns of an image.
struct Reader<'a> {
    image: &'a Image,
    needed: Area,
    recolor: Recolor,
    table: Option<Box<[u32; 256]>>,
    row: Vec<u32>,
}

impl<'a> Reader<'a> {
    fn new(image: &'a Image, needed: Area, recolor: Recolor) -> Self {
        let table = image.palette().map(|palette| {
            let mut table = Box::new([0; 256]);
            Kernels::best().recolor(&mut table[..palette.len()], &table_of(palette), recolor);
            table
        });
        let borrows_rows = table.is_none() && recolor == Recolor::NONE;
        Self { image, needed, recolor, table, row: vec![0; if borrows_rows { 0 } else { needed.width() as usize }] }
    }

    #[inline]
    fn row(&mut self, y: u32) -> &[u32] {
        let start = y as usize * self.image.width() as usize + self.needed.x0 as usize;
        let span = start..start + self.needed.width() as usize;
        match (&self.image.storage, &self.table) {
            (Storage::Rgba(pixels), _) if self.row.is_empty() => return &pixels[span],
            (Storage::Rgba(pixels), _) => Kernels::best().recolor(&mut self.row, &pixels[span], self.recolor),
            (Storage::Indexed { indices, .. }, table) => {
                table.iter().for_each(|table| look_up(&mut self.row, &indices[span.clone()], table));
            }
        }
        &self.row
    }
}

/// How much of each destination pixel is drawn on: the product of some masks' alphas and a clip's coverage.
pub struct Cover<'a> {
    masks: Vec<Rows<'a>>,
    clip: Option<(Area, &'a [u8])>,
    visible: Area,
    product: Vec<u32>,
    spare: Vec<u32>,
}

impl<'a> Cover<'a> {
    /// `None` if every visible pixel is wholly covered.
    pub fn new(masks: Vec<Rows<'a>>, clip: Option<(Area, &'a [u8])>, visible: Area) -> Option<Self> {
        let row = || vec![0; visible.width() as usize];
        (!masks.is_empty() || clip.is_some()).then(|| Self { masks, clip, visible, product: row(), spare: row() })
    }

    /// Pixels of which only the alpha counts.
    pub fn row(&mut self, y: i32) -> &[u32] {
        let (kernels, only_one) = (Kernels::best(), self.masks.len() == 1);
        let mut masks = self.masks.iter_mut();
        if let Some((area, alpha)) = self.clip {
            let start = (y - area.y0) as usize * area.width() as usize + (self.visible.x0 - area.x0) as usize;
            kernels.widen_alpha(&mut self.product, &alpha[start..]);
        } else if let Some(first) = masks.next() {
            if only_one {
                return first.row(y);
            }
            self.product.copy_from_slice(first.row(y));
        }
        for mask in masks {
            kernels.fade(&mut self.spare, &self.product, mask.row(y));
            std::mem::swap(&mut self.spare, &mut self.product);
        }
        &self.product
    }
}
