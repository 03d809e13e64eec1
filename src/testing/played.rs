//! A scene that a test plays.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;

use crate::pixels;
use crate::player::{Player, Stats};
use crate::script::off_the_clock;

#[derive(Clone)]
pub struct Played(pub Rc<RefCell<Playing>>);

pub struct Playing {
    pub player: Player,
    pub stats: Stats,
    pub pointer: (f64, f64),
}

impl Playing {
    pub fn new(player: Player) -> Result<Self> {
        let mut playing = Self { player, stats: Stats::default(), pointer: (0.0, 0.0) };
        playing.arrive(true).map(|()| playing)
    }

    /// Adds the current frame to the stats, after drawing it if `draw`.
    pub fn arrive(&mut self, draw: bool) -> Result<()> {
        if draw {
            self.player.draw()?;
        }
        self.player.add_to_stats(&mut self.stats);
        Ok(())
    }

    /// Draws every frame on the way only if `playing`.
    pub fn go_to(&mut self, frame: u64, playing: bool) -> Result<()> {
        if frame < self.player.frame() {
            self.player.seek(frame)?;
            self.stats = Stats::default();
            return self.arrive(true);
        }
        for next in self.player.frame() + 1..=frame {
            let next_drawn = if playing { next } else { frame };
            self.player.step(Some(next_drawn))?;
            self.arrive(next == next_drawn)?;
        }
        Ok(())
    }
}

impl Played {
    /// The time that a scene takes is not the test's.
    pub fn with<R>(&self, work: impl FnOnce(&mut Playing) -> Result<R>) -> Result<R> {
        off_the_clock(|| work(&mut self.0.borrow_mut()))
    }

    /// The frame as it is now, with whatever the test has changed in it.
    pub fn read<R>(&self, read: impl FnOnce(&pixels::Surface) -> Result<R>) -> Result<R> {
        self.with(|playing| playing.player.draw().and_then(|_| read(playing.player.surface())))
    }
}
