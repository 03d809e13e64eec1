//! `string.find`, `match`, `gmatch` and `gsub`, on a matcher that the timeout can stop.
//!
//! An error jumps over these functions, so none holds anything that needs dropping.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ops::Range;

use mlua::{Lua, Table, ffi, lua_State};

use super::{STOPPED, is_overdue, string_at};
use crate::script::pattern::{Capture, Failure, Matcher, is_plain};

pub fn install_searches(lua: &Lua, string: &Table) -> mlua::Result<()> {
    let functions: [(&str, ffi::lua_CFunction); 4] =
        [("find", find), ("match", match_), ("gmatch", gmatch), ("gsub", gsub)];
    // SAFETY: they need no upvalue. Having one makes them objects, with a place in the order of keys.
    functions
        .into_iter()
        .try_for_each(|(name, function)| string.raw_set(name, unsafe { super::closure(lua, function, false) }?))
}

/// A call of one of these functions, with its matcher.
struct Search<'a> {
    state: *mut lua_State,
    matcher: Matcher<'a>,
    is_anchored: bool,
}

unsafe extern "C-unwind" fn find(state: *mut lua_State) -> c_int {
    // SAFETY: the arguments stay on the stack, and a C function has room for two numbers.
    unsafe {
        let (subject, pattern) = (string_argument(state, 1), string_argument(state, 2));
        let start = start_argument(state, subject);
        let push_bounds = |found: &Range<usize>| {
            ffi::lua_pushinteger(state, found.start as i64 + 1);
            ffi::lua_pushinteger(state, found.end as i64);
            2
        };
        if ffi::lua_toboolean(state, 4) != 0 || is_plain(pattern) {
            // This takes linear time, so it needs no stopping.
            return match subject.get(start..).and_then(|rest| memchr::memmem::find(rest, pattern)) {
                Some(offset) => push_bounds(&(start + offset..start + offset + pattern.len())),
                None => push_nil(state),
            };
        }
        let mut search = Search::new(state, subject, pattern, true);
        match search.next_match(start, None) {
            Some(found) if search.matcher.captures().is_empty() => push_bounds(&found),
            Some(found) => push_bounds(&found) + search.push_captures(&found),
            None => push_nil(state),
        }
    }
}

unsafe extern "C-unwind" fn match_(state: *mut lua_State) -> c_int {
    // SAFETY: the arguments stay on the stack.
    unsafe {
        let (subject, pattern) = (string_argument(state, 1), string_argument(state, 2));
        let mut search = Search::new(state, subject, pattern, true);
        match search.next_match(start_argument(state, subject), None) {
            Some(found) => search.push_captures(&found),
            None => push_nil(state),
        }
    }
}

unsafe extern "C-unwind" fn gmatch(state: *mut lua_State) -> c_int {
    // SAFETY: a C function has room for the four upvalues.
    unsafe {
        let subject = string_argument(state, 1);
        string_argument(state, 2);
        let start = start_argument(state, subject);
        ffi::lua_settop(state, 2);
        ffi::lua_pushinteger(state, start as i64);
        ffi::lua_pushboolean(state, 0);
        ffi::lua_pushcclosure(state, gmatch_step, 4);
        1
    }
}

/// Its upvalues are the subject, the pattern, where to go on, and whether a match has ended there.
unsafe extern "C-unwind" fn gmatch_step(state: *mut lua_State) -> c_int {
    let [subject, pattern, start, has_matched] = [1, 2, 3, 4].map(ffi::lua_upvalueindex);
    // SAFETY: the upvalues keep the strings alive, and what is pushed for them is popped into them.
    unsafe {
        let mut search = Search::new(state, string_argument(state, subject), string_argument(state, pattern), false);
        let from = ffi::lua_tointeger(state, start) as usize;
        let last_end = (ffi::lua_toboolean(state, has_matched) != 0).then_some(from);
        let Some(found) = search.next_match(from, last_end) else { return 0 };
        ffi::lua_pushinteger(state, found.end as i64);
        ffi::lua_replace(state, start);
        ffi::lua_pushboolean(state, 1);
        ffi::lua_replace(state, has_matched);
        search.push_captures(&found)
    }
}

/// The slot of the string, table or function that `gsub` replaces with.
const REPLACEMENT: c_int = 3;

