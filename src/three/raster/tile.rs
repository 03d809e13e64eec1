//! Draws one tile: visibility, shading, translucency, and the average of each pixel's samples.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, mask32x4, mask32x8, u16x8, u32x4, u32x8};
use glam::{IVec2, ivec2};

use super::frame::{Frame, TILE_HEIGHT, TILE_WIDTH};
use super::geometry::{Batch, Triangle};
use super::planes::Planes;
use super::scan::{LANES, Outline};
use super::shade::{Fragment, shade};

const PIXELS: usize = TILE_WIDTH * TILE_HEIGHT;
/// Depths that differ by less than this share are the same but for rounding.
const SAME_DEPTH: f32 = 2e-6;
/// The most translucent fragments that are held at once. A tile with more is drawn a few pixels at a time.
const MOST_FRAGMENTS: usize = 1 << 19;
const EVEN_BYTES: u32 = 0x00ff_00ff;

pub struct Tile<'a> {
    origin: IVec2,
    pub rows: Vec<&'a mut [u32]>,
    pub triangles: Vec<(&'a Batch, &'a Triangle)>,
}

#[derive(Default)]
struct Buffers {
    depths: Vec<f32>,
    /// For each sample, first the nearest triangle as an index of `planes` plus 1, then its colour. 0 is nothing.
    samples: Vec<u32>,
    planes: Vec<Planes>,
    /// For each translucent triangle in `planes`, its place in the world's order.
    ranks: Vec<u32>,
    fragments: Vec<Fragment>,
    colors: Vec<u32>,
    layers: Vec<Layer>,
}

/// A shaded translucent fragment.
#[derive(Clone, Copy, Default)]
struct Layer {
    depth: f32,
    rank: u32,
    color: u32,
    covered: u8,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

impl Tile<'_> {
    pub fn new(left: usize, top: usize) -> Self {
        Self { origin: ivec2(left as i32, top as i32), rows: Vec::with_capacity(TILE_HEIGHT), triangles: Vec::new() }
    }

    pub fn draw(mut self, frame: &Frame) {
        BUFFERS.with_borrow_mut(|buffers| match frame.antialias {
            true => dispatch!(frame.level, simd => self.draw_samples::<_, 4>(simd, frame, buffers)),
            false => dispatch!(frame.level, simd => self.draw_samples::<_, 1>(simd, frame, buffers)),
        });
    }

    #[inline(always)]
    fn draw_samples<S: Simd, const SAMPLES: usize>(&mut self, simd: S, frame: &Frame, buffers: &mut Buffers) {
        buffers.depths.clear();
        buffers.depths.resize(PIXELS * SAMPLES, f32::NEG_INFINITY);
        buffers.samples.clear();
        buffers.samples.resize(PIXELS * SAMPLES, 0);
        let translucent = self.find_nearest::<S, SAMPLES>(simd, frame, buffers);
        if !buffers.planes.is_empty() {
            self.shade_nearest::<S, SAMPLES>(simd, frame, buffers);
        }
        self.draw_translucent::<S, SAMPLES>(simd, frame, buffers, translucent);
        for (row, samples) in self.rows.iter_mut().zip(buffers.samples.chunks(TILE_WIDTH * SAMPLES)) {
            for (pixel, samples) in row.iter_mut().zip(samples.as_chunks::<SAMPLES>().0) {
                *pixel = average(samples);
            }
        }
    }

    /// Notes the nearest opaque triangle at each sample. Returns the indices of the translucent triangles.
    #[inline(always)]
    fn find_nearest<S: Simd, const SAMPLES: usize>(&self, simd: S, frame: &Frame, buffers: &mut Buffers) -> Vec<u32> {
        let (depths, samples, all_planes) = (&mut buffers.depths[..], &mut buffers.samples[..], &mut buffers.planes);
        let favour = favour(frame);
        let mut translucent = Vec::new();
        all_planes.clear();
        for (&(batch, triangle), rank) in self.triangles.iter().zip(0..) {
            let corners = batch.corners(triangle);
            let Some(outline) = Outline::<SAMPLES>::new(triangle, corners, self.origin) else { continue };
            if frame.shaders[triangle.shader as usize].translucent {
                translucent.push(rank);
                continue;
            }
            let planes = Planes::new(triangle, corners, self.origin);
            let id = u32x8::splat(simd, all_planes.len() as u32 + 1);
            let mut any_shows = mask32x8::splat(simd, false);
            outline.scan(
                simd,
                &planes,
                #[inline(always)]
                |at, covered, depth| {
                    let (depths, ids) = (&mut depths[at..at + LANES], &mut samples[at..at + LANES]);
                    let so_far = f32x8::from_slice(simd, depths);
                    let shows = covered & (depth * favour).simd_ge(so_far);
                    any_shows |= shows;
                    // A select of the old depth would compile to a masked store, which is slow on AMD processors.
                    shows.select(depth, f32x8::splat(simd, f32::NEG_INFINITY)).max(so_far).store_slice(depths);
                    shows.select(id, u32x8::from_slice(simd, ids)).store_slice(ids);
                },
            );
            if any_shows.any_true() {
                all_planes.push(planes);
            }
        }
        translucent
    }

