//! The memory that one scene may use, with the scenes that it holds.

mod cache;
mod cached;

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use anyhow::{Result, bail};

use cache::Cache;
pub use cached::Cached;

/// Clones share the account, from any thread.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Account>);

#[derive(Debug, Default)]
struct Account {
    limit: usize,
    charged: AtomicUsize,
    /// What the heaps of all scripts hold, as last reported.
    script: AtomicUsize,
    refusals: AtomicU64,
    cache: Cache,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self(Arc::new(Account { limit, ..Account::default() }))
    }

    pub fn limit(&self) -> usize {
        self.0.limit
    }

    pub fn charged(&self) -> usize {
        self.0.charged.load(Relaxed)
    }

    /// What is charged, less the cache, which depends on what has been drawn.
    pub fn uncached(&self) -> usize {
        self.charged().saturating_sub(self.0.cache.bytes())
    }

    /// The part of what is charged that is only cached, and so gives way to anything else.
    pub fn droppable(&self) -> usize {
        self.0.cache.idle_bytes()
    }

    fn used(&self) -> usize {
        self.charged() + self.0.script.load(Relaxed)
    }

    /// What nothing uses, not even the cache.
    pub fn unused(&self) -> usize {
        self.limit().saturating_sub(self.used())
    }

    /// The most that [`Self::admit`] would let in.
    pub fn room(&self) -> usize {
        self.limit().saturating_sub(self.used().saturating_sub(self.droppable()))
    }

    pub fn exhausted(&self) -> String {
        format!("not enough memory: the scene may use {} MiB (--memory raises that)", self.limit() >> 20)
    }

    /// How often memory has been refused. A failure during which this has not changed had another cause.
    pub fn refusals(&self) -> u64 {
        self.0.refusals.load(Relaxed)
    }

    /// Fails unless `bytes` more would fit. Drops what is cached, as far as that is needed.
    #[inline]
    pub fn admit(&self, bytes: usize) -> Result<()> {
        if bytes <= self.unused() { Ok(()) } else { self.admit_in_place_of_cached(bytes) }
    }

    #[cold]
    fn admit_in_place_of_cached(&self, bytes: usize) -> Result<()> {
        if bytes > self.room() {
            self.0.refusals.fetch_add(1, Relaxed);
            bail!(self.exhausted());
        }
        self.0.cache.release((self.used() + bytes).saturating_sub(self.limit()));
        Ok(())
    }

    pub fn charge(&self, bytes: usize) -> Result<Charge> {
        let mut charge = Charge { budget: self.clone(), bytes: 0 };
        charge.resize(bytes).map(|()| charge)
    }

    pub fn hold<T>(&self, value: T, bytes: usize) -> Result<Rc<Charged<T>>> {
        Ok(Rc::new(Charged::new(value, self.charge(bytes)?)))
    }
}

/// Memory that counts against a budget until this is dropped.
#[derive(Debug)]
pub struct Charge {
    budget: Budget,
    bytes: usize,
}

impl Charge {
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.bytes {
            self.budget.admit(bytes - self.bytes)?;
            self.budget.0.charged.fetch_add(bytes - self.bytes, Relaxed);
        } else if bytes < self.bytes {
            self.budget.0.charged.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.budget.0.charged.fetch_sub(self.bytes, Relaxed);
    }
}

/// The heap of one script, which counts against a budget until this is dropped. Its own allocator keeps it in bounds.
#[derive(Debug)]
pub struct HeapShare {
    budget: Budget,
    bytes: Cell<usize>,
}

impl HeapShare {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), bytes: Cell::new(0) }
    }

    #[inline]
    pub fn report(&self, bytes: usize) {
        let budget = &self.budget;
        // The scripts of one budget run on one thread.
        budget.0.script.store(self.other_heaps() + bytes, Relaxed);
        self.bytes.set(bytes);
        if budget.used() > budget.limit() {
            budget.0.cache.release(budget.used() - budget.limit());
        }
    }

    /// What the heaps of the budget's other scripts hold.
    #[inline]
    pub fn other_heaps(&self) -> usize {
        self.budget.0.script.load(Relaxed) - self.bytes.get()
    }
}

impl Drop for HeapShare {
    fn drop(&mut self) {
        self.budget.0.script.fetch_sub(self.bytes.get(), Relaxed);
    }
}

/// A value with the charge for its memory.
#[derive(Debug)]
pub struct Charged<T> {
    value: T,
    _charge: Option<Charge>,
}

impl<T> Charged<T> {
    pub fn new(value: T, charge: Charge) -> Self {
        Self { value, _charge: Some(charge) }
    }

    /// For a value that is small, or that takes the place of one that was charged for.
    pub fn free(value: T) -> Rc<Self> {
        Rc::new(Self { value, _charge: None })
    }

    /// Ends the charge.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Charged<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Charged<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
