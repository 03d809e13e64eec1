//! Sharing a frame's work among the cores, when the whole of it takes a millisecond or two.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Work that comes again within this long finds the pool awake.
const LINGER: Duration = Duration::from_millis(3);

/// Runs `work` on every job, across the cores if `worthwhile`.
///
/// The calling thread takes jobs too. Handing them all to the pool would leave it asleep, and waking threads
/// takes a good part of a fast frame.
pub fn for_each<T>(jobs: impl DoubleEndedIterator<Item = T> + Send, worthwhile: bool, work: impl Fn(T) + Sync) {
    thread_local!(static LAST_ENDED: Cell<Option<Instant>> = const { Cell::new(None) });
    if !worthwhile || jobs.size_hint().1 == Some(1) {
        return jobs.for_each(work);
    }
    let is_busy = LAST_ENDED.get().is_some_and(|ended| ended.elapsed() < LINGER);
    let jobs = Mutex::new(jobs);
    // From both ends, so that a core tends to get the rows that are in its cache from the frame before.
    let drain = |from_front: bool| {
        let take = || jobs.lock().ok().and_then(|mut jobs| if from_front { jobs.next() } else { jobs.next_back() });
        std::iter::from_fn(take).for_each(&work);
    };
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| drain(false)));
        drain(true);
    });
    LAST_ENDED.set(Some(Instant::now()));
    if is_busy && rayon::current_thread_index().is_none() {
        keep_pool_awake();
    }
}

/// The results of `work` on every job, in order.
pub fn map<T: Sync, R: Send>(jobs: &[T], worthwhile: bool, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
    for_each(jobs.iter().zip(&mut results), worthwhile, |(job, result)| *result = Some(work(job)));
    results.into_iter().flatten().collect()
}

/// A thread that is woken for so short a time is often put on its waker's core, and then nothing runs side by side.
/// One that stays awake gets a core of its own. It gives way to any other thread that wants that core.
fn keep_pool_awake() {
    const MOST_AWAKE: usize = 7;
    static AWAKE: AtomicUsize = AtomicUsize::new(0);
    for _ in AWAKE.load(Relaxed)..(rayon::current_num_threads() - 1).min(MOST_AWAKE) {
        AWAKE.fetch_add(1, Relaxed);
        rayon::spawn(|| {
            let mut idle_since = Instant::now();
            while idle_since.elapsed() < LINGER {
                match rayon::yield_now() {
                    Some(rayon::Yield::Executed) => idle_since = Instant::now(),
                    _ => std::thread::yield_now(),
                }
            }
            AWAKE.fetch_sub(1, Relaxed);
        });
    }
}
