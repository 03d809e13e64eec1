//! The tweens that are waiting or running, and which of them has which field.
//!
//! A tween of a node's own fields with a built-in ease is applied here, without the script. Any other is `scripted`:
//! it yields values for the script's side to apply. `Stored` is a value of the script's, which is opaque here.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SlotMap;
use smallvec::SmallVec;

use super::filters::named::has_named_filter;
use super::keys::{self, KeyFrame};
use super::mix::Mix;
use super::{Component, Fault, Field, Interpolation, NodeId, Place, Scene, Segment, Type, Value};
use crate::motion::{Ease, LocalClock, Time, Timing};

slotmap::new_key_type! {
    pub struct TweenId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Node(NodeId),
    /// A table of the script's, by its address.
    Table(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Field(Field),
    /// A primitive's own field, or a key of a table.
    Name(Rc<String>),
    Index(i64),
}

impl std::fmt::Display for Key {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Field(field) => out.write_str(field.name),
            Self::Name(name) => out.write_str(name),
            Self::Index(index) => write!(out, "{index}"),
        }
    }
}

/// Where a field is going. The first three become the next two once the start value is known.
pub enum Goal<Stored> {
    To(Value),
    From(Value),
    Keys(Rc<[KeyFrame<Stored>]>),
    Between(Interpolation),
    Segments(Rc<[Segment<Stored>]>),
    /// In a chain that is steered: each link that has had the field, with that track only, and this one last.
    Links(Rc<Vec<Tween<Stored>>>),
    Mix(Rc<Mix<Stored>>),
}

pub struct Track<Stored> {
    pub key: Key,
    pub goal: Goal<Stored>,
}

impl<Stored> Track<Stored> {
    pub fn along(field: Field, path: &Value, component: Component) -> Self {
        Self { key: Key::Field(field), goal: Goal::Between(Interpolation::along(path.clone(), component)) }
    }

    /// A value that it will pass through, as long as it has yet to be told where the field starts.
    pub fn aim(&self) -> Option<&Value> {
        match &self.goal {
            Goal::To(value) | Goal::From(value) => Some(value),
            Goal::Keys(keys) => keys.first().map(|(_, value, _)| value),
            Goal::Between(_) | Goal::Segments(_) | Goal::Links(_) | Goal::Mix(_) => None,
        }
    }

    fn start_from(&mut self, current: Option<Value>, timing: &Timing) -> Result<()> {
        let resolve = || {
            let repeats = timing.passes != Some(1) && !timing.yoyo;
            let needed = || current.clone().context("it has no value to start from; set it first");
            Ok::<_, anyhow::Error>(match &self.goal {
                Goal::To(end) => Goal::Between(Interpolation::new(&needed()?, end)?),
                Goal::From(start) => Goal::Between(Interpolation::new(start, &needed()?)?),
                Goal::Keys(keys) => Goal::Segments(keys::segments(keys, current.as_ref(), repeats)?.into()),
                Goal::Between(_) | Goal::Segments(_) | Goal::Links(_) | Goal::Mix(_) => self.clone().goal,
            })
        };
        self.goal = resolve().with_context(|| format!("cannot tween '{}'", self.key))?;
        Ok(())
    }

    /// Its value at `share` of the way, if that is all that it depends on. `ask` works out a custom ease.
    #[inline]
    fn at(&self, share: f64, ask: &mut impl FnMut(&Stored, f64) -> Result<f64>) -> Result<Option<Value>> {
        Ok(match &self.goal {
            Goal::Between(interpolation) => Some(interpolation.at(share)),
            Goal::Segments(segments) => Some(Segment::value_among(segments, share, ask)?),
            _ => None,
        })
    }

    /// See [`super::field::Definition::is_stepped`].
    #[inline]
    pub fn is_stepped(&self) -> bool {
        matches!(self.key, Key::Field(field) if field.is_stepped)
    }

    fn field(&self) -> Option<Field> {
        if let Key::Field(field) = self.key { Some(field) } else { None }
    }

