use std::io::Cursor;

use super::*;

fn encoded(fps: f64, frames: &[Surface]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    export(&folder.path().join("a.gif"), fps, frames, &[]);
    std::fs::read(folder.path().join("a.gif")).unwrap()
}

fn shown(fps: f64, frames: &[Surface]) -> Vec<(Vec<u8>, f64)> {
    decoded(image::codecs::gif::GifDecoder::new(Cursor::new(encoded(fps, frames))).unwrap())
}

fn gradient(x: u32, y: u32) -> [u8; 4] {
    [x as u8, y as u8 * 2, 200 - y as u8, 255]
}

#[test]
fn delays_add_up_and_each_frame_shows_its_time() {
    for (fps, count) in [(0.5, 2), (24.0, 25), (29.97, 100), (49.9, 60), (50.0, 7), (60.0, 61), (60.0, 1), (240.0, 250)]
    {
        let frames: Vec<_> = (0..count).map(|number| picture(1, 1, |_, _| [number, 0, 0, 255])).collect();
        let (shown, mut time) = (shown(fps, &frames), 0.0);
        assert!(fps > 50.0 || shown.len() == frames.len());
        for (pixels, delay) in shown {
            assert!(delay >= 20.0 && (f64::from(pixels[0]) * 1000.0 / fps - time).abs() < 17.0, "{fps} fps at {time}");
            time += delay;
        }
        assert!((time - f64::from(count) * 1000.0 / fps).abs() <= 5.0, "{fps} fps: {time}");
    }
}

#[test]
fn few_colours_are_exact_and_transparency_leaves_nothing_behind() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..60 {
        let mut frame = picture(24, 16, |_, _| [0; 4]);
        let mut change = |_| {
            let (left, top, kind) = (random.u32(..24), random.u32(..16), random.u8(..5));
            let color = [0, random.u32(..) | 0xff00_0000][usize::from(kind % 2)];
            (top..random.u32(top..=16)).for_each(|y| frame.row_mut(y)[left as usize..].fill(color));
            frame.clone()
        };
        let frames: Vec<_> = (0..8).map(&mut change).collect();
        let visible =
            |bytes: &[u8]| bytes.chunks(4).map(|pixel| (pixel[3] > 0).then(|| pixel.to_vec())).collect::<Vec<_>>();
        for ((pixels, _), frame) in shown(25.0, &frames).iter().zip(&frames) {
            assert_eq!(visible(pixels), visible(&straight(frame)));
        }
    }
}

#[test]
fn all_256_entries_are_used_even_after_an_approximate_frame() {
    let frames = [picture(256, 64, gradient), picture(256, 64, |x, _| gradient(x, 0))];
    assert_eq!(shown(25.0, &frames)[1].0, straight(&frames[1]));
    assert_eq!(shown(25.0, &frames[1..])[0].0, straight(&frames[1]));
}

#[test]
fn uniform_areas_stay_true_among_noise() {
    let mut random = fastrand::Rng::with_seed(7);
    let noise: Vec<u32> = (0..256 * 200).map(|_| random.u32(..) | 0xff00_0000).collect();
    // Bars that are at first too thin to count as uniform.
    let bar = |y: u32| [y as u8 / 12 * 15, 250 - y as u8 / 12 * 9, 77, 255];
    let frames = [1, 30].map(|length| {
        picture(256, 192, |x, y| if x < length { bar(y) } else { noise[(y * 256 + x) as usize].to_le_bytes() })
    });
    let pixels = &shown(25.0, &frames)[1].0;
    for (x, y) in (0..192).flat_map(|y| (0..30).map(move |x| (x, y))) {
        let pixel = &pixels[(y * 256 + x) as usize * 4..][..4];
        assert!(pixel.iter().zip(bar(y)).all(|(shown, meant)| shown.abs_diff(meant) <= 3), "{x}, {y}: {pixel:?}");
    }
}

#[test]
fn gradients_have_no_bands_and_only_what_moves_is_stored() {
    let frames = [40, 50].map(|left| {
        picture(256, 96, |x, y| if (left..left + 20).contains(&x) && y >= 88 { [255; 4] } else { gradient(x, y) })
    });
    let (shown, meant) = (shown(25.0, &frames), straight(&frames[0]));
    let block_error = |left: usize, top: usize, channel: usize| {
        let places = (0..64).map(|at| ((top + at / 8) * 256 + left + at % 8) * 4 + channel);
        (places.map(|at| f64::from(shown[0].0[at]) - f64::from(meant[at])).sum::<f64>() / 64.0).abs()
    };
    let errors: Vec<f64> =
        (0..30 * 9 * 3).map(|at| block_error(8 + at % 30 * 8, 8 + at / 30 % 9 * 8, at / 270)).collect();
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(mean < 0.6, "{mean}");

    let mut file = ::gif::Decoder::new(Cursor::new(encoded(25.0, &frames))).unwrap();
    file.read_next_frame().unwrap();
    let second = file.read_next_frame().unwrap().unwrap();
    assert_eq!((second.left, second.top, second.width, second.height), (40, 88, 30, 8));
    assert_eq!(file.repeat(), ::gif::Repeat::Infinite);
}

#[test]
fn the_still_parts_of_a_transparent_gif_do_not_flicker() {
    let mut random = fastrand::Rng::with_seed(8);
    let photo = picture(160, 96, |x, y| gradient(x, y).map(|channel| channel.saturating_add(random.u8(..12))));
    // Two dots that change colour: one crosses the photo and leaves it, and one sets off later in the far corner.
    let dot = |frame: u32, x: u32, y: u32| {
        let near = |(cx, cy): (u32, u32)| x.abs_diff(cx).pow(2) + y.abs_diff(cy).pow(2) < 100;
        (near((30 + frame * 7, 40)) || near((frame.max(10) + 2, 115))).then_some([255, frame as u8 * 9, 0, 255])
    };
    let behind = |x: u32, y: u32| if x < 160 && y < 96 { photo.row(y)[x as usize].to_le_bytes() } else { [0; 4] };
    let frames: Vec<_> =
        (0..24).map(|frame| picture(220, 128, |x, y| dot(frame, x, y).unwrap_or(behind(x, y)))).collect();
    let shown = shown(25.0, &frames);
    for frame in 1..frames.len() {
        let (mut flickering, mut error) = (0, 0.0);
        for (at, &meant) in frames[frame].pixels.iter().enumerate().filter(|(_, meant)| **meant != 0) {
            let [before, now] = [frame - 1, frame].map(|frame| &shown[frame].0[4 * at..][..4]);
            flickering += usize::from(frames[frame - 1].pixels[at] == meant && before != now);
            error += f64::from(now.iter().zip(meant.to_le_bytes()).map(|(a, b)| a.abs_diff(b)).max().unwrap());
        }
        assert_eq!(flickering, 0, "frame {frame}");
        assert!(error / (160.0 * 96.0) < 8.0, "frame {frame}: {error}");
        assert_eq!(shown[frame].0[4 * (115 * 220 + frame.max(10) + 2)..][..4], [255, frame as u8 * 9, 0, 255]);
    }
}
