use std::sync::OnceLock;

use anyhow::{Result, ensure};
use kurbo::{BezPath, PathEl, Point};

use super::measure::{MAX_COORDINATE, Measure};
use crate::display::Shared;
use crate::pixels::Color;

/// A path that can be walked along at constant speed.
#[derive(Debug)]
pub struct Curve {
    path: Shared<BezPath>,
    colors: Option<Vec<Color>>,
    measure: OnceLock<Measure>,
}

impl Curve {
    pub fn new(path: BezPath) -> Result<Self> {
        ensure!(path.is_finite(), "a path's coordinates must be finite numbers");
        let Some(first) = path.elements().first() else { return Ok(Self::unchecked(Shared::new(path), None)) };
        ensure!(matches!(first, PathEl::MoveTo(_)), "a path must start with a move");
        let reach = path.control_box();
        ensure!(
            [reach.x0, reach.y0, reach.x1, reach.y1].iter().all(|edge| edge.abs() <= MAX_COORDINATE),
            "a path's coordinates must be no larger than {MAX_COORDINATE:e}"
        );
        Ok(Self::unchecked(Shared::new(with_explicit_moves(&path)), None))
    }

    /// Reads SVG path data.
    pub fn parse(d: &str) -> Result<Self> {
        Self::new(super::parse::path_data(d)?)
    }

    /// An open polyline, perhaps with a colour for each point.
    pub fn from_samples(points: Vec<Point>, colors: Option<Vec<Color>>) -> Result<Self> {
        if let Some(colors) = &colors {
            let (count, colors) = (points.len(), colors.len());
            ensure!(count == colors, "either every point has a colour or none has: {colors} of {count} do");
        }
        for (number, point) in (1..).zip(&points) {
            ensure!(point.is_finite(), "point {number} of the path is {point}, which is not finite");
        }
        Ok(Self { colors, ..Self::new(polyline(points))? })
    }

    pub(super) fn unchecked(path: Shared<BezPath>, colors: Option<Vec<Color>>) -> Self {
        Self { path, colors, measure: OnceLock::new() }
    }

    pub fn path(&self) -> &Shared<BezPath> {
        &self.path
    }

    /// One for each point of a sampled polyline.
    pub fn colors(&self) -> Option<&[Color]> {
        self.colors.as_deref()
    }

    pub(super) fn measure(&self) -> &Measure {
        self.measure.get_or_init(|| Measure::new(self.path.elements()))
    }

    /// The jumps between subpaths do not count.
    pub fn length(&self) -> f64 {
        self.measure().length()
    }

    /// The point at a fraction of the length, held within 0-1, and the heading there in degrees clockwise from
    /// 3 o'clock. An empty path lies at the origin.
    pub fn at(&self, fraction: f64) -> (Point, f64) {
        let (point, direction) = self.measure().at(unit(fraction) * self.length());
        (point, direction.atan2().to_degrees())
    }

    /// As [`Self::at`], but goes round again on a closed path, and straight on past the ends of an open one.
    pub fn at_distance(&self, distance: f64) -> (Point, f64) {
        let measure = self.measure();
        let distance = if distance.is_nan() { 0.0 } else { distance.clamp(-MAX_COORDINATE, MAX_COORDINATE) };
        let distance = if measure.is_closed() { distance.rem_euclid(measure.length()) } else { distance };
        let within = distance.clamp(0.0, measure.length());
        let (point, direction) = measure.at(within);
        (point + direction * (distance - within), direction.atan2().to_degrees())
    }

    pub fn color_at(&self, fraction: f64) -> Option<Color> {
        let colors = self.colors()?;
        match self.measure().locate(unit(fraction) * self.length()) {
            Some((stretch, t)) => Some(mix(colors[stretch.element - 1], colors[stretch.element], t)),
            None => colors.first().copied(),
        }
    }

    /// The colour at the place that [`Self::at_distance`] gives.
    pub fn color_at_distance(&self, distance: f64) -> Option<Color> {
        let fraction = distance / self.length();
        self.color_at(if self.measure().is_closed() { fraction.rem_euclid(1.0) } else { fraction })
    }

    /// As [`Self::trimmed`], slid along by the fraction `offset`. What passes the end comes in again at the start, and
    /// on a closed path the two are one line.
    pub fn trimmed_with_offset(&self, from: f64, to: f64, offset: f64) -> BezPath {
        let share = (unit(to) - unit(from)).abs();
        if offset.fract() == 0.0 || share == 0.0 || share == 1.0 {
            return self.trimmed(from, to);
        }
        let start = (unit(from).min(unit(to)) + offset).rem_euclid(1.0);
        let mut line = self.trimmed(start, start + share);
        let wrapped = self.trimmed(0.0, start + share - 1.0);
        let end = line.elements().last().and_then(PathEl::end_point);
        let restart = wrapped.elements().first().and_then(PathEl::end_point);
        let is_joined = end.zip(restart).is_some_and(|(end, restart)| end.distance(restart) <= self.length() * 1e-6);
        line.extend(wrapped.iter().skip(usize::from(is_joined)));
        line
    }

    /// The part between two fractions of the whole length. A subpath that is kept whole stays closed.
    pub fn trimmed(&self, from: f64, to: f64) -> BezPath {
        let (from, to) = (unit(from).min(unit(to)), unit(from).max(unit(to)));
        if from == 0.0 && to == 1.0 {
            return BezPath::clone(&self.path);
        }
        self.measure().trimmed(self.path.elements(), from * self.length(), to * self.length())
    }
}

/// The same path, in which only a move ever follows a close.
fn with_explicit_moves(path: &BezPath) -> BezPath {
    let (mut explicit, mut start) = (BezPath::with_capacity(path.elements().len()), Point::ZERO);
    for element in path {
        let closed = explicit.elements().last() == Some(&PathEl::ClosePath);
        match element {
            PathEl::MoveTo(point) => start = point,
            PathEl::ClosePath if closed => continue,
            _ if closed => explicit.move_to(start),
            _ => {}
        }
        explicit.push(element);
    }
    explicit
}

fn unit(fraction: f64) -> f64 {
    if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) }
}

pub(super) fn mix(from: Color, to: Color, t: f64) -> Color {
    let (from, to) = (from.channels().map(f64::from), to.channels().map(f64::from));
    Color::from(std::array::from_fn::<u8, 4, _>(|index| (from[index] + (to[index] - from[index]) * t).round() as u8))
}

/// Straight lines through points.
pub fn polyline(points: impl IntoIterator<Item = Point>) -> BezPath {
    let step = |(index, point)| if index == 0 { PathEl::MoveTo(point) } else { PathEl::LineTo(point) };
    points.into_iter().enumerate().map(step).collect()
}
