//! SVG path data. svgtypes reads the commands; arcs are converted here, because a tolerance that is relative to the
//! radius keeps tiny arcs round and huge ones few in segments.

use anyhow::{Result, anyhow, ensure};
use kurbo::{Arc, BezPath, PathEl, Point, SvgArc, Vec2};
use svgtypes::{Error, PathParser, PathSegment};

use super::measure::MAX_COORDINATE;

const COMMANDS: &str = "MmLlHhVvCcSsQqTtAaZz";

pub(super) fn path_data(d: &str) -> Result<BezPath> {
    let mut pen = Pen::default();
    for (index, segment) in PathParser::from(d).enumerate() {
        pen.follow(segment.map_err(|fault| explain(d, &fault))?);
        ensure!(
            pen.at.x.abs() <= MAX_COORDINATE && pen.at.y.abs() <= MAX_COORDINATE,
            "bad path data in command {}: a coordinate is larger than {MAX_COORDINATE:e}",
            index + 1
        );
    }
    Ok(pen.path)
}

fn explain(d: &str, fault: &Error) -> anyhow::Error {
    let position = match fault {
        Error::UnexpectedData(position) | Error::InvalidNumber(position) => *position,
        _ => d.chars().count() + 1,
    };
    let before: String = d.chars().take(position.saturating_sub(1)).collect();
    let rest = &d[before.len()..];
    let command = before.chars().rfind(|letter| COMMANDS.contains(*letter));
    let cause = match (command, rest.chars().next()) {
        (None, _) => "it must start with 'M' or 'm'".to_owned(),
        (Some(command), None) => format!("it ends before '{command}' has all its numbers"),
        (Some(command), Some(next)) if COMMANDS.contains(next) => format!("'{command}' needs more numbers"),
        (_, Some(next)) if next.is_alphabetic() => format!("'{next}' is not a path command"),
        (Some('Z' | 'z'), _) => "a command must follow 'Z'".to_owned(),
        (Some('A' | 'a'), Some('2'..='9')) if matches!(fault, Error::UnexpectedData(_)) => {
            "an arc's flags must be 0 or 1".to_owned()
        }
        _ => "expected a finite number".to_owned(),
    };
    let near: String = rest.chars().take(16).collect();
    let near = if near.is_empty() { near } else { format!(" ('{}')", near.escape_debug()) };
    anyhow!("bad path data at character {position}{near}: {cause}")
}

#[derive(Default)]
struct Pen {
    path: BezPath,
    at: Point,
    start: Point,
    /// The control points that `S` and `T` mirror; each only follows a curve of its own degree.
    cubic_control: Option<Point>,
    quad_control: Option<Point>,
}

impl Pen {
    fn follow(&mut self, segment: PathSegment) {
        let at = self.at;
        let point = |abs: bool, x: f64, y: f64| if abs { Point::new(x, y) } else { at + Vec2::new(x, y) };
        let mirrored = |control: Option<Point>| control.map_or(at, |control| at + (at - control));
        let (cubic, quad) = (mirrored(self.cubic_control.take()), mirrored(self.quad_control.take()));
        let element = match segment {
            PathSegment::MoveTo { abs, x, y } => PathEl::MoveTo(point(abs, x, y)),
            PathSegment::LineTo { abs, x, y } => PathEl::LineTo(point(abs, x, y)),
            PathSegment::HorizontalLineTo { abs, x } => PathEl::LineTo(Point::new(point(abs, x, 0.0).x, at.y)),
            PathSegment::VerticalLineTo { abs, y } => PathEl::LineTo(Point::new(at.x, point(abs, 0.0, y).y)),
            PathSegment::CurveTo { abs, x1, y1, x2, y2, x, y } => {
                PathEl::CurveTo(point(abs, x1, y1), point(abs, x2, y2), point(abs, x, y))
            }
            PathSegment::SmoothCurveTo { abs, x2, y2, x, y } => {
                PathEl::CurveTo(cubic, point(abs, x2, y2), point(abs, x, y))
            }
            PathSegment::Quadratic { abs, x1, y1, x, y } => PathEl::QuadTo(point(abs, x1, y1), point(abs, x, y)),
            PathSegment::SmoothQuadratic { abs, x, y } => PathEl::QuadTo(quad, point(abs, x, y)),
            PathSegment::EllipticalArc { abs, rx, ry, x_axis_rotation, large_arc, sweep, x, y } => {
                let (radii, x_rotation) = (Vec2::new(rx, ry), x_axis_rotation.to_radians());
                return self.arc(&SvgArc { from: at, to: point(abs, x, y), radii, x_rotation, large_arc, sweep });
            }
            PathSegment::ClosePath { .. } => PathEl::ClosePath,
        };
        match element {
            PathEl::CurveTo(_, control, _) => self.cubic_control = Some(control),
            PathEl::QuadTo(control, _) => self.quad_control = Some(control),
            _ => {}
        }
        self.push(element);
    }

    fn push(&mut self, element: PathEl) {
        if let PathEl::MoveTo(start) = element {
            self.start = start;
        }
        self.at = element.end_point().unwrap_or(self.start);
        self.path.push(element);
    }

    fn arc(&mut self, svg: &SvgArc) {
        let has_chord = svg.from.distance(svg.to) > 1.0 / MAX_COORDINATE;
        let arc = has_chord.then(|| Arc::from_svg_arc(svg)).flatten();
        let curves = arc.iter().flat_map(|arc| arc.append_iter(arc.radii.x.max(arc.radii.y) * 1e-5));
        let mut curves: Vec<PathEl> = curves.collect();
        // Rounding must not move the end, from which relative commands go on.
        match curves.last_mut() {
            Some(PathEl::CurveTo(_, _, end)) => *end = svg.to,
            _ => curves.push(PathEl::LineTo(svg.to)),
        }
        curves.into_iter().for_each(|curve| self.push(curve));
    }
}
