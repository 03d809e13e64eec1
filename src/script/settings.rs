use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

/// What the command line says about how a scene is run.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What `stage.args` holds.
    pub args: Vec<(String, String)>,
    /// The values that the user has typed, which may name files outside the project. A test cannot add to them.
    pub typed_values: Vec<String>,
    pub scale: f64,
    /// These two stand in for the scene's own.
    pub fps: Option<f64>,
    pub duration: Option<f64>,
    pub full_redraw: bool,
    /// For each call into Lua.
    pub timeout: Duration,
    /// In bytes.
    pub memory: usize,
    pub root: Option<PathBuf>,
    pub trust: bool,
    /// Whether something that has to be left out of the picture is only a warning.
    pub allow_missing: bool,
    pub output: Output,
}

/// Where `print` goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Stdout,
    Stderr,
}

static STDOUT_FAULT: OnceLock<String> = OnceLock::new();

impl Output {
    /// A failure is no reason to stop a scene, but it is kept for [`Self::verify`].
    pub fn write(self, bytes: &[u8]) {
        if self == Self::Stderr {
            std::io::stderr().write_all(bytes).ok();
        } else if let Err(fault) = std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush())
            && fault.kind() != ErrorKind::BrokenPipe
        {
            STDOUT_FAULT.get_or_init(|| fault.to_string());
        }
    }

    /// Fails if something that was written to stdout is lost, unless its reader had left.
    pub fn verify() -> anyhow::Result<()> {
        STDOUT_FAULT.get().map_or(Ok(()), |fault| Err(anyhow::anyhow!("cannot write to stdout: {fault}")))
    }
}

/// What a scene's `stage { ... }` says.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub width: u32,
    pub height: u32,
    pub fps: f64,
    pub title: Option<String>,
    pub window_scale: f64,
    pub restarts_on_reload: bool,
    /// Whether the duration is "auto".
    pub ends_by_itself: bool,
}

impl Stage {
    pub const FPS_RANGE: (f64, f64) = (0.01, 1000.0);

    /// The rate that a number stands for: NTSC's rates, such as 30000/1001, go by their rounded names.
    pub fn exact_fps(fps: f64) -> f64 {
        const NTSC: [(f64, f64); 6] =
            [(23.976, 24.0), (23.98, 24.0), (29.97, 30.0), (47.952, 48.0), (59.94, 60.0), (119.88, 120.0)];
        NTSC.iter().find(|(name, _)| *name == fps).map_or(fps, |(_, nominal)| nominal * 1000.0 / 1001.0)
    }
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            width: 640,
            height: 360,
            fps: 60.0,
            title: None,
            window_scale: 1.0,
            restarts_on_reload: false,
            ends_by_itself: false,
        }
    }
}
