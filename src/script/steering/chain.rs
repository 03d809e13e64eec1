//! A chain of tweens, as its handles steer it.
//!
//! Until it is steered, each link is a job of its own, whose tweens end on the schedule. They are then parked here, for
//! as long as the script has a handle. Steering hands all the tweens to one job, and they no longer end by themselves:
//! a link that begins keeps the earlier links' way to its fields, so the chain is a function of its clock in both
//! directions. That job calls each `on_done`, and parks the tweens again at either end.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use mlua::{Function, RegistryKey, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Charge;
use crate::motion::{LocalClock, Time};
use crate::scene::{Motion, Target, Tween, TweenId};
use crate::script::jobs::{self, JobId, Work};
use crate::script::pace::Steering;
use crate::script::{Cx, emitting, frame, tweening};

/// About what a parked tween takes.
const PARKED_BYTES: usize = 400;

/// Boxed, since the jobs of its links keep the memory of this struct, if not what it holds.
pub struct Chain(RefCell<Box<ChainState>>);

/// Times are the chain's own, but for `planned`.
struct ChainState {
    /// The job of the first link.
    first: JobId,
    starts: Time,
    ends: Option<Time>,
    /// Without one, the chain's time is the stage's.
    clock: Option<LocalClock>,
    steering: Steering,
    is_steered: bool,
    /// How far it had come when it was cancelled.
    cancelled_at: Option<Time>,
    parked: Vec<Parked>,
    charge: Option<Charge>,

    // The rest is used once it is steered.
    /// The job that runs it, and the earliest time for which that is on the schedule.
    job: JobId,
    planned: Option<Time>,
    tweens: Vec<TweenId>,
    links: Vec<Link>,
    /// The links' `on_done` functions. Their table belongs to the handles, and is held here only while it is needed: a
    /// function may well hold a handle, and neither would then be collected.
    callbacks: Option<RegistryKey>,
}

struct Parked {
    tween: Tween<RegistryKey>,
    has_begun: bool,
}

struct Link {
    /// The job that it was made with, which its handle and its `on_done` know it by.
    name: JobId,
    /// What a coroutine waits for.
    job: JobId,
    ends: Option<Time>,
    has_passed: bool,
}

impl ChainState {
    fn reading(&self, now: Time) -> Time {
        self.clock.map_or(now, |clock| clock.at(now))
    }

    fn within(&self, time: Time) -> Time {
        self.ends.map_or(time, |ends| time.min(ends)).max(self.starts)
    }
}

impl Chain {
    pub fn new(first: JobId, now: Time) -> Self {
        Self(RefCell::new(Box::new(ChainState {
            first,
            starts: now,
            ends: Some(now),
            clock: None,
            steering: Steering::default(),
            is_steered: false,
            cancelled_at: None,
            parked: Vec::new(),
            charge: None,
            job: JobId::default(),
            planned: None,
            tweens: Vec::new(),
            links: Vec::new(),
            callbacks: None,
        })))
    }

    /// The job of its first link, which the others know it by.
    pub fn first(&self) -> JobId {
        self.0.borrow().first
    }

    pub fn steering(&self) -> Steering {
        self.0.borrow().steering
    }

    pub fn is_steered(&self) -> bool {
        let state = self.0.borrow();
        state.is_steered && state.cancelled_at.is_none()
    }

    /// What its clock reads, which may be past its end.
    pub fn reading(&self, now: Time) -> Time {
        self.0.borrow().reading(now)
    }

    /// The seconds since its start.
    pub fn time(&self, cx: Cx<'_>) -> f64 {
        let state = self.0.borrow();
        let reading = state.cancelled_at.unwrap_or(state.reading(cx.rt.clock.get().now()));
        (state.within(reading) - state.starts).seconds()
    }

    pub fn duration(&self) -> Option<f64> {
        let state = self.0.borrow();
        state.ends.map(|ends| (ends - state.starts).seconds())
    }

    /// The job to wait for, for the link that was made with the job `name`.
    pub fn job_of_link(&self, name: JobId) -> JobId {
        self.0.borrow().links.iter().find(|link| link.name == name).map_or(name, |link| link.job)
    }

    pub fn hold_callbacks(&self, cx: Cx<'_>, callbacks: Option<Table>) -> Result<()> {
        if let Some(table) = callbacks.filter(|_| self.0.borrow().callbacks.is_none()) {
            self.0.borrow_mut().callbacks = Some(cx.store(table)?);
        }
        Ok(())
    }

