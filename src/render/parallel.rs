use std::sync::Mutex;

/// Runs `work` on every job, across the cores if `worthwhile`.
///
/// The calling thread takes jobs too. Handing them all to the pool would leave it asleep, and waking threads
/// takes a good part of a fast frame.
pub fn for_each<T>(jobs: impl Iterator<Item = T> + Send, worthwhile: bool, work: impl Fn(T) + Sync) {
    if !worthwhile {
        return jobs.for_each(work);
    }
    let jobs = Mutex::new(jobs);
    let take = || jobs.lock().ok().and_then(|mut jobs| jobs.next());
    let drain = || std::iter::from_fn(take).for_each(&work);
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| drain()));
        drain();
    });
}
