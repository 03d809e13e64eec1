//! Everything that a script starts and gets a handle for: what it is, who waits for it, and how it ends.

use std::collections::VecDeque;
use std::rc::Rc;

use anyhow::Result;
use mlua::RegistryKey;
use rustc_hash::FxHashMap;
use slotmap::{Key, KeyData, SlotMap};
use smallvec::SmallVec;

use super::{Cx, emitting, errors, nodes, notices, tweening};
use crate::diagnostic::Diagnostic;
use crate::motion::{Clock, Schedule, Time};
use crate::resources::{Budget, Charge, Picture};
use crate::scene::{Fault, NodeId, PendingEvent, Place, TweenEvent, TweenId};

/// About what a job or a tween takes, with its place in the schedule.
const JOB_BYTES: usize = 250;

slotmap::new_key_type! {
    pub struct JobId;
}

impl JobId {
    pub fn bits(self) -> u64 {
        self.data().as_ffi()
    }

    pub fn from_bits(bits: u64) -> Self {
        KeyData::from_ffi(bits).into()
    }
}

pub enum Work {
    /// Stands in while a job is being put together.
    Nothing,
    Repeat(Box<Repeat>),
    Frame(RegistryKey),
    During(Box<During>),
    Routine {
        thread: RegistryKey,
        awaited: usize,
    },
    Listener(&'static str, RegistryKey),
    Tween {
        parts: SmallVec<[TweenId; 2]>,
        left: u32,
        on_done: Option<RegistryKey>,
        chain: JobId,
    },
    Sound(usize),
    /// Waits for a node that plays, such as a sprite, to end.
    NodeEnd(NodeId),
    ClipEnd(NodeId),
}

/// Comes due `count + 1` intervals after `start`.
pub struct Repeat {
    pub action: Action,
    pub start: Time,
    pub interval: Time,
    pub count: u64,
    pub passes: Option<u64>,
}

pub enum Action {
    Call(RegistryKey),
    /// Moves palette entries `first` to `last` up by some steps.
    Cycle(Rc<Picture>, i64, i64, u64),
}

pub struct During {
    pub call: RegistryKey,
    pub start: Time,
    pub length: Time,
    /// Without one, it ticks on every frame.
    pub interval: Option<Time>,
    pub ticks: u64,
    /// An effect's group, and its arguments.
    pub effect: Option<(NodeId, RegistryKey)>,
}

struct Job {
    work: Work,
    /// Counts up by creation.
    rank: u64,
    place: Place,
    is_finite: bool,
}

#[derive(Clone, Copy)]
pub enum Task {
    Run(JobId),
    Begin(TweenId),
    /// Moves the tracks that go in steps.
    Step(TweenId),
    End(TweenId),
}

pub struct Jobs {
    all: SlotMap<JobId, Job>,
    schedule: Schedule<Task>,
    /// Those that run on every frame, and those that listen for input, by creation. Ended ones are dropped on reading.
    each_frame: Vec<JobId>,
    last_in_frame: Vec<JobId>,
    listeners: Vec<JobId>,
    waiters: FxHashMap<JobId, Vec<JobId>>,
    /// The later links of each chain, under its first.
    chains: FxHashMap<JobId, VecDeque<JobId>>,
    /// For each node that will end, when, and the job that waits for that.
    node_ends: FxHashMap<NodeId, (f64, JobId)>,
    owned: FxHashMap<NodeId, Vec<JobId>>,
    created: u64,
    finite: usize,
    /// When the last finite job ended, in seconds.
    last_end: f64,
    charge: Charge,
}

impl Jobs {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self {
            all: SlotMap::default(),
            schedule: Schedule::default(),
            each_frame: Vec::new(),
            last_in_frame: Vec::new(),
            listeners: Vec::new(),
            waiters: FxHashMap::default(),
            chains: FxHashMap::default(),
            node_ends: FxHashMap::default(),
            owned: FxHashMap::default(),
            created: 0,
            finite: 0,
            last_end: 0.0,
            charge: budget.charge(0)?,
        })
    }

    /// How many jobs have not ended.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn work(&self, id: JobId) -> Option<&Work> {
        self.all.get(id).map(|job| &job.work)
    }

    pub fn work_mut(&mut self, id: JobId) -> Option<&mut Work> {
        self.all.get_mut(id).map(|job| &mut job.work)
    }

    /// Where the script started a job.
    pub fn place(&self, id: JobId) -> Option<Place> {
        self.all.get(id).map(|job| job.place)
    }

    /// The order of a job that has not ended, among those that are due at the same time.
    pub fn rank(&self, id: JobId) -> u64 {
        self.all[id].rank
    }

    /// When the last finite job ended, once none is left.
    pub fn all_ended_at(&self) -> Option<f64> {
        (self.finite == 0).then_some(self.last_end)
    }

    pub fn is_done(&self, id: JobId) -> bool {
        !self.all.contains_key(id)
    }

    /// Puts a task of a job's on the schedule, unless the job has ended by now.
    pub fn plan(&mut self, id: JobId, due: Time, task: Task) {
        if let Some(job) = self.all.get(id) {
            self.schedule.add(due, job.rank, task);
        }
    }

    pub fn wake(&mut self, id: JobId, due: Time) {
        self.plan(id, due, Task::Run(id));
    }

    /// Says whether a job that has not ended is on its way to an end, which a duration of "auto" waits for.
    pub fn set_finite(&mut self, id: JobId, is_finite: bool) {
        if let Some(job) = self.all.get_mut(id) {
            self.finite = self.finite - usize::from(job.is_finite) + usize::from(is_finite);
            job.is_finite = is_finite;
        }
    }

    /// What will come due for tweens by a time.
    pub fn tween_events(&self, time: Time) -> Vec<PendingEvent> {
        let pending = |(due, task): (Time, &Task)| match *task {
            Task::Run(_) => None,
            Task::Begin(tween) => Some(PendingEvent { due, event: TweenEvent::Begin, tween }),
            Task::Step(tween) => Some(PendingEvent { due, event: TweenEvent::Step, tween }),
            Task::End(tween) => Some(PendingEvent { due, event: TweenEvent::End, tween }),
        };
        self.schedule.due_by(time).filter_map(pending).collect()
    }

    pub fn pop_due(&mut self, now: Time) -> Option<(Time, Task)> {
        self.schedule.pop_due(now)
    }

    /// Lets the schedule drop the tasks of jobs and tweens that have ended.
    pub fn drop_ended_tasks(&mut self, is_tween_alive: impl Fn(TweenId) -> bool) {
        self.schedule.weed(|task| match *task {
            Task::Run(job) => self.all.contains_key(job),
            Task::Begin(tween) | Task::Step(tween) | Task::End(tween) => is_tween_alive(tween),
        });
    }

    pub fn run_on_each_frame(&mut self, id: JobId) {
        self.each_frame.push(id);
    }

    /// The same, after all the others.
    pub fn run_last_in_each_frame(&mut self, id: JobId) {
        self.last_in_frame.push(id);
    }

    pub fn last_in_frame(&mut self) -> Vec<JobId> {
        self.last_in_frame.retain(|&id| self.all.contains_key(id));
        self.last_in_frame.clone()
    }

    pub fn each_frame(&mut self) -> Vec<JobId> {
        self.each_frame.retain(|&id| self.all.contains_key(id));
        self.each_frame.clone()
    }

    pub fn add_listener(&mut self, id: JobId) {
        self.listeners.push(id);
    }

    pub fn listeners(&mut self) -> Vec<JobId> {
        self.listeners.retain(|&id| self.all.contains_key(id));
        self.listeners.clone()
    }

    /// Wakes a coroutine once all of `others` have ended: at `now`, if they have.
    pub fn wake_after(&mut self, id: JobId, mut others: Vec<JobId>, now: Time) {
        others.retain(|&other| !self.is_done(other));
        match self.work_mut(id) {
            Some(Work::Routine { awaited, .. }) if !others.is_empty() => *awaited = others.len(),
            _ => return self.wake(id, now),
        }
        for other in others {
            self.waiters.entry(other).or_default().push(id);
        }
    }

    /// Gives a job that has just been started its tweens. `chain` is the first link of its chain.
    pub fn set_tweens(&mut self, id: JobId, parts: SmallVec<[TweenId; 2]>, on_done: Option<RegistryKey>, chain: JobId) {
        if chain != id {
            self.chains.entry(chain).or_default().push_back(id);
        }
        self.all[id].work = Work::Tween { left: parts.len() as u32, parts, on_done, chain };
    }

    /// Charges for the jobs, and for that many tweens.
    pub fn account(&mut self, tweens: usize) -> Result<()> {
        self.charge.resize((self.all.len() + tweens + 1) * JOB_BYTES)
    }

    fn add(&mut self, work: Work, is_finite: bool, owner: Option<NodeId>, place: Place) -> JobId {
        self.created += 1;
        self.finite += usize::from(is_finite);
        let id = self.all.insert(Job { work, rank: self.created, place, is_finite });
        if let Some(owner) = owner {
            let owned = self.owned.entry(owner).or_default();
            if owned.len() == owned.capacity() {
                owned.retain(|&other| self.all.contains_key(other));
            }
            owned.push(id);
        }
        id
    }

    /// Marks a job as done, and wakes what has waited for nothing else.
    fn end(&mut self, id: JobId, clock: Clock) -> Option<Work> {
        let job = self.all.remove(id)?;
        if job.is_finite {
            self.finite -= 1;
            self.last_end = self.last_end.max(clock.seconds());
        }
        for waiter in self.waiters.remove(&id).into_iter().flatten() {
            if let Some(Work::Routine { awaited, .. }) = self.work_mut(waiter) {
                *awaited -= 1;
                if *awaited == 0 {
                    self.wake(waiter, clock.now());
                }
            }
        }
        if let Work::Tween { chain, .. } = job.work
            && let Some(links) = self.chains.get_mut(&chain)
        {
            while links.pop_front_if(|link| !self.all.contains_key(*link)).is_some() {}
            if links.is_empty() {
                self.chains.remove(&chain);
            }
        }
        Some(job.work)
    }
}

