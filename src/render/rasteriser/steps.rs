//! Walks along contours in steps of under a pixel.
//!
//! Steps that short follow a curve more closely than coverage can show, so nothing else flattens it. What lies outside
//! the cells' window is pressed onto its edges, which changes no winding number inside.

use fearless_simd::{Simd, f32x8, prelude::*};
use kurbo::{Affine, BezPath, CubicBez, ParamCurve, PathEl, Point, QuadBez, Rect, Vec2};
use smallvec::SmallVec;

use super::cells::Cells;
use super::points::Points;

/// The longest step along either axis, which leaves room for rounding.
const LONGEST_STEP: f64 = 0.98;
/// A segment that needs more steps is halved, which makes its steps more even and keeps `f32` exact enough for them.
const MOST_STEPS: f64 = 200.0;
/// The same for one that has an end outside the window, where its steps would be wasted.
const MOST_STEPS_OUTSIDE: f64 = 24.0;
/// How many points of a segment are found together. Most segments of a glyph have no more.
const AT_ONCE: usize = 8;
/// A point beyond this is left out, since arithmetic with it could overflow.
const FARTHEST: f64 = 1e100;

pub struct Stepper<'a, S> {
    simd: S,
    cells: &'a mut Cells,
    window: Rect,
    /// The same in `f32`: the left, top, right and bottom edge.
    edges: [f32; 4],
}

/// A segment as a polynomial in t, from 0 to 1.
#[derive(Clone, Copy)]
struct Polynomial {
    /// Of 1, t, t² and t³.
    coefficients: [Vec2; 4],
    end: Point,
    /// How many equal steps of t are short enough, once it is rounded down. No point is more pixels from the start.
    steps: f64,
}

impl Polynomial {
    #[inline(always)]
    fn line(from: Point, to: Point) -> Self {
        let steps = length(to - from) * (1.0 / LONGEST_STEP) + 1.0;
        Self { coefficients: [from.to_vec2(), to - from, Vec2::ZERO, Vec2::ZERO], end: to, steps }
    }

    /// A curve gets a step or two more than its length calls for, since a tiny one may turn sharply.
    #[inline(always)]
    fn quad(QuadBez { p0, p1, p2 }: QuadBez) -> Self {
        let [a, b] = [p1 - p0, p2 - p1];
        let steps = larger(length(a), length(b)) * (2.0 / LONGEST_STEP) + 1.75;
        Self { coefficients: [p0.to_vec2(), 2.0 * a, b - a, Vec2::ZERO], end: p2, steps }
    }

    #[inline(always)]
    fn cubic(CubicBez { p0, p1, p2, p3 }: CubicBez) -> Self {
        let [a, b, c] = [p1 - p0, p2 - p1, p3 - p2];
        // The derivative is a quadratic curve, and these are the control points of its two halves.
        let inner = larger(length(a + b), length(b + c)) * 0.5;
        let steps = larger(larger(length(a), length(c)), inner) * (3.0 / LONGEST_STEP) + 2.5;
        Self { coefficients: [p0.to_vec2(), 3.0 * a, 3.0 * (b - a), a - 2.0 * b + c], end: p3, steps }
    }
}

/// Along the axis on which it is longer.
#[inline(always)]
fn length(leg: Vec2) -> f64 {
    larger(leg.x.abs(), leg.y.abs())
}

/// Quicker than `max`, which looks for NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn straight_cubic(from: Point, to: Point) -> CubicBez {
    CubicBez::new(from, from.lerp(to, 1.0 / 3.0), to.lerp(from, 1.0 / 3.0), to)
}

