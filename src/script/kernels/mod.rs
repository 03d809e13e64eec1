//! What needs Lua's C interface: making the VM, stopping a call that is overdue, and the hottest calls.

mod fast_calls;
mod sampling;
mod watchdog;

use std::ffi::c_int;

use mlua::{Lua, LuaOptions, StdLib, ffi, lua_State};

use crate::scene::Value;

pub use fast_calls::{FastCall, node_key, placer, with_fast_path};
pub use sampling::{Coordinate, Declined, Results, sample};
pub use watchdog::{
    Interrupter, STOPPED, in_runtime, is_overdue, off_the_clock, on_the_clock, watched_call, while_loading,
    while_running,
};

pub fn new_vm() -> Lua {
    // SAFETY: the debug library and native modules can break the VM's invariants. `lua/sandbox.lua` runs before any
    // script, and takes both away unless the user has chosen to trust the scene.
    unsafe { Lua::unsafe_new_with(StdLib::ALL, LuaOptions::new()) }
}

/// The value in a slot of the stack, if it is a number that a field can hold.
///
/// # Safety
/// The slot must be on the stack, or just past it.
#[inline]
unsafe fn number_at(state: *mut lua_State, slot: c_int) -> Option<f64> {
    // SAFETY: the caller vouches for the slot.
    let number = unsafe {
        (ffi::lua_type(state, slot) == ffi::LUA_TNUMBER).then(|| ffi::lua_tonumberx(state, slot, std::ptr::null_mut()))
    };
    number.filter(|number| number.abs() <= Value::MAX_NUMBER)
}
