//! A unit mass on a damped spring, as an ease.

use anyhow::{Result, ensure};

/// The spring is let go from rest at 0, and pulls towards 1. It moves in real seconds.
#[derive(Clone, Copy, Debug)]
pub struct Spring {
    stiffness: f64,
    damping: f64,
    /// How long the ease takes.
    seconds: f64,
}

impl Spring {
    pub const DEFAULT_STIFFNESS: f64 = 170.0;
    pub const DEFAULT_DAMPING: f64 = 26.0;
    /// The greatest stiffness or damping. Far less already settles within a frame.
    const MOST: f64 = 1e9;

    /// A spring for an ease of one second.
    pub fn new(stiffness: f64, damping: f64) -> Result<Self> {
        let most = Self::MOST;
        ensure!(stiffness > 0.0 && stiffness <= most, "stiffness must be above 0 and at most {most}, not {stiffness}");
        ensure!((0.0..=most).contains(&damping), "damping must be from 0 to {most}, not {damping}");
        Ok(Self { stiffness, damping, seconds: 1.0 })
    }

    pub fn lasting(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Where the mass is at a share of the ease. What it would still have to go at the end is made up on the way.
    pub fn at(&self, share: f64) -> f64 {
        let made_up = share * share * (3.0 - 2.0 * share);
        1.0 - self.remaining(share * self.seconds) + made_up * self.remaining(self.seconds)
    }

    /// The solution of x'' + damping x' + stiffness x = 0, with x = 1 and x' = 0 at the start.
    fn remaining(&self, seconds: f64) -> f64 {
        let decay = self.damping / 2.0;
        let excess = decay * decay - self.stiffness;
        let rate = excess.abs().sqrt();
        if rate * seconds < 1e-6 {
            return (-decay * seconds).exp() * (1.0 + decay * seconds);
        }
        if excess < 0.0 {
            let (sin, cos) = (rate * seconds).sin_cos();
            return (-decay * seconds).exp() * (cos + decay / rate * sin);
        }
        let fast = decay + rate;
        let slow = self.stiffness / fast;
        (fast * (-slow * seconds).exp() - slow * (-fast * seconds).exp()) / (2.0 * rate)
    }
}
