use kurbo::{BezPath, Point, Vec2};

use super::measure::{MAX_COORDINATE, Measure};

/// A head's length, in stroke widths and at the least.
const HEAD_WIDTHS: f64 = 4.0;
const SHORTEST_HEAD: f64 = 8.0;
/// Half a head's width, as a share of its length.
const FLARE: f64 = 0.4;
/// How much of a head's length the line gives up. The rest overlaps, so that no seam shows.
const SETBACK: f64 = 0.95;

/// The line, shortened so that it does not poke through its heads, and the heads, whose tips are the path's ends.
/// On a path too short for them the heads shrink, so that an arrow which is drawn on grows from nothing.
pub fn arrows(path: &BezPath, stroke_width: f64, start: bool, end: bool) -> (BezPath, BezPath) {
    let measure = Measure::new(path.elements());
    let length = measure.length();
    let Some(room) = measure.outer_lengths().filter(|_| (start || end) && length.is_finite()) else {
        return (path.clone(), BezPath::new());
    };
    let full = SHORTEST_HEAD.max(stroke_width * HEAD_WIDTHS).min(MAX_COORDINATE);
    let share = length / f64::from(u8::from(start) + u8::from(end));
    let mut heads = BezPath::new();
    let mut add_head = |tip: f64, inwards: f64, room: f64| {
        let size = full.min(share).min(room);
        let ((point, tangent), (base, _)) = (measure.at(tip), measure.at(tip + inwards * size * SETBACK));
        // Along the chord and not the tangent, so that a curved line enters the middle of the base.
        let back = Some((base - point).normalize()).filter(|back| back.is_finite()).unwrap_or(tangent * inwards);
        heads.extend(triangle(point, back * size));
        if size < full { size } else { size * SETBACK }
    };
    let from = if start { add_head(0.0, 1.0, room[0]) } else { 0.0 };
    let to = if end { length - add_head(length, -1.0, room[1]) } else { length };
    (measure.trimmed(path.elements(), from, to), heads)
}

fn triangle(tip: Point, to_base: Vec2) -> BezPath {
    let mut head = BezPath::new();
    head.move_to(tip);
    head.line_to(tip + to_base + to_base.turn_90() * FLARE);
    head.line_to(tip + to_base - to_base.turn_90() * FLARE);
    head.close_path();
    head
}
