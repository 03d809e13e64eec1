//! Calls from Rust into Lua and back, and the errors that cross with them.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, MultiValue, Thread};

use super::lua_ffi::{self, Coordinate, Declined, Heap, Results};
use super::{Args, Cx};
use crate::diagnostic::{Diagnostic, excerpt, nearest};
use crate::files;
use crate::scene::{Fault, Place};

/// What the runtime's own Lua code is called in messages.
pub const LIBRARY_NAME: &str = "[moonreel]";
const TRACEBACK: &str = "\nstack traceback:";
/// Each level takes room on the native stack, and Lua's own limit would not name the cause.
const MAX_CALL_DEPTH: usize = 48;

impl Cx<'_> {
    /// A function for scripts. Its errors get its `name`, if it has one, and the place of the call.
    ///
    /// One with a name fails if it is given options that `body` does not read.
    pub fn function<R: IntoLuaMulti>(
        self,
        name: &str,
        body: impl Fn(Cx<'_>, Args) -> Result<R> + 'static,
    ) -> Result<Function> {
        let (rt, name) = (self.rt.clone(), name.to_owned());
        Ok(self.lua.create_function(move |lua, arguments: MultiValue| {
            let cx = Cx { lua, rt: &rt };
            let run = || {
                cx.balance_memory()?;
                if name.is_empty() {
                    return body(cx, Args(arguments));
                }
                match Args(arguments).with_unread_options(|arguments| body(cx, arguments)) {
                    // With no caller, it is itself a callback, and the table is an event that it has no use for.
                    (Ok(_), Some(option)) if lua.inspect_stack(1, |_| ()).is_some() => {
                        bail!("it takes no options here, but was given '{}'", excerpt(&option))
                    }
                    (result, _) => result,
                }
            };
            lua_ffi::in_runtime(true, run).map_err(|error| cx.raise(&name, error))
        })?)
    }

    fn raise(self, function: &str, error: anyhow::Error) -> mlua::Error {
        let error = match self.explain(error) {
            located if located.is::<Diagnostic>() => located,
            error => {
                let cause = if function.is_empty() { format!("{error:#}") } else { format!("{function}: {error:#}") };
                self.rt.sources.borrow().locate(self.places().take(32).collect(), cause)
            }
        };
        error.downcast::<Diagnostic>().map_or_else(mlua::Error::runtime, mlua::Error::external)
    }

    /// An error as users should see it: with its line if it has a place, and in our words if it is the VM's.
    pub fn explain(self, error: anyhow::Error) -> anyhow::Error {
        let error = match error.downcast::<Fault>() {
            Ok(fault) => self.rt.sources.borrow().locate(vec![fault.place], fault.cause),
            Err(error) => error,
        };
        self.with_frame(
            error.downcast::<mlua::Error>().map_or_else(|error| error, |error| self.explain_lua(&error, "")),
        )
    }

    /// Names the frame in an error that no script can catch any more. The top level has no frame.
    fn with_frame(self, mut error: anyhow::Error) -> anyhow::Error {
        let is_in_frame = self.rt.call_depth.get() == 0 && !self.rt.is_loading.get();
        if let Some(diagnostic) =
            error.downcast_mut::<Diagnostic>().filter(|known| is_in_frame && known.frame.is_none())
        {
            let mut frame = self.rt.clock.get().frame;
            // The window plays on, and is to show an error that comes on every frame as one.
            if self.rt.is_tolerant.get() {
                frame = self.rt.sources.borrow_mut().first_frame_of(diagnostic, frame);
            }
            diagnostic.frame = Some(frame);
        }
        error
    }

    pub fn explain_lua(self, error: &mlua::Error, traceback: &str) -> anyhow::Error {
        let text = match error {
            mlua::Error::CallbackError { cause, traceback } => return self.explain_lua(cause, traceback),
            mlua::Error::ExternalError(cause) => match cause.downcast_ref::<Diagnostic>() {
                Some(diagnostic) => return diagnostic.clone().into(),
                None => cause.to_string(),
            },
            mlua::Error::MemoryError(_) => self.rt.resources.budget.exhausted(),
            mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => message.clone(),
            other => other.to_string(),
        };
        let (message, traceback) = text.rsplit_once(TRACEBACK).unwrap_or((&text, traceback));
        let ours = message.strip_prefix(LIBRARY_NAME).and_then(|rest| rest.split_once(": "));
        let (message, sources) = (ours.map_or(message, |(_, rest)| rest), self.rt.sources.borrow());
        let (stated, cause) =
            sources.parse_place(message).map_or((None, message), |(place, cause)| (Some(place), cause));
        let mut places = sources.places_in(traceback);
        if let Some(stated) = stated {
            // An error that blames its caller has frames above the place that it states.
            places.drain(..places.iter().position(|place| *place == stated).unwrap_or(0));
            places.insert(0, stated);
        }
        sources.locate(places, self.reworded(cause))
    }

    fn reworded(self, cause: &str) -> String {
        let global = cause.split_once("a nil value (global '").and_then(|(_, rest)| rest.split_once('\''));
        let known = || self.library::<Vec<String>>("global_names").unwrap_or_default();
        match global.and_then(|(name, _)| nearest(name, known())) {
            Some(near) if !cause.ends_with('?') => format!("{cause}; did you mean '{near}'?"),
            _ if let Some(name) = self.withheld_function(cause) => {
                format!("{cause}; debug.{name} is only there with --trust")
            }
            _ if cause == "not enough memory" => self.rt.resources.budget.exhausted(),
            _ if cause.ends_with("stack overflow") => format!("{cause}: is there a recursion without end?"),
            _ => cause.to_owned(),
        }
    }

    /// The function of `debug` whose absence an error is probably about.
    fn withheld_function(self, cause: &str) -> Option<&str> {
        let name = cause.strip_prefix("attempt to call a nil value (field '")?.strip_suffix("')")?;
        // Many a logger has a `debug` of its own.
        let is_withheld = name != "debug" && self.library::<mlua::Table>("withheld").ok()?.contains_key(name).ok()?;
        is_withheld.then_some(name)
    }

    /// The lines of scripts that are running, innermost first.
    pub fn places(self) -> impl Iterator<Item = Place> {
        let frames = (1..200).map_while(move |level| {
            self.lua.inspect_stack(level, |frame| {
                let file = self.rt.sources.borrow().number_of(frame.source().source?.strip_prefix('@')?)?;
                Some(Place { file, line: frame.current_line()? as u32 })
            })
        });
        frames.flatten()
    }

    pub fn place(self) -> Place {
        self.places().next().unwrap_or_default()
    }

    /// Calls a function of the script's. It runs as a coroutine, whose stack is still there to be read after it has
    /// run out of memory.
    pub fn call<R: FromLuaMulti>(self, function: &Function, arguments: impl IntoLuaMulti) -> Result<R> {
        let thread = self.lua.create_thread(function.clone())?;
        let results = self.resume(&thread, arguments)?;
        if thread.is_resumable() {
            return Err(self.explain_lua(
                &mlua::Error::runtime("attempt to yield from outside a coroutine"),
                &self.traceback(&thread),
            ));
        }
        Ok(R::from_lua_multi(results, self.lua)?)
    }

    pub fn resume(self, thread: &Thread, arguments: impl IntoLuaMulti) -> Result<MultiValue> {
        let (rt, depth) = (self.rt, self.rt.call_depth.get());
        ensure!(!rt.interrupter.is_stopped(), "the scene was stopped");
        ensure!(
            depth < MAX_CALL_DEPTH,
            "callbacks are nested more than {MAX_CALL_DEPTH} deep: is there a recursion without end?"
        );
        self.balance_memory()?;
        rt.lua_calls.set(rt.lua_calls.get() + 1);
        rt.call_depth.set(depth + 1);
        let run = || {
            lua_ffi::resume(self.lua, thread, arguments).map_err(|error| {
                let error = self.explain_lua(&error, &self.traceback(thread));
                self.close(thread);
                error
            })
        };
        let result = if depth == 0 { lua_ffi::on_the_clock(rt.settings.timeout, &rt.interrupter, run) } else { run() };
        rt.call_depth.set(depth);
        result.map_err(|error| self.with_frame(error))
    }

    /// Closes the `<close>` variables of a coroutine that has failed. Its first error is the one to report.
    fn close(self, thread: &Thread) {
        // After the timeout's error, a coroutine runs no hook, so nothing could stop an endless `__close`.
        if let (false, Ok(close)) = (lua_ffi::is_overdue(), self.library::<Function>("close_thread")) {
            _ = lua_ffi::while_running(thread.state(), || close.call::<()>(thread));
        }
    }

    /// Calls a function from within a call of the script's, at less cost than [`Self::call`].
    pub fn call_within<R: FromLuaMulti>(self, function: &Function, arguments: impl IntoLuaMulti) -> Result<R> {
        if self.rt.call_depth.get() == 0 {
            return self.call(function, arguments);
        }
        ensure!(!lua_ffi::is_overdue(), "{}", lua_ffi::STOPPED.to_string_lossy());
        lua_ffi::in_runtime(false, || function.call(arguments)).map_err(|error| self.explain_lua(&error, ""))
    }

    /// Calls a function for one point after another, for as long as `take` takes its results.
    pub fn sample<C: Coordinate>(
        self,
        function: &Function,
        points: &mut impl Iterator<Item = (C, C)>,
        mut take: impl FnMut((C, C), &Results) -> Option<()>,
    ) -> Result<Declined<C>> {
        if self.rt.call_depth.get() == 0 {
            return points.next().map(|point| Ok((point, self.call(function, point)?))).transpose();
        }
        let declined = lua_ffi::in_runtime(false, || lua_ffi::sample(self.lua, function, points, &mut take));
        let declined = declined.map_err(|error| self.explain_lua(&error, ""))?;
        ensure!(!lua_ffi::is_overdue(), "{}", lua_ffi::STOPPED.to_string_lossy());
        Ok(declined)
    }

    /// How many bytes Lua's values take.
    #[inline]
    pub fn heap_size(self) -> usize {
        Heap::of(self.lua).size.get()
    }

    /// Lua fails for lack of memory where its values would take more than `bytes`.
    pub fn set_heap_limit(self, bytes: usize) {
        Heap::of(self.lua).limit.set(bytes);
    }

    fn traceback(self, thread: &Thread) -> String {
        // It may have failed for lack of memory.
        self.set_heap_limit(usize::MAX);
        let traceback =
            self.library::<Function>("traceback").and_then(|traceback| Ok(traceback.call::<mlua::LuaString>(thread)?));
        self.limit_heap();
        traceback.map(|text| text.to_string_lossy()).unwrap_or_default()
    }

    /// Compiles a script that lies beside the scene.
    pub fn load_file(self, name: &Path) -> Result<Function> {
        const BYTECODE_MARK: &[u8] = b"\x1bLua";
        let (bytes, shown) = (self.rt.resources.files.read(name)?, self.rt.resources.shown(name));
        if bytes.starts_with(BYTECODE_MARK) {
            ensure!(self.rt.settings.trust, "{shown} is compiled bytecode, which only --trust allows");
            return Ok(self.lua.load(bytes).set_mode(mlua::chunk::ChunkMode::Binary).into_function()?);
        }
        self.load_text(&shown, files::text(&bytes, &shown)?)
    }

    pub fn load_text(self, name: &str, text: &str) -> Result<Function> {
        self.rt.sources.borrow_mut().add(name, text);
        // A `#!` line becomes a comment, so that the lines keep their numbers.
        let code = if text.starts_with('#') { format!("-- {text}") } else { text.to_owned() };
        let chunk = self.lua.load(code).set_name(format!("@{name}")).set_mode(mlua::chunk::ChunkMode::Text);
        chunk.into_function().map_err(|error| self.explain_lua(&error, ""))
    }
}