unsafe extern "C-unwind" fn gsub(state: *mut lua_State) -> c_int {
    // SAFETY: the arguments stay on the stack. The buffer is not moved, and is on top whenever it is added to.
    unsafe {
        let (subject, pattern) = (string_argument(state, 1), string_argument(state, 2));
        let most = ffi::luaL_optinteger(state, 4, i64::MAX);
        let template = match ffi::lua_type(state, REPLACEMENT) {
            ffi::LUA_TSTRING | ffi::LUA_TNUMBER => Some(string_at(state, REPLACEMENT)),
            ffi::LUA_TTABLE | ffi::LUA_TFUNCTION => None,
            other => {
                let expected = c"string/function/table expected, got %s";
                let problem = ffi::lua_pushfstring(state, expected.as_ptr(), ffi::lua_typename(state, other));
                return ffi::luaL_argerror(state, REPLACEMENT, problem);
            }
        };
        let mut search = Search::new(state, subject, pattern, true);
        let most = if search.is_anchored { most.min(1) } else { most };
        let mut buffer = MaybeUninit::<ffi::luaL_Buffer>::uninit();
        let buffer = buffer.as_mut_ptr();
        ffi::luaL_buffinit(state, buffer);

        let mut count = 0;
        let mut last_end = None;
        while count < most {
            let start = last_end.unwrap_or(0);
            let Some(found) = search.next_match(start, last_end) else { break };
            append(buffer, &subject[start..found.start]);
            match template {
                Some(template) => search.append_template(buffer, template, &found),
                None => search.append_looked_up(buffer, &found),
            }
            last_end = Some(found.end);
            count += 1;
        }
        if let Some(end) = last_end {
            append(buffer, &subject[end..]);
            ffi::luaL_pushresult(buffer);
        } else {
            ffi::lua_pushvalue(state, 1);
        }
        ffi::lua_pushinteger(state, count);
        2
    }
}

impl<'a> Search<'a> {
    /// # Safety
    /// `state` must be running a C function for as long as the result is used.
    #[inline]
    unsafe fn new(state: *mut lua_State, subject: &'a [u8], pattern: &'a [u8], may_be_anchored: bool) -> Self {
        let is_anchored = may_be_anchored && pattern.first() == Some(&b'^');
        let pattern = &pattern[usize::from(is_anchored)..];
        Self { state, matcher: Matcher::new(subject, pattern, is_overdue), is_anchored }
    }

    #[inline]
    fn next_match(&mut self, start: usize, last_end: Option<usize>) -> Option<Range<usize>> {
        let length = self.matcher.subject.len();
        let last_start = if self.is_anchored { start.min(length) } else { length };
        // SAFETY: a C function is running.
        self.matcher
            .find(start..last_start + 1, last_end)
            .unwrap_or_else(|failure| unsafe { raise(self.state, failure) })
    }

    /// Pushes the captures, or the whole match if there are none, and returns how many values that is.
    #[inline]
    fn push_captures(&self, found: &Range<usize>) -> c_int {
        let count = self.matcher.captures().len().max(1) as c_int;
        // SAFETY: room is made first.
        unsafe {
            ffi::luaL_checkstack(self.state, count, c"too many captures".as_ptr());
            (1..=count).for_each(|number| self.push_capture(number as u8, found));
        }
        count
    }

    /// # Safety
    /// The stack must have room for it.
    #[inline]
    unsafe fn push_capture(&self, number: u8, found: &Range<usize>) {
        // SAFETY: the caller has room.
        unsafe {
            match self.capture(number, found) {
                Ok(text) => _ = ffi::lua_pushlstring(self.state, text.as_ptr().cast(), text.len()),
                Err(position) => ffi::lua_pushinteger(self.state, position),
            }
        }
    }

