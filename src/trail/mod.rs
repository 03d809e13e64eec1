//! The earlier pictures of a group, which fade or stay.
//!
//! Pictures are laid over each other on a `canvas`, so a frame's work does not depend on how many there are. A fading
//! trail starts a new canvas several times in each span, and drops a canvas whole once its last picture has faded. So
//! nothing that is left depends on older frames, and a seek need only draw the `period`s that will still show.
//!
//! A canvas lies in the space of the group's parent, so the camera moves it as it does anything else. Its resolution
//! follows the magnification, by powers of two; a change of that starts a new canvas too.

mod canvas;
mod flatten;
mod period;
mod viewpoint;

use std::cell::RefCell;

use anyhow::Result;

use crate::budget::Budget;
use crate::display::Item;
use canvas::Canvas;
use period::Period;
pub use viewpoint::{Showing, Viewpoint};

/// A trail that never clears has this many canvases before it draws on the older ones again.
const MOST_LASTING_CANVASES: usize = 8;

#[derive(Default)]
pub struct Trail {
    /// The oldest first.
    canvases: Vec<Canvas>,
    /// The period of the latest frame.
    period: Option<Period>,
    /// Before this frame, pictures that were left out would show.
    complete_from: f64,
    /// The last pictures that were given, so that asking again gives equal items.
    shown: RefCell<Option<(Showing, Vec<Item>)>>,
}

impl Trail {
    /// Has to be called once each frame is over, drawn or not. Returns whether its picture can show at `next_drawn`, and
    /// so has to be [added](Self::add). `None` is for a run that draws no frame.
    pub fn end_frame(&mut self, frame: u64, life: f64, next_drawn: Option<u64>) -> bool {
        let frame = frame as f64;
        *self.shown.get_mut() = None;
        let period = self.period.map(|period| period.shortened(life, frame));
        let open = period.filter(|period| period.takes(life, frame));
        for canvas in &mut self.canvases {
            canvas.period = canvas.period.shortened(life, frame);
            if open.is_none() {
                canvas.period.close_before(frame);
            }
        }
        self.canvases.retain(|canvas| canvas.period.shows_at(frame + 1.0));
        let period = open.unwrap_or_else(|| Period::new(frame, life));
        self.period = Some(period);
        let is_needed = next_drawn.is_some_and(|drawn| period.shows_at(drawn as f64));
        if !is_needed {
            self.complete_from = self.complete_from.max(period.end());
        }
        is_needed
    }

    /// Whether no picture that shows on a frame has been left out.
    pub fn is_complete_at(&self, frame: u64) -> bool {
        frame as f64 >= self.complete_from
    }

    /// Adds the picture of the frame that has just ended. The items are placed by [`Viewpoint::to_canvas`].
    pub fn add(&mut self, items: &[Item], frame: u64, viewpoint: Viewpoint, budget: &Budget) -> Result<()> {
        let Some(period) = self.period else { return Ok(()) };
        let resolution = viewpoint.resolution();
        let lasting = self.canvases.iter().filter(|canvas| canvas.period.is_lasting()).count();
        let may_go_back = lasting >= MOST_LASTING_CANVASES;
        let fits = |canvas: &Canvas| canvas.period == period && canvas.resolution == resolution;
        let index = match self.canvases.iter().rposition(fits) {
            Some(index) if may_go_back || index + 1 == self.canvases.len() => index,
            _ => {
                self.canvases.push(Canvas::new(period, resolution, budget)?);
                self.canvases.len() - 1
            }
        };
        self.canvases[index].add(items, viewpoint, frame as f64)
    }

    /// The earlier pictures as far as they are in view, in the trail's space.
    pub fn items(&self, showing: Showing, budget: &Budget) -> Result<Vec<Item>> {
        if showing.life <= 0.0 {
            return Ok(Vec::new());
        }
        let shown = &mut *self.shown.borrow_mut();
        if let Some((_, items)) = shown.as_ref().filter(|(before, _)| *before == showing) {
            return Ok(items.clone());
        }
        *shown = None;
        // A change of the life takes effect on the frame that makes it, before `end_frame` has seen it.
        let periods = self.canvases.iter().map(|canvas| canvas.period.shortened(showing.life, showing.frame.floor()));
        let mut canvases: Vec<_> = self.canvases.iter().zip(periods).collect();
        canvases.retain(|(_, period)| period.shows_at(showing.frame));
        let mut items = Vec::new();
        for alike in canvases.chunk_by(|(a, _), (b, _)| a.resolution == b.resolution) {
            items.extend(flatten::picture(alike, showing, budget)?);
        }
        *shown = Some((showing, items.clone()));
        Ok(items)
    }
}