    /// Whether its values are lists with a named filter, whose function only the script can call.
    pub(super) fn has_named_filter(&self) -> bool {
        let is_named = |interpolation: &Interpolation| has_named_filter(&interpolation.at(1.0));
        let takes_filters = self.field().is_some_and(|field| matches!(field.takes, Type::Filters));
        takes_filters
            && match &self.goal {
                Goal::Between(interpolation) => is_named(interpolation),
                Goal::Segments(segments) => segments.iter().any(|segment| is_named(&segment.interpolation)),
                Goal::Links(links) => links.iter().any(|link| link.tracks[0].has_named_filter()),
                Goal::Mix(mix) => {
                    let mut segments = mix.layers.iter().flat_map(|layer| layer.segments.iter());
                    segments.any(|segment| is_named(&segment.interpolation))
                }
                Goal::To(_) | Goal::From(_) | Goal::Keys(_) => self.aim().is_some_and(has_named_filter),
            }
    }

    fn has_custom_ease(&self) -> bool {
        match &self.goal {
            Goal::Keys(keys) => keys.iter().any(|(_, _, ease)| ease.is_custom()),
            Goal::Segments(segments) => segments.iter().any(|segment| segment.ease.is_custom()),
            Goal::Links(links) => links.iter().any(Tween::has_custom_ease),
            Goal::Mix(mix) => mix.has_custom_ease(),
            Goal::To(_) | Goal::From(_) | Goal::Between(_) => false,
        }
    }
}

impl<Stored> Clone for Track<Stored> {
    fn clone(&self) -> Self {
        let goal = match &self.goal {
            Goal::To(value) => Goal::To(value.clone()),
            Goal::From(value) => Goal::From(value.clone()),
            Goal::Keys(keys) => Goal::Keys(keys.clone()),
            Goal::Between(interpolation) => Goal::Between(interpolation.clone()),
            Goal::Segments(segments) => Goal::Segments(segments.clone()),
            Goal::Links(links) => Goal::Links(links.clone()),
            Goal::Mix(mix) => Goal::Mix(mix.clone()),
        };
        Self { key: self.key.clone(), goal }
    }
}

/// How a tween moves: the same for all the targets of one call.
pub struct Motion<Stored> {
    pub timing: Timing,
    pub ease: Ease<Stored>,
    pub place: Place,
    /// The call that made it, and the first call of its chain.
    pub job: u64,
    pub chain: u64,
    /// Counts up by creation.
    pub rank: u64,
    /// When the link before it ends, in seconds. Its delay counts from then.
    pub begins: f64,
    /// Whether it takes its fields then, as a `from` does.
    pub waits_at_start: bool,
    /// Whether its chain is steered, and so ends it.
    pub is_steered: bool,
}

pub struct Tween<Stored> {
    pub target: Target,
    /// Keeps a table that is the target alive.
    pub table: Option<Rc<Stored>>,
    pub motion: Rc<Motion<Stored>>,
    /// In its own time.
    pub start_time: Time,
    /// The same in seconds.
    pub start: f64,
    /// From the stage's time to its own. Without one, they are the same.
    pub clock: Option<Box<LocalClock>>,
    pub tracks: Vec<Track<Stored>>,
}

impl<Stored> Clone for Tween<Stored> {
    fn clone(&self) -> Self {
        self.with_tracks(self.tracks.clone())
    }
}

impl<Stored> Tween<Stored> {
    /// Its own time at a time of the stage's. Infinity stands for its end.
    #[inline]
    pub fn own_time(&self, now: f64) -> f64 {
        match &self.clock {
            Some(clock) if now.is_finite() => clock.seconds_at(now),
            _ => now,
        }
    }

    /// The share of the way that it has gone at a time of its own.
    #[inline]
    pub fn share(&self, own_time: f64, ask: &mut impl FnMut(&Stored, f64) -> Result<f64>) -> Result<f64> {
        let progress = self.motion.timing.progress(own_time - self.start);
        self.motion.ease.at(progress).or_else(|custom| ask(custom, progress))
    }

    /// The value of one of its tracks at a time of the stage's, when it has gone `share` of the way.
    #[inline]
    pub fn value(
        &self,
        track: &Track<Stored>,
        now: f64,
        share: f64,
        ask: &mut impl FnMut(&Stored, f64) -> Result<f64>,
    ) -> Result<Option<Value>> {
        match &track.goal {
            Goal::Mix(mix) => mix.at(now, ask).map(Some),
            Goal::Links(links) => {
                let own_time = self.own_time(now);
                let begun = links.partition_point(|link| link.claims_at().seconds() <= own_time + Timing::SLACK);
                let link = &links[begun.saturating_sub(1)];
                link.tracks[0].at(link.share(own_time, ask)?, ask)
            }
            _ => track.at(share, ask),
        }
    }

