//! Points and bounds as the arguments and the results of calls.

use anyhow::Result;
use kurbo::Point;
use mlua::{MultiValue, Value as Lua};

use super::number_to_lua;
use crate::scene::Extent;
use crate::script::{Args, args};

/// A method's `x, y, z`, each of which is 0 if it is left out.
pub fn point_arguments(a: &Args) -> Result<[f64; 3]> {
    let coordinate = |index, name| anyhow::Ok(a.optional(index, name, args::number)?.unwrap_or(0.0));
    Ok([coordinate(1, "x")?, coordinate(2, "y")?, coordinate(3, "z")?])
}

pub fn number_results(numbers: impl IntoIterator<Item = f64>) -> MultiValue {
    numbers.into_iter().map(number_to_lua).collect()
}

/// `x, y`, or nil.
pub fn point_results(point: Option<Point>) -> MultiValue {
    point.map_or_else(|| [Lua::Nil].into_iter().collect(), |point| number_results([point.x, point.y]))
}

/// `x, y, w, h`, or `x, y, z, w, h, d`.
pub fn extent_results(extent: Extent) -> MultiValue {
    match extent {
        Extent::Flat(rect) => number_results([rect.x0, rect.y0, rect.width(), rect.height()]),
        Extent::Solid(least, most) => {
            number_results([least, most - least].into_iter().flat_map(|triple| triple.to_array()).map(f64::from))
        }
    }
}
