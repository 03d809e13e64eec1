//! An animation that `node:play` plays.
//!
//! Each field that it names gets a layer in the mix of a tween that has no end. So it is applied only when it is read or
//! drawn, and a newer tween or an assignment takes the field from it, as from any tween.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use anyhow::{Context, Result};
use mlua::{Function, RegistryKey};

use crate::budget::Charge;
use crate::motion::{Ease, LocalClock, Time, Timeline, Timing};
use crate::scene::mix::{Fade, Layer, Mix, PlayProgress, Playing};
use crate::scene::{Goal, Key, Motion, NodeId, Target, Track, Tween, TweenId, keys};
use crate::script::jobs::{self, JobId, Work};
use crate::script::pace::Steering;
use crate::script::{Cx, emitting, errors, frame, tweening};

/// About what one key of one field takes.
const KEY_BYTES: usize = 100;
/// The length of an animation whose keys are all at 0, in seconds. With `loops = true`, it is a pose that is held.
const SHORTEST: f64 = 1e-6;

pub struct PlayOptions {
    pub start: Option<f64>,
    pub speed: f64,
    pub passes: Option<u64>,
    pub ease: Ease<RegistryKey>,
    pub weight: f64,
    pub fade: f64,
    pub on_done: Option<RegistryKey>,
}

pub struct Play {
    playing: Rc<Playing>,
    /// The fields that it has a layer in.
    fields: RefCell<Vec<(NodeId, Key)>>,
    steering: Cell<Steering>,
    job: Cell<JobId>,
    /// The earliest time for which its job is on the schedule.
    planned: Cell<Option<Time>>,
    /// Whether it ends with its fade.
    is_stopping: Cell<bool>,
    on_done: Cell<Option<RegistryKey>>,
    _charge: Charge,
}

impl Play {
    /// `parts` are nodes below `owner`, each with tracks of keys that take `seconds`.
    pub fn start(
        cx: Cx<'_>,
        owner: NodeId,
        parts: Vec<(NodeId, Vec<Track<RegistryKey>>)>,
        seconds: f64,
        options: PlayOptions,
    ) -> Result<Rc<Self>> {
        let now = cx.rt.clock.get().now();
        let group_speed = cx.rt.scene.borrow().speed_within(owner);
        let mut timeline =
            Timeline::new(now, options.start, options.speed, Some(seconds.max(SHORTEST)), options.passes);
        timeline.set_speed(now, options.speed * group_speed);
        let clock = LocalClock::new(now, Time::default(), group_speed);
        let fade = Fade { clock, seconds: options.fade, from: 0.0, to: 1.0 };
        let key_count = |track: &Track<RegistryKey>| if let Goal::Keys(keys) = &track.goal { keys.len() } else { 0 };
        let keys: usize = parts.iter().flat_map(|(_, tracks)| tracks).map(key_count).sum();
        let play = Rc::new(Self {
            playing: Rc::new(Playing::new(seconds, PlayProgress { timeline, weight: options.weight, fade })),
            fields: RefCell::default(),
            steering: Cell::new(Steering { speed: options.speed, group_speed, ..Steering::default() }),
            job: Cell::default(),
            planned: Cell::new(None),
            is_stopping: Cell::new(false),
            on_done: Cell::new(options.on_done),
            _charge: cx.rt.resources.budget.charge(keys * KEY_BYTES)?,
        });
        play.job.set(jobs::start(cx, Work::Play(play.clone()), false, Some(owner))?);
        let repeats = options.passes != Some(1);
        let added =
            parts.into_iter().try_for_each(|(node, tracks)| play.add_layers(cx, node, tracks, &options.ease, repeats));
        if let Err(error) = added {
            return jobs::cancel(cx, play.job()).and(Err(error));
        }
        play.plan(cx);
        Ok(play)
    }

