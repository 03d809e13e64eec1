//! Stops a call into Lua that runs too long.
//!
//! A watchdog thread marks the call as overdue. From then on a hook fails at every instruction until the call is over,
//! so no `pcall` can swallow it. Only the script's own thread ever touches the VM, and so only it sets that hook.
//!
//! A hook that is always on slows Lua two or three times. So on Unix there is none until the watchdog sends a signal,
//! whose handler sets it and does nothing else: that is the use that Lua allows for. Elsewhere it is always on.
//!
//! A call that is overdue and still does not end is stuck in native code. The watchdog reports that, and whoever waits
//! for the thread gives up on it.

use std::cell::Cell;
use std::ffi::{CStr, c_int};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use mlua::{ffi, lua_State};

use crate::sync::lock;

pub const STOPPED: &CStr =
    c"timeout: this ran too long, and was stopped; is it an endless loop? (--timeout allows more)";

const NEVER: u64 = u64::MAX;
const PATROL: Duration = Duration::from_millis(50);
/// How long after the hook is armed a call that has not met it counts as stuck in native code.
const GRACE_MICROS: u64 = 1_000_000;
/// How many instructions lie between the looks of a hook that is always on.
const INSTRUCTIONS_PER_LOOK: c_int = 10_000;
/// How many times its timeout a call may spend on loading before that counts too.
const LOADING_TIMEOUTS: u64 = 20;

/// Lets other threads stop a script, and learn that it is stuck. Clones share their state.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<(AtomicBool, OnceLock<String>)>);

impl Interrupter {
    /// Makes the running call, and every later one, fail.
    pub fn stop(&self) {
        self.0.0.store(true, SeqCst);
    }

    pub fn is_stopped(&self) -> bool {
        self.0.0.load(SeqCst)
    }

    /// The error, once a call is stuck in native code. Its thread goes on if that code ever returns.
    pub fn stuck(&self) -> Option<String> {
        self.0.1.get().cloned()
    }
}

/// What a thread that runs scripts shares with its watchdog.
#[derive(Default)]
struct Watch {
    /// In microseconds; 0 once it has passed.
    deadline: AtomicU64,
    /// How many more microseconds of loading the call is forgiven.
    loading_allowance: AtomicU64,
    /// The coroutine that is running, which is kept alive by whatever resumed it.
    running: AtomicPtr<lua_State>,
    /// Whether the runtime's own code is running, which may be slow but always returns.
    in_runtime: AtomicBool,
    /// Where the script has called a native function that may take long, while that runs.
    native_call: Mutex<Option<String>>,
    /// `None` once the thread has ended.
    interrupter: Mutex<Option<Interrupter>>,
}

impl Watch {
    fn is_overdue(&self) -> bool {
        self.deadline.load(SeqCst) == 0
    }

    /// Sets the hook, if one is needed. It is only called on the script's thread, and may be in a signal handler.
    fn arm(&self) {
        let state = self.running.load(SeqCst);
        if (self.is_overdue() || !cfg!(unix)) && !state.is_null() {
            // SAFETY: `running` is alive while it is set, and `lua_sethook` is made to be called from a signal.
            unsafe { ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, 1) };
        }
    }

    fn stuck_message(&self) -> String {
        let cause = STOPPED.to_string_lossy();
        lock(&self.native_call).as_ref().map_or_else(|| cause.to_string(), |place| format!("{place}: {cause}"))
    }
}

struct Post(Arc<Watch>);

thread_local! {
    static POST: Post = Post::new();
    /// The same watch, where a signal handler can read it without initialising anything.
    static WATCH: Cell<*const Watch> = const { Cell::new(std::ptr::null()) };
}

impl Post {
    fn new() -> Self {
        let watch = Arc::new(Watch {
            deadline: NEVER.into(),
            interrupter: Mutex::new(Some(Interrupter::default())),
            ..Watch::default()
        });
        WATCH.set(Arc::as_ptr(&watch));
        let (shared, alarm) = (watch.clone(), Alarm::for_this_thread());
        std::thread::spawn(move || patrol(&shared, &alarm));
        Self(watch)
    }
}

impl Drop for Post {
    fn drop(&mut self) {
        *lock(&self.0.interrupter) = None;
        WATCH.set(std::ptr::null());
    }
}

fn with_watch<R>(read: impl FnOnce(&Watch) -> R) -> R {
    POST.with(|post| read(&post.0))
}

/// Whether the current call is being stopped.
pub fn is_overdue() -> bool {
    with_watch(Watch::is_overdue)
}

fn micros() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_micros() as u64 + 1
}

fn patrol(watch: &Watch, alarm: &Alarm) {
    let mut overdue_since = None;
    loop {
        std::thread::sleep(PATROL);
        // Held while the alarm is raised, so that the thread cannot end meanwhile.
        let interrupter = lock(&watch.interrupter);
        let Some(interrupter) = &*interrupter else { return };
        let deadline = watch.deadline.load(SeqCst);
        let is_late = deadline != NEVER && (deadline < micros() || interrupter.is_stopped());
        if !is_late || watch.deadline.compare_exchange(deadline, 0, SeqCst, SeqCst).is_err() {
            overdue_since = None;
            continue;
        }
        overdue_since = overdue_since.filter(|_| deadline == 0 && !watch.in_runtime.load(SeqCst)).or(Some(micros()));
        if overdue_since.is_some_and(|since| micros() > since + GRACE_MICROS) {
            interrupter.0.1.get_or_init(|| watch.stuck_message());
        }
        alarm.raise();
    }
}

