//! MP4 and WebM through an installed ffmpeg. The pictures are encoded as they come. The sound is known only at the
//! end, so a second run copies them and adds it.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::ffmpeg::{Ffmpeg, require_encoder};
use super::job::{Encoder, Job};
use super::{Format, yuv};
use crate::audio::{Cue, SAMPLE_RATE};
use crate::diagnostic::say;
use crate::files::Draft;
use crate::pixels::Surface;

/// ffmpeg's options for one format.
struct Recipe {
    alpha: bool,
    /// An encoder, and its options.
    video: (&'static str, &'static str),
    audio: (&'static str, &'static str),
    container: &'static str,
}

const MP4: Recipe = Recipe {
    alpha: false,
    video: ("libx264", "-preset veryfast -crf 16"),
    audio: ("aac", "-b:a 192k"),
    container: "-movflags +faststart -f mp4",
};
const WEBM: Recipe = Recipe {
    alpha: true,
    video: ("libvpx-vp9", "-crf 18 -b:v 0 -deadline good -cpu-used 5 -row-mt 1 -auto-alt-ref 0"),
    audio: ("libopus", "-b:a 160k"),
    container: "-f webm",
};
/// Given for the input too, so that ffmpeg sees nothing to convert.
const BT709: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";

/// Fails if a format's sound needs an encoder that ffmpeg lacks. A silent video can do without.
pub fn check_sound_encoder(format: Format) -> Result<()> {
    match format {
        Format::Mp4 => require_encoder(MP4.audio.0),
        Format::Webm => require_encoder(WEBM.audio.0),
        _ => Ok(()),
    }
}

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
        require_encoder(recipe.video.0)?;
        let draft = Draft::of(&job.output)?;
        let mut command = Ffmpeg::command();
        command.args(words(&format!(
            "-f rawvideo -pixel_format {pixels} -video_size {width}x{height} -framerate {frames}/{seconds} {BT709} \
             -i pipe:0 -c:v {} {} -pix_fmt {pixels} {BT709} -chroma_sample_location center {}",
            recipe.video.0, recipe.video.1, recipe.container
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
            "-f {samples} -ar {SAMPLE_RATE} -ac 2 -i pipe:0 -map 0:v -map 1:a -c:v copy -c:a {} {} {}",
            self.recipe.audio.0, self.recipe.audio.1, self.recipe.container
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
