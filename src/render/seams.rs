//! Finds the tiles that share an edge, so that no seam shows between them.
//!
//! Two antialiased tiles that each cover half of a pixel would leave a quarter of the background showing, since laying
//! one over the other takes their shares for independent. So the earlier tile is told how opaque the later ones are
//! along each of its sides, and covers that much more: see [`share_beside`]. A tile is a filtered picture or an upright
//! rectangle, and two share an edge if they share both its ends.
//!
//! That changes only pixels within the later tile's bounds, so a pixel still depends on the items that touch it alone.

use std::ops::Range;

use kurbo::{Affine, Point, Rect, Size};
use rustc_hash::FxHashMap;

use super::op::{Op, is_upright};
use super::part;
use super::plan::{Regions, Setting};
use crate::display::{Draw, Item, Sprites, Textures, touched};
use crate::pixels::texture::Rim;
use crate::pixels::{Blend, mul255};

/// Corners that are no more pixels apart than this are the same. It is too little for coverage to show.
const TOLERANCE: f64 = 1.0 / 1024.0;
/// Edges are filed by their middles, in squares of which this many go to a pixel's side.
const CELLS: f64 = 16.0;
/// How many edges with nearly the same middle are compared, which keeps a heap of tiles from taking quadratic time.
const MOST_COMPARED: usize = 32;

/// The alpha of what is drawn later against a tile's top, right, bottom and left side.
pub type Neighbours = [u8; 4];

/// How much of a pixel to paint for a tile to end up with its true share, once its neighbours are laid over it.
///
/// `covered` is the tile's share of the pixel's width and height, and `taken` the shares that lie in later tiles, times
/// their alpha. `kernels::pictures` has the same for vectors.
pub fn share_beside(covered: [f32; 2], taken: [f32; 2]) -> f32 {
    let corner = (taken[0] * (1.0 - covered[1])).min(taken[1] * (1.0 - covered[0]));
    let hidden = taken[0] * covered[1] + taken[1] * covered[0] + corner;
    (covered[0] * covered[1] / (1.0 - hidden).max(1e-6)).min(1.0)
}

/// A tile, in drawing order: the number of its leaf, and its index if that is a batch.
pub type TileId = (usize, usize);

/// The tiles that have later ones against them.
#[derive(Default)]
pub struct Seams {
    /// The last first.
    tiles: Vec<(TileId, Neighbours)>,
    /// Whether a leaf before the range that was asked for has a neighbour within it.
    pub reach_back: bool,
}

impl Seams {
    pub fn find(
        items: &[Item],
        leaves: Range<usize>,
        regions: Regions<'_>,
        textures: &Textures,
        setting: Setting<'_>,
    ) -> Self {
        let mut search = Search { leaves, regions, textures, setting, edges: Edges::default(), seams: Self::default() };
        search.walk(items, items.iter().map(Item::leaf_count).sum());
        search.seams
    }

    /// Tiles have to be asked for in drawing order.
    #[inline]
    pub fn take(&mut self, tile: TileId) -> Option<Neighbours> {
        while self.tiles.pop_if(|next| next.0 < tile).is_some() {}
        self.tiles.pop_if(|next| next.0 == tile).map(|(_, neighbours)| neighbours)
    }
}

struct Tile<'a> {
    id: TileId,
    size: Size,
    placement: Affine,
    rim: &'a Rim,
    alpha: u8,
}

struct Search<'a> {
    leaves: Range<usize>,
    regions: Regions<'a>,
    textures: &'a Textures,
    setting: Setting<'a>,
    /// Those of the tiles that have been visited, which are drawn later.
    edges: Edges,
    seams: Seams,
}

