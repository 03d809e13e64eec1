//! The system's window: pixels out, keys and the pointer in.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};

#[cfg(all(unix, not(target_vendor = "apple")))]
use super::kernels::x11::Listener;
use super::keys::name_of;

/// How long the window may sleep where it has to poll for input, and where input wakes it.
const POLL: Duration = Duration::from_millis(12);
const DOZE: Duration = Duration::from_millis(200);
/// Where nothing says that the window was uncovered, a still picture is shown again this often.
const REFRESH: Duration = Duration::from_millis(500);
/// What minifb reports for one notch of the wheel away from the user, on systems other than X11.
const NOTCH: f64 = if cfg!(windows) {
    12.0
} else if cfg!(target_vendor = "apple") {
    1.0
} else {
    -15.0
};

/// What wakes the window's thread.
#[cfg_attr(not(all(unix, not(target_vendor = "apple"))), expect(dead_code, reason = "only X11 sends its events"))]
pub enum Signal {
    Wake,
    Exposed,
    Input(Input),
    Close,
}

/// Positions are in the window's pixels.
#[derive(Clone, Copy)]
pub enum Input {
    Key { key: &'static str, down: bool },
    Button { at: (f64, f64), button: u8, down: bool },
    Pointer { at: (f64, f64) },
    Wheel { dx: f64, dy: f64 },
    FocusLost,
}

/// Hears of every key, however briefly it is down.
struct Keys(Sender<Input>);

impl InputCallback for Keys {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        name_of(key).and_then(|key| self.0.send(Input::Key { key, down }).ok());
    }
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
enum Listener {}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
impl Listener {
    fn attach(_: &Window, _: Sender<Signal>) -> Option<Self> {
        None
    }

    fn resize(&self, _: &Window, _: (u32, u32)) {}
}

pub struct Host {
    window: Window,
    listener: Option<Listener>,
    signals: Sender<Signal>,
    inputs: (Sender<Input>, Receiver<Input>),
    title: String,
    /// The size that was last asked for; the user may have chosen another since.
    asked_size: (u32, u32),
    presented: Instant,
    pointer: Option<(f64, f64)>,
    buttons: [bool; 3],
    has_focus: bool,
}

impl Host {
    pub fn open(title: String, size: (u32, u32), signals: Sender<Signal>) -> Result<Self> {
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = Window::new(&title, size.0 as usize, size.1 as usize, options).map_err(|fault| {
            let cause = if let minifb::Error::WindowCreate(cause) = &fault { cause.clone() } else { fault.to_string() };
            anyhow!(
                "there is no display to open a window on ({cause}); \
                `moonreel render SCENE -o FILE` draws a scene without one"
            )
        })?;
        window.set_target_fps(0);
        let inputs = mpsc::channel();
        window.set_input_callback(Box::new(Keys(inputs.0.clone())));
        Ok(Self {
            listener: Listener::attach(&window, signals.clone()),
            window,
            signals,
            inputs,
            title,
            asked_size: size,
            presented: Instant::now(),
            pointer: None,
            buttons: [false; 3],
            has_focus: false,
        })
    }

    /// Follows a change of the scene's title or size.
    pub fn suit(&mut self, title: String, size: (u32, u32)) -> Result<()> {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        if std::mem::replace(&mut self.asked_size, size) != size {
            if let Some(listener) = &self.listener {
                listener.resize(&self.window, size);
            } else {
                // minifb cannot resize a window.
                let (x, y) = self.window.get_position();
                *self = Self::open(self.title.clone(), size, self.signals.clone())?;
                self.window.set_position(x, y);
                self.inputs.0.send(Input::FocusLost).ok();
            }
            self.update();
        }
        Ok(())
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn size(&self) -> (u32, u32) {
        let (width, height) = self.window.get_size();
        (width.max(1) as u32, height.max(1) as u32)
    }

    pub fn longest_sleep(&self) -> Duration {
        if self.listener.is_some() { DOZE } else { POLL }
    }

    pub fn wants_refresh(&self) -> bool {
        self.listener.is_none() && self.presented.elapsed() >= REFRESH
    }

    /// The input since the last call, apart from what arrives as signals.
    pub fn poll(&mut self) -> Vec<Input> {
        self.update();
        self.inputs.1.try_iter().collect()
    }

    pub fn present(&mut self, pixels: &[u32], (width, height): (u32, u32)) -> Result<()> {
        self.window.update_with_buffer(pixels, width as usize, height as usize).context("cannot show the frame")?;
        self.presented = Instant::now();
        self.gather();
        Ok(())
    }

    fn update(&mut self) {
        self.window.update();
        self.gather();
    }

    /// Turns what minifb's state says after an update into input.
    fn gather(&mut self) {
        let send = |input| self.inputs.0.send(input).unwrap_or_default();
        if std::mem::replace(&mut self.has_focus, self.window.is_active()) && !self.has_focus {
            send(Input::FocusLost);
        }
        if self.listener.is_some() {
            return;
        }
        let mode = if self.buttons.contains(&true) { MouseMode::Pass } else { MouseMode::Discard };
        if let Some(at) = self.window.get_mouse_pos(mode).map(|(x, y)| (x.into(), y.into()))
            && self.pointer.replace(at) != Some(at)
        {
            send(Input::Pointer { at });
        }
        for (index, button) in [MouseButton::Left, MouseButton::Right, MouseButton::Middle].into_iter().enumerate() {
            let down = self.window.get_mouse_down(button);
            if std::mem::replace(&mut self.buttons[index], down) != down {
                send(Input::Button { at: self.pointer.unwrap_or_default(), button: index as u8 + 1, down });
            }
        }
        if let Some((dx, dy)) = self.window.get_scroll_wheel() {
            send(Input::Wheel { dx: f64::from(dx) / NOTCH.abs(), dy: f64::from(dy) / NOTCH });
        }
    }
}
