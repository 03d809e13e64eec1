//! Which cell a sprite shows when. It is a function of the time, so playing keeps no state.

use std::rc::Rc;

use crate::budget::Charged;
use crate::motion::Timing;
use crate::resources::Run;

#[derive(Debug)]
pub struct Playlist {
    round: Round,
    started: f64,
    /// How long after the start it stops, and on which cell.
    ending: Option<(f64, usize)>,
}

/// One pass through some cells and, with `yoyo`, the way back, on which the cells at either end are left out.
#[derive(Debug)]
pub struct Round {
    pub run: Rc<Charged<Run>>,
    pub pace: Pace,
    pub yoyo: bool,
}

#[derive(Debug)]
pub enum Pace {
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

    pub fn seconds(&self) -> f64 {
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

    /// How long some passes take, and the cell that they end on.
    fn ending(&self, passes: u64) -> (f64, usize) {
        let last = self.last();
        let there_and_back = self.seconds() * (passes / 2) as f64;
        match (self.yoyo, passes % 2) {
            (false, _) => (self.seconds() * passes as f64, self.cells()[last]),
            (true, 0) => (there_and_back + self.end(0), self.cells()[0]),
            (true, _) => (there_and_back + self.end(last), self.cells()[last]),
        }
    }

    fn has_same_cells(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.run, &other.run) || self.cells() == other.cells()
    }
}

impl Playlist {
    /// `passes` is `None` for no end. If the playlist `before` it has the same cells, it plays on from where that is.
    pub fn new(round: Round, passes: Option<f64>, before: Option<&Self>, now: f64) -> Self {
        let seconds = round.seconds();
        // With two cells, there is no way back to tell apart.
        let has_same_order = |before: &Self| before.round.yoyo == round.yoyo || round.last() == 1;
        let started = match before.filter(|before| before.round.has_same_cells(&round)) {
            Some(before) if has_same_order(before) && before.round.seconds() != seconds => {
                now - (now - before.started) * seconds / before.round.seconds()
            }
            Some(before) => before.started,
            None => now,
        };

        let mut ending = passes.map(|passes| round.ending(passes.max(1.0) as u64));
        // A sprite that is given fewer passes than it has made finishes the one that it is in.
        let was_to_end = before.map(|before| before.ends_at().unwrap_or(f64::INFINITY));
        if let Some((after, _)) = &mut ending
            && let Some(was_to_end) = was_to_end.filter(|&end| end > now - Timing::SLACK)
        {
            let played = (now + Timing::SLACK).min(was_to_end - Timing::SLACK) - started;
            *after += seconds * (((played - *after) / seconds).floor() + 1.0).max(0.0);
        }
        Self { round, started, ending }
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
        (self.round.cell_at(elapsed % self.round.seconds()), self.round.last() > 0)
    }
}
