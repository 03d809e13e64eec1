//! One frame: input; due timers and coroutines; tweens; particles; frame callbacks; changed primitives.

mod emitting;

use std::time::Instant;

use anyhow::Result;
use mlua::{Function, IntoLuaMulti, MultiValue, Thread, Value as Lua};

use super::api::Handle;
use super::jobs::{Action, JobId, Task, Work};
use super::runtime::Held;
use super::{Cx, args};
use crate::input::Recording;
use crate::motion::Time;
use crate::scene::{Fault, Field, Value};

/// How many more timers than there were at its start one frame may run.
const MOST_EXTRA_TASKS: usize = 200_000;

/// Which part of a frame is running. The top level counts as a timer that is due at time 0.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    Input,
    #[default]
    Timers,
    FrameCallbacks,
}

impl Cx<'_> {
    pub fn run_frame(self, frame: u64, recording: &Recording) -> Result<()> {
        let fps = self.rt.stage.borrow().fps;
        let mut clock = self.rt.clock.get();
        clock.frame = frame;
        clock.go_to_frame(fps);
        if !self.rt.is_loading.replace(false) {
            self.rt.lua_calls.set(0);
        }
        self.lua.expire_registry_values();
        self.clear_weak_tables(frame)?;

        self.set_clock(clock);
        self.clear_passing()?;
        self.rt.phase.set(Phase::Input);
        recording.at(frame).try_for_each(|event| self.deliver(event))?;
        self.rt.phase.set(Phase::Timers);
        self.run_due(clock.now())?;
        self.set_clock(clock);
        self.apply_tweens_with_history()?;
        self.apply_scripted_tweens()?;
        self.rt.scene.borrow_mut().drop_dead_particles()?;
        self.run_emitters()?;
        self.rt.phase.set(Phase::FrameCallbacks);
        self.run_each_frame(if frame == 0 { 0.0 } else { fps.recip() })?;
        self.run_primitives()?;
        self.survive(self.show_passing())?;

        if self.rt.stage.borrow().ends_by_itself && self.rt.duration.get().is_none() {
            self.rt.duration.set(self.rt.jobs.borrow().all_ended_at());
        }
        Ok(())
    }

    fn set_clock(self, clock: crate::motion::Clock) {
        if self.rt.clock.replace(clock).seconds() != clock.seconds() {
            self.rt.reruns.borrow_mut().has_clock_moved = true;
        }
        self.rt.scene.borrow_mut().set_time(clock.seconds());
    }

    /// Keeps an error for the window to show, where the scene is to go on in spite of it.
    pub fn survive(self, result: Result<()>) -> Result<()> {
        let Err(error) = result.map_err(|error| self.explain(error)) else { return Ok(()) };
        if !self.rt.is_tolerant.get() || self.rt.interrupter.is_stopped() || self.rt.call_depth.get() > 0 {
            return Err(error);
        }
        self.keep_error(error);
        Ok(())
    }

    /// Runs a step of a job. An error ends the job, and has the job's line if it has no other.
    pub fn guard(self, id: JobId, step: impl FnOnce() -> Result<()>) -> Result<()> {
        let Some(place) = self.rt.jobs.borrow().all.get(id).map(|job| job.place) else { return Ok(()) };
        let Err(error) = step().map_err(|error| self.explain(error)) else { return Ok(()) };
        self.cancel_job(id)?;
        let is_located = error.is::<crate::diagnostic::Diagnostic>();
        self.survive(Err(if is_located { error } else { Fault { place, cause: format!("{error:#}") }.into() }))
    }

    fn run_due(self, now: Time) -> Result<()> {
        let (began, expected) = (Instant::now(), 3 * (self.rt.jobs.borrow().all.len() + self.rt.tweens.borrow().len()));
        for count in 0.. {
            let Some((due, task)) = self.rt.jobs.borrow_mut().schedule.pop_due(now) else { break };
            let job = match task {
                Task::Run(job) => Some(job),
                Task::Begin(tween) | Task::Step(tween) | Task::End(tween) => self.job_of(tween),
            };
            let Some(job) = job else { continue };
            let mut clock = self.rt.clock.get();
            if now.is_due_by(due) {
                clock.go_to_frame(self.rt.stage.borrow().fps);
            } else {
                clock.go_to(due);
            }
            self.set_clock(clock);
            let is_runaway = count > expected + MOST_EXTRA_TASKS
                || (count > expected + 100 && began.elapsed() > self.rt.settings.timeout);
            self.guard(job, || match task {
                _ if is_runaway => {
                    anyhow::bail!("timers keep coming due without time passing: does one start itself again at once?")
                }
                Task::Run(job) => self.apply_scripted_tweens().and_then(|()| self.run_job(job)),
                Task::Begin(tween) => self.begin_tween(tween),
                Task::Step(tween) => self.step_tween(tween),
                Task::End(tween) => self.end_tween(tween),
            })?;
        }
        let (jobs, tweens) = (&mut *self.rt.jobs.borrow_mut(), self.rt.tweens.borrow());
        jobs.schedule.weed(|task| match *task {
            Task::Run(job) => jobs.all.contains_key(job),
            Task::Begin(tween) | Task::Step(tween) | Task::End(tween) => tweens.get(tween).is_some(),
        });
        Ok(())
    }

    /// Calls one of the script's callbacks, with the tables that it tweens brought up to the present.
    pub fn call_back(self, function: &Function, arguments: impl IntoLuaMulti) -> Result<()> {
        self.apply_scripted_tweens()?;
        self.in_passing(|| self.call(function, arguments))
    }

    pub fn held<T: mlua::FromLua>(self, held: &Held) -> Result<T> {
        Ok(self.lua.registry_value(held)?)
    }

    fn run_job(self, id: JobId) -> Result<()> {
        let mut jobs = self.rt.jobs.borrow_mut();
        match jobs.all.get_mut(id).map(|job| &mut job.work) {
            Some(Work::Repeat(repeat)) => {
                repeat.count += 1;
                let (count, next) = (repeat.count, repeat.start + repeat.interval.times(repeat.count + 1));
                let is_last = repeat.passes == Some(count);
                let call = match &repeat.action {
                    Action::Call(call) => Some(self.held::<Function>(call)?),
                    Action::Cycle(picture, first, last, steps) => {
                        picture.edit(|image| image.cycle(*first, *last, *steps)).map(|()| None)?
                    }
                };
                drop(jobs);
                if is_last {
                    self.end_job(id);
                }
                self.rt.jobs.borrow_mut().wake(id, next);
                call.map_or(Ok(()), |call| self.call_back(&call, count))
            }
            Some(Work::During(during)) => {
                during.ticks += 1;
                let end = during.start + during.length;
                let is_end = end.is_due_by(self.rt.clock.get().now());
                let next = during.interval.map(|interval| during.start + interval.times(during.ticks + 1));
                if !is_end {
                    jobs.wake(id, next.filter(|&next| !end.is_due_by(next)).unwrap_or(end));
                }
                drop(jobs);
                self.run_phase(id, if is_end { "end" } else { "tick" })?;
                if is_end { self.cancel_job(id) } else { Ok(()) }
            }
            Some(Work::Routine { .. }) => {
                drop(jobs);
                self.run_routine(id)
            }
            Some(&mut Work::SpriteEnd(node)) => {
                drop(jobs);
                self.cancel_job(id)?;
                let face = self.face(node)?;
                let on_done: Option<Function> = self.side(&face)?.raw_get(Field::OnDone.name())?;
                on_done.map_or(Ok(()), |on_done| self.call_back(&on_done, face))
            }
            _ => {
                drop(jobs);
                self.end_job(id);
                Ok(())
            }
        }
    }

    /// Calls the function of a `during` or an effect.
    pub fn run_phase(self, id: JobId, phase: &str) -> Result<()> {
        let jobs = self.rt.jobs.borrow();
        let Some(Work::During(during)) = jobs.all.get(id).map(|job| &job.work) else { return Ok(()) };
        let (length, elapsed) = (during.length.seconds(), (self.rt.clock.get().now() - during.start).seconds());
        let event = self.lua.create_table()?;
        event.raw_set("phase", phase)?;
        event.raw_set("elapsed", if phase == "end" { length } else { elapsed })?;
        event.raw_set(
            "progress",
            if phase == "end" {
                1.0
            } else if length > 0.0 {
                elapsed / length
            } else {
                0.0
            },
        )?;
        let call: Function = self.held(&during.call)?;
        let effect = during
            .effect
            .as_ref()
            .map(|(group, arguments)| self.held::<Lua>(arguments).map(|given| (*group, given)))
            .transpose()?;
        drop(jobs);
        let Some((group, arguments)) = effect else { return self.call_back(&call, event) };
        let drawing = Value::Commands(self.record(&call, (event, arguments))?);
        let scene = &mut *self.rt.scene.borrow_mut();
        if scene.contains(group) { scene.set(group, Field::Content, Some(drawing)) } else { Ok(()) }
    }

    /// Runs a coroutine up to its next wait, which yields what it waits for.
    pub fn run_routine(self, id: JobId) -> Result<()> {
        let thread: Thread = match self.rt.jobs.borrow().all.get(id).map(|job| &job.work) {
            Some(Work::Routine { thread, .. }) => self.held(thread)?,
            _ => return Ok(()),
        };
        let awaited: MultiValue = self.in_passing(|| self.resume(&thread, ()))?;
        if !thread.is_resumable() {
            self.end_job(id);
            return Ok(());
        }
        let (clock, jobs) = (self.rt.clock.get(), &mut *self.rt.jobs.borrow_mut());
        let handles: Vec<JobId> = awaited.iter().filter_map(args::object::<Handle>).map(|handle| handle.job).collect();
        let pending: Vec<_> = handles.iter().filter(|&&job| !jobs.is_done(job)).collect();
        let pause = awaited.front().filter(|_| handles.is_empty()).and_then(|seconds| args::seconds(seconds).ok());
        let pause = pause.unwrap_or(0.0);
        match jobs.all.get_mut(id).map(|job| &mut job.work) {
            Some(Work::Routine { awaited, .. }) if !pending.is_empty() => {
                *awaited = pending.len();
                pending.into_iter().for_each(|&job| jobs.waiters.entry(job).or_default().push(id));
            }
            _ if !handles.is_empty() => jobs.wake(id, clock.now()),
            _ if pause > 0.0 => jobs.wake(id, clock.now() + Time::from_seconds(pause)),
            _ => jobs.wake(id, Time::from_seconds((clock.frame + 1) as f64 / self.rt.stage.borrow().fps)),
        }
        Ok(())
    }

    fn run_each_frame(self, step: f64) -> Result<()> {
        let due = {
            let jobs = &mut *self.rt.jobs.borrow_mut();
            jobs.each_frame.retain(|&id| jobs.all.contains_key(id));
            jobs.each_frame.clone()
        };
        let now = self.rt.clock.get().now();
        due.into_iter().try_for_each(|id| {
            self.guard(id, || {
                let jobs = self.rt.jobs.borrow();
                let call = match &jobs.all[id].work {
                    Work::Frame(call) => Some(self.held::<Function>(call)?),
                    Work::During(during) if !now.is_due_by(during.start) => None,
                    _ => return Ok(()),
                };
                drop(jobs);
                call.map_or_else(|| self.run_phase(id, "tick"), |call| self.call_back(&call, (self.now(), step)))
            })
        })
    }
}
