//! How something that has a length is played: from a start, at a speed, for a number of passes.
//!
//! The passes lie end to end on one line, and a [`LocalClock`] gives the position on it. Forwards, playing ends after
//! the last pass. Backwards, it ends before the first. So a timeline that is reversed goes back the way that it came.

use std::ops::Range;

use super::{LocalClock, Time, Timing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    clock: LocalClock,
    /// Of one pass, in seconds. What has no length has one pass, without an end.
    length: Option<f64>,
    /// `None` for no end in either direction.
    passes: Option<u64>,
    /// The direction that it last moved in.
    is_backwards: bool,
}

/// A pass, or a part of one, in seconds of the parent's time.
#[derive(Clone, Debug, PartialEq)]
pub struct PassSpan {
    pub during: Range<f64>,
    /// When the time within the pass was 0, or would have been.
    pub zero: f64,
}

impl Timeline {
    /// Without a `start`, it begins at the end that its speed leads away from.
    pub fn new(now: Time, start: Option<f64>, speed: f64, length: Option<f64>, passes: Option<u64>) -> Self {
        let is_backwards = speed < 0.0;
        let passes = if length.is_some() { passes } else { Some(1) };
        let mut timeline = Self { clock: LocalClock::new(now, Time::default(), speed), length, passes, is_backwards };
        if is_backwards {
            timeline.place(now, timeline.last_pass(), start.or(length).unwrap_or(0.0));
        } else {
            timeline.place(now, 0, start.unwrap_or(0.0));
        }
        timeline
    }

    pub fn speed(&self) -> f64 {
        self.clock.speed()
    }

    /// The time within the current pass, in seconds.
    pub fn time(&self, now: Time) -> f64 {
        self.pass_and_time(now).1
    }

    /// The latest time within a pass that it has come by since it began.
    pub fn furthest_time(&self, now: Time) -> f64 {
        let (pass, time) = self.pass_and_time(now);
        if pass == 0 && !self.is_backwards { time } else { self.length.unwrap_or(time) }
    }

    /// When it reaches its end, or has reached it, if it goes on as it is.
    pub fn ends_at(&self) -> Option<Time> {
        let arrival = self.clock.when(self.end()?)?;
        Some(arrival.max(self.clock.since()))
    }

    pub fn is_at_end(&self, now: Time) -> bool {
        self.end().is_some_and(|end| end.tick() == self.position(now).tick())
    }

    /// Goes on from where it is.
    pub fn set_speed(&mut self, now: Time, speed: f64) {
        if speed == self.speed() {
            return;
        }
        self.clock = LocalClock::new(now, self.position(now), speed);
        if speed != 0.0 {
            self.is_backwards = speed < 0.0;
        }
    }

    /// Given fewer passes than it has made, it finishes the one that it is in.
    pub fn set_passes(&mut self, now: Time, passes: Option<u64>) {
        if passes == self.passes || self.length.is_none() {
            return;
        }
        let (mut pass, time) = self.pass_and_time(now);
        let former_last = self.last_pass();
        self.passes = passes;
        if self.is_backwards {
            pass = pass.saturating_add(self.last_pass() - former_last);
        }
        self.place(now, self.nearest_pass(pass), time);
    }

    /// Jumps to a time within the current pass.
    pub fn set_time(&mut self, now: Time, time: f64) {
        let (pass, _) = self.pass_and_time(now);
        self.place(now, pass, self.within_length(time));
    }

    pub fn within_length(&self, time: f64) -> f64 {
        time.clamp(0.0, self.length.unwrap_or(f64::INFINITY))
    }

    /// The passes that fall in some seconds of the parent's time, in order. It has to be playing forwards.
    pub fn passes_within(&self, seconds: Range<f64>) -> impl Iterator<Item = PassSpan> {
        let since = self.clock.since();
        let (first, _) = self.pass_and_time(Time::from_seconds(seconds.start).max(since));
        let start_of = |pass| self.clock.when(self.start_of(pass)).map_or(f64::INFINITY, Time::seconds);
        let last = self.passes.map_or(i64::MAX - 1, |_| self.last_pass());
        let passes = (first..=last).map(move |pass| {
            let zero = start_of(pass);
            let end = if self.length.is_some() { start_of(pass + 1) } else { f64::INFINITY };
            PassSpan { during: zero.max(since.seconds())..end, zero }
        });
        passes
            .take_while(move |pass| pass.during.start <= seconds.end)
            .filter(move |pass| pass.during.end > pass.during.start.max(seconds.start))
    }

    /// An endless timeline counts from the pass that it began in, whichever way it goes.
    fn last_pass(&self) -> i64 {
        /// More passes than the longest scene has time for.
        const MOST_PASSES: u64 = 1 << 50;
        self.passes.map_or(0, |passes| passes.clamp(1, MOST_PASSES) as i64 - 1)
    }

    fn nearest_pass(&self, pass: i64) -> i64 {
        if self.passes.is_some() { pass.clamp(0, self.last_pass()) } else { pass }
    }

    fn start_of(&self, pass: i64) -> Time {
        let distance = Time::from_seconds(self.length.unwrap_or(0.0)).times(pass.unsigned_abs());
        if pass < 0 { Time::default() - distance } else { distance }
    }

