//! What minifb lacks on X11: waiting for events, clicks shorter than a poll, exposure, and resizing.
//!
//! A second connection listens to minifb's window, on a thread that sleeps until something happens.

use std::ffi::c_ulong;
use std::sync::mpsc::Sender;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use x11_dl::xlib::{self, Display, XEvent, Xlib};

use crate::live::host::{Input, Signal};

pub struct Listener(Xlib);

fn handles(window: &minifb::Window) -> Option<(*mut Display, c_ulong)> {
    match (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw()) {
        (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) => {
            Some((display.display?.as_ptr().cast(), window.window))
        }
        _ => None,
    }
}

/// A connection that only the thread that holds it uses.
struct Connection(*mut Display);

// SAFETY: Xlib ties a connection to no thread; it only must not be used by two at once, and this is not `Sync`.
unsafe impl Send for Connection {}

impl Listener {
    /// `None` where the window is not X11's.
    pub fn attach(window: &minifb::Window, signals: Sender<Signal>) -> Option<Self> {
        let (theirs, id) = handles(window)?;
        let (library, listening) = (Xlib::open().ok()?, Xlib::open().ok()?);
        let both = xlib::StructureNotifyMask | xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask;
        let only_ours = xlib::ButtonPressMask | xlib::ButtonReleaseMask | xlib::PointerMotionMask | xlib::ExposureMask;
        // SAFETY: `theirs` and `id` live as long as `window`, which stays on this thread. `ours` is checked for null.
        let ours = unsafe {
            let ours = (library.XOpenDisplay)(std::ptr::null());
            if ours.is_null() {
                return None;
            }
            // Only one connection may ask for a window's buttons, so minifb's gives them up first.
            for (connection, events) in [(theirs, both), (ours, both | only_ours)] {
                (library.XSelectInput)(connection, id, events);
                (library.XSync)(connection, xlib::False);
            }
            Connection(ours)
        };
        std::thread::spawn(move || while signals.send(ours.next_signal(&listening)).is_ok() {});
        Some(Self(library))
    }

    pub fn resize(&self, window: &minifb::Window, (width, height): (u32, u32)) {
        if let Some((display, id)) = handles(window) {
            // SAFETY: both handles live as long as `window`, which stays on this thread.
            unsafe {
                (self.0.XResizeWindow)(display, id, width, height);
                (self.0.XSync)(display, xlib::False);
            }
        }
    }
}

impl Connection {
    fn next_signal(&self, library: &Xlib) -> Signal {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: the connection is never closed, and `event` has room for any event.
        unsafe { (library.XNextEvent)(self.0, &raw mut event) };
        let input = match event.get_type() {
            xlib::Expose => return Signal::Exposed,
            xlib::MotionNotify => {
                let motion = xlib::XMotionEvent::from(event);
                Input::Pointer { at: (motion.x.into(), motion.y.into()) }
            }
            kind @ (xlib::ButtonPress | xlib::ButtonRelease) => {
                let click = xlib::XButtonEvent::from(event);
                let (at, down) = ((click.x.into(), click.y.into()), kind == xlib::ButtonPress);
                match click.button {
                    number @ 1..=3 => Input::Button { at, button: [1, 3, 2][number as usize - 1], down },
                    number @ 4..=7 if down => {
                        let (dx, dy) = [(0.0, 1.0), (0.0, -1.0), (-1.0, 0.0), (1.0, 0.0)][number as usize - 4];
                        Input::Wheel { dx, dy }
                    }
                    _ => return Signal::Wake,
                }
            }
            // minifb gets the same event.
            _ => return Signal::Wake,
        };
        Signal::Input(input)
    }
}
