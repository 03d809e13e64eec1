/// A rectangle of whole pixels: `x0` and `y0` are inside it, `x1` and `y1` are not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

impl Area {
    pub const EMPTY: Self = Self { x0: 0, y0: 0, x1: 0, y1: 0 };
    /// Coordinates are kept within this distance of the origin, so that their sums and differences fit an `i32`.
    pub const REACH: i32 = 1 << 28;

    pub fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        let near = |at: i64| at.clamp(-i64::from(Self::REACH), Self::REACH.into()) as i32;
        let (x, y) = (i64::from(x), i64::from(y));
        Self { x0: near(x), y0: near(y), x1: near(x + i64::from(width)), y1: near(y + i64::from(height)) }
    }

    pub fn of_size(width: u32, height: u32) -> Self {
        Self::new(0, 0, width, height)
    }

    /// Every pixel that `rect` touches.
    #[inline]
    pub fn around(rect: kurbo::Rect) -> Self {
        // Casting after a shift to positive numbers rounds without a call into the maths library.
        let reach = f64::from(Self::REACH);
        let floor = |at: f64| (at.clamp(-reach, reach) + reach) as i32 - Self::REACH;
        Self { x0: floor(rect.x0), y0: floor(rect.y0), x1: -floor(-rect.x1), y1: -floor(-rect.y1) }
    }

    pub fn to_rect(self) -> kurbo::Rect {
        kurbo::Rect::new(self.x0.into(), self.y0.into(), self.x1.into(), self.y1.into())
    }

    #[inline]
    pub fn width(self) -> u32 {
        (self.x1 - self.x0).max(0) as u32
    }

    #[inline]
    pub fn height(self) -> u32 {
        (self.y1 - self.y0).max(0) as u32
    }

    pub fn pixel_count(self) -> u64 {
        u64::from(self.width()) * u64::from(self.height())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }

    /// The overlap, which is empty, with no meaningful corners, where there is none.
    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        Self {
            x0: self.x0.max(other.x0),
            y0: self.y0.max(other.y0),
            x1: self.x1.min(other.x1),
            y1: self.y1.min(other.y1),
        }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    /// The smallest area that holds both. An empty area adds nothing.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                x0: self.x0.min(other.x0),
                y0: self.y0.min(other.y0),
                x1: self.x1.max(other.x1),
                y1: self.y1.max(other.y1),
            },
        }
    }

    pub fn inflate(self, by: i32) -> Self {
        Self { x0: self.x0 - by, y0: self.y0 - by, x1: self.x1 + by, y1: self.y1 + by }
    }

    #[inline]
    pub fn translate(self, dx: i32, dy: i32) -> Self {
        Self { x0: self.x0 + dx, y0: self.y0 + dy, x1: self.x1 + dx, y1: self.y1 + dy }
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        (self.x0..self.x1).contains(&x) && (self.y0..self.y1).contains(&y)
    }
}
