//! Shows a scene as it will be a little later, without running its script, and then puts it back.
//!
//! Tweens begin, end and take fields from each other as time passes, so a preview runs a copy of them. What it changes
//! in the nodes is noted first, and undone afterwards. Whatever needs Lua stays as the last frame left it: a tween of a
//! table or of a primitive's own field, and one whose ease is a function. The latter still begins and ends on time.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::clip::{Clip, SPEED};
use super::kinds::particles::{self, EmitterMark};
use super::{Element, Field, Goal, Key, NodeId, Scene, Target, Track, Tween, TweenEvent, TweenId, Tweens, Value};
use crate::motion::{Schedule, Stretch, Time, Timeline};

/// An event that is on the script's schedule.
#[derive(Clone, Copy)]
pub struct PendingEvent {
    pub due: Time,
    pub event: TweenEvent,
    pub tween: TweenId,
}

/// A copy of some tweens, which can be run forwards.
struct Preview<Stored> {
    tweens: Tweens<Stored>,
    schedule: Schedule<(TweenEvent, TweenId)>,
}

impl Scene {
    /// Moves the scene on to a later `time`, until the result is applied. `pending` are the events that are due by then.
    pub fn preview<Stored>(&mut self, time: f64, tweens: &Tweens<Stored>, pending: &[PendingEvent]) -> Result<Undo> {
        let mut nodes = tweens.moving_nodes();
        nodes.extend(pending.iter().filter_map(|pending| tweens.get(pending.tween)?.node()));
        nodes.sort_unstable();
        nodes.dedup();
        let mut preview = Preview::new(tweens, nodes.iter().map(|&node| (node, node)), pending);
        let undo = Undo::of(self, &preview.tweens, &nodes);
        match preview.advance(self, time) {
            Ok(()) => Ok(undo),
            Err(error) => undo.apply(self).and(Err(error)),
        }
    }

    /// The time that a clip will have at each of some later instants, unless the script steps in.
    pub fn future_clip_times<Stored, Instants: Iterator<Item = f64>>(
        &self,
        id: NodeId,
        tweens: &Tweens<Stored>,
        pending: &[PendingEvent],
        instants: Instants,
    ) -> Result<impl Iterator<Item = f64> + use<Stored, Instants>> {
        // This is asked in the middle of a walk, so the clip is run in a scene of its own.
        let mut scratch = Self::new(self.resources.clone())?;
        scratch.now = self.now;
        let copy = scratch.insert(None, self.node(id)?.element.clone())?;
        scratch.copy_clock(copy, self.clock_of(id));
        if let Some(clip) = self.clip(id) {
            scratch.set_state(copy, Clip::copy(clip));
        }
        let mut preview = Preview::new(tweens, [(id, copy)], pending);
        Ok(instants.map_while(move |instant| {
            preview.advance(&mut scratch, instant).ok()?;
            scratch.clip_time(copy)
        }))
    }
}

/// Stands in for an ease that is a function, at the two ends of its way.
fn linear<Stored>(_: &Stored, share: f64) -> Result<f64> {
    Ok(share)
}

impl<Stored> Preview<Stored> {
    /// Copies the tweens of the first node of each pair, to move the second.
    fn new(
        original: &Tweens<Stored>,
        nodes: impl IntoIterator<Item = (NodeId, NodeId)>,
        pending: &[PendingEvent],
    ) -> Self {
        let mut preview = Self { tweens: Tweens::default(), schedule: Schedule::default() };
        let mut copies = FxHashMap::default();
        for (node, target) in nodes {
            for id in original.of(node) {
                if let Some(copy) = preview.tweens.add_copy(original, id, target) {
                    copies.insert(id, copy);
                }
            }
        }
        for pending in pending {
            if let Some(&copy) = copies.get(&pending.tween) {
                preview.plan(pending.due, pending.event, copy);
            }
        }
        preview
    }

    fn plan(&mut self, due: Time, event: TweenEvent, id: TweenId) {
        if let Some(tween) = self.tweens.get(id) {
            self.schedule.add(due, tween.motion.rank, (event, id));
        }
    }

    fn advance(&mut self, scene: &mut Scene, time: f64) -> Result<()> {
        while let Some((due, (event, id))) = self.schedule.pop_due(Time::from_seconds(time)) {
            let Some(node) = self.tweens.get(id).and_then(Tween::node) else { continue };
            scene.set_time(due.seconds().min(time));
            if event != TweenEvent::Step {
                self.emit(scene, node)?;
                let now = scene.time_of(node);
                if let Some(flow) = particles::flow(scene, node) {
                    flow.restart(now);
                }
            }
            match event {
                TweenEvent::Begin => self.begin(scene, node, id, due),
                TweenEvent::Step => self.step(scene, id, due),
                TweenEvent::End => self.end(scene, id),
            }
            self.update_clip(scene, node, due);
        }
        scene.set_time(time);
        for emitter in particles::emitters(scene) {
            self.emit(scene, emitter)?;
        }
        for node in self.tweens.moving_nodes() {
            self.pose(scene, node, time);
        }
        Ok(())
    }

    /// A tween that cannot begin is left out. The script reports that, when its own time comes.
    fn begin(&mut self, scene: &mut Scene, node: NodeId, id: TweenId, now: Time) {
        for above in scene.ancestors(node).collect::<Vec<_>>() {
            self.pose(scene, above, scene.now);
        }
        let Some(tween) = self.tweens.get(id).filter(|_| self.tweens.is_waiting(id)).cloned() else { return };
        let start = |track: &Track<Stored>| (track.key.clone(), self.other_end(scene, &tween, track));
        let starts = tween.tracks.iter().map(start).collect();
        if self.tweens.start(id, starts).is_err() {
            return;
        }
        if let Some(end) = tween.due(TweenEvent::End) {
            self.plan(end, TweenEvent::End, id);
        }
        self.write(scene, id, scene.now, |_| true);
        self.step(scene, id, now);
    }

