//! One limit for the VM's heap and for what the runtime holds beside it.

use std::cell::Cell;

use anyhow::Result;

use super::lua_ffi::Heap;
use super::{Cx, clips, while_loading};
use crate::budget::{Budget, Charge, HeapShare};

/// How many bytes were taken at the last times that the VM was attended to.
pub struct MemoryMarks {
    heap: HeapShare,
    at_heap_limit: Cell<usize>,
    at_collection: Cell<usize>,
}

impl MemoryMarks {
    pub fn new(budget: &Budget) -> Self {
        Self { heap: HeapShare::new(budget), at_heap_limit: Cell::new(0), at_collection: Cell::new(0) }
    }

    /// What is charged, with the heaps of the other scenes that share the budget.
    #[inline]
    fn beside_heap(&self, budget: &Budget) -> usize {
        budget.charged() + self.heap.other_heaps()
    }

    #[inline]
    fn is_heap_limit_stale(&self, budget: &Budget) -> bool {
        self.beside_heap(budget).abs_diff(self.at_heap_limit.get()) > budget.limit() / 256
    }

    /// The collector cannot see what a small handle holds, such as an image, so it has to be run as charges grow.
    fn is_collection_due(&self, budget: &Budget) -> bool {
        let least_charged = self.at_collection.get().min(budget.charged());
        self.at_collection.set(least_charged);
        let allowance = (least_charged + (32 << 20)).min(budget.room().max(budget.limit() / 64));
        budget.charged() > least_charged + allowance
    }
}

/// Keeps the VM's heap and what is charged beside it within one limit.
#[inline]
pub fn balance(cx: Cx<'_>) -> Result<()> {
    let budget = &cx.rt.resources.budget;
    if cx.rt.memory.is_heap_limit_stale(budget) {
        if cx.rt.memory.is_collection_due(budget) {
            collect_garbage(cx)?;
        }
        limit_heap(cx);
    }
    cx.rt.memory.heap.report(heap_size(cx));
    Ok(())
}

/// How many bytes Lua's values take.
#[inline]
fn heap_size(cx: Cx<'_>) -> usize {
    Heap::of(cx.lua).size.get()
}

/// Lua fails for lack of memory where its values would take more than `bytes`.
pub fn set_heap_limit(cx: Cx<'_>, bytes: usize) {
    Heap::of(cx.lua).limit.set(bytes);
}

/// Lets the VM's heap take what the charges and the other heaps leave.
pub fn limit_heap(cx: Cx<'_>) {
    let budget = &cx.rt.resources.budget;
    let taken = cx.rt.memory.beside_heap(budget);
    cx.rt.memory.at_heap_limit.set(taken);
    set_heap_limit(cx, budget.limit().saturating_sub(taken.saturating_sub(budget.droppable())));
}

pub fn collect_garbage(cx: Cx<'_>) -> Result<()> {
    let budget = &cx.rt.resources.budget;
    cx.lua.expire_registry_values();
    cx.lua.gc_collect()?;
    if budget.room() < budget.limit() / 2 {
        cx.rt.resources.drop_unused();
    }
    cx.rt.memory.at_collection.set(budget.charged());
    cx.rt.memory.heap.report(heap_size(cx));
    limit_heap(cx);
    Ok(())
}

/// Tries again, once all that nothing uses is gone, if `attempt` was refused memory.
pub fn with_room<T>(cx: Cx<'_>, mut attempt: impl FnMut() -> T) -> Result<T> {
    let budget = &cx.rt.resources.budget;
    let refusals = budget.refusals();
    let outcome = attempt();
    if budget.refusals() == refusals {
        return Ok(outcome);
    }
    drop(outcome);
    if let Ok(mut scene) = cx.rt.scene.try_borrow_mut() {
        scene.clear_caches();
    }
    clips::free_memory(cx);
    collect_garbage(cx)?;
    cx.rt.resources.drop_unused();
    Ok(attempt())
}

/// Fails unless `bytes` more fit, if need be once the garbage is gone.
pub fn make_room(cx: Cx<'_>, bytes: usize) -> Result<()> {
    with_room(cx, || cx.rt.resources.budget.admit(bytes))?
}

/// Counts memory that a call works in, until the charge is dropped.
pub fn reserve(cx: Cx<'_>, bytes: usize) -> Result<Charge> {
    with_room(cx, || cx.rt.resources.budget.charge(bytes))?
}

/// Reads or decodes a file: not in the script's time, and with all the memory that can be freed for it.
pub fn load<T>(cx: Cx<'_>, load: impl FnMut() -> Result<T>) -> Result<T> {
    while_loading(|| with_room(cx, load))?
}
