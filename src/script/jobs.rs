//! Everything that a script starts and gets a handle for: what it is, who waits for it, and how it ends.

use std::collections::VecDeque;
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashMap;
use slotmap::{Key, KeyData, SlotMap};
use smallvec::SmallVec;

use super::Cx;
use super::runtime::Held;
use crate::motion::{Schedule, Time};
use crate::resources::{Budget, Charge, Picture};
use crate::scene::{NodeId, Place, TweenId};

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
    Frame(Held),
    During(Box<During>),
    Routine {
        thread: Held,
        awaited: usize,
    },
    Listener(&'static str, Held),
    Tween {
        parts: SmallVec<[TweenId; 2]>,
        left: u32,
        on_done: Option<Held>,
        chain: JobId,
    },
    Sound(usize),
    SpriteEnd(NodeId),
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
    Call(Held),
    /// Moves palette entries `first` to `last` up by some steps.
    Cycle(Rc<Picture>, i64, i64, u64),
}

pub struct During {
    pub call: Held,
    pub start: Time,
    pub length: Time,
    /// Without one, it ticks on every frame.
    pub interval: Option<Time>,
    pub ticks: u64,
    /// An effect's group, and its arguments.
    pub effect: Option<(NodeId, Held)>,
}

pub struct Job {
    pub work: Work,
    /// Counts up by creation.
    pub rank: u64,
    pub place: Place,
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
    pub all: SlotMap<JobId, Job>,
    pub schedule: Schedule<Task>,
    /// Those that run on every frame, and those that listen for input, by creation. Ended ones are dropped on reading.
    pub each_frame: Vec<JobId>,
    pub listeners: Vec<JobId>,
    pub waiters: FxHashMap<JobId, Vec<JobId>>,
    /// The later links of each chain, under its first.
    pub chains: FxHashMap<JobId, VecDeque<JobId>>,
    /// For each sprite that will end, when, and the job that waits for that.
    sprite_ends: FxHashMap<NodeId, (f64, JobId)>,
    owned: FxHashMap<NodeId, Vec<JobId>>,
    created: u64,
    finite: usize,
    /// When the last finite job ended, in seconds.
    last_end: f64,
    charge: Charge,
}

impl Jobs {
    pub fn new(budget: &Budget) -> Result<Self> {
        let (all, schedule, each_frame, listeners, waiters, chains, sprite_ends, owned) = Default::default();
        let charge = budget.charge(0)?;
        Ok(Self {
            all,
            schedule,
            each_frame,
            listeners,
            waiters,
            chains,
            sprite_ends,
            owned,
            created: 0,
            finite: 0,
            last_end: 0.0,
            charge,
        })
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

    pub fn account(&mut self, tweens: usize) -> Result<()> {
        self.charge.resize((self.all.len() + tweens + 1) * JOB_BYTES)
    }
}

impl Cx<'_> {
    pub fn start_job(self, work: Work, is_finite: bool, owner: Option<NodeId>) -> Result<JobId> {
        let (place, jobs) = (self.place(), &mut *self.rt.jobs.borrow_mut());
        jobs.account(self.rt.tweens.borrow().len())?;
        jobs.created += 1;
        jobs.finite += usize::from(is_finite);
        let id = jobs.all.insert(Job { work, rank: jobs.created, place, is_finite });
        if let Some(owner) = owner {
            let owned = jobs.owned.entry(owner).or_default();
            if owned.len() == owned.capacity() {
                owned.retain(|&other| jobs.all.contains_key(other));
            }
            owned.push(id);
        }
        Ok(id)
    }

    /// Marks a job as done, and wakes what has waited for nothing else.
    pub fn end_job(self, id: JobId) -> Option<Work> {
        let (clock, jobs) = (self.rt.clock.get(), &mut *self.rt.jobs.borrow_mut());
        let job = jobs.all.remove(id)?;
        if job.is_finite {
            (jobs.finite, jobs.last_end) = (jobs.finite - 1, jobs.last_end.max(clock.seconds()));
        }
        for waiter in jobs.waiters.remove(&id).into_iter().flatten() {
            if let Some(Job { work: Work::Routine { awaited, .. }, .. }) = jobs.all.get_mut(waiter) {
                *awaited -= 1;
                if *awaited == 0 {
                    jobs.wake(waiter, clock.now());
                }
            }
        }
        if let Work::Tween { chain, .. } = job.work
            && let Some(links) = jobs.chains.get_mut(&chain)
        {
            while links.pop_front_if(|link| !jobs.all.contains_key(*link)).is_some() {}
            if links.is_empty() {
                jobs.chains.remove(&chain);
            }
        }
        Some(job.work)
    }

    /// Ends a job before its time. What a tween has moved stays where it is now.
    pub fn cancel_job(self, id: JobId) -> Result<()> {
        let targets: Vec<_> = match self.rt.jobs.borrow().all.get(id).map(|job| &job.work) {
            Some(Work::Tween { parts, .. }) => parts.iter().filter_map(|&part| self.target_of(part)).collect(),
            _ => Vec::new(),
        };
        targets.into_iter().try_for_each(|target| self.emit_before_change(target))?;
        match self.end_job(id) {
            Some(Work::Tween { parts, .. }) => parts.into_iter().for_each(|part| self.halt_tween(part)),
            Some(Work::During(during)) => during.effect.map_or(Ok(()), |(group, _)| self.remove_node(group))?,
            Some(Work::Sound(index)) => self.rt.sounds.borrow_mut().stop(index, self.now()),
            Some(Work::SpriteEnd(node)) => _ = self.rt.jobs.borrow_mut().sprite_ends.remove(&node),
            _ => {}
        }
        Ok(())
    }

    pub fn cancel_chain(self, first: JobId) -> Result<()> {
        let links = self.rt.jobs.borrow_mut().chains.remove(&first);
        [first].into_iter().chain(links.into_iter().flatten()).try_for_each(|link| self.cancel_job(link))
    }

    pub fn cancel_owned_by(self, node: NodeId) -> Result<()> {
        let owned = self.rt.jobs.borrow_mut().owned.remove(&node);
        owned.into_iter().flatten().try_for_each(|job| self.cancel_job(job))
    }

    /// Sees to it that a sprite's `on_done` is called when its cells, as they are now, have played.
    pub fn await_sprite(self, node: NodeId) -> Result<()> {
        let ends = self.rt.scene.borrow().node(node)?.element.playlist().and_then(|playlist| playlist.ends_at());
        let awaited = self.rt.jobs.borrow().sprite_ends.get(&node).copied();
        let has_come = |at: f64| at <= self.now() + crate::motion::Timing::SLACK;
        let ends_now = awaited.is_some_and(|(at, _)| has_come(at)) && ends.is_some_and(has_come);
        if ends_now || awaited.map(|(at, _)| at) == ends {
            return Ok(());
        }
        awaited.map_or(Ok(()), |(_, job)| self.cancel_job(job))?;
        if let Some(ends) = ends.filter(|&ends| !has_come(ends)) {
            let job = self.start_job(Work::SpriteEnd(node), true, Some(node))?;
            let jobs = &mut *self.rt.jobs.borrow_mut();
            jobs.wake(job, Time::from_seconds(ends));
            jobs.sprite_ends.insert(node, (ends, job));
        }
        Ok(())
    }
}
