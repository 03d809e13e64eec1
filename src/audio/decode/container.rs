//! Ogg and MP4, in which symphonia finds any time by itself.

use std::ops::Range;

use anyhow::Result;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_OPUS};
use symphonia::core::formats::well_known::FORMAT_ID_ISOMP4;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo};

use super::demuxer::{Demuxer, Header, ensure_whole};
use super::edit_list;
use super::input::Input;
use super::packets::{Packets, decoder_for, explain, packets_of, sound_track};

/// Enough samples for two of Vorbis's longest blocks, and for an Opus decoder's state to converge.
const PREROLL: i64 = 24_000;
const AAC_PACKET_SAMPLES: i64 = 1024;

struct Container {
    track: u32,
    /// The time of the first packet.
    start: i64,
    /// An MP4 file may count time at another rate than its sound's.
    samples_a_tick: f64,
    /// Where every packet holds this many samples.
    packet_samples: Option<i64>,
}

pub fn open(input: &Input) -> Result<Header> {
    let mut format = reader_of(input)?;
    let (track, codec) = sound_track(&*format)?;
    let decoded_rate = decoder_for(&codec).ok().and_then(|decoder| decoder.codec_params().sample_rate);
    let rate = decoded_rate.unwrap_or_else(|| rate_for_ffmpeg(&codec));
    let samples_a_tick =
        track.time_base.map_or(1.0, |tick| f64::from(rate) * f64::from(tick.numer.get()) / f64::from(tick.denom.get()));
    let mut container = Container { track: track.id, start: 0, samples_a_tick, packet_samples: None };
    container.start = container.samples(track.start_ts.get());

    let promised = container.samples(track.duration.map_or(0, |ticks| ticks.get() as i64));
    let end = container.find_end(input, promised)?;
    ensure_whole(end, promised, rate)?;
    let delay = i64::from(track.delay.unwrap_or_default());
    let heard: Range<i64> = if format.format_info().format == FORMAT_ID_ISOMP4 {
        edit_list::heard(input, &mut *format, &track, rate, end)?
    } else if codec.codec == CODEC_ID_OPUS {
        container.start.max(0) + delay..end
    } else {
        (container.start + delay).max(0)..end
    };
    container.packet_samples = (codec.codec == CODEC_ID_AAC && decoded_rate.is_some()).then_some(AAC_PACKET_SAMPLES);
    Ok(Header { codec, rate, heard, demuxer: Box::new(container) })
}

fn reader_of(input: &Input) -> Result<Box<dyn FormatReader>> {
    let probe = symphonia::default::get_probe();
    probe.probe(&Default::default(), input.whole()?, Default::default(), Default::default()).map_err(explain)
}

/// HE-AAC may state the rate of its lower half.
fn rate_for_ffmpeg(codec: &AudioCodecParameters) -> u32 {
    let stated = codec.sample_rate.unwrap_or_default();
    if stated <= 24_000 { 2 * stated } else { stated }
}

impl Container {
    fn samples(&self, ticks: i64) -> i64 {
        (ticks as f64 * self.samples_a_tick).round() as i64
    }

    /// Where the packets really end. Reads only the last of them, if the header has said where that is.
    fn find_end(&self, input: &Input, promised: i64) -> Result<i64> {
        self.packets(input, promised)?.try_fold(0, |end: i64, packet| {
            let packet = packet?;
            let ticks = packet.trim_start.saturating_add(packet.dur).get();
            Ok(end.max(packet.pts.get().saturating_add(self.samples(ticks as i64))))
        })
    }

    /// A reader at or before `time`.
    fn reader_before(&self, input: &Input, time: i64) -> Result<Box<dyn FormatReader>> {
        let mut format = reader_of(input)?;
        // symphonia's seek never ends in an Ogg file of several sounds.
        let can_seek = format.tracks().len() == 1 || format.format_info().format == FORMAT_ID_ISOMP4;
        if time <= self.start || !can_seek {
            return Ok(format);
        }
        let to = SeekTo::Timestamp { ts: ((time as f64 / self.samples_a_tick) as i64).into(), track_id: self.track };
        // It fails where another track is shorter, or the file's end is missing.
        if format.seek(SeekMode::Accurate, to).is_ok() { Ok(format) } else { reader_of(input) }
    }
}

impl Demuxer for Container {
    fn packets(&self, input: &Input, time: i64) -> Result<Packets<'_>> {
        let from = time.saturating_sub(PREROLL);
        let packets = packets_of(self.reader_before(input, from)?, self.track);
        let near = packets.skip_while(move |packet| {
            packet.as_ref().is_ok_and(|packet| self.samples(packet.pts.get()) < from.saturating_sub(PREROLL))
        });
        let mut next = None;
        Ok(Box::new(near.map(move |packet| {
            let mut packet = packet?;
            let mut time = self.samples(packet.pts.get());
            // A file that came from another container has times that were rounded to milliseconds.
            if let Some(size) = self.packet_samples {
                time = next.unwrap_or((time + size / 2) / size * size);
                next = Some(time + size);
            }
            packet.pts = time.into();
            Ok(packet)
        })))
    }
}
