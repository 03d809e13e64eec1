use std::path::Path;

use anyhow::{Result, bail};

use super::sequence::Pattern;
use crate::diagnostic::nearest;

const EXTENSIONS: [(&str, Format); 6] = [
    ("png", Format::Png),
    ("gif", Format::Gif),
    ("apng", Format::Apng),
    ("mp4", Format::Mp4),
    ("webm", Format::Webm),
    ("wav", Format::Wav),
];

/// What an output's name asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    PngSequence,
    Png,
    Gif,
    Apng,
    Mp4,
    Webm,
    Wav,
    /// Straight RGBA bytes on stdout.
    Raw,
}

impl Format {
    pub fn of(output: &Path) -> Result<Self> {
        if output.as_os_str() == "-" {
            return Ok(Self::Raw);
        }
        let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_folder = output.to_string_lossy().ends_with(std::path::is_separator);
        match EXTENSIONS.iter().find(|(known, _)| *known == extension && !is_folder) {
            Some((_, Self::Png)) if Pattern::of(output)?.is_some() => Ok(Self::PngSequence),
            Some((_, format)) => Ok(*format),
            None => {
                let near = nearest(&extension, EXTENSIONS.map(|(known, _)| known));
                let near = near.filter(|_| !extension.is_empty() && !is_folder);
                bail!(
                    "cannot tell a format from the name '{}': use .png, %04d.png, .gif, .apng, .mp4, .webm, .wav, \
                     or - for raw RGBA{}",
                    output.display(),
                    near.map(|near| format!("; did you mean '.{near}'?")).unwrap_or_default()
                )
            }
        }
    }

    pub fn is_single_frame(self) -> bool {
        self == Self::Png
    }

    pub fn needs_pixels(self) -> bool {
        self != Self::Wav
    }

    pub fn has_sound(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm | Self::Wav)
    }

    pub fn is_stdout(self) -> bool {
        self == Self::Raw
    }
}
