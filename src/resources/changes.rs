//! Tells whether anything that a cached result was made from has changed since.
//!
//! Each image and list is given one of 62 channels, and a result notes the channels that it read. Two things on one
//! channel only cost a needless rebuild, and in return a whole subtree's dependencies are one word.

use std::cell::Cell;
use std::ops::BitOrAssign;

/// A set of channels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Uses(u64);

impl Uses {
    /// Changes whenever time passes.
    pub const CLOCK: Self = Self(1 << 63);

    /// Counts as changed at all times. It is for what depends on more than a cache can check.
    pub const VOLATILE: Self = Self(1 << 62);

    /// The channel for the nth thing of some kind.
    pub fn channel(number: u64) -> Self {
        Self(1 << (number % 62))
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOrAssign for Uses {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Debug)]
pub struct Changes {
    revision: Cell<u64>,
    changed_at: [Cell<u64>; 64],
    handed_out: Cell<u64>,
}

impl Default for Changes {
    fn default() -> Self {
        let changed_at = [const { Cell::new(0) }; 64];
        changed_at[Uses::VOLATILE.0.trailing_zeros() as usize].set(u64::MAX);
        // Lists count up from the first channel, so images start elsewhere.
        Self { revision: Cell::new(0), changed_at, handed_out: Cell::new(31) }
    }
}

impl Changes {
    pub fn next_channel(&self) -> Uses {
        Uses::channel(self.handed_out.replace(self.handed_out.get() + 1))
    }

    pub fn revision(&self) -> u64 {
        self.revision.get()
    }

    pub fn announce(&self, channel: Uses) {
        self.revision.set(self.revision() + 1);
        self.changed_at[channel.0.trailing_zeros() as usize].set(self.revision());
    }

    #[inline]
    pub fn unchanged_since(&self, uses: Uses, revision: u64) -> bool {
        let mut left = uses.0;
        while left != 0 && self.changed_at[left.trailing_zeros() as usize].get() <= revision {
            left &= left - 1;
        }
        left == 0
    }
}
