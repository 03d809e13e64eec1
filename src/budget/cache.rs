//! Values that can be made again, such as decoded pictures, and so are dropped when their memory is needed.
//!
//! Each value carries its own charge, so the budget counts it for exactly as long as anything holds it. An entry is
//! idle while only the cache holds it, and idle entries are dropped in the order in which they were last used.
//!
//! So that a long run of pictures leaves memory level, the cache keeps to a share of the limit. An entry that has had
//! to be made over and over is part of a loop that does not fit in that share: it stays until memory runs out.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use slotmap::{DefaultKey, SecondaryMap, SlotMap};

use super::Budget;
use crate::sync::lock;

/// The cache's share is the limit divided by this.
const SHARE: usize = 4;
const MAKINGS_OF_A_LOOP: u32 = 3;

#[derive(Debug)]
struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
    last_used: u64,
    is_looped: bool,
}

impl Entry {
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.value) == 1
    }
}

#[derive(Debug, Default)]
struct Entries {
    keys: SlotMap<DefaultKey, ()>,
    by_key: SecondaryMap<DefaultKey, Entry>,
    bytes: usize,
    /// Counts every use.
    clock: u64,
}

impl Entries {
    fn remove(&mut self, key: DefaultKey) -> Option<Entry> {
        self.by_key.remove(key).inspect(|entry| self.bytes -= entry.bytes)
    }

    /// Drops idle entries of those that `may_go`, until `bytes` are freed or none is left.
    fn release(&mut self, bytes: usize, may_go: impl Fn(&Entry) -> bool) {
        if bytes == 0 {
            return;
        }
        let idle = self.by_key.iter().filter(|(_, entry)| entry.is_idle() && may_go(entry));
        let mut idle: Vec<_> = idle.map(|(key, entry)| (entry.last_used, key)).collect();
        idle.sort_unstable();
        let goal = self.bytes.saturating_sub(bytes);
        for (_, key) in idle {
            if self.bytes <= goal {
                break;
            }
            self.remove(key);
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Cache(Mutex<Entries>);

impl Cache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        lock(&self.0)
    }

    pub fn bytes(&self) -> usize {
        self.entries().bytes
    }

    pub fn idle_bytes(&self) -> usize {
        self.entries().by_key.values().filter(|entry| entry.is_idle()).map(|entry| entry.bytes).sum()
    }

    pub fn release(&self, bytes: usize) {
        self.entries().release(bytes, |_| true);
    }
}

/// A place for one value in a budget's cache.
#[derive(Debug)]
pub struct Cached<T> {
    budget: Budget,
    key: DefaultKey,
    makings: AtomicU32,
    value: PhantomData<T>,
}

impl<T> Cached<T> {
    pub fn new(budget: &Budget) -> Self {
        let key = budget.0.cache.entries().keys.insert(());
        Self { budget: budget.clone(), key, makings: AtomicU32::new(0), value: PhantomData }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}

impl<T: Any + Send + Sync> Cached<T> {
    pub fn get(&self) -> Option<Arc<T>> {
        let entries = &mut *self.budget.0.cache.entries();
        let entry = entries.by_key.get_mut(self.key)?;
        entries.clock += 1;
        entry.last_used = entries.clock;
        entry.value.clone().downcast().ok()
    }

    /// `make` has to charge for the value, which takes `bytes`.
    pub fn get_or_make(&self, bytes: usize, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let mut entries = self.budget.0.cache.entries();
        let excess = (entries.bytes + bytes).saturating_sub(self.budget.limit() / SHARE);
        entries.release(excess, |entry| !entry.is_looped);
        drop(entries);

        let value = Arc::new(make()?);
        let is_looped = self.makings.fetch_add(1, Relaxed) + 1 >= MAKINGS_OF_A_LOOP;
        let entries = &mut *self.budget.0.cache.entries();
        entries.remove(self.key);
        entries.clock += 1;
        entries.bytes += bytes;
        let entry = Entry { value: value.clone(), bytes, last_used: entries.clock, is_looped };
        entries.by_key.insert(self.key, entry);
        Ok(value)
    }

    /// Takes the value out of the cache, if it is there and idle.
    pub fn take(&self) -> Option<T> {
        let entries = &mut *self.budget.0.cache.entries();
        entries.by_key.get(self.key).filter(|entry| entry.is_idle())?;
        Arc::into_inner(entries.remove(self.key)?.value.downcast().ok()?)
    }
}

impl<T> Drop for Cached<T> {
    fn drop(&mut self) {
        let entries = &mut *self.budget.0.cache.entries();
        entries.remove(self.key);
        entries.keys.remove(self.key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Charge, HeapShare};

    fn load(place: &Cached<Charge>) -> Arc<Charge> {
        place.get_or_make(100, || place.budget().charge(100)).unwrap()
    }

    fn present(places: &[Cached<Charge>]) -> Vec<usize> {
        (0..places.len()).filter(|&at| places[at].get().is_some()).collect()
    }

    #[test]
    fn it_keeps_to_its_share_and_drops_what_was_used_longest_ago() {
        let budget = Budget::new(1200);
        let places: Vec<_> = (0..5).map(|_| Cached::new(&budget)).collect();
        for at in [0, 1, 2, 0, 3, 4] {
            load(&places[at]);
        }
        assert_eq!((present(&places), budget.charged()), (vec![0, 3, 4], 300));
        drop(places);
        assert_eq!(budget.charged(), 0);
    }

    #[test]
    fn idle_entries_give_way_and_held_ones_count() {
        let budget = Budget::new(1200);
        let places: Vec<_> = (0..3).map(|_| Cached::new(&budget)).collect();
        let _held = load(&places[0]);
        load(&places[1]);
        load(&places[2]);
        assert_eq!((budget.unused(), budget.room()), (900, 1100));
        assert!(budget.admit(1101).is_err());
        assert_eq!(present(&places), [0, 1, 2], "a refusal drops nothing");
        budget.admit(1000).unwrap();
        assert_eq!(present(&places), [0, 2]);
        HeapShare::new(&budget).report(1050);
        assert_eq!(present(&places), [0]);
    }

    #[test]
    fn a_loop_that_fits_the_limit_comes_to_stay() {
        let budget = Budget::new(1200);
        let places: Vec<_> = (0..8).map(|_| Cached::new(&budget)).collect();
        for place in places.iter().cycle().take(80) {
            load(place);
        }
        assert_eq!(present(&places).len(), 8);
        assert!(places.iter().all(|place| place.makings.load(Relaxed) <= MAKINGS_OF_A_LOOP));
    }
}
