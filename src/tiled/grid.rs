//! Where a map's cells are, in each of the four orientations, and the order in which they are drawn.

use anyhow::{Context, Result, ensure};
use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::file::MapFile;
use crate::diagnostic::choose;
use crate::pixels::{Area, check_size};

#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

const ORIENTATIONS: [(&str, Orientation); 4] = [
    ("orthogonal", Orientation::Orthogonal),
    ("isometric", Orientation::Isometric),
    ("staggered", Orientation::Staggered),
    ("hexagonal", Orientation::Hexagonal),
];
/// The direction in which a row is drawn, and that in which the rows are.
const ORDERS: [(&str, Vec2); 4] = [
    ("right-down", Vec2::new(1.0, 1.0)),
    ("right-up", Vec2::new(1.0, -1.0)),
    ("left-down", Vec2::new(-1.0, 1.0)),
    ("left-up", Vec2::new(-1.0, -1.0)),
];

pub struct Grid {
    pub orientation: Orientation,
    pub cell_size: Size,
    /// From a column and a row to the bottom left corner of that cell's box, unless it is staggered.
    basis: Affine,
    /// How far every other column is moved down, or every other row to the right.
    stagger: Vec2,
    /// 1 if the odd ones are moved, and 0 if the even ones are.
    staggered_parity: i32,
    order: Vec2,
}

impl Grid {
    pub fn of(map: &MapFile) -> Result<Self> {
        let orientation = map.orientation.as_deref().context("it has no orientation, so it is not a Tiled map")?;
        let orientation = choose("orientation", orientation, &ORIENTATIONS)?;
        check_size(map.tilewidth.into(), map.tileheight.into()).context("its tiles")?;
        let mut grid = Self {
            orientation,
            cell_size: Size::new(map.tilewidth.into(), map.tileheight.into()),
            basis: Affine::IDENTITY,
            stagger: Vec2::ZERO,
            staggered_parity: choose(
                "stagger index",
                map.staggerindex.as_deref().unwrap_or("odd"),
                &[("odd", 1), ("even", 0)],
            )?,
            order: Vec2::new(1.0, 1.0),
        };
        let Size { width, height } = grid.cell_size;
        match orientation {
            Orientation::Orthogonal => {
                grid.basis = Affine::new([width, 0.0, 0.0, height, 0.0, height]);
                grid.order = choose("render order", map.renderorder.as_deref().unwrap_or("right-down"), &ORDERS)?;
            }
            Orientation::Isometric => {
                let left = (f64::from(map.height) * width / 2.0).floor() - width / 2.0;
                grid.basis = Affine::new([width / 2.0, height / 2.0, -width / 2.0, height / 2.0, left, height]);
            }
            Orientation::Staggered | Orientation::Hexagonal => grid.set_stagger(map)?,
        }
        Ok(grid)
    }

    /// A staggered map is one of hexagons whose straight sides have no length.
    fn set_stagger(&mut self, map: &MapFile) -> Result<()> {
        let side = if self.orientation == Orientation::Hexagonal { f64::from(map.hexsidelength) } else { 0.0 };
        let width = f64::from(map.tilewidth & !1);
        let height = f64::from(map.tileheight & !1);
        ensure!(width > 0.0 && height > 0.0, "the tiles of a staggered map have to be at least 2x2 pixels");
        let step = |length: f64| ((length - side) / 2.0).trunc() + side;
        if choose("stagger axis", map.staggeraxis.as_deref().unwrap_or("y"), &[("x", true), ("y", false)])? {
            self.basis = Affine::new([step(width), 0.0, 0.0, height, 0.0, height]);
            self.stagger = Vec2::new(0.0, height / 2.0);
        } else {
            self.basis = Affine::new([width, 0.0, 0.0, step(height), 0.0, height]);
            self.stagger = Vec2::new(width / 2.0, 0.0);
        }
        Ok(())
    }

    /// The bottom left corner of a cell's box, where its tile stands.
    #[inline]
    pub fn corner(&self, column: i32, row: i32) -> Point {
        let index = if self.stagger.x == 0.0 { column } else { row };
        let stagger = if index & 1 == self.staggered_parity { self.stagger } else { Vec2::ZERO };
        (self.basis * Point::new(column.into(), row.into()) + stagger).floor()
    }

    /// The box around some cells.
    pub fn bounds(&self, cells: Area) -> Rect {
        let last = Rect::new(cells.x0.into(), cells.y0.into(), (cells.x1 - 1).into(), (cells.y1 - 1).into());
        let corners = self.basis.transform_rect_bbox(last);
        let is_staggered = matches!(self.orientation, Orientation::Staggered | Orientation::Hexagonal);
        let even = |length: f64| if is_staggered { length - length % 2.0 } else { length };
        let right = even(self.cell_size.width) + if cells.height() > 1 { self.stagger.x } else { 0.0 };
        let bottom = if cells.width() > 1 { self.stagger.y } else { 0.0 };
        let top = corners.y0 - even(self.cell_size.height);
        Rect::from_origin_size((corners.x0.floor(), top.floor()), {
            Size::new(corners.width() + right, corners.y1 + bottom - top).floor()
        })
    }

    /// The box of an infinite map's cells in the picture that Tiled 1.8 exports. That of an isometric map is to one
    /// side of them, unless they start at row 0 and are as high as the map says that it is.
    pub fn exported_bounds(&self, cells: Area) -> Rect {
        let bounds = self.bounds(cells);
        if self.orientation != Orientation::Isometric {
            return bounds;
        }
        let left = (f64::from(cells.x0 + cells.y0) * self.cell_size.width / 2.0).trunc();
        bounds.with_origin((left, bounds.y0))
    }

    /// All the cells whose corners lie in a rectangle, and some more.
    pub fn cells_near(&self, corners: Rect) -> Area {
        let unstaggered = corners.union(corners - self.stagger).inflate(1.0, 1.0);
        Area::around(self.basis.inverse().transform_rect_bbox(unstaggered)).inflate(1)
    }

    /// From one copy of some cells to the next, along their rows and along their columns.
    pub fn periods(&self, cells: Area) -> [Vec2; 2] {
        let [a, b, c, d, ..] = self.basis.as_coeffs();
        [Vec2::new(a, b) * f64::from(cells.width()), Vec2::new(c, d) * f64::from(cells.height())]
    }

    /// Sorts what stands at the corners of cells into the order of drawing.
    pub fn sort<T>(&self, placed: &mut [(Point, T)]) {
        let key = |corner: Point| ((corner.y * self.order.y) as i64, (corner.x * self.order.x) as i64);
        placed.sort_unstable_by_key(|(corner, _)| key(*corner));
    }

    /// From the coordinates of objects to pixels. On an isometric map they run along the rows and the columns.
    pub fn object_space(&self) -> Affine {
        if self.orientation != Orientation::Isometric {
            return Affine::IDENTITY;
        }
        let Size { width, height } = self.cell_size;
        self.basis.pre_scale(1.0 / height).then_translate(Vec2::new(width / 2.0, -height))
    }
}
