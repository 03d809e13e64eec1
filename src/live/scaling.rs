//! Enlarging and shrinking the frame for the window.

/// Fills `out` with the enlarged row from its column `first` on.
pub fn enlarge(row: &[u32], first: usize, zoom: usize, out: &mut [u32]) {
    if zoom == 1 {
        return out.copy_from_slice(&row[first..][..out.len()]);
    }
    let (head, rest) = out.split_at_mut((zoom - first % zoom).min(out.len()));
    head.fill(row[first / zoom]);
    rest.chunks_mut(zoom).zip(&row[first / zoom + 1..]).for_each(|(block, &pixel)| block.fill(pixel));
}

/// The source pixels under one shrunk pixel, along one axis, each weighed by its share in 256.
pub struct Taps {
    first: usize,
    weights: Vec<u32>,
}

impl Taps {
    /// For the pixel `index` of a line that is shrunk from `source` pixels to `shown`.
    pub fn of(index: i32, shown: u32, source: u32) -> Self {
        let (shown, source) = (u64::from(shown), u64::from(source));
        let (from, to) = (index as u64 * source, (index as u64 + 1) * source);
        let share_before = |pixel: u64| (((pixel * shown).clamp(from, to) - from) * 256 / source) as u32;
        let weights = (from / shown..to.div_ceil(shown)).map(|pixel| share_before(pixel + 1) - share_before(pixel));
        Self { first: (from / shown) as usize, weights: weights.collect() }
    }

    #[inline]
    pub fn average(&self, pixel_at: impl Fn(usize) -> u32) -> u32 {
        const ALTERNATE: u32 = 0x00ff_00ff;
        let mut even = 0x0080_0080;
        let mut odd = 0x0080_0080;
        for (index, weight) in self.weights.iter().enumerate() {
            let pixel = pixel_at(self.first + index);
            even += (pixel & ALTERNATE) * weight;
            odd += (pixel >> 8 & ALTERNATE) * weight;
        }
        even >> 8 & ALTERNATE | odd & !ALTERNATE
    }
}
