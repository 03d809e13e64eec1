//! Reads textures: the nearest texel, or a blend of the four nearest in each of the two nearest mipmaps.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u16x16, u32x8};

use super::lighting::log2;
use super::scan::LANES;
use crate::pixels::Texture;
use crate::pixels::texture::Axes;

pub struct Sampler<'a> {
    /// The pixels of each mipmap, down to a single one. Only the first, if the texture is not `smooth`.
    levels: Vec<&'a [u32]>,
    width: f32,
    height: f32,
    smooth: bool,
    repeats: bool,
}

/// Where eight pixels read a texture.
#[derive(Clone, Copy)]
pub struct Lookup<S: Simd> {
    u: f32x8<S>,
    v: f32x8<S>,
    /// The mipmap, in 256ths.
    level: i32x8<S>,
}

impl<S: Simd> Lookup<S> {
    #[inline(always)]
    pub fn origin(simd: S) -> Self {
        Self { u: f32x8::splat(simd, 0.0), v: f32x8::splat(simd, 0.0), level: i32x8::splat(simd, 0) }
    }
}

impl<'a> Sampler<'a> {
    pub fn new(texture: &'a Texture, smooth: bool, repeats: bool) -> Self {
        let next = |level: &&'a Texture| {
            (smooth && level.surface().pixels.len() > 1).then(|| level.halved(Axes::Both, repeats))
        };
        let levels = std::iter::successors(Some(texture), next).map(|level| &level.surface().pixels[..]).collect();
        let size = texture.size();
        Self { levels, width: size.width as f32, height: size.height as f32, smooth, repeats }
    }

    /// `slopes` are how u and v change from pixel to pixel: with x, then with y.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, simd: S, u: f32x8<S>, v: f32x8<S>, slopes: [f32x8<S>; 4]) -> Lookup<S> {
        let [ux, vx, uy, vy] = slopes;
        let (width, height) = (self.width * self.width, self.height * self.height);
        let footprint = (ux * ux * width + vx * vx * height).max(uy * uy * width + vy * vy * height);
        let level = (log2(simd, footprint.max_precise(1.0)) * 0.5).max(0.0).min((self.levels.len() - 1) as f32);
        Lookup { u: self.within(u), v: self.within(v), level: i32x8::truncate_from(level * 256.0) }
    }

    /// Premultiplied texels.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, &Lookup { u, v, level }: &Lookup<S>) -> u32x8<S> {
        if !self.smooth {
            let x = i32x8::truncate_from((u * self.width).min(self.width - 1.0));
            let y = i32x8::truncate_from((v * self.height).min(self.height - 1.0));
            let (indices, mut texels) = ((y * self.width as i32 + x).to_array(), [0; LANES]);
            for (texel, index) in texels.iter_mut().zip(indices) {
                *texel = self.levels[0][index as usize];
            }
            return u32x8::simd_from(simd, texels);
        }
        let (finer, towards_next) = (self.bilinear(simd, u, v, level >> 8), level & 255);
        if towards_next.simd_eq(0).all_true() {
            return finer;
        }
        mix(finer, self.bilinear(simd, u, v, (level + 255) >> 8), towards_next)
    }

    /// A coordinate from 0 to 1, whatever it was.
    #[inline(always)]
    fn within<S: Simd>(&self, coordinate: f32x8<S>) -> f32x8<S> {
        if self.repeats { coordinate - coordinate.floor() } else { coordinate }.max_precise(0.0).min(1.0)
    }

    #[inline(always)]
    fn bilinear<S: Simd>(&self, simd: S, u: f32x8<S>, v: f32x8<S>, level: i32x8<S>) -> u32x8<S> {
        let scale: f32x8<S> = ((i32x8::splat(simd, 127) - level) << 23).bitcast();
        let (width, height) = ((scale * self.width).ceil(), (scale * self.height).ceil());
        let (left, right, across) = self.neighbours(simd, u, width);
        let (top, bottom, down) = self.neighbours(simd, v, height);
        let (top, bottom) = (top * i32x8::truncate_from(width), bottom * i32x8::truncate_from(width));
        let indices = [*(top + left), *(top + right), *(bottom + left), *(bottom + right)];
        let mut texels = [[0; LANES]; 4];
        for (lane, level) in level.to_array().into_iter().enumerate() {
            let pixels = self.levels[level as usize];
            for (texels, indices) in texels.iter_mut().zip(&indices) {
                texels[lane] = pixels[indices[lane] as u32 as usize];
            }
        }
        let upper = mix(u32x8::simd_from(simd, texels[0]), u32x8::simd_from(simd, texels[1]), across);
        let lower = mix(u32x8::simd_from(simd, texels[2]), u32x8::simd_from(simd, texels[3]), across);
        mix(upper, lower, down)
    }

    /// The texels before and after a coordinate, and how far it is from the first, in 256ths.
    #[inline(always)]
    fn neighbours<S: Simd>(&self, simd: S, coordinate: f32x8<S>, size: f32x8<S>) -> (i32x8<S>, i32x8<S>, i32x8<S>) {
        let place = i32x8::truncate_from(coordinate * size * 256.0 + 128.5);
        let (zero, last) = (i32x8::splat(simd, 0), i32x8::truncate_from(size) - 1);
        let (before, after) = ((place >> 8) - 1, place >> 8);
        let (before_first, after_last) = if self.repeats { (last, zero) } else { (zero, last) };
        (before.simd_lt(0).select(before_first, before), after.simd_gt(last).select(after_last, after), place & 255)
    }
}

/// Each channel of `from`, moved `share` 256ths of the way to that of `to`.
#[inline(always)]
fn mix<S: Simd>(from: u32x8<S>, to: u32x8<S>, share: i32x8<S>) -> u32x8<S> {
    let share: u16x16<S> = (share | share << 16).bitcast();
    let rest = (share ^ 255) + 1;
    let (from, to): (u16x16<S>, u16x16<S>) = (from.bitcast(), to.bitcast());
    let even = (from & 255) * rest + (to & 255) * share + 128;
    let odd = (from >> 8) * rest + (to >> 8) * share + 128;
    (even >> 8 | odd & 0xff00).bitcast()
}
