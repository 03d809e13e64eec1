//! Sorts input into what is the window's and what is the scene's.

use std::time::{Duration, Instant};

use super::deck::Deck;
use super::host::Input;
use super::overlay::Metrics;
use super::placement::Placement;
use crate::input::Event;

const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(33);

#[derive(Default)]
pub struct Controls {
    /// The keys that are down, each with whether it is the scene's.
    held: Vec<(&'static str, bool)>,
    /// The direction of a step whose keys are held, and when it repeats.
    repeat: Option<(i64, Instant)>,
    is_scrubbing: bool,
    scene_buttons: Vec<u8>,
    timeline_pinned: bool,
    /// F1 uncovers a paused picture.
    timeline_dismissed: bool,
    pub shows_regions: bool,
    pub wants_screenshot: bool,
}

impl Controls {
    pub fn shows_timeline(&self, deck: &Deck) -> bool {
        deck.stage.is_some() && (self.timeline_pinned || deck.is_paused() && !self.timeline_dismissed)
    }

    pub fn next_repeat(&self) -> Option<Instant> {
        self.repeat.map(|(_, when)| when)
    }

    pub fn repeat(&mut self, deck: &mut Deck) {
        if let Some((direction, _)) = self.repeat.filter(|(_, when)| *when <= Instant::now()) {
            self.step(direction, REPEAT_INTERVAL, deck);
        }
    }

    pub fn handle(&mut self, input: Input, window: (u32, u32), deck: &mut Deck) {
        let metrics = Metrics::of(window);
        let is_on_timeline = |at: (f64, f64)| self.shows_timeline(deck) && metrics.timeline().contains(at);
        let on_stage = |at| {
            let stage = deck.stage.as_ref().map_or(window, |stage| (stage.width, stage.height));
            Placement::fit(&deck.picture.surface, window).to_stage(at, stage)
        };
        match input {
            Input::Key { key, down: true } => self.press(key, deck),
            Input::Key { key, down: false } => self.lift(key, deck),
            Input::FocusLost => self.held.clone().into_iter().for_each(|(key, _)| self.lift(key, deck)),
            Input::Wheel { dx, dy } => deck.give(Event::Wheel { dx, dy }),
            Input::Button { at, button, down: true } if is_on_timeline(at) => {
                if button == 1 {
                    self.is_scrubbing = true;
                    deck.seek(metrics.frame_at(at.0, deck.span()));
                }
            }
            Input::Button { button: 1, down: false, .. } if self.is_scrubbing => self.is_scrubbing = false,
            Input::Button { at, button, down } => {
                let (x, y) = on_stage(at);
                let was_down = self.scene_buttons.contains(&button);
                self.scene_buttons.retain(|other| *other != button);
                if down {
                    self.scene_buttons.push(button);
                    deck.give(Event::Press { x, y, button });
                } else if was_down {
                    deck.give(Event::Release { x, y, button });
                }
            }
            Input::Pointer { at } if self.is_scrubbing => deck.seek(metrics.frame_at(at.0, deck.span())),
            Input::Pointer { at } if is_on_timeline(at) && self.scene_buttons.is_empty() => {}
            Input::Pointer { at } => {
                let (x, y) = on_stage(at);
                deck.give(Event::Move { x, y });
            }
        }
    }

    fn press(&mut self, key: &'static str, deck: &mut Deck) {
        // The system repeats keys that are held.
        if self.held.iter().any(|(held, _)| *held == key) {
            return;
        }
        let control = self.held.iter().any(|(held, _)| matches!(*held, "lctrl" | "rctrl"));
        let mut is_scenes = false;
        match key {
            "space" if control => {
                deck.toggle_pause();
                self.timeline_dismissed = false;
            }
            "left" if control => self.step(-1, REPEAT_DELAY, deck),
            "right" if control => self.step(1, REPEAT_DELAY, deck),
            "r" if control => deck.restart(),
            "f1" => {
                self.timeline_dismissed = self.shows_timeline(deck) && deck.is_paused();
                self.timeline_pinned = !self.timeline_pinned && !deck.is_paused();
            }
            "f2" => self.shows_regions = !self.shows_regions,
            "f12" => self.wants_screenshot = true,
            _ => {
                is_scenes = true;
                deck.give(Event::KeyDown(key));
            }
        }
        self.held.push((key, is_scenes));
    }

    fn lift(&mut self, key: &'static str, deck: &mut Deck) {
        if self.held.contains(&(key, true)) {
            deck.give(Event::KeyUp(key));
        }
        self.held.retain(|(held, _)| *held != key);
        if matches!(key, "left" | "right" | "lctrl" | "rctrl") {
            self.repeat = None;
        }
    }

    fn step(&mut self, direction: i64, until_repeat: Duration, deck: &mut Deck) {
        deck.seek(deck.position().saturating_add_signed(direction));
        self.repeat = Some((direction, Instant::now() + until_repeat));
    }
}
