use std::io::Cursor;

use anyhow::Result;
use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::pixels::kernels::reference::{color_at, random_image};
use crate::pixels::{Color, Image};
use crate::test_support::{corpus, expected_rows, gunzip};

const ROOM: usize = 16 << 20;
const INDEXED: LoadOptions = LoadOptions { key: None, indexed: true };
const RED: Color = Color::new(255, 0, 0, 255);

fn load(bytes: &[u8], name: &str) -> Result<Image> {
    decode(bytes, name, LoadOptions::default(), &Budget::new(ROOM))
}

fn colors(image: &Image) -> Vec<Color> {
    let width = image.width();
    (0..width * image.height()).map(|at| color_at(image, (at % width) as i32, (at / width) as i32).unwrap()).collect()
}

/// The greatest and the mean difference. The colour of a pixel that is transparent on both sides does not count.
fn difference(image: &Image, expected: &[u8]) -> (u8, f64) {
    let colors = colors(image);
    assert_eq!(colors.len() * 4, expected.len());
    let pairs = colors.iter().zip(expected.chunks(4)).filter(|(got, wanted)| got.a > 0 || wanted[3] > 0);
    let errors: Vec<u8> =
        pairs.flat_map(|(got, wanted)| (0..4).map(|c| got.channels()[c].abs_diff(wanted[c]))).collect();
    let sum: f64 = errors.iter().copied().map(f64::from).sum();
    (errors.into_iter().max().unwrap_or(0), sum / expected.len() as f64)
}

fn sample_files() -> Vec<(String, Vec<u8>)> {
    let palette = [RED, Color::WHITE, Color::BLACK];
    let images = [None, Some(&palette[..])].map(|palette| random_image(&mut Rng::with_seed(1), 21, 13, palette));
    let files = WRITTEN_EXTENSIONS.iter().flat_map(|extension| images.iter().map(move |image| (extension, image)));
    let files = files.map(|(extension, image)| (format!("art.{extension}"), image.encode(extension).unwrap()));
    files.chain([("film.png".into(), film(png::BitDepth::Eight))]).collect()
}

fn corpus_files() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for folder in ["images", "animations"].map(corpus) {
        for row in expected_rows(&folder) {
            files.push((row[0].clone(), std::fs::read(folder.join(&row[0])).unwrap()));
        }
    }
    files
}

/// Three pixels wide: all red and then cleared, a white pixel on the left that is taken back, and one on the right.
fn film(depth: png::BitDepth) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(depth);
    encoder.set_animated(3, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for (x, width, color, dispose) in [
        (0, 3, RED, png::DisposeOp::Background),
        (0, 1, Color::WHITE, png::DisposeOp::Previous),
        (2, 1, Color::WHITE, png::DisposeOp::None),
    ] {
        writer.set_frame_dimension(width, 1).unwrap();
        writer.set_frame_position(x, 0).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.set_frame_delay(x as u16, 8).unwrap();
        let pixel = color.channels().map(|channel| vec![channel; depth as usize / 8]).concat();
        writer.write_image_data(&pixel.repeat(width as usize)).unwrap();
    }
    writer.finish().unwrap();
    file
}

#[test_with::path(../shared/corpus/images)]
#[test]
fn corpus_images_give_their_expected_pixels() {
    let folder = corpus("images");
    let mut with_palette = 0;
    for row in expected_rows(&folder) {
        let (name, bytes) = (&row[0], std::fs::read(folder.join(&row[0])).unwrap());
        let (image, expected) = (load(&bytes, name).unwrap(), gunzip(&folder.join(format!("{name}.rgba.gz"))));
        assert_eq!([image.width().to_string(), image.height().to_string()], row[1..3], "{name}");
        let (most, mean) = difference(&image, &expected);
        let lossy = name.ends_with(".jpg") || name == "hopper.webp";
        let sixteen_bits = name.ends_with("16.png") || name.starts_with("rgb16");
        assert!(if lossy { mean < 1.0 } else { most <= sixteen_bits.into() }, "{name}: {most} at most, {mean} mean");
        assert_eq!(read_size(Cursor::new(&bytes), name).unwrap(), (image.width(), image.height()), "{name}");
        match decode(&bytes, name, INDEXED, &Budget::new(ROOM)) {
            Ok(indexed) => {
                assert_eq!(difference(&indexed, &expected).0, 0, "{name}");
                with_palette += 1;
            }
            Err(fault) => assert!(fault.to_string().contains("no palette"), "{fault}"),
        }
    }
    assert_eq!(with_palette, 11);
}

