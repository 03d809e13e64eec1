#[cfg(all(target_os = "linux", feature = "speaker"))]
mod devices;
mod encoded;
mod mixing;
#[cfg(feature = "window")]
mod playback;
mod wav_files;

use std::f64::consts::TAU;
use std::io::Cursor;
use std::sync::Arc;

use super::cache::Cache;
use super::mix::Mixer;
use super::*;

fn tone(hertz: f64, rate: u32, length: usize) -> Vec<f32> {
    (0..length).map(|index| (0.5 * (TAU * hertz * index as f64 / f64::from(rate)).sin()) as f32).collect()
}

/// With samples of 32 bits, which come back as they are.
pub fn wav(rate: u32, channels: &[Vec<f32>]) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Float;
    let spec =
        hound::WavSpec { channels: channels.len() as u16, sample_rate: rate, bits_per_sample: 32, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for index in 0..channels[0].len() {
        channels.iter().for_each(|channel| writer.write_sample(channel[index]).unwrap());
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn open(bytes: &[u8]) -> anyhow::Result<Sound> {
    Sound::open(crate::test_support::host(), Input::Bytes(bytes.into()), "a.wav", None)
}

/// All of the left channel and the right.
fn try_heard(sound: &Sound) -> anyhow::Result<[Vec<f32>; 2]> {
    let mut cache = Cache::default();
    let mut channels = [Vec::new(), Vec::new()];
    cache.read(sound, 0..sound.length(), |left, right| {
        channels[0].extend(left);
        channels[1].extend(right);
    });
    cache.take_error().map_or(Ok(channels), Err)
}

#[track_caller]
fn heard(bytes: &[u8]) -> [Vec<f32>; 2] {
    try_heard(&open(bytes).unwrap()).unwrap()
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    format!("{:#}", open(bytes).unwrap_err())
}

fn cue(samples: Vec<f32>) -> Cue {
    let sound = Arc::new(Sound::from_channels(vec![samples], SAMPLE_RATE));
    Cue::new(sound, 0.0)
}

fn mixed(cues: &[Cue], first: i64, length: usize) -> Vec<Stereo> {
    let mut out = vec![[9.0; 2]; length];
    Mixer::default().mix(cues, first, &mut out).unwrap();
    out
}

fn mixed_left(cues: &[Cue], length: usize) -> Vec<f32> {
    mixed(cues, 0, length).iter().map(|sample| sample[0]).collect()
}

#[track_caller]
fn worst_error(actual: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

/// The greatest difference between two neighbours.
fn steepest(samples: &[f32]) -> f32 {
    worst_error(&samples[1..], &samples[..samples.len() - 1])
}
