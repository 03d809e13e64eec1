//! What the kernels must compute, one pixel at a time and straight from the definitions.

use std::array::from_fn;

use fastrand::Rng;

use crate::pixels::{Blend, BlitMode, Color, Image, Pixel, mul255};

/// Channels lean towards the values where kernels change course.
pub fn random_color(random: &mut Rng) -> Color {
    from_fn(|_| if random.u8(..3) == 0 { [0, 0, 1, 127, 128, 254, 255, 255][random.usize(..8)] } else { random.u8(..) })
        .into()
}

pub fn random_image(random: &mut Rng, width: u32, height: u32, palette: Option<&[Color]>) -> Image {
    let blank = palette.map_or(Image::new(width, height), |colors| Image::with_palette(width, height, colors.to_vec()));
    let (mut image, least_alpha) = (blank.unwrap(), if random.bool() { 255 } else { 0 });
    for at in 0..width * height {
        let color = random_color(random);
        let pixel = match palette {
            Some(palette) => Pixel::Index(random.i64(0..palette.len() as i64)),
            None => Pixel::Color(Color { a: color.a | least_alpha, ..color }),
        };
        image.set((at % width) as i32, (at / width) as i32, pixel).unwrap();
    }
    image
}

pub fn color_at(image: &Image, x: i32, y: i32) -> Option<Color> {
    image.get(x, y).map(|pixel| match pixel {
        Pixel::Color(color) => color,
        Pixel::Index(index) => image.color(index).unwrap(),
    })
}

pub fn all_modes() -> Vec<BlitMode> {
    let own = [BlitMode::Copy, BlitMode::Subtract, BlitMode::Or, BlitMode::And, BlitMode::Clear];
    Blend::NAMES.iter().map(|&(_, blend)| BlitMode::Blend(blend)).chain(own).collect()
}

/// How many levels a mode may be off: the CSS modes are computed in single precision or rounded twice.
pub fn tolerance(mode: BlitMode) -> u8 {
    matches!(mode, BlitMode::Blend(blend) if ![Blend::Over, Blend::Add, Blend::Xor].contains(&blend)).into()
}

