use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Time;

/// What is due when: in order of time, and then of the rank that each entry was given.
pub struct Schedule<T> {
    heap: BinaryHeap<Reverse<Entry<T>>>,
    /// How many entries were left by the last weeding.
    weeded_to: usize,
}

struct Entry<T> {
    due: Time,
    rank: u64,
    task: T,
}

impl<T> Default for Schedule<T> {
    fn default() -> Self {
        Self { heap: BinaryHeap::new(), weeded_to: 0 }
    }
}

impl<T> Schedule<T> {
    pub fn add(&mut self, due: Time, rank: u64, task: T) {
        self.heap.push(Reverse(Entry { due, rank, task }));
    }

    /// Takes the first entry that is due by `now`.
    pub fn pop_due(&mut self, now: Time) -> Option<(Time, T)> {
        self.heap.peek().filter(|first| first.0.due.is_due_by(now))?;
        self.heap.pop().map(|Reverse(entry)| (entry.due, entry.task))
    }

    /// The entries that are due by `now`, each with its time, in no order.
    pub fn due_by(&self, now: Time) -> impl Iterator<Item = (Time, &T)> {
        let any_is_due = self.heap.peek().is_some_and(|first| first.0.due.is_due_by(now));
        let entries = self.heap.iter().take(if any_is_due { usize::MAX } else { 0 });
        entries.filter(move |entry| entry.0.due.is_due_by(now)).map(|Reverse(entry)| (entry.due, &entry.task))
    }

    /// Drops cancelled entries, once the schedule has doubled: else those of long timers would pile up.
    pub fn weed(&mut self, is_live: impl Fn(Time, &T) -> bool) {
        if self.heap.len() > 2 * self.weeded_to + 64 {
            self.heap.retain(|entry| is_live(entry.0.due, &entry.0.task));
            self.weeded_to = self.heap.len();
        }
    }
}

impl<T> Ord for Entry<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.due.tick(), self.rank).cmp(&(other.due.tick(), other.rank))
    }
}

impl<T> PartialOrd for Entry<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Entry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Entry<T> {}
