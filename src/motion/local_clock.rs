//! The clock of something that has a time of its own.

use super::Time;

/// Maps a parent's time to a local one, which runs at a steady speed from the last instant at which it was set.
///
/// A reading follows from that instant alone, so it is the same however often the clock is read. A clock within
/// another takes that one's readings as its parent's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalClock {
    /// In the parent's time.
    since: Time,
    /// What it read then.
    reading: Time,
    speed: f64,
}

impl LocalClock {
    /// A clock that has this `reading` at the parent's time `now`.
    pub fn new(now: Time, reading: Time, speed: f64) -> Self {
        Self { since: now, reading, speed }
    }

    /// One that goes on at a new speed from what a `former` clock reads `now`. Without one, that is the parent's time.
    pub fn continuing(former: Option<Self>, now: Time, speed: f64) -> Self {
        match former {
            Some(former) if former.speed == speed => former,
            _ => Self::new(now, former.map_or(now, |former| former.at(now)), speed),
        }
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// When it was last set, in the parent's time.
    pub fn since(&self) -> Time {
        self.since
    }

    /// What it reads at a time of the parent's.
    pub fn at(&self, parent_time: Time) -> Time {
        self.reading + (parent_time - self.since).scaled(self.speed)
    }

    pub fn seconds_at(&self, parent_seconds: f64) -> f64 {
        self.reading.seconds() + (parent_seconds - self.since.seconds()) * self.speed
    }

    /// The parent's time by which it has come up to a reading: when it was last set, if it had by then.
    pub fn arrival(&self, reading: Time) -> Option<Time> {
        if reading.is_due_by(self.reading) { Some(self.since) } else { self.when(reading).filter(|_| self.speed > 0.0) }
    }

    /// The parent's time at which it has a reading, which may be past. A clock that is held has none.
    pub fn when(&self, reading: Time) -> Option<Time> {
        if self.speed == 0.0 {
            return None;
        }
        Some(self.since + (reading - self.reading).scaled(self.speed.recip()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_maps_both_ways_exactly() {
        let time = Time::from_seconds;
        for (speed, reading) in [(1.0, 3.8), (0.5, 2.15), (-3.0, -9.4), (0.1, 0.83)] {
            let clock = LocalClock::new(time(0.1), time(0.5), speed);
            assert_eq!(clock.at(time(3.4)).seconds(), reading);
            assert_eq!(clock.when(time(reading)).map(Time::seconds), Some(3.4));
        }
        let held = LocalClock::new(time(0.1), time(0.5), 0.0);
        assert_eq!(held.at(time(9.0)), time(0.5));
        assert_eq!(held.when(time(1.0)), None);
    }
}
