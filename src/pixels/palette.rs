//! Finding a palette's nearest entry to a colour.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Color;
use super::kernels::{ALPHA, Answers, CELL_SIDE, Kernels, SearchTable};

const MEMO_SLOTS: usize = 1 << 16;
/// Opaque colours are sorted into cubes of this many levels a side, each with its own short list of entries.
const CUBE_SIDE: u8 = 32;
const CUBES_ACROSS: usize = 256 / CUBE_SIDE as usize;

/// Answers for one palette at a time, and remembers its answers from one call to the next.
pub struct Matcher {
    palette: Vec<Color>,
    opaque: bool,
    distinct: usize,
    table: SearchTable,
    cubes: Vec<Option<SearchTable>>,
    spacing: Option<i32>,
    answers: Answers,
    /// By the corners of their cells, the colours that ordered dithering can nudge an entry to, each with that entry.
    strays: FxHashMap<Color, SmallVec<[(Color, Color); 4]>>,
    /// For what `answers` cannot hold. The high half of a hash picks a slot: the low half, generation and index.
    memo: Box<[u32; MEMO_SLOTS]>,
    /// Counts palettes, from 1 to 255, so that changing the palette seldom has to clear the memo.
    generation: u32,
}

thread_local! {
    static MATCHER: RefCell<Matcher> = RefCell::new(Matcher {
        palette: Vec::new(),
        opaque: true,
        distinct: 0,
        table: SearchTable::default(),
        cubes: Vec::new(),
        spacing: None,
        answers: Answers::new(),
        strays: FxHashMap::default(),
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
        let mut seen = FxHashSet::with_capacity_and_hasher(palette.len(), Default::default());
        self.distinct = palette.iter().take_while(|entry| seen.insert(entry.to_bits())).count();
        self.opaque = Kernels::best().is_opaque(bytemuck::cast_slice(palette));
        self.forget_answers();
        self.strays.clear();
        self.cubes.clear();
        self.cubes.resize_with(CUBES_ACROSS.pow(3), || None);
        if self.generation == 255 {
            self.memo.fill(0);
        }
        self.generation = self.generation % 255 + 1;
    }

    fn forget_answers(&mut self) {
        // Where every index is needed, one in the middle goes without: backgrounds tend to be at a palette's ends.
        self.answers.restart(u8::try_from(self.distinct).unwrap_or(131));
    }

    #[inline]
    pub fn entry(&self, index: u8) -> Color {
        self.palette[usize::from(index)]
    }

    pub fn is_opaque(&self) -> bool {
        self.opaque
    }

    /// Whether each of `indices` is sure to be the first with its colour.
    pub fn are_firsts(&self, indices: &[u8]) -> bool {
        self.distinct == self.palette.len() || usize::from(indices.iter().fold(0, |a, &b| a.max(b))) < self.distinct
    }

    /// Those found so far. They also hold for the nudged colours of `nearest_nudged`.
    pub fn answers(&self) -> &Answers {
        &self.answers
    }

    /// The first entry that equals the straight `pixel`, or else the first of the nearest.
    #[inline]
    pub fn nearest(&mut self, pixel: u32) -> u8 {
        let flattened = self.opaque && pixel < ALPHA;
        let pixel = if flattened { Color::from_bits(pixel).premultiplied() | ALPHA } else { pixel };
        self.answer(pixel).unwrap_or_else(|| self.recall_or_search(pixel))
    }

    /// `nearest` for a colour that is moved by half the `spacing` at most, unless the palette has it as it is.
    pub fn nearest_nudged(&mut self, pixel: u32, levels: i32) -> u8 {
        let moved = Color::from_bits(pixel).nudged([levels; 3]).to_bits();
        self.answer(moved).or_else(|| self.equal_entry(pixel)).unwrap_or_else(|| self.nearest(moved))
    }

    fn equal_entry(&mut self, pixel: u32) -> Option<u8> {
        (pixel >= ALPHA || !self.opaque).then(|| self.nearest(pixel)).filter(|&own| self.entry(own).to_bits() == pixel)
    }

    #[inline]
    fn answer(&mut self, pixel: u32) -> Option<u8> {
        (pixel >= ALPHA).then(|| self.answers.get(pixel).or_else(|| self.search_cell(pixel)))?
    }

    #[inline(never)]
    fn search_cell(&mut self, opaque: u32) -> Option<u8> {
        if self.answers.knows_cell(opaque) {
            return None;
        }
        let corner = corner_of(Color::from_bits(opaque), CELL_SIDE);
        let (table, palette) = self.cube(corner);
        let indices = Kernels::best().search_cell(table, palette, corner);
        self.answers.set_cell(opaque, indices);
        // A row's nudged colours are looked up blindly, so no answer may lead an entry's own colour to another entry.
        for &(stray, origin) in self.strays.get(&corner).into_iter().flatten() {
            if self.answers.get(stray.to_bits()).is_some_and(|index| self.entry(index) != origin) {
                self.answers.withhold(stray.to_bits());
            }
        }
        self.answers.get(opaque)
    }

    fn recall_or_search(&mut self, pixel: u32) -> u8 {
        // An odd factor gives every colour a hash of its own.
        let hash = pixel.wrapping_mul(0x9e37_79b1);
        let (slot, label) = ((hash >> 16) as usize, hash << 16 | self.generation << 8);
        if self.memo[slot] & !0xff != label {
            self.memo[slot] = label | u32::from(self.search(Color::from_bits(pixel)));
        }
        self.memo[slot] as u8
    }

    fn search(&mut self, color: Color) -> u8 {
        if color.a == 255 {
            return Kernels::best().search(self.cube(color).0, color);
        }
        // Translucent colours that differ can be the same once premultiplied.
        let equal = self.palette.iter().position(|&entry| entry == color);
        equal.map_or_else(|| Kernels::best().search(&self.table, color), |index| index as u8)
    }

    /// The short list for an opaque colour's cube, and the palette.
    fn cube(&mut self, color: Color) -> (&SearchTable, &[Color]) {
        let [r, g, b] = [color.r, color.g, color.b].map(|level| usize::from(level / CUBE_SIDE));
        let narrow = || Kernels::best().narrow(&self.table, &self.palette, corner_of(color, CUBE_SIDE), CUBE_SIDE);
        (self.cubes[(r * CUBES_ACROSS + g) * CUBES_ACROSS + b].get_or_insert_with(narrow), &self.palette)
    }

    /// How far ordered dithering must reach, in levels.
    pub fn spacing(&mut self) -> i32 {
        if let Some(spacing) = self.spacing {
            return spacing;
        }
        let spacing = mean_step(&self.palette);
        for &entry in self.palette.iter().filter(|entry| entry.a == 255) {
            for stray in (-spacing / 2..=spacing / 2).map(|levels| entry.nudged([levels; 3])) {
                self.strays.entry(corner_of(stray, CELL_SIDE)).or_default().push((stray, entry));
            }
        }
        self.forget_answers();
        *self.spacing.insert(spacing)
    }
}

fn corner_of(color: Color, side: u8) -> Color {
    Color::new(color.r / side * side, color.g / side * side, color.b / side * side, 255)
}

/// From a visible entry to its closest neighbour.
fn mean_step(palette: &[Color]) -> i32 {
    let visible = || palette.iter().filter(|entry| entry.a > 0);
    let step = |a: &Color, b: &Color| a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b));
    let closest = |entry| visible().map(|other| step(entry, other)).filter(|&step| step > 0).min();
    let steps: Vec<i32> = visible().filter_map(closest).map(i32::from).collect();
    steps.iter().sum::<i32>() / steps.len().max(1) as i32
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