#[test_with::path(../shared/corpus/animations)]
#[test]
fn corpus_animations_give_their_expected_frames_and_delays() {
    let folder = corpus("animations");
    for row in expected_rows(&folder) {
        let name = &row[0];
        let frames = decode_frames(&std::fs::read(folder.join(name)).unwrap(), name, &Budget::new(ROOM), 99).unwrap();
        let delays: Vec<_> = frames.iter().map(|(_, seconds)| format!("{:.0}", seconds.unwrap() * 1000.0)).collect();
        assert_eq!(delays.join(","), row[4], "{name}");
        let expected = gunzip(&folder.join(format!("{name}.rgba.gz")));
        for ((frame, _), expected) in frames.iter().zip(expected.chunks(expected.len() / frames.len())) {
            assert_eq!(difference(frame, expected).0, 0, "{name}");
        }
    }
}

#[test]
fn an_animated_png_keeps_a_cleared_area_clear() {
    let (clear, white) = (Color::TRANSPARENT, Color::WHITE);
    for depth in [png::BitDepth::Eight, png::BitDepth::Sixteen] {
        let frames = decode_frames(&film(depth), "film.png", &Budget::new(ROOM), 3).unwrap();
        let shown: Vec<_> = frames.iter().map(|(frame, _)| colors(frame)).collect();
        assert_eq!(shown, [[RED; 3], [white, clear, clear], [clear, clear, white]]);
        assert_eq!((frames[0].1, frames[2].1), (Some(0.1), Some(0.25)));
        assert!(
            decode_frames(&film(depth), "", &Budget::new(ROOM), 2)
                .unwrap_err()
                .to_string()
                .contains("limit of 2 frames")
        );
        assert!(
            decode_frames(&film(depth), "", &Budget::new(35), 3).unwrap_err().to_string().contains("not enough memory")
        );
    }
}

#[test]
fn an_animated_webp_disposes_of_its_frames() {
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let frame = |x: u8, color, milliseconds: u8, dispose: u8| {
        let mut dot = Image::new(1, 1).unwrap();
        dot.write(&Color::channels(color)).unwrap();
        let header = [x / 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, milliseconds, 0, 0, dispose];
        chunk(b"ANMF", &[&header, &dot.encode("webp").unwrap()[12..]].concat())
    };
    let header = [&b"WEBP"[..], &chunk(b"VP8X", &[0x12, 0, 0, 0, 2, 0, 0, 0, 0, 0]), &chunk(b"ANIM", &[0; 6])].concat();
    let (clear, white) = (Color::TRANSPARENT, Color::WHITE);
    let body = [header, frame(0, RED, 50, 1), frame(2, white, 250, 0), frame(0, white, 20, 0)].concat();
    let frames = decode_frames(&chunk(b"RIFF", &body), "film.webp", &Budget::new(ROOM), 9).unwrap();
    let shown: Vec<_> = frames.iter().map(|(frame, _)| colors(frame)).collect();
    assert_eq!(shown, [[RED, clear, clear], [clear, clear, white], [white, clear, white]]);
    assert_eq!(frames.iter().map(|frame| frame.1.unwrap()).collect::<Vec<_>>(), [0.05, 0.25, 0.02]);
}

