use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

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

/// A file name with `%d` or `%04d` where the frame's number goes. In such a name, `%%` is a percent sign.
pub struct Pattern {
    path: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    pub fn of(output: &Path) -> Result<Option<Self>> {
        const MOST_DIGITS: usize = 20;
        let mut rest = output.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let (mut text, mut found) = (String::new(), None);
        while let Some((literal, tail)) = rest.split_once('%') {
            text += literal;
            let past_width = tail.trim_start_matches(|letter: char| letter.is_ascii_digit());
            if let Some(after) = past_width.strip_prefix('d') {
                let digits = format!("0{}", &tail[..tail.len() - past_width.len()]).parse().unwrap_or(usize::MAX);
                ensure!(found.is_none(), "'{}' has two places for the frame's number; keep one", output.display());
                ensure!(digits <= MOST_DIGITS, "'{}' asks for more than {MOST_DIGITS} digits", output.display());
                (found, rest) = (Some((std::mem::take(&mut text), digits)), after);
            } else {
                text.push('%');
                rest = tail.strip_prefix('%').unwrap_or(tail);
            }
        }
        Ok(found.map(|(before, digits)| Self { path: output.to_owned(), before, digits, after: text + rest }))
    }

    pub fn path(&self, frame: u64) -> PathBuf {
        self.path.with_file_name(format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits))
    }
}