    /// Replaces the triangle at each sample with its colour, shading once for each triangle in a pixel.
    #[inline(always)]
    fn shade_nearest<S: Simd, const SAMPLES: usize>(&self, simd: S, frame: &Frame, buffers: &mut Buffers) {
        let Buffers { samples, planes, fragments, colors, .. } = buffers;
        let pixels = samples.as_chunks_mut::<SAMPLES>().0;
        fragments.resize(fragments.len().max(PIXELS * SAMPLES), Fragment::default());
        let (slots, mut count) = (&mut fragments[..], 0);
        for (pixel, ids) in pixels[..self.rows.len() * TILE_WIDTH].iter().enumerate() {
            let (mut id, mut left) = (ids[0], Fragment::WHOLE);
            loop {
                let covered = match SAMPLES {
                    1 => Fragment::WHOLE,
                    _ => u32x4::from_slice(simd, ids).simd_eq(id).to_bitmask() as u8,
                };
                // Written always and kept sometimes, since a branch here could not be predicted.
                slots[count] = Fragment { triangle: id.wrapping_sub(1), pixel: pixel as u16, covered };
                count += usize::from(id != 0);
                left &= !covered;
                if left == 0 {
                    break;
                }
                id = ids[left.trailing_zeros() as usize % SAMPLES];
            }
        }
        shade(frame, self.origin, planes, &fragments[..count], colors);
        for (fragment, &color) in fragments[..count].iter().zip(colors.iter()) {
            let samples = &mut pixels[usize::from(fragment.pixel)];
            if SAMPLES == 1 {
                samples[0] = color;
            } else {
                let covered = lanes_of(simd, fragment.covered);
                covered.select(u32x4::splat(simd, color), u32x4::from_slice(simd, samples)).store_slice(samples);
            }
        }
    }

    #[inline(always)]
    fn draw_translucent<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        frame: &Frame,
        buffers: &mut Buffers,
        mut ranks: Vec<u32>,
    ) {
        let middle_depth = |rank: u32| {
            let (batch, triangle) = self.triangles[rank as usize];
            batch.corners(triangle).iter().map(|corner| corner.normal_and_depth.w).sum::<f32>()
        };
        ranks.sort_by(|&a, &b| middle_depth(a).total_cmp(&middle_depth(b)));
        if ranks.is_empty() {
            return;
        }
        let (mut first, mut count) = (0, PIXELS);
        while first < PIXELS {
            if self.find_translucent::<S, SAMPLES>(simd, frame, buffers, &ranks, first..first + count) {
                shade(frame, self.origin, &buffers.planes, &buffers.fragments, &mut buffers.colors);
                buffers.blend_layers::<S, SAMPLES>(simd);
                first += count;
            } else {
                count /= 2;
            }
        }
    }

    /// Notes the translucent fragments that show in a run of pixels. False if there are too many for more than one.
    #[inline(always)]
    fn find_translucent<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        frame: &Frame,
        buffers: &mut Buffers,
        ranks: &[u32],
        pixels: Range<usize>,
    ) -> bool {
        let favour = favour(frame);
        let rows = (pixels.start / TILE_WIDTH) as i32..=((pixels.end - 1) / TILE_WIDTH) as i32;
        buffers.planes.clear();
        buffers.ranks.clear();
        buffers.fragments.clear();
        for &rank in ranks {
            if buffers.fragments.len() > MOST_FRAGMENTS && pixels.len() > 1 {
                return false;
            }
            let (batch, triangle) = self.triangles[rank as usize];
            let corners = batch.corners(triangle);
            let outline = Outline::<SAMPLES>::new(triangle, corners, self.origin);
            let Some(outline) = outline.and_then(|outline| outline.in_rows(rows.clone())) else { continue };
            let planes = Planes::new(triangle, corners, self.origin);
            let triangle = buffers.planes.len() as u32;
            outline.scan(
                simd,
                &planes,
                #[inline(always)]
                |at, covered, depth| {
                    let opaque = f32x8::from_slice(simd, &buffers.depths[at..at + LANES]);
                    let (mut shown, mut pixel) =
                        ((covered & (depth * favour).simd_ge(opaque)).to_bitmask(), at / SAMPLES);
                    while shown != 0 {
                        let own = shown as u8 & ((1 << SAMPLES) - 1);
                        if own != 0 && pixels.contains(&pixel) {
                            let covered = if SAMPLES == 1 { Fragment::WHOLE } else { own };
                            buffers.fragments.push(Fragment { triangle, pixel: pixel as u16, covered });
                        }
                        (shown, pixel) = (shown >> SAMPLES, pixel + 1);
                    }
                },
            );
            if buffers.fragments.last().is_some_and(|last| last.triangle == triangle) {
                buffers.planes.push(planes);
                buffers.ranks.push(rank);
            }
        }
        true
    }
}