    /// A capture's text, or else its position. Number 0 is the whole match, and so is 1 if there are no captures.
    #[inline]
    fn capture(&self, number: u8, found: &Range<usize>) -> Result<&'a [u8], i64> {
        let subject = self.matcher.subject;
        let failure = match usize::from(number).checked_sub(1).and_then(|index| self.matcher.captures().get(index)) {
            Some(&Capture::Text { start, end }) => return Ok(&subject[start..end]),
            Some(&Capture::Position(at)) => return Err(at as i64 + 1),
            None if number <= 1 => return Ok(&subject[found.clone()]),
            Some(Capture::Open { .. }) => Failure::Invalid(c"unfinished capture"),
            None => Failure::NoSuchCapture(number),
        };
        // SAFETY: a C function is running.
        unsafe { raise(self.state, failure) }
    }

    /// # Safety
    /// The buffer must be on top of the stack.
    unsafe fn append_template(&self, buffer: *mut ffi::luaL_Buffer, mut template: &[u8], found: &Range<usize>) {
        // SAFETY: the caller vouches for the buffer, which pops the position that is pushed.
        unsafe {
            while let Some(escape) = template.iter().position(|&byte| byte == b'%') {
                append(buffer, &template[..escape]);
                match template.get(escape + 1) {
                    Some(b'%') => append(buffer, b"%"),
                    Some(digit @ b'0'..=b'9') => match self.capture(digit - b'0', found) {
                        Ok(text) => append(buffer, text),
                        Err(position) => {
                            ffi::lua_pushinteger(self.state, position);
                            ffi::luaL_addvalue(buffer);
                        }
                    },
                    _ => raise(self.state, Failure::Invalid(c"invalid use of '%' in replacement string")),
                }
                template = &template[escape + 2..];
            }
            append(buffer, template);
        }
    }

    /// Appends what the table or function gives for a match.
    ///
    /// # Safety
    /// The buffer must be on top of the stack.
    unsafe fn append_looked_up(&self, buffer: *mut ffi::luaL_Buffer, found: &Range<usize>) {
        let state = self.state;
        // SAFETY: one value is left above the buffer, and then popped.
        unsafe {
            if ffi::lua_type(state, REPLACEMENT) == ffi::LUA_TFUNCTION {
                ffi::lua_pushvalue(state, REPLACEMENT);
                ffi::lua_call(state, self.push_captures(found), 1);
            } else {
                self.push_capture(1, found);
                ffi::lua_gettable(state, REPLACEMENT);
            }
            if ffi::lua_toboolean(state, -1) == 0 {
                ffi::lua_pop(state, 1);
                append(buffer, &self.matcher.subject[found.clone()]);
            } else if ffi::lua_isstring(state, -1) != 0 {
                ffi::luaL_addvalue(buffer);
            } else {
                ffi::luaL_error(state, c"invalid replacement value (a %s)".as_ptr(), ffi::luaL_typename(state, -1));
            }
        }
    }
}

/// # Safety
/// The slot must keep its string for as long as the result is used.
#[inline]
unsafe fn string_argument<'a>(state: *mut lua_State, slot: c_int) -> &'a [u8] {
    let mut length = 0;
    // SAFETY: it either gives a string's bytes or raises an error.
    unsafe { std::slice::from_raw_parts(ffi::luaL_checklstring(state, slot, &mut length).cast(), length) }
}

/// The third argument, as a place that is counted from 0. It may be one beyond the subject's end.
#[inline]
unsafe fn start_argument(state: *mut lua_State, subject: &[u8]) -> usize {
    let length = subject.len() as i64;
    // SAFETY: a missing argument is allowed.
    let start = match unsafe { ffi::luaL_optinteger(state, 3, 1) } {
        0 => 0,
        from_start @ 1.. => from_start - 1,
        from_end => length + from_end,
    };
    start.clamp(0, length + 1) as usize
}

#[inline]
unsafe fn append(buffer: *mut ffi::luaL_Buffer, bytes: &[u8]) {
    // SAFETY: the caller has the buffer on top of the stack.
    unsafe { ffi::luaL_addlstring(buffer, bytes.as_ptr().cast(), bytes.len()) }
}

unsafe fn push_nil(state: *mut lua_State) -> c_int {
    // SAFETY: a C function has room for its result.
    unsafe { ffi::lua_pushnil(state) };
    1
}

unsafe fn raise(state: *mut lua_State, failure: Failure) -> ! {
    // SAFETY: the caller is a C function, and each format is given what it takes.
    unsafe {
        match failure {
            Failure::Invalid(problem) => ffi::luaL_error(state, c"%s".as_ptr(), problem.as_ptr()),
            Failure::Stopped => ffi::luaL_error(state, c"%s".as_ptr(), STOPPED.as_ptr()),
            Failure::NoSuchCapture(number) => {
                ffi::luaL_error(state, c"invalid capture index %%%d".as_ptr(), c_int::from(number))
            }
        }
    };
    unreachable!("an error does not return")
}
