//! The light that reaches points in view space, eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::Vec3;

use crate::three::camera::View;
use crate::three::{LightSource, World};

type Vectors<S> = [f32x8<S>; 3];

pub struct Lighting {
    ambient: Vec3,
    lamps: Vec<Lamp>,
    parallel_view: bool,
}

struct Lamp {
    /// Its position if it is a point, else the unit vector towards it.
    place: Vec3,
    is_point: bool,
    color: Vec3,
}

impl Lighting {
    pub fn new(world: &World, view: &View) -> Self {
        let lamps = world.lights.iter().filter_map(|light| {
            let (place, is_point) = match light.source {
                LightSource::Point(point) => {
                    // Brought near enough for its distance to be squared; from there its rays are parallel anyway.
                    (view.from_world.transform_point3(point.as_dvec3()).clamp_length_max(1e15), true)
                }
                LightSource::Direction(way) => {
                    (view.from_world.transform_vector3(-way.as_dvec3()).normalize_or_zero(), false)
                }
            };
            (place.is_finite() && light.color.is_finite()).then(|| Lamp {
                place: place.as_vec3(),
                is_point,
                color: light.color,
            })
        });
        Self { ambient: world.ambient, lamps: lamps.collect(), parallel_view: view.parallel }
    }

    /// The red, green and blue of the diffuse light and, if there is a `shininess`, of the highlights.
    #[inline(always)]
    pub fn at<S: Simd>(
        &self,
        simd: S,
        position: Vectors<S>,
        normal: Vectors<S>,
        shininess: Option<f32>,
    ) -> (Vectors<S>, Vectors<S>) {
        let normal = normalized(simd, normal);
        let from_eye = match shininess {
            Some(_) if !self.parallel_view => normalized(simd, position),
            _ => splat(simd, Vec3::NEG_Z),
        };
        let (mut diffuse, mut highlight) = (splat(simd, self.ambient), splat(simd, Vec3::ZERO));
        for lamp in &self.lamps {
            let place = splat(simd, lamp.place);
            let to_lamp = if lamp.is_point { normalized(simd, difference(place, position)) } else { place };
            let facing = dot(normal, to_lamp).max(0.0);
            add_light(&mut diffuse, lamp.color, facing);
            if let Some(shininess) = shininess {
                let halfway = normalized(simd, difference(to_lamp, from_eye));
                let strength = exp2(simd, log2(simd, dot(normal, halfway).max(1e-20)) * shininess);
                add_light(&mut highlight, lamp.color, facing.simd_gt(0.0).select(strength, f32x8::splat(simd, 0.0)));
            }
        }
        (diffuse, highlight)
    }
}

#[inline(always)]
fn add_light<S: Simd>(sum: &mut Vectors<S>, color: Vec3, strength: f32x8<S>) {
    *sum = [sum[0] + strength * color.x, sum[1] + strength * color.y, sum[2] + strength * color.z];
}

#[inline(always)]
fn splat<S: Simd>(simd: S, vector: Vec3) -> Vectors<S> {
    [f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y), f32x8::splat(simd, vector.z)]
}

#[inline(always)]
fn difference<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn normalized<S: Simd>(simd: S, vector: Vectors<S>) -> Vectors<S> {
    let scale = f32x8::splat(simd, 1.0) / dot(vector, vector).max(1e-30).sqrt();
    [vector[0] * scale, vector[1] * scale, vector[2] * scale]
}

/// The logarithm of positive numbers. The error shrinks towards 1, where a high shininess would magnify it.
#[inline(always)]
pub fn log2<S: Simd>(simd: S, value: f32x8<S>) -> f32x8<S> {
    let bits: i32x8<S> = value.bitcast();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let near_one: f32x8<S> = (bits - (exponent << 23)).bitcast();
    // The first two terms of ln(x) = 2 * atanh((x - 1) / (x + 1)).
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let series = ratio * (ratio * ratio * (1.0 / 3.0) + f32x8::splat(simd, 1.0));
    f32x8::float_from(exponent) + series * (2.0 * std::f32::consts::LOG2_E)
}

/// 2 to a power that is not above 0.
#[inline(always)]
fn exp2<S: Simd>(simd: S, power: f32x8<S>) -> f32x8<S> {
    let power = power.max_precise(-40.0).min(0.0);
    let whole = (power + 0.5).floor();
    let rest = (power - whole) * std::f32::consts::LN_2;
    let series = ((rest * (1.0 / 6.0) + 0.5) * rest + 1.0) * rest + f32x8::splat(simd, 1.0);
    series * ((i32x8::truncate_from(whole) + 127) << 23).bitcast::<f32x8<S>>()
}
