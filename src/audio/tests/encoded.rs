//! Files that ffmpeg has encoded, against what ffmpeg decodes from them.

use std::process::Command;

use super::*;

/// Longer than a stretch of any format.
const SECONDS: usize = 12;

struct Folder(tempfile::TempDir);

impl Folder {
    /// With `in.wav`: a rising tone on the left and beats of noise on the right, in which any shift shows.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let mut random = fastrand::Rng::with_seed(1);
        let times = (0..SECONDS * 48_000).map(|index| index as f64 / 48_000.0);
        let left = times.clone().map(|time| (0.4 * (TAU * time * (200.0 + 40.0 * time)).sin()) as f32);
        let right = times.map(|time| ((random.f64() - 0.5) * (-20.0 * (time % 0.7)).exp()) as f32);
        std::fs::write(folder.0.path().join("in.wav"), wav(48_000, &[left.collect(), right.collect()])).unwrap();
        folder
    }

    /// Runs ffmpeg, and returns the file that the last word names.
    #[track_caller]
    fn ffmpeg(&self, line: &str) -> Vec<u8> {
        let status =
            Command::new("ffmpeg").args(["-v", "error", "-y"]).args(line.split(' ')).current_dir(&self.0).status();
        assert!(status.unwrap().success(), "{line}");
        std::fs::read(self.0.path().join(line.rsplit(' ').next().unwrap())).unwrap()
    }

    /// Makes a file, and checks that it sounds as ffmpeg decodes it. Returns its length in seconds.
    #[track_caller]
    fn compare(&self, line: &str, tolerance: f32) -> f64 {
        let file = self.ffmpeg(line);
        let name = line.rsplit(' ').next().unwrap();
        let expected = heard(&self.ffmpeg(&format!("-i {name} -c:a pcm_f32le decoded.wav")));
        for (actual, expected) in heard(&file).iter().zip(&expected) {
            // ffmpeg keeps the padding of AAC's last packet, and the resampler treats an end in its own way.
            assert!(expected.len().abs_diff(actual.len()) <= 1200, "{line}: {} of {}", actual.len(), expected.len());
            let length = actual.len().min(expected.len()) - 200;
            let error = worst_error(&actual[..length], &expected[..length]);
            assert!(error <= tolerance, "{line}: {error}");
        }
        open(&file).unwrap().seconds()
    }
}

#[test_with::executable(ffmpeg)]
#[test]
fn every_format_has_the_length_and_the_samples_that_ffmpeg_finds() {
    let folder = Folder::new();
    for (options, tolerance) in [
        ("-c:a pcm_s24le -rf64 always a.wav", 0.0),
        ("-ar 44100 a.flac", 0.0),
        ("-c:a alac a.m4a", 0.0),
        ("-ar 44100 a.ogg", 1e-4),
        ("-ar 44100 a.mp3", 1e-4),
        ("-q:a 4 a.mp3", 1e-4),
        ("-ar 24000 -b:a 8k a.mp3", 1e-4),
        // Each decoder makes its own noise for the bands that an encoder leaves to it.
        ("-ar 44100 -aac_pns 0 a.m4a", 1e-4),
        ("-ac 6 -aac_pns 0 a.m4a", 1e-4),
        ("a.opus", 1e-4),
        ("-c:a libopus -strict -2 -f mp4 a.m4a", 1e-4),
    ] {
        assert_eq!(folder.compare(&format!("-i in.wav {options}"), tolerance), SECONDS as f64, "{options}");
    }
    folder.compare("-i in.wav -c:a adpcm_ima_wav a.wav", 2e-3);
    folder.compare("-i in.wav -write_xing 0 -q:a 4 a.mp3", 1e-4);
    folder.compare("-i in.wav -aac_pns 0 -movflags empty_moov -frag_duration 1000000 a.m4a", 1e-4);
    assert_eq!(folder.compare("-i in.wav -t 0.05 a.opus", 1e-4), 0.05);
    assert_eq!(folder.compare("-i in.wav -t 0.05 a.ogg", 1e-4), 0.05);
}

#[test_with::executable(ffmpeg)]
#[test]
fn a_file_that_was_cut_without_encoding_plays_its_part() {
    let folder = Folder::new();
    for (options, tolerance) in [("whole.flac", 0.0), ("whole.mp3", 1e-4), ("-aac_pns 0 whole.m4a", 1e-4)] {
        folder.ffmpeg(&format!("-i in.wav {options}"));
        let name = options.rsplit(' ').next().unwrap();
        let seconds = folder.compare(&format!("-i {name} -t 4 -c copy start-{name}"), tolerance);
        assert!((seconds - 4.0).abs() < 0.1, "{name}: {seconds}");
    }
    let seconds = folder.compare("-i whole.flac -ss 3 -t 4 -c copy middle.flac", 0.0);
    assert!((seconds - 4.0).abs() < 0.1, "{seconds}");
    // The edit list cuts at the very sample.
    let [whole, _] = heard(&folder.ffmpeg("-i whole.m4a -c copy copy.m4a"));
    let [middle, _] = heard(&folder.ffmpeg("-ss 3 -i whole.m4a -t 4 -c copy middle.m4a"));
    assert!(worst_error(&middle[2048..4 * 48_000], &whole[3 * 48_000 + 2048..7 * 48_000]) < 1e-4);
}

