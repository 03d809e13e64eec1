//! One limit for the VM's heap and for what the runtime holds beside it.

use anyhow::Result;

use super::{Cx, while_loading};
use crate::budget::Charge;

impl Cx<'_> {
    /// Keeps the VM's heap and what is charged beside it within one limit.
    #[inline]
    pub fn balance_memory(self) -> Result<()> {
        let (budget, [at_limit, at_collection]) = (&self.rt.resources.budget, &self.rt.charged_then);
        if budget.charged().abs_diff(at_limit.get()) > budget.limit() / 256 {
            // The collector cannot see what a small handle holds, such as an image.
            at_collection.set(at_collection.get().min(budget.charged()));
            let allowance = (at_collection.get() + (32 << 20)).min(budget.room().max(budget.limit() / 64));
            if budget.charged() > at_collection.get() + allowance {
                self.collect_garbage()?;
            }
            self.limit_heap();
        }
        budget.report_script_heap(self.heap_size());
        Ok(())
    }

    pub fn limit_heap(self) {
        let budget = &self.rt.resources.budget;
        self.rt.charged_then[0].set(budget.charged());
        self.set_heap_limit(budget.limit().saturating_sub(budget.charged().saturating_sub(budget.droppable())));
    }

    pub fn collect_garbage(self) -> Result<()> {
        let budget = &self.rt.resources.budget;
        self.lua.expire_registry_values();
        self.lua.gc_collect()?;
        if budget.room() < budget.limit() / 2 {
            self.rt.resources.drop_unused();
        }
        self.rt.charged_then[1].set(budget.charged());
        budget.report_script_heap(self.heap_size());
        self.limit_heap();
        Ok(())
    }

    /// Tries again, once all that nothing uses is gone, if `attempt` was refused memory.
    pub fn with_room<T>(self, mut attempt: impl FnMut() -> T) -> Result<T> {
        let budget = &self.rt.resources.budget;
        let refusals = budget.refusals();
        let outcome = attempt();
        if budget.refusals() == refusals {
            return Ok(outcome);
        }
        drop(outcome);
        if let Ok(mut scene) = self.rt.scene.try_borrow_mut() {
            scene.forget_drawings();
        }
        self.collect_garbage()?;
        self.rt.resources.drop_unused();
        Ok(attempt())
    }

    /// Fails unless `bytes` more fit, if need be once the garbage is gone.
    pub fn make_room(self, bytes: usize) -> Result<()> {
        self.with_room(|| self.rt.resources.budget.admit(bytes))?
    }

    /// Counts memory that a call works in, until the charge is dropped.
    pub fn reserve(self, bytes: usize) -> Result<Charge> {
        self.with_room(|| self.rt.resources.budget.charge(bytes))?
    }

    /// Reads or decodes a file: not in the script's time, and with all the memory that can be freed for it.
    pub fn load<T>(self, load: impl FnMut() -> Result<T>) -> Result<T> {
        while_loading(|| self.with_room(load))?
    }
}
