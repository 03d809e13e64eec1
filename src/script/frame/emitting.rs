//! Brings sources of particles up to the present.
//!
//! A particle takes its source's fields at its birth, which falls between frames. So a source's tweens are applied at
//! each birth, and a source is brought up to the present before anything else changes it.

use anyhow::Result;

use super::Phase;
use crate::motion::{Flow, Stretch};
use crate::scene::{Field, Key, NodeId, Target};
use crate::script::Cx;

/// A `rate` that is being tweened is taken as steady for this many seconds, at its value in the middle of them.
const RATE_STEP: f64 = 1.0 / 240.0;

impl Cx<'_> {
    pub fn run_emitters(self) -> Result<()> {
        // Input comes before the timers of the time since the last frame, which may yet change a source.
        if self.rt.phase.get() == Phase::Input || self.rt.is_emitting.get() {
            return Ok(());
        }
        if self.rt.emitted_at.replace(self.now()) == self.now() {
            return Ok(());
        }
        let emitters = self.rt.scene.borrow().emitters().to_vec();
        emitters.into_iter().try_for_each(|id| self.survive(self.run_emitter(id)))
    }

    /// Has to precede any change to the fields or the tweens of what may be a source of particles.
    pub fn emit_before_change(self, target: Target) -> Result<()> {
        let Target::Node(id) = target else { return Ok(()) };
        if self.rt.is_emitting.get() {
            return Ok(());
        }
        self.run_emitter(id)?;
        if let Some(flow) = self.rt.scene.borrow_mut().flow(id) {
            flow.restart(self.now());
        }
        Ok(())
    }

    /// Runs an assignment to a field of a source of particles.
    pub fn change_emitter(self, id: NodeId, change: impl FnOnce() -> Result<()>) -> Result<()> {
        self.emit_before_change(Target::Node(id))?;
        self.catch_up_node(id)?;
        let before = self.rt.scene.borrow().position(id)?;
        change()?;
        // Input and frame callbacks can only move a source once a frame, and mean the way between as well.
        if self.rt.phase.get() != Phase::Timers {
            let frame_seconds = self.rt.stage.borrow().fps.recip();
            self.rt.scene.borrow_mut().spread_births(id, before, frame_seconds);
        }
        Ok(())
    }

    fn run_emitter(self, id: NodeId) -> Result<()> {
        let Some(mut flow) = self.rt.scene.borrow_mut().flow(id).copied() else { return Ok(()) };
        // A custom ease runs in the middle of this, and may call anything.
        self.rt.is_emitting.set(true);
        let emitted = self.emit_due(id, &mut flow);
        self.rt.is_emitting.set(false);
        if let Some(kept) = self.rt.scene.borrow_mut().flow(id) {
            // After an error, the births that are left are given up.
            *kept = if emitted.is_ok() { flow } else { Flow::new(self.now()) };
        }
        emitted
    }

    fn emit_due(self, id: NodeId, flow: &mut Flow) -> Result<()> {
        let now = self.now();
        let is_moving = self.rt.tweens.borrow().is_moving(id);
        while let Some(birth) = flow.next_birth(now, |start| self.stretch_from(id, start))? {
            if is_moving {
                self.pose_node(id, birth)?;
            }
            self.rt.scene.borrow_mut().emit_particle(id, birth, flow.backlog(now))?;
        }
        if is_moving { self.pose_node(id, now) } else { Ok(()) }
    }

    fn stretch_from(self, id: NodeId, start: f64) -> Result<Stretch> {
        let is_tweened = self.rt.tweens.borrow().holder(Target::Node(id), &Key::Field(Field::Rate)).is_some();
        if is_tweened {
            self.pose_node(id, start + RATE_STEP / 2.0)?;
        }
        let rate = self.rt.scene.borrow().node(id).map_or(0.0, |node| node.element.number(Field::Rate));
        Ok(Stretch { rate: rate.max(0.0), end: if is_tweened { start + RATE_STEP } else { f64::INFINITY } })
    }
}
