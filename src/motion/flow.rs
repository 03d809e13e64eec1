//! When things happen that come at a rate, such as the births of particles.

use super::Timing;

/// A birth is due whenever the rate, summed over time, passes a whole number.
///
/// The rate is taken as steady for a stretch of time. The times follow from the stretch's start alone, so they are the
/// same however often they are asked for.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    /// When the stretch began, in seconds.
    start: f64,
    /// The share of a birth that had built up by then.
    owed: f64,
    /// The births since then.
    births: f64,
    /// Unknown until time has passed.
    stretch: Option<Stretch>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// Births a second; not negative.
    pub rate: f64,
    pub end: f64,
}

impl Stretch {
    /// A rate that is being tweened is taken as steady for this many seconds, at its value in the middle of them.
    const TWEENED_SECONDS: f64 = 1.0 / 240.0;

    /// `rate_at` is given a time, and returns the rate then.
    pub fn beginning_at<E>(
        start: f64,
        is_tweened: bool,
        rate_at: impl FnOnce(f64) -> Result<f64, E>,
    ) -> Result<Self, E> {
        let rate = rate_at(start + Self::TWEENED_SECONDS / 2.0)?.max(0.0);
        Ok(Self { rate, end: if is_tweened { start + Self::TWEENED_SECONDS } else { f64::INFINITY } })
    }
}

impl Flow {
    pub fn new(start: f64) -> Self {
        Self { start, owed: 0.0, births: 0.0, stretch: None }
    }

    /// Begins a new stretch, once the births up to `now` have been taken.
    pub fn restart(&mut self, now: f64) {
        let start = now.max(self.start);
        *self = Self { owed: self.backlog(start), ..Self::new(start) };
    }

    /// How many births of this stretch are due by `now`, and not yet taken.
    pub fn backlog(&self, now: f64) -> f64 {
        let built_up = self.stretch.map_or(0.0, |stretch| stretch.rate * (now.min(stretch.end) - self.start));
        self.owed + built_up - self.births
    }

    /// Takes the next birth that is due by `now`, and returns its time. `stretch_from` is given a stretch's start.
    pub fn next_birth<E>(
        &mut self,
        now: f64,
        mut stretch_from: impl FnMut(f64) -> Result<Stretch, E>,
    ) -> Result<Option<f64>, E> {
        while self.start < now {
            let stretch = match self.stretch {
                Some(stretch) => stretch,
                None => *self.stretch.insert(stretch_from(self.start)?),
            };
            let birth = self.start + (self.births + 1.0 - self.owed) / stretch.rate;
            if stretch.rate > 0.0 && birth <= now.min(stretch.end) + Timing::SLACK {
                self.births += 1.0;
                return Ok(Some(birth));
            }
            if stretch.end >= now {
                break;
            }
            self.restart(stretch.end);
        }
        Ok(None)
    }
}