#[test]
fn saved_images_load_again_whatever_they_are_called() {
    let image = random_image(&mut Rng::with_seed(2), 9, 7, None);
    for extension in ["PNG", "apng", "Bmp", "webp", "qoi", "tga"] {
        let name = if extension == "tga" { "A.TGA" } else { "misnamed.jpg" };
        assert_eq!(load(&image.encode(extension).unwrap(), name).unwrap(), image, "{extension}");
    }
    let mut uniform = Image::new(8, 8).unwrap();
    uniform.write(&[200, 100, 50, 255].repeat(64)).unwrap();
    for (extension, tolerance) in [("gif", 0), ("JPEG", 2)] {
        assert!(difference(&load(&uniform.encode(extension).unwrap(), "").unwrap(), uniform.bytes()).0 <= tolerance);
    }
    assert!(image.encode("pgn").unwrap_err().to_string().contains("did you mean 'png'"));
}

#[test]
fn palettes_survive_saving_with_their_repeated_entries() {
    for (extension, alpha, count) in
        [("png", 77, 5), ("gif", 0, 8), ("bmp", 255, 5), ("bmp", 255, 256), ("gif", 0, 256)]
    {
        let mut palette = vec![RED; count];
        palette[1] = Color::new(1, 2, 3, alpha);
        let image = random_image(&mut Rng::with_seed(3), 9, 7, Some(&palette));
        assert_eq!(
            decode(&image.encode(extension).unwrap(), "", INDEXED, &Budget::new(ROOM)).unwrap(),
            image,
            "{extension}"
        );
    }
}

#[test]
fn a_key_makes_its_colour_transparent() {
    let image = random_image(&mut Rng::with_seed(4), 30, 10, Some(&[RED, Color::WHITE, RED]));
    let expected: Vec<_> =
        colors(&image).iter().map(|&own| if own == RED { Color { a: 0, ..RED } } else { own }).collect();
    for indexed in [false, true] {
        let keyed =
            decode(&image.encode("bmp").unwrap(), "", LoadOptions { key: Some(RED), indexed }, &Budget::new(ROOM))
                .unwrap();
        assert_eq!(colors(&keyed), expected);
    }
}

#[test]
fn what_is_too_large_is_refused_from_its_header() {
    for (name, bytes) in sample_files().into_iter().filter(|(name, _)| name.starts_with("art")) {
        let fault =
            decode(&bytes, &name, LoadOptions::default(), &Budget::new(21 * 13 * 4 - 1)).unwrap_err().to_string();
        assert!(fault.contains(&name) && fault.contains("not enough memory"), "{fault}");
    }
    let mut bytes = Image::new(1, 1).unwrap().encode("bmp").unwrap();
    bytes[18..26].copy_from_slice(&[20_000u32.to_le_bytes(); 2].concat());
    let fault = decode(&bytes, "big.bmp", LoadOptions::default(), &Budget::new(usize::MAX)).unwrap_err().to_string();
    assert!(fault.contains("20000x20000 pixels is too large"), "{fault}");
}

#[test]
fn a_file_cut_short_is_an_error_unless_no_pixel_is_missing() {
    cut_short(sample_files());
}

#[test_with::path(../shared/corpus/images, ../shared/corpus/animations)]
#[test]
fn corpus_files_that_are_cut_short_or_mutated_are_never_misread() {
    cut_short(corpus_files());
    mutate(&corpus_files());
}

fn cut_short(files: Vec<(String, Vec<u8>)>) {
    for (name, bytes) in files {
        let read = |bytes: &[u8]| decode_frames(bytes, &name, &Budget::new(ROOM), 99);
        let whole = read(&bytes).unwrap();
        let near_the_end = (1..12).map(|missing| bytes.len() - missing);
        for length in (0..24).map(|part| bytes.len() * part / 24).chain(near_the_end) {
            match read(&bytes[..length]) {
                Ok(frames) => assert!(frames == whole, "{name} cut to {length} of {} bytes", bytes.len()),
                Err(fault) => assert!(fault.to_string().contains(&name), "{fault}"),
            }
        }
        assert!(load(&bytes[..bytes.len() / 2], &name).is_err() || whole.len() > 1, "{name}");
    }
}