    /// When it takes its fields, in its own time. What is to come from somewhere waits there through its delay.
    pub fn claims_at(&self) -> Time {
        if self.motion.waits_at_start { Time::from_seconds(self.motion.begins) } else { self.start_time }
    }

    /// In its own time.
    pub fn end_time(&self) -> Option<Time> {
        self.motion.timing.length().map(|length| self.start_time + length)
    }

    /// When, on the stage's clock, it is to begin or to end, if it goes on as it is.
    pub fn due(&self, event: TweenEvent) -> Option<Time> {
        let own_time = match event {
            TweenEvent::Begin => self.claims_at(),
            TweenEvent::End if !self.motion.is_steered => self.end_time()?,
            TweenEvent::End | TweenEvent::Step => return None,
        };
        self.clock.as_ref().map_or(Some(own_time), |clock| clock.arrival(own_time))
    }

    /// Whether an event that was put on the schedule for a time still stands. Steps keep to the stage's clock.
    #[inline]
    pub fn is_still_due(&self, event: TweenEvent, due: Time) -> bool {
        self.clock.is_none() || event == TweenEvent::Step || self.due(event) == Some(due)
    }

    pub fn node(&self) -> Option<NodeId> {
        if let Target::Node(node) = self.target { Some(node) } else { None }
    }

    /// The fields of its node that it moves.
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.tracks.iter().filter_map(Track::field)
    }

    /// Whether its ease, or that of a key, is a function of the script's.
    pub fn has_custom_ease(&self) -> bool {
        self.motion.ease.is_custom() || self.tracks.iter().any(Track::has_custom_ease)
    }

    fn with_tracks(&self, tracks: Vec<Track<Stored>>) -> Self {
        Self { table: self.table.clone(), motion: self.motion.clone(), clock: self.clock.clone(), tracks, ..*self }
    }

    /// Where its only track ends, if that starts from `start`. One without end is taken at the end of a pass.
    pub fn end_value(
        mut self,
        start: Option<Value>,
        ask: &mut impl FnMut(&Stored, f64) -> Result<f64>,
    ) -> Result<Option<Value>> {
        let progress =
            if self.motion.timing.passes.is_some() { self.motion.timing.progress(f64::INFINITY) } else { 1.0 };
        let share = self.motion.ease.at(progress).or_else(|custom| ask(custom, progress))?;
        self.tracks[0].start_from(start.clone(), &self.motion.timing)?;
        match &self.tracks[0].goal {
            Goal::Links(links) => links[links.len() - 1].tracks[0].at(share, ask),
            Goal::Mix(_) => Ok(start),
            _ => self.tracks[0].at(share, ask),
        }
    }

    /// A copy that moves only `key`, if it moves that.
    fn only(&self, key: &Key) -> Option<Self> {
        let track = self.tracks.iter().find(|track| track.key == *key)?;
        Some(self.with_tracks(vec![track.clone()]))
    }

    /// Whether the values that it passes through can leave a mark, so that it has to be applied on every frame.
    fn has_history(&self) -> bool {
        self.tracks.iter().any(|track| matches!(track.key, Key::Field(field) if field.has_history()))
    }

    // Inlined into the loop over all tweens, it copies each value through the stack, and is slower.
    #[inline(never)]
    fn apply(&self, now: f64, scene: &mut Scene) -> Result<()> {
        self.apply_tracks(now, scene, |track| !track.is_stepped())
    }

    /// Sets the chosen fields of its node. A custom ease is taken as linear.
    #[inline]
    pub(super) fn apply_tracks(
        &self,
        now: f64,
        scene: &mut Scene,
        is_chosen: impl Fn(&Track<Stored>) -> bool,
    ) -> Result<()> {
        let Target::Node(node) = self.target else { return Ok(()) };
        let no_custom = &mut |_: &Stored, share| Ok(share);
        let share = self.share(self.own_time(now), no_custom)?;
        for track in &self.tracks {
            if let Key::Field(field) = track.key
                && is_chosen(track)
            {
                let value = self.value(track, now, share, no_custom)?;
                scene.set(node, field, value).map_err(|error| Fault::at(self.motion.place, error))?;
            }
        }
        Ok(())
    }
}

/// What can come due for a tween.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TweenEvent {
    Begin,
    /// Moves the tracks that go in steps.
    Step,
    End,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Waiting,
    Native,
    Scripted,
}

