//! Stops a call into Lua that runs too long.
//!
//! A hook that is always on slows Lua two or three times, so a watchdog thread arms one only when a call is overdue.
//! That hook fails at every instruction until the call is over, so no `pcall` can swallow it. On Unix it is armed from
//! a signal on the script's own thread, which is the use that Lua allows for; elsewhere from the watchdog.

use std::cell::Cell;
use std::ffi::{CStr, c_int};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, compiler_fence};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use mlua::{Function, Lua, ffi, lua_State};

pub const STOPPED: &CStr =
    c"timeout: this ran too long, and was stopped; is it an endless loop? (--timeout allows more)";

const NEVER: u64 = u64::MAX;
const PATROL: Duration = Duration::from_millis(50);
/// How long after the hook is armed a call that has not met it counts as stuck in native code.
const GRACE_MICROS: u64 = 1_000_000;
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

    /// The error, once a call is stuck in native code. Its thread sleeps from then on.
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
    /// Whether the runtime's own code is running, which is never put to sleep: it may hold locks.
    in_runtime: AtomicBool,
    is_stuck: AtomicBool,
    stuck_at: OnceLock<([u8; 256], c_int)>,
    /// `None` once the thread has ended.
    interrupter: Mutex<Option<Interrupter>>,
}

impl Watch {
    fn is_overdue(&self) -> bool {
        self.deadline.load(SeqCst) == 0
    }

    fn arm(&self) {
        let state = self.running.load(SeqCst);
        if self.is_overdue() && !state.is_null() {
            // SAFETY: `running` is alive while it is set, and `lua_sethook` is made to be called asynchronously.
            unsafe { ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, 1) };
        }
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
        *self.0.interrupter.lock().unwrap_or_else(PoisonError::into_inner) = None;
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
        let interrupter = watch.interrupter.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(interrupter) = &*interrupter else { return };
        if let Some((file, line)) = watch.stuck_at.get() {
            let file = CStr::from_bytes_until_nul(file).unwrap_or_default().to_string_lossy();
            _ = interrupter.0.1.set(format!("{file}:{line}: {}", STOPPED.to_string_lossy()));
            return;
        }
        let deadline = watch.deadline.load(SeqCst);
        let is_late = deadline != NEVER && (deadline < micros() || interrupter.is_stopped());
        if !is_late || watch.deadline.compare_exchange(deadline, 0, SeqCst, SeqCst).is_err() {
            overdue_since = None;
            continue;
        }
        overdue_since = overdue_since.filter(|_| deadline == 0 && !watch.in_runtime.load(SeqCst)).or(Some(micros()));
        watch.is_stuck.store(overdue_since.is_some_and(|since| micros() > since + GRACE_MICROS), SeqCst);
        alarm.raise(watch);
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

    fn raise(&self, _: &Watch) {
        // SAFETY: the caller holds the lock that the thread takes before it ends.
        unsafe { libc::pthread_kill(self.0 as libc::pthread_t, libc::SIGURG) };
    }

    fn answer() {
        // SAFETY: the pointer is cleared before its watch is dropped.
        let Some(watch) = (unsafe { WATCH.get().as_ref() }) else { return };
        watch.arm();
        let state = watch.running.load(SeqCst);
        if watch.is_stuck.load(SeqCst) && watch.is_overdue() && !watch.in_runtime.load(SeqCst) && !state.is_null() {
            // SAFETY: it has been in one library function for a second, so its call stack is at rest.
            _ = watch.stuck_at.set(unsafe { script_line(state) });
            loop {
                std::thread::sleep(Duration::MAX);
            }
        }
    }
}

/// The file and line of the innermost call that is in a script. It allocates nothing.
#[cfg(unix)]
unsafe fn script_line(state: *mut lua_State) -> ([u8; 256], c_int) {
    // SAFETY: the caller says that the stack can be read, and a record of zeros is what these functions fill in.
    unsafe {
        let (mut record, mut level) = (std::mem::zeroed::<ffi::lua_Debug>(), 0);
        while ffi::lua_getstack(state, level, &mut record) != 0 {
            ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut record);
            if let [b'@', name @ ..] = CStr::from_ptr(record.source).to_bytes() {
                let (mut file, kept) = ([0; 256], &name[name.len().saturating_sub(255)..]);
                file[..kept.len()].copy_from_slice(kept);
                return (file, record.currentline);
            }
            level += 1;
        }
        ([0; 256], 0)
    }
}

#[cfg(not(unix))]
struct Alarm;

#[cfg(not(unix))]
impl Alarm {
    fn for_this_thread() -> Self {
        Self
    }

    fn raise(&self, watch: &Watch) {
        watch.arm();
    }
}

unsafe extern "C-unwind" fn hook(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Lua calls a hook with room on the stack, and lets it raise an error; nothing here needs dropping.
    unsafe {
        if !is_overdue() {
            return ffi::lua_sethook(state, None, 0, 0);
        }
        ffi::lua_pushstring(state, STOPPED.as_ptr());
        ffi::lua_error(state);
    }
}

/// Runs `call` against a deadline of its own.
pub fn on_the_clock<R>(timeout: Duration, interrupter: &Interrupter, call: impl FnOnce() -> R) -> R {
    with_watch(|watch| {
        *watch.interrupter.lock().unwrap_or_else(PoisonError::into_inner) = Some(interrupter.clone());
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
        let interrupter = watch.interrupter.lock().unwrap_or_else(PoisonError::into_inner);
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
        // Only this thread writes it, and only its own signal handler needs it in order.
        let mark = |is_runtime| {
            compiler_fence(SeqCst);
            watch.in_runtime.store(is_runtime, Relaxed);
            compiler_fence(SeqCst);
        };
        let before = watch.in_runtime.load(Relaxed);
        mark(is_runtime);
        let result = work();
        mark(before);
        result
    })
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

/// For Lua's own coroutines: `watched(fn, co, ...)` calls `fn(co, ...)` with `co` as the one to stop.
pub fn watched_call(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn watched(state: *mut lua_State) -> c_int {
        // SAFETY: the coroutine is kept alive by a copy at the bottom of the stack, and the call is protected, so
        // that an error passes over no Rust frame that has something to undo.
        unsafe {
            ffi::lua_settop(state, ffi::lua_gettop(state).max(2));
            let coroutine = Some(ffi::lua_tothread(state, 2)).filter(|coroutine| !coroutine.is_null()).unwrap_or(state);
            ffi::lua_pushvalue(state, 2);
            ffi::lua_insert(state, 1);
            let arguments = ffi::lua_gettop(state) - 2;
            if while_running(coroutine, || ffi::lua_pcall(state, arguments, ffi::LUA_MULTRET, 0)) != ffi::LUA_OK {
                ffi::lua_error(state);
            }
            ffi::lua_gettop(state) - 1
        }
    }
    // SAFETY: it keeps to the rules of a C function.
    unsafe { lua.create_c_function(watched) }
}