    fn add_layers(
        &self,
        cx: Cx<'_>,
        node: NodeId,
        tracks: Vec<Track<RegistryKey>>,
        ease: &Ease<RegistryKey>,
        repeats: bool,
    ) -> Result<()> {
        let target = Target::Node(node);
        emitting::before_change(cx, target)?;
        tweening::catch_up_node(cx, node)?;
        let mut mixed = Vec::with_capacity(tracks.len());
        for Track { key, goal } in tracks {
            let Goal::Keys(keys) = goal else { continue };
            let current = tweening::current(cx, target, None, &key, Some(&keys[0].1))?;
            let segments = keys::segments(&keys, current.as_ref(), repeats);
            let segments = segments.with_context(|| format!("cannot play '{key}'"))?.into();
            let mut mix = match mix_of(cx, node, &key) {
                Some((_, below)) => Mix { base: below.base.clone(), layers: below.layers.clone() },
                None => Mix { base: current.unwrap_or_else(|| keys[0].1.clone()), layers: Vec::new() },
            };
            mix.layers.push(Layer { playing: self.playing.clone(), ease: ease.clone(), segments });
            self.fields.borrow_mut().push((node, key.clone()));
            mixed.push(Track { key, goal: Goal::Mix(Rc::new(mix)) });
        }
        if mixed.is_empty() { Ok(()) } else { start_mixing(cx, target, mixed) }
    }

    pub fn job(&self) -> JobId {
        self.job.get()
    }

    pub fn steering(&self) -> Steering {
        self.steering.get()
    }

    pub(super) fn forget_stand_in(&self) {
        self.steering.set(Steering { stand_in: None, ..self.steering() });
    }

    /// Within the current pass.
    pub fn time(&self, cx: Cx<'_>) -> f64 {
        self.playing.progress().timeline.time(cx.rt.clock.get().now()).min(self.duration())
    }

    /// Of one pass.
    pub fn duration(&self) -> f64 {
        self.playing.seconds()
    }

    pub fn weight(&self) -> f64 {
        self.playing.progress().weight
    }

    pub(super) fn steer(&self, cx: Cx<'_>, steering: Steering, time: Option<f64>) -> Result<()> {
        let now = cx.rt.clock.get().now();
        self.steering.set(steering);
        self.change(cx, time.is_some(), |progress| {
            if let Some(time) = time {
                progress.timeline.set_time(now, time);
            }
            progress.timeline.set_speed(now, steering.rate());
            progress.fade.clock = LocalClock::continuing(Some(progress.fade.clock), now, steering.group_speed);
        })
    }

    pub(super) fn set_weight(&self, cx: Cx<'_>, weight: f64) -> Result<()> {
        self.change(cx, true, |progress| progress.weight = weight)
    }

    /// Lowers its weight to nothing in some seconds, and then ends it.
    pub fn stop(&self, cx: Cx<'_>, seconds: f64) -> Result<()> {
        let now = cx.rt.clock.get().now();
        self.is_stopping.set(true);
        self.change(cx, seconds == 0.0, |progress| {
            let clock = LocalClock::new(now, Time::default(), self.steering().group_speed);
            progress.fade = Fade { clock, seconds, from: progress.fade.level(now), to: 0.0 };
        })
    }

    /// A change that is a jump shows at once.
    fn change(&self, cx: Cx<'_>, is_jump: bool, change: impl FnOnce(&mut PlayProgress)) -> Result<()> {
        if cx.rt.jobs.borrow().is_done(self.job()) {
            return Ok(());
        }
        let fields = self.fields.borrow().clone();
        for (node, _) in &fields {
            emitting::before_change(cx, Target::Node(*node))?;
        }
        let mut progress = self.playing.progress();
        change(&mut progress);
        self.playing.set_progress(progress);
        self.plan(cx);
        if !is_jump {
            return Ok(());
        }
        let mut tweens: Vec<_> = fields.iter().filter_map(|(node, key)| Some(mix_of(cx, *node, key)?.0)).collect();
        tweens.dedup();
        tweening::follow_jump(cx, &tweens)
    }

    /// When it ends, if it goes on as it is.
    fn ends_at(&self) -> Option<Time> {
        let PlayProgress { timeline, fade, .. } = self.playing.progress();
        let played = timeline.ends_at().filter(|_| self.steering().scrub_speed.is_none());
        let faded = fade.clock.arrival(Time::from_seconds(fade.seconds)).filter(|_| self.is_stopping.get());
        played.into_iter().chain(faded).min()
    }