/// Frames of one pixel, each with its delay in hundredths of a second.
fn gif_film(delays: &[u16]) -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), 1, 1, &[255, 0, 0, 0, 0, 255]).unwrap();
    for (index, &delay) in (0..).zip(delays) {
        encoder.write_frame(&gif::Frame { delay, ..gif::Frame::from_indexed_pixels(1, 1, [index % 2], None) }).unwrap();
    }
    encoder.into_inner().unwrap()
}

#[test]
fn a_gif_plays_as_in_browsers() {
    let frames = decode_frames(&gif_film(&[0, 1, 2, 7]), "", &Budget::new(ROOM), 9).unwrap();
    assert_eq!(frames.iter().map(|frame| frame.1.unwrap()).collect::<Vec<_>>(), [0.1, 0.1, 0.02, 0.07]);
}

#[test]
fn a_file_that_lacks_only_its_end_marker_loads() {
    let budget = &Budget::new(ROOM);
    for (name, bytes) in sample_files().into_iter().chain([("film.gif".into(), gif_film(&[5, 5, 5]))]) {
        let marker = [("png", 12), ("gif", 1)].into_iter().find(|(extension, _)| name.ends_with(extension));
        for lacking in 1..=marker.map_or(0, |(_, length)| length) {
            let cut = &bytes[..bytes.len() - lacking];
            assert_eq!(load(cut, &name).unwrap(), load(&bytes, &name).unwrap());
            assert_eq!(decode(cut, "", INDEXED, budget).ok(), decode(&bytes, "", INDEXED, budget).ok());
            assert_eq!(decode_frames(cut, "", budget, 9).unwrap(), decode_frames(&bytes, "", budget, 9).unwrap());
        }
    }
    // The third frame is announced, in 8 bytes, and then does not come.
    let cut = &gif_film(&[5, 5, 5])[..gif_film(&[5, 5]).len() - 1 + 8];
    assert!(decode_frames(cut, "", budget, 9).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn every_orientation_is_turned_upright() {
    use image::{ImageEncoder, metadata::Orientation};
    let stored = image::RgbaImage::from_fn(3, 2, |x, y| image::Rgba([x as u8, y as u8, 0, 255]));
    for code in 1..=8 {
        let mut file = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
        let exif = [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[code], &[0; 6]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        let mut expected = image::DynamicImage::from(stored.clone());
        expected.apply_orientation(Orientation::from_exif(code).unwrap());
        assert_eq!(load(&file, "").unwrap().bytes(), expected.as_bytes(), "{code}");
        assert_eq!(read_size(Cursor::new(&file), "").unwrap(), (expected.width(), expected.height()));
    }
}

#[test]
fn mutated_files_give_an_image_or_a_named_error() {
    mutate(&sample_files());
}

fn mutate(files: &[(String, Vec<u8>)]) {
    let random = &mut Rng::with_seed(5);
    for (name, bytes) in files.iter().filter(|(_, bytes)| bytes.len() < 12_000) {
        for _ in 0..60 {
            let mut bytes = bytes.clone();
            for _ in 0..random.u8(1..4) {
                let reach = if random.bool() { bytes.len().min(64) } else { bytes.len() };
                bytes[random.usize(..reach)] = if random.bool() { random.u8(..) } else { random.u8(..3) };
            }
            let first_frame =
                decode_frames(&bytes, name, &Budget::new(1 << 20), 99).map(|mut frames| frames.remove(0).0);
            for result in [first_frame, decode(&bytes, name, INDEXED, &Budget::new(1 << 20))] {
                match result {
                    Ok(image) => assert!(color_at(&image, 0, 0).is_some()),
                    Err(fault) => assert!(fault.to_string().contains(name), "{fault}"),
                }
            }
        }
    }
}
