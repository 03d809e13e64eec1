//! A place for one value in a budget's cache.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use anyhow::Result;
use slotmap::DefaultKey;

use super::Budget;
use super::cache::Cache;

/// A value that has had to be made this often counts as part of a loop.
const MAKINGS_OF_A_LOOP: u32 = 3;

#[derive(Debug)]
pub struct Cached<T> {
    budget: Budget,
    key: DefaultKey,
    makings: AtomicU32,
    value: PhantomData<T>,
}

impl<T> Cached<T> {
    pub fn new(budget: &Budget) -> Self {
        let key = budget.0.cache.new_key();
        Self { budget: budget.clone(), key, makings: AtomicU32::new(0), value: PhantomData }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    fn cache(&self) -> &Cache {
        &self.budget.0.cache
    }
}

impl<T: Any + Send + Sync> Cached<T> {
    pub fn get(&self) -> Option<Arc<T>> {
        self.cache().get(self.key)?.downcast().ok()
    }

    /// `make` has to charge for the value, which takes `bytes`.
    pub fn get_or_make(&self, bytes: usize, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        self.cache().make_room(bytes, self.budget.limit());
        let value = Arc::new(make()?);
        let is_looped = self.makings.fetch_add(1, Relaxed) + 1 >= MAKINGS_OF_A_LOOP;
        self.cache().insert(self.key, value.clone(), bytes, is_looped);
        Ok(value)
    }

    /// Takes the value out of the cache, if it is there and idle.
    pub fn take(&self) -> Option<T> {
        Arc::into_inner(self.cache().take_if_idle(self.key)?.downcast().ok()?)
    }
}

impl<T> Drop for Cached<T> {
    fn drop(&mut self) {
        self.cache().remove_key(self.key);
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