    fn release_idle_callbacks(&self, cx: Cx<'_>) {
        let state = &mut *self.0.borrow_mut();
        if state.steering.stand_in.is_none() && cx.rt.jobs.borrow().is_done(state.job) {
            state.callbacks = None;
        }
    }

    pub(super) fn forget_stand_in(&self, cx: Cx<'_>) {
        self.0.borrow_mut().steering.stand_in = None;
        self.release_idle_callbacks(cx);
    }

    /// Notes that it has a new link, which `ends` then.
    pub fn extend_to(&self, ends: Option<Time>) {
        let state = &mut *self.0.borrow_mut();
        state.ends = state.ends.zip(ends).map(|(former, ends)| former.max(ends));
    }

    /// Keeps a tween that is not among the running or waiting ones.
    pub fn park(&self, cx: Cx<'_>, tween: Tween<RegistryKey>, has_begun: bool) -> Result<()> {
        let state = &mut *self.0.borrow_mut();
        state.parked.push(Parked { tween, has_begun });
        let charge = state.charge.take().map_or_else(|| cx.rt.resources.budget.charge(0), Ok)?;
        state.charge.insert(charge).resize(state.parked.len() * PARKED_BYTES)
    }

    /// Gives a chain that is steered the link whose job is `name`, and whose tweens have just been parked.
    pub fn append(self: &Rc<Self>, cx: Cx<'_>, name: JobId, ends: Option<Time>) -> Result<()> {
        self.0.borrow_mut().links.push(Link { name, job: name, ends, has_passed: false });
        self.drop_what_has_changed(cx)?;
        self.steer(cx, self.steering(), None)
    }

    /// Notes how fast time runs around one of its targets.
    pub fn follow_group(&self, cx: Cx<'_>, group_speed: f64) {
        let mut state = self.0.borrow_mut();
        if state.steering.group_speed == group_speed {
            return;
        }
        state.steering.group_speed = group_speed;
        let is_over = state.is_steered && cx.rt.jobs.borrow().is_done(state.job);
        if !is_over {
            state.clock = Some(LocalClock::continuing(state.clock, cx.rt.clock.get().now(), state.steering.rate()));
            drop(state);
            self.plan(cx);
        }
    }

    pub(super) fn steer(self: &Rc<Self>, cx: Cx<'_>, steering: Steering, time: Option<f64>) -> Result<()> {
        let now = cx.rt.clock.get().now();
        if self.0.borrow().cancelled_at.is_some() {
            self.0.borrow_mut().steering = steering;
            self.release_idle_callbacks(cx);
            return Ok(());
        }
        let was_running = self.take_tweens_from_links(cx)?;
        let tweens = self.0.borrow().tweens.clone();
        for target in tweens.iter().filter_map(|&id| tweening::target_of(cx, id)) {
            emitting::before_change(cx, target)?;
        }

        let mut state = self.0.borrow_mut();
        let position = state.within(time.map_or(state.reading(now), |time| state.starts + Time::from_seconds(time)));
        let rate = steering.rate();
        let leads_inwards = (rate > 0.0 && state.ends != Some(position)) || (rate < 0.0 && position != state.starts);
        let runs = was_running || leads_inwards || time.is_some();
        state.steering = steering;
        state.clock = Some(LocalClock::new(now, position, if runs { rate } else { 0.0 }));
        drop(state);
        if !runs {
            self.release_idle_callbacks(cx);
            return Ok(());
        }

        for &id in &tweens {
            tweening::set_clock(cx, id, &steering, time.map(|_| position));
        }
        let has_new_tweens = self.run_parked(cx, position)?;
        if time.is_some() || has_new_tweens {
            let tweens = self.0.borrow().tweens.clone();
            tweening::follow_jump(cx, &tweens)?;
        }
        self.update_links(cx, position, rate)?;
        self.plan(cx);
        Ok(())
    }

