//! WebM: VP9 with transparency, and Opus, through an installed ffmpeg.

use crate::export::format::{Audio, Format, Naming, Pictures};
use crate::export::video::{Codec, Recipe, Video};

pub static FORMAT: Format = Format {
    naming: Naming::Extension("webm"),
    pictures: Pictures::Many,
    audio: Audio::External(|| RECIPE.audio.require()),
    create: |request| Video::create(request, &RECIPE),
};

static RECIPE: Recipe = Recipe {
    has_alpha: true,
    video: Codec {
        encoder: "libvpx-vp9",
        options: "-crf 18 -b:v 0 -deadline good -cpu-used 5 -row-mt 1 -auto-alt-ref 0",
    },
    audio: Codec { encoder: "libopus", options: "-b:a 160k" },
    container: "-f webm",
};
