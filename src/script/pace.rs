//! How fast the motion behind a handle goes, and the clock of a timer that does not keep to the stage's.

use crate::motion::{LocalClock, Time};
use crate::scene::NodeId;

/// All that has a say in the speed of a tween, an animation or a timer.
#[derive(Clone, Copy)]
pub struct Steering {
    pub speed: f64,
    pub is_paused: bool,
    /// While `speed` is tweened, its mean over the current step.
    pub tweened_speed: Option<f64>,
    /// While `time` is tweened, how fast that changes during the current step. Nothing else counts then.
    pub scrub_speed: Option<f64>,
    /// That of the groups around it.
    pub group_speed: f64,
    /// The node that tweens of the handle move.
    pub stand_in: Option<NodeId>,
}

impl Default for Steering {
    fn default() -> Self {
        Self { speed: 1.0, is_paused: false, tweened_speed: None, scrub_speed: None, group_speed: 1.0, stand_in: None }
    }
}

impl Steering {
    /// Its own seconds to one of the stage's.
    pub fn rate(&self) -> f64 {
        self.rate_within(self.group_speed)
    }

    pub fn rate_within(&self, group_speed: f64) -> f64 {
        match self.scrub_speed {
            Some(speed) => speed,
            None if self.is_paused => 0.0,
            None => self.tweened_speed.unwrap_or(self.speed) * group_speed,
        }
    }
}

/// A timer's own time, which was the stage's until the timer was first steered.
pub struct TimerPace {
    pub steering: Steering,
    pub clock: LocalClock,
    /// When it is next due, in its own time.
    pub due: Option<Time>,
    /// The same in the stage's time. Its entries on the schedule for other times are outdated.
    pub planned: Option<Time>,
    /// The last `due` that has come, which rounding must not put in the future.
    pub reached: Time,
    /// Whether it ends by itself, as long as its time runs.
    pub is_finite: bool,
}

impl TimerPace {
    pub fn time(&self, now: Time) -> Time {
        self.clock.at(now).max(self.reached)
    }

    pub fn is_held(&self) -> bool {
        self.clock.speed() == 0.0
    }
}
