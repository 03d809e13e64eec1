use std::fmt;
use std::io::{Cursor, ErrorKind};

use anyhow::{Context, Result, anyhow, bail, ensure};
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::SAMPLE_RATE;
use super::resample::{resample, resampled_length};

pub const SOUND_EXTENSIONS: &[&str] = &["wav", "ogg", "oga", "mp3", "flac"];

const RATES: std::ops::RangeInclusive<u32> = 1_000..=768_000;
const MOST_PADDING_PACKETS: usize = 16;
const JOINED: &str = "it is several streams joined end to end; encode it again as one";
const FORMATS: &str = "WAV, OGG Vorbis, MP3 or FLAC";

/// A decoded sound, in mono or stereo, at the rate of the mix.
pub struct Sound {
    channels: Vec<Vec<f32>>,
    seconds: f64,
}

impl Sound {
    /// Decodes a file by its content. `room` is the memory that the result may take, in bytes.
    pub fn decode(bytes: Vec<u8>, name: &str, room: usize) -> Result<Self> {
        // The decoders assert on some damaged headers.
        let decoded = std::panic::catch_unwind(|| read_channels(bytes, room));
        let decoded = decoded.unwrap_or_else(|_| Err(anyhow!("the file is damaged")));
        let (channels, rate) = decoded.with_context(|| format!("cannot decode {name}"))?;
        Ok(Self::from_channels(channels, rate))
    }

    /// From one or two channels of equal length.
    pub fn from_channels(channels: Vec<Vec<f32>>, rate: u32) -> Self {
        let seconds = channels[0].len() as f64 / f64::from(rate);
        Self { channels: channels.into_iter().map(|channel| resample(channel, rate)).collect(), seconds }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn byte_size(&self) -> usize {
        self.channels.iter().map(|channel| size_of_val(&channel[..])).sum()
    }

    pub(super) fn left_and_right(&self) -> (&[f32], &[f32]) {
        (&self.channels[0], &self.channels[self.channels.len() - 1])
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Sound({} s, {} channels)", self.seconds, self.channels.len())
    }
}

/// The file's samples as one or two channels, and their rate.
fn read_channels(bytes: Vec<u8>, room: usize) -> Result<(Vec<Vec<f32>>, u32)> {
    ensure!(!bytes.is_empty(), "the file is empty");
    // A program that writes a WAV file to a pipe cannot go back to fill in the length.
    let streamed = bytes.starts_with(b"RIFF") && bytes.get(7).is_some_and(|&size| size >= 0x7f);
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probed =
        symphonia::default::get_probe().probe(&Default::default(), source, Default::default(), Default::default());
    let mut format = probed.map_err(explain)?;
    let track = format.default_track(TrackType::Audio).context("it has no sound track")?;
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).context("it has no sound track")?;
    ensure!(codec.codec != CODEC_ID_OPUS, "Opus is not supported; convert it to {FORMATS}");
    let options = AudioDecoderOptions::default().gapless(true);
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &options).map_err(explain)?;
    // Without an encoder's tag, an MP3 file's length is an estimate.
    let is_estimate = streamed || codec.codec == CODEC_ID_MP3 && track.delay.is_none();
    let promised = track.num_frames.filter(|_| !is_estimate);
    let track = track.id;

    let (mut channels, mut rate, mut block) = (Vec::<Vec<f32>>::new(), 0, Vec::<f32>::new());
    let mut trimmed_packets = 0;
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == track => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Error::IoError(fault)) if fault.kind() == ErrorKind::UnexpectedEof => break,
            Err(fault) => return Err(explain(fault)),
        };
        let decoded = decoder.decode(&packet).map_err(explain)?;
        // Whatever follows the length in an encoder's tag is trimmed as padding.
        trimmed_packets += usize::from(decoded.frames() == 0);
        ensure!(trimmed_packets <= MOST_PADDING_PACKETS, JOINED);
        let gains = speaker_gains(decoded.spec().channels());
        if channels.is_empty() {
            (channels, rate) = (vec![Vec::new(); gains.len().min(2)], decoded.spec().rate());
            ensure!(!gains.is_empty(), "it has no channels");
            ensure!(RATES.contains(&rate), "its rate is {rate} Hz, outside {} to {}", RATES.start(), RATES.end());
        }
        ensure!(decoded.spec().rate() == rate, "its sample rate changes midway");
        block.resize(decoded.samples_interleaved(), 0.0);
        decoded.copy_to_slice_interleaved(&mut block);
        ensure!(block.iter().all(|sample| sample.abs() < 1e6), "the file is damaged (a sample is out of range)");

        let length = channels[0].len() + block.len() / gains.len();
        ensure!(
            length.max(resampled_length(length, rate)) * channels.len() * size_of::<f32>() <= room,
            "it needs more than the {} MiB of memory that are left (--memory raises the limit); a minute of \
             stereo takes {} MiB",
            room >> 20,
            (60 * SAMPLE_RATE as usize * 2 * size_of::<f32>()).div_ceil(1 << 20)
        );
        for (side, channel) in channels.iter_mut().enumerate() {
            let fold = |frame: &[f32]| frame.iter().zip(&gains).map(|(sample, gain)| sample * gain[side]).sum::<f32>();
            channel.extend(block.chunks_exact(gains.len()).map(fold));
        }
    }
    let length = channels.first().map_or(0, Vec::len) as u64;
    // Encoders count their padding in different ways, so only a larger gap is a loss.
    let slack = u64::from(rate / 20);
    if let Some(promised) = promised.filter(|&promised| length + slack < promised) {
        bail!("the file is cut short or damaged: it holds {length} of its {promised} samples");
    }
    ensure!(length > 0, "it holds no samples");
    Ok((channels, rate))
}

/// How much of each channel goes to the left and to the right. Surround is folded down without clipping.
fn speaker_gains(channels: &Channels) -> Vec<[f32; 2]> {
    const SIDE: f32 = std::f32::consts::FRAC_1_SQRT_2;
    let left = Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER;
    let right = Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER;
    let gain = |position: Position| match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::LFE1 => [0.0, 0.0],
        _ if left.contains(position) => [SIDE, 0.0],
        _ if right.contains(position) => [0.0, SIDE],
        _ => [SIDE, SIDE],
    };
    let gains: Vec<[f32; 2]> = match (channels, channels.count()) {
        (_, 1) => vec![[1.0, 1.0]],
        (Channels::Positioned(positions), 3..) => positions.iter().map(gain).collect(),
        (_, count) => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(count).collect(),
    };
    let total = |side: usize| gains.iter().map(|gain| gain[side]).sum::<f32>();
    let loudest = total(0).max(total(1)).max(1.0);
    gains.iter().map(|gain| gain.map(|gain| gain / loudest)).collect()
}

fn explain(fault: Error) -> anyhow::Error {
    match fault {
        Error::Unsupported(what) if what.contains("probe") => anyhow!("it is not a {FORMATS} file"),
        Error::Unsupported(what) => anyhow!("it is not a supported {FORMATS} file ({what})"),
        Error::IoError(_) => anyhow!("the file is cut short, or is not {FORMATS}"),
        Error::ResetRequired => anyhow!(JOINED),
        fault => anyhow!("the file is damaged ({fault})"),
    }
}
