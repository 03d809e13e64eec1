//! A pattern as copies of its tile under a mask, so that it stays sharp at any scale.
//!
//! Clipping each tile by itself would take a picture for each. Instead the tiles are dealt into a few layers, like the
//! squares of a chessboard, far enough apart that none spills into another of its layer; then one mask clips a whole
//! layer. The layers are added together, so that the half-covered pixels where two tiles meet come out whole.

use anyhow::Result;
use kurbo::{Affine, BezPath, Rect, Shape, Vec2};

use super::convert::{Converter, affine, gather, isolated, masked, rect, weight};
use crate::display::{Draw, Item, Mask, Outline, Paint, Shared, Trace};
use crate::pixels::{Blend, Color};

const MAX_TILES: f64 = 20_000.0;
const MAX_LAYERS: usize = 1024;

impl Converter<'_> {
    /// Fills `shape`, which lies within `reach` in its own space. `None` if nothing is drawn.
    pub fn tiled(&mut self, pattern: &usvg::Pattern, shape: Item, reach: Rect) -> Result<Option<Item>> {
        let tile = rect(pattern.rect());
        let placement = affine(pattern.transform()).pre_translate(tile.origin().to_vec2());
        let (size, transform) = (tile.size(), shape.transform * placement);
        let cover = placement.inverse().transform_rect_bbox(reach);
        let Some(ink) = pattern.root().layer_bounding_box().map(rect).filter(|_| cover.is_finite()) else {
            return Ok(None);
        };
        let first = Vec2::new((cover.x0 / size.width).floor(), (cover.y0 / size.height).floor());
        let counts = [(cover.x1 / size.width).ceil() - first.x, (cover.y1 / size.height).ceil() - first.y];
        // How many tiles' widths and heights the content reaches past its own tile.
        let spill =
            [(-ink.x0).max(ink.x1 - size.width) / size.width, (-ink.y0).max(ink.y1 - size.height) / size.height];
        let spills = spill.iter().any(|&spill| spill > 1e-4);
        let strides = [0, 1].map(|axis| {
            let apart = if spill[axis] < -1e-4 { 1.0 } else { spill[axis].ceil().max(1.0) + 1.0 };
            apart.min(counts[axis]).max(1.0) as usize
        });
        if counts[0].max(1.0) * counts[1].max(1.0) > MAX_TILES || strides[0] * strides[1] > MAX_LAYERS {
            self.notes.add(format!("the pattern '#{}' (its tiles are too small for what it fills)", pattern.id()));
            return Ok(None);
        }
        let [columns, rows] = counts.map(|count| count as usize);
        let content = self.group(pattern.root(), Affine::IDENTITY)?;
        self.count(weight(&content) * columns * rows)?;

        let layers = grid(0..strides[0], 0..strides[1]).map(|(column, row)| {
            let places = grid((column..columns).step_by(strides[0]), (row..rows).step_by(strides[1]));
            let corner = |(x, y)| Vec2::new((first.x + x as f64) * size.width, (first.y + y as f64) * size.height);
            let corners: Vec<Vec2> = places.map(corner).collect();
            let tiles = corners.iter().map(|&corner| content.transformed(transform.pre_translate(corner))).collect();
            let mut layer = gather(tiles, transform, None);
            if spills {
                let windows: BezPath =
                    corners.iter().flat_map(|&corner| (size.to_rect() + corner).path_elements(0.0)).collect();
                let outline = Shared::new(Outline::new(Shared::new(windows), Trace::NonZero));
                let draw = Draw::Path { outline, paint: Paint::Solid(Color::BLACK), antialias: true };
                layer = masked(layer, vec![Mask::alpha(Item::new(0, transform, draw))]);
            }
            if strides == [1, 1] { layer } else { Item { blend: Blend::Add, ..isolated(vec![layer], transform) } }
        });
        Ok(Some(masked(gather(layers.collect(), transform, None), vec![Mask::alpha(shape)])))
    }
}

fn grid(
    columns: impl Iterator<Item = usize> + Clone,
    rows: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, usize)> {
    rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
}
