//! MP4: H.264 and AAC, through an installed ffmpeg.

use crate::export::format::{Audio, Format, Naming, Pictures};
use crate::export::video::{Codec, Recipe, Video};

pub static FORMAT: Format = Format {
    naming: Naming::Extension("mp4"),
    pictures: Pictures::Many,
    audio: Audio::External(|| RECIPE.audio.require()),
    create: |request| Video::create(request, &RECIPE),
};

static RECIPE: Recipe = Recipe {
    has_alpha: false,
    video: Codec { encoder: "libx264", options: "-preset veryfast -crf 16" },
    audio: Codec { encoder: "aac", options: "-b:a 192k" },
    container: "-movflags +faststart -f mp4",
};
