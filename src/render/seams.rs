//! Finds the tiles that share an edge, so that no seam shows between them.
//!
//! Two antialiased tiles that each cover half of a pixel would leave a quarter of the background showing, since laying
//! one over the other takes their shares for independent. So the earlier tile is told how opaque the later ones are
//! along each of its sides, and covers that much more: see [`share_beside`]. A tile is a filtered picture or an upright
//! rectangle, and two share an edge if they share both its ends.
//!
//! That changes only pixels within the later tile's bounds, so a pixel still depends on the items that touch it alone.

use std::hash::BuildHasher;
use std::ops::Range;

use kurbo::{Affine, Point, Size, Vec2};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::op::is_upright;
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
const OPAQUE: [u8; Rim::SAMPLES] = [255; Rim::SAMPLES];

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
        let mut search = Search { leaves: leaves.clone(), regions, textures, setting, tiles: Vec::new() };
        search.walk(items, items.iter().map(Item::leaf_count).sum());
        let mut seams = Self::default();
        if search.tiles.len() > 1 {
            let shared = sides_that_may_be_shared(&search.tiles);
            let mut edges = Edges::with_capacity(shared.as_flattened().iter().filter(|&&is_shared| is_shared).count());
            for (tile, shared) in search.tiles.iter().zip(shared).filter(|(_, shared)| *shared != [false; 4]) {
                seams.add(tile, shared, tile.id.0 >= leaves.start, &mut edges);
            }
        }
        seams
    }

    /// `edges` has those of the tiles that are drawn later.
    fn add(&mut self, tile: &Tile<'_>, may_be_shared: [bool; 4], is_in_range: bool, edges: &mut Edges) {
        let mut neighbours = Neighbours::default();
        for (side, neighbour) in neighbours.iter_mut().enumerate() {
            if !may_be_shared[side] {
                continue;
            }
            let edge = tile.edge(side, is_in_range);
            if edge.is_on_grid() {
                continue;
            }
            let mut later = [0; Rim::SAMPLES];
            edges.add(edge, |other| {
                self.reach_back |= other.is_in_range && !is_in_range;
                if other.alphas == OPAQUE {
                    later = OPAQUE;
                    return;
                }
                for (later, &alpha) in later.iter_mut().zip(other.alphas.iter().rev()) {
                    *later += mul255(alpha, 255 - *later);
                }
            });
            *neighbour = weighted_mean(later, edge.alphas);
        }
        if neighbours != Neighbours::default() {
            self.tiles.push((tile.id, neighbours));
        }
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
    /// On the target, from the one at its own origin, and clockwise unless it is mirrored.
    corners: [Point; 4],
    rim: &'a Rim,
    alpha: u8,
    is_upright: bool,
    is_mirrored: bool,
}

impl Tile<'_> {
    #[inline]
    fn middle(&self, side: usize) -> Point {
        self.corners[side].midpoint(self.corners[(side + 1) % 4])
    }

    fn edge(&self, side: usize, is_in_range: bool) -> Edge {
        let mut ends = [self.corners[side], self.corners[(side + 1) % 4]];
        let mut alphas = self.rim.0[side];
        if self.alpha < 255 {
            alphas.iter_mut().for_each(|alpha| *alpha = mul255(*alpha, self.alpha));
        }
        if self.is_mirrored {
            ends.reverse();
            alphas.reverse();
        }
        Edge { ends, alphas, is_upright: self.is_upright, is_in_range }
    }
}

struct Search<'a> {
    leaves: Range<usize>,
    regions: Regions<'a>,
    textures: &'a Textures,
    setting: Setting<'a>,
    /// The last first.
    tiles: Vec<Tile<'a>>,
}