/// Starts a job at the script's current line. It is cancelled when its `owner` is removed.
pub fn start(cx: Cx<'_>, work: Work, is_finite: bool, owner: Option<NodeId>) -> Result<JobId> {
    let place = errors::place(cx);
    let jobs = &mut *cx.rt.jobs.borrow_mut();
    jobs.account(cx.rt.tweens.borrow().len())?;
    Ok(jobs.add(work, is_finite, owner, place))
}

pub fn end(cx: Cx<'_>, id: JobId) -> Option<Work> {
    cx.rt.jobs.borrow_mut().end(id, cx.rt.clock.get())
}

/// Ends a job before its time. What a tween has moved stays where it is now.
pub fn cancel(cx: Cx<'_>, id: JobId) -> Result<()> {
    let targets: Vec<_> = match cx.rt.jobs.borrow().work(id) {
        Some(Work::Tween { parts, .. }) => parts.iter().filter_map(|&part| tweening::target_of(cx, part)).collect(),
        _ => Vec::new(),
    };
    targets.into_iter().try_for_each(|target| emitting::before_change(cx, target))?;
    match end(cx, id) {
        Some(Work::Tween { parts, .. }) => parts.into_iter().try_for_each(|part| tweening::halt(cx, part))?,
        Some(Work::During(during)) => during.effect.map_or(Ok(()), |(group, _)| nodes::remove(cx, group))?,
        Some(Work::Sound(index)) => cx.rt.soundtrack.borrow_mut().stop(index, cx.now()),
        Some(Work::NodeEnd(node)) => _ = cx.rt.jobs.borrow_mut().node_ends.remove(&node),
        _ => {}
    }
    Ok(())
}

