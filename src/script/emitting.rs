//! Brings emitters of particles up to the present.
//!
//! A particle takes its emitter's fields at its birth, which falls between frames. So an emitter's tweens are applied at
//! each birth, and an emitter is brought up to the present before anything else changes it.

use std::cell::Cell;

use anyhow::Result;

use super::frame::Phase;
use super::{notices, tweening};
use crate::motion::{Flow, Stretch};
use crate::scene::kinds::particles::{self, RATE};
use crate::scene::{Key, NodeId, Target};
use crate::script::Cx;

#[derive(Default)]
pub struct Emission {
    /// The time that all emitters were last brought up to.
    time: Cell<f64>,
    is_running: Cell<bool>,
}

pub fn run_all(cx: Cx<'_>) -> Result<()> {
    // Input comes before the timers of the time since the last frame, which may yet change an emitter.
    if cx.rt.phase.get() == Phase::Input || cx.rt.emission.is_running.get() {
        return Ok(());
    }
    if cx.rt.emission.time.replace(cx.now()) == cx.now() {
        return Ok(());
    }
    let emitters = particles::emitters(&cx.rt.scene.borrow());
    emitters.into_iter().try_for_each(|id| notices::tolerate(cx, run_one(cx, id)))
}

/// Has to precede any change to the fields or the tweens of what may be an emitter.
pub fn before_change(cx: Cx<'_>, target: Target) -> Result<()> {
    let Target::Node(id) = target else { return Ok(()) };
    if cx.rt.emission.is_running.get() {
        return Ok(());
    }
    run_one(cx, id)?;
    let now = own_time(cx, id);
    if let Some(flow) = particles::flow(&mut cx.rt.scene.borrow_mut(), id) {
        flow.restart(now);
    }
    Ok(())
}

/// Runs an assignment to a field of an emitter.
pub fn change(cx: Cx<'_>, id: NodeId, change: impl FnOnce() -> Result<()>) -> Result<()> {
    before_change(cx, Target::Node(id))?;
    tweening::catch_up_node(cx, id)?;
    let before = particles::position(&cx.rt.scene.borrow(), id)?;
    change()?;
    // Input and frame callbacks can only move an emitter once a frame, and mean the way between as well.
    if cx.rt.phase.get() != Phase::Timers {
        let frame_seconds = cx.rt.stage.borrow().fps.recip();
        particles::spread_births(&mut cx.rt.scene.borrow_mut(), id, before, frame_seconds);
    }
    Ok(())
}

fn run_one(cx: Cx<'_>, id: NodeId) -> Result<()> {
    let Some(mut flow) = particles::flow(&mut cx.rt.scene.borrow_mut(), id).copied() else { return Ok(()) };
    // A custom ease runs in the middle of this, and may call anything.
    cx.rt.emission.is_running.set(true);
    let emitted = emit_due(cx, id, &mut flow);
    cx.rt.emission.is_running.set(false);
    let now = own_time(cx, id);
    if let Some(kept) = particles::flow(&mut cx.rt.scene.borrow_mut(), id) {
        // After an error, the births that are left are given up.
        *kept = if emitted.is_ok() { flow } else { Flow::new(now) };
    }
    emitted
}

fn emit_due(cx: Cx<'_>, id: NodeId, flow: &mut Flow) -> Result<()> {
    let now = own_time(cx, id);
    let is_moving = cx.rt.tweens.borrow().is_moving(id);
    while let Some(birth) = flow.next_birth(now, |start| stretch_from(cx, id, start))? {
        if is_moving {
            pose(cx, id, birth)?;
        }
        particles::emit(&mut cx.rt.scene.borrow_mut(), id, birth, flow.backlog(now))?;
    }
    if is_moving { tweening::apply_to_node_at(cx, id, cx.now()) } else { Ok(()) }
}

fn own_time(cx: Cx<'_>, id: NodeId) -> f64 {
    cx.rt.scene.borrow().time_of(id)
}

/// Gives an emitter the fields that it has at a time of its own.
fn pose(cx: Cx<'_>, id: NodeId, own_time: f64) -> Result<()> {
    let time = cx.rt.scene.borrow().stage_time(id, own_time);
    tweening::apply_to_node_at(cx, id, time.unwrap_or(cx.now()))
}

fn stretch_from(cx: Cx<'_>, id: NodeId, start: f64) -> Result<Stretch> {
    let is_tweened = cx.rt.tweens.borrow().holder(Target::Node(id), &Key::Field(RATE)).is_some();
    Stretch::beginning_at(start, is_tweened, |time| {
        if is_tweened {
            pose(cx, id, time)?;
        }
        Ok(cx.rt.scene.borrow().node(id).map_or(0.0, |node| node.element.number(RATE)))
    })
}
