//! A map that has been read and checked.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use kurbo::{Point, Rect, Vec2};

use super::grid::{Grid, Orientation};
use super::objects::TileObject;
use super::tiles::{MAX_COORDINATE, Tiles};
use super::tilesets::{FLAGS, Tilesets};
use crate::budget::Charge;
use crate::pixels::{Area, Blend, Color, Texture};

pub struct TileMap {
    pub grid: Grid,
    pub tilesets: Tilesets,
    pub layers: Vec<Rc<Layer>>,
    /// The cells of a fixed map, or those that an infinite one has tiles in.
    pub cells: Area,
    pub(super) is_infinite: bool,
    /// What Tiled exports as an image.
    pub picture: Rect,
    /// What any tile of a layer can cover, about the corner of its cell.
    pub(super) tile_reach: Rect,
    /// Where the middle of the view is when parallax moves no layer, if the map says.
    pub parallax_origin: Option<Point>,
    /// As `map.objects` lists them.
    pub objects: serde_json::Value,
    pub(super) _charge: Charge,
}

pub struct Layer {
    pub name: String,
    pub is_visible: bool,
    pub opacity: f64,
    /// In whole pixels, as Tiled draws it.
    pub offset: Vec2,
    pub parallax: Vec2,
    pub tint: Color,
    pub blend: Blend,
    pub content: LayerContent,
}

pub enum LayerContent {
    Tiles(Tiles),
    /// With whether it repeats along x and along y.
    Image(Arc<Texture>, [bool; 2]),
    Objects(Vec<TileObject>),
    Group(Vec<Rc<Layer>>),
}

impl TileMap {
    /// Whether tiles meet along the edges of their boxes.
    pub fn is_orthogonal(&self) -> bool {
        self.grid.orientation == Orientation::Orthogonal
    }

    /// The cell that shows at a column and a row, if the map repeats.
    #[inline]
    pub fn wrapped(&self, column: i32, row: i32) -> (i32, i32) {
        let Area { x0, y0, x1, y1 } = self.cells;
        (x0 + (column - x0).rem_euclid(x1 - x0), y0 + (row - y0).rem_euclid(y1 - y0))
    }

    /// Fails unless a cell can be given this tile, or with 0 none.
    pub fn check_tile(&self, column: i32, row: i32, id: u32) -> Result<()> {
        let Area { x1, y1, .. } = self.cells;
        ensure!(
            self.is_infinite || self.cells.contains(column, row),
            "the map has no cell at column {column}, row {row}: its columns are 0 to {}, and its rows 0 to {}",
            x1 - 1,
            y1 - 1
        );
        ensure!(column.abs().max(row.abs()) <= MAX_COORDINATE, "a cell is at most {MAX_COORDINATE} from the origin");
        if id & !FLAGS == 0 { Ok(()) } else { self.tilesets.check(id) }
    }

    /// What a layer's tiles can cover.
    pub fn reach_of(&self, tiles: &Tiles) -> Rect {
        let bounds = self.grid.bounds(tiles.extent.union(self.cells));
        let reach = self.tile_reach;
        Rect::new(bounds.x0 + reach.x0, bounds.y0 + reach.y0, bounds.x1 + reach.x1, bounds.y1 + reach.y1)
    }

    /// The cells whose tiles may show in a region.
    pub fn cells_in(&self, region: Rect) -> Area {
        self.grid.cells_near(self.corners_in(region))
    }

    fn corners_in(&self, region: Rect) -> Rect {
        let reach = self.tile_reach;
        Rect::new(region.x0 - reach.x1, region.y0 - reach.y1, region.x1 - reach.x0, region.y1 - reach.y0)
    }

    /// The corner and the id of each of some cells whose tile may show in a region, in the order of drawing.
    pub fn placed(&self, tiles: &Tiles, cells: Area, region: Rect, wraps: bool) -> Vec<(Point, u32)> {
        let corners = self.corners_in(region);
        let mut placed = Vec::new();
        for row in cells.y0..cells.y1 {
            for column in cells.x0..cells.x1 {
                let shown = if wraps { self.wrapped(column, row) } else { (column, row) };
                let id = tiles.get(shown.0, shown.1);
                if id & !FLAGS == 0 {
                    continue;
                }
                let corner = self.grid.corner(column, row);
                if corners.contains(corner) {
                    placed.push((corner, id));
                }
            }
        }
        self.grid.sort(&mut placed);
        placed
    }
}
