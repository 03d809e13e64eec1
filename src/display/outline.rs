use kurbo::{BezPath, Join, Point, Rect, Shape, Stroke, StrokeOpts};

use super::Shared;

/// How a path becomes an area.
#[derive(Clone, Debug, PartialEq)]
pub enum Trace {
    NonZero,
    EvenOdd,
    Stroke(Box<Stroke>),
}

/// An area to paint, in its own coordinates.
#[derive(Debug)]
pub struct Outline {
    pub path: Shared<BezPath>,
    pub trace: Trace,
    /// The box that text is laid out in, which stands for its bounds in place of the ink.
    pub layout_box: Option<Rect>,
    /// Holds the whole area, though not tightly.
    pub reach: Rect,
    /// Whether it is seen only through a mask, whose soft edge it overhangs by a unit.
    pub is_backing: bool,
}

impl Outline {
    pub fn new(path: Shared<BezPath>, trace: Trace) -> Self {
        let overhang = match &trace {
            Trace::Stroke(pen) if pen.join == Join::Miter && path.elements().len() > 2 => {
                pen.width / 2.0 * pen.miter_limit.max(std::f64::consts::SQRT_2)
            }
            // The corner of a square cap.
            Trace::Stroke(pen) => pen.width / 2.0 * std::f64::consts::SQRT_2,
            _ => 0.0,
        };
        Self {
            reach: path.bounding_box().inflate(overhang, overhang),
            path,
            trace,
            layout_box: None,
            is_backing: false,
        }
    }

    /// The border of the area, true to about `tolerance`.
    pub fn border(&self, tolerance: f64) -> Shared<BezPath> {
        let Trace::Stroke(pen) = &self.trace else { return self.path.clone() };
        // A tolerance far below the path's own size would never be met.
        let tolerance = tolerance.max(self.reach.size().max_side() * 1e-7);
        Shared::new(kurbo::stroke(self.path.iter(), pen, &StrokeOpts::default(), tolerance))
    }

    pub fn contains(&self, point: Point) -> bool {
        if let Some(layout_box) = self.layout_box {
            return layout_box.contains(point);
        }
        if !self.reach.contains(point) {
            return false;
        }
        let winding = closed(&self.border(0.01)).winding(point);
        if self.trace == Trace::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }
}

/// The path with every subpath closed, as filling takes it.
pub(super) fn closed(path: &BezPath) -> BezPath {
    let mut closed = BezPath::new();
    for subpath in path.subpaths() {
        closed.extend(subpath.iter().copied());
        closed.close_path();
    }
    closed
}
