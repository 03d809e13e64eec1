use std::f64::consts::TAU;
use std::io::Cursor;
use std::process::Command;
use std::sync::Arc;

use super::playhead::{LAG, Playhead, Report};
use super::*;
use crate::test_support::has_program;

fn tone(hertz: f64, rate: u32, length: usize) -> Vec<f32> {
    (0..length).map(|index| (0.5 * (TAU * hertz * index as f64 / f64::from(rate)).sin()) as f32).collect()
}

fn wav(rate: u32, channels: &[Vec<f32>]) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: channels.len() as u16, sample_rate: rate, bits_per_sample: 16, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for index in 0..channels[0].len() {
        channels.iter().for_each(|channel| writer.write_sample((channel[index] * 32768.0) as i16).unwrap());
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn cue(samples: Vec<f32>) -> Cue {
    let sound = Arc::new(Sound::from_channels(vec![samples], SAMPLE_RATE));
    Cue { sound, at: 0.0, stop: None, volume: 1.0, pan: 0.0, loops: Some(1), start: 0.0, duration: None }
}

fn mixed(cues: &[Cue], first: i64, length: usize) -> Vec<Stereo> {
    let mut out = vec![[9.0; 2]; length];
    mix(cues, first, &mut out);
    out
}

fn worst_error(actual: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn any_rate_gives_the_same_tone_in_the_same_phase() {
    for rate in [8_000, 11_025, 22_050, 44_100, 44_101, 48_000, 96_000] {
        let sound = Sound::decode(wav(rate, &[tone(1000.0, rate, rate as usize)]), "a.wav", usize::MAX).unwrap();
        assert_eq!((sound.seconds(), sound.byte_size()), (1.0, 4 * 48_000));
        let error = worst_error(&sound.left_and_right().1[..47_800], &tone(1000.0, 48_000, 47_800));
        assert!(error < 2e-4, "{rate} Hz: {error}");
    }
}

#[test]
fn resampling_keeps_high_tones_and_removes_those_that_would_alias() {
    let resampled = |hertz, rate| Sound::from_channels(vec![tone(hertz, rate, rate as usize)], rate);
    let kept = resampled(17_000.0, 44_100);
    assert!(worst_error(&kept.left_and_right().0[100..4000], &tone(17_000.0, 48_000, 4000)[100..]) < 1e-3);
    assert!(worst_error(&resampled(30_000.0, 96_000).left_and_right().0[100..4000], &[0.0; 3900]) < 1e-4);
}

#[test]
fn surround_is_folded_to_its_sides() {
    let heard = |speaker: usize| {
        let channels: Vec<_> = (0..6).map(|channel| vec![if channel == speaker { 0.5 } else { 0.0 }; 10]).collect();
        let sound = Sound::decode(wav(48_000, &channels), "a.wav", usize::MAX).unwrap();
        let (left, right) = sound.left_and_right();
        (left[5] > 0.1, right[5] > 0.1)
    };
    let expected = [(true, false), (false, true), (true, true), (false, false), (true, false), (false, true)];
    assert_eq!([0, 1, 2, 3, 4, 5].map(heard), expected);
}

#[test]
fn compressed_files_decode_without_gaps_and_damage_is_named() {
    if !has_program("ffmpeg") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("in.wav"),
        wav(44_100, &[tone(440.0, 44_100, 88_200), tone(660.0, 44_100, 88_200)]),
    )
    .unwrap();
    let encode = |name: &str| {
        let status = Command::new("ffmpeg").args(["-v", "error", "-i", "in.wav", name]).current_dir(&folder).status();
        assert!(status.unwrap().success());
        std::fs::read(folder.path().join(name)).unwrap()
    };
    let refusal = |bytes: &[u8], name| format!("{:#}", Sound::decode(bytes.to_vec(), name, usize::MAX).unwrap_err());
    for name in ["a.flac", "a.ogg", "a.mp3"] {
        let bytes = encode(name);
        let sound = Sound::decode(bytes.clone(), name, usize::MAX).unwrap();
        assert_eq!(sound.seconds(), 2.0, "{name}");
        let (left, right) = sound.left_and_right();
        for (channel, hertz) in [(left, 440.0), (right, 660.0)] {
            assert!(worst_error(&channel[2000..90_000], &tone(hertz, 48_000, 90_000)[2000..]) < 0.04, "{name}");
        }
        assert!(refusal(&bytes[..bytes.len() / 3], name).contains("cut short"), "{name}");
        assert!(name == "a.flac" || refusal(&bytes.repeat(2), name).contains("joined"), "{name}");
    }
    assert!(refusal(&encode("a.opus"), "a.ogg").starts_with("cannot decode a.ogg: Opus is not supported"));
}

#[test]
fn bad_files_are_refused_with_their_name_and_cause() {
    let good = wav(8000, &[tone(440.0, 8000, 8000)]);
    for (bytes, room, cause) in [
        (&b""[..], usize::MAX, "empty"),
        (b"just some text", usize::MAX, "not a WAV"),
        (&good[..4000], usize::MAX, "cut short"),
        (&good, 4 * 48_000 - 1, "memory"),
    ] {
        let message = format!("{:#}", Sound::decode(bytes.to_vec(), "a.wav", room).unwrap_err());
        assert!(message.starts_with("cannot decode a.wav: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn mutated_files_stay_within_their_room() {
    let good = wav(22_050, &[tone(440.0, 22_050, 200), tone(440.0, 22_050, 200)]);
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let mut bytes = good.clone();
        (0..random.usize(1..4)).for_each(|_| bytes[random.usize(..48)] = random.u8(..));
        match Sound::decode(bytes, "a.wav", 20_000) {
            Ok(sound) => assert!(sound.byte_size() <= 20_000 && sound.seconds() > 0.0),
            Err(fault) => assert_eq!(fault.to_string(), "cannot decode a.wav"),
        }
    }
}

#[test]
fn a_cue_places_trims_repeats_and_pans_its_samples() {
    let samples = |count: f64| count / 48_000.0;
    let plain = cue(vec![0.125, 0.25, 0.375, 0.5]);
    let left = |cue: Cue| mixed(&[cue], 0, 8).iter().map(|sample| (sample[0] * 8.0) as i32).collect::<Vec<_>>();
    assert_eq!(left(Cue { at: samples(2.0), ..plain.clone() }), [0, 0, 1, 2, 3, 4, 0, 0]);
    let trimmed = Cue { start: samples(1.0), duration: Some(samples(2.0)), loops: Some(3), ..plain.clone() };
    assert_eq!(left(trimmed), [2, 3, 2, 3, 2, 3, 0, 0]);
    assert_eq!(left(Cue { loops: None, stop: Some(samples(7.0)), ..plain.clone() }), [1, 2, 3, 4, 1, 2, 3, 0]);
    assert_eq!(left(Cue { volume: 3.0, ..plain.clone() }), [3, 6, 8, 8, 0, 0, 0, 0]);
    assert_eq!(mixed(&[Cue { pan: 0.5, ..plain.clone() }], 3, 1), [[0.25, 0.5]]);
    assert_eq!(mixed(&[Cue { pan: -1.0, ..plain.clone() }, plain.clone()], 1, 1), [[0.5, 0.25]]);
    assert_eq!(mixed(&[Cue { loops: None, ..plain }], 4_000_000_001, 1), [[0.25; 2]]);
}

#[test]
fn a_cue_ends_after_its_passes_or_when_it_is_stopped() {
    let second = Cue { at: 2.0, ..cue(vec![0.0; 48_000]) };
    assert_eq!(Cue { loops: Some(3), start: 0.5, duration: Some(9.0), ..second.clone() }.end(), Some(3.5));
    assert_eq!(Cue { loops: None, ..second.clone() }.end(), None);
    assert_eq!(Cue { loops: None, stop: Some(7.0), ..second.clone() }.end(), Some(7.0));
    assert_eq!(Cue { stop: Some(7.0), ..second }.end(), Some(3.0));
}

#[test]
fn parts_join_to_the_whole_whatever_the_numbers() {
    let mut random = fastrand::Rng::with_seed(3);
    let plain = cue(tone(700.0, 48_000, 300));
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e300, 1e300, 1e-300, 0.0, -0.001];
    let mut heard = 0;
    for _ in 0..500 {
        let loops = [None, Some(0), Some(3), Some(u64::MAX)][random.usize(..4)];
        let mut number = |most: f64| if random.u8(..8) == 0 { odd[random.usize(..8)] } else { random.f64() * most };
        let (at, start, duration, stop) = (number(0.01), number(0.004), Some(number(0.004)), Some(number(0.08)));
        let cues = [Cue { at, start, duration, stop, loops, volume: number(2.0), pan: number(1.0), ..plain.clone() }];
        let (whole, cut) = (mixed(&cues, 0, 2000), random.usize(..2000));
        assert_eq!(whole, [mixed(&cues, 0, cut), mixed(&cues, cut as i64, 2000 - cut)].concat(), "{cues:?}");
        heard += usize::from(whole.iter().any(|sample| sample[1] != 0.0));
    }
    assert!(heard > 200);
}

/// Plays 10 ms for each report, and returns the left channel.
fn played(cue: &Cue, reports: impl IntoIterator<Item = Option<(f64, bool)>>) -> Vec<f32> {
    let (mut playhead, mut block) = (Playhead::default(), [[0.0; 2]; 480]);
    let fill = |report: Option<(f64, bool)>| {
        playhead.fill(report.map(|(time, playing)| Report { cues: [cue.clone()].into(), time, playing }), &mut block);
        block.map(|sample| sample[0])
    };
    reports.into_iter().flat_map(fill).collect()
}

/// A sound whose level is a hundredth of its time in seconds.
fn ramp() -> Cue {
    cue((0..30 * 48_000).map(|index| index as f32 / 4_800_000.0).collect())
}

fn time_heard(samples: &[f32]) -> f64 {
    f64::from(*samples.last().unwrap()) * 100.0 + LAG as f64 / 48_000.0
}

#[test]
fn frame_jitter_does_not_disturb_playback() {
    let cue = cue(tone(440.0, 48_000, 480_000));
    let mut random = fastrand::Rng::with_seed(4);
    let reports = (0..900).map(|block| {
        // Frames at 60 fps that are often not reported in time, and one hitch of a tenth of a second.
        let is_reported = block == 0 || random.bool() && !(400..410).contains(&block);
        is_reported.then(|| ((f64::from(block) * 0.6).floor() / 60.0, true))
    });
    let heard = played(&cue, reports);
    assert_eq!(heard[LAG as usize..], cue.sound.left_and_right().0[..heard.len() - LAG as usize]);
}

#[test]
fn playback_follows_seeks_restarts_pauses_and_a_drifting_clock() {
    let ramp = ramp();
    let run = |from: f64, blocks: u32, speed: f64| {
        (0..blocks).map(move |block| Some((from + f64::from(block) * 0.01 * speed, true)))
    };
    let is_near = |heard: &[f32], time: f64, within: f64| (time_heard(heard) - time).abs() < within;
    assert!(is_near(&played(&ramp, run(1.0, 50, 1.0).chain(run(9.0, 1, 1.0))), 9.01, 1e-3));
    assert!(is_near(&played(&ramp, run(1.0, 5, 1.0).chain(run(1.0, 1, 1.0))), 1.01, 1e-3));
    assert!(is_near(&played(&ramp, run(1.0, 2000, 1.01)), 21.2, 0.03));
    assert!(is_near(&played(&ramp, run(1.0, 2000, 0.99)), 20.8, 0.03));
    let paused = || run(1.0, 50, 1.0).chain([Some((1.5, false)), None, None]);
    assert!(played(&ramp, paused())[51 * 480..].iter().all(|&sample| sample == 0.0));
    assert!(is_near(&played(&ramp, paused().chain(run(1.5, 1, 1.0))), 1.51, 1e-3));
    let stalled = || run(1.0, 1, 1.0).chain([Some((1.0, true)); 200]);
    assert!(played(&ramp, stalled())[150 * 480..].iter().all(|&sample| sample == 0.0));
    assert!(is_near(&played(&ramp, stalled().chain(run(1.01, 1, 1.0))), 1.02, 1e-3));
}

#[test]
fn jumps_are_faded() {
    let reports = [(20.0, true), (1.0, true), (25.0, true), (25.0, false), (3.0, true)];
    let heard = played(&ramp(), reports.map(Some));
    assert!(heard[0] == 0.0 && heard[479] > 0.19 && worst_error(&heard[1..], &heard[..heard.len() - 1]) < 0.002);
}

#[test]
#[cfg(target_os = "linux")]
fn the_speaker_plays_through_alsa_or_gives_one_notice() {
    const NAME: &str = "audio::tests::the_speaker_plays_through_alsa_or_gives_one_notice";
    if std::env::var_os("ALSA_CONFIG_PATH").is_some_and(|path| path == "test.conf") {
        let (mut speaker, cues) = (Speaker::default(), [cue(vec![0.25; 48_000])]);
        assert_eq!(speaker.follow(&[], 0.0, true).or(speaker.follow(&cues, 0.0, false)), None);
        assert!(!std::path::Path::new("heard").exists());
        for frame in 0..5 {
            speaker.follow(&cues, f64::from(frame) / 60.0, true).inspect(|notice| eprintln!("{notice}"));
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        return;
    }
    let run = |configuration: &str| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("test.conf"), configuration).unwrap();
        let mut command = crate::test_support::rerun(NAME);
        command.current_dir(&folder).env("ALSA_CONFIG_PATH", "test.conf").env("JACK_NO_START_SERVER", "1");
        let output = command.env("PULSE_SERVER", folder.path().join("absent")).output().unwrap();
        assert!(output.status.success());
        (String::from_utf8(output.stderr).unwrap(), std::fs::read(folder.path().join("heard")).ok())
    };
    assert_eq!(run("").0, "no audio device was found: playing without sound\n");
    if !has_library("libasound.so.2") {
        return;
    }
    let (notices, heard) = run("pcm.!default { type file; slave.pcm { type null }; file heard; format raw }");
    assert_eq!(notices, "");
    assert!(heard.unwrap().chunks(4).filter(|sample| *sample == 0.25_f32.to_ne_bytes()).count() > 1000);
}

#[cfg(target_os = "linux")]
fn has_library(name: &str) -> bool {
    use std::io::Write;
    let listed = Command::new("/sbin/ldconfig").arg("-p").output();
    let found = listed.is_ok_and(|listed| String::from_utf8_lossy(&listed.stdout).contains(name));
    if !found {
        writeln!(std::io::stderr(), "skipped: {name} is absent").ok();
    }
    found
}
