//! The order of a table's keys, which is the same in every run.

use std::ffi::c_int;

use mlua::{ffi, lua_State};

use super::{heap, node_key, string_at};

/// A key's place in the order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank<'a> {
    /// A number as the nearest float, and how far an integer is from that.
    NumberFromOne(f64, i32),
    OtherNumber(f64, i32),
    String(&'a [u8]),
    Boolean(bool),
    Node(i64),
    /// An object of Lua's own library.
    BuiltIn(i64),
    /// Any other, by when it was made.
    Object(u64),
    /// Light userdata, and the functions of native modules.
    Foreign(usize),
}

impl Rank<'_> {
    /// `built_ins` is the slot of a table that numbers the objects of Lua's own library.
    ///
    /// # Safety
    /// Both slots must be valid, and not counted from the top. The stack must have room for one more value, and a
    /// string must outlive its rank.
    #[inline]
    pub unsafe fn of(state: *mut lua_State, slot: c_int, built_ins: c_int) -> Self {
        // SAFETY: the caller vouches for the slots, and each value is read as the type that it has.
        unsafe {
            match ffi::lua_type(state, slot) {
                ffi::LUA_TSTRING => Self::String(string_at(state, slot)),
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, slot) != 0 => {
                    let integer = ffi::lua_tointeger(state, slot);
                    let nearest = integer as f64;
                    Self::of_number(nearest, (i128::from(integer) - nearest as i128) as i32)
                }
                ffi::LUA_TNUMBER => Self::of_number(ffi::lua_tonumber(state, slot), 0),
                ffi::LUA_TBOOLEAN => Self::Boolean(ffi::lua_toboolean(state, slot) != 0),
                _ => Self::of_object(state, slot, built_ins),
            }
        }
    }

    #[inline]
    fn of_number(nearest: f64, rest: i32) -> Self {
        if nearest >= 1.0 { Self::NumberFromOne(nearest, rest) } else { Self::OtherNumber(nearest, rest) }
    }

    unsafe fn of_object(state: *mut lua_State, slot: c_int, built_ins: c_int) -> Self {
        // SAFETY: as for `of`; each value that is pushed is popped.
        unsafe {
            let pop_integer = || {
                let integer = (ffi::lua_isinteger(state, -1) != 0).then(|| ffi::lua_tointeger(state, -1));
                ffi::lua_pop(state, 1);
                integer
            };
            if ffi::lua_type(state, slot) == ffi::LUA_TTABLE {
                ffi::lua_rawgetp(state, slot, node_key().0);
                if let Some(id) = pop_integer() {
                    return Self::Node(id);
                }
            }
            if let Some(number) = heap::number_of(state, slot) {
                return Self::Object(number);
            }
            ffi::lua_pushvalue(state, slot);
            ffi::lua_rawget(state, built_ins);
            pop_integer().map_or_else(|| Self::Foreign(ffi::lua_topointer(state, slot).addr()), Self::BuiltIn)
        }
    }

    /// Whether the collector may take such a key.
    pub fn is_collectable(self) -> bool {
        matches!(self, Self::Node(_) | Self::BuiltIn(_) | Self::Object(_) | Self::Foreign(_))
    }
}
