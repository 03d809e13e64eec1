//! The window's loop.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::controls::Controls;
use super::deck::{Deck, Studio};
use super::host::{Host, Signal};
use super::overlay::{Content, Position};
use super::screen::{Outlines, Screen};
use crate::diagnostic::say;
use crate::files::write_whole;
use crate::pixels::{Image, Surface};

/// The size of a window whose scene has yet to load.
const DEFAULT_SIZE: (u32, u32) = (640, 360);
/// A window opens no larger than this, whatever the stage and its `window_scale`.
const LARGEST_SIZE: (f64, f64) = (3840.0, 2160.0);
const NOTICE_LIFE: Duration = Duration::from_secs(2);

pub struct Viewer<'a> {
    studio: &'a Studio,
    /// The scene's file name.
    name: String,
    host: Host,
    controls: Controls,
    screen: Screen,
    notice: Option<(String, Instant)>,
}

impl<'a> Viewer<'a> {
    pub fn open(studio: &'a Studio, name: String, signals: Sender<Signal>) -> Result<Self> {
        let (title, size) = appearance(&studio.lock(), &name);
        let host = Host::open(title, size, signals)?;
        Ok(Self { studio, name, host, controls: Controls::default(), screen: Screen::new(), notice: None })
    }

    pub fn run(mut self, signals: &Receiver<Signal>) -> Result<()> {
        while self.host.is_open() {
            let repeat = self.controls.next_repeat().map(|when| when.saturating_duration_since(Instant::now()));
            let first = signals.recv_timeout(repeat.unwrap_or(Duration::MAX).min(self.host.longest_sleep())).ok();
            // Taken before the poll, so that the keys that they announce are in it.
            let batch: Vec<Signal> = first.into_iter().chain(signals.try_iter()).collect();
            let (mut inputs, mut is_exposed) = (self.host.poll(), false);
            for signal in batch {
                match signal {
                    Signal::Wake => {}
                    Signal::Exposed => is_exposed = true,
                    Signal::Input(input) => inputs.push(input),
                    Signal::Close => return Ok(()),
                }
            }
            let mut deck = self.studio.lock();
            inputs.into_iter().for_each(|input| self.controls.handle(input, self.host.size(), &mut deck));
            self.controls.repeat(&mut deck);
            deck.abandon_stuck();
            drop(deck);
            if std::mem::take(&mut self.controls.wants_screenshot) {
                self.save_frame();
            }
            self.show(is_exposed)?;
        }
        Ok(())
    }

    fn show(&mut self, is_exposed: bool) -> Result<()> {
        self.notice.take_if(|(_, since)| since.elapsed() > NOTICE_LIFE);
        let mut deck = self.studio.lock();
        deck.shows_time = self.controls.shows_timeline(&deck);
        let ((title, size), contents) = (appearance(&deck, &self.name), self.panels(&deck));
        let outlines = match (self.controls.shows_regions, deck.is_paused()) {
            (false, _) => Outlines::Hidden,
            (true, false) => Outlines::Fading,
            (true, true) => Outlines::Lasting,
        };
        drop(deck);
        self.host.suit(title, size)?;
        let size = self.host.size();
        self.screen.prepare(size, contents);
        let has_changed = self.screen.compose(&mut self.studio.lock().picture, outlines);
        if has_changed || is_exposed || self.host.wants_refresh() {
            self.host.present(&self.screen.window.pixels, size)?;
        }
        Ok(())
    }

    fn panels(&self, deck: &Deck) -> Vec<Content> {
        let mut panels = Vec::new();
        if deck.shows_time {
            let position = Position {
                frame: deck.position(),
                last_frame: deck.last_frame(),
                span: deck.span(),
                fps: deck.fps(),
                frame_ms: deck.frame_time.as_secs_f64() * 1e3,
                paused: deck.is_paused(),
            };
            panels.extend([Content::Help, Content::Position(position)]);
        }
        panels.extend(deck.faults.shown().map(|message| Content::Error(message.to_owned())));
        panels.extend(self.notice.as_ref().map(|(message, _)| Content::Notice(message.clone())));
        panels
    }

    fn save_frame(&mut self) {
        let (surface, frame) = {
            let picture = &self.studio.lock().picture;
            (picture.surface.clone(), picture.frame)
        };
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
        let message = match save_png(&surface, &format!("{stem}-{frame:04}")) {
            Ok(file) => format!("saved {file}"),
            Err(fault) => format!("cannot save the frame: {fault:#}"),
        };
        say(&message);
        self.notice = Some((message, Instant::now()));
    }
}

/// The title and the size that the scene asks for.
fn appearance(deck: &Deck, name: &str) -> (String, (u32, u32)) {
    let title = deck.stage.as_ref().and_then(|stage| stage.title.as_deref()).unwrap_or(name);
    let title = title.chars().take(200).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    let frame = &deck.picture.surface;
    let Some(stage) = deck.stage.as_ref().filter(|_| !frame.pixels.is_empty()) else { return (title, DEFAULT_SIZE) };
    let (width, height) = (f64::from(frame.width), f64::from(frame.height));
    let room = (LARGEST_SIZE.0 / width).min(LARGEST_SIZE.1 / height);
    let scale = stage.window_scale.min(if room < 1.0 { room } else { room.floor() });
    (title, ((width * scale).round().max(1.0) as u32, (height * scale).round().max(1.0) as u32))
}

/// Saves into the current folder, under a name that is not taken, and returns that name.
fn save_png(surface: &Surface, stem: &str) -> Result<String> {
    anyhow::ensure!(!surface.pixels.is_empty(), "the scene has not drawn one");
    let names = (1..).map(|copy| if copy == 1 { format!("{stem}.png") } else { format!("{stem}-{copy}.png") });
    let name = names.into_iter().find(|name| Path::new(name).symlink_metadata().is_err()).context("no name is free")?;
    write_whole(name.as_ref(), &Image::from_surface(surface).encode("png")?)?;
    Ok(name)
}
