//! Which cell a sprite shows when. It is a function of the time, so playing keeps no state.

use std::rc::Rc;

use anyhow::{Result, ensure};

use super::{Element, Field, Value};
use crate::motion::Timing;
use crate::pixels::Tag;
use crate::resources::{Charged, Run, Sheet};

#[derive(Debug)]
pub struct Playlist {
    round: Round,
    started: f64,
    /// How long after the start it stops, and on which cell.
    ending: Option<(f64, usize)>,
}

/// One pass through some cells and, with `yoyo`, the way back, on which the cells at either end are left out.
#[derive(Debug)]
struct Round {
    run: Rc<Charged<Run>>,
    pace: Pace,
    yoyo: bool,
}

#[derive(Debug)]
enum Pace {
    OfSheet,
    /// Each cell shows for this many seconds.
    Even(f64),
    /// When each cell ends.
    Listed(Rc<Charged<Vec<f64>>>),
}

impl Round {
    fn cells(&self) -> &[usize] {
        &self.run.tag.cells
    }

    fn last(&self) -> usize {
        self.cells().len() - 1
    }

    /// When the cell at a place ends on the way forwards.
    fn end(&self, place: usize) -> f64 {
        match &self.pace {
            Pace::OfSheet => self.run.ends[place],
            Pace::Even(seconds) => seconds * (place + 1) as f64,
            Pace::Listed(ends) => ends[place],
        }
    }

    fn seconds(&self) -> f64 {
        self.end(self.last()) + if self.yoyo { self.end(self.last() - 1) - self.end(0) } else { 0.0 }
    }

    fn cell_at(&self, seconds: f64) -> usize {
        let way_back = seconds - self.end(self.last());
        let forwards = if self.yoyo && way_back >= 0.0 { self.end(self.last() - 1) - way_back } else { seconds };
        let place = match &self.pace {
            Pace::OfSheet => self.run.ends.partition_point(|&end| end <= forwards),
            Pace::Even(seconds) => (forwards / seconds) as usize,
            Pace::Listed(ends) => ends.partition_point(|&end| end <= forwards),
        };
        self.cells()[place.min(self.last())]
    }
}

impl Playlist {
    pub fn ends_at(&self) -> Option<f64> {
        self.ending.map(|(after, _)| self.started + after)
    }

    /// The cell that shows at `now`, and whether another will follow.
    pub fn cell_at(&self, now: f64) -> (usize, bool) {
        let elapsed = (now - self.started).max(0.0) + Timing::SLACK;
        if let Some((_, last)) = self.ending.filter(|(after, _)| elapsed >= *after) {
            return (last, false);
        }
        (self.round.cell_at(elapsed % self.round.seconds()), self.round.last() > 0)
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
        Some(run) => Some(Value::Playlist(Rc::new(arrange(sprite, round(sprite, sheet, run)?, now)))),
        None => sheet.index(sprite.maybe_number(Field::Cell).unwrap_or(1.0)).map(|_| None)?,
    };
    sprite.set(Field::Derived, playlist);
    Ok(())
}

fn chosen_cells(sprite: &Element, sheet: &Sheet) -> Result<Option<Rc<Charged<Run>>>> {
    let timed = sprite.has(Field::Fps) || sprite.has(Field::Durations) || sheet.layout.cells[0].seconds.is_some();
    ensure!(!sprite.has(Field::Cell) || !sprite.has(Field::Cells), "a sprite takes 'cell' or 'cells', not both");
    Ok(Some(match sprite.get(Field::Cells) {
        Some(Value::Text(cells)) => sheet.run(Some(cells))?,
        Some(numbers) => {
            let cells = numbers.as_numbers().iter().map(|&number| sheet.index(number));
            sheet.run_of(Tag::new("", cells.collect::<Result<_>>()?))?
        }
        None if timed && !sprite.has(Field::Cell) => sheet.run(None)?,
        None => return Ok(None),
    }))
}

fn round(sprite: &Element, sheet: &Sheet, run: Rc<Charged<Run>>) -> Result<Round> {
    let count = run.tag.cells.len();
    ensure!(count > 0, "'cells' names no cell");
    let pace = match (sprite.numbers(Field::Durations), sprite.maybe_number(Field::Fps)) {
        ([], None) => Pace::OfSheet,
        ([], Some(fps)) => Pace::Even(fps.recip().max(0.0)),
        ([seconds], _) => Pace::Even(seconds.max(0.0)),
        (durations, _) => {
            ensure!(durations.len() == count, "'durations' has {} numbers, but {count} cells play", durations.len());
            Pace::Listed(sheet.budget.hold(Run::ends(durations.iter().copied()), size_of_val(durations))?)
        }
    };
    let yoyo = count > 1 && sprite.get(Field::Yoyo).map_or(run.tag.yoyo, |yoyo| *yoyo == Value::Flag(true));
    let round = Round { run, pace, yoyo };
    ensure!(round.seconds() > 0.0, "the cells' durations are all 0");
    Ok(round)
}

fn arrange(sprite: &Element, round: Round, now: f64) -> Playlist {
    let (total, cells, last) = (round.seconds(), round.cells(), round.last());
    let passes = sprite.get(Field::Loops).map_or(round.run.tag.loops.map(f64::from), Value::as_number);
    let mut ending = passes.map(|passes| passes.max(1.0) as u64).map(|passes| match (round.yoyo, passes % 2) {
        (false, _) => (total * passes as f64, cells[last]),
        (true, 0) => (total * (passes / 2) as f64 + round.end(0), cells[0]),
        (true, _) => (total * (passes / 2) as f64 + round.end(last), cells[last]),
    });
    let has_same_cells =
        |before: &&Playlist| Rc::ptr_eq(&before.round.run, &round.run) || before.round.cells() == cells;
    let started = match sprite.playlist().filter(has_same_cells) {
        // At another speed, it goes on from the same place. With two cells, there is no way back to tell apart.
        Some(before) if (before.round.yoyo == round.yoyo || last == 1) && before.round.seconds() != total => {
            now - (now - before.started) * total / before.round.seconds()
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
    Playlist { round, started, ending }
}
