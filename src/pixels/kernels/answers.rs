//! A table of the palette entry found for each opaque colour, which is read a row at a time.

use fearless_simd::{dispatch, prelude::*};

use super::lanes::*;
use super::{ALPHA, Kernels};

const COLORS: u32 = 1 << 24;
/// Two places after the colours': for a pixel that is to keep its index, and for one that the table cannot answer.
const KEEPS_PLACE: u32 = COLORS;
const UNKNOWN_PLACE: u32 = COLORS + 1;
const PLACES: usize = COLORS as usize + 2;

/// An answer holds an index in its low byte, then this bit if the entry is the very colour, and then its generation.
const EXACT: u16 = 1 << 8;
const GENERATION: u16 = 1 << 9;
const KEEPS: u16 = 127 * GENERATION;

/// Where a colour's answer is. The two low bits of each channel come first, so like colours share a cache line.
macro_rules! place {
    ($color:expr) => {{
        let color = $color;
        ((color & 0x03_0303) * 0x1041) >> 12 & 0x3f | (color & 0xfc) << 4 | (color & 0xfc00) << 2 | color & 0xfc_0000
    }};
}

/// A step up or down, the same for red, green and blue.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Nudge(u32);

impl Nudge {
    pub fn new(levels: i32) -> Self {
        Self((levels.unsigned_abs().min(255) * 0x01_0101) | if levels > 0 { ALPHA } else { 0 })
    }
}

/// It spans 32 MB, but the system gives memory only to the pages whose colours are met.
pub struct Answers {
    table: Box<[u16; PLACES]>,
    /// Tells the answers for this palette from older ones, so that changing the palette seldom has to clear them.
    generation: u16,
    /// With no translucent entry to choose, a translucent colour gets the answer of its premultiplied one.
    flattens: bool,
    places: Vec<u32>,
    found: Vec<u16>,
    found_plain: Vec<u16>,
}

impl Answers {
    pub fn new() -> Self {
        let mut table: Box<[u16; PLACES]> = bytemuck::zeroed_box();
        table[KEEPS_PLACE as usize] = KEEPS;
        Self { table, generation: 0, flattens: false, places: vec![], found: vec![], found_plain: vec![] }
    }

    /// Forgets all answers but the entries' own colours.
    pub fn start(&mut self, palette: &[u32]) {
        if self.generation + GENERATION == KEEPS {
            *self = Self::new();
        }
        self.generation += GENERATION;
        self.flattens = palette.iter().all(|&entry| entry >= ALPHA);
        for (index, &entry) in palette.iter().enumerate().rev().filter(|(_, entry)| **entry >= ALPHA) {
            self.table[place!(entry) as usize] = self.generation | EXACT | index as u16;
        }
    }

    pub fn flattens(&self) -> bool {
        self.flattens
    }

    #[inline]
    pub fn get(&self, opaque: u32) -> Option<u8> {
        let answer = self.table[place!(opaque) as usize];
        is_current(answer, self.generation).then_some(answer as u8)
    }

    pub fn set(&mut self, opaque: u32, index: u8) {
        self.table[place!(opaque) as usize] = self.generation | u16::from(index);
    }

    /// Sets the indices whose `colors` differ from those `before`, and puts in `missed` the columns that have no answer
    /// yet. `nudges` move the colours that the palette does not have.
    pub fn row(
        &mut self,
        kernels: Kernels,
        indices: &mut [u8],
        (colors, before): (&[u32], &[u32]),
        nudges: Option<&[Nudge]>,
        missed: &mut Vec<usize>,
    ) {
        let Self { table, generation, flattens, places, found, found_plain } = self;
        let (generation, flattens) = (*generation, *flattens);
        places.resize(indices.len(), 0);
        let flattens_plain = flattens && nudges.is_none();
        map_row!(kernels, simd, |_ = places, color = colors, before = before| {
            unless_kept(simd, color, before, places_of(simd, color, flattens_plain))
        });
        gather(found, places, table);
        if let Some(nudges) = nudges {
            let nudges: &[u32] = bytemuck::cast_slice(nudges);
            map_row!(kernels, simd, |_ = places, color = colors, nudge = nudges| {
                places_of(simd, nudged(simd, color, nudge), flattens)
            });
            std::mem::swap(found, found_plain);
            gather(found, places, table);
            dispatch!(kernels.0, _ => for (answer, &plain) in found.iter_mut().zip(&*found_plain) {
                *answer = if (plain == KEEPS) | (plain & !0xff == generation | EXACT) { plain } else { *answer };
            });
        }
        missed.clear();
        if dispatch!(kernels.0, _ => take_answers(indices, found, generation)) {
            missed.extend((0..found.len()).filter(|&x| found[x] != KEEPS && !is_current(found[x], generation)));
        }
    }
}

#[inline(always)]
fn is_current(answer: u16, generation: u16) -> bool {
    answer & !(GENERATION - 1) == generation
}

#[inline(always)]
fn places_of<S: Simd>(simd: S, colors: S::u32s, flattens: bool) -> S::u32s {
    if all_opaque(simd, colors) {
        place!(colors)
    } else if flattens {
        place!(premultiply(simd, colors))
    } else {
        (colors & ALPHA).simd_eq(ALPHA).select(place!(colors), S::u32s::splat(simd, UNKNOWN_PLACE))
    }
}

#[inline(always)]
fn unless_kept<S: Simd>(simd: S, colors: S::u32s, before: S::u32s, places: S::u32s) -> S::u32s {
    colors.simd_eq(before).select(S::u32s::splat(simd, KEEPS_PLACE), places)
}

#[inline(always)]
fn nudged<S: Simd>(simd: S, colors: S::u32s, nudges: S::u32s) -> S::u32s {
    let (bytes, step) = (colors.bitcast::<S::u8s>(), (nudges & !ALPHA).bitcast::<S::u8s>());
    let (raised, lowered): (S::u32s, S::u32s) =
        (bytes.saturating_add(step).bitcast(), bytes.saturating_sub(step).bitcast());
    half_opaque(simd, nudges).select(raised, lowered)
}

fn gather(found: &mut Vec<u16>, places: &[u32], table: &[u16; PLACES]) {
    found.resize(places.len(), 0);
    // In blocks, so that the loop is unrolled.
    let ((out_blocks, out_rest), (blocks, rest)) = (found.as_chunks_mut::<8>(), places.as_chunks::<8>());
    for (out, block) in out_blocks.iter_mut().zip(blocks) {
        out.iter_mut().zip(block).for_each(|(out, &place)| *out = table[place as usize]);
    }
    for (out, &place) in out_rest.iter_mut().zip(rest) {
        *out = table[place as usize];
    }
}

/// Says whether any pixel is left without its answer.
#[inline(always)]
fn take_answers(indices: &mut [u8], found: &[u16], generation: u16) -> bool {
    let mut missed = false;
    for (index, &answer) in indices.iter_mut().zip(found) {
        let current = is_current(answer, generation);
        *index = if current { answer as u8 } else { *index };
        missed |= !current & (answer != KEEPS);
    }
    missed
}
