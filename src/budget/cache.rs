//! Values that can be made again, such as decoded pictures, and so are dropped when their memory is needed.
//!
//! Each value carries its own charge, so the budget counts it for exactly as long as anything holds it. An entry is
//! idle while only the cache holds it, and idle entries are dropped in the order in which they were last used.
//!
//! So that a long run of pictures leaves memory level, the cache keeps to a share of the limit. An entry that has had
//! to be made over and over is part of a loop that does not fit in that share: it stays until memory runs out.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard};

use slotmap::{DefaultKey, SecondaryMap, SlotMap};

use crate::sync::lock;

/// The cache's share is the limit divided by this.
const SHARE: usize = 4;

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

/// A budget's entries. `Cached` is the typed way to them.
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

    /// Drops idle entries that are in no loop, until `bytes` more fit in the cache's share of a budget's `limit`.
    pub fn make_room(&self, bytes: usize, limit: usize) {
        let mut entries = self.entries();
        let excess = (entries.bytes + bytes).saturating_sub(limit / SHARE);
        entries.release(excess, |entry| !entry.is_looped);
    }

    pub fn new_key(&self) -> DefaultKey {
        self.entries().keys.insert(())
    }

    /// Drops a key, and its value.
    pub fn remove_key(&self, key: DefaultKey) {
        let mut entries = self.entries();
        entries.remove(key);
        entries.keys.remove(key);
    }

    pub fn get(&self, key: DefaultKey) -> Option<Arc<dyn Any + Send + Sync>> {
        let entries = &mut *self.entries();
        let entry = entries.by_key.get_mut(key)?;
        entries.clock += 1;
        entry.last_used = entries.clock;
        Some(entry.value.clone())
    }

    pub fn insert(&self, key: DefaultKey, value: Arc<dyn Any + Send + Sync>, bytes: usize, is_looped: bool) {
        let entries = &mut *self.entries();
        entries.remove(key);
        entries.clock += 1;
        entries.bytes += bytes;
        entries.by_key.insert(key, Entry { value, bytes, last_used: entries.clock, is_looped });
    }

    pub fn take_if_idle(&self, key: DefaultKey) -> Option<Arc<dyn Any + Send + Sync>> {
        let mut entries = self.entries();
        if !entries.by_key.get(key)?.is_idle() {
            return None;
        }
        Some(entries.remove(key)?.value)
    }
}
