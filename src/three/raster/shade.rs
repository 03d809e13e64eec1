//! Colours fragments, eight at a time, whichever triangles they belong to.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4, f32x8, i32x8, u32x8};
use glam::{IVec2, Vec2, Vec4, vec2};

use super::frame::{Frame, TILE_WIDTH};
use super::planes::Planes;
use super::sampler::{Lookup, Sampler};
use super::scan::{LANES, SAMPLE_PLACES};
use super::shader::Shader;

/// The part of a pixel in a tile that one triangle shows in.
#[derive(Clone, Copy, Default)]
pub struct Fragment {
    /// An index of the tile's planes.
    pub triangle: u32,
    /// Counted row by row.
    pub pixel: u16,
    /// A bit for each sample.
    pub covered: u8,
}

impl Fragment {
    pub const WHOLE: u8 = 0b1111;

    /// The pixel's top left corner in the tile.
    #[inline(always)]
    pub fn corner(&self) -> Vec2 {
        vec2((self.pixel % TILE_WIDTH as u16).into(), (self.pixel / TILE_WIDTH as u16).into())
    }

    /// The middle of the covered samples. Unlike the pixel's centre, it is always inside the triangle.
    #[inline(always)]
    fn centroid(&self) -> Vec2 {
        const CENTROIDS: [Vec2; 16] = {
            let mut sums = [Vec2::ZERO; 16];
            let mut index: usize = 0;
            while index < 16 * 4 {
                let (covered, sample) = (index / 4, index % 4);
                if covered >> sample & 1 == 1 {
                    let share = 0.125 / covered.count_ones() as f32;
                    sums[covered].x += SAMPLE_PLACES[sample][0] as f32 * share;
                    sums[covered].y += SAMPLE_PLACES[sample][1] as f32 * share;
                }
                index += 1;
            }
            sums
        };
        self.corner() + CENTROIDS[usize::from(self.covered & Self::WHOLE)]
    }
}

/// Sets the start of `colors` to the premultiplied colour of each fragment.
pub fn shade(frame: &Frame, tile: IVec2, planes: &[Planes], fragments: &[Fragment], colors: &mut Vec<u32>) {
    colors.resize(fragments.len() + LANES, 0);
    dispatch!(frame.level, simd => shade_all(simd, frame, tile, planes, fragments, colors));
}

/// The interpolated attributes of a run of fragments. Filling many before reading any keeps the processor from
/// waiting on its own stores.
struct Run {
    surface: [Vec4; Self::LONGEST],
    normal: [Vec4; Self::LONGEST],
    color: [Vec4; Self::LONGEST],
    surface_per_x: [Vec4; Self::LONGEST],
    surface_per_y: [Vec4; Self::LONGEST],
    x: [f32; Self::LONGEST],
    y: [f32; Self::LONGEST],
}

impl Run {
    const LONGEST: usize = 64;

    /// Takes fragments for as long as they have the same shader, and returns their number.
    #[inline(always)]
    fn fill(&mut self, planes: &[Planes], fragments: &[Fragment], shader: u32) -> usize {
        let count = fragments.len().min(Self::LONGEST);
        for (index, fragment) in fragments[..count].iter().enumerate() {
            let planes = &planes[fragment.triangle as usize];
            if planes.shader != shader {
                return index;
            }
            let place = fragment.centroid();
            let offset = place - planes.anchor;
            (self.x[index], self.y[index]) = (place.x, place.y);
            self.surface[index] = planes.surface.at(offset);
            self.normal[index] = planes.normal_and_depth.at(offset);
            self.color[index] = planes.color.at(offset);
            (self.surface_per_x[index], self.surface_per_y[index]) = (planes.surface.per_x, planes.surface.per_y);
        }
        count
    }
}

