//! WAV: the sound alone, as 16-bit stereo.

use std::io::BufWriter;
use std::sync::Arc;

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::audio::{Cue, SAMPLE_RATE};
use crate::export::Request;
use crate::export::format::{Audio, Encoder, Format, Naming, Pictures};
use crate::files::Draft;
use crate::pixels::Surface;

pub static FORMAT: Format =
    Format { naming: Naming::Extension("wav"), pictures: Pictures::None, audio: Audio::BuiltIn, create: Wav::create };

/// The format counts its bytes in 32 bits.
const MOST_HOURS: i64 = 6;

struct Wav {
    request: Request,
    draft: Draft,
}

impl Wav {
    fn create(request: &Request) -> Result<Box<dyn Encoder>> {
        let seconds = request.frame_count() as f64 / request.fps;
        ensure!(
            seconds <= (MOST_HOURS * 3600) as f64,
            "a WAV file holds at most {MOST_HOURS} hours; export it in parts"
        );
        Ok(Box::new(Self { request: request.clone(), draft: Draft::of(&request.output)? }))
    }
}

impl Encoder for Wav {
    fn frame(&mut self, _: Arc<Surface>) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, cues: &[Cue]) -> Result<()> {
        let spec =
            WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let mut file = WavWriter::new(BufWriter::new(self.draft.open()?), spec)?;
        self.request.soundtrack(cues, |block| {
            let mut writer = file.get_i16_writer(block.len() as u32 * 2);
            // The decoder's scale, so that a 16-bit source comes out as it went in.
            block.as_flattened().iter().for_each(|sample| writer.write_sample((sample * 32768.0).round() as i16));
            Ok(writer.flush()?)
        })?;
        file.finalize()?;
        self.draft.persist()
    }
}
