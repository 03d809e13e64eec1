//! Walks along contours in steps of under a pixel.
//!
//! Steps that short follow a curve more closely than coverage can show, so nothing else flattens it. What lies outside
//! the cells' window is pressed onto its edges, which changes no winding number inside.

use fearless_simd::{Simd, f32x8, prelude::*};
use kurbo::{Affine, BezPath, CubicBez, Line, ParamCurve, PathEl, PathSeg, Point, QuadBez, Rect, Vec2};
use smallvec::SmallVec;

use super::cells::{Cells, LANES, Points};

/// The longest step along either axis, which leaves room for rounding.
const LONGEST_STEP: f64 = 0.98;
/// A segment that needs more steps is halved. Its steps are then more even, and `f32` is exact enough for them.
const MOST_STEPS: usize = 48;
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
struct Polynomial {
    /// Of 1, t, t² and t³.
    coefficients: [Vec2; 4],
    /// How many equal steps of t are short enough, once it is rounded down. No point is more pixels from the start.
    steps: f64,
}

impl Polynomial {
    /// A curve gets a step or two more than its length calls for, since a tiny one may turn sharply.
    #[inline(always)]
    fn of(segment: PathSeg) -> Self {
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let length = |leg: Vec2| larger(leg.x.abs(), leg.y.abs());
        match segment {
            PathSeg::Line(Line { p0, p1 }) => Self {
                coefficients: [p0.to_vec2(), p1 - p0, Vec2::ZERO, Vec2::ZERO],
                steps: length(p1 - p0) * (1.0 / LONGEST_STEP) + 1.0,
            },
            PathSeg::Quad(QuadBez { p0, p1, p2 }) => {
                let [a, b] = [p1 - p0, p2 - p1];
                Self {
                    coefficients: [p0.to_vec2(), 2.0 * a, b - a, Vec2::ZERO],
                    steps: larger(length(a), length(b)) * (2.0 / LONGEST_STEP) + 1.75,
                }
            }
            PathSeg::Cubic(CubicBez { p0, p1, p2, p3 }) => {
                let [a, b, c] = [p1 - p0, p2 - p1, p3 - p2];
                // The derivative is a quadratic curve, and these are the control points of its two halves.
                let inner = larger(length(a + b), length(b + c)) * 0.5;
                Self {
                    coefficients: [p0.to_vec2(), 3.0 * a, 3.0 * (b - a), a - 2.0 * b + c],
                    steps: larger(larger(length(a), length(c)), inner) * (3.0 / LONGEST_STEP) + 2.5,
                }
            }
        }
    }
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
                        self.add_segment(PathSeg::Quad(quad));
                        last = quad.p2;
                    }
                }
                PathEl::CurveTo(first, second, end) => {
                    let cubic = CubicBez::new(last, transform * first, transform * second, transform * end);
                    if is_near(cubic.p1) && is_near(cubic.p2) && is_near(cubic.p3) {
                        self.add_segment(PathSeg::Cubic(cubic));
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
        if from.y != to.y {
            self.add_segment(PathSeg::Line(Line::new(from, to)));
        } else if from.x != to.x {
            self.add_point(from);
        }
    }

    /// Adds where each step of the segment starts. The last step ends where the next segment starts.
    #[inline(always)]
    fn add_segment(&mut self, segment: PathSeg) {
        if !self.add_if_plain(segment) {
            self.add_in_parts(segment);
        }
    }

    /// Returns false, and adds nothing, for a segment that is long or lies wholly to one side of the window.
    #[inline(always)]
    fn add_if_plain(&mut self, segment: PathSeg) -> bool {
        let Polynomial { coefficients, steps } = Polynomial::of(segment);
        let start = coefficients[0].to_point();
        if start.y + steps < self.window.y0 || start.y - steps > self.window.y1 {
            // Pressed onto the top or the bottom edge, it is level, and so one step serves a whole run of such segments.
            let edge = if start.y < self.window.y0 { self.edges[1] } else { self.edges[3] };
            if !self.cells.points.is_in_contour_at(edge) {
                self.add_point(start);
            }
        } else if steps > MOST_STEPS as f64 || self.is_aside(start, steps) {
            return false;
        } else {
            self.add_steps(coefficients, steps as i32);
        }
        true
    }

    #[inline(always)]
    fn is_aside(&self, start: Point, reach: f64) -> bool {
        start.x + reach < self.window.x0 || start.x - reach > self.window.x1
    }

    #[inline(never)]
    fn add_in_parts(&mut self, segment: PathSeg) {
        let Rect { x0, y0, x1, y1 } = self.window;
        let pressed = |point: Point| Point::new(point.x.clamp(x0, x1), point.y.clamp(y0, y1));
        self.simd.vectorize(
            #[inline(always)]
            || {
                // The last comes first.
                let mut parts = SmallVec::<[PathSeg; 8]>::new();
                parts.push(segment);
                while let Some(part) = parts.pop() {
                    if self.add_if_plain(part) {
                        continue;
                    }
                    if self.is_aside(part.start(), Polynomial::of(part).steps) {
                        parts.push(PathSeg::Line(Line::new(pressed(part.start()), pressed(part.end()))));
                    } else {
                        let [first, second] = halves(part);
                        parts.push(second);
                        parts.push(first);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_steps(&mut self, coefficients: [Vec2; 4], steps: i32) {
        self.make_room();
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
            x.max(left).min(right).store_slice(&mut points.xs[points.count..][..LANES]);
            y.max(top).min(bottom).store_slice(&mut points.ys[points.count..][..LANES]);
            points.count += LANES;
            numbers += LANES as f32;
        }
        points.count = end;
    }

    #[inline(always)]
    fn add_point(&mut self, point: Point) {
        self.make_room();
        let [left, top, right, bottom] = self.edges;
        self.cells.points.push((point.x as f32).max(left).min(right), (point.y as f32).max(top).min(bottom));
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.cells.points.count + MOST_STEPS + LANES >= Points::CAPACITY {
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

/// Both keep the segment's own ends exactly, however far apart those are.
#[inline(always)]
fn halves(segment: PathSeg) -> [PathSeg; 2] {
    match segment {
        PathSeg::Line(line) => {
            let middle = line.p0.midpoint(line.p1);
            [Line::new(line.p0, middle).into(), Line::new(middle, line.p1).into()]
        }
        PathSeg::Quad(quad) => {
            let (first, second) = quad.subdivide();
            [first.into(), second.into()]
        }
        PathSeg::Cubic(cubic) => {
            let (first, second) = cubic.subdivide();
            [first.into(), second.into()]
        }
    }
}
