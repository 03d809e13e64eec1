//! Colours, from and to Lua.

use anyhow::{Context, Result, ensure};
use mlua::{Table, Value as Lua};

use crate::pixels::Color;
use crate::script::lua_ffi::Results;
use crate::script::sources::looks_dim;
use crate::script::{Cx, Options, args, notices};

/// A CSS colour, or `{r, g, b[, a]}`, whose numbers are limited to 0-255.
pub fn color(cx: Cx<'_>, value: &Lua) -> Result<Color> {
    if let Lua::String(css) = value {
        return Color::parse(&String::from_utf8_lossy(&css.as_bytes()));
    }
    let table = args::as_table(value).ok_or_else(|| args::expected("a colour", value))?;
    let numbers: Vec<f64> = if table.raw_len() == 0 {
        let named = Options::new(value, &["r", "g", "b", "a"])?;
        let channel = |name| named.get(name, args::finite);
        let rgb = ["r", "g", "b"].map(|name| channel(name)?.with_context(|| format!("a colour needs '{name}'")));
        rgb.into_iter().chain(channel("a").transpose()).collect::<Result<_>>()?
    } else {
        args::list(value, args::finite)?
    };
    ensure!(matches!(numbers.len(), 3 | 4), "a colour has 3 or 4 numbers, not {}", numbers.len());
    if looks_dim(&numbers) {
        warn_if_literal(cx, &numbers);
    }
    Ok(Color::from_numbers(&numbers))
}

/// A colour that is worked out may well be that dark, so only one that stands in a script is questioned.
fn warn_if_literal(cx: Cx<'_>, numbers: &[f64]) {
    let written = cx.rt.sources.borrow().place_of_dim_color(numbers);
    if let Some(place) = written.filter(|_| cx.rt.notices.is_first_warning("colours of 0-1")) {
        let literal = numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
        notices::warn(cx, place, &format!("the numbers of a colour are 0-255, but {{{literal}}} looks like 0-1"));
    }
}

pub fn color_to_lua(cx: Cx<'_>, color: Color) -> Result<Table> {
    Ok(cx.lua.create_sequence_from(color.channels())?)
}

/// The colour that a sampled function returned, if it is beyond doubt.
#[inline]
pub fn plain_color(results: &Results, index: usize) -> Option<Color> {
    match results.text(index) {
        Some(css) => Color::from_css(css),
        None => results.numbers(index, &mut [0.0; 4]).and_then(plain_channels),
    }
}

#[inline]
pub fn plain_channels(numbers: &[f64]) -> Option<Color> {
    (numbers.len() >= 3 && !looks_dim(numbers)).then(|| Color::from_numbers(numbers))
}
