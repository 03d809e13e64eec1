//! A second connection listens to minifb's window, on a thread that sleeps until something happens.

use std::ffi::c_ulong;
use std::sync::mpsc::Sender;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use x11_dl::xlib::{self, Display, XEvent, Xlib};

use crate::live::message::{Message, WindowInput};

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
    pub fn attach(window: &minifb::Window, messages: Sender<Message>) -> Option<Self> {
        let (minifb_connection, id) = handles(window)?;
        let library = Xlib::open().ok()?;
        let listener_library = Xlib::open().ok()?;
        let both = xlib::StructureNotifyMask | xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask;
        let only_ours = xlib::ButtonPressMask | xlib::ButtonReleaseMask | xlib::PointerMotionMask | xlib::ExposureMask;
        // SAFETY: minifb's connection and `id` live as long as `window`, which stays on this thread. `ours` is checked for null.
        let ours = unsafe {
            let ours = (library.XOpenDisplay)(std::ptr::null());
            if ours.is_null() {
                return None;
            }
            // Only one connection may ask for a window's buttons, so minifb's gives them up first.
            for (connection, events) in [(minifb_connection, both), (ours, both | only_ours)] {
                (library.XSelectInput)(connection, id, events);
                (library.XSync)(connection, xlib::False);
            }
            Connection(ours)
        };
        std::thread::spawn(move || while messages.send(ours.next_message(&listener_library)).is_ok() {});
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
    fn next_message(&self, library: &Xlib) -> Message {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: the connection is never closed, and `event` has room for any event.
        unsafe { (library.XNextEvent)(self.0, &raw mut event) };
        let input = match event.get_type() {
            xlib::Expose => return Message::Exposed,
            xlib::MotionNotify => {
                let motion = xlib::XMotionEvent::from(event);
                WindowInput::Pointer { at: (motion.x.into(), motion.y.into()) }
            }
            kind @ (xlib::ButtonPress | xlib::ButtonRelease) => {
                let click = xlib::XButtonEvent::from(event);
                let at = (click.x.into(), click.y.into());
                let down = kind == xlib::ButtonPress;
                match click.button {
                    1 => WindowInput::Button { at, button: 1, down },
                    // X11 counts the middle button before the right one.
                    2 => WindowInput::Button { at, button: 3, down },
                    3 => WindowInput::Button { at, button: 2, down },
                    4 if down => WindowInput::Wheel { dx: 0.0, dy: 1.0 },
                    5 if down => WindowInput::Wheel { dx: 0.0, dy: -1.0 },
                    6 if down => WindowInput::Wheel { dx: -1.0, dy: 0.0 },
                    7 if down => WindowInput::Wheel { dx: 1.0, dy: 0.0 },
                    _ => return Message::Wake,
                }
            }
            // minifb gets the same event.
            _ => return Message::Wake,
        };
        Message::Input(input)
    }
}