impl<'a, S: Simd> Stepper<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, cells: &'a mut Cells) -> Self {
        let window = cells.window();
        let edges = [window.x0 as f32, window.y0 as f32, window.x1 as f32, window.y1 as f32];
        Self { simd, cells, window, edges }
    }

    #[inline(always)]
    pub fn add_path(&mut self, path: &BezPath, transform: Affine) {
        let is_near = |point: Point| point.x.abs() + point.y.abs() < FARTHEST;
        let mut start = Point::ZERO;
        let mut last = Point::ZERO;
        for &element in path.elements() {
            match element {
                PathEl::MoveTo(point) => {
                    let point = transform * point;
                    if is_near(point) {
                        self.close(last, start);
                        start = point;
                        last = point;
                    }
                }
                PathEl::LineTo(end) => {
                    let end = transform * end;
                    if is_near(end) {
                        self.add_line(last, end);
                        last = end;
                    }
                }
                PathEl::QuadTo(control, end) => {
                    let quad = QuadBez::new(last, transform * control, transform * end);
                    if is_near(quad.p1) && is_near(quad.p2) {
                        if !self.add_if_plain(Polynomial::quad(quad)) {
                            self.add_in_parts(quad.raise());
                        }
                        last = quad.p2;
                    }
                }
                PathEl::CurveTo(first, second, end) => {
                    let cubic = CubicBez::new(last, transform * first, transform * second, transform * end);
                    if is_near(cubic.p1) && is_near(cubic.p2) && is_near(cubic.p3) {
                        if !self.add_if_plain(Polynomial::cubic(cubic)) {
                            self.add_in_parts(cubic);
                        }
                        last = cubic.p3;
                    }
                }
                PathEl::ClosePath => {
                    self.add_line(last, start);
                    last = start;
                }
            }
        }
        self.close(last, start);
    }

    #[inline(always)]
    fn close(&mut self, last: Point, start: Point) {
        if self.cells.points.is_in_contour() {
            self.add_line(last, start);
            self.add_point(start);
            self.cells.points.end_contour();
        }
    }

    /// A level line winds round nothing, so it may be one step however long it is.
    #[inline(always)]
    fn add_line(&mut self, from: Point, to: Point) {
        if from.y == to.y {
            if from.x != to.x {
                self.add_point(from);
            }
        } else if !self.add_if_plain(Polynomial::line(from, to)) {
            self.add_in_parts(straight_cubic(from, to));
        }
    }

    /// Adds where each step of a segment starts. The last step ends where the next segment starts.
    ///
    /// Returns false, and adds nothing, for a segment that is long or lies wholly to one side of the window.
    #[inline(always)]
    fn add_if_plain(&mut self, Polynomial { coefficients, end, steps }: Polynomial) -> bool {
        let start = coefficients[0].to_point();
        if start.y + steps < self.window.y0 || start.y - steps > self.window.y1 {
            // Pressed onto the top or the bottom edge, it is level, and so one step serves a whole run of such segments.
            let edge = if start.y < self.window.y0 { self.edges[1] } else { self.edges[3] };
            if !self.cells.points.is_in_contour_at(edge) {
                self.add_point(start);
            }
        } else if steps <= MOST_STEPS_OUTSIDE && !self.is_aside(start, steps)
            || steps <= MOST_STEPS && self.is_inside(start) && self.is_inside(end)
        {
            self.add_steps(coefficients, steps as i32);
        } else {
            return false;
        }
        true
    }

    #[inline(always)]
    fn is_inside(&self, point: Point) -> bool {
        let Rect { x0, y0, x1, y1 } = self.window;
        (x0..=x1).contains(&point.x) && (y0..=y1).contains(&point.y)
    }

    #[inline(always)]
    fn is_aside(&self, start: Point, reach: f64) -> bool {
        start.x + reach < self.window.x0 || start.x - reach > self.window.x1
    }

    #[inline(never)]
    fn add_in_parts(&mut self, cubic: CubicBez) {
        let Rect { x0, y0, x1, y1 } = self.window;
        let pressed = |point: Point| Point::new(point.x.clamp(x0, x1), point.y.clamp(y0, y1));
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut part = cubic;
                // The last comes first.
                let mut later_parts = SmallVec::<[CubicBez; 8]>::new();
                loop {
                    let polynomial = Polynomial::cubic(part);
                    if self.add_if_plain(polynomial) {
                        let Some(next) = later_parts.pop() else { return };
                        part = next;
                    } else if self.is_aside(part.p0, polynomial.steps) {
                        part = straight_cubic(pressed(part.p0), pressed(part.p3));
                    } else {
                        let (first, second) = part.subdivide();
                        later_parts.push(second);
                        part = first;
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_steps(&mut self, coefficients: [Vec2; 4], steps: i32) {
        self.make_room(steps as usize);
        let [left, top, right, bottom] = self.edges;
        let [c0, c1, c2, c3] = coefficients;
        let per_step = 1.0 / steps as f32;
        let mut numbers = f32x8::load_array(self.simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let points = &mut self.cells.points;
        let end = points.count + steps as usize;
        while points.count < end {
            let t = numbers * per_step;
            let x = ((t * c3.x as f32 + c2.x as f32) * t + c1.x as f32) * t + c0.x as f32;
            let y = ((t * c3.y as f32 + c2.y as f32) * t + c1.y as f32) * t + c0.y as f32;
            x.max(left).min(right).store_slice(&mut points.xs[points.count..][..AT_ONCE]);
            y.max(top).min(bottom).store_slice(&mut points.ys[points.count..][..AT_ONCE]);
            points.count += AT_ONCE;
            numbers += AT_ONCE as f32;
        }
        points.count = end;
    }

    #[inline(always)]
    fn add_point(&mut self, point: Point) {
        self.make_room(1);
        let [left, top, right, bottom] = self.edges;
        self.cells.points.push((point.x as f32).max(left).min(right), (point.y as f32).max(top).min(bottom));
    }

    /// For that many points, and the gap that may follow them.
    #[inline(always)]
    fn make_room(&mut self, points: usize) {
        if self.cells.points.count + points >= Points::CAPACITY {
            self.flush();
        }
    }

    #[inline(never)]
    pub fn flush(&mut self) {
        self.simd.vectorize(
            #[inline(always)]
            || self.cells.add_steps(self.simd),
        );
    }
}
