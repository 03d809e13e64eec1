//! The points between steps, kept so that sixteen can be read at once.

pub const LANES: usize = 16;

/// The ends of the steps that wait to be added. There is a step from each point to the next.
pub struct Points {
    pub xs: Box<[f32; Self::CAPACITY + LANES]>,
    pub ys: Box<[f32; Self::CAPACITY + LANES]>,
    pub count: usize,
}

impl Points {
    pub const CAPACITY: usize = 320;
    /// The x of a point that stands between two contours.
    pub const GAP: f32 = -1.0;

    pub fn new() -> Self {
        let coordinates = || Box::new([0.0; Self::CAPACITY + LANES]);
        Self { xs: coordinates(), ys: coordinates(), count: 0 }
    }

    /// Forgets all points, and has this one as the first.
    #[inline(always)]
    pub fn restart_at(&mut self, x: f32, y: f32) {
        self.count = 0;
        self.push(x, y);
    }

    #[inline(always)]
    pub fn push(&mut self, x: f32, y: f32) {
        self.xs[self.count] = x;
        self.ys[self.count] = y;
        self.count += 1;
    }

    #[inline(always)]
    pub fn is_in_contour(&self) -> bool {
        self.xs[self.count - 1] != Self::GAP
    }

    /// Whether the last point is also at the height `y`.
    #[inline(always)]
    pub fn is_in_contour_at(&self, y: f32) -> bool {
        self.is_in_contour() && self.ys[self.count - 1] == y
    }

    /// The step to the gap is level, so it adds nothing.
    #[inline(always)]
    pub fn end_contour(&mut self) {
        self.push(Self::GAP, self.ys[self.count - 1]);
    }
}
