//! The copies of something that repeats.

use anyhow::Result;
use kurbo::{Affine, Rect, Vec2};

use crate::scene::walk::Walker;

/// The shifts that may bring a copy of `content` into `region`, row by row. Each of `periods` leads to the next copy,
/// if there is one. A period that is alone runs along its axis.
pub fn repeats(walker: &mut Walker<'_>, content: Rect, region: Rect, periods: [Option<Vec2>; 2]) -> Result<Vec<Vec2>> {
    let across = periods[0].unwrap_or(Vec2::new(1.0, 0.0));
    let down = periods[1].unwrap_or(Vec2::new(0.0, 1.0));
    let shifts =
        Rect::new(region.x0 - content.x1, region.y0 - content.y1, region.x1 - content.x0, region.y1 - content.y0);
    let counts = Affine::new([across.x, across.y, down.x, down.y, 0.0, 0.0]).inverse().transform_rect_bbox(shifts);
    let range = |period: Option<Vec2>, from: f64, to: f64| match period {
        Some(_) => i64::from(from.ceil() as i32)..i64::from(to.floor() as i32) + 1,
        None => 0..1,
    };
    let columns = range(periods[0], counts.x0, counts.x1);
    let rows = range(periods[1], counts.y0, counts.y1);
    let count = (columns.end - columns.start).saturating_mul(rows.end - rows.start).clamp(0, i32::MAX.into());
    if count == 0 {
        return Ok(Vec::new());
    }
    walker.count_steps(count as usize)?;
    Ok(rows.flat_map(|row| columns.clone().map(move |column| across * column as f64 + down * row as f64)).collect())
}
