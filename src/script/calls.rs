//! Calls from Rust into Lua and back.

use std::cell::Cell;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, MultiValue, Thread};

use super::errors::INTERNAL_CHUNK;
use super::lua_ffi::{self, Coordinate, Declined, Results};
use super::{Args, Cx, errors, memory};
use crate::diagnostic::excerpt;
use crate::files;

/// Each level takes room on the native stack, and Lua's own limit would not name the cause.
const MAX_CALL_DEPTH: usize = 48;

#[derive(Default)]
pub struct CallCounts {
    /// How many calls into Lua are running, one within the other.
    depth: Cell<usize>,
    in_frame: Cell<u64>,
}

impl CallCounts {
    /// Whether a script is running, which could catch an error.
    pub fn is_in_lua(&self) -> bool {
        self.depth.get() > 0
    }

    /// Whether one more call into Lua would be too deep.
    pub fn is_at_limit(&self) -> bool {
        self.depth.get() >= MAX_CALL_DEPTH
    }

    /// How often the current frame has entered Lua.
    pub fn in_frame(&self) -> u64 {
        self.in_frame.get()
    }

    pub fn begin_frame(&self) {
        self.in_frame.set(0);
    }
}

/// A function for scripts. Its errors get its `name`, if it has one, and the place of the call.
///
/// One with a name fails if it is given options that `body` does not read.
pub fn api_function<R: IntoLuaMulti>(
    cx: Cx<'_>,
    name: &str,
    body: impl Fn(Cx<'_>, Args) -> Result<R> + 'static,
) -> Result<Function> {
    let rt = cx.rt.clone();
    let name = name.to_owned();
    Ok(cx.lua.create_function(move |lua, arguments: MultiValue| {
        let cx = Cx { lua, rt: &rt };
        let run = || {
            memory::balance(cx)?;
            if name.is_empty() {
                return body(cx, Args(arguments));
            }
            match Args(arguments).with_unread_options(|arguments| body(cx, arguments)) {
                // With no caller, it is itself a callback, and the table is an event that it has no use for.
                (Ok(_), Some(option)) if lua.inspect_stack(1, |_| ()).is_some() => {
                    bail!("it takes no options here, but was given '{}'", excerpt(&option))
                }
                (result, _) => result,
            }
        };
        lua_ffi::in_runtime(true, run).map_err(|error| errors::raise(cx, &name, error))
    })?)
}

/// Calls a function of the script's. It runs as a coroutine, whose stack is still there to be read after it has
/// run out of memory.
pub fn call<R: FromLuaMulti>(cx: Cx<'_>, function: &Function, arguments: impl IntoLuaMulti) -> Result<R> {
    let thread = cx.lua.create_thread(function.clone())?;
    let results = resume(cx, &thread, arguments)?;
    if thread.is_resumable() {
        return Err(errors::explain_lua(
            cx,
            &mlua::Error::runtime("attempt to yield from outside a coroutine"),
            &traceback(cx, &thread),
        ));
    }
    Ok(R::from_lua_multi(results, cx.lua)?)
}

pub fn resume(cx: Cx<'_>, thread: &Thread, arguments: impl IntoLuaMulti) -> Result<MultiValue> {
    let rt = cx.rt;
    let depth = rt.calls.depth.get();
    ensure!(!rt.interrupter.is_stopped(), "the scene was stopped");
    ensure!(
        !rt.calls.is_at_limit(),
        "callbacks are nested more than {MAX_CALL_DEPTH} deep: is there a recursion without end?"
    );
    memory::balance(cx)?;
    rt.calls.in_frame.set(rt.calls.in_frame.get() + 1);
    rt.calls.depth.set(depth + 1);
    let run = || {
        lua_ffi::resume(cx.lua, thread, arguments).map_err(|error| {
            let error = errors::explain_lua(cx, &error, &traceback(cx, thread));
            close(cx, thread);
            error
        })
    };
    let result = if depth == 0 { lua_ffi::on_the_clock(rt.settings.timeout, &rt.interrupter, run) } else { run() };
    rt.calls.depth.set(depth);
    result.map_err(|error| errors::with_frame(cx, error))
}

/// Closes the `<close>` variables of a coroutine that has failed. Its first error is the one to report.
fn close(cx: Cx<'_>, thread: &Thread) {
    // After the timeout's error, a coroutine runs no hook, so nothing could stop an endless `__close`.
    if let (false, Ok(close)) = (lua_ffi::is_overdue(), cx.internal::<Function>("close_thread")) {
        _ = lua_ffi::while_running(thread.state(), || close.call::<()>(thread));
    }
}

/// Calls a function from within a call of the script's, at less cost than [`call`].
pub fn call_within<R: FromLuaMulti>(cx: Cx<'_>, function: &Function, arguments: impl IntoLuaMulti) -> Result<R> {
    if !cx.rt.calls.is_in_lua() {
        return call(cx, function, arguments);
    }
    ensure!(!lua_ffi::is_overdue(), "{}", lua_ffi::STOPPED.to_string_lossy());
    lua_ffi::in_runtime(false, || function.call(arguments)).map_err(|error| errors::explain_lua(cx, &error, ""))
}

/// Calls a function for one point after another, for as long as `take` takes its results.
pub fn sample<C: Coordinate>(
    cx: Cx<'_>,
    function: &Function,
    points: &mut impl Iterator<Item = (C, C)>,
    mut take: impl FnMut((C, C), &Results) -> Option<()>,
) -> Result<Declined<C>> {
    if !cx.rt.calls.is_in_lua() {
        return points.next().map(|point| Ok((point, call(cx, function, point)?))).transpose();
    }
    let declined = lua_ffi::in_runtime(false, || lua_ffi::sample(cx.lua, function, points, &mut take));
    let declined = declined.map_err(|error| errors::explain_lua(cx, &error, ""))?;
    ensure!(!lua_ffi::is_overdue(), "{}", lua_ffi::STOPPED.to_string_lossy());
    Ok(declined)
}

fn traceback(cx: Cx<'_>, thread: &Thread) -> String {
    // It may have failed for lack of memory.
    memory::set_heap_limit(cx, usize::MAX);
    let traceback =
        cx.internal::<Function>("traceback").and_then(|traceback| Ok(traceback.call::<mlua::LuaString>(thread)?));
    memory::limit_heap(cx);
    traceback.map(|text| text.to_string_lossy()).unwrap_or_default()
}

/// Compiles a script that lies beside the scene.
pub fn load_file(cx: Cx<'_>, name: &Path) -> Result<Function> {
    const BYTECODE_MARK: &[u8] = b"\x1bLua";
    let bytes = cx.rt.resources.files.read(name)?;
    let shown = cx.rt.resources.shown(name);
    if bytes.starts_with(BYTECODE_MARK) {
        ensure!(cx.rt.settings.trust, "{shown} is compiled bytecode, which only --trust allows");
        return Ok(cx.lua.load(bytes).set_mode(mlua::chunk::ChunkMode::Binary).into_function()?);
    }
    load_text(cx, &shown, files::text(&bytes, &shown)?)
}

/// Runs some of the runtime's own Lua code, which is given the table that it shares with Rust.
pub fn run_internal(cx: Cx<'_>, code: &str) -> Result<()> {
    Ok(cx.lua.load(code).set_name(format!("={INTERNAL_CHUNK}")).call(&cx.rt.internals)?)
}

pub fn load_text(cx: Cx<'_>, name: &str, text: &str) -> Result<Function> {
    cx.rt.sources.borrow_mut().add(name, text);
    // A `#!` line becomes a comment, so that the lines keep their numbers.
    let code = if text.starts_with('#') { format!("-- {text}") } else { text.to_owned() };
    let chunk = cx.lua.load(code).set_name(format!("@{name}")).set_mode(mlua::chunk::ChunkMode::Text);
    chunk.into_function().map_err(|error| errors::explain_lua(cx, &error, ""))
}
