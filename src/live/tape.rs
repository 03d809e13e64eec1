//! The input of one pass through a scene, and what becomes of new input once the user has gone back in time.

use crate::input::{Event, Hands, Recording};

fn is_control(key: &str) -> bool {
    matches!(key, "lctrl" | "rctrl")
}

#[derive(Default)]
pub struct Tape {
    recording: Recording,
    /// The last frame that has run. Up to it, the recording says what happens.
    end: u64,
    /// What the user has done since the last frame, and whether the scene was playing then.
    waiting: Vec<(Event, bool)>,
    /// The user's hands before `waiting`, and what the scene knows of them at `end`.
    user: Hands,
    known: Hands,
}

impl Tape {
    /// A tape with no input up to this frame.
    pub fn blank_until(end: u64) -> Self {
        Self { end, ..Self::default() }
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn at(&self, frame: u64) -> Vec<Event> {
        self.recording.at(frame).cloned().collect()
    }

    pub fn give(&mut self, event: Event, playing: bool) {
        if matches!(event, Event::Move { .. }) {
            self.waiting.pop_if(|(last, was_playing)| matches!(last, Event::Move { .. }) && *was_playing == playing);
        }
        self.waiting.push((event, playing));
    }

    /// Keeps what is waiting from the scene, since it was meant for another frame.
    pub fn withhold(&mut self) {
        for (event, _) in self.waiting.drain(..) {
            self.user.apply(&event);
        }
    }

    pub fn erase(&mut self) {
        (self.recording, self.end, self.known) = Default::default();
    }

    /// The events of the frame that is about to run.
    pub fn advance(&mut self, frame: u64) -> Vec<Event> {
        let mut is_live = frame > self.end;
        for (event, playing) in std::mem::take(&mut self.waiting) {
            // Ctrl and releases are also part of the window's own keys, which must leave the future alone.
            let is_deliberate = match event {
                Event::KeyDown(key) => !is_control(key),
                Event::KeyUp(_) | Event::Release { .. } => false,
                _ => true,
            };
            if playing && is_deliberate && !is_live {
                self.cut_before(frame);
                is_live = true;
            }
            if playing && is_live {
                self.catch_up(frame, is_deliberate);
                self.record(frame, event.clone());
            }
            self.user.apply(&event);
        }
        if is_live {
            self.catch_up(frame, false);
            self.end = frame;
        }
        self.at(frame)
    }

    fn cut_before(&mut self, frame: u64) {
        self.recording.forget_after(frame - 1);
        self.known = Hands::default();
        for event in (0..frame).flat_map(|earlier| self.recording.at(earlier)) {
            self.known.apply(event);
        }
    }

    /// Tells the scene what the user's hands did while it was not listening. A click is never made up.
    fn catch_up(&mut self, frame: u64, with_control: bool) {
        if self.user == self.known {
            return;
        }
        let (user, known) = (self.user.clone(), self.known.clone());
        let (x, y) = user.pointer.or(known.pointer).unwrap_or_default();
        let moved = user.pointer.map(|_| Event::Move { x, y });
        let lifted = known.keys.iter().filter(|key| !user.keys.contains(key)).map(|&key| Event::KeyUp(key));
        let let_go = known.buttons.iter().filter(|button| !user.buttons.contains(button));
        let held = user.keys.iter().filter(|key| with_control || !is_control(key)).map(|&key| Event::KeyDown(key));
        let events = let_go.map(|&button| Event::Release { x, y, button }).chain(moved).chain(lifted).chain(held);
        events.for_each(|event| self.record(frame, event));
    }

    fn record(&mut self, frame: u64, event: Event) {
        if self.known.apply(&event) {
            self.recording.add(frame, event);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Event::{KeyDown, KeyUp};

    /// "a" goes down on frame 2 and up on frame 6, of 9.
    fn recorded() -> Tape {
        let mut tape = Tape::default();
        for frame in 1..=9 {
            match frame {
                2 => tape.give(KeyDown("a"), true),
                6 => tape.give(KeyUp("a"), true),
                _ => {}
            }
            tape.advance(frame);
        }
        tape
    }

    #[test]
    fn the_windows_own_keys_and_input_in_a_pause_leave_the_future_alone() {
        let mut tape = recorded();
        for (event, playing) in [(KeyDown("b"), false), (KeyUp("b"), true), (KeyDown("lctrl"), true)] {
            tape.give(event, playing);
        }
        assert_eq!(tape.advance(4), []);
        assert_eq!((tape.advance(5), tape.advance(6), tape.end()), (vec![], vec![KeyUp("a")], 9));
    }

    #[test]
    fn new_input_replaces_the_future_and_lifts_the_keys_of_the_past() {
        let mut tape = recorded();
        tape.give(KeyDown("b"), true);
        assert_eq!(tape.advance(4), [KeyUp("a"), KeyDown("b")]);
        assert_eq!((tape.at(2), tape.at(6), tape.end()), (vec![KeyDown("a")], vec![], 4));
    }

    #[test]
    fn a_key_stays_down_into_a_new_pass_but_a_click_is_not_repeated() {
        let mut tape = recorded();
        tape.give(KeyDown("b"), true);
        tape.give(Event::Press { x: 1.0, y: 2.0, button: 1 }, true);
        tape.advance(10);
        tape.erase();
        assert_eq!(tape.advance(1), [Event::Move { x: 1.0, y: 2.0 }, KeyDown("b")]);
        tape.give(Event::Release { x: 1.0, y: 2.0, button: 1 }, true);
        assert_eq!(tape.advance(2), []);
    }
}
