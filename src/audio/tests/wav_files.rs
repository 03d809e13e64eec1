use super::*;

/// Longer than two stretches.
const SECONDS: usize = 6;

#[test]
fn any_rate_gives_the_same_tone_in_the_same_phase() {
    let expected = tone(1000.0, 48_000, SECONDS * 48_000 - 200);
    for rate in [8_000, 11_025, 22_050, 44_100, 44_101, 48_000, 96_000] {
        let file = wav(rate, &[tone(1000.0, rate, SECONDS * rate as usize)]);
        let [_, right] = heard(&file);
        assert_eq!((open(&file).unwrap().seconds(), right.len()), (SECONDS as f64, SECONDS * 48_000));
        let error = worst_error(&right[..expected.len()], &expected);
        assert!(error < 2e-4, "{rate} Hz: {error}");
    }
}

#[test]
fn resampling_keeps_high_tones_and_removes_those_that_would_alias() {
    let resampled = |hertz, rate| heard(&wav(rate, &[tone(hertz, rate, rate as usize)]))[0][100..4000].to_vec();
    assert!(worst_error(&resampled(17_000.0, 44_100), &tone(17_000.0, 48_000, 4000)[100..]) < 1e-3);
    assert!(worst_error(&resampled(30_000.0, 96_000), &[0.0; 3900]) < 1e-4);
}

#[test]
fn surround_is_folded_to_its_sides() {
    let sides = |speaker: usize| {
        let channels: Vec<_> = (0..6).map(|channel| vec![if channel == speaker { 0.5 } else { 0.0 }; 10]).collect();
        let [left, right] = heard(&wav(48_000, &channels));
        (left[5] > 0.1, right[5] > 0.1)
    };
    let expected = [(true, false), (false, true), (true, true), (false, false), (true, false), (false, true)];
    assert_eq!([0, 1, 2, 3, 4, 5].map(sides), expected);
}

#[test]
fn wrong_sizes_lose_nothing_and_add_nothing() {
    let samples = tone(440.0, 48_000, 30_000);
    let good = wav(48_000, std::slice::from_ref(&samples));
    let data_size = 4 * samples.len() as u32;
    let riff_size = good.len() as u32 - 8;
    let size_field = good.len() - data_size as usize - 4;
    let id3v1 = [&b"TAG"[..], &[b'x'; 125]].concat();
    for (riff, data) in [
        (riff_size, data_size),
        (0, 0),
        (36, 0),
        (riff_size - 8, data_size),
        (riff_size - 400, data_size - 400),
        (riff_size, data_size - 36),
        (u32::MAX, u32::MAX),
        (0x7fff_ffff, 0x7fff_f000),
    ] {
        for trailer in [&b""[..], b"LIST\x04\0\0\0INFO", &id3v1] {
            // A program that cannot state the size writes no chunk after the samples.
            if data > data_size && trailer.starts_with(b"LIST") {
                continue;
            }
            let mut file = [&good, trailer].concat();
            file[4..8].copy_from_slice(&riff.to_le_bytes());
            file[size_field..size_field + 4].copy_from_slice(&data.to_le_bytes());
            assert!(heard(&file)[0] == samples, "{riff}, {data}, {trailer:?}");
        }
    }
    assert!(heard(&[good, vec![0; 300]].concat())[0] == samples);
}

#[test]
fn bad_files_are_refused_with_their_name_and_cause() {
    let good = wav(8000, &[tone(440.0, 8000, 8000)]);
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"just some text", "not a WAV"),
        (&good[..4000], "cut short"),
        (&good[..30], "cut short"),
        (&wav(8000, &[Vec::new()]), "no samples"),
        (&wav(500, &[vec![0.0; 9]]), "500 Hz"),
    ] {
        let message = refusal(bytes);
        assert!(message.starts_with("cannot decode a.wav: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn mutated_headers_give_a_sound_or_an_error() {
    let good = wav(22_050, &[tone(440.0, 22_050, 200), tone(440.0, 22_050, 200)]);
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let mut bytes = good.clone();
        (0..random.usize(1..4)).for_each(|_| bytes[random.usize(..70)] = random.u8(..));
        match open(&bytes).and_then(|sound| try_heard(&sound)) {
            Ok([left, _]) => assert!((1..100_000).contains(&left.len())),
            Err(fault) => assert!(fault.to_string().starts_with("cannot decode a.wav")),
        }
    }
}
