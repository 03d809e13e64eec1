//! From a distance along a path to a place on it.
//!
//! Each curved segment is cut into intervals of nearly even speed, whose lengths are tabled. A look-up is a binary search,
//! a linear guess and two Newton steps. Every tolerance is relative, so the cost does not depend on the path's size.

use std::ops::Range;

use kurbo::{BezPath, ParamCurve, ParamCurveDeriv, PathEl, PathSeg, Point, QuadBez, Vec2};

/// Far past any picture, and small enough that lengths and areas cannot overflow.
pub(super) const MAX_COORDINATE: f64 = 1e30;

#[derive(Debug, Default)]
pub(super) struct Measure {
    /// The segments that have a length, in order.
    pub stretches: Vec<Stretch>,
    intervals: Vec<Interval>,
    subpaths: Vec<Subpath>,
    start: Point,
}

#[derive(Debug)]
pub(super) struct Stretch {
    pub segment: PathSeg,
    /// The index of the path element that ends it.
    pub element: usize,
    pub distances: Range<f64>,
}

#[derive(Debug)]
struct Interval {
    stretch: usize,
    times: Range<f64>,
    distances: Range<f64>,
}

#[derive(Debug)]
struct Subpath {
    elements: Range<usize>,
    stretches: Range<usize>,
    distances: Range<f64>,
}