pub fn distance(a: Color, b: Color) -> u8 {
    a.channels().into_iter().zip(b.channels()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

pub fn bitwise(mode: BlitMode, under: u8, source: u8) -> Option<u8> {
    match mode {
        BlitMode::Blend(Blend::Xor) => Some(under ^ source),
        BlitMode::Or => Some(under | source),
        BlitMode::And => Some(under & source),
        BlitMode::Clear => Some(under & !source),
        _ => None,
    }
}

pub fn nearest(palette: &[Color], color: Color) -> usize {
    let distance = |entry: Color| {
        let (a, b) = (entry.premultiplied().to_le_bytes(), color.premultiplied().to_le_bytes());
        (0..4).map(|channel| [1, 1, 1, 4][channel] * u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum::<u32>()
    };
    (0..palette.len()).min_by_key(|&index| (palette[index] != color, distance(palette[index]))).unwrap()
}

/// One straight pixel drawn on another, through `cover`.
pub fn blit_pixel(mode: BlitMode, under: Color, source: Color, cover: u8) -> Color {
    let (bottom, top) = (under.channels(), source.channels());
    let with_alpha = |alpha: u8, channel: &dyn Fn(usize) -> u8| Color::new(channel(0), channel(1), channel(2), alpha);
    let divide = |sum: u32, by: u32| ((sum + by / 2) / by.max(1)).min(255) as u8;
    let sum = |c: usize, weights: (u32, u32)| u32::from(top[c]) * weights.0 + u32::from(bottom[c]) * weights.1;
    let mean = |w: (u32, u32)| with_alpha(divide(w.0 + w.1, 255), &|c| divide(sum(c, w), w.0 + w.1));
    let alpha = mul255(source.a, cover);
    let (top_alpha, bottom_alpha) = (u32::from(alpha), u32::from(under.a));
    match mode {
        BlitMode::Copy if cover == 255 => source,
        BlitMode::Copy if cover > 0 => mean((u32::from(source.a) * u32::from(cover), bottom_alpha * u32::from(!cover))),
        _ if alpha == 0 => under,
        BlitMode::Blend(Blend::Over) => mean((top_alpha * 255, bottom_alpha * (255 - top_alpha))),
        BlitMode::Blend(Blend::Add) => {
            let total = alpha.saturating_add(under.a);
            with_alpha(total, &|c| divide(sum(c, (top_alpha, bottom_alpha)), total.into()))
        }
        BlitMode::Subtract => with_alpha(under.a, &|c| bottom[c].saturating_sub(mul255(top[c], alpha))),
        BlitMode::Blend(blend) if blend != Blend::Xor => {
            let (color, alpha) = css(blend, units(under), units(Color { a: alpha, ..source }));
            with_alpha(level(alpha), &|c| level(color[c] / alpha))
        }
        _ if alpha < 128 => under,
        _ => with_alpha(under.a, &|c| bitwise(mode, bottom[c], top[c]).unwrap()),
    }
}

/// One premultiplied pixel drawn on another.
pub fn composite_pixel(mode: Blend, under: u32, source: u32) -> u32 {
    let (bottom, top) = (under.to_le_bytes(), source.to_le_bytes());
    let straight =
        |pixel: [u8; 4]| (from_fn(|c| f64::from(pixel[c]) / f64::from(pixel[3].max(1))), f64::from(pixel[3]) / 255.0);
    u32::from_le_bytes(match mode {
        Blend::Over => from_fn(|c| top[c].saturating_add(mul255(bottom[c], 255 - top[3]))),
        Blend::Add => from_fn(|c| top[c].saturating_add(bottom[c])),
        Blend::Xor if top[3] < 128 => bottom,
        Blend::Xor => from_fn(|c| bottom[c] ^ Color { a: 0, ..Color::from_premultiplied(source) }.channels()[c]),
        _ => {
            let ([r, g, b], a) = css(mode, straight(bottom), straight(top));
            [r, g, b, a].map(level)
        }
    })
}

type Rgb = [f64; 3];

fn units(color: Color) -> (Rgb, f64) {
    let [r, g, b, a] = color.channels().map(|channel| f64::from(channel) / 255.0);
    ([r, g, b], a)
}

fn level(unit: f64) -> u8 {
    (unit * 255.0).round() as u8
}

/// Straight colours in, a premultiplied one out.
fn css(mode: Blend, (b, b_alpha): (Rgb, f64), (s, s_alpha): (Rgb, f64)) -> (Rgb, f64) {
    let mixed = match mode {
        Blend::Hue => set_luminosity(set_saturation(s, b), b),
        Blend::Saturation => set_luminosity(set_saturation(b, s), b),
        Blend::Color => set_luminosity(s, b),
        Blend::Luminosity => set_luminosity(b, s),
        _ => from_fn(|c| separable(mode, b[c], s[c])),
    };
    let color = from_fn(|c| s_alpha * ((1.0 - b_alpha) * s[c] + b_alpha * mixed[c]) + (1.0 - s_alpha) * b_alpha * b[c]);
    (color, s_alpha + b_alpha * (1.0 - s_alpha))
}

fn separable(mode: Blend, b: f64, s: f64) -> f64 {
    match mode {
        Blend::Multiply => b * s,
        Blend::Screen => b + s - b * s,
        Blend::Overlay => separable(Blend::HardLight, s, b),
        Blend::Darken => b.min(s),
        Blend::Lighten => b.max(s),
        Blend::ColorDodge if b == 0.0 => 0.0,
        Blend::ColorDodge => (b / (1.0 - s)).min(1.0),
        Blend::ColorBurn if b == 1.0 => 1.0,
        Blend::ColorBurn => 1.0 - ((1.0 - b) / s).min(1.0),
        Blend::HardLight if s <= 0.5 => b * 2.0 * s,
        Blend::HardLight => separable(Blend::Screen, b, 2.0 * s - 1.0),
        Blend::SoftLight if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
        Blend::SoftLight if b <= 0.25 => b + (2.0 * s - 1.0) * (((16.0 * b - 12.0) * b + 4.0) * b - b),
        Blend::SoftLight => b + (2.0 * s - 1.0) * (b.sqrt() - b),
        Blend::Difference => (b - s).abs(),
        Blend::Exclusion => b + s - 2.0 * b * s,
        _ => unreachable!("{mode:?} is not a separable CSS mode"),
    }
}

fn extremes([r, g, b]: Rgb) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn set_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ((low, high), (model_low, model_high)) = (extremes(color), extremes(model));
    color.map(|c| if high > low { (c - low) * (model_high - model_low) / (high - low) } else { 0.0 })
}

fn set_luminosity(color: Rgb, model: Rgb) -> Rgb {
    let luminosity = |[r, g, b]: Rgb| 0.3 * r + 0.59 * g + 0.11 * b;
    let wanted = luminosity(model);
    let color = color.map(|c| c + wanted - luminosity(color));
    match extremes(color) {
        (low, _) if low < -1e-9 => color.map(|c| wanted + (c - wanted) * wanted / (wanted - low)),
        (_, high) if high > 1.0 + 1e-9 => color.map(|c| wanted + (c - wanted) * (1.0 - wanted) / (high - wanted)),
        _ => color,
    }
}
