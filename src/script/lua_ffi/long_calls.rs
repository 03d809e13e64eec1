//! The functions of Lua's library that may not return for a long time, and that no hook can stop.
//!
//! A watchdog cannot read the stack of a thread that is running, so these tell it beforehand where they are called.

use std::ffi::{CStr, c_int};

use mlua::{Function, Lua, ffi, lua_State};

use super::call_stock;
use super::deadline::note_native_call;

/// Counts below this are over in a moment.
const LARGE_COUNT: f64 = 1e6;

/// What makes a call long.
#[derive(Clone, Copy)]
pub enum Risk {
    /// It waits for another program.
    Waiting,
    /// A large number among its arguments.
    Count,
    /// The `__len` of its first argument, which may say anything.
    Length,
}

/// `stock`, a C function without upvalues, with its calls noted if they may be long.
pub fn noting_place(lua: &Lua, stock: Function, risk: Risk) -> mlua::Result<Function> {
    let function: ffi::lua_CFunction = match risk {
        Risk::Waiting => noted,
        Risk::Count => noted_if_large,
        Risk::Length => noted_if_any_length,
    };
    // SAFETY: it is given the upvalue that it expects.
    unsafe { super::closure(lua, function, stock) }
}

unsafe extern "C-unwind" fn noted(state: *mut lua_State) -> c_int {
    // SAFETY: it is one of the closures above, and holds nothing that needs dropping during the call.
    unsafe {
        note_native_call(script_line(state));
        let results = call_stock(state);
        note_native_call(None);
        results
    }
}

unsafe extern "C-unwind" fn noted_if_large(state: *mut lua_State) -> c_int {
    // SAFETY: it is one of the closures above. A value that is no number reads as 0.
    unsafe {
        let is_large = (2..=ffi::lua_gettop(state)).any(|slot| ffi::lua_tonumber(state, slot).abs() > LARGE_COUNT);
        if is_large { noted(state) } else { call_stock(state) }
    }
}

unsafe extern "C-unwind" fn noted_if_any_length(state: *mut lua_State) -> c_int {
    // SAFETY: it is one of the closures above, and the field that is pushed is popped.
    unsafe {
        if ffi::luaL_getmetafield(state, 1, c"__len".as_ptr()) == ffi::LUA_TNIL {
            return call_stock(state);
        }
        ffi::lua_pop(state, 1);
        noted(state)
    }
}

/// The innermost call that is in a script, as `file:line`.
unsafe fn script_line(state: *mut lua_State) -> Option<String> {
    // SAFETY: the caller is running on this stack, and a record of zeros is what these functions fill in.
    unsafe {
        let mut record = std::mem::zeroed::<ffi::lua_Debug>();
        let mut level = 1;
        while ffi::lua_getstack(state, level, &mut record) != 0 {
            ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut record);
            if let [b'@', file @ ..] = CStr::from_ptr(record.source).to_bytes() {
                return Some(format!("{}:{}", String::from_utf8_lossy(file), record.currentline));
            }
            level += 1;
        }
        None
    }
}
