//! Starts, applies and ends tweens.
//!
//! A timer has to see tweens at its own due time. Applying them all for each timer would be quadratic, and for each
//! frame of a replay slow, so native ones are applied to a node only when it is read or drawn. The few whose values
//! leave a mark are applied on every frame too. A table cannot be watched for reads, so scripted ones are applied
//! before every callback at a new instant.

use anyhow::{Context, Result, bail};
use mlua::{Function, Table, Value as Lua};
use smallvec::SmallVec;

use super::jobs::{JobId, Task, Work};
use super::runtime::Held;
use super::{Cx, args};
use crate::display::curve::Curve;
use crate::motion::Time;
use crate::pixels::Color;
use crate::scene::{Field, Goal, Key, NodeId, Role, Target, Track, Tween, TweenId, Type, Value};

/// The seconds between the steps of a track that [`Track::is_stepped`]. The usual frame rates fall on them.
const STEP_SECONDS: f64 = 1.0 / 120.0;

impl Cx<'_> {
    /// Reads a value that has no field table to say what it is: one in a table, or a primitive's own.
    pub fn tweenable(self, value: &Lua, like: Option<&Value>) -> Result<Value> {
        let word = value.as_string().map(|word| word.to_string_lossy());
        // A colour reads back with its alpha, which the next one may leave out.
        let is_color = |table: &Table| match like {
            Some(Value::Numbers(other)) => matches!((table.raw_len(), other.len()), (3, 4) | (4, 3)),
            other => matches!(other, Some(Value::Color(_))),
        };
        match (value, word) {
            (Lua::Integer(_) | Lua::Number(_), _) => Ok(Value::Number(args::finite(value)?)),
            (_, Some(word)) if Color::from_css(&word).is_none() && Curve::parse(&word).is_ok() => self.path(value),
            (Lua::String(_), _) => self.read(Type::Color, value),
            (Lua::Table(table), _) if is_color(table) || table.contains_key("r")? => self.read(Type::Color, value),
            // Such as a list of points.
            (Lua::Table(table), _) if table.raw_get::<Lua>(1)?.is_table() => {
                Ok(Value::many(args::list(value, |point| args::list(point, args::number).map(Value::numbers))?))
            }
            (Lua::Table(_), _) => Ok(Value::numbers(args::list(value, args::number)?)),
            (Lua::UserData(_), _) => self.path(value).or_else(|_| self.read(Type::Paint, value)),
            _ => Err(args::expected("a number, a colour, a path or a list of numbers", value)),
        }
    }

    fn key_to_lua(self, key: &Key) -> Result<Lua> {
        Ok(match key {
            Key::Index(index) => Lua::Integer(*index),
            named => Lua::String(self.lua.create_string(named.to_string())?),
        })
    }

    pub fn job_of(self, id: TweenId) -> Option<JobId> {
        self.rt.tweens.borrow().get(id).map(|tween| JobId::from_bits(tween.motion.job))
    }

    pub fn target_of(self, id: TweenId) -> Option<Target> {
        self.rt.tweens.borrow().get(id).map(|tween| tween.target)
    }

    /// The end of a track's way that the script has not given: a `from` comes to it, and any other leaves it.
    fn other_end(self, tween: &Tween<Held>, track: &Track<Held>) -> Result<Option<Value>> {
        let Some(aim) = track.aim() else { return Ok(None) };
        let mut value = self.current(tween, &track.key, Some(aim))?;
        if let Goal::From(_) = track.goal {
            // It would come to rest half way, if it took the field from a tween that has yet to arrive.
            let course = self.rt.tweens.borrow().course(tween.target, &track.key, tween.motion.chain);
            for former in course {
                value = former.end_value(value, &mut |ease, share| self.ask_ease(ease, share))?;
            }
        }
        Ok(value)
    }

    /// The value that a key has now.
    fn current(self, tween: &Tween<Held>, key: &Key, like: Option<&Value>) -> Result<Option<Value>> {
        let value: Lua = match (tween.target, key, &tween.table) {
            (Target::Node(node), Key::Field(field), _) => return self.rt.scene.borrow().start_value(node, *field),
            (Target::Node(node), ..) => self.own_fields(node)?.raw_get(self.key_to_lua(key)?)?,
            (_, _, table) => {
                let table: Table = self.held(table.as_ref().context("the table is gone")?)?;
                let key = self.key_to_lua(key)?;
                self.written_to(&table)?.raw_set(&key, table.raw_get::<Lua>(&key)?)?;
                if table.has_metatable() {
                    self.call(&self.library("get")?, (table, key))?
                } else {
                    table.raw_get(key)?
                }
            }
        };
        match (tween.target, Field::named(key.to_string().as_bytes())) {
            (Target::Node(node), Some(field)) if value.is_nil() => {
                let shared = self.rt.scene.borrow().start_value(node, field)?;
                Ok(shared.or(self.wrapped_preset(node, field)?))
            }
            _ if value.is_nil() => Ok(None),
            _ => self.tweenable(&value, like).map(Some).with_context(|| format!("cannot tween '{key}'")),
        }
    }

    /// Reads a tween's start values, and gives it its fields.
    pub fn begin_tween(self, id: TweenId) -> Result<()> {
        let Some(target) = self.target_of(id) else { return Ok(()) };
        self.emit_before_change(target)?;
        self.catch_up_start(id)?;
        let Some(tween) = self.rt.tweens.borrow().get(id).map(Tween::copy) else { return Ok(()) };
        let start = |track: &Track<Held>| Ok((track.key.clone(), self.other_end(&tween, track)?));
        let starts = tween.tracks.iter().map(start).collect::<Result<_>>()?;
        let idle = self.rt.tweens.borrow_mut().start(id, starts, &self.rt.scene.borrow())?;
        idle.into_iter().for_each(|idle| _ = self.retire(idle));
        if let Some(length) = tween.motion.timing.length() {
            self.rt.jobs.borrow_mut().plan(
                JobId::from_bits(tween.motion.job),
                tween.start_time + length,
                Task::End(id),
            );
        }
        self.apply_tween(id, self.now())?;
        self.step_tween(id)?;
        match target {
            // A tween of its `cell` has stopped its playing.
            Target::Node(node) if self.kind_of(node).is_ok_and(|kind| kind.role == Role::Sprite) => {
                self.await_sprite(node)
            }
            _ => Ok(()),
        }
    }

    /// Moves the tracks that go in steps, if the tween has any, and plans their next step.
    pub fn step_tween(self, id: TweenId) -> Result<()> {
        let Some(job) = self.job_of(id).filter(|_| self.has_steps(id)) else { return Ok(()) };
        let next = self.rt.clock.get().now() + Time::from_seconds(STEP_SECONDS);
        self.rt.jobs.borrow_mut().plan(job, next, Task::Step(id));
        self.write_tracks(id, self.now(), Track::is_stepped)
    }

    fn has_steps(self, id: TweenId) -> bool {
        self.rt.tweens.borrow().get(id).is_some_and(|tween| tween.tracks.iter().any(Track::is_stepped))
    }

    /// Applies the tweens that the start values of this one depend on.
    fn catch_up_start(self, id: TweenId) -> Result<()> {
        let tweens = self.rt.tweens.borrow();
        let Some(tween) = tweens.get(id) else { return Ok(()) };
        let target = tween.target;
        let mut earlier: Vec<TweenId> = match (target, &tween.table) {
            (Target::Node(node), _) => {
                self.rt.scene.borrow().lineage(node).flat_map(|id| tweens.running_on(id)).copied().collect()
            }
            // An object may get its fields from anywhere.
            (_, Some(table)) if self.held::<Table>(table)?.has_metatable() => {
                drop(tweens);
                return self.apply_scripted_tweens();
            }
            _ => tween.tracks.iter().filter_map(|track| tweens.holder(target, &track.key)).collect(),
        };
        earlier.retain(|&id| tweens.is_scripted(id));
        drop(tweens);
        if !earlier.is_empty() && self.rt.scripted_tweens_at.get() != self.now() {
            earlier.sort();
            earlier.dedup();
            self.rt.scripted_tweens_at.set(f64::NAN);
            self.apply_each(earlier, self.now())?;
        }
        if let Target::Node(node) = target { self.catch_up_node(node) } else { Ok(()) }
    }

    pub fn end_tween(self, id: TweenId) -> Result<()> {
        self.target_of(id).map_or(Ok(()), |target| self.emit_before_change(target))?;
        self.apply_tween(id, f64::INFINITY)?;
        if self.has_steps(id) {
            self.write_tracks(id, f64::INFINITY, Track::is_stepped)?;
        }
        let on_done = self.retire(id).map(|on_done| self.held::<Function>(&on_done)).transpose()?;
        on_done.map_or(Ok(()), |on_done| self.call_back(&on_done, ()))
    }

    /// Removes a tween, and ends its job if it was the last of it. Returns what to call then.
    fn retire(self, id: TweenId) -> Option<Held> {
        let job = JobId::from_bits(self.rt.tweens.borrow_mut().remove(id)?.motion.job);
        if let Work::Tween { left, .. } = &mut self.rt.jobs.borrow_mut().all.get_mut(job)?.work {
            *left -= 1;
            (*left == 0).then_some(())?;
        }
        if let Work::Tween { on_done, .. } = self.end_job(job)? { on_done } else { None }
    }

    pub fn drop_tweens_of(self, node: NodeId) {
        let tweens = self.rt.tweens.borrow().of(node);
        tweens.into_iter().for_each(|tween| _ = self.retire(tween));
    }

    /// Stops a tween where it is now.
    pub fn halt_tween(self, id: TweenId) {
        // One that is being cancelled because it failed would only fail again.
        _ = self.rt.tweens.borrow().apply(id, self.now(), &mut self.rt.scene.borrow_mut());
        self.rt.tweens.borrow_mut().remove(id);
    }

    /// Takes fields from the tweens that have them.
    pub fn take_over(self, target: Target, keys: &[Key]) {
        let idle = self.rt.tweens.borrow_mut().release(target, keys, None);
        idle.into_iter().for_each(|idle| _ = self.retire(idle));
    }

    fn apply_tween(self, id: TweenId, now: f64) -> Result<()> {
        if self.rt.tweens.borrow().is_scripted(id) {
            return self.write_tracks(id, now, |track| !track.is_stepped());
        }
        self.rt.tweens.borrow().apply(id, now, &mut self.rt.scene.borrow_mut())
    }

    /// Applies some of a tween's tracks, with all that follows from that on the script's side.
    fn write_tracks(self, id: TweenId, now: f64, is_chosen: fn(&Track<Held>) -> bool) -> Result<()> {
        let Some(tween) = self.rt.tweens.borrow().get(id).map(Tween::copy) else { return Ok(()) };
        let ask = &mut |ease: &Held, share: f64| self.ask_ease(ease, share);
        let share = tween.share(now, ask)?;
        let mut assigned = Vec::new();
        for track in tween.tracks.iter().filter(|track| is_chosen(track)) {
            let Some(value) = track.at(share, ask)? else { continue };
            // The ease may have ended the tween, or taken the field.
            let is_held = self.rt.tweens.borrow().holder(tween.target, &track.key) == Some(id);
            if is_held && !self.write(&tween, &track.key, value)? {
                assigned.push(track.key.clone());
            }
        }
        self.take_over(tween.target, &assigned);
        Ok(())
    }

    fn ask_ease(self, ease: &Held, share: f64) -> Result<f64> {
        let eased = self.in_passing(|| self.call::<Lua>(&self.held(ease)?, share))?;
        args::within(-1e6, 1e6)(&eased).context("what the ease returns")
    }

    /// Returns false, and writes nothing, if the script has assigned to the table's key since the tween last did.
    fn write(self, tween: &Tween<Held>, key: &Key, value: Value) -> Result<bool> {
        match (tween.target, key, &tween.table) {
            (Target::Node(node), Key::Field(field), _) => self.store(node, *field, Some(value))?,
            (Target::Node(node), ..) => self.store_own(node, &self.key_to_lua(key)?, &self.show(&value)?)?,
            (_, _, Some(table)) => {
                let (table, name, value): (Table, _, _) =
                    (self.held(table)?, self.key_to_lua(key)?, self.show(&value)?);
                let (written, found) = (self.written_to(&table)?, table.raw_get::<Lua>(&name)?);
                if !found.is_nil() && found != written.raw_get(&name)? {
                    return Ok(false);
                }
                written.raw_set(&name, &value)?;
                if table.has_metatable() {
                    self.call::<()>(&self.library("set")?, (table, name, value))?;
                } else {
                    table.raw_set(name, value)?;
                }
            }
            _ => bail!("the table is gone"),
        }
        Ok(true)
    }

    /// What tweens last left in a table. Any other value there has been assigned since.
    fn written_to(self, table: &Table) -> Result<Table> {
        let all: Table = self.library("written")?;
        if !all.contains_key(table)? {
            all.raw_set(table, self.lua.create_table()?)?;
        }
        Ok(all.raw_get(table)?)
    }

    /// Applies the native tweens of one node, and of those that it inherits from, before it is read.
    pub fn catch_up_node(self, node: NodeId) -> Result<()> {
        if self.rt.native_tweens_at.get() == self.now() {
            return Ok(());
        }
        self.rt.native_tweens_at.set(f64::NAN);
        let (tweens, scene) = (self.rt.tweens.borrow(), &mut *self.rt.scene.borrow_mut());
        let moving: SmallVec<[_; 2]> = scene.lineage(node).filter(|&id| tweens.is_moving(id)).collect();
        moving.into_iter().try_for_each(|id| tweens.apply_to(id, self.now(), scene))
    }

    pub fn apply_native_tweens(self) -> Result<()> {
        if self.rt.native_tweens_at.replace(self.now()) == self.now() {
            return Ok(());
        }
        let failed = self.rt.tweens.borrow_mut().apply_all(self.now(), &mut self.rt.scene.borrow_mut());
        self.end_failed(failed)
    }

    pub fn apply_tweens_with_history(self) -> Result<()> {
        let failed = self.rt.tweens.borrow_mut().apply_with_history(self.now(), &mut self.rt.scene.borrow_mut());
        self.end_failed(failed)
    }

    fn end_failed(self, failed: Vec<(TweenId, anyhow::Error)>) -> Result<()> {
        failed
            .into_iter()
            .try_for_each(|(id, error)| self.job_of(id).map_or(Ok(()), |job| self.guard(job, || Err(error))))
    }

    pub fn apply_scripted_tweens(self) -> Result<()> {
        if self.rt.scripted_tweens_at.replace(self.now()) == self.now() {
            return Ok(());
        }
        let scripted = self.rt.tweens.borrow_mut().scripted();
        self.apply_each(scripted, self.now())
    }

    /// Gives a node the values that its running tweens have at some time, which need not be the present.
    pub fn pose_node(self, node: NodeId, time: f64) -> Result<()> {
        let running = SmallVec::<[_; 4]>::from_slice(self.rt.tweens.borrow().running_on(node));
        self.apply_each(running, time)
    }

    fn apply_each(self, tweens: impl IntoIterator<Item = TweenId>, time: f64) -> Result<()> {
        let apply = |id| self.job_of(id).map_or(Ok(()), |job| self.guard(job, || self.apply_tween(id, time)));
        tweens.into_iter().try_for_each(apply)
    }
}