#[inline(always)]
fn shade_all<S: Simd>(
    simd: S,
    frame: &Frame,
    tile: IVec2,
    planes: &[Planes],
    fragments: &[Fragment],
    colors: &mut [u32],
) {
    let (vectors, numbers) = ([Vec4::ONE; Run::LONGEST], [0.0; Run::LONGEST]);
    let mut run = Run {
        surface: vectors,
        normal: vectors,
        color: vectors,
        surface_per_x: vectors,
        surface_per_y: vectors,
        x: numbers,
        y: numbers,
    };
    let mut lookups = [Lookup::origin(simd); Run::LONGEST / LANES];
    let mut done = 0;
    while let Some(first) = fragments.get(done) {
        let shader = planes[first.triangle as usize].shader;
        let count = run.fill(planes, &fragments[done..], shader);
        let (shader, groups) = (&frame.shaders[shader as usize], count.div_ceil(LANES));
        // Step by step over the whole run: the processor overlaps short loops, and would wait in one long one.
        let mut texels = [u32x8::splat(simd, u32::MAX); Run::LONGEST / LANES];
        if let Some(sampler) = &shader.sampler {
            for (group, lookup) in lookups[..groups].iter_mut().enumerate() {
                *lookup = look_up(simd, sampler, &run, group * LANES);
            }
            for (texels, lookup) in texels.iter_mut().zip(&lookups[..groups]) {
                *texels = sampler.read(simd, lookup);
            }
        }
        for (group, &texels) in texels[..groups].iter().enumerate() {
            let pixels = light(simd, frame, tile, shader, &run, group * LANES, texels);
            pixels.store_slice(&mut colors[done + group * LANES..][..LANES]);
        }
        done += count;
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, sampler: &Sampler, run: &Run, at: usize) -> Lookup<S> {
    let [shrink, u, v, _] = columns(simd, &run.surface[at..]);
    let [shrink_x, u_x, v_x, _] = columns(simd, &run.surface_per_x[at..]);
    let [shrink_y, u_y, v_y, _] = columns(simd, &run.surface_per_y[at..]);
    let w = f32x8::splat(simd, 1.0) / shrink;
    let (u, v) = (u * w, v * w);
    let slopes =
        [(u_x - u * shrink_x) * w, (v_x - v * shrink_x) * w, (u_y - u * shrink_y) * w, (v_y - v * shrink_y) * w];
    sampler.locate(simd, u, v, slopes)
}

#[inline(always)]
fn light<S: Simd>(
    simd: S,
    frame: &Frame,
    tile: IVec2,
    shader: &Shader,
    run: &Run,
    at: usize,
    texels: u32x8<S>,
) -> u32x8<S> {
    let [shrink, _, _, distance] = columns(simd, &run.surface[at..]);
    let w = f32x8::splat(simd, 1.0) / shrink;
    let [r, g, b, a] = columns(simd, &run.color[at..]);
    let [texel_r, texel_g, texel_b, texel_a] =
        [channel(texels, 0), channel(texels, 8), channel(texels, 16), channel(texels, 24)];
    let alpha = (a * w * texel_a).max_precise(0.0).min(255.0);
    let mut rgb = [r * w * texel_r, g * w * texel_g, b * w * texel_b];
    if shader.lit {
        let view = &frame.view;
        let (origin, unit) = ((tile.as_dvec2() - view.centre).as_vec2(), view.zoom.recip().as_vec2());
        let x = (f32x8::from_slice(simd, &run.x[at..at + LANES]) + origin.x) * unit.x;
        let y = (f32x8::from_slice(simd, &run.y[at..at + LANES]) + origin.y) * -unit.y;
        let [normal_x, normal_y, normal_z, _] = columns(simd, &run.normal[at..]);
        let (position, normal) = ([x * w, y * w, -distance * w], [normal_x * w, normal_y * w, normal_z * w]);
        let shininess = (shader.specular > 0.0).then_some(shader.shininess);
        let (diffuse, highlight) = frame.lighting.at(simd, position, normal, shininess);
        let gloss = alpha * shader.specular.max(0.0);
        for index in 0..3 {
            rgb[index] = rgb[index] * diffuse[index] + highlight[index] * gloss;
        }
    }
    byte(rgb[0], alpha) | byte(rgb[1], alpha) << 8 | byte(rgb[2], alpha) << 16 | byte(alpha, alpha) << 24
}

/// The x, y, z and w of the first eight vectors.
#[inline(always)]
fn columns<S: Simd>(simd: S, vectors: &[Vec4]) -> [f32x8<S>; 4] {
    let mut numbers = [0.0; 4 * LANES];
    for (numbers, vector) in numbers.as_chunks_mut::<4>().0.iter_mut().zip(&vectors[..LANES]) {
        *numbers = vector.to_array();
    }
    let (low, high) =
        (f32x4::load_four_interleaved(simd, &numbers[..16]), f32x4::load_four_interleaved(simd, &numbers[16..]));
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

#[inline(always)]
fn channel<S: Simd>(pixels: u32x8<S>, shift: u32) -> f32x8<S> {
    f32x8::float_from((pixels >> shift & 255).bitcast::<i32x8<S>>())
}

/// A channel rounded, and held between 0 and the alpha as a premultiplied one must be.
#[inline(always)]
fn byte<S: Simd>(value: f32x8<S>, alpha: f32x8<S>) -> u32x8<S> {
    i32x8::truncate_from(value.max_precise(0.0).min(alpha) + 0.5).bitcast()
}
