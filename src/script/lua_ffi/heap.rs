//! The allocator of Lua's values. It keeps them within a limit, and numbers each table, function, userdata and
//! coroutine as it is made, which gives them an order that does not depend on addresses.
//!
//! The number lies just before its object. Every other block is aligned to [`ALIGN`], and a numbered one is not, which
//! tells the two apart. That holds too for the blocks that mlua allocated before this took over.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::{AppDataRef, Lua, ffi, lua_State};

use super::internals;

/// What mlua aligns its blocks to.
const ALIGN: usize = ffi::SYS_MIN_ALIGN;
/// The room for an object's number. It is no multiple of [`ALIGN`].
const HEADER: usize = if ALIGN == 16 { 8 } else { 12 };

pub struct Heap {
    /// In bytes.
    pub size: Cell<usize>,
    pub limit: Cell<usize>,
    objects_made: Cell<u64>,
}

impl Heap {
    /// Takes over from mlua's allocator, whose own limit can no longer be set afterwards.
    pub fn install(lua: &Lua) -> mlua::Result<()> {
        // Only with a limit of its own does mlua expect an allocation to fail.
        lua.set_memory_limit(usize::MAX)?;
        let heap = Rc::new(Self { size: 0.into(), limit: usize::MAX.into(), objects_made: 0.into() });
        lua.set_app_data(heap.clone());
        // SAFETY: the VM drops its application data only after it has freed its last block. `allocate` frees mlua's
        // blocks as mlua would, since both use the global allocator with the same alignment.
        unsafe {
            lua.exec_raw((), |state| {
                let kibibytes = ffi::lua_gc(state, ffi::LUA_GCCOUNT) as usize;
                heap.size.set(kibibytes * 1024 + ffi::lua_gc(state, ffi::LUA_GCCOUNTB) as usize);
                ffi::lua_setallocf(state, allocate, Rc::as_ptr(&heap).cast_mut().cast());
            })
        }
    }

    #[inline]
    pub fn of(lua: &Lua) -> AppDataRef<'_, Rc<Self>> {
        lua.app_data_ref().expect("every VM is made with a heap")
    }
}

/// The number of the object in a slot. What the VM was made with has none, nor has a bare C function.
///
/// # Safety
/// The slot must be on the stack, which must have room for one more value.
#[inline]
pub unsafe fn number_of(state: *mut lua_State, slot: c_int) -> Option<u64> {
    // SAFETY: the caller vouches for the stack, and a block that is out of alignment has a header.
    unsafe {
        let block = internals::block_of(state, slot).filter(|&block| has_header(block))?;
        Some(block.sub(HEADER).cast::<u64>().read())
    }
}

#[inline]
fn has_header(block: *const u8) -> bool {
    !block.addr().is_multiple_of(ALIGN)
}

/// A `lua_Alloc`. For a new block, Lua passes the type of the object that it is for in place of an old size.
unsafe extern "C" fn allocate(heap: *mut c_void, block: *mut c_void, old_size: usize, new_size: usize) -> *mut c_void {
    // SAFETY: it is what `install` gave Lua.
    let heap = unsafe { &*heap.cast::<Heap>() };
    let block = block.cast::<u8>();
    if new_size == 0 {
        if !block.is_null() {
            let header = if has_header(block) { HEADER } else { 0 };
            heap.size.set(heap.size.get() - old_size - header);
            // SAFETY: this is the start and the layout that the block was allocated with.
            unsafe { alloc::dealloc(block.sub(header), Layout::from_size_align_unchecked(old_size + header, ALIGN)) };
        }
        return std::ptr::null_mut();
    }

    let is_object = block.is_null()
        && matches!(old_size as c_int, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TUSERDATA | ffi::LUA_TTHREAD);
    let header = if is_object { HEADER } else { 0 };
    let old_size = if block.is_null() { 0 } else { old_size };
    let Ok(layout) = Layout::from_size_align(new_size.saturating_add(header), ALIGN) else {
        return std::ptr::null_mut();
    };
    let heap_size = heap.size.get() - old_size + layout.size();
    if new_size > old_size && heap_size > heap.limit.get() {
        return std::ptr::null_mut();
    }
    // SAFETY: the size is not zero. Lua never resizes an object, so a block that is resized has no header.
    let start = unsafe {
        if block.is_null() {
            alloc::alloc(layout)
        } else {
            alloc::realloc(block, Layout::from_size_align_unchecked(old_size, ALIGN), new_size)
        }
    };
    if start.is_null() {
        return std::ptr::null_mut();
    }
    heap.size.set(heap_size);
    // SAFETY: an object's allocation is aligned for its number, and has room for it.
    unsafe {
        if is_object {
            start.cast::<u64>().write(heap.objects_made.replace(heap.objects_made.get() + 1));
        }
        start.add(header).cast()
    }
}
