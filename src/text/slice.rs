//! Cutting an outline into upright strips, to part the letters of a ligature.

use kurbo::common::solve_cubic;
use kurbo::{BezPath, ParamCurve, PathSeg, Point};

/// The part of a filled path between two values of x, either of which may be infinite.
pub(super) fn slice(path: &BezPath, left: f64, right: f64) -> BezPath {
    let mut strip = BezPath::new();
    for subpath in path.subpaths() {
        // Where the contour last left off. It comes back in on the side it went out, so a straight edge joins the two.
        let mut end: Option<Point> = None;
        for segment in kurbo::segments(subpath.iter().copied()) {
            let mut times: Vec<f64> =
                crossings(segment, left).chain(crossings(segment, right)).chain([0.0, 1.0]).collect();
            times.sort_by(f64::total_cmp);
            let parts = times.windows(2).map(|pair| segment.subsegment(pair[0]..pair[1]));
            for part in parts.filter(|part| (left..=right).contains(&part.eval(0.5).x)) {
                match end {
                    None => strip.move_to(part.start()),
                    Some(end) if end.distance(part.start()) > 1e-9 => strip.line_to(part.start()),
                    Some(_) => {}
                }
                strip.push(part.as_path_el());
                end = Some(part.end());
            }
        }
        if end.is_some() {
            strip.close_path();
        }
    }
    strip
}

/// The times within a segment at which it is at `x`.
fn crossings(segment: PathSeg, x: f64) -> impl Iterator<Item = f64> {
    let [c0, c1, c2, c3] = match segment {
        PathSeg::Line(line) => [line.p0.x, line.p1.x - line.p0.x, 0.0, 0.0],
        PathSeg::Quad(quad) => {
            let [a, b, c] = [quad.p0.x, quad.p1.x, quad.p2.x];
            [a, 2.0 * (b - a), a - 2.0 * b + c, 0.0]
        }
        PathSeg::Cubic(cubic) => {
            let [a, b, c, d] = [cubic.p0.x, cubic.p1.x, cubic.p2.x, cubic.p3.x];
            [a, 3.0 * (b - a), 3.0 * (a - 2.0 * b + c), d - a + 3.0 * (b - c)]
        }
    };
    // A cubic term that is only rounding would ruin the roots.
    let c3 = if c3.abs() < (c1.abs() + c2.abs()) * 1e-6 { 0.0 } else { c3 };
    let roots = x.is_finite().then(|| solve_cubic(c0 - x, c1, c2, c3));
    roots.into_iter().flatten().filter(|t| *t > 0.0 && *t < 1.0)
}
