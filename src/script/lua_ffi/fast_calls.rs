//! The calls that a scene makes thousands of times a frame, straight on Lua's stack.
//!
//! Through mlua each costs about 150 ns, which for 5,000 sprites is as long as drawing them. These handle only the
//! plain case, and hand anything else, errors included, to the ordinary function.

use std::ffi::{c_int, c_void};

use mlua::{Function, LightUserData, Lua, Table, ffi, lua_State};

use super::{closure, number_at, string_at};
use crate::scene::NodeId;
use crate::scene::kinds::batch::sprites_mut;
use crate::script::runtime::Runtime;

/// The key under which a node's table holds its id. No script can make it up.
#[inline]
pub fn node_key() -> LightUserData {
    static ADDRESS: u8 = 0;
    LightUserData((&raw const ADDRESS).cast_mut().cast())
}

pub enum FastCall {
    /// `node[field]`, for a number.
    Get,
    /// `node[field] = number`.
    Set,
}

/// `ordinary` with a fast path in front. It holds a reference to `runtime`, and so keeps that alive for the result.
pub fn with_fast_path(lua: &Lua, runtime: &Runtime, call: FastCall, ordinary: Function) -> mlua::Result<Function> {
    let function: ffi::lua_CFunction = match call {
        FastCall::Get => get,
        FastCall::Set => set,
    };
    let runtime = LightUserData(std::ptr::from_ref(runtime).cast_mut().cast());
    // SAFETY: it is given the upvalues that it expects.
    unsafe { closure(lua, function, (runtime, ordinary)) }
}

/// What `batch:set` knows of its own batch, which spares it a search of the node's table on each call.
#[derive(Clone, Copy)]
struct Batch {
    runtime: *const Runtime,
    proxy: *const c_void,
    id: NodeId,
}

/// `ordinary` with a fast path for `proxy:set(index, x, y[, rotation, scale])`. It too keeps `runtime` alive.
pub fn placer(lua: &Lua, runtime: &Runtime, id: NodeId, proxy: &Table, ordinary: Function) -> mlua::Result<Function> {
    let batch = Batch { runtime, proxy: proxy.to_pointer(), id };
    // SAFETY: the new block is as large and as aligned as a `Batch`. With the two arguments it becomes the closure's
    // upvalues, so no other table can come to have the proxy's address.
    unsafe {
        lua.exec_raw((ordinary, proxy), |state| {
            ffi::lua_newuserdatauv(state, size_of::<Batch>(), 0).cast::<Batch>().write(batch);
            ffi::lua_insert(state, 1);
            ffi::lua_pushcclosure(state, place, 3);
        })
    }
}

/// The arguments of a call of one of the closures above.
#[derive(Clone, Copy)]
struct Call(*mut lua_State);

impl Call {
    #[inline]
    fn runtime<'a>(self) -> &'a Runtime {
        // SAFETY: the first upvalue is the runtime, which the second keeps alive.
        unsafe { &*ffi::lua_touserdata(self.0, ffi::lua_upvalueindex(1)).cast() }
    }

    #[inline]
    fn node(self) -> Option<NodeId> {
        // SAFETY: the first argument is read as a table only if it is one, and what is pushed is popped.
        unsafe {
            (ffi::lua_type(self.0, 1) == ffi::LUA_TTABLE).then_some(())?;
            ffi::lua_rawgetp(self.0, 1, node_key().0);
            let bits = ffi::lua_tointegerx(self.0, -1, std::ptr::null_mut());
            ffi::lua_settop(self.0, -2);
            (bits != 0).then(|| slotmap::KeyData::from_ffi(bits as u64).into())
        }
    }

    #[inline]
    fn name(&self) -> Option<&[u8]> {
        // SAFETY: the second argument is read only if it is a string, which stays on the stack meanwhile.
        unsafe {
            (ffi::lua_type(self.0, 2) == ffi::LUA_TSTRING).then_some(())?;
            Some(string_at(self.0, 2))
        }
    }

    #[inline]
    fn number(self, index: c_int) -> Option<f64> {
        // SAFETY: an index just past the arguments is allowed, and reads as no value.
        unsafe { number_at(self.0, index) }
    }

    #[inline]
    fn count(self) -> c_int {
        // SAFETY: it has no preconditions.
        unsafe { ffi::lua_gettop(self.0) }
    }

    /// Calls the ordinary function. The caller may hold nothing that needs dropping, since an error jumps over it.
    fn pass_on(self) -> c_int {
        // SAFETY: the second upvalue is that function, and a C function has room for one more value.
        unsafe {
            ffi::lua_pushvalue(self.0, ffi::lua_upvalueindex(2));
            ffi::lua_insert(self.0, 1);
            ffi::lua_call(self.0, self.count() - 1, ffi::LUA_MULTRET);
        }
        self.count()
    }
}

unsafe extern "C-unwind" fn get(state: *mut lua_State) -> c_int {
    let call = Call(state);
    let Some(number) = call.node().zip(call.name()).and_then(|(node, name)| call.runtime().plain_number(node, name))
    else {
        return call.pass_on();
    };
    // SAFETY: a C function has room for its result.
    unsafe {
        match crate::script::convert::whole(number) {
            Some(whole) => ffi::lua_pushinteger(state, whole),
            None => ffi::lua_pushnumber(state, number),
        }
    }
    1
}

unsafe extern "C-unwind" fn set(state: *mut lua_State) -> c_int {
    let call = Call(state);
    let done = || call.runtime().set_plain_number(call.node()?, call.name()?, call.number(3)?);
    if done().is_some() { 0 } else { call.pass_on() }
}

unsafe extern "C-unwind" fn place(state: *mut lua_State) -> c_int {
    let call = Call(state);
    // SAFETY: the first upvalue is a `Batch`, whose runtime the second keeps alive.
    let (batch, runtime, this) = unsafe {
        let batch = ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Batch>().read();
        (batch, &*batch.runtime, ffi::lua_topointer(state, 1))
    };
    let done = || {
        let (count, index, x, y) = (call.count(), call.number(2)?, call.number(3)?, call.number(4)?);
        let optional = |index| if count < index { Some(None) } else { call.number(index).map(Some) };
        let (degrees, scale) = (optional(5)?, optional(6)?);
        (this == batch.proxy && count <= 6 && index == f64::from(index as u32)).then_some(())?;
        let mut scene = runtime.scene.try_borrow_mut().ok()?;
        let item = sprites_mut(&mut scene, batch.id)?.get_mut((index as usize).checked_sub(1)?)?;
        (item.x, item.y) = (x as f32, y as f32);
        item.degrees = degrees.map_or(item.degrees, |degrees| degrees as f32);
        item.scale = scale.map_or(item.scale, |scale| scale as f32);
        Some(())
    };
    if done().is_some() { 0 } else { call.pass_on() }
}
