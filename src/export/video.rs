//! MP4 and WebM through an installed ffmpeg. The pictures are encoded as they come. The sound is known only at the
//! end, so a second run copies them and adds it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cleanup::{Draft, Program};
use super::job::{Encoder, Job};
use super::{Format, yuv};
use crate::audio::{Cue, SAMPLE_RATE};
use crate::diagnostic::say;
use crate::pixels::Surface;

/// ffmpeg's options for one format.
struct Recipe {
    alpha: bool,
    video: &'static str,
    audio: &'static str,
    container: &'static str,
}

const MP4: Recipe = Recipe {
    alpha: false,
    video: "-c:v libx264 -preset veryfast -crf 16",
    audio: "-c:a aac -b:a 192k",
    container: "-movflags +faststart -f mp4",
};
const WEBM: Recipe = Recipe {
    alpha: true,
    video: "-c:v libvpx-vp9 -crf 18 -b:v 0 -deadline good -cpu-used 5 -row-mt 1 -auto-alt-ref 0",
    audio: "-c:a libopus -b:a 160k",
    container: "-f webm",
};
/// Given for the input too, so that ffmpeg sees nothing to convert.
const BT709: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";

pub struct Video {
    // Before the draft, so that it is stopped before its file is removed.
    ffmpeg: Ffmpeg,
    draft: Draft,
    job: Job,
    recipe: &'static Recipe,
}

impl Video {
    pub fn create(job: &Job, format: Format) -> Result<Self> {
        let recipe = if format == Format::Mp4 { &MP4 } else { &WEBM };
        let (frames, seconds) = job.rate(1_000_000).with_context(|| format!("a video cannot hold {} fps", job.fps))?;
        let (width, height) = (job.width.next_multiple_of(2), job.height.next_multiple_of(2));
        let pixels = if recipe.alpha { "yuva420p" } else { "yuv420p" };
        let draft = Draft::of(&job.output)?;
        let mut command = Ffmpeg::command();
        command.args(words(&format!(
            "-f rawvideo -pixel_format {pixels} -video_size {width}x{height} -framerate {frames}/{seconds} {BT709} \
             -i pipe:0 {} -pix_fmt {pixels} {BT709} -chroma_sample_location center {}",
            recipe.video, recipe.container
        )));
        let ffmpeg = Ffmpeg::start(command.arg(url(&draft)))?;
        if (width, height) != (job.width, job.height) {
            say(&format!("video needs an even size, so {}x{} is padded to {width}x{height}", job.width, job.height));
        }
        Ok(Self { ffmpeg, draft, job: job.clone(), recipe })
    }

    fn with_sound(&self, cues: &[Cue]) -> Result<Draft> {
        let draft = Draft::of(&self.job.output)?;
        let samples = if cfg!(target_endian = "little") { "f32le" } else { "f32be" };
        let mut command = Ffmpeg::command();
        command.arg("-i").arg(url(&self.draft)).args(words(&format!(
            "-f {samples} -ar {SAMPLE_RATE} -ac 2 -i pipe:0 -map 0:v -map 1:a -c:v copy {} {}",
            self.recipe.audio, self.recipe.container
        )));
        let mut ffmpeg = Ffmpeg::start(command.arg(url(&draft)))?;
        self.job.soundtrack(cues, |block| ffmpeg.write(bytemuck::cast_slice(block)))?;
        ffmpeg.finish()?;
        Ok(draft)
    }
}

impl Encoder for Video {
    fn frame(&mut self, frame: Arc<Surface>) -> Result<()> {
        self.ffmpeg.write(&yuv::planes(&frame, self.recipe.alpha))
    }

    fn finish(mut self: Box<Self>, cues: &[Cue]) -> Result<()> {
        self.ffmpeg.finish()?;
        let draft = if cues.is_empty() { self.draft } else { self.with_sound(cues)? };
        ensure!(draft.path().metadata()?.len() > 0, "ffmpeg wrote nothing");
        draft.persist()
    }
}

fn words(options: &str) -> impl Iterator<Item = &str> {
    options.split_whitespace()
}

/// A name that ffmpeg cannot take for an option or another protocol.
fn url(draft: &Draft) -> OsString {
    let mut url = OsString::from("file:");
    url.push(draft.path());
    url
}

struct Ffmpeg {
    program: Program,
    /// A file, which cannot fill up and block ffmpeg as a pipe can.
    messages: File,
}

impl Ffmpeg {
    fn command() -> Command {
        let mut command = Command::new("ffmpeg");
        command.args(words("-hide_banner -nostdin -loglevel error -y")).stdout(Stdio::null());
        command
    }

    fn start(command: &mut Command) -> Result<Self> {
        let messages = tempfile::tempfile().context("cannot make a temporary file")?;
        match Program::start(command.stderr(messages.try_clone()?)) {
            Ok(program) => Ok(Self { program, messages }),
            Err(fault) if fault.kind() == ErrorKind::NotFound => bail!(
                "video needs ffmpeg, which is not on the PATH; install it (apt install ffmpeg, brew install ffmpeg \
                 or winget install ffmpeg), or export .gif, .apng or %04d.png"
            ),
            Err(fault) => Err(fault).context("cannot run ffmpeg"),
        }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.program.input.as_mut().is_some_and(|input| input.write_all(bytes).is_ok()) {
            return Ok(());
        }
        self.finish()?;
        Err(self.failure("stopped early"))
    }

    fn finish(&mut self) -> Result<()> {
        let status = self.program.wait()?;
        if status.success() { Ok(()) } else { Err(self.failure(&format!("failed ({status})"))) }
    }

    fn failure(&mut self, what: &str) -> anyhow::Error {
        const MOST_BYTES: i64 = 4000;
        let mut tail = Vec::new();
        let rewound = self.messages.seek(SeekFrom::End(-MOST_BYTES)).map(drop).or_else(|_| self.messages.rewind());
        rewound.and_then(|()| self.messages.read_to_end(&mut tail)).ok();
        match String::from_utf8_lossy(&tail).trim() {
            "" => anyhow!("ffmpeg {what}"),
            message => anyhow!("ffmpeg {what}: {message}"),
        }
    }
}
