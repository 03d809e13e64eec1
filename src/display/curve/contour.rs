//! One subpath of a morph, and how two of them are cut into segments that correspond.

use kurbo::{Affine, BezPath, Line, ParamCurve, PathEl, PathSeg, Point, Rect, Shape};

use super::measure::Measure;

/// How many points stand for a contour when starts and directions are compared.
const SAMPLES: usize = 64;

pub(super) struct Contour {
    pub path: BezPath,
    pub bounds: Rect,
    /// Signed by the direction, as if the contour were closed.
    pub area: f64,
    /// Whether it ends where it starts, with or without `Z`.
    pub is_loop: bool,
    measure: Measure,
}

impl Contour {
    pub fn new(path: BezPath) -> Self {
        let measure = Measure::new(path.elements());
        let start = measure.at(0.0).0;
        let bounds = if measure.length() > 0.0 { path.bounding_box() } else { Rect::from_points(start, start) };
        // About its own start, the missing side of an open contour adds no area.
        let area = (Affine::translate(-start.to_vec2()) * &path).area();
        Self { bounds, area, is_loop: measure.is_closed(), measure, path }
    }

    pub fn point(at: Point) -> Self {
        Self::new(BezPath::from_vec(vec![PathEl::MoveTo(at)]))
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.path.reverse_subpaths())
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.is_loop
            && self.bounds.contains_rect(other.bounds)
            && self.area.abs() > other.area.abs()
            && [0.1, 0.4, 0.7].iter().all(|&fraction| self.path.contains(other.at(fraction)))
    }

    /// `None` for a contour that is open, or has no area.
    pub fn is_clockwise(&self) -> Option<bool> {
        (self.is_loop && self.area.abs() > self.bounds.size().max_side().powi(2) * 1e-9).then_some(self.area > 0.0)
    }

    /// The first and the last point that are written.
    pub fn ends(&self) -> [Point; 2] {
        let mut points = self.path.elements().iter().filter_map(PathEl::end_point);
        let first = points.next().unwrap_or_default();
        [first, points.next_back().unwrap_or(first)]
    }

    fn at(&self, fraction: f64) -> Point {
        self.measure.at(fraction * self.measure.length()).0
    }

    /// A point takes on the nature of its partner.
    pub fn may_close(&self) -> bool {
        self.measure.length() == 0.0 || self.path.elements().last() == Some(&PathEl::ClosePath)
    }

    /// Where each segment starts, as a fraction of the way round from `start`.
    fn corners(&self, start: f64) -> impl ExactSizeIterator<Item = f64> {
        let length = self.measure.length();
        self.measure.stretches.iter().map(move |stretch| (stretch.distances.start / length - start).rem_euclid(1.0))
    }

    /// The piece between two fractions that have no corner between them.
    fn piece(&self, from: f64, to: f64) -> PathSeg {
        let (turns, length) = (from.midpoint(to).floor(), self.measure.length());
        let (from, to) = ((from - turns) * length, (to - turns) * length);
        match self.measure.locate(from.midpoint(to)) {
            Some((stretch, _)) => self.measure.part(stretch, from, to),
            None => PathSeg::Line(Line::new(self.at(0.0), self.at(0.0))),
        }
    }
}

/// The fraction at which to start each contour so that its points travel least, and the sum of their squared travels.
pub(super) fn best_starts(from: &Contour, to: &Contour) -> ([f64; 2], f64) {
    if from.is_loop && !to.is_loop {
        let ([to_start, from_start], travel) = best_starts(to, from);
        return ([from_start, to_start], travel);
    }
    let fractions = || (0..SAMPLES).map(|index| (index as f64 + 0.5) / SAMPLES as f64);
    let points: Vec<Point> = fractions().map(|fraction| from.at(fraction)).collect();
    let travel = |start: f64| -> f64 {
        fractions().zip(&points).map(|(fraction, point)| to.at((start + fraction) % 1.0).distance_squared(*point)).sum()
    };
    // Corners come first, so that a tie puts corner on corner.
    let corners = to.corners(0.0).step_by(to.corners(0.0).len() / SAMPLES + 1);
    let starts = corners.chain(fractions()).filter(|_| to.is_loop).map(|start| ([0.0, start], travel(start)));
    starts.fold(([0.0; 2], travel(0.0)), |best, next| if next.1 < best.1 { next } else { best })
}

/// Appends both contours, each cut at its own corners and at the other's, so that their elements pair up.
pub(super) fn append_matched(from: &Contour, to: &Contour, paths: &mut [BezPath; 2]) {
    let ([from_start, to_start], _) = best_starts(from, to);
    let mut cuts: Vec<f64> = from.corners(from_start).chain(to.corners(to_start)).chain([0.0, 1.0]).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|next, kept| *next - *kept < 1e-9);
    let pieces =
        |cut: &[f64]| [(from, from_start), (to, to_start)].map(|(of, start)| of.piece(start + cut[0], start + cut[1]));
    append_pieces(cuts.windows(2).map(pieces), from.may_close() && to.may_close(), paths);
}

/// Appends a subpath to each path, with the same command for both segments of a pair.
pub(super) fn append_pieces(pairs: impl Iterator<Item = [PathSeg; 2]>, is_closed: bool, paths: &mut [BezPath; 2]) {
    for (index, pieces) in pairs.enumerate() {
        let straight = pieces.iter().all(|piece| matches!(piece, PathSeg::Line(_)));
        for (path, piece) in paths.iter_mut().zip(pieces) {
            if index == 0 {
                path.move_to(piece.start());
            }
            match piece {
                _ if straight => path.line_to(piece.end()),
                // Controls at the thirds move evenly along the line, as those of the curve it pairs with nearly do.
                PathSeg::Line(line) => path.curve_to(line.eval(1.0 / 3.0), line.eval(2.0 / 3.0), line.p1),
                curved => path.push(PathSeg::Cubic(curved.to_cubic()).as_path_el()),
            }
        }
    }
    if is_closed {
        paths.iter_mut().for_each(BezPath::close_path);
    }
}