    /// When it is first steered, parks the tweens of its links' jobs. Returns whether it is running.
    fn take_tweens_from_links(&self, cx: Cx<'_>) -> Result<bool> {
        let state = self.0.borrow();
        if state.is_steered {
            return Ok(!cx.rt.jobs.borrow().is_done(state.job));
        }
        let running = cx.rt.jobs.borrow_mut().take_links(state.first);
        drop(state);
        let mut links = FxHashMap::default();
        for (job, tweens) in &running {
            links.insert(*job, Link { name: *job, job: *job, ends: Some(self.0.borrow().starts), has_passed: false });
            for &id in tweens {
                if let Some((tween, has_begun)) = tweening::take(cx, id)? {
                    self.park(cx, tween, has_begun)?;
                }
            }
        }
        let mut state = self.0.borrow_mut();
        state.is_steered = true;
        for Parked { tween, .. } in &state.parked {
            let name = JobId::from_bits(tween.motion.job);
            let ended = Link { name, job: name, ends: Some(state.starts), has_passed: true };
            let link = links.entry(name).or_insert(ended);
            link.ends = link.ends.zip(tween.end_time()).map(|(former, ends)| former.max(ends));
        }
        state.links = links.into_values().collect();
        state.links.sort_by_key(|link| (link.ends.is_none(), link.ends, link.name));
        drop(state);
        if !running.is_empty() {
            self.drop_what_has_changed(cx)?;
        }
        Ok(!running.is_empty())
    }

    /// Takes from the parked tweens the fields that something else has set since the chain last did.
    fn drop_what_has_changed(&self, cx: Cx<'_>) -> Result<()> {
        let mut parked = std::mem::take(&mut self.0.borrow_mut().parked);
        parked.sort_by_key(|parked| (parked.tween.claims_at(), parked.tween.motion.rank));
        let position = self.0.borrow().reading(cx.rt.clock.get().now());
        let mut judged = FxHashSet::default();
        let mut changed = FxHashSet::default();
        for Parked { tween, .. } in parked.iter().rev().filter(|parked| parked.has_begun) {
            for track in &tween.tracks {
                let key = (tween.target, track.key.clone());
                if judged.insert(key.clone()) && !tweening::is_as_left(cx, tween, track, position) {
                    changed.insert(key);
                }
            }
        }
        for Parked { tween, .. } in parked.iter_mut().filter(|parked| parked.has_begun) {
            tween.tracks.retain(|track| !changed.contains(&(tween.target, track.key.clone())));
        }
        self.0.borrow_mut().parked = parked;
        Ok(())
    }

    /// Has the chain's job run the parked tweens, from `position` on. Returns whether there were any.
    fn run_parked(self: &Rc<Self>, cx: Cx<'_>, position: Time) -> Result<bool> {
        if cx.rt.jobs.borrow().is_done(self.0.borrow().job) {
            let job = jobs::start(cx, Work::Chain(self.clone()), false, None)?;
            self.0.borrow_mut().job = job;
            self.0.borrow_mut().planned = None;
        }
        let mut state = self.0.borrow_mut();
        let (job, steering) = (state.job, state.steering);
        let mut parked = std::mem::take(&mut state.parked);
        state.charge = None;
        drop(state);
        parked.sort_by_key(|parked| (parked.tween.claims_at(), parked.tween.motion.rank));
        let has_any = !parked.is_empty();
        for Parked { mut tween, has_begun } in parked {
            let is_gone = matches!(tween.target, Target::Node(node) if !cx.rt.scene.borrow().contains(node));
            if is_gone || tween.tracks.is_empty() {
                continue;
            }
            let ease = tween.motion.ease.clone();
            tween.motion = Rc::new(Motion { job: job.bits(), is_steered: true, ease, ..*tween.motion });
            let id = cx.rt.tweens.borrow_mut().add(tween);
            self.0.borrow_mut().tweens.push(id);
            tweening::set_clock(cx, id, &steering, Some(position));
            if has_begun {
                tweening::begin(cx, id)?;
            }
        }
        Ok(has_any)
    }

    /// A link can be waited for until the chain passes its end or, backwards, until the chain is at its start.
    fn update_links(&self, cx: Cx<'_>, position: Time, rate: f64) -> Result<()> {
        for link in &mut self.0.borrow_mut().links {
            link.has_passed &= link.ends.is_some_and(|ends| ends.is_due_by(position));
            if link.has_passed && rate >= 0.0 {
                jobs::end(cx, link.job);
            } else if cx.rt.jobs.borrow().is_done(link.job) {
                link.job = jobs::start(cx, Work::Nothing, false, None)?;
            }
        }
        Ok(())
    }

    /// When, in the stage's time, it reaches a time of its own by playing. While its time is tweened, it does not play.
    fn arrival(state: &ChainState, time: Time) -> Option<Time> {
        let clock = state.clock.filter(|_| state.steering.scrub_speed.is_none())?;
        Some(clock.when(time)?.max(clock.since()))
    }

