//! What other threads tell the window's thread.

#[cfg_attr(not(all(unix, not(target_vendor = "apple"))), expect(dead_code, reason = "only X11 sends its events"))]
pub enum Message {
    /// There may be something new to show, or input to poll for.
    Wake,
    /// A part of the window was uncovered.
    Exposed,
    Input(WindowInput),
    Close,
}

/// Positions are in the window's pixels.
#[derive(Clone, Copy)]
pub enum WindowInput {
    Key { key: &'static str, down: bool },
    Text(char),
    Button { at: (f64, f64), button: u8, down: bool },
    Pointer { at: (f64, f64) },
    Wheel { dx: f64, dy: f64 },
    FocusLost,
}