    fn plan(&self, cx: Cx<'_>) {
        let jobs = &mut *cx.rt.jobs.borrow_mut();
        let mut planned = self.planned.get();
        jobs.set_finite(self.job(), self.ends_at().is_some());
        if let Some(due) = self.ends_at() {
            jobs.wake_by(self.job(), due, &mut planned);
        }
        self.planned.set(planned);
    }

    /// Runs when its end was planned for now. Its speed may have changed since.
    pub fn run(&self, cx: Cx<'_>) -> Result<()> {
        let now = cx.rt.clock.get().now();
        self.planned.set(self.planned.get().filter(|planned| !planned.is_due_by(now)));
        if !self.ends_at().is_some_and(|end| end.is_due_by(now)) {
            self.plan(cx);
            return Ok(());
        }
        let mut progress = self.playing.progress();
        let faded = progress.fade.clock.arrival(Time::from_seconds(progress.fade.seconds));
        if faded.is_some_and(|faded| faded.is_due_by(now)) {
            // Rounding must leave nothing of the fade.
            progress.fade.seconds = 0.0;
            self.playing.set_progress(progress);
        }
        let on_done = self.on_done.take().map(|on_done| cx.retrieve::<Function>(&on_done)).transpose()?;
        jobs::cancel(cx, self.job())?;
        on_done.map_or(Ok(()), |on_done| frame::run_callback(cx, &on_done, ()))
    }

    /// Takes its layers out of their mixes, once its job has ended. A field that has no other stays as it is.
    pub fn remove_layers(&self, cx: Cx<'_>) -> Result<()> {
        self.on_done.take();
        let ask = &mut |ease: &RegistryKey, share: f64| tweening::call_ease(cx, ease, share);
        for (node, key) in self.fields.take() {
            let Some((id, mix)) = mix_of(cx, node, &key) else { continue };
            let has_layer = mix.layers.iter().any(|layer| Rc::ptr_eq(&layer.playing, &self.playing));
            if !has_layer || !cx.rt.scene.borrow().contains(node) {
                continue;
            }
            emitting::before_change(cx, Target::Node(node))?;
            let rest = mix.without(&self.playing, cx.now(), ask)?;
            let is_last = rest.layers.is_empty();
            cx.rt.tweens.borrow_mut().set_goal(id, &key, Goal::Mix(Rc::new(rest)));
            tweening::apply_now(cx, id)?;
            if is_last {
                tweening::take_over(cx, Target::Node(node), &[key]);
            }
        }
        let mut progress = self.playing.progress();
        progress.timeline.set_speed(cx.rt.clock.get().now(), 0.0);
        self.playing.set_progress(progress);
        Ok(())
    }
}

/// The tween that mixes animations in a field, and that mix.
fn mix_of(cx: Cx<'_>, node: NodeId, key: &Key) -> Option<(TweenId, Rc<Mix<RegistryKey>>)> {
    let tweens = cx.rt.tweens.borrow();
    let id = tweens.holder(Target::Node(node), key)?;
    match &tweens.get(id)?.tracks.iter().find(|track| track.key == *key)?.goal {
        Goal::Mix(mix) => Some((id, mix.clone())),
        _ => None,
    }
}

/// Starts a tween without an end, which lasts for as long as it has any of these tracks.
fn start_mixing(cx: Cx<'_>, target: Target, tracks: Vec<Track<RegistryKey>>) -> Result<()> {
    let now = cx.rt.clock.get().now();
    let job = jobs::start(cx, Work::Nothing, false, None)?;
    let motion = Rc::new(Motion {
        timing: Timing { seconds: 1.0, passes: None, yoyo: false },
        ease: Ease::LINEAR,
        place: errors::place(cx),
        job: job.bits(),
        chain: job.bits(),
        rank: cx.rt.jobs.borrow().rank(job),
        begins: now.seconds(),
        waits_at_start: false,
        is_steered: false,
    });
    let tween = Tween { target, table: None, motion, start_time: now, start: now.seconds(), clock: None, tracks };
    let id = cx.rt.tweens.borrow_mut().add(tween);
    cx.rt.jobs.borrow_mut().set_tweens(job, [id][..].into(), None, job, std::rc::Weak::new());
    tweening::begin(cx, id)
}
