//! Linear, radial and conic gradients.

use fearless_simd::{Simd, i32x8, prelude::*};

use super::vector::{self, Floats, Pixels};
use crate::display::Spread;
use crate::render::shader::{Cone, Geometry, GradientShader, RAMP_STEPS};

/// The colours of eight pixels from (x, y) on.
#[inline(always)]
pub(super) fn shade<S: Simd>(simd: S, gradient: &GradientShader, x: i32, y: i32) -> Pixels<S> {
    let (u, v) = super::pictures::mapped(simd, &gradient.mapping, x, y);
    let (along, shown) = match gradient.geometry {
        Geometry::Linear => (u, u.simd_eq(u)),
        // The largest t whose circle passes through the point: a t² - 2 b t + c = 0.
        Geometry::Radial(Cone { travel, radius, growth }) => {
            let a = travel[0] * travel[0] + travel[1] * travel[1] - growth * growth;
            let (b, c) = (u * travel[0] + v * travel[1] + radius * growth, u * u + v * v - radius * radius);
            let t =
                if a.abs() < 1e-6 { c / (b * 2.0) } else { b * (1.0 / a) + (b * b - c * a).sqrt() * (1.0 / a.abs()) };
            (t, (t * growth + radius).simd_ge(-1e-4))
        }
        Geometry::Conic => (turns(u, v), u.simd_eq(u)),
    };
    let within = match gradient.spread {
        Spread::Pad => along,
        Spread::Repeat => along - along.floor(),
        Spread::Reflect => (along - (along * 0.5 + 0.5).floor() * 2.0).abs(),
    };
    let steps = (vector::unit(within) * (RAMP_STEPS - 1) as f32 + 0.5).to_int::<i32x8<S>>();
    shown.select(vector::gather(&gradient.ramp[..], steps), Pixels::splat(simd, 0))
}

/// The angle of each point from the x axis towards the y axis, from 0 to 1. It is true to a twentieth of a ramp's step.
#[inline(always)]
fn turns<S: Simd>(x: Floats<S>, y: Floats<S>) -> Floats<S> {
    let constant = |value: f32| Floats::splat(x.simd, value);
    let slope = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(f32::MIN_POSITIVE);
    let squared = slope * slope;
    // A polynomial that is fitted to the arctangent, in turns, for slopes of 0-1.
    let in_octant = slope * (((squared * -0.006_204 + 0.023_278) * squared - 0.051_116) * squared + 0.159_030);
    let in_quadrant = y.abs().simd_gt(x.abs()).select(constant(0.25) - in_octant, in_octant);
    let in_half = x.simd_lt(0.0).select(constant(0.5) - in_quadrant, in_quadrant);
    y.simd_lt(0.0).select(constant(1.0) - in_half, in_half)
}
