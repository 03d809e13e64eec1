//! The curve through keys whose ease is "smooth".
//!
//! Each number follows a cubic from key to key, and has one slope on both sides of a key, so there is no corner. The
//! slopes are Fritsch and Butland's: zero where the keys turn back, so the curve never overshoots one.

use super::Value;
use crate::pixels::Color;

/// A key: when it is reached, and its value.
pub type Stop<'a> = (f64, &'a Value);

/// The way from one key to the next.
#[derive(Debug)]
pub struct SmoothSegment {
    /// The four Bézier control values of each number.
    cubics: Vec<[f64; 4]>,
    end: Value,
}

impl SmoothSegment {
    /// Nothing, unless the two keys are numbers, colours or lists of as many numbers. Where there is no key `before` or
    /// `after`, the curve is at rest.
    pub fn new(before: Option<Stop<'_>>, from: Stop<'_>, to: Stop<'_>, after: Option<Stop<'_>>) -> Option<Self> {
        let is_alike = |stop: &Stop<'_>| {
            std::mem::discriminant(stop.1) == std::mem::discriminant(to.1) && count(stop.1) == count(to.1)
        };
        if count(to.1) == 0 || !is_alike(&from) {
            return None;
        }
        let third = (to.0 - from.0) / 3.0;
        let cubic = |index: usize| {
            let point = |stop: Stop<'_>| (stop.0, number(stop.1, index));
            let (start, end) = (point(from), point(to));
            let leaving = before.filter(is_alike).map_or(0.0, |before| slope(point(before), start, end));
            let arriving = after.filter(is_alike).map_or(0.0, |after| slope(start, end, point(after)));
            [start.1, start.1 + leaving * third, end.1 - arriving * third, end.1]
        };
        Some(Self { cubics: (0..count(to.1)).map(cubic).collect(), end: to.1.clone() })
    }

    pub fn at(&self, share: f64) -> Value {
        let number = |&[a, b, c, d]: &[f64; 4]| {
            // About its start, so that a number which stays the same stays exact.
            let rest = 1.0 - share;
            a + 3.0 * rest * share * (rest * (b - a) + share * (c - a)) + share.powi(3) * (d - a)
        };
        match self.end {
            _ if share >= 1.0 => self.end.clone(),
            Value::Number(_) => Value::Number(number(&self.cubics[0])),
            Value::Color(_) => {
                Value::Color(Color::from(std::array::from_fn(|index| (number(&self.cubics[index]) + 0.5) as u8)))
            }
            _ => Value::numbers(self.cubics.iter().map(number).collect::<Vec<_>>()),
        }
    }
}

/// How many numbers a value consists of. A clear colour has none, since it fades without changing its hue.
fn count(value: &Value) -> usize {
    match value {
        Value::Color(Color::TRANSPARENT) => 0,
        Value::Color(_) => 4,
        other => other.as_numbers().len(),
    }
}

fn number(value: &Value, index: usize) -> f64 {
    match value {
        Value::Color(color) => color.channels()[index].into(),
        other => other.as_numbers()[index],
    }
}

/// The slope at the middle one of three points, each a time and a value.
fn slope(before: (f64, f64), at: (f64, f64), after: (f64, f64)) -> f64 {
    let (earlier, later) = (at.0 - before.0, after.0 - at.0);
    let arriving = (at.1 - before.1) / earlier;
    let leaving = (after.1 - at.1) / later;
    if earlier <= 0.0 || later <= 0.0 || arriving * leaving <= 0.0 {
        return 0.0;
    }
    3.0 * (earlier + later) / ((2.0 * later + earlier) / arriving + (later + 2.0 * earlier) / leaving)
}
