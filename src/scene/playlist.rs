//! Which cell a sprite shows when. It is a function of the time, so playing keeps no state.

use std::rc::Rc;

use anyhow::{Result, ensure};

use super::{Element, Field, Value};
use crate::motion::Timing;
use crate::pixels::Tag;
use crate::resources::Sheet;

const DEFAULT_FPS: f64 = 12.0;

#[derive(Debug)]
pub struct Playlist {
    /// The cells as they were named.
    forwards: Vec<usize>,
    /// One whole round, the way back included: each cell, with the time at which it ends.
    round: Vec<(usize, f64)>,
    started: f64,
    /// How long after the start it stops, and on which cell.
    ending: Option<(f64, usize)>,
}

impl Playlist {
    fn round_seconds(&self) -> f64 {
        self.round[self.round.len() - 1].1
    }

    pub fn ends_at(&self) -> Option<f64> {
        self.ending.map(|(after, _)| self.started + after)
    }

    /// The cell that shows at `now`, and whether another will follow.
    pub fn cell_at(&self, now: f64) -> (usize, bool) {
        let elapsed = (now - self.started).max(0.0) + Timing::SLACK;
        if let Some((_, last)) = self.ending.filter(|(after, _)| elapsed >= *after) {
            return (last, false);
        }
        let within = elapsed % self.round_seconds();
        (self.round[self.round.partition_point(|(_, end)| *end <= within)].0, self.round.len() > 1)
    }
}

impl Element {
    pub fn playlist(&self) -> Option<&Playlist> {
        if let Some(Value::Playlist(playlist)) = self.get(Field::Derived) { Some(playlist) } else { None }
    }
}

/// Gives a sprite the playlist for its fields. One that has the same cells as before plays on.
pub fn settle(sprite: &mut Element, now: f64) -> Result<()> {
    let Some(Value::Sheet(sheet)) = sprite.get(Field::Sheet) else { return Ok(()) };
    let playlist = match chosen_cells(sprite, sheet)? {
        Some(tag) => Some(Value::Playlist(Rc::new(arrange(sprite, sheet, tag, now)?))),
        None => sheet.index(sprite.maybe_number(Field::Cell).unwrap_or(1.0)).map(|_| None)?,
    };
    sprite.set(Field::Derived, playlist);
    Ok(())
}

fn chosen_cells(sprite: &Element, sheet: &Sheet) -> Result<Option<Tag>> {
    let plain = |cells: Vec<usize>| Some(Tag { name: String::new(), cells, yoyo: false, loops: None });
    let timed = sprite.has(Field::Fps) || sprite.has(Field::Durations) || sheet.layout.cells[0].seconds.is_some();
    ensure!(!sprite.has(Field::Cell) || !sprite.has(Field::Cells), "a sprite takes 'cell' or 'cells', not both");
    Ok(match sprite.get(Field::Cells) {
        Some(Value::Text(cells)) => Some(sheet.layout.select(cells)?),
        Some(numbers) => plain(numbers.as_numbers().iter().map(|&number| sheet.index(number)).collect::<Result<_>>()?),
        None if timed && !sprite.has(Field::Cell) => plain((0..sheet.layout.cells.len()).collect()),
        None => None,
    })
}

fn arrange(sprite: &Element, sheet: &Sheet, tag: Tag, now: f64) -> Result<Playlist> {
    let (count, durations) = (tag.cells.len(), sprite.numbers(Field::Durations));
    ensure!(count > 0, "'cells' names no cell");
    ensure!(
        durations.len() <= 1 || durations.len() == count,
        "'durations' has {} numbers, but {count} cells play",
        durations.len()
    );
    let seconds = |place: usize| {
        let given = durations.get(place).or(durations.first()).copied();
        let by_rate = sprite.maybe_number(Field::Fps).map(f64::recip);
        given.or(by_rate).or(sheet.layout.cells[tag.cells[place]].seconds).unwrap_or(1.0 / DEFAULT_FPS).max(0.0)
    };
    let yoyo = count > 1 && sprite.get(Field::Yoyo).map_or(tag.yoyo, |yoyo| *yoyo == Value::Flag(true));
    // The cell at which it turns is shown once.
    let way_back = (1..count - 1).rev().filter(|_| yoyo);
    let mut total = 0.0;
    let round: Vec<_> = ((0..count).chain(way_back))
        .map(|place| {
            total += seconds(place);
            (tag.cells[place], total)
        })
        .collect();
    ensure!(total > 0.0, "the cells' durations are all 0");
    let passes = sprite.get(Field::Loops).map_or(tag.loops.map(f64::from), Value::as_number).map(|n| n.max(1.0) as u64);
    let mut ending = passes.map(|passes| match (yoyo, passes % 2) {
        (false, _) => (total * passes as f64, tag.cells[count - 1]),
        (true, 0) => (total * (passes / 2) as f64 + round[0].1, tag.cells[0]),
        (true, _) => (total * (passes / 2) as f64 + round[count - 1].1, tag.cells[count - 1]),
    });
    let started = match sprite.playlist().filter(|before| before.forwards == tag.cells) {
        // At another speed, it goes on from the same place.
        Some(before) if before.round.len() == round.len() && before.round_seconds() != total => {
            now - (now - before.started) * total / before.round_seconds()
        }
        Some(before) => before.started,
        None => now,
    };
    // Given fewer passes than it has made, it finishes the one that it is in.
    let was_to_end = sprite.playlist().map(|before| before.ends_at().unwrap_or(f64::INFINITY));
    if let Some(((after, _), ends)) = ending.as_mut().zip(was_to_end.filter(|&ends| ends > now - Timing::SLACK)) {
        let played = (now + Timing::SLACK).min(ends - Timing::SLACK) - started;
        *after += total * (((played - *after) / total).floor() + 1.0).max(0.0);
    }
    Ok(Playlist { forwards: tag.cells, round, started, ending })
}
