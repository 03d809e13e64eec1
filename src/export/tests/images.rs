use std::io::Cursor;

use super::*;

/// Frames that take every filter and both compressors, with a repeat among them.
fn varied_frames() -> Vec<Surface> {
    let mut random = fastrand::Rng::with_seed(5);
    let square =
        |left: u32, alpha| {
            picture(131, 40, |x, y| {
                if (left..left + 3).contains(&x) && y > 9 { [255, 99, 71, 255] } else { [9, 80, 200, alpha] }
            })
        };
    vec![
        square(3, 255),
        square(3, 255),
        square(128, 255),
        square(20, 128),
        square(40, 0),
        picture(131, 40, |_, y| [y as u8, 7, 200, 255]),
        picture(131, 40, |x, y| [x as u8, y as u8, 0, 255]),
        picture(131, 40, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255]),
        picture(131, 40, |_, _| random.u32(..).to_le_bytes()),
    ]
}

#[test]
fn png_frames_are_exact_and_a_shard_has_the_same_bytes() {
    let (folder, frames) = (tempfile::tempdir().unwrap(), varied_frames());
    export(&folder.path().join("new/whole/%02d.png"), 30.0, &frames, &[]);
    for (number, frame) in frames.iter().enumerate() {
        let image = image::open(folder.path().join(format!("new/whole/{number:02}.png"))).unwrap();
        assert_eq!(image.to_rgba8().into_raw(), straight(frame), "frame {number}");
    }
    let mut shard = Exporter::create(request(&folder.path().join("shard/5%%-%d.png"), 30.0, 1..3, &frames[0])).unwrap();
    frames[1..3].iter().for_each(|frame| shard.push(frame).unwrap());
    shard.finish(&[]).unwrap();
    assert_eq!(names_in(&folder.path().join("shard")), ["5%-1.png", "5%-2.png"]);
    let bytes = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    assert_eq!(bytes("shard/5%-1.png"), bytes("new/whole/01.png"));
}

#[test]
fn the_smallest_pictures_are_exact() {
    let path = tempfile::tempdir().unwrap();
    for (width, height) in [(1, 1), (1, 5), (2, 1), (5, 2)] {
        let frame = picture(width, height, |x, y| [x as u8 * 50, y as u8 * 50, 9, 255]);
        for name in ["a.png", "a.gif"] {
            export(&path.path().join(name), 30.0, std::slice::from_ref(&frame), &[]);
            assert_eq!(image::open(path.path().join(name)).unwrap().to_rgba8().into_raw(), straight(&frame));
        }
    }
}

#[test]
fn apng_has_exact_pixels_and_delays() {
    let (folder, frames) = (tempfile::tempdir().unwrap(), varied_frames());
    export(&folder.path().join("a.apng"), 29.97, &frames, &[]);
    let bytes = std::fs::read(folder.path().join("a.apng")).unwrap();
    let shown = decoded(image::codecs::png::PngDecoder::new(Cursor::new(bytes)).unwrap().apng().unwrap());
    assert_eq!(shown.len(), frames.len());
    for ((pixels, delay), frame) in shown.iter().zip(&frames) {
        assert_eq!(*pixels, straight(frame));
        assert!((delay - 1000.0 / 29.97).abs() < 1e-5, "{delay}");
    }
}