impl Measure {
    pub fn new(elements: &[PathEl]) -> Self {
        let start = elements.first().and_then(PathEl::end_point).unwrap_or_default();
        let mut measure = Self { start, ..Self::default() };
        let mut first = 0;
        for subpath in elements.chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            let (first_stretch, distance) = (measure.stretches.len(), measure.length());
            for (index, segment) in kurbo::segments(subpath.iter().copied()).enumerate() {
                measure.add(segment, first + index + 1);
            }
            measure.subpaths.push(Subpath {
                elements: first..first + subpath.len(),
                stretches: first_stretch..measure.stretches.len(),
                distances: distance..measure.length(),
            });
            first += subpath.len();
        }
        measure
    }

    fn add(&mut self, segment: PathSeg, element: usize) {
        let start = self.length();
        if let PathSeg::Line(line) = segment {
            self.add_interval(0.0..1.0, line.length());
        } else {
            let velocity = segment.to_cubic().deriv();
            self.add_curved(&velocity, 0.0..1.0, travelled(&velocity, 0.0, 1.0) * 1e-3);
        }
        if self.length() > start {
            self.stretches.push(Stretch { segment, element, distances: start..self.length() });
        }
    }

    fn add_curved(&mut self, velocity: &QuadBez, times: Range<f64>, tolerance: f64) {
        let (width, middle) = (times.end - times.start, times.start.midpoint(times.end));
        let (early, late) = (travelled(velocity, times.start, middle), travelled(velocity, middle, times.end));
        if width <= 1.0 / 256.0 || (width <= 1.0 / 8.0 && (early - late).abs() <= tolerance) {
            return self.add_interval(times, early + late);
        }
        self.add_curved(velocity, times.start..middle, tolerance);
        self.add_curved(velocity, middle..times.end, tolerance);
    }

    fn add_interval(&mut self, times: Range<f64>, length: f64) {
        let distances = self.length()..self.length() + length;
        if !distances.is_empty() {
            self.intervals.push(Interval { stretch: self.stretches.len(), times, distances });
        }
    }

    pub fn length(&self) -> f64 {
        self.intervals.last().map_or(0.0, |interval| interval.distances.end)
    }

    /// Whether the path has a length, and its first and last subpaths each end where they begin.
    pub fn is_closed(&self) -> bool {
        let returns = |subpath: &Subpath| {
            let stretches = &self.stretches[subpath.stretches.clone()];
            let gap = stretches[0].segment.start().distance(stretches[stretches.len() - 1].segment.end());
            gap <= self.length() * 1e-6
        };
        self.outer_subpaths().is_some_and(|ends| ends.into_iter().all(returns))
    }

    fn outer_subpaths(&self) -> Option<[&Subpath; 2]> {
        let mut drawn = self.subpaths.iter().filter(|subpath| !subpath.stretches.is_empty());
        let first = drawn.next()?;
        Some([first, drawn.next_back().unwrap_or(first)])
    }

    /// The lengths of the first and the last subpath that have one.
    pub fn outer_lengths(&self) -> Option<[f64; 2]> {
        Some(self.outer_subpaths()?.map(|subpath| subpath.distances.end - subpath.distances.start))
    }

    /// The segment at a distance, and the time within it. `None` if the path has no length.
    pub fn locate(&self, distance: f64) -> Option<(&Stretch, f64)> {
        let index = self.intervals.partition_point(|interval| interval.distances.end <= distance);
        let Interval { stretch, times, distances } = self.intervals.get(index).or(self.intervals.last())?;
        let stretch = &self.stretches[*stretch];
        let wanted = distance - distances.start;
        let share = (wanted / (distances.end - distances.start)).clamp(0.0, 1.0);
        let mut t = times.start + (times.end - times.start) * share;
        if !matches!(stretch.segment, PathSeg::Line(_)) && share > 0.0 && share < 1.0 {
            let velocity = stretch.segment.to_cubic().deriv();
            for _ in 0..2 {
                let next = t - (travelled(&velocity, times.start, t) - wanted) / velocity.eval(t).to_vec2().length();
                t = if next.is_finite() { next.clamp(times.start, times.end) } else { t };
            }
        }
        Some((stretch, t))
    }

    /// The point at a distance, and the direction there as a unit vector.
    pub fn at(&self, distance: f64) -> (Point, Vec2) {
        const RIGHT: Vec2 = Vec2::new(1.0, 0.0);
        let Some((stretch, t)) = self.locate(distance) else { return (self.start, RIGHT) };
        let direction = match stretch.segment {
            PathSeg::Line(line) => line.p1 - line.p0,
            curved => {
                let velocity = curved.to_cubic().deriv();
                // A curve stands still where a control point lies on its end, but not just beside that.
                let beside = if t < 0.5 { t + 1e-5 } else { t - 1e-5 };
                let (here, beside) = (velocity.eval(t).to_vec2(), velocity.eval(beside).to_vec2());
                if here.length() > beside.length() * 1e-3 { here } else { beside }
            }
        };
        (stretch.segment.eval(t), Some(direction.normalize()).filter(|unit| unit.is_finite()).unwrap_or(RIGHT))
    }

    /// As much of a segment as lies between two distances.
    pub fn part(&self, stretch: &Stretch, from: f64, to: f64) -> PathSeg {
        let time = |distance: f64| match distance {
            _ if distance <= stretch.distances.start => 0.0,
            _ if distance >= stretch.distances.end => 1.0,
            _ => self.locate(distance).map_or(0.0, |(_, t)| t),
        };
        let times = time(from)..time(to);
        if times == (0.0..1.0) { stretch.segment } else { stretch.segment.subsegment(times) }
    }

    /// The part between two distances of the path that was measured.
    pub fn trimmed(&self, elements: &[PathEl], from: f64, to: f64) -> BezPath {
        let mut kept = BezPath::new();
        for subpath in self.subpaths.iter().filter(|_| from < to) {
            if from <= subpath.distances.start && subpath.distances.end <= to {
                kept.extend(elements[subpath.elements.clone()].iter().copied());
                continue;
            }
            let stretches = self.stretches[subpath.stretches.clone()].iter();
            let touched = stretches.filter(|stretch| stretch.distances.end > from && stretch.distances.start < to);
            for (index, part) in touched.map(|stretch| self.part(stretch, from, to)).enumerate() {
                if index == 0 {
                    kept.move_to(part.start());
                }
                kept.push(part.as_path_el());
            }
        }
        kept
    }
}

/// The distance covered between two times, by three-point Gauss-Legendre quadrature.
fn travelled(velocity: &QuadBez, from: f64, to: f64) -> f64 {
    const NODE: f64 = 0.774_596_669_241_483_4;
    let (middle, half) = (from.midpoint(to), (to - from) / 2.0);
    let speed = |node: f64| velocity.eval(middle + half * node).to_vec2().length();
    half * (5.0 * speed(-NODE) + 8.0 * speed(0.0) + 5.0 * speed(NODE)) / 9.0
}
