//! The two things that are needed of Lua's objects and that its C interface does not tell: where an object's block
//! starts, and whether a table has gained a key.
//!
//! The structures here mirror `lobject.h` of the Lua 5.4 that is built into the program. `tests/lua/keys_test.lua`
//! fails if they stop doing so.

use std::ffi::{c_int, c_void};
use std::mem::offset_of;

use mlua::{ffi, lua_State};

#[repr(C)]
struct TableStart {
    next: *mut c_void,
    tag: u8,
    color: u8,
    flags: u8,
}

#[repr(C)]
struct Userdata<Rest> {
    next: *mut c_void,
    tag: u8,
    color: u8,
    user_value_count: u16,
    length: usize,
    metatable: *mut c_void,
    rest: Rest,
}

#[repr(C)]
struct UserValues {
    gray_list: *mut c_void,
    first: UserValue,
}

#[repr(C)]
struct UserValue {
    value: f64,
    tag: u8,
}

/// The allocation that holds the table, function, userdata or coroutine in a slot.
///
/// # Safety
/// The slot must be on the stack, which must have room for one more value.
#[inline]
pub unsafe fn block_of(state: *mut lua_State, slot: c_int) -> Option<*const u8> {
    // SAFETY: the caller vouches for the stack, what is pushed is popped, and each offset stays within its object.
    unsafe {
        let pointer = ffi::lua_topointer(state, slot).cast::<u8>();
        match ffi::lua_type(state, slot) {
            ffi::LUA_TTABLE => Some(pointer),
            ffi::LUA_TFUNCTION if ffi::lua_iscfunction(state, slot) == 0 => Some(pointer),
            // A C function without upvalues is only the address of its code.
            ffi::LUA_TFUNCTION if !ffi::lua_getupvalue(state, slot, 1).is_null() => {
                ffi::lua_pop(state, 1);
                Some(pointer)
            }
            ffi::LUA_TTHREAD => Some(ffi::lua_getextraspace(ffi::lua_tothread(state, slot)).cast_const().cast()),
            ffi::LUA_TUSERDATA => Some(pointer.sub(userdata_offset(state, slot))),
            _ => None,
        }
    }
}

/// How far into its block a userdata's bytes start.
unsafe fn userdata_offset(state: *mut lua_State, slot: c_int) -> usize {
    let has_user_value = |index: &c_int| {
        // SAFETY: the caller has a userdata in the slot, and room for the value, which is popped.
        unsafe {
            let found = ffi::lua_getiuservalue(state, slot, *index);
            ffi::lua_pop(state, 1);
            found != ffi::LUA_TNONE
        }
    };
    match (1..).take_while(has_user_value).count() {
        0 => offset_of!(Userdata<f64>, rest),
        count => offset_of!(Userdata<UserValues>, rest.first) + count * size_of::<UserValue>(),
    }
}

/// Lua sets this flag when it has looked for `__eq` in a metatable in vain, and clears it in any table that gains a
/// key. So in a table that is no metatable and has no `__eq`, it is free to mean that the keys have been seen.
///
/// Only `lua_rawseti` leaves it set. Scripts cannot call that, and Rust uses it only to fill new lists.
const KEYS_SEEN: u8 = 1 << 5;
/// A flag that Lua does not use.
const IS_METATABLE: u8 = 1 << 6;

/// The flags of a table.
#[derive(Clone, Copy)]
pub struct TableFlags(*mut u8);

impl TableFlags {
    /// # Safety
    /// The slot must hold a table, which must outlive the result.
    #[inline]
    pub unsafe fn of(state: *mut lua_State, slot: c_int) -> Self {
        // SAFETY: a table's pointer is that of its structure.
        Self(unsafe { &raw mut (*ffi::lua_topointer(state, slot).cast::<TableStart>().cast_mut()).flags })
    }

    /// Whether it is certain that no key was added since [`Self::set_keys_seen`], or since the table was made.
    #[inline]
    pub fn are_keys_seen(self) -> bool {
        // SAFETY: the table is alive.
        unsafe { *self.0 & (KEYS_SEEN | IS_METATABLE) == KEYS_SEEN }
    }

    /// The table must have no `__eq`.
    #[inline]
    pub fn set_keys_seen(self) {
        // SAFETY: the table is alive, and what the flag means to Lua is true.
        unsafe { *self.0 |= KEYS_SEEN }
    }

    #[inline]
    pub fn clear_keys_seen(self) {
        // SAFETY: the table is alive, and without the flag Lua only looks for `__eq` again.
        unsafe { *self.0 &= !KEYS_SEEN }
    }

    #[inline]
    pub fn set_is_metatable(self) {
        // SAFETY: the table is alive, and Lua neither reads nor writes this flag.
        unsafe { *self.0 |= IS_METATABLE }
    }
}
