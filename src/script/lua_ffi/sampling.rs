//! Calls one function for thousands of points, straight on Lua's stack.
//!
//! Through mlua, a call and its results take longer than most such functions do. Results that are not plain are
//! handed back as they are, for the ordinary readers and their errors.

use std::ffi::c_int;

use mlua::{Function, IntoLua, Lua, MultiValue, ffi, lua_State};

use super::{is_overdue, number_at, string_at};

/// As many as a vertex has.
const RESULTS: usize = 6;

/// A number that is passed as an integer or as a float, as its type says.
pub trait Coordinate: Copy + IntoLua {
    /// # Safety
    /// The stack must have room for it.
    unsafe fn push(self, state: *mut lua_State);
}

impl Coordinate for i32 {
    unsafe fn push(self, state: *mut lua_State) {
        // SAFETY: the caller has room.
        unsafe { ffi::lua_pushinteger(state, self.into()) }
    }
}

impl Coordinate for f64 {
    unsafe fn push(self, state: *mut lua_State) {
        // SAFETY: the caller has room.
        unsafe { ffi::lua_pushnumber(state, self) }
    }
}

/// A point whose results have yet to be read.
pub type Declined<C> = Option<((C, C), MultiValue)>;

/// What a call returned, padded with nils. It lies on the stack just above the function.
pub struct Results(*mut lua_State);

impl Results {
    /// A place that is past the results reads as the last one.
    #[inline]
    fn slot(index: usize) -> c_int {
        2 + index.min(RESULTS - 1) as c_int
    }

    #[inline]
    fn type_at(&self, slot: c_int) -> c_int {
        // SAFETY: every slot that is asked for is on the stack.
        unsafe { ffi::lua_type(self.0, slot) }
    }

    #[inline]
    pub fn is_nil(&self, index: usize) -> bool {
        self.type_at(Self::slot(index)) == ffi::LUA_TNIL
    }

    #[inline]
    pub fn number(&self, index: usize) -> Option<f64> {
        // SAFETY: every result's slot is on the stack.
        unsafe { number_at(self.0, Self::slot(index)) }
    }

    #[inline]
    pub fn text(&self, index: usize) -> Option<&str> {
        (self.type_at(Self::slot(index)) == ffi::LUA_TSTRING).then_some(())?;
        // SAFETY: it is a string, which stays on the stack for as long as `self` lives.
        std::str::from_utf8(unsafe { string_at(self.0, Self::slot(index)) }).ok()
    }

    /// A list of numbers that fits in `room`.
    #[inline]
    pub fn numbers<'a>(&self, index: usize, room: &'a mut [f64]) -> Option<&'a [f64]> {
        let slot = Self::slot(index);
        (self.type_at(slot) == ffi::LUA_TTABLE).then_some(())?;
        // SAFETY: it is a table.
        let numbers = room.get_mut(..unsafe { ffi::lua_rawlen(self.0, slot) })?;
        for (number, place) in numbers.iter_mut().zip(1..) {
            // SAFETY: a C function has room for twenty values, and this one is popped at once.
            let found = unsafe {
                ffi::lua_rawgeti(self.0, slot, place);
                let found = number_at(self.0, -1);
                ffi::lua_settop(self.0, -2);
                found
            };
            *number = found?;
        }
        Some(numbers)
    }
}

/// Calls `function` for each point, until `take` declines its results or the call is overdue.
pub fn sample<C: Coordinate>(
    lua: &Lua,
    function: &Function,
    points: &mut impl Iterator<Item = (C, C)>,
    take: &mut impl FnMut((C, C), &Results) -> Option<()>,
) -> mlua::Result<Declined<C>> {
    let mut declined = None;
    // SAFETY: the function is the only value on the stack, and a C function has room for a call and its results.
    // An error jumps over nothing that needs dropping: the closure only borrows.
    let results = unsafe {
        lua.exec_raw(function, |state| {
            while let Some(point) = points.next().filter(|_| !is_overdue()) {
                ffi::lua_settop(state, 1);
                ffi::lua_pushvalue(state, 1);
                point.0.push(state);
                point.1.push(state);
                ffi::lua_call(state, 2, RESULTS as c_int);
                if take(point, &Results(state)).is_none() {
                    declined = Some(point);
                    break;
                }
            }
            ffi::lua_remove(state, 1);
        })?
    };
    Ok(declined.map(|point| (point, results)))
}