#[test_with::executable(ffmpeg)]
#[test]
fn apples_tag_gives_the_delay_and_the_length() {
    let folder = Folder::new();
    let [expected, _] = heard(&folder.ffmpeg("-i in.wav -t 1 -aac_pns 0 edited.m4a"));
    let mut file = folder.ffmpeg("-i in.wav -t 1 -aac_pns 0 -use_editlist 0 plain.m4a");
    let boxed = |name: &[u8], content: &[u8]| [&(content.len() as u32 + 8).to_be_bytes(), name, content].concat();
    let fields = [
        boxed(b"mean", b"\0\0\0\0com.apple.iTunes"),
        boxed(b"name", b"\0\0\0\0iTunSMPB"),
        boxed(b"data", b"\0\0\0\x01\0\0\0\0 00000000 00000400 00000000 0000000000009C40"),
    ];
    let tag = boxed(b"----", &fields.concat());
    // The list of tags is last in the file, so each box around it grows at its end.
    for name in [b"moov", b"udta", b"meta", b"ilst"] {
        let size_at = file.windows(4).rposition(|bytes| bytes == name).unwrap() - 4;
        let size = (file.len() - size_at + tag.len()) as u32;
        file[size_at..size_at + 4].copy_from_slice(&size.to_be_bytes());
    }
    assert!(heard(&[file, tag].concat())[0] == expected[..0x9c40]);
}

#[test_with::executable(ffmpeg)]
#[test]
fn tags_and_cover_art_change_nothing() {
    let folder = Folder::new();
    let art = folder.ffmpeg("-f lavfi -i mandelbrot=s=900x900 -frames:v 1 -q:v 1 art.jpg");
    let id3v1 = [&b"TAG"[..], &[b'x'; 125]].concat();
    let size = [21, 14, 7, 0].map(|shift| (art.len() >> shift & 0x7f) as u8);
    let id3v2 = [&b"ID3\x03\0\0"[..], &size, &art].concat();
    let ape = [&art, &b"APETAGEX\xd0\x07\0\0"[..], &(art.len() as u32 + 32).to_le_bytes(), &[0; 16]].concat();
    for options in ["a.flac", "a.mp3", "-write_xing 0 a.mp3"] {
        let plain = folder.ffmpeg(&format!("-i in.wav -t 2 {options}"));
        let expected = heard(&plain);
        let mut tagged = vec![[&plain[..], &id3v1].concat(), [&id3v2[..], &plain, &ape, &id3v1].concat()];
        if options.ends_with("mp3") {
            tagged.extend([[&plain[..], &art].concat(), [&plain[..], &id3v2].concat()]);
        }
        for (index, file) in tagged.iter().enumerate() {
            assert!(heard(file) == expected, "{options}, {index}");
        }
    }
}

#[test_with::executable(ffmpeg)]
#[test]
fn a_bad_frame_of_an_mp3_is_silent_and_the_rest_stays_in_its_place() {
    /// At 128 kbit/s and 48 kHz.
    const FRAME_BYTES: usize = 384;
    let folder = Folder::new();
    for options in ["a.mp3", "-write_xing 0 a.mp3"] {
        let good = folder.ffmpeg(&format!("-i in.wav -t 4 -b:a 128k -id3v2_version 0 {options}"));
        let [expected, _] = heard(&good);
        for damaged in [0..40, 4..40] {
            let mut file = good.clone();
            file[100 * FRAME_BYTES..][damaged].fill(0xff);
            let [left, _] = heard(&file);
            assert_eq!(left.len(), expected.len());
            assert!(left[..97 * 1152] == expected[..97 * 1152] && left[105 * 1152..] == expected[105 * 1152..]);
            let silent = left[97 * 1152..105 * 1152].iter().filter(|&&sample| sample == 0.0).count();
            assert!(silent >= 1152, "{options}");
        }
    }
}

#[test_with::executable(ffmpeg)]
#[test]
fn damage_is_named() {
    let folder = Folder::new();
    for options in ["a.flac", "a.mp3", "-movflags +faststart a.m4a"] {
        let file = folder.ffmpeg(&format!("-i in.wav -t 4 {options}"));
        assert!(refusal(&file[..file.len() / 3]).contains("cut short"), "{options}");
    }
    for name in ["a.flac", "a.ogg"] {
        assert!(refusal(&folder.ffmpeg(&format!("-i in.wav -t 2 {name}")).repeat(2)).contains("joined"), "{name}");
    }
    let other_rate = folder.ffmpeg("-i in.wav -t 1 -ar 44100 b.mp3");
    assert!(refusal(&[folder.ffmpeg("-i in.wav -t 1 a.mp3"), other_rate].concat()).contains("joined"));
    for name in ["a.flac", "a.mp3", "a.ogg", "a.opus", "a.m4a"] {
        let mut file = folder.ffmpeg(&format!("-i in.wav {name}"));
        let length = file.len();
        file[length / 3..length / 2].fill(0x55);
        let message = try_heard(&open(&file).unwrap()).map(drop).expect_err(name).to_string();
        assert!(message.starts_with("cannot decode a.wav: the file is damaged at"), "{name}: {message}");
    }
}

#[test_with::executable(ffmpeg)]
#[test]
fn parts_of_any_format_join_in_any_order() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(5);
    for name in ["a.mp3", "a.ogg", "a.flac", "a.m4a", "a.opus"] {
        let file = folder.ffmpeg(&format!("-i in.wav {name}"));
        let fresh = || [Cue { sound: Arc::new(open(&file).unwrap()), volume: 3.0, ..cue(vec![0.0]) }];
        let whole = mixed(&fresh(), 0, SECONDS * 48_000);
        for first in [530_000, random.usize(..500_000), 130_000] {
            assert!(mixed(&fresh(), first as i64, 20_000) == whole[first..first + 20_000], "{name} at {first}");
        }
    }
}