    fn place(&mut self, now: Time, pass: i64, time: f64) {
        let mut position = self.start_of(pass) + Time::from_seconds(time);
        if self.passes.is_some() && self.length.is_some() {
            position = position.min(self.start_of(self.last_pass() + 1));
        }
        self.clock = LocalClock::new(now, position, self.speed());
    }

    /// The position at which it stops, in the direction that it moves in.
    fn end(&self) -> Option<Time> {
        self.passes?;
        if self.is_backwards { Some(Time::default()) } else { self.length.map(|_| self.start_of(self.last_pass() + 1)) }
    }

    fn position(&self, now: Time) -> Time {
        let has_ended = self.ends_at().is_some_and(|end| end.is_due_by(now));
        self.end().filter(|_| has_ended).unwrap_or_else(|| self.clock.at(now))
    }

    /// Where two passes meet, it is in the one that it moves into.
    fn pass_and_time(&self, now: Time) -> (i64, f64) {
        let position = self.position(now);
        let Some(length) = self.length else { return (0, position.seconds().max(0.0)) };
        let lean = if self.is_backwards { -Timing::SLACK } else { Timing::SLACK };
        let pass = self.nearest_pass(((position.seconds() + lean) / length).floor() as i64);
        (pass, self.within_length((position - self.start_of(pass)).seconds()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: f64) -> Time {
        Time::from_seconds(seconds)
    }

    /// Of something that lasts 2 seconds, from the parent's second 1 on.
    fn playing(start: Option<f64>, speed: f64, passes: Option<u64>) -> Timeline {
        Timeline::new(at(1.0), start, speed, Some(2.0), passes)
    }

    fn times<const N: usize>(timeline: &Timeline, instants: [f64; N]) -> [f64; N] {
        instants.map(|now| timeline.time(at(now)))
    }

    #[test]
    fn later_passes_begin_at_zero_and_the_last_one_holds() {
        let timeline = playing(Some(0.5), 0.5, Some(2));
        assert_eq!(times(&timeline, [1.0, 2.0, 4.0, 5.0, 8.0, 99.0]), [0.5, 1.0, 0.0, 0.5, 2.0, 2.0]);
        assert_eq!(timeline.ends_at(), Some(at(8.0)));
        assert!(timeline.is_at_end(at(8.0)) && !timeline.is_at_end(at(7.999)));
    }

    #[test]
    fn backwards_it_begins_at_the_end_and_makes_as_many_passes() {
        let timeline = playing(None, -1.0, Some(2));
        assert_eq!(times(&timeline, [1.0, 1.5, 3.0, 4.5, 5.0, 9.0]), [2.0, 1.5, 2.0, 0.5, 0.0, 0.0]);
        assert_eq!(timeline.ends_at(), Some(at(5.0)));
        let endless = playing(Some(0.5), -1.0, None);
        assert_eq!(times(&endless, [1.0, 2.0, 102.0]), [0.5, 1.5, 1.5]);
        assert_eq!(endless.ends_at(), None);
    }

    #[test]
    fn a_new_speed_goes_on_from_where_it_is_even_after_the_end() {
        let mut timeline = playing(None, 1.0, Some(1));
        timeline.set_speed(at(1.3), 0.0);
        assert_eq!((timeline.time(at(5.0)), timeline.ends_at()), (0.3, None));
        timeline.set_speed(at(5.0), 2.0);
        assert_eq!(timeline.ends_at(), Some(at(5.85)));
        timeline.set_speed(at(9.0), -0.5);
        assert_eq!(times(&timeline, [9.0, 10.0, 20.0]), [2.0, 1.5, 0.0]);
    }

    #[test]
    fn given_fewer_passes_it_finishes_the_one_that_it_is_in() {
        for speed in [1.0, -1.0] {
            let mut timeline = playing(None, speed, None);
            timeline.set_passes(at(7.5), Some(2));
            assert_eq!(timeline.ends_at(), Some(at(9.0)));
            let mut timeline = playing(None, speed, Some(1));
            timeline.set_passes(at(1.5), Some(3));
            assert_eq!(timeline.ends_at(), Some(at(7.0)));
        }
    }

    #[test]
    fn what_has_no_length_ends_only_backwards() {
        let mut timeline = Timeline::new(at(0.0), Some(3.0), 1.0, None, None);
        assert_eq!((timeline.time(at(100.0)), timeline.ends_at()), (103.0, None));
        timeline.set_speed(at(1.0), -2.0);
        assert_eq!(timeline.ends_at(), Some(at(3.0)));
    }

    #[test]
    fn it_lists_the_passes_in_a_span_of_time() {
        let timeline = playing(Some(0.5), 1.0, Some(3));
        let listed = |seconds| timeline.passes_within(seconds).map(|pass| (pass.during, pass.zero)).collect::<Vec<_>>();
        assert_eq!(listed(0.0..3.0), [(1.0..2.5, 0.5), (2.5..4.5, 2.5)]);
        assert_eq!(listed(5.0..99.0), [(4.5..6.5, 4.5)]);
        assert_eq!(listed(7.0..99.0), []);
    }
}
