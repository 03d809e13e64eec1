//! Any range of a sound file's samples, without decoding what comes before it.
//!
//! Each format's module reads a header, and can then give the packets from any time on. symphonia decodes them, or
//! ffmpeg where symphonia cannot. A sample here is one value for each channel, and all times count samples at the
//! file's own rate.

mod container;
mod edit_list;
mod ffmpeg;
mod flac;
mod input;
mod mp3;
mod samples;
mod tags;
mod wav;

use std::io::ErrorKind;
use std::ops::{Range, RangeInclusive};

use anyhow::{Context, Result, anyhow, ensure};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::{self, FormatReader, TrackType};
use symphonia::core::packet::Packet;

use crate::host::Host;
pub use input::Input;
use samples::Samples;

pub const SOUND_EXTENSIONS: &[&str] = &["wav", "rf64", "ogg", "oga", "opus", "mp3", "flac", "m4a", "m4b"];

const RATES: RangeInclusive<u32> = 1_000..=768_000;
const MOST_HOURS: i64 = 24;
const JOINED: &str = "it is several streams joined end to end; encode it again as one";
const FORMATS: &str = "WAV, FLAC, MP3, Ogg Vorbis, Opus or M4A";

/// What naming a file finds out.
struct Header {
    codec: AudioCodecParameters,
    rate: u32,
    /// The times that are heard, which leaves out an encoder's delay and padding.
    heard: Range<i64>,
    demuxer: Box<dyn Demuxer>,
}

type Packets<'a> = Box<dyn Iterator<Item = Result<Packet>> + 'a>;

trait Demuxer: Send + Sync {
    /// The packets from far enough before `time` for a new decoder to have settled by then.
    fn packets(&self, input: &Input, time: i64) -> Result<Packets<'_>>;
}

/// The sound of one file.
pub struct Track {
    input: Input,
    header: Header,
    needs_ffmpeg: bool,
}

pub struct Decoded {
    /// One or two.
    pub channels: Vec<Vec<f32>>,
    /// In seconds: where a damaged frame was replaced with silence.
    pub skipped_at: Option<f64>,
}

impl Track {
    pub fn open(host: &dyn Host, input: Input) -> Result<Self> {
        ensure!(input.size() > 0, "the file is empty");
        let mut reader = input.reader()?;
        let content = tags::content_of(&mut reader)?;
        let header = match reader.at(content.start, 8)? {
            [b'R', b'I', b'F', b'F', ..] | [b'R', b'F', b'6', b'4', ..] | [b'B', b'W', b'6', b'4', ..] => {
                wav::open(&input, &mut reader, content)?
            }
            [b'f', b'L', b'a', b'C', ..] => flac::open(&input, &mut reader, content)?,
            [b'O', b'g', b'g', b'S', ..] | [_, _, _, _, b'f', b't', b'y', b'p'] => container::open(&input)?,
            _ => mp3::open(&input, &mut reader, content)?,
        };
        let Header { codec, rate, heard, .. } = &header;
        ensure!(RATES.contains(rate), "its rate is {rate} Hz, outside {} to {}", RATES.start(), RATES.end());
        ensure!(!heard.is_empty(), "it holds no samples");
        ensure!(
            heard.end.saturating_sub(heard.start) <= MOST_HOURS * 3600 * i64::from(*rate),
            "it is longer than the limit of {MOST_HOURS} hours"
        );
        let needs_ffmpeg = match decoder_for(codec) {
            Ok(_) => false,
            Err(_) if ffmpeg::decodes(codec) => ffmpeg::require(host, codec).map(|()| true)?,
            Err(fault) => return Err(fault),
        };
        Ok(Self { input, header, needs_ffmpeg })
    }

    pub fn rate(&self) -> u32 {
        self.header.rate
    }

    pub fn length(&self) -> i64 {
        self.header.heard.end - self.header.heard.start
    }

    pub fn needs_ffmpeg(&self) -> bool {
        self.needs_ffmpeg
    }

