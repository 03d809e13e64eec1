//! The expected colours follow from each space's published primaries and curve.

use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::{ExtendedColorType, ImageEncoder};
use moxcms::{ColorProfile, DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse, Matrix3d, ProfileClass};

use super::*;
use crate::budget::Budget;
use crate::pixels::Color;
use crate::pixels::kernels::reference::color_at;

const RED: [u8; 3] = [200, 60, 40];
const RED_FROM_ADOBE_RGB: [u8; 4] = [231, 57, 34, 255];

/// A file of 8x8 pixels that are all the same.
fn file(format: &str, pixel: &[u8], kind: ExtendedColorType, profile: &[u8]) -> Vec<u8> {
    fn write(mut encoder: impl ImageEncoder, pixel: &[u8], kind: ExtendedColorType, profile: &[u8]) {
        encoder.set_icc_profile(profile.to_vec()).unwrap();
        encoder.write_image(&pixel.repeat(64), 8, 8, kind).unwrap();
    }
    let mut file = Vec::new();
    match format {
        "png" => write(PngEncoder::new(&mut file), pixel, kind, profile),
        "jpeg" => write(JpegEncoder::new_with_quality(&mut file, 100), pixel, kind, profile),
        _ => write(WebPEncoder::new_lossless(&mut file), pixel, kind, profile),
    }
    file
}

fn first_color(file: &[u8], options: LoadOptions) -> [u8; 4] {
    color_at(&decode(file, "a", options, &Budget::new(1 << 20)).unwrap(), 0, 0).unwrap().channels()
}

#[track_caller]
fn assert_shows(file: &[u8], expected: [u8; 4]) {
    let shown = first_color(file, LoadOptions::default());
    // A JPEG file is a level off before it is converted.
    let tolerance = if file.starts_with(b"\xff\xd8") { 2 } else { 1 };
    assert!(
        shown.iter().zip(expected).all(|(got, wanted)| got.abs_diff(wanted) <= tolerance),
        "{shown:?}, not {expected:?}"
    );
}

fn adobe_rgb() -> Vec<u8> {
    ColorProfile::new_adobe_rgb().encode().unwrap()
}

#[test]
fn wide_colours_are_converted_in_every_format() {
    let display_p3 = ColorProfile::new_display_p3().encode().unwrap();
    for format in ["png", "jpeg", "webp"] {
        assert_shows(&file(format, &RED, ExtendedColorType::Rgb8, &adobe_rgb()), RED_FROM_ADOBE_RGB);
        assert_shows(&file(format, &RED, ExtendedColorType::Rgb8, &display_p3), [217, 42, 23, 255]);
    }
    assert_shows(&file("png", &[200, 60, 40, 77], ExtendedColorType::Rgba8, &adobe_rgb()), [231, 57, 34, 77]);
}

#[test]
fn srgb_and_a_damaged_profile_keep_the_bytes() {
    for profile in [ColorProfile::new_srgb().encode().unwrap(), adobe_rgb()[..100].to_vec()] {
        for level in 0..=255 {
            let pixel = [level, 255 - level, 3, level];
            let file = file("png", &pixel, ExtendedColorType::Rgba8, &profile);
            assert_eq!(first_color(&file, LoadOptions::default()), pixel);
        }
    }
}

#[test]
fn greys_follow_their_curve_at_their_own_depth() {
    let linear = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    assert_shows(&file("jpeg", &[128], ExtendedColorType::L8, &linear), [188, 188, 188, 255]);
    assert_shows(&file("png", &[128, 9], ExtendedColorType::La8, &linear), [188, 188, 188, 9]);
    // In 8 bits this would be 0.
    assert_shows(&file("png", &100u16.to_ne_bytes(), ExtendedColorType::L16, &linear), [5, 5, 5, 255]);
}

#[test]
fn palettes_and_animations_are_converted_and_a_key_is_the_files_own_colour() {
    let mut info = png::Info::with_size(1, 1);
    info.icc_profile = Some(adobe_rgb().into());
    let mut file = Vec::new();
    let mut encoder = png::Encoder::with_info(&mut file, info).unwrap();
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&RED[..]);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    (0..2).for_each(|_| writer.write_image_data(&[0]).unwrap());
    writer.finish().unwrap();

    assert_shows(&file, RED_FROM_ADOBE_RGB);
    let shown = first_color(&file, LoadOptions::default());
    assert_eq!(first_color(&file, LoadOptions { key: None, indexed: true }), shown);
    assert_eq!(first_color(&file, LoadOptions { key: Some(Color::new(200, 60, 40, 255)), indexed: false })[3], 0);
    let frames = decode_frames(&file, "a", &Budget::new(1 << 20), 2).unwrap();
    assert_eq!(frames.iter().map(|(frame, _)| frame.bytes()).collect::<Vec<_>>(), [shown; 2]);
}

/// A press on which cyan prints as the grey of lightness 50, and the other inks print nothing.
fn press_profile() -> Vec<u8> {
    let straight = |channels: usize| LutStore::Store16([0, 0xffff].repeat(channels));
    let mut profile = ColorProfile::default();
    profile.profile_class = ProfileClass::OutputDevice;
    profile.color_space = DataColorSpace::Cmyk;
    profile.pcs = DataColorSpace::Lab;
    profile.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: straight(4),
        clut_table: LutStore::Store16(
            [[0xff00, 0x8000, 0x8000].repeat(8), [0x7f80, 0x8000, 0x8000].repeat(8)].concat(),
        ),
        output_table: straight(3),
        lut_type: LutType::Lut16,
    }));
    profile.encode().unwrap()
}

/// One block of cyan. Each ink is 9 bits: the only code for a level, 7 bits of that level, and the end of the block.
fn cyan_jpeg(profile: &[u8]) -> Vec<u8> {
    let segment =
        |marker: u8, body: &[u8]| [&[0xff, marker][..], &(body.len() as u16 + 2).to_be_bytes(), body].concat();
    let one_code = |class: u8, symbol: u8| segment(0xc4, &[&[class, 1][..], &[0; 15], &[symbol]].concat());
    [
        vec![0xff, 0xd8],
        segment(0xee, b"Adobe\0\x64\0\0\0\0\0"),
        segment(0xe2, &[b"ICC_PROFILE\0\x01\x01", profile].concat()),
        segment(0xdb, &[&[0][..], &[8; 64]].concat()),
        segment(0xc0, &[8, 0, 8, 0, 8, 4, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0, 4, 0x11, 0]),
        one_code(0x00, 7),
        one_code(0x10, 0),
        segment(0xda, &[4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0]),
        vec![0x00, 0x3f, 0x9f, 0xcf, 0xef, 0xff, 0xd9],
    ]
    .concat()
}

#[test]
fn inks_are_converted_by_their_profile() {
    assert_shows(&cyan_jpeg(&press_profile()), [119, 119, 119, 255]);
    assert_shows(&cyan_jpeg(&adobe_rgb()), [0, 255, 255, 255]);
}
