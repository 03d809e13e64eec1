//! The blend modes of W3C Compositing and Blending, on channels from 0 to 255.

use fearless_simd::prelude::*;

use super::lanes::*;
use super::opaque::mix_over_opaque;
use crate::pixels::Blend;

type Rgb<S> = [<S as Simd>::f32s; 3];

const PER_LEVEL: f32 = 1.0 / 255.0;
/// Stands in for a divisor of zero: well below one level, and well above rounding errors.
const TINY: f32 = 0.01;
/// The same, for a grey's distances from itself.
const SPECK: f32 = 1e-9;

/// The modes whose mixing function needs no floats, for `straight_bytes`.
pub const BYTE_MODES: [Blend; 8] = [
    Blend::Darken,
    Blend::Lighten,
    Blend::Multiply,
    Blend::Screen,
    Blend::Overlay,
    Blend::HardLight,
    Blend::Difference,
    Blend::Exclusion,
];

#[inline(always)]
pub fn straight_bytes<S: Simd>(simd: S, mode: Blend, under: S::u32s, source: S::u32s) -> S::u32s {
    let (b, s) = (under.bitcast::<S::u8s>(), source.bitcast::<S::u8s>());
    let mixed = match mode {
        Blend::Darken => b.min(s).bitcast(),
        Blend::Lighten => b.max(s).bitcast(),
        Blend::Difference => (b.max(s) - b.min(s)).bitcast(),
        Blend::Multiply => multiply(simd, under, source),
        Blend::Screen => !multiply(simd, !under, !source),
        Blend::Overlay => hard_light_bytes(simd, s, b),
        Blend::HardLight => hard_light_bytes(simd, b, s),
        _ => {
            let (b, s) = (split(simd, under), split(simd, source));
            join_products(simd, b.0 * (s.0 ^ 0xff) + s.0 * (b.0 ^ 0xff), b.1 * (s.1 ^ 0xff) + s.1 * (b.1 ^ 0xff))
        }
    };
    compose(simd, under, source, mixed)
}

#[inline(always)]
fn hard_light_bytes<S: Simd>(simd: S, b: S::u8s, s: S::u8s) -> S::u32s {
    // Screening is multiplying with everything inverted.
    let flip: S::u8s = s.bitcast::<S::i8s>().simd_lt(0).to_vector().bitcast();
    multiply(simd, (b ^ flip).bitcast(), ((s ^ flip) + (s ^ flip)).bitcast()) ^ flip.bitcast::<S::u32s>()
}

/// Blends a row of straight pixels by a mode that is not one of `BYTE_MODES`.
///
/// Mixing and composing are separate passes: the processor overlaps the turns of short loops, and waits in a long one.
#[inline(always)]
pub fn straight_floats<S: Simd>(simd: S, mode: Blend, row: &mut [u32], source: &[u32], mixed: &mut [u32]) {
    macro_rules! a_loop_for_each {
        ($($mode:ident)*) => {
            match mode {
                $(Blend::$mode => map_with_two(simd, mixed, (row, source), #[inline(always)] |_, b, s| {
                    rounded(simd, mix(simd, Blend::$mode, colors(simd, b), colors(simd, s)))
                }),)*
                _ => unreachable!("{mode:?} needs no floats"),
            }
        };
    }
    a_loop_for_each!(ColorDodge ColorBurn SoftLight Hue Saturation Color Luminosity);
    if row_is_opaque(row) {
        map_with_two(
            simd,
            row,
            (source, mixed),
            #[inline(always)]
            |b, s, mixed| mix_over_opaque(simd, b, mixed, s),
        );
    } else {
        map_with_two(
            simd,
            row,
            (source, mixed),
            #[inline(always)]
            |b, s, mixed| compose(simd, b, s, mixed),
        );
    }
}

#[inline(always)]
fn colors<S: Simd>(simd: S, pixels: S::u32s) -> Rgb<S> {
    let [r, g, b, _] = to_floats(simd, pixels);
    [r, g, b]
}

/// Pixels whose alpha means nothing.
#[inline(always)]
fn rounded<S: Simd>(_: S, color: Rgb<S>) -> S::u32s {
    // Adding this leaves the rounded number in a float's low byte, with nothing else below its top one.
    const ROUNDER: f32 = (1 << 23) as f32;
    let [r, g, b] = per_channel!(|color| (color + ROUNDER).bitcast::<S::u32s>());
    r | g << 8 | b << 16
}

/// Shows the colour of `mixed` where both straight pixels are present, and each one's own where it is alone.
#[inline(always)]
fn compose<S: Simd>(simd: S, under: S::u32s, source: S::u32s, mixed: S::u32s) -> S::u32s {
    if all_opaque(simd, under) {
        return mix_over_opaque(simd, under, mixed, source);
    }
    let (top, bottom, mixed) = (to_floats(simd, source), to_floats(simd, under), to_floats(simd, mixed));
    let bare = (-bottom[3] + 255.0) * PER_LEVEL;
    let alpha = bottom[3] + top[3] * bare;
    let share = top[3] / alpha.max(TINY);
    let [r, g, b] = per_channel!(|top, bottom, mixed| bottom + (mixed + (top - mixed) * bare - bottom) * share);
    from_floats(simd, [r, g, b, alpha])
}

