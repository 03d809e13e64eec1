//! What `lua/weak.lua` needs from Rust to clear weak tables at the same moments in every run.

use anyhow::Result;
use mlua::Function;

use super::Cx;
use super::lua_ffi::Heap;

const FRAMES_PER_CLEARING: u64 = 60;

pub fn install(cx: Cx<'_>) -> Result<()> {
    let internals = &cx.rt.internals;
    // A finaliser calls this, perhaps while the VM is being closed, so it keeps away from the VM.
    let heap = Heap::of(cx.lua).clone();
    let resources = cx.rt.resources.clone();
    let is_memory_short = move || heap.size.get() + resources.budget.uncached() > resources.budget.limit() / 4;
    internals.raw_set("is_memory_short", cx.lua.create_function(move |_, ()| Ok(is_memory_short()))?)?;
    let release = cx.lua.create_function(|lua, ()| {
        lua.expire_registry_values();
        Ok(())
    })?;
    Ok(internals.raw_set("release_held_values", release)?)
}

/// It is called at the start of each frame.
pub fn clear_tables(cx: Cx<'_>, frame: u64) -> Result<()> {
    if frame.is_multiple_of(FRAMES_PER_CLEARING) {
        cx.internal::<Function>("clear_weak_tables")?.call::<()>(())?;
    }
    Ok(())
}
