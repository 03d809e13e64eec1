//! `timer`, and the handles that it and everything like it return.

use std::rc::Rc;

use anyhow::{Result, ensure};
use mlua::{Function, Table, Value as Lua};

use super::tween::Subject;
use crate::motion::Time;
use crate::scene::{Element, NodeId, kinds};
use crate::script::extensions::Family;
use crate::script::jobs::{Action, During, JobId, Repeat, Work};
use crate::script::{Args, Cx, Options, args};

#[derive(Clone)]
pub struct Handle {
    pub job: JobId,
    /// The first link of its chain; for all but a chained tween, the job itself.
    pub(super) chain: JobId,
    /// What a tween moves, and when it ends.
    pub(super) subjects: Option<Rc<[Subject]>>,
    pub(super) ends: Option<Time>,
}

impl Cx<'_> {
    pub(super) fn handle(self, job: JobId) -> Result<Lua> {
        self.object(Handle { job, chain: job, subjects: None, ends: None })
    }

    pub(super) fn owner(self, options: &Options) -> Result<Option<NodeId>> {
        options.get("owner", |owner| self.node(owner))
    }

    pub(super) fn repeat(
        self,
        action: Action,
        seconds: f64,
        passes: Option<u64>,
        owner: Option<NodeId>,
    ) -> Result<Lua> {
        let (start, interval) = (self.rt.clock.get().now(), Time::from_seconds(seconds));
        let job = self.start_job(
            Work::Repeat(Box::new(Repeat { action, start, interval, count: 0, passes })),
            passes.is_some(),
            owner,
        )?;
        self.rt.jobs.borrow_mut().wake(job, start + interval);
        self.handle(job)
    }

    /// Runs a job's first step at once. If that fails, the job is over.
    fn begun(self, job: JobId, first_step: Result<()>) -> Result<Lua> {
        first_step.or_else(|error| self.cancel_job(job).and(Err(error))).and_then(|()| self.handle(job))
    }
}

fn interval(value: &Lua) -> Result<f64> {
    let seconds = args::seconds(value)?;
    ensure!(
        seconds >= 1e-6,
        "an interval of {seconds} would never let time pass; to run on every frame, use timer.frame"
    );
    Ok(seconds)
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let handle = cx.members("handle:")?;
    handle.add("cancel", |cx, a| cx.cancel_chain(a.this::<Handle>()?.chain))?;
    super::tween::add_links(&handle)?;
    let is_done = |cx: Cx<'_>, handle: Handle, _: &str| Ok(Lua::Boolean(cx.rt.jobs.borrow().is_done(handle.job)));
    handle.class::<Handle>(&["done"], is_done, |a, b| a.job == b.job, |_| "a handle".into())?;

    let timer = cx.members("timer.")?;
    let call = |cx: Cx<'_>, a: &Args, index| cx.hold(a.read(index, "fn", args::function)?);
    timer.add("after", move |cx, a| {
        let seconds = a.read(0, "seconds", args::seconds)?;
        cx.repeat(Action::Call(call(cx, &a, 1)?), seconds, Some(1), cx.owner(&a.options(2, &["owner"])?)?)
    })?;
    timer.add("every", move |cx, a| {
        let (seconds, options) = (a.read(0, "seconds", interval)?, a.options(2, &["loops", "owner"])?);
        cx.repeat(
            Action::Call(call(cx, &a, 1)?),
            seconds,
            options.get("loops", args::loops)?.flatten(),
            cx.owner(&options)?,
        )
    })?;
    timer.add("frame", move |cx, a| {
        let job = cx.start_job(Work::Frame(call(cx, &a, 0)?), false, cx.owner(&a.options(1, &["owner"])?)?)?;
        cx.rt.jobs.borrow_mut().each_frame.push(job);
        cx.handle(job)
    })?;
    timer.add("during", |cx, a| during(cx, &a, a.read(1, "fn", args::function)?, None))?;
    timer.add("effect", |cx, a| {
        let function = match a.get(1) {
            name @ Lua::String(_) => cx.require_extension(Family::Effect, &args::text(name)?)?,
            _ => a.read(1, "fn", args::function)?,
        };
        during(cx, &a, function, Some(a.get(2)))
    })?;
    timer.add("run", |cx, a| {
        let thread = cx.lua.create_thread(a.read(0, "fn", args::function)?)?;
        cx.library::<Table>("routines")?.raw_set(&thread, true)?;
        let job = cx.start_job(
            Work::Routine { thread: cx.hold(thread)?, awaited: 0 },
            true,
            cx.owner(&a.options(1, &["owner"])?)?,
        )?;
        cx.begun(job, cx.run_routine(job))
    })?;
    // It returns what to yield. A list of handles is as good as the handles.
    let awaited = cx.function("timer.wait", |cx, a| {
        ensure!(
            cx.library::<Table>("routines")?.contains_key(cx.lua.current_thread())?,
            "it only works inside timer.run"
        );
        let handle = |value: &Lua| {
            args::object::<Handle>(value)
                .map(|_| value.clone())
                .ok_or_else(|| args::expected("seconds, or handles", value))
        };
        match a.get(0) {
            Lua::Integer(_) | Lua::Number(_) => {
                a.read(0, "seconds", args::seconds).map(|_| a.0.into_iter().take(1).collect())
            }
            Lua::Table(_) => args::list(a.get(0), handle).map(mlua::MultiValue::from),
            _ => a.0.iter().map(handle).collect(),
        }
    })?;
    timer.table.raw_set("wait", cx.library::<Function>("yielding")?.call::<Function>(awaited)?)?;
    timer.publish()
}

fn during(cx: Cx<'_>, a: &Args, call: Function, effect: Option<&Lua>) -> Result<Lua> {
    let (start, length) = (cx.rt.clock.get().now(), Time::from_seconds(a.read(0, "seconds", args::seconds)?));
    let options = a.options(if effect.is_some() { 3 } else { 2 }, &["every", "owner"])?;
    let (interval, owner) = (options.get("every", interval)?.map(Time::from_seconds), cx.owner(&options)?);
    let effect = effect.map(|arguments| {
        let (group, scene) = (Element::new(&kinds::GROUP, cx.place()), &mut *cx.rt.scene.borrow_mut());
        anyhow::Ok((scene.add(scene.effects_layer(), group)?, cx.hold(arguments)?))
    });
    let during = During { call: cx.hold(call)?, start, length, interval, ticks: 0, effect: effect.transpose()? };
    let job = cx.start_job(Work::During(Box::new(during)), true, owner)?;
    {
        let jobs = &mut *cx.rt.jobs.borrow_mut();
        jobs.wake(job, start + interval.filter(|&interval| !length.is_due_by(interval)).unwrap_or(length));
        jobs.each_frame.extend(interval.is_none().then_some(job));
    }
    cx.begun(job, cx.run_phase(job, "start"))
}
