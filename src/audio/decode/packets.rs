//! Packets and decoders as symphonia gives them, and its errors in words for users.

use std::io::ErrorKind;

use anyhow::{Context, Result, anyhow};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::{self, FormatReader, TrackType};
use symphonia::core::packet::Packet;

pub const JOINED: &str = "it is several streams joined end to end; encode it again as one";
pub const FORMATS: &str = "WAV, FLAC, MP3, Ogg Vorbis, Opus or M4A";

pub type Packets<'a> = Box<dyn Iterator<Item = Result<Packet>> + 'a>;

/// A decoder that trims nothing, since each packet's samples are placed by its time.
pub fn decoder_for(codec: &AudioCodecParameters) -> Result<Box<dyn AudioDecoder>> {
    let options = AudioDecoderOptions::default().gapless(false);
    symphonia::default::get_codecs().make_audio_decoder(codec, &options).map_err(explain)
}

pub fn sound_track(format: &dyn FormatReader) -> Result<(formats::Track, AudioCodecParameters)> {
    let track = format.default_track(TrackType::Audio).context("it has no sound track")?;
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).context("it has no sound track")?;
    Ok((track.clone(), codec.clone()))
}

/// A track's remaining packets. A file that ends too early just has fewer.
pub fn packets_of<'a>(mut format: Box<dyn FormatReader + 'a>, track: u32) -> Packets<'a> {
    let all = std::iter::from_fn(move || match format.next_packet() {
        Err(Error::IoError(fault)) if fault.kind() == ErrorKind::UnexpectedEof => None,
        next => next.map_err(explain).transpose(),
    });
    Box::new(all.filter(move |packet| packet.as_ref().map_or(true, |packet| packet.track_id == track)))
}

/// The packets, `by` samples later.
pub fn delayed(packets: Packets<'_>, by: i64) -> Packets<'_> {
    Box::new(packets.map(move |packet| {
        let mut packet = packet?;
        packet.pts = (packet.pts.get() + by).into();
        Ok(packet)
    }))
}

pub fn explain(fault: Error) -> anyhow::Error {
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
