//! The outline of a rectangle whose corners each have a radius.

use std::f64::consts::{FRAC_PI_2, PI};

use kurbo::{Arc, BezPath, Point, Rect};

/// A smaller corner is square. The tolerance of its arc could round to 0, which no number of curves would meet.
const LEAST_RADIUS: f64 = 1e-100;

/// Runs clockwise from the left side's upper end. The radii are clockwise from the top left. As in CSS, they all
/// shrink alike until no two on one side overlap. Corners stray from a true circle by the share `roundness`.
pub fn rounded_rect(rect: Rect, radii: [f64; 4], roundness: f64) -> BezPath {
    let radii = radii.map(|radius| radius.max(0.0));
    let sides = [rect.width(), rect.height(), rect.width(), rect.height()];
    let room = |side: usize| sides[side] / (radii[side] + radii[(side + 1) % 4]);
    let shrink = (0..4).map(room).fold(1.0, f64::min);
    let radii = radii.map(|radius| radius * shrink);
    let [top_left, top_right, bottom_right, bottom_left] = radii;
    let starts = [
        Point::new(rect.x0, rect.y0 + top_left),
        Point::new(rect.x1 - top_right, rect.y0),
        Point::new(rect.x1, rect.y1 - bottom_right),
        Point::new(rect.x0 + bottom_left, rect.y1),
    ];
    let centers = [
        Point::new(rect.x0 + top_left, rect.y0 + top_left),
        Point::new(rect.x1 - top_right, rect.y0 + top_right),
        Point::new(rect.x1 - bottom_right, rect.y1 - bottom_right),
        Point::new(rect.x0 + bottom_left, rect.y1 - bottom_left),
    ];
    let mut path = BezPath::new();
    path.move_to(starts[0]);
    for (corner, radius) in radii.into_iter().enumerate() {
        if corner > 0 {
            path.line_to(starts[corner]);
        }
        if radius > LEAST_RADIUS {
            let arc = Arc::new(centers[corner], (radius, radius), PI + FRAC_PI_2 * corner as f64, FRAC_PI_2, 0.0);
            path.extend(arc.append_iter(radius * roundness));
        }
    }
    path.close_path();
    path
}