impl Search<'_> {
    /// Visits the items from the last, whose leaves end at the number `end`.
    fn walk(&mut self, items: &[Item], mut end: usize) {
        for item in items.iter().rev() {
            if end <= self.leaves.start && self.edges.all.is_empty() {
                return;
            }
            let first = end - item.leaf_count();
            if item.has_tiles()
                && first < self.leaves.end
                && item.blend == Blend::Over
                && self.regions.overlap(item.bounds)
            {
                match item.gathered() {
                    Some(members) => self.walk(members, end),
                    None => self.leaf(item, first),
                }
            }
            end = first;
        }
    }

    fn leaf(&mut self, item: &Item, leaf: usize) {
        let (id, placement) = ((leaf, 0), item.transform);
        match &item.draw {
            Draw::Rect { size, color } if is_upright(placement) => {
                let rect = placement.transform_rect_bbox(size.to_rect());
                let placement = Affine::translate(rect.origin().to_vec2());
                self.tile(Tile {
                    id,
                    size: rect.size(),
                    placement,
                    rim: &Rim::SOLID,
                    alpha: mul255(color.a, item.opacity),
                });
            }
            Draw::Image { source, tint, smooth }
                if self.setting.smooths(*smooth, placement)
                    && !part::is_drawn_in_part(source, placement, self.setting) =>
            {
                if let Some(rim) = self.textures.get(source).and_then(|texture| texture.rim()) {
                    self.tile(Tile { id, size: source.size(), placement, rim, alpha: mul255(tint.a, item.opacity) });
                }
            }
            Draw::Sprites(batch) if batch.smooth || self.setting.is_reduced => self.sprites(batch, item, leaf),
            _ => {}
        }
    }

    fn sprites(&mut self, batch: &Sprites, item: &Item, leaf: usize) {
        if batch.cells.iter().all(|(texture, _)| texture.rim().is_none()) {
            return;
        }
        for (index, sprite) in batch.sprites.iter().enumerate().rev() {
            let (texture, placement) = batch.placed(sprite);
            let (size, placement) = (texture.size(), item.transform * placement);
            let is_blit = placement.as_coeffs()[..4] == [1.0, 0.0, 0.0, 1.0]
                && Op::on_grid(texture, placement.translation(), true).is_some();
            if let Some(rim) = texture.rim()
                && !is_blit
                && self.setting.smooths(batch.smooth, placement)
                && self.regions.overlap(touched(placement.transform_rect_bbox(size.to_rect()), 1.0))
            {
                self.tile(Tile { id: (leaf, index), size, placement, rim, alpha: mul255(sprite.tint.a, item.opacity) });
            }
        }
    }

    fn tile(&mut self, tile: Tile<'_>) {
        let [a, b, c, d, ..] = tile.placement.as_coeffs();
        // At a corner of under 45 degrees, antialiasing reaches past a neighbour's bounds.
        if tile.alpha == 0 || (a * c + b * d).abs() >= tile.placement.determinant().abs() {
            return;
        }
        let Rect { x1, y1, .. } = tile.size.to_rect();
        let corners = [(0.0, 0.0), (x1, 0.0), (x1, y1), (0.0, y1)].map(|corner| tile.placement * Point::from(corner));
        let mut neighbours = Neighbours::default();
        for side in 0..4 {
            let mut edge = Edge {
                ends: [corners[side], corners[(side + 1) % 4]],
                alphas: tile.rim.0[side].map(|alpha| mul255(alpha, tile.alpha)),
                is_upright: is_upright(tile.placement),
                is_in_range: tile.id.0 >= self.leaves.start,
            };
            if edge.is_on_grid() {
                continue;
            }
            if tile.placement.determinant() < 0.0 {
                edge.ends.reverse();
                edge.alphas.reverse();
            }
            let mut later = [0; Rim::SAMPLES];
            self.edges.add(edge, |other| {
                self.seams.reach_back |= other.is_in_range && !edge.is_in_range;
                for (later, &alpha) in later.iter_mut().zip(other.alphas.iter().rev()) {
                    *later += mul255(alpha, 255 - *later);
                }
            });
            neighbours[side] = weighted_mean(later, edge.alphas);
        }
        if neighbours != Neighbours::default() {
            self.seams.tiles.push((tile.id, neighbours));
        }
    }
}

fn weighted_mean(values: [u8; Rim::SAMPLES], weights: [u8; Rim::SAMPLES]) -> u8 {
    if values == [0; Rim::SAMPLES] {
        return 0;
    }
    let sum: u32 = values.iter().zip(weights).map(|(&value, weight)| u32::from(value) * u32::from(weight)).sum();
    sum.checked_div(weights.iter().map(|&weight| u32::from(weight)).sum()).unwrap_or(0) as u8
}

/// A side of a tile, running clockwise around it on the target.
#[derive(Clone, Copy)]
struct Edge {
    ends: [Point; 2],
    alphas: [u8; Rim::SAMPLES],
    is_upright: bool,
    /// Whether its leaf is among those that were asked for.
    is_in_range: bool,
}

impl Edge {
    /// Whether it runs between pixels, and so cuts none.
    fn is_on_grid(&self) -> bool {
        let [from, to] = self.ends;
        let is_whole =
            |at: f64| (at.abs() + 2.0 * TOLERANCE) - ((at.abs() + 2.0 * TOLERANCE) as u64 as f64) <= 4.0 * TOLERANCE;
        from.x == to.x && is_whole(from.x) || from.y == to.y && is_whole(from.y)
    }

    /// Whether the other is the same edge, of a tile on its other side.
    fn faces(&self, other: &Self) -> bool {
        let meet = |a: Point, b: Point| (a.x - b.x).abs() <= TOLERANCE && (a.y - b.y).abs() <= TOLERANCE;
        meet(self.ends[0], other.ends[1]) && meet(self.ends[1], other.ends[0]) && self.is_upright == other.is_upright
    }
}

#[derive(Default)]
struct Edges {
    /// Each with the index of the one before it in its cell.
    all: Vec<(Edge, Option<u32>)>,
    last_in_cell: FxHashMap<[i32; 2], u32>,
}

impl Edges {
    /// Files an edge, and calls `visit` with each earlier entry that faces it.
    fn add(&mut self, edge: Edge, mut visit: impl FnMut(&Edge)) {
        // Cells are offset so that round coordinates lie well within them.
        let cell_of = |at: Point| [at.x, at.y].map(|at| (at * CELLS + (1u64 << 34) as f64 + 0.37) as u64 as i32);
        let middle = edge.ends[0].midpoint(edge.ends[1]);
        let own = cell_of(middle);
        let before = self.last_in_cell.insert(own, self.all.len() as u32);
        let [low, high] = [-TOLERANCE, TOLERANCE].map(|by| cell_of(middle + (by, by)));
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                let last = if [x, y] == own { before } else { self.last_in_cell.get(&[x, y]).copied() };
                let indices = std::iter::successors(last, |&index| self.all[index as usize].1).take(MOST_COMPARED);
                indices.map(|index| &self.all[index as usize].0).filter(|other| edge.faces(other)).for_each(&mut visit);
            }
        }
        self.all.push((edge, before));
    }
}