impl Buffers {
    /// Lays the shaded fragments over the samples, in each pixel from the farthest to the nearest.
    #[inline(always)]
    fn blend_layers<S: Simd, const SAMPLES: usize>(&mut self, simd: S) {
        // A counting sort by pixel, after which each pixel's count has become the end of its layers.
        let mut ends = [0_u32; PIXELS];
        self.fragments.iter().for_each(|fragment| ends[usize::from(fragment.pixel)] += 1);
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.layers.resize(self.fragments.len(), Layer::default());
        for (fragment, &color) in self.fragments.iter().zip(&self.colors) {
            let (triangle, end) = (fragment.triangle as usize, &mut ends[usize::from(fragment.pixel)]);
            let depth = self.planes[triangle].depth_at(fragment.corner() + 0.5);
            self.layers[*end as usize] = Layer { depth, rank: self.ranks[triangle], color, covered: fragment.covered };
            *end += 1;
        }
        let mut start = 0;
        for (samples, end) in self.samples.as_chunks_mut::<SAMPLES>().0.iter_mut().zip(ends) {
            let layers = &mut self.layers[std::mem::replace(&mut start, end) as usize..end as usize];
            if !in_order(layers) {
                layers.sort_unstable_by(|a, b| a.depth.total_cmp(&b.depth));
                layers.chunk_by_mut(level).for_each(|same| same.sort_unstable_by_key(|layer| layer.rank));
            }
            let mut blended = u32x4::from_fn(simd, |lane| samples[lane % SAMPLES]);
            for layer in layers {
                let source =
                    lanes_of(simd, layer.covered).select(u32x4::splat(simd, layer.color), u32x4::splat(simd, 0));
                blended = over(source, blended);
            }
            samples.copy_from_slice(&blended.to_array()[..SAMPLES]);
        }
    }
}

/// Whether the second of two layers is no nearer than the first, but for rounding.
fn level(a: &Layer, b: &Layer) -> bool {
    b.depth - a.depth <= a.depth.abs() * SAME_DEPTH
}

/// Whether each layer is nearer than the one before, or else no two share a sample, as along a mesh's inner edges.
#[inline(always)]
fn in_order(layers: &[Layer]) -> bool {
    let apart = |seen: u8, layer: &Layer| (seen & layer.covered == 0).then_some(seen | layer.covered);
    layers.iter().try_fold(0, apart).is_some() || !layers.windows(2).any(|pair| level(&pair[0], &pair[1]))
}

#[inline(always)]
fn lanes_of<S: Simd>(simd: S, covered: u8) -> mask32x4<S> {
    (u32x4::simd_from(simd, [1, 2, 4, 8]) & u32::from(covered)).simd_ne(0)
}

/// The factor that brings a depth a little nearer, so that the later of two triangles in one plane shows.
fn favour(frame: &Frame) -> f32 {
    if frame.view.parallel { 1.0 - SAME_DEPTH } else { 1.0 + SAME_DEPTH }
}

#[inline(always)]
fn over<S: Simd>(source: u32x4<S>, backdrop: u32x4<S>) -> u32x4<S> {
    let clear = !source >> 24;
    let (clear, backdrop): (u16x8<S>, u16x8<S>) = ((clear | clear << 16).bitcast(), backdrop.bitcast());
    let (even, odd) = ((backdrop & 255) * clear + 128, (backdrop >> 8) * clear + 128);
    source + ((even + (even >> 8)) >> 8 | (odd + (odd >> 8)) & 0xff00).bitcast::<u32x4<S>>()
}

#[inline(always)]
fn average<const SAMPLES: usize>(samples: &[u32; SAMPLES]) -> u32 {
    let half = SAMPLES as u32 / 2 * 0x0001_0001;
    let (mut even, mut odd) = (half, half);
    for sample in samples {
        even += sample & EVEN_BYTES;
        odd += sample >> 8 & EVEN_BYTES;
    }
    even >> SAMPLES.ilog2() & EVEN_BYTES | (odd >> SAMPLES.ilog2() & EVEN_BYTES) << 8
}