#[inline(always)]
pub fn premultiplied<S: Simd>(simd: S, mode: Blend, under: S::u32s, source: S::u32s) -> S::u32s {
    let (top, bottom) = (to_floats(simd, source), to_floats(simd, under));
    let mixed = mix(simd, mode, divide(simd, bottom), divide(simd, top));
    let (top_only, bottom_only) = (-bottom[3] * PER_LEVEL + 1.0, -top[3] * PER_LEVEL + 1.0);
    let both = top[3] * bottom[3] * (PER_LEVEL * PER_LEVEL);
    let [r, g, b] =
        per_channel!(|top, bottom, mixed| (top * top_only + bottom * bottom_only + mixed * both).min(255.0));
    from_floats(simd, [r, g, b, top[3] + bottom[3] * bottom_only])
}

#[inline(always)]
fn divide<S: Simd>(simd: S, pixels: [S::f32s; 4]) -> Rgb<S> {
    let factor = S::f32s::splat(simd, 255.0) / pixels[3].max(1.0);
    per_channel!(|pixels| (pixels * factor).min(255.0))
}

/// The mixing function, of the backdrop `b` and the source `s`.
#[inline(always)]
fn mix<S: Simd>(simd: S, mode: Blend, b: Rgb<S>, s: Rgb<S>) -> Rgb<S> {
    let full = S::f32s::splat(simd, 255.0);
    match mode {
        Blend::Over | Blend::Add | Blend::Xor => s,
        Blend::Multiply => per_channel!(|b, s| b * s * PER_LEVEL),
        Blend::Screen => per_channel!(|b, s| b + s - b * s * PER_LEVEL),
        Blend::Overlay => per_channel!(|b, s| hard_light(simd, s, b)),
        Blend::Darken => per_channel!(|b, s| b.min(s)),
        Blend::Lighten => per_channel!(|b, s| b.max(s)),
        Blend::ColorDodge => per_channel!(|b, s| (b * full / (full - s).max(TINY)).min(full)),
        // Dividing by alpha can leave white a hair short, which must still count as white.
        Blend::ColorBurn => per_channel!(|b, s| full - ((-b + 254.9999).max(0.0) * full / s.max(TINY)).min(full)),
        Blend::HardLight => per_channel!(|b, s| hard_light(simd, b, s)),
        Blend::SoftLight => per_channel!(|b, s| soft_light(simd, b, s)),
        Blend::Difference => per_channel!(|b, s| (b - s).abs()),
        Blend::Exclusion => per_channel!(|b, s| b + s - b * s * (2.0 * PER_LEVEL)),
        Blend::Hue => recolored(simd, s, Some(b), b),
        Blend::Saturation => recolored(simd, b, Some(s), b),
        Blend::Color => recolored(simd, s, None, b),
        Blend::Luminosity => recolored(simd, b, None, s),
    }
}

#[inline(always)]
fn hard_light<S: Simd>(_: S, b: S::f32s, s: S::f32s) -> S::f32s {
    let product = b * s * (2.0 * PER_LEVEL);
    s.simd_le(127.5).select(product, (b + s) * 2.0 - product - 255.0)
}

/// The backdrop moves by the source's distance from mid-grey, times a curve of its own level.
#[inline(always)]
fn soft_light<S: Simd>(simd: S, b: S::f32s, s: S::f32s) -> S::f32s {
    // What turns the curves' powers of a level into those of a fraction, and doubles them.
    const LINEAR: f32 = 2.0 * PER_LEVEL;
    const SQUARE: f32 = LINEAR * PER_LEVEL;
    const CUBE: f32 = SQUARE * PER_LEVEL;
    let distance = s - 127.5;
    let darkening = b.mul_add_precise(-SQUARE, LINEAR);
    let near_black = b.mul_add_precise(16.0 * CUBE, -12.0 * SQUARE).mul_add_precise(b, 3.0 * LINEAR);
    let darkens = distance.bitcast::<S::i32s>().simd_lt(0);
    let beyond = b.sqrt().mul_add_precise(S::f32s::splat(simd, 2.0 * PER_LEVEL.sqrt()), b * -LINEAR);
    // The two curves touch where they meet, so the lesser is the right one to a fifth of a level.
    let curve = darkens.select(darkening * b, (near_black * b).min(beyond));
    curve.mul_add_precise(distance, b)
}

#[inline(always)]
fn extremes<S: Simd>(_: S, [r, g, b]: Rgb<S>) -> (S::f32s, S::f32s) {
    (r.min(g).min(b), r.max(g).max(b))
}

#[inline(always)]
fn luminosity<S: Simd>(_: S, [r, g, b]: Rgb<S>) -> S::f32s {
    r.mul_add_precise(0.3, g.mul_add_precise(0.59, b * 0.11))
}

/// A colour with another luminosity, and perhaps another saturation.
///
/// Both steps of the standard only scale the colour's distance from its grey: to the saturation, and then back just
/// far enough for every channel to fit. So the least of the three factors does it all.
#[inline(always)]
fn recolored<S: Simd>(simd: S, color: Rgb<S>, saturated: Option<Rgb<S>>, lit: Rgb<S>) -> Rgb<S> {
    // Measured from green, so that those of a grey are exactly 0, however large the factor.
    let (red, blue) = (color[0] - color[1], color[2] - color[1]);
    let green = red.mul_add_precise(-0.3, blue * -0.11);
    let away = [red + green, green, blue + green];
    let (low, high) = (red.min(blue).min(-SPECK), red.max(blue).max(SPECK));
    let grey = luminosity(simd, lit);
    // All three are negative, which spares two subtractions.
    let asked = match saturated {
        Some(model) => {
            let (model_low, model_high) = extremes(simd, model);
            (model_low - model_high) / (high - low)
        }
        None => S::f32s::splat(simd, -1.0),
    };
    let factor = -asked.max(grey / (low + green)).max((grey - 255.0) / (high + green));
    per_channel!(|away| away.mul_add_precise(factor, grey))
}
