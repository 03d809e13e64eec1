//! The loop of the window's thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::controls::Controls;
use super::framebuffer::{Framebuffer, Outlines};
use super::message::Message;
use super::overlay::{Painter, PanelContent, Position};
use super::playback::{Playback, SharedPlayback};
use super::screenshot;
use super::viewport::{fitting_scale, scaled_size};
use super::window::Window;
use crate::host::Host;
use crate::input::CursorShape;
use crate::system::say;

/// The size of a window whose scene has yet to load.
const DEFAULT_SIZE: (u32, u32) = (640, 360);
/// A window opens no larger than this, whatever the stage and its `window_scale`.
const LARGEST_SIZE: (u32, u32) = (3840, 2160);
const MOST_TITLE_CHARACTERS: usize = 200;
const NOTICE_DURATION: Duration = Duration::from_secs(2);

pub struct Viewer<'a> {
    shared: &'a SharedPlayback,
    /// The scene's file name.
    name: String,
    window: Window,
    controls: Controls,
    framebuffer: Framebuffer,
    notice: Option<Notice>,
}

struct Notice {
    text: String,
    since: Instant,
}

impl<'a> Viewer<'a> {
    pub fn open(
        shared: &'a SharedPlayback,
        host: Arc<dyn Host>,
        name: String,
        messages: Sender<Message>,
    ) -> Result<Self> {
        let playback = shared.lock();
        let title = wanted_title(&playback, &name);
        let size = wanted_size(&playback);
        drop(playback);
        let window = Window::open(title, size, messages)?;
        let framebuffer = Framebuffer::new(Painter::new(host));
        Ok(Self { shared, name, window, controls: Controls::default(), framebuffer, notice: None })
    }

    pub fn run(mut self, messages: &Receiver<Message>) -> Result<()> {
        while self.window.is_open() {
            // The messages are taken before the poll, so that the keys that they announce are in it.
            let received = self.wait_for_messages(messages);
            let mut inputs = self.window.poll();
            let mut is_exposed = false;
            for message in received {
                match message {
                    Message::Wake => {}
                    Message::Exposed => is_exposed = true,
                    Message::Input(input) => inputs.push(input),
                    Message::Close => return Ok(()),
                }
            }
            let mut playback = self.shared.lock();
            for input in inputs {
                self.controls.handle(input, self.window.size(), &mut playback);
            }
            self.controls.repeat_step(&mut playback);
            playback.abandon_stuck_runners();
            drop(playback);
            if std::mem::take(&mut self.controls.wants_screenshot) {
                self.save_screenshot();
            }
            self.show(is_exposed)?;
        }
        Ok(())
    }

    /// Returns none if it is time to poll, or to repeat a key, before one comes.
    fn wait_for_messages(&self, messages: &Receiver<Message>) -> Vec<Message> {
        let mut longest = self.window.longest_sleep();
        if let Some(repeat) = self.controls.next_repeat() {
            longest = longest.min(repeat.saturating_duration_since(Instant::now()));
        }
        let first = messages.recv_timeout(longest).ok();
        first.into_iter().chain(messages.try_iter()).collect()
    }

    fn show(&mut self, is_exposed: bool) -> Result<()> {
        self.notice.take_if(|notice| notice.since.elapsed() > NOTICE_DURATION);
        let mut playback = self.shared.lock();
        playback.shows_timeline = self.controls.shows_timeline(&playback);
        let title = wanted_title(&playback, &self.name);
        let size = wanted_size(&playback);
        // The timeline has to be usable, whatever the scene does with the pointer.
        let cursor = if playback.shows_timeline { CursorShape::Arrow } else { playback.latest.cursor };
        let panels = self.panels(&playback);
        let outlines = match (self.controls.shows_regions, playback.is_paused()) {
            (false, _) => Outlines::Hidden,
            (true, false) => Outlines::Fading,
            (true, true) => Outlines::Lasting,
        };
        drop(playback);

        self.window.set_title(title);
        self.window.request_size(size)?;
        self.window.set_cursor(cursor);
        let size = self.window.size();
        self.framebuffer.update_panels(size, panels);
        let has_changed = self.framebuffer.compose(&mut self.shared.lock().latest, outlines);
        if has_changed || is_exposed || self.window.wants_refresh() {
            self.window.present(&self.framebuffer.surface.pixels, size)?;
        }
        Ok(())
    }

    fn panels(&self, playback: &Playback) -> Vec<PanelContent> {
        let mut panels = Vec::new();
        if playback.shows_timeline {
            panels.push(PanelContent::Help);
            panels.push(PanelContent::Position(Position {
                frame: playback.position(),
                last_frame: playback.last_frame(),
                timeline_end: playback.timeline_end(),
                fps: playback.fps(),
                frame_ms: playback.frame_time.as_secs_f64() * 1e3,
                paused: playback.is_paused(),
            }));
        }
        if let Some(message) = playback.errors.shown() {
            panels.push(PanelContent::Error(message.to_owned()));
        }
        if let Some(notice) = &self.notice {
            panels.push(PanelContent::Notice(notice.text.clone()));
        }
        panels
    }

    fn save_screenshot(&mut self) {
        let playback = self.shared.lock();
        let surface = playback.latest.surface.clone();
        let frame = playback.latest.number;
        drop(playback);
        let text = match screenshot::save(&surface, &self.name, frame) {
            Ok(file) => format!("saved {file}"),
            Err(error) => format!("cannot save the frame: {error:#}"),
        };
        say(&text);
        self.notice = Some(Notice { text, since: Instant::now() });
    }
}

/// The stage's title, or else the scene's name.
fn wanted_title(playback: &Playback, name: &str) -> String {
    let title = playback.stage.as_ref().and_then(|stage| stage.title.as_deref()).unwrap_or(name);
    title.chars().take(MOST_TITLE_CHARACTERS).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

/// The frame's size times the stage's `window_scale`, as far as that fits [`LARGEST_SIZE`].
fn wanted_size(playback: &Playback) -> (u32, u32) {
    let frame = &playback.latest.surface;
    let Some(stage) = &playback.stage else { return DEFAULT_SIZE };
    if frame.pixels.is_empty() {
        return DEFAULT_SIZE;
    }
    let scale = stage.window_scale.min(fitting_scale(frame, LARGEST_SIZE));
    scaled_size(frame, scale)
}