    /// The end of a track's way that the script has not given.
    fn other_end(&self, scene: &Scene, tween: &Tween<Stored>, track: &Track<Stored>) -> Option<Value> {
        let Key::Field(field) = track.key else { return None };
        let mut value = scene.start_value(tween.node()?, field).ok()?;
        if let Goal::From(_) = track.goal {
            for former in self.tweens.course(tween.target, &track.key, tween.motion.chain) {
                value = former.end_value(value, &mut linear).ok()?;
            }
        }
        value
    }

    fn step(&mut self, scene: &mut Scene, id: TweenId, now: Time) {
        let Some(tween) = self.tweens.get(id).filter(|tween| tween.has_steps() && !tween.has_custom_ease()) else {
            return;
        };
        self.plan(tween.next_step(now), TweenEvent::Step, id);
        self.write(scene, id, scene.now, Track::is_stepped);
    }

    fn end(&mut self, scene: &mut Scene, id: TweenId) {
        self.write(scene, id, f64::INFINITY, |_| true);
        self.tweens.remove(id);
    }

    fn update_clip(&self, scene: &mut Scene, node: NodeId, now: Time) {
        if scene.clip(node).is_none() {
            return;
        }
        let holder = self.tweens.holder(Target::Node(node), &Key::Field(SPEED)).and_then(|id| self.tweens.get(id));
        let speed = match holder {
            Some(tween) if tween.has_custom_ease() => return,
            Some(tween) => tween.mean_in_step(SPEED, now, &mut linear).ok(),
            None => None,
        };
        scene.update_timeline(node, now, speed);
    }

    /// Brings a node up to the scene's time, if it is an emitter.
    fn emit(&self, scene: &mut Scene, node: NodeId) -> Result<()> {
        let Some(mut flow) = particles::flow(scene, node).copied() else { return Ok(()) };
        let now = scene.time_of(node);
        let pose =
            |scene: &mut Scene, own_time| self.pose(scene, node, scene.stage_time(node, own_time).unwrap_or(scene.now));
        let is_rate_tweened = self.tweens.holder(Target::Node(node), &Key::Field(particles::RATE)).is_some();
        while let Some(birth) = flow.next_birth(now, |start| {
            Stretch::beginning_at(start, is_rate_tweened, |time| {
                pose(scene, time);
                anyhow::Ok(scene.nodes[node].element.number(particles::RATE))
            })
        })? {
            pose(scene, birth);
            particles::emit(scene, node, birth, flow.backlog(now))?;
        }
        if let Some(kept) = particles::flow(scene, node) {
            *kept = flow;
        }
        Ok(())
    }

    /// Gives a node the values that its running tweens have at a time.
    fn pose(&self, scene: &mut Scene, node: NodeId, time: f64) {
        for &id in self.tweens.running_on(node) {
            if self.tweens.get(id).is_some_and(|tween| !tween.has_custom_ease()) {
                self.write(scene, id, time, |track| !track.is_stepped());
            }
        }
    }

    /// A value that the node refuses is left out, as a tween that cannot begin is. So is one that takes Lua.
    fn write(&self, scene: &mut Scene, id: TweenId, time: f64, is_chosen: fn(&Track<Stored>) -> bool) {
        if let Some(tween) = self.tweens.get(id) {
            _ = tween.apply_tracks(time, scene, |track| is_chosen(track) && !track.has_named_filter());
        }
    }
}

/// All that a preview may change, as it was before.
#[must_use]
pub struct Undo {
    now: f64,
    fields: Vec<(NodeId, Field, Option<Value>)>,
    /// Those whose derived state follows from a tweened field, and from the way that the field has come.
    elements: Vec<(NodeId, Element)>,
    timelines: Vec<(NodeId, Timeline)>,
    emitters: Vec<EmitterMark>,
}

impl Undo {
    fn of<Stored>(scene: &Scene, tweens: &Tweens<Stored>, nodes: &[NodeId]) -> Self {
        let mut undo = Self {
            now: scene.now,
            fields: Vec::new(),
            elements: Vec::new(),
            timelines: Vec::new(),
            emitters: EmitterMark::of_all(scene),
        };
        for &id in nodes {
            let Ok(node) = scene.node(id) else { continue };
            let mut fields = Vec::new();
            for tween in tweens.of(id).into_iter().filter_map(|tween| tweens.get(tween)) {
                for field in tween.fields() {
                    if !fields.contains(&field) {
                        fields.push(field);
                    }
                }
            }
            if fields.iter().any(|field| field.has_history()) {
                undo.elements.push((id, node.element.clone()));
            }
            undo.fields.extend(fields.into_iter().map(|field| (id, field, node.element.get(field).cloned())));
            if let Some(clip) = scene.clip(id) {
                undo.timelines.push((id, clip.timeline));
            }
        }
        undo
    }

    pub fn apply(self, scene: &mut Scene) -> Result<()> {
        scene.set_time(self.now);
        for (id, field, value) in self.fields {
            // Only a field with history can be refused, and its whole element is put back.
            _ = scene.set(id, field, value);
        }
        for (id, element) in self.elements {
            scene.nodes[id].element = element;
            scene.invalidate(id);
        }
        for (id, former) in self.timelines {
            scene.change_timeline(id, |timeline, _| *timeline = former);
        }
        self.emitters.into_iter().try_for_each(|mark| mark.go_back(scene))
    }
}
