//! A table of the palette entry found for each opaque colour.

use super::places::{CELL, place};

const COLORS: usize = 1 << 24;
/// One place more than there are colours, which never has an answer.
pub(super) const NOWHERE: u32 = COLORS as u32;
pub(super) type Table = [u8; COLORS + 1];

/// It spans 16 MiB, but the system gives memory only to the pages whose colours are met.
pub struct Answers {
    /// Each index xor `blank`, so that 0 is no answer.
    pub(super) table: Box<Table>,
    /// The one index that the table cannot hold.
    pub(super) blank: u8,
    /// The cells that have been set, as a bit for each and as a list.
    known: Box<[u64; COLORS / CELL / 64]>,
    listed: Vec<u32>,
}

impl Answers {
    pub fn new() -> Self {
        Self { table: bytemuck::zeroed_box(), blank: 0, known: bytemuck::zeroed_box(), listed: Vec::new() }
    }

    /// Forgets all answers. From now on, one that is `blank` is lost.
    pub fn restart(&mut self, blank: u8) {
        let cells = self.table.as_chunks_mut::<CELL>().0;
        for cell in self.listed.drain(..) {
            (cells[cell as usize], self.known[cell as usize / 64]) = ([0; CELL], 0);
        }
        self.blank = blank;
    }

    #[inline]
    pub fn get(&self, color: u32) -> Option<u8> {
        let answer = self.table[place(color)];
        (answer != 0).then_some(answer ^ self.blank)
    }

    #[inline]
    pub fn knows_cell(&self, color: u32) -> bool {
        let cell = place(color) / CELL;
        self.known[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub fn set_cell(&mut self, color: u32, indices: [u8; CELL]) {
        let cell = place(color) / CELL;
        self.table.as_chunks_mut().0[cell] = indices.map(|index| index ^ self.blank);
        self.known[cell / 64] |= 1 << (cell % 64);
        self.listed.push(cell as u32);
    }

    pub fn withhold(&mut self, color: u32) {
        self.table[place(color)] = 0;
    }
}