#[cfg(unix)]
struct Alarm(usize);

#[cfg(unix)]
impl Alarm {
    fn for_this_thread() -> Self {
        static INSTALLED: std::sync::Once = std::sync::Once::new();
        // SAFETY: the handler only does what is allowed in one, and nothing else in the program uses this signal.
        INSTALLED.call_once(|| _ = unsafe { signal_hook::low_level::register(libc::SIGURG, Self::answer) });
        // SAFETY: it has no preconditions.
        Self(unsafe { libc::pthread_self() } as usize)
    }

    fn raise(&self) {
        // SAFETY: the caller holds the lock that the thread takes before it ends.
        unsafe { libc::pthread_kill(self.0 as libc::pthread_t, libc::SIGURG) };
    }

    fn answer() {
        // SAFETY: the pointer is cleared before its watch is dropped.
        if let Some(watch) = unsafe { WATCH.get().as_ref() } {
            watch.arm();
        }
    }
}

#[cfg(not(unix))]
struct Alarm;

#[cfg(not(unix))]
impl Alarm {
    fn for_this_thread() -> Self {
        Self
    }

    /// The hook is on, and will see for itself.
    fn raise(&self) {}
}

unsafe extern "C-unwind" fn hook(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Lua calls a hook with room on the stack, and lets it raise an error; nothing here needs dropping.
    unsafe {
        if !is_overdue() {
            let mask = if cfg!(unix) { 0 } else { ffi::LUA_MASKCOUNT };
            return ffi::lua_sethook(state, Some(hook), mask, INSTRUCTIONS_PER_LOOK);
        }
        ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, 1);
        ffi::lua_pushstring(state, STOPPED.as_ptr());
        ffi::lua_error(state);
    }
}

/// Runs `call` against a deadline of its own.
pub fn on_the_clock<R>(timeout: Duration, interrupter: &Interrupter, call: impl FnOnce() -> R) -> R {
    with_watch(|watch| {
        *lock(&watch.interrupter) = Some(interrupter.clone());
        let timeout = timeout.as_micros() as u64;
        let outer_allowance = watch.loading_allowance.swap(timeout.saturating_mul(LOADING_TIMEOUTS), Relaxed);
        let result = off_the_clock(|| {
            watch.deadline.store(micros().saturating_add(timeout).min(NEVER - 1), SeqCst);
            call()
        });
        watch.loading_allowance.store(outer_allowance, Relaxed);
        result
    })
}

/// Runs `load`, which reads or decodes a file and calls no script, without counting its time against the current call.
///
/// However long it takes, all of it is forgiven. Only once a call has been forgiven [`LOADING_TIMEOUTS`] times its
/// timeout do further loads count, so that an endless loop of them ends too.
pub fn while_loading<R>(load: impl FnOnce() -> R) -> R {
    with_watch(|watch| {
        let allowance = watch.loading_allowance.load(Relaxed);
        if allowance == 0 {
            return load();
        }
        let began = micros();
        let result = off_the_clock(load);
        watch.loading_allowance.store(allowance.saturating_sub(micros() - began), Relaxed);
        // The watchdog may never find a loop of loads on the clock.
        let interrupter = lock(&watch.interrupter);
        if watch.deadline.load(SeqCst) != NEVER && interrupter.as_ref().is_some_and(Interrupter::is_stopped) {
            watch.deadline.store(0, SeqCst);
            watch.arm();
        }
        result
    })
}

/// Runs `work` without counting its time against the current call.
pub fn off_the_clock<R>(work: impl FnOnce() -> R) -> R {
    with_watch(|watch| {
        let deadline = watch.deadline.swap(NEVER, SeqCst);
        let began = (deadline != NEVER && deadline != 0).then(micros);
        let result = work();
        watch.deadline.store(began.map_or(deadline, |began| deadline.saturating_add(micros() - began)), SeqCst);
        watch.arm();
        result
    })
}

/// Runs `work` as the runtime's own code, or with `false` as the script's.
#[inline]
pub fn in_runtime<R>(is_runtime: bool, work: impl FnOnce() -> R) -> R {
    with_watch(|watch| {
        // Only this thread writes it.
        let before = watch.in_runtime.load(Relaxed);
        watch.in_runtime.store(is_runtime, Relaxed);
        let result = work();
        watch.in_runtime.store(before, Relaxed);
        result
    })
}

/// Says where the script is calling a native function that may get stuck, or with `None` that it has returned.
pub fn note_native_call(place: Option<String>) {
    with_watch(|watch| *lock(&watch.native_call) = place);
}

/// Runs `resume`, which runs the coroutine `state` and keeps it alive, and does not unwind.
pub fn while_running<R>(state: *mut lua_State, resume: impl FnOnce() -> R) -> R {
    with_watch(|watch| {
        let before = watch.running.swap(state, SeqCst);
        watch.arm();
        let result = in_runtime(false, resume);
        watch.running.store(before, SeqCst);
        watch.arm();
        result
    })
}