    /// `range` counts from the first sample that is heard.
    pub fn decode(&self, host: &dyn Host, range: Range<i64>) -> Result<Decoded> {
        let Header { codec, rate, heard, demuxer } = &self.header;
        let times = heard.start + range.start..heard.start + range.end;
        let mut samples = Samples::new(times.clone(), *rate);
        let packets = demuxer.packets(&self.input, times.start)?;
        if self.needs_ffmpeg {
            ffmpeg::decode(host, codec, packets, &mut samples)?;
        } else {
            samples.decode(codec, packets)?;
        }
        let (channels, gaps) = samples.finish();
        Ok(Decoded { channels, skipped_at: self.first_skip(&gaps)? })
    }

    /// The time of the first gap, in seconds. Fails unless each is short and in a lossy format, where players skip it.
    fn first_skip(&self, gaps: &[Range<i64>]) -> Result<Option<f64>> {
        let Header { codec, rate, heard, .. } = &self.header;
        let is_lossy = [CODEC_ID_MP3, CODEC_ID_AAC, CODEC_ID_VORBIS, CODEC_ID_OPUS].contains(&codec.codec);
        let longest = if is_lossy { self.length().min(i64::from(*rate)) / 2 } else { 0 };
        let seconds = |gap: &Range<i64>| (gap.start - heard.start) as f64 / f64::from(*rate);
        let is_padding = |gap: &Range<i64>| gap.start > heard.start && gap.start >= heard.end - slack(*rate);
        let mut losses = gaps.iter().filter(|gap| !is_padding(gap));
        match losses.clone().find(|gap| gap.end - gap.start > longest) {
            Some(gap) => Err(anyhow!("the file is damaged at {:.2} s", seconds(gap))),
            None => Ok(losses.next().map(seconds)),
        }
    }
}

/// Encoders count their padding in different ways, so only more missing samples than this are a loss.
fn slack(rate: u32) -> i64 {
    i64::from(rate / 20)
}

fn ensure_whole(found: i64, promised: i64, rate: u32) -> Result<()> {
    ensure!(
        found.saturating_add(slack(rate)) >= promised,
        "the file is cut short or damaged: it holds {} of its {promised} samples",
        found.max(0)
    );
    Ok(())
}

/// A decoder that trims nothing, since each packet's samples are placed by its time.
fn decoder_for(codec: &AudioCodecParameters) -> Result<Box<dyn AudioDecoder>> {
    let options = AudioDecoderOptions::default().gapless(false);
    symphonia::default::get_codecs().make_audio_decoder(codec, &options).map_err(explain)
}

fn sound_track(format: &dyn FormatReader) -> Result<(formats::Track, AudioCodecParameters)> {
    let track = format.default_track(TrackType::Audio).context("it has no sound track")?;
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).context("it has no sound track")?;
    Ok((track.clone(), codec.clone()))
}

/// A track's remaining packets. A file that ends too early just has fewer.
fn packets_of<'a>(mut format: Box<dyn FormatReader + 'a>, track: u32) -> Packets<'a> {
    let all = std::iter::from_fn(move || match format.next_packet() {
        Err(Error::IoError(fault)) if fault.kind() == ErrorKind::UnexpectedEof => None,
        next => next.map_err(explain).transpose(),
    });
    Box::new(all.filter(move |packet| packet.as_ref().map_or(true, |packet| packet.track_id == track)))
}

/// The packets, `by` samples later.
fn delayed(packets: Packets<'_>, by: i64) -> Packets<'_> {
    Box::new(packets.map(move |packet| {
        let mut packet = packet?;
        packet.pts = (packet.pts.get() + by).into();
        Ok(packet)
    }))
}

fn explain(fault: Error) -> anyhow::Error {
    match fault {
        Error::Unsupported(what) if !what.contains("missing") => {
            anyhow!("it is not a supported {FORMATS} file ({what})")
        }
        Error::Unsupported(what) | Error::DecodeError(what) => anyhow!("the file is cut short or damaged ({what})"),
        Error::IoError(fault) if fault.kind() == ErrorKind::UnexpectedEof => anyhow!("the file is cut short"),
        Error::IoError(fault) => fault.into(),
        Error::ResetRequired => anyhow!(JOINED),
        fault => anyhow!("the file is damaged ({fault})"),
    }
}
