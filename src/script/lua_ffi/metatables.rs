//! `setmetatable`, which has to see every metatable and is too hot for a wrapper in Lua.

use std::ffi::c_int;

use mlua::{Function, Lua, ffi, lua_State};

use super::call_stock;
use super::internals::TableFlags;

const REVIEW: c_int = ffi::lua_upvalueindex(2);
/// The strings `__gc` and `__mode`.
const COLLECTOR_FIELDS: [c_int; 2] = [ffi::lua_upvalueindex(3), ffi::lua_upvalueindex(4)];

/// `stock` is Lua's own `setmetatable`, or that of `debug`. Before it, `review` is called with the same arguments if
/// the metatable has a field for the collector.
pub fn set_metatable(lua: &Lua, stock: Function, review: Function) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn set(state: *mut lua_State) -> c_int {
        // SAFETY: the metatable is read only if it is a table, and a C function has room for a call.
        unsafe {
            if ffi::lua_type(state, 2) == ffi::LUA_TTABLE {
                TableFlags::of(state, 2).set_is_metatable();
                let has_field = |field| {
                    ffi::lua_pushvalue(state, field);
                    ffi::lua_rawget(state, 2) != ffi::LUA_TNIL
                };
                if COLLECTOR_FIELDS.into_iter().any(has_field) {
                    ffi::lua_pushvalue(state, REVIEW);
                    ffi::lua_pushvalue(state, 1);
                    ffi::lua_pushvalue(state, 2);
                    ffi::lua_call(state, 2, 0);
                }
            }
            call_stock(state)
        }
    }
    // SAFETY: it is given the upvalues that it expects.
    unsafe { super::closure(lua, set, (stock, review, "__gc", "__mode")) }
}
