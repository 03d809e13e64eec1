//! Runs coroutines, and tells the deadline which one is running.

use std::ffi::c_int;

use mlua::{Function, IntoLuaMulti, Lua, MultiValue, Thread, Value, ffi, lua_State};

use super::while_running;

/// Resumes a coroutine, and leaves one that fails as it is, so that it can be closed.
///
/// mlua's own `resume` clears its stack, which runs `__close` where an error aborts the program and no hook is called.
pub fn resume(lua: &Lua, thread: &Thread, arguments: impl IntoLuaMulti) -> mlua::Result<MultiValue> {
    let coroutine = thread.state();
    let mut has_failed = false;
    // SAFETY: `thread` keeps the coroutine alive, and room is made for what is moved. An error jumps over nothing that
    // needs dropping: the closure only borrows, and `lua_resume` raises none.
    let mut results: MultiValue = unsafe {
        lua.exec_raw(arguments, |state| {
            let argument_count = ffi::lua_gettop(state);
            if ffi::lua_checkstack(coroutine, argument_count) == 0 {
                ffi::luaL_error(state, c"too many arguments to resume".as_ptr());
            }
            ffi::lua_xmove(state, coroutine, argument_count);
            let mut result_count = 0;
            let run = || ffi::lua_resume(coroutine, state, argument_count, &mut result_count);
            has_failed = !matches!(while_running(coroutine, run), ffi::LUA_OK | ffi::LUA_YIELD);
            if has_failed {
                ffi::lua_xmove(coroutine, state, 1);
            } else {
                ffi::luaL_checkstack(state, result_count, c"too many results".as_ptr());
                ffi::lua_xmove(coroutine, state, result_count);
            }
        })?
    };
    if !has_failed {
        return Ok(results);
    }
    Err(match results.pop_front().unwrap_or_default() {
        Value::Error(error) => *error,
        Value::String(message) => mlua::Error::runtime(message.to_string_lossy()),
        other => mlua::Error::runtime(other.to_string()?),
    })
}

/// For Lua's own coroutines: `watched(fn, co, ...)` calls `fn(co, ...)` with `co` as the one to stop.
pub fn watched_call(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn watched(state: *mut lua_State) -> c_int {
        // SAFETY: the coroutine is kept alive by a copy at the bottom of the stack, and the call is protected, so
        // that an error passes over no Rust frame that has something to undo.
        unsafe {
            ffi::lua_settop(state, ffi::lua_gettop(state).max(2));
            let coroutine = Some(ffi::lua_tothread(state, 2)).filter(|coroutine| !coroutine.is_null()).unwrap_or(state);
            ffi::lua_pushvalue(state, 2);
            ffi::lua_insert(state, 1);
            let arguments = ffi::lua_gettop(state) - 2;
            if while_running(coroutine, || ffi::lua_pcall(state, arguments, ffi::LUA_MULTRET, 0)) != ffi::LUA_OK {
                ffi::lua_error(state);
            }
            ffi::lua_gettop(state) - 1
        }
    }
    // SAFETY: it keeps to the rules of a C function.
    unsafe { lua.create_c_function(watched) }
}
