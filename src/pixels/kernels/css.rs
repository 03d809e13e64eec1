//! The blend modes of W3C Compositing and Blending, on channels from 0 to 255.

use fearless_simd::prelude::*;

use super::lanes::*;
use super::opaque::over_opaque;
use super::{ALPHA, RGB};
use crate::pixels::Blend;

type Rgb<S> = [<S as Simd>::f32s; 3];

const PER_LEVEL: f32 = 1.0 / 255.0;
/// Stands in for a divisor of zero: well below one level, and well above rounding errors.
const TINY: f32 = 0.01;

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

#[inline(always)]
pub fn straight<S: Simd>(simd: S, mode: Blend, under: S::u32s, source: S::u32s) -> S::u32s {
    let (top, bottom) = (to_floats(simd, source), to_floats(simd, under));
    let [r, g, b] = mix(simd, mode, per_channel!(|bottom| bottom), per_channel!(|top| top));
    compose(simd, under, source, from_floats(simd, [r, g, b, S::f32s::splat(simd, 0.0)]))
}

/// Shows the colour of `mixed` where both straight pixels are present, and each one's own where it is alone.
#[inline(always)]
fn compose<S: Simd>(simd: S, under: S::u32s, source: S::u32s, mixed: S::u32s) -> S::u32s {
    if all_opaque(simd, under) {
        return over_opaque(simd, under, mixed & RGB | source & ALPHA);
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
        Blend::Hue => with_luminosity(simd, with_saturation(simd, s, b), b),
        Blend::Saturation => with_luminosity(simd, with_saturation(simd, b, s), b),
        Blend::Color => with_luminosity(simd, s, b),
        Blend::Luminosity => with_luminosity(simd, b, s),
    }
}

#[inline(always)]
fn hard_light<S: Simd>(_: S, b: S::f32s, s: S::f32s) -> S::f32s {
    let product = b * s * (2.0 * PER_LEVEL);
    s.simd_le(127.5).select(product, (b + s) * 2.0 - product - 255.0)
}

#[inline(always)]
fn soft_light<S: Simd>(_: S, b: S::f32s, s: S::f32s) -> S::f32s {
    let (unit, strength) = (b * PER_LEVEL, s * 2.0 - 255.0);
    let lifted = unit.simd_le(0.25).select(((unit * 16.0 - 12.0) * unit + 4.0) * unit, unit.sqrt());
    b + strength * strength.simd_le(0.0).select(unit - unit * unit, lifted - unit)
}

#[inline(always)]
fn extremes<S: Simd>(_: S, [r, g, b]: Rgb<S>) -> (S::f32s, S::f32s) {
    (r.min(g).min(b), r.max(g).max(b))
}

#[inline(always)]
fn luminosity<S: Simd>(_: S, [r, g, b]: Rgb<S>) -> S::f32s {
    r * 0.3 + g * 0.59 + b * 0.11
}

#[inline(always)]
fn with_saturation<S: Simd>(simd: S, color: Rgb<S>, model: Rgb<S>) -> Rgb<S> {
    let ((low, high), (model_low, model_high)) = (extremes(simd, color), extremes(simd, model));
    let factor = (model_high - model_low) / (high - low).max(TINY);
    per_channel!(|color| (color - low) * factor)
}

#[inline(always)]
fn with_luminosity<S: Simd>(simd: S, color: Rgb<S>, model: Rgb<S>) -> Rgb<S> {
    let (own, wanted, (low, high)) = (luminosity(simd, color), luminosity(simd, model), extremes(simd, color));
    // The colour is drawn towards its grey just far enough for every channel to fit.
    // It spans at most the whole range, so only one end can stick out.
    let too_dark = (own - low).simd_gt(wanted);
    let (room, needed) = (too_dark.select(wanted, -wanted + 255.0), too_dark.select(own - low, high - own));
    let fit = (room / needed.max(TINY)).min(1.0);
    per_channel!(|color| wanted + (color - own) * fit)
}
