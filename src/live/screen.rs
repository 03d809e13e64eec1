//! The window's pixels: the frame, the outlines of its redrawn regions, and the panels. Only what changed is painted.

use std::time::{Duration, Instant};

use super::overlay::{Content, Painter, Panel};
use super::picture::Picture;
use super::placement::{Placement, row_of, swizzled};
use crate::pixels::{Area, Surface, mul255};

const OUTLINE: u32 = 0x00_ff_30_c0;
/// How long outlines stay once a playing scene has stopped changing.
const OUTLINE_LIFE: Duration = Duration::from_millis(300);

pub struct Screen {
    /// 0RGB.
    pub window: Surface,
    placement: Placement,
    painter: Painter,
    panels: Vec<Panel>,
    outlines: (Vec<Area>, Instant),
    /// Where panels have come or gone since the last composition.
    disturbed: Vec<Area>,
}

/// What becomes of the outlines of redrawn regions.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlines {
    Hidden,
    Fading,
    Lasting,
}

impl Screen {
    pub fn new() -> Self {
        let (window, placement, panels, disturbed) = Default::default();
        Self { window, placement, painter: Painter::new(), panels, outlines: (Vec::new(), Instant::now()), disturbed }
    }

    /// Draws the panels whose content is new. This is apart from [`Self::compose`] so as not to hold the picture up.
    pub fn prepare(&mut self, size: (u32, u32), contents: Vec<Content>) {
        if size != (self.window.width, self.window.height) {
            self.window = Surface::new(size.0, size.1);
            self.panels.clear();
            self.disturbed = vec![self.window.area()];
        }
        let mut old = std::mem::take(&mut self.panels);
        for content in contents {
            let kept = old.extract_if(.., |panel| panel.content == content).next();
            self.panels.push(kept.unwrap_or_else(|| {
                let panel = self.painter.draw(content, size);
                self.disturbed.push(panel.area);
                panel
            }));
        }
        self.disturbed.extend(old.iter().map(|panel| panel.area));
    }

    /// Brings the window's pixels up to date, and returns whether any may have changed.
    pub fn compose(&mut self, picture: &mut Picture, outlines: Outlines) -> bool {
        let placement = Placement::fit(&picture.surface, (self.window.width, self.window.height));
        let regions: Vec<Area> = picture.regions.drain(..).map(|region| placement.to_window(region)).collect();
        let mut stale = std::mem::take(&mut self.disturbed);
        let has_faded = outlines == Outlines::Fading && self.outlines.1.elapsed() > OUTLINE_LIFE;
        if outlines == Outlines::Hidden || has_faded || !regions.is_empty() {
            stale.append(&mut self.outlines.0);
        }
        if outlines != Outlines::Hidden && !regions.is_empty() {
            self.outlines = (regions.clone(), Instant::now());
        }
        stale.extend(regions);
        let whole = self.window.area();
        let covered: u64 = stale.iter().map(|area| area.pixel_count()).sum();
        if std::mem::replace(&mut self.placement, placement) != placement || covered >= whole.pixel_count() {
            stale = vec![whole];
        }
        for area in stale.iter().map(|area| area.intersect(whole)).filter(|area| !area.is_empty()) {
            placement.paint(&picture.surface, area, &mut self.window);
            self.outlines.0.iter().for_each(|&outline| trace(outline, area, &mut self.window));
            self.panels.iter().for_each(|panel| lay(panel, area, &mut self.window));
        }
        !stale.is_empty()
    }
}

fn trace(outline: Area, within: Area, window: &mut Surface) {
    let Area { x0, y0, x1, y1 } = outline;
    let edges = [
        Area { y1: y0 + 1, ..outline },
        Area { y0: y1 - 1, ..outline },
        Area { x1: x0 + 1, ..outline },
        Area { x0: x1 - 1, ..outline },
    ];
    for edge in edges.map(|edge| edge.intersect(within)).into_iter().filter(|edge| !edge.is_empty()) {
        (edge.y0..edge.y1).for_each(|y| row_of(window, edge, y).fill(OUTLINE));
    }
}

fn lay(panel: &Panel, within: Area, window: &mut Surface) {
    let area = panel.area.intersect(within);
    for y in (area.y0..area.y1).filter(|_| !area.is_empty()) {
        let source = &panel.surface.row((y - panel.area.y0) as u32)[(area.x0 - panel.area.x0) as usize..];
        for (under, &over) in row_of(window, area, y).iter_mut().zip(source) {
            let showing = under.to_le_bytes().map(|channel| mul255(channel, !(over >> 24) as u8));
            *under = u32::from_le_bytes(showing).wrapping_add(swizzled(over));
        }
    }
}