pub struct Tweens<Stored> {
    all: SlotMap<TweenId, (Tween<Stored>, Status)>,
    /// Those that have not started, or have no field left, by their target and their chain.
    waiting: BTreeSet<(Target, u64, TweenId)>,
    /// Each has a field of its own, so a node has few.
    running_on_nodes: FxHashMap<NodeId, SmallVec<[TweenId; 2]>>,
    /// A table may have any number of keys.
    running_on_tables: FxHashMap<(usize, Key), TweenId>,
    /// Each in the order that they started; those that have ended are dropped as it is read.
    native: Vec<TweenId>,
    scripted: Vec<TweenId>,
    with_history: Vec<TweenId>,
}

impl<Stored> Default for Tweens<Stored> {
    fn default() -> Self {
        Self {
            all: SlotMap::default(),
            waiting: BTreeSet::new(),
            running_on_nodes: FxHashMap::default(),
            running_on_tables: FxHashMap::default(),
            native: Vec::new(),
            scripted: Vec::new(),
            with_history: Vec::new(),
        }
    }
}

impl<Stored> Tweens<Stored> {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, id: TweenId) -> Option<&Tween<Stored>> {
        self.all.get(id).map(|(tween, _)| tween)
    }

    pub fn is_waiting(&self, id: TweenId) -> bool {
        self.all.get(id).is_some_and(|(_, status)| *status == Status::Waiting)
    }

    pub fn set_clock(&mut self, id: TweenId, clock: LocalClock) {
        if let Some((tween, _)) = self.all.get_mut(id) {
            **tween.clock.get_or_insert_with(|| Box::new(clock)) = clock;
        }
    }

    /// The new goal must need no more of the script than the old one did.
    pub fn set_goal(&mut self, id: TweenId, key: &Key, goal: Goal<Stored>) {
        if let Some(track) = self.track_mut(id, key) {
            track.goal = goal;
        }
    }

    fn track_mut(&mut self, id: TweenId, key: &Key) -> Option<&mut Track<Stored>> {
        self.all.get_mut(id)?.0.tracks.iter_mut().find(|track| track.key == *key)
    }

    /// Has a tween that is about to take a field from an earlier link of its chain keep the way there.
    fn join_links(&mut self, id: TweenId, key: &Key) -> Option<()> {
        let tween = &self.all[id].0;
        let holder =
            self.holder(tween.target, key).filter(|&other| self.all[other].0.motion.chain == tween.motion.chain)?;
        let own = tween.only(key)?;
        let mut earlier = self.all[holder].0.only(key)?;
        // The holder is about to lose the track. Its list is added to in place, or a long chain would be quadratic.
        self.set_goal(holder, key, Goal::To(Value::Flag(false)));
        let mut links = match earlier.tracks.pop()? {
            Track { goal: Goal::Links(links), .. } => links,
            track => Rc::new(vec![earlier.with_tracks(vec![track])]),
        };
        match &own.tracks[0].goal {
            Goal::Links(later) => Rc::make_mut(&mut links).extend(later.iter().cloned()),
            _ => Rc::make_mut(&mut links).push(own),
        }
        self.set_goal(id, key, Goal::Links(links));
        Some(())
    }

    pub fn is_scripted(&self, id: TweenId) -> bool {
        self.all.get(id).is_some_and(|(_, status)| *status == Status::Scripted)
    }

    #[inline]
    pub fn is_moving(&self, node: NodeId) -> bool {
        !self.running_on_nodes.is_empty() && self.running_on_nodes.contains_key(&node)
    }

    pub fn moving_nodes(&self) -> Vec<NodeId> {
        self.running_on_nodes.keys().copied().collect()
    }

    pub fn running_on(&self, node: NodeId) -> &[TweenId] {
        self.running_on_nodes.get(&node).map_or(&[], SmallVec::as_slice)
    }

    /// The running tween that has a field.
    pub fn holder(&self, target: Target, key: &Key) -> Option<TweenId> {
        let has_key = |id: &TweenId| self.all[*id].0.tracks.iter().any(|track| track.key == *key);
        match target {
            Target::Node(node) => self.running_on(node).iter().copied().find(has_key),
            Target::Table(table) => self.running_on_tables.get(&(table, key.clone())).copied(),
        }
    }

    /// What a tween of chain `heir` would take a field from, in the order that they would run, each with that track only.
    pub fn course(&self, target: Target, key: &Key, heir: u64) -> Vec<Tween<Stored>> {
        let Some(holder) = self.holder(target, key) else { return Vec::new() };
        let later = self.later_links(holder, Some(heir));
        let mut course: Vec<_> = [holder].iter().chain(&later).filter_map(|&id| self.all[id].0.only(key)).collect();
        course[1..].sort_by_key(|tween| (tween.start_time.tick(), tween.motion.rank));
        course
    }

    pub fn add(&mut self, tween: Tween<Stored>) -> TweenId {
        let (target, chain) = (tween.target, tween.motion.chain);
        let id = self.all.insert((tween, Status::Waiting));
        self.waiting.insert((target, chain, id));
        id
    }

    /// Adds a copy of one of the tweens in `original`, waiting or running as that is, which moves only fields of `node`.
    pub(super) fn add_copy(&mut self, original: &Self, id: TweenId, node: NodeId) -> Option<TweenId> {
        let (tween, status) = original.all.get(id)?;
        let mut copy = Tween { target: Target::Node(node), ..tween.clone() };
        copy.tracks.retain(|track| track.field().is_some());
        if copy.tracks.is_empty() {
            return None;
        }
        if *status == Status::Waiting {
            return Some(self.add(copy));
        }
        let id = self.all.insert((copy, *status));
        self.running_on_nodes.entry(node).or_default().push(id);
        Some(id)
    }

    /// Starts a waiting tween, with the start value of each of its tracks. Returns the tweens that it leaves idle.
    pub fn start(&mut self, id: TweenId, starts: Vec<(Key, Option<Value>)>) -> Result<Vec<TweenId>> {
        let Some((tween, _)) = self.all.get_mut(id).filter(|(tween, _)| !tween.tracks.is_empty()) else {
            return Ok(Vec::new());
        };
        let mut starts = starts.into_iter();
        for track in &mut tween.tracks {
            track.start_from(
                starts.find(|(key, _)| *key == track.key).and_then(|(_, start)| start),
                &tween.motion.timing,
            )?;
        }
        let (target, chain) = (tween.target, tween.motion.chain);
        let keys: SmallVec<[Key; 4]> = tween.tracks.iter().map(|track| track.key.clone()).collect();
        if tween.motion.is_steered {
            keys.iter().for_each(|key| _ = self.join_links(id, key));
        }
        let tween = &self.all[id].0;
        let is_scripted = tween.has_custom_ease()
            || tween.tracks.iter().any(|track| track.field().is_none() || track.has_named_filter());
        let idle = self.release(target, &keys, Some(chain));
        self.waiting.remove(&(target, chain, id));
        match target {
            Target::Node(node) => self.running_on_nodes.entry(node).or_default().push(id),
            Target::Table(table) => self.running_on_tables.extend(keys.into_iter().map(|key| ((table, key), id))),
        }
        if is_scripted {
            self.all[id].1 = Status::Scripted;
            self.scripted.push(id);
        } else {
            self.start_native(id);
        }
        Ok(idle)
    }

    fn start_native(&mut self, id: TweenId) {
        // Frames that are not drawn never read the list, and those that have ended would pile up.
        if self.native.len() > 2 * self.all.len() + 64 {
            self.native.retain(|&id| self.all.contains_key(id));
        }
        self.all[id].1 = Status::Native;
        self.native.push(id);
        if self.all[id].0.has_history() {
            self.with_history.push(id);
        }
    }

    /// Takes fields from the running tweens that have them, and from the rest of each one's chain unless it is `heir`.
    /// Returns the endless tweens that this leaves with nothing to move.
    pub fn release(&mut self, target: Target, keys: &[Key], heir: Option<u64>) -> Vec<TweenId> {
        let mut taken = BTreeMap::<TweenId, FxHashSet<&Key>>::new();
        for key in keys {
            if let Some(holder) = self.holder(target, key) {
                taken.entry(holder).or_default().insert(key);
            }
        }
        let mut idle = Vec::new();
        for (holder, keys) in taken {
            for loser in [holder].into_iter().chain(self.later_links(holder, heir)) {
                let tween = &mut self.all[loser].0;
                tween.tracks.retain(|track| !keys.contains(&track.key));
                if tween.tracks.is_empty() && tween.motion.timing.passes.is_none() {
                    idle.push(loser);
                }
            }
            self.stop_moving(holder, keys.into_iter());
            // One that has nothing left to move only waits for its end, and need not be looked at again.
            let (tween, status) = &mut self.all[holder];
            if tween.tracks.is_empty() {
                self.waiting.insert((target, tween.motion.chain, holder));
                *status = Status::Waiting;
            }
        }
        idle
    }

    /// Notes that a running tween has lost the tracks of these keys.
    fn stop_moving<'a>(&mut self, id: TweenId, keys: impl Iterator<Item = &'a Key>) {
        let tween = &self.all[id].0;
        match tween.target {
            Target::Table(table) => keys.for_each(|key| _ = self.running_on_tables.remove(&(table, key.clone()))),
            Target::Node(node) if tween.tracks.is_empty() => {
                let running = self.running_on_nodes.entry(node).or_default();
                running.retain(|other| *other != id);
                if running.is_empty() {
                    self.running_on_nodes.remove(&node);
                }
            }
            Target::Node(_) => {}
        }
    }

    /// The waiting tweens of the same target and chain as `id`, unless that chain is `heir`.
    fn later_links(&self, id: TweenId, heir: Option<u64>) -> Vec<TweenId> {
        let tween = &self.all[id].0;
        let (target, chain) = (tween.target, tween.motion.chain);
        if heir == Some(chain) {
            return Vec::new();
        }
        self.waiting_from(target, chain).take_while(|entry| entry.1 == chain).map(|entry| entry.2).collect()
    }

    /// The entries of a target's waiting tweens, from those of `chain` on.
    fn waiting_from(&self, target: Target, chain: u64) -> impl Iterator<Item = &(Target, u64, TweenId)> {
        // Keys are ordered by their slot first, and no key has slot 0.
        let lowest = TweenId::from(slotmap::KeyData::from_ffi(0));
        self.waiting.range((target, chain, lowest)..).take_while(move |entry| entry.0 == target)
    }

    pub fn of(&self, node: NodeId) -> Vec<TweenId> {
        let waiting = self.waiting_from(Target::Node(node), 0).map(|entry| entry.2);
        self.running_on(node).iter().copied().chain(waiting).collect()
    }

    pub fn remove(&mut self, id: TweenId) -> Option<Tween<Stored>> {
        let (tween, status) = self.all.get_mut(id)?;
        if *status == Status::Waiting {
            self.waiting.remove(&(tween.target, tween.motion.chain, id));
        } else {
            let tracks = std::mem::take(&mut tween.tracks);
            self.stop_moving(id, tracks.iter().map(|track| &track.key));
            self.all[id].0.tracks = tracks;
        }
        self.all.remove(id).map(|(tween, _)| tween)
    }

    pub fn scripted(&mut self) -> Vec<TweenId> {
        self.scripted.retain(|&id| self.all.get(id).is_some_and(|(_, status)| *status == Status::Scripted));
        self.scripted.clone()
    }

    /// Applies one tween, unless it is scripted or waiting.
    pub fn apply(&self, id: TweenId, now: f64, scene: &mut Scene) -> Result<()> {
        self.all
            .get(id)
            .filter(|(_, status)| *status == Status::Native)
            .map_or(Ok(()), |(tween, _)| tween.apply(now, scene))
    }

    /// Applies the tweens of one node, the scripted ones aside.
    pub fn apply_to(&self, node: NodeId, now: f64, scene: &mut Scene) -> Result<()> {
        self.running_on(node).iter().try_for_each(|&id| self.apply(id, now, scene))
    }

    /// Applies the tweens that no frame may go without, even if it is not drawn, and returns those that failed.
    pub fn apply_with_history(&mut self, now: f64, scene: &mut Scene) -> Vec<(TweenId, anyhow::Error)> {
        self.with_history.retain(|&id| self.all.get(id).is_some_and(|(_, status)| *status == Status::Native));
        self.with_history.iter().filter_map(|&id| Some((id, self.all[id].0.apply(now, scene).err()?))).collect()
    }

    /// Applies all tweens, the scripted ones aside, and returns those that failed.
    pub fn apply_all(&mut self, now: f64, scene: &mut Scene) -> Vec<(TweenId, anyhow::Error)> {
        let mut failed = Vec::new();
        self.native.retain(|&id| {
            let Some((tween, Status::Native)) = self.all.get(id) else { return false };
            if let Err(error) = tween.apply(now, scene) {
                failed.push((id, error));
            }
            true
        });
        failed
    }
}
