//! A number as text.

use anyhow::{Context, Result, anyhow};
use mlua::{Function, Lua, LuaOptions, StdLib, Value};

use crate::diagnostic::excerpt;

/// To fourteen digits, as Lua shows a number, but with no exponent.
pub fn plain_number(number: f64) -> String {
    let rounded: f64 = format!("{number:.13e}").parse().unwrap_or(number);
    if rounded == 0.0 { "0".into() } else { rounded.to_string() }
}

/// What `string.format` gives, except that zero has no minus sign, and that a whole-number format rounds, so that it
/// can show a number that is being tweened.
pub fn format_number(format: &str, number: f64) -> Result<String> {
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    let exact = if is_whole { Value::Integer(number as i64) } else { Value::Number(number) };
    let shown = match string_format(format, exact)? {
        None => string_format(format, Value::Number(number.round()))?,
        shown => shown,
    };
    let has_place = format.replace("%%", "").contains('%');
    let shown = shown.filter(|_| has_place).with_context(|| {
        format!(
            "the format '{}' needs one place for the number, as string.format takes it, such as %d or %.1f",
            excerpt(format)
        )
    })?;
    if number < 0.0 && Some(&shown) == string_format(format, Value::Number(-0.0))?.as_ref() {
        return Ok(string_format(format, Value::Integer(0))?.unwrap_or(shown));
    }
    Ok(shown)
}

/// Calls Lua's own function, in a VM that no script can reach or change. `None` if it refuses its arguments.
fn string_format(format: &str, number: Value) -> Result<Option<String>> {
    // Caught in Lua, since an error that reaches Rust is given a traceback, which takes longer than shaping the text.
    const FORMAT: &str = "local ok, text = pcall(string.format, ...) return ok and text or nil";
    thread_local! {
        static VM: mlua::Result<(Lua, Function)> = {
            let lua = Lua::new_with(StdLib::STRING, LuaOptions::default());
            lua.and_then(|lua| Ok((lua.clone(), lua.load(FORMAT).into_function()?)))
        };
    }
    VM.with(|vm| {
        let (_, function) = vm.as_ref().map_err(|fault| anyhow!("{fault}"))?;
        Ok(function.call::<Option<mlua::LuaString>>((format, number))?.map(|text| text.to_string_lossy()))
    })
}
