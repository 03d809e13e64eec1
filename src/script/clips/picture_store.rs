//! The pictures of a scene that is played backwards.
//!
//! A scene can only run forwards, so each step back would cost a replay from its start. Instead, one replay keeps the
//! pictures for the times that are expected next. They are found by their exact time, so a wrong guess costs only work.

use std::collections::BTreeMap;

use crate::budget::{Budget, Charge};
use crate::display::{Draw, Item, Sprite};

/// One replay's pictures may take the free memory divided by this.
const SHARE: usize = 8;
const MOST_PICTURES: usize = 100_000;
/// A replay keeps up to this many times as many pictures as were used of the one before.
const GROWTH: usize = 4;

/// What a picture is drawn for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PictureKey {
    zoom_bits: u64,
    instant: i64,
}

impl PictureKey {
    /// Times are rounded to this, 14 nanoseconds, so that two ways of working one out agree. Frames fall on it.
    const INSTANTS_PER_SECOND: f64 = 72_072_000.0;
    /// More than rounding moves a time by, in seconds.
    pub const ROUNDING: f64 = 1e-8;

    pub fn new(time: f64, zoom: f64) -> Self {
        Self { zoom_bits: zoom.to_bits(), instant: (time * Self::INSTANTS_PER_SECOND).round() as i64 }
    }

    pub fn time(self) -> f64 {
        self.instant as f64 / Self::INSTANTS_PER_SECOND
    }

    pub fn zoom(self) -> f64 {
        f64::from_bits(self.zoom_bits)
    }
}

#[derive(Default)]
pub struct PictureStore {
    pictures: BTreeMap<PictureKey, (Item, Charge)>,
    /// How many of the last replay's pictures have been used. `None` before the first.
    used: Option<usize>,
    /// Whether the last replay had more pictures than there was memory for.
    was_full: bool,
    /// What the budget may have charged, beside its cache, while pictures are added.
    ceiling: usize,
}

impl PictureStore {
    pub fn get(&mut self, key: PictureKey) -> Option<Item> {
        let (picture, _) = self.pictures.get(&key)?;
        self.used = self.used.map(|used| used + 1);
        Some(picture.clone())
    }

    pub fn clear(&mut self) {
        self.pictures.clear();
    }

    /// How many pictures are worth keeping, if each is like `sample`.
    pub fn capacity(&self, sample: Option<&Item>, budget: &Budget) -> usize {
        let bytes = sample.map_or(0, |sample| new_bytes(sample, None)) + size_of::<(PictureKey, Item, Charge)>();
        let count = match self.used {
            None => budget.room() / SHARE / bytes,
            Some(used) if self.was_full => used + 1,
            Some(used) => GROWTH * used,
        };
        count.clamp(2, MOST_PICTURES)
    }

    /// Makes way for the pictures before `key`. A clip whose scale changes may come back to those of another zoom.
    pub fn begin(&mut self, key: PictureKey, budget: &Budget) {
        self.pictures.retain(|kept, _| kept.zoom_bits != key.zoom_bits && kept.instant < key.instant);
        self.used = Some(0);
        self.was_full = false;
        self.ceiling = budget.uncached() + budget.room() / SHARE;
    }

    /// Adds a picture that is later than the others. The earliest give way to it, since they are needed last.
    pub fn add(&mut self, key: PictureKey, picture: Item, budget: &Budget) {
        let earlier = PictureKey { instant: i64::MIN, ..key }..key;
        let before = self.pictures.range(earlier.clone()).next_back().map(|(_, (before, _))| before);
        let bytes = new_bytes(&picture, before) + size_of::<(PictureKey, Item, Charge)>();
        // A picture also holds images that are charged for by themselves.
        while budget.uncached() + bytes > self.ceiling
            && let Some((&earliest, _)) = self.pictures.range(earlier.clone()).next()
        {
            self.pictures.remove(&earliest);
            self.was_full = true;
        }
        if bytes <= budget.unused()
            && let Ok(charge) = budget.charge(bytes)
        {
            self.pictures.insert(key, (picture, charge));
        }
    }
}

/// About how much memory an item holds, beside what it shares with the one in its place in the picture `before`.
fn new_bytes(item: &Item, before: Option<&Item>) -> usize {
    /// For what a group or a world's picture holds beside its members.
    const OVERHEAD: usize = 512;
    let before = before.map(|before| &before.draw);
    if before == Some(&item.draw) {
        return 0;
    }
    match &item.draw {
        Draw::Group(group) => {
            let former = if let Some(Draw::Group(former)) = before { &former.items[..] } else { &[] };
            let members = group.items.iter().enumerate().map(|(index, member)| new_bytes(member, former.get(index)));
            OVERHEAD + size_of_val(&group.items[..]) + members.sum::<usize>()
        }
        Draw::Path { outline, .. } => match before {
            Some(Draw::Path { outline: former, .. }) if former == outline => 0,
            _ => OVERHEAD + outline.curves.byte_size(),
        },
        Draw::Sprites(sprites) => OVERHEAD + sprites.sprites.len() * size_of::<Sprite>(),
        Draw::Image { .. } => OVERHEAD,
        Draw::Circle { .. } | Draw::Rect { .. } => 0,
    }
}
