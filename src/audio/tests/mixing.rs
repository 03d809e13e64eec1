use super::*;
use crate::audio::cue::RAMP;
use crate::audio::limiter::{LOOKAHEAD, LOOKBACK};

fn seconds(samples: usize) -> f64 {
    samples as f64 / 48_000.0
}

#[test]
fn a_cue_places_repeats_and_pans_its_samples() {
    let plain = cue(vec![0.125, 0.25, 0.375, 0.5]);
    let left = |cue: Cue| mixed_left(&[cue], 8).iter().map(|sample| (sample * 8.0) as i32).collect::<Vec<_>>();
    assert_eq!(left(Cue { at: seconds(2), ..plain.clone() }), [0, 0, 1, 2, 3, 4, 0, 0]);
    assert_eq!(left(Cue { loops: None, ..plain.clone() }), [1, 2, 3, 4, 1, 2, 3, 4]);
    assert_eq!(left(Cue { volume: 2.0, ..plain.clone() }), [2, 4, 6, 8, 0, 0, 0, 0]);
    assert_eq!(mixed(&[Cue { pan: 0.5, ..plain.clone() }], 3, 1), [[0.25, 0.5]]);
    assert_eq!(mixed(&[Cue { pan: -1.0, ..plain.clone() }, plain.clone()], 1, 1), [[0.5, 0.25]]);
    assert_eq!(mixed(&[Cue { loops: None, ..plain }], 4_000_000_001, 1), [[0.25; 2]]);
}

#[test]
fn a_cancelled_sound_is_whole_until_then_and_fades_out_in_5_ms() {
    let level = cue(vec![0.5; 9000]);
    let left = mixed_left(&[Cue { stop: Some(seconds(1000)), ..level.clone() }], 2000);
    let expected: Vec<f32> = (0..2000).map(|index| 0.5 * ((1240 - index) as f32 / 240.0).clamp(0.0, 1.0)).collect();
    assert_eq!(left, expected);
    assert_eq!(mixed_left(&[Cue { stop: Some(0.0), ..level }], 300), [0.0; 300]);
}

#[test]
fn no_cut_clicks_and_between_the_ramps_nothing_changes() {
    let samples = tone(100.0, 48_000, 9_600);
    let own_steepest = steepest(&samples);
    // Each of these cuts falls on a crest.
    for (start, length) in [(120, 1200), (0, 1080), (120, 9_480)] {
        let part =
            Cue { at: seconds(10), start: seconds(start), duration: Some(seconds(length)), ..cue(samples.clone()) };
        let left = mixed_left(&[Cue { loops: Some(3), ..part }], 3 * length + 500);
        assert!(steepest(&left) < 2.0 * own_steepest, "{start}, {length}: {}", steepest(&left));
        let inner = RAMP as usize..length - RAMP as usize;
        for pass in 0..3 {
            assert_eq!(left[10 + pass * length..][inner.clone()], samples[start..][inner.clone()]);
        }
        assert_eq!(left[10 + 3 * length..], [0.0; 490]);
    }
}

#[test]
fn a_loop_without_a_seam_keeps_its_level() {
    let samples = tone(100.0, 48_000, 9_600);
    for start in [0, 600] {
        let looped = Cue { start: seconds(start), duration: Some(seconds(960)), loops: None, ..cue(samples.clone()) };
        assert!(worst_error(&mixed_left(&[looped], 5000)[300..], &samples[start..][300..5000]) < 1e-6);
    }
}

#[test]
fn loud_sums_are_turned_down_and_keep_their_shape() {
    let tones = [440.0, 660.0].map(|hertz| tone(hertz, 48_000, 48_000));
    let cues = tones.clone().map(|samples| Cue { volume: 1.6, ..cue(samples) });
    let left = mixed_left(&cues, 48_000);
    assert!(left.iter().all(|sample| sample.abs() <= 0.981));
    let sum: Vec<f32> = tones[0].iter().zip(&tones[1]).map(|(a, b)| 1.6 * (a + b)).collect();
    let peak = sum.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
    let scaled: Vec<f32> = sum.iter().map(|sample| sample * 0.98 / peak).collect();
    assert!(worst_error(&left[2400..], &scaled[2400..]) < 1e-4);
}

#[test]
fn the_limiter_changes_only_the_samples_near_a_peak_and_does_so_smoothly() {
    let mut samples = vec![1.0; 30_000];
    samples[10_000] = 4.0;
    let left = mixed_left(&[cue(samples)], 30_000);
    assert!(left[..10_000 - LOOKAHEAD].iter().chain(&left[10_001 + LOOKBACK..]).all(|&sample| sample == 1.0));
    assert!((left[10_000] - 0.98).abs() < 1e-6);
    assert!(steepest(&left[..10_000]).max(steepest(&left[10_001..])) < 1.0 / LOOKAHEAD as f32);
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
        let cues = [Cue { at, start, duration, stop, loops, volume: number(6.0), pan: number(1.0), ..plain.clone() }];
        let (whole, cut) = (mixed(&cues, 0, 2000), random.usize(..2000));
        assert_eq!(whole, [mixed(&cues, 0, cut), mixed(&cues, cut as i64, 2000 - cut)].concat(), "{cues:?}");
        assert!(whole.as_flattened().iter().all(|sample| sample.abs() <= 1.0), "{cues:?}");
        heard += usize::from(whole.iter().any(|sample| sample[1] != 0.0));
    }
    assert!(heard > 200);
}

#[test]
fn a_clip_cuts_a_cue_with_ramps_and_delays_it() {
    let full = Automation::new(0.0, 1.0).envelope(0.0..1.0).unwrap();
    let samples: Vec<f32> = (0..4000).map(|index| index as f32 / 8000.0).collect();
    let inner = cue(samples.clone());
    let heard = inner.through_clip(seconds(100), &(seconds(600)..seconds(2000)), &full).unwrap();
    let level = |index: usize| ((index as f32 - 600.0).min(2240.0 - index as f32) / 240.0).clamp(0.0, 1.0);
    let expected: Vec<f32> = (0..3000_usize).map(|index| level(index) * samples[index.saturating_sub(100)]).collect();
    assert!(worst_error(&mixed_left(&[heard], 3000), &expected) < 1e-6);
    assert_eq!(inner.through_clip(1.0, &(0.0..1.0), &full), None);
    assert_eq!(inner.through_clip(0.0, &(seconds(4000)..1.0), &full), None);
}

#[test]
fn a_change_of_volume_is_smooth_and_leaves_the_samples_before_it_alone() {
    let mut volume = Automation::new(0.0, 1.0);
    let mix = |volume: &Automation| {
        let heard = cue(vec![0.5; 3000]).through_clip(0.0, &(0.0..1.0), &volume.envelope(0.0..1.0).unwrap());
        mixed_left(&[heard.unwrap()], 3000)
    };
    volume.ramp(0.0..seconds(2000), 0.0);
    let faded = mix(&volume);
    assert!((faded[500] - 0.375).abs() < 1e-6 && faded[2000] == 0.0);
    assert_eq!(volume.envelope(seconds(2001)..1.0), None);
    volume.ramp(seconds(1000)..seconds(1000), 1.0);
    let raised = mix(&volume);
    assert_eq!(raised[..1000], faded[..1000]);
    assert!(steepest(&raised) < 0.26 / RAMP as f32 && raised[1241] == 0.5);
}