/// Runs a step of a job. An error ends the job, and has the job's line if it has no other.
pub fn run_step(cx: Cx<'_>, id: JobId, step: impl FnOnce() -> Result<()>) -> Result<()> {
    let Some(place) = cx.rt.jobs.borrow().place(id) else { return Ok(()) };
    let Err(error) = step().map_err(|error| errors::explain(cx, error)) else { return Ok(()) };
    cancel(cx, id)?;
    let is_located = error.is::<Diagnostic>();
    notices::tolerate(cx, Err(if is_located { error } else { Fault { place, cause: format!("{error:#}") }.into() }))
}

pub fn cancel_chain(cx: Cx<'_>, first: JobId) -> Result<()> {
    let links = cx.rt.jobs.borrow_mut().chains.remove(&first);
    [first].into_iter().chain(links.into_iter().flatten()).try_for_each(|link| cancel(cx, link))
}

pub fn cancel_owned_by(cx: Cx<'_>, node: NodeId) -> Result<()> {
    let owned = cx.rt.jobs.borrow_mut().owned.remove(&node);
    owned.into_iter().flatten().try_for_each(|job| cancel(cx, job))
}

/// Sees to it that a node's `on_done` is called when it has played, as its fields are now.
pub fn await_end(cx: Cx<'_>, node: NodeId) -> Result<()> {
    let ends = cx.rt.scene.borrow().node(node)?.ends_at();
    let awaited = cx.rt.jobs.borrow().node_ends.get(&node).copied();
    let has_come = |at: f64| at <= cx.now() + crate::motion::Timing::SLACK;
    let ends_now = awaited.is_some_and(|(at, _)| has_come(at)) && ends.is_some_and(has_come);
    if ends_now || awaited.map(|(at, _)| at) == ends {
        return Ok(());
    }
    awaited.map_or(Ok(()), |(_, job)| cancel(cx, job))?;
    if let Some(ends) = ends.filter(|&ends| !has_come(ends)) {
        let job = start(cx, Work::NodeEnd(node), true, Some(node))?;
        let jobs = &mut *cx.rt.jobs.borrow_mut();
        jobs.wake(job, Time::from_seconds(ends));
        jobs.node_ends.insert(node, (ends, job));
    }
    Ok(())
}