impl<'a> Search<'a> {
    /// Visits the items from the last, whose leaves end at the number `end`.
    fn walk(&mut self, items: &'a [Item], mut end: usize) {
        for item in items.iter().rev() {
            if end <= self.leaves.start && self.tiles.is_empty() {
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

    fn leaf(&mut self, item: &'a Item, leaf: usize) {
        let placement = item.transform;
        match &item.draw {
            Draw::Rect { size, color } if is_upright(placement) => {
                let rect = placement.transform_rect_bbox(size.to_rect());
                let placement = Affine::translate(rect.origin().to_vec2());
                self.add((leaf, 0), rect.size(), placement, &Rim::SOLID, mul255(color.a, item.opacity));
            }
            Draw::Image { source, tint, smooth }
                if self.setting.smooths(*smooth, placement)
                    && !part::is_drawn_in_part(source, placement, self.setting) =>
            {
                if let Some(rim) = self.textures.get(source).and_then(|texture| texture.rim()) {
                    self.add((leaf, 0), source.size(), placement, rim, mul255(tint.a, item.opacity));
                }
            }
            Draw::Sprites(batch) if batch.smooth || self.setting.is_reduced => self.sprites(batch, item, leaf),
            _ => {}
        }
    }

    fn sprites(&mut self, batch: &'a Sprites, item: &Item, leaf: usize) {
        if batch.cells.iter().all(|(texture, _)| texture.rim().is_none()) {
            return;
        }
        for (index, sprite) in batch.sprites.iter().enumerate().rev() {
            let (texture, placement) = batch.placed(sprite);
            let (size, placement) = (texture.size(), item.transform * placement);
            if let Some(rim) = texture.rim()
                && self.setting.smooths(batch.smooth, placement)
                && self.regions.overlap(touched(placement.transform_rect_bbox(size.to_rect()), 1.0))
            {
                self.add((leaf, index), size, placement, rim, mul255(sprite.tint.a, item.opacity));
            }
        }
    }

    #[inline]
    fn add(&mut self, id: TileId, size: Size, placement: Affine, rim: &'a Rim, alpha: u8) {
        let [a, b, c, d, x, y] = placement.as_coeffs();
        // At a corner of under 45 degrees, antialiasing reaches past a neighbour's bounds.
        if alpha == 0 || (a * c + b * d).abs() >= placement.determinant().abs() {
            return;
        }
        let (across, down) = (Vec2::new(a, b) * size.width, Vec2::new(c, d) * size.height);
        let first = Point::new(x, y);
        let corners = [first, first + across, first + across + down, first + down];
        let is_upright = is_upright(placement);
        if !(is_upright && is_whole(x) && is_whole(y) && is_whole(corners[2].x) && is_whole(corners[2].y)) {
            self.tiles.push(Tile { id, corners, rim, alpha, is_upright, is_mirrored: placement.determinant() < 0.0 });
        }
    }
}

/// Whether a coordinate lies between two pixels, as nearly as coverage can show.
#[inline]
fn is_whole(at: f64) -> bool {
    let past = at.abs() + 2.0 * TOLERANCE;
    past - past as i64 as f64 <= 4.0 * TOLERANCE
}

fn weighted_mean(values: [u8; Rim::SAMPLES], weights: [u8; Rim::SAMPLES]) -> u8 {
    if values == [0; Rim::SAMPLES] {
        return 0;
    }
    if values == OPAQUE && weights == OPAQUE {
        return 255;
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
        from.x == to.x && is_whole(from.x) || from.y == to.y && is_whole(from.y)
    }

    /// Whether the other is the same edge, of a tile on its other side.
    fn faces(&self, other: &Self) -> bool {
        let meet = |a: Point, b: Point| (a.x - b.x).abs() <= TOLERANCE && (a.y - b.y).abs() <= TOLERANCE;
        meet(self.ends[0], other.ends[1]) && meet(self.ends[1], other.ends[0]) && self.is_upright == other.is_upright
    }
}

/// The column and the row of a square that edges are filed in.
type Cell = (u64, u64);

#[inline]
fn cell_of(point: Point) -> Cell {
    // So large that the sum has 16 bits after its point, and a shift rounds it down, which spares a slow cast. It has a
    // fraction, for round coordinates to lie well within their cells.
    const OFFSET: f64 = (3u64 << 35) as f64 + 0.37;
    let along = |at: f64| (at * CELLS + OFFSET).to_bits() >> 16;
    (along(point.x), along(point.y))
}

/// Visits each cell that has a place within the tolerance of `point`: nearly always one.
#[inline]
fn for_cells_near(point: Point, mut visit: impl FnMut(Cell)) {
    let low = cell_of(point - Vec2::splat(TOLERANCE));
    let high = cell_of(point + Vec2::splat(TOLERANCE));
    visit(low);
    if high != low {
        visit(high);
    }
    if high.0 != low.0 && high.1 != low.1 {
        visit((low.0, high.1));
        visit((high.0, low.1));
    }
}

/// For each side of each tile, whether another edge may have its middle near that side's. Where tiles lie at random,
/// this spares nearly all edges the far slower filing.
fn sides_that_may_be_shared(tiles: &[Tile<'_>]) -> Vec<[bool; 4]> {
    // How many edges have their middles near a cell, by the cell's hash.
    let mut counts = vec![0_u8; (tiles.len() * 32).next_power_of_two()];
    let last_slot = counts.len() - 1;
    let slot_of = |cell: Cell| FxBuildHasher.hash_one(cell) as usize & last_slot;
    let mut slots = vec![[0_u32; 4]; tiles.len()];
    for (tile, slots) in tiles.iter().zip(&mut slots) {
        for (side, own_slot) in slots.iter_mut().enumerate() {
            let middle = tile.middle(side);
            *own_slot = slot_of(cell_of(middle)) as u32;
            for_cells_near(middle, |cell| counts[slot_of(cell)] = counts[slot_of(cell)].saturating_add(1));
        }
    }
    slots.into_iter().map(|slots| std::array::from_fn(|side| counts[slots[side] as usize] > 1)).collect()
}

struct Edges {
    /// Each with the index of the one before it in its cell.
    filed: Vec<(Edge, Option<u32>)>,
    last_in_cell: FxHashMap<Cell, u32>,
}

impl Edges {
    fn with_capacity(edges: usize) -> Self {
        // Edges that are shared come in pairs.
        let last_in_cell = FxHashMap::with_capacity_and_hasher(edges / 2, FxBuildHasher);
        Self { filed: Vec::with_capacity(edges), last_in_cell }
    }

    /// Files an edge, and calls `visit` with each that was filed before and faces it.
    fn add(&mut self, edge: Edge, mut visit: impl FnMut(&Edge)) {
        let middle = edge.ends[0].midpoint(edge.ends[1]);
        let own = cell_of(middle);
        let before = self.last_in_cell.insert(own, self.filed.len() as u32);
        for_cells_near(middle, |cell| {
            let last = if cell == own { before } else { self.last_in_cell.get(&cell).copied() };
            let indices = std::iter::successors(last, |&index| self.filed[index as usize].1).take(MOST_COMPARED);
            indices.map(|index| &self.filed[index as usize].0).filter(|other| edge.faces(other)).for_each(&mut visit);
        });
        self.filed.push((edge, before));
    }
}