    fn plan(&self, cx: Cx<'_>) {
        let state = &mut *self.0.borrow_mut();
        let jobs = &mut *cx.rt.jobs.borrow_mut();
        let is_backwards = state.steering.rate() < 0.0;
        let last = if is_backwards { Some(state.starts) } else { state.ends };
        let next_link = state.links.iter().filter(|link| !link.has_passed).filter_map(|link| link.ends).min();
        let next = next_link.filter(|_| !is_backwards).or(last);
        jobs.set_finite(state.job, last.and_then(|last| Self::arrival(state, last)).is_some());
        if let Some(due) = next.and_then(|next| Self::arrival(state, next)) {
            jobs.wake_by(state.job, due, &mut state.planned);
        }
    }

    /// Runs when the chain's job was planned for now. Its speed may have changed since.
    pub fn run(&self, cx: Cx<'_>) -> Result<()> {
        let now = cx.rt.clock.get().now();
        let mut guard = self.0.borrow_mut();
        let state = &mut **guard;
        state.planned.take_if(|planned| planned.is_due_by(now));
        let has_reached = |state: &ChainState, time: Option<Time>| {
            time.filter(|&time| Self::arrival(state, time).is_some_and(|arrival| arrival.is_due_by(now)))
        };
        let is_backwards = state.steering.rate() < 0.0;
        let end = has_reached(state, if is_backwards { Some(state.starts) } else { state.ends });
        let mut ended = Vec::new();
        let mut called = Vec::new();
        for index in 0..state.links.len() {
            let Link { name, job, ends, has_passed } = state.links[index];
            if is_backwards && end.is_some() {
                state.links[index].has_passed = false;
                ended.push(job);
                // The last link's `on_done` stands for the whole chain's.
                called = vec![name];
            } else if !is_backwards && !has_passed && has_reached(state, ends).is_some() {
                state.links[index].has_passed = true;
                ended.push(job);
                called.push(name);
            }
        }
        let callbacks: Option<Table> = state.callbacks.as_ref().map(|table| cx.retrieve(table)).transpose()?;
        drop(guard);

        match end {
            Some(position) => self.finish(cx, position)?,
            None => self.plan(cx),
        }
        ended.into_iter().for_each(|job| _ = jobs::end(cx, job));
        let Some(callbacks) = callbacks else { return Ok(()) };
        for name in called {
            if let Some(on_done) = callbacks.raw_get::<Option<Function>>(name.bits() as i64)? {
                frame::run_callback(cx, &on_done, ())?;
            }
        }
        Ok(())
    }

    /// Leaves its targets exactly as they are at one of its ends.
    fn finish(&self, cx: Cx<'_>, position: Time) -> Result<()> {
        let held = Steering { is_paused: true, ..Steering::default() };
        let tweens = self.0.borrow().tweens.clone();
        for target in tweens.iter().filter_map(|&id| tweening::target_of(cx, id)) {
            emitting::before_change(cx, target)?;
        }
        tweens.iter().for_each(|&id| tweening::set_clock(cx, id, &held, Some(position)));
        tweening::follow_jump(cx, &tweens)?;
        for id in tweens {
            if let Some((tween, has_begun)) = tweening::take(cx, id)? {
                self.park(cx, tween, has_begun)?;
            }
        }
        let mut state = self.0.borrow_mut();
        state.tweens.clear();
        state.clock = Some(LocalClock::new(cx.rt.clock.get().now(), position, 0.0));
        jobs::end(cx, state.job);
        drop(state);
        self.release_idle_callbacks(cx);
        Ok(())
    }

    /// Whether all its tweens are gone, as they are once its nodes have been removed.
    pub fn is_empty(&self, cx: Cx<'_>) -> bool {
        let tweens = &mut self.0.borrow_mut().tweens;
        while tweens.pop_if(|id| cx.rt.tweens.borrow().get(*id).is_none()).is_some() {}
        tweens.is_empty()
    }

    /// Ends it for good, where it is.
    pub fn cancel(&self, cx: Cx<'_>) -> Result<()> {
        let now = cx.rt.clock.get().now();
        let mut state = self.0.borrow_mut();
        state.cancelled_at = state.cancelled_at.or(Some(state.reading(now)));
        state.parked.clear();
        state.callbacks = None;
        let (first, job) = (state.first, state.job);
        let tweens = std::mem::take(&mut state.tweens);
        let links = std::mem::take(&mut state.links);
        drop(state);
        for id in tweens {
            tweening::target_of(cx, id).map_or(Ok(()), |target| emitting::before_change(cx, target))?;
            tweening::halt(cx, id)?;
        }
        jobs::end(cx, job);
        links.into_iter().for_each(|link| _ = jobs::end(cx, link.job));
        jobs::cancel_chain(cx, first)
    }
}
