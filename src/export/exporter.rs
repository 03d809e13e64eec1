use std::io::{ErrorKind, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::job::Encoder;
use super::{Format, Job, apng::Apng, gif::Gif, raw::Raw, stills::Stills, video::Video, wav::Wav};
use crate::audio::Cue;
use crate::pixels::{Surface, check_size};

/// How many frames rendering may be ahead of the encoder.
const QUEUED_FRAMES: usize = 2;

enum Message {
    Frame(Arc<Surface>),
    Finish(Vec<Cue>),
}

/// Encodes frames on other threads while the next ones are rendered. Dropping it abandons the export.
pub struct Exporter {
    job: Job,
    format: Format,
    pushed: u64,
    worker: Option<(SyncSender<Message>, JoinHandle<Result<()>>)>,
    closed: bool,
    progress: ProgressBar,
}

impl Exporter {
    /// Fails for whatever can be known before rendering. The `stale` frames of a sequence are removed at the end.
    pub fn create(job: Job, stale: Vec<PathBuf>) -> Result<Self> {
        let format = Format::of(&job.output)?;
        let mut encoder = open(&job, format, stale).with_context(|| failure(&job))?;
        let (sender, messages) = sync_channel(QUEUED_FRAMES);
        let worker = std::thread::Builder::new().name("export".into()).spawn(move || {
            for message in messages {
                match message {
                    Message::Frame(frame) => encoder.frame(frame)?,
                    Message::Finish(cues) => return encoder.finish(&cues),
                }
            }
            Ok(())
        })?;
        let progress = progress_bar(if format.needs_pixels() { job.frame_count() } else { 0 });
        Ok(Self { job, format, pushed: 0, worker: Some((sender, worker)), closed: false, progress })
    }

    /// Takes the next frame.
    pub fn push(&mut self, frame: &Surface) -> Result<()> {
        let Job { width, height, .. } = self.job;
        let size = (frame.width, frame.height);
        ensure!(size == (width, height), "a frame is {}x{}, but the export is {width}x{height}", size.0, size.1);
        ensure!(self.pushed < self.job.frame_count(), "the export already has its {} frames", self.pushed);
        self.pushed += 1;
        self.progress.inc(1);
        if self.send(Message::Frame(Arc::new(frame.clone()))) { Ok(()) } else { self.join() }
    }

    /// Whether the reader of stdout has gone. That is no failure: stop rendering, and call `finish`.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Adds the sound and puts the file in its place.
    pub fn finish(mut self, cues: &[Cue]) -> Result<()> {
        let (pushed, count) = (self.pushed, self.job.frame_count());
        let is_whole = pushed == count || self.closed || !self.format.needs_pixels();
        ensure!(is_whole, "the export ended after {pushed} of its {count} frames");
        self.progress.set_message("finishing");
        self.send(Message::Finish(cues.to_vec()));
        self.join()
    }

    fn send(&self, message: Message) -> bool {
        self.worker.as_ref().is_some_and(|(sender, _)| sender.send(message).is_ok())
    }

    fn join(&mut self) -> Result<()> {
        let Some((sender, worker)) = self.worker.take() else {
            ensure!(self.closed, failure(&self.job));
            return Ok(());
        };
        drop(sender);
        let outcome = worker.join().unwrap_or_else(|_| Err(anyhow!("the encoder crashed")));
        let cause = outcome.as_ref().err().and_then(|fault| fault.downcast_ref::<std::io::Error>());
        self.closed = self.format.is_stdout() && cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe);
        if self.closed { Ok(()) } else { outcome.with_context(|| failure(&self.job)) }
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        // The process may end next, so wait until the encoder has removed its drafts.
        self.join().ok();
    }
}

fn open(job: &Job, format: Format, stale: Vec<PathBuf>) -> Result<Box<dyn Encoder>> {
    ensure!(job.fps.is_finite() && job.fps > 0.0, "the frame rate must be above 0, not {}", job.fps);
    ensure!(job.frame_count() > 0, "there are no frames to export");
    ensure!(
        !format.is_single_frame() || job.frame_count() == 1,
        "one .png holds one frame, not {}; use a pattern such as %04d.png, or .apng",
        job.frame_count()
    );
    check_size(job.width.into(), job.height.into())?;
    Ok(match format {
        Format::Png | Format::PngSequence => Box::new(Stills::create(job, stale)?),
        Format::Gif => Box::new(Gif::create(job)?),
        Format::Apng => Box::new(Apng::create(job)?),
        Format::Mp4 | Format::Webm => Box::new(Video::create(job, format)?),
        Format::Wav => Box::new(Wav::create(job)?),
        Format::Raw => Box::new(Raw::create()?),
    })
}

fn failure(job: &Job) -> String {
    format!("cannot export to {}", job.output.display())
}

fn progress_bar(frames: u64) -> ProgressBar {
    if frames < 2 || !std::io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left {msg}");
    ProgressBar::new(frames).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}
