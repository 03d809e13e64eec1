use std::sync::{Arc, Mutex, PoisonError};

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::Cue;
use super::playhead::{Playhead, Report};

/// In order of preference. The library's own list ends with a mute stand-in, which would hide that there is no device.
const BACKENDS: [Backend; 8] = [
    Backend::Wasapi,
    Backend::CoreAudio,
    Backend::PulseAudio,
    Backend::Alsa,
    Backend::Jack,
    Backend::Sndio,
    Backend::Audio4,
    Backend::Oss,
];

/// Plays cues in step with the stage.
#[derive(Default)]
pub struct Speaker {
    /// `None` until something is to be heard; then the device, if there is one.
    device: Option<Option<Device<f32>>>,
    report: Arc<Mutex<Option<Report>>>,
}

impl Speaker {
    /// Call it once a frame, and when the stage pauses. Returns a notice, once, if there is no audio device.
    pub fn follow(&mut self, cues: &[Cue], time: f64, playing: bool) -> Option<String> {
        /// The device plays a little behind the stage.
        const RECENT_SECONDS: f64 = 0.5;
        let is_current = |cue: &&Cue| cue.end().is_none_or(|end| end > time - RECENT_SECONDS);
        let cues: Arc<[Cue]> = cues.iter().filter(is_current).cloned().collect();
        let wanted = self.device.is_none() && playing && !cues.is_empty();
        *self.report.lock().unwrap_or_else(PoisonError::into_inner) = Some(Report { cues, time, playing });
        if !wanted {
            return None;
        }
        let device = without_stderr(|| BACKENDS.into_iter().find_map(|backend| self.open(backend).ok()));
        self.device.insert(device).is_none().then(|| "no audio device was found: playing without sound".to_owned())
    }

    fn open(&self, backend: Backend) -> MaResult<Device<f32>> {
        let context = ContextBuilder::new().preferred_backends([backend]).build()?;
        let (report, mut playhead) = (self.report.clone(), Playhead::default());
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Sr48000)
            .period_size_millis(10)
            .with_callback(move |_, out| {
                // The device's thread must not wait: a report that is being written is taken next time.
                let report = report.try_lock().ok().and_then(|mut report| report.take());
                playhead.fill(report, out.as_chunks_mut().0);
            })?;
        device.device_start()?;
        Ok(device)
    }
}

/// ALSA and JACK print dozens of lines for each device that is absent.
fn without_stderr<T>(work: impl FnOnce() -> T) -> T {
    // Our other threads wait to print, so that nothing of theirs is lost.
    let _ours = std::io::stderr().lock();
    #[cfg(unix)]
    let _muted = stdio_override::StderrOverride::from_file("/dev/null");
    work()
}
