use super::Time;

/// How something that takes a while repeats.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The length of one pass.
    pub seconds: f64,
    /// `None` for no end.
    pub passes: Option<u64>,
    /// Whether every other pass runs backwards.
    pub yoyo: bool,
}

impl Timing {
    /// Far more than the error in a difference of two instants, and far less than a frame.
    pub const SLACK: f64 = 1e-9;

    pub fn length(&self) -> Option<Time> {
        self.passes.map(|passes| Time::from_seconds(self.seconds).times(passes))
    }

    /// How far along its pass it is, from 0 to 1, `elapsed` seconds after it started.
    #[inline]
    pub fn progress(&self, elapsed: f64) -> f64 {
        let pass = ((elapsed + Self::SLACK) / self.seconds) as u64;
        let (pass, along) = match self.passes {
            Some(passes) if pass >= passes && elapsed >= 0.0 => (passes - 1, 1.0),
            _ => (pass, (elapsed / self.seconds - pass as f64).max(0.0)),
        };
        if self.yoyo && pass % 2 == 1 { 1.0 - along } else { along }
    }
}
