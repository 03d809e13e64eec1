//! Finding a palette's nearest entry to a colour.

use std::cell::RefCell;

use super::Color;
use super::kernels::{ALPHA, Answers, Kernels, Nudge, SearchTable};

const MEMO_SLOTS: usize = 1 << 16;
/// Opaque colours are sorted into cubes of this many levels a side, each with its own short list of entries.
const CUBE_SIDE: usize = 32;
const CUBES_ACROSS: usize = 256 / CUBE_SIDE;

/// Answers for one palette at a time, and remembers its answers from one call to the next.
pub struct Matcher {
    palette: Vec<Color>,
    table: SearchTable,
    cubes: Vec<Option<SearchTable>>,
    spacing: Option<i32>,
    answers: Answers,
    /// For translucent colours. The high half of a hash picks a slot, which holds the low half, generation and index.
    memo: Box<[u32; MEMO_SLOTS]>,
    /// Counts palettes, from 1 to 255, so that changing the palette seldom has to clear the memo.
    generation: u32,
}

thread_local! {
    static MATCHER: RefCell<Matcher> = RefCell::new(Matcher {
        palette: Vec::new(),
        table: SearchTable::default(),
        cubes: Vec::new(),
        spacing: None,
        answers: Answers::new(),
        memo: bytemuck::zeroed_box(),
        generation: 0,
    });
}

impl Matcher {
    /// Lends out this thread's matcher. `work` must not ask for it again.
    pub fn with<T>(palette: &[Color], work: impl FnOnce(&mut Self) -> T) -> T {
        MATCHER.with_borrow_mut(|matcher| {
            if !same_palette(&matcher.palette, palette) {
                matcher.change_to(palette);
            }
            work(matcher)
        })
    }

    fn change_to(&mut self, palette: &[Color]) {
        (self.palette, self.table, self.spacing) = (palette.to_vec(), SearchTable::new(palette), None);
        self.answers.start(bytemuck::cast_slice(palette));
        self.cubes.clear();
        self.cubes.resize_with(CUBES_ACROSS.pow(3), || None);
        if self.generation == 255 {
            self.memo.fill(0);
        }
        self.generation = self.generation % 255 + 1;
    }

    #[inline]
    pub fn entry(&self, index: u8) -> Color {
        self.palette[usize::from(index)]
    }

    /// The first entry that equals the straight `pixel`, or else the first of the nearest.
    #[inline]
    pub fn nearest(&mut self, pixel: u32) -> u8 {
        if pixel < ALPHA && !self.answers.flattens() {
            return self.nearest_to_translucent(pixel);
        }
        let opaque = if pixel < ALPHA { Color::from_bits(pixel).premultiplied() | ALPHA } else { pixel };
        self.answers.get(opaque).unwrap_or_else(|| {
            let index = self.search_cube(Color::from_bits(opaque));
            self.answers.set(opaque, index);
            index
        })
    }

    /// The first entry that equals the straight `pixel`.
    pub fn equal_entry(&mut self, pixel: u32) -> Option<u8> {
        let index = match (pixel >= ALPHA, self.answers.flattens()) {
            // The entries' own colours are always among the answers.
            (true, _) => self.answers.get(pixel)?,
            (false, true) => return None,
            (false, false) => self.nearest_to_translucent(pixel),
        };
        (self.entry(index).to_bits() == pixel).then_some(index)
    }

    /// What `Answers::row` does, for this palette.
    pub fn known_in_row(
        &mut self,
        indices: &mut [u8],
        colors: (&[u32], &[u32]),
        nudges: Option<&[Nudge]>,
        missed: &mut Vec<usize>,
    ) {
        self.answers.row(Kernels::best(), indices, colors, nudges, missed);
    }

    fn nearest_to_translucent(&mut self, pixel: u32) -> u8 {
        // An odd factor gives every colour a hash of its own.
        let hash = pixel.wrapping_mul(0x9e37_79b1);
        let (slot, label) = ((hash >> 16) as usize, hash << 16 | self.generation << 8);
        if self.memo[slot] & !0xff != label {
            // Translucent colours that differ can be the same once premultiplied.
            let equal = self.palette.iter().position(|entry| entry.to_bits() == pixel).map(|index| index as u8);
            let index = equal.unwrap_or_else(|| Kernels::best().search(&self.table, Color::from_bits(pixel)));
            self.memo[slot] = label | u32::from(index);
        }
        self.memo[slot] as u8
    }

    #[inline(never)]
    fn search_cube(&mut self, color: Color) -> u8 {
        let [r, g, b] = [color.r, color.g, color.b].map(|level| usize::from(level) / CUBE_SIDE);
        let table = self.cubes[(r * CUBES_ACROSS + g) * CUBES_ACROSS + b].get_or_insert_with(|| {
            SearchTable::for_cube(&self.palette, [r, g, b].map(|at| (at * CUBE_SIDE) as i32), CUBE_SIDE as i32)
        });
        Kernels::best().search(table, color)
    }

    /// The mean step, in levels, from a visible entry to its closest neighbour: how far ordered dithering must reach.
    pub fn spacing(&mut self) -> i32 {
        *self.spacing.get_or_insert_with(|| {
            let visible = || self.palette.iter().filter(|entry| entry.a > 0);
            let step = |a: &Color, b: &Color| a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b));
            let closest = |entry| visible().map(|other| step(entry, other)).filter(|&step| step > 0).min();
            let steps: Vec<i32> = visible().filter_map(closest).map(i32::from).collect();
            steps.iter().sum::<i32>() / steps.len().max(1) as i32
        })
    }
}

/// As `==`, but in one comparison of memory.
pub fn same_palette(a: &[Color], b: &[Color]) -> bool {
    bytemuck::cast_slice::<_, u8>(a) == bytemuck::cast_slice::<_, u8>(b)
}

/// A palette as straight pixels, padded so that any byte can index it.
pub fn table_of(palette: &[Color]) -> [u32; 256] {
    let mut table = [0; 256];
    table[..palette.len()].copy_from_slice(bytemuck::cast_slice(palette));
    table
}
