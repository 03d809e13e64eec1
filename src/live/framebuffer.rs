//! The window's pixels: the frame, the outlines of its redrawn regions, and the panels. Only what changed is painted.

use std::time::{Duration, Instant};

use super::latest_frame::LatestFrame;
use super::overlay::{Painter, Panel, PanelContent};
use super::viewport::{Viewport, row_of, swizzled};
use crate::pixels::{Area, Surface, mul255};

const OUTLINE: u32 = 0x00_ff_30_c0;
/// How long outlines stay once a playing scene has stopped changing.
const OUTLINE_DURATION: Duration = Duration::from_millis(300);

pub struct Framebuffer {
    /// Its pixels are 0RGB.
    pub surface: Surface,
    viewport: Viewport,
    painter: Painter,
    panels: Vec<Panel>,
    outlined: Vec<Area>,
    outlined_since: Instant,
    /// The areas that have to be painted again.
    damage: Vec<Area>,
}

/// What becomes of the outlines of redrawn regions.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlines {
    Hidden,
    Fading,
    Lasting,
}

impl Framebuffer {
    pub fn new(painter: Painter) -> Self {
        Self {
            surface: Surface::default(),
            viewport: Viewport::default(),
            painter,
            panels: Vec::new(),
            outlined: Vec::new(),
            outlined_since: Instant::now(),
            damage: Vec::new(),
        }
    }

    /// Draws the panels whose content is new. Unlike [`Self::compose`], this does not need the playback's lock.
    pub fn update_panels(&mut self, size: (u32, u32), contents: Vec<PanelContent>) {
        if size != (self.surface.width, self.surface.height) {
            self.surface = Surface::new(size.0, size.1);
            self.panels.clear();
            self.damage = vec![self.surface.area()];
        }
        let mut old = std::mem::take(&mut self.panels);
        for content in contents {
            if let Some(index) = old.iter().position(|panel| panel.content == content) {
                self.panels.push(old.remove(index));
            } else {
                let panel = self.painter.draw(content, size);
                self.damage.push(panel.area);
                self.panels.push(panel);
            }
        }
        self.damage.extend(old.iter().map(|panel| panel.area));
    }

    /// Brings the window's pixels up to date, and returns whether any may have changed.
    pub fn compose(&mut self, frame: &mut LatestFrame, outlines: Outlines) -> bool {
        let viewport = Viewport::fit(&frame.surface, (self.surface.width, self.surface.height));
        let regions: Vec<Area> = frame.regions.drain(..).map(|region| viewport.to_window(region)).collect();
        self.update_outlines(&regions, outlines);
        self.damage.extend(regions);

        let whole = self.surface.area();
        let mut damage = std::mem::take(&mut self.damage);
        let damaged_pixels: u64 = damage.iter().map(|area| area.pixel_count()).sum();
        if viewport != self.viewport || damaged_pixels >= whole.pixel_count() {
            damage = vec![whole];
        }
        self.viewport = viewport;
        for area in damage.iter().map(|area| area.intersect(whole)).filter(|area| !area.is_empty()) {
            viewport.paint(&frame.surface, area, &mut self.surface);
            for &outline in &self.outlined {
                paint_outline(outline, area, &mut self.surface);
            }
            for panel in &self.panels {
                paint_panel(panel, area, &mut self.surface);
            }
        }
        !damage.is_empty()
    }

    fn update_outlines(&mut self, regions: &[Area], outlines: Outlines) {
        let has_faded = outlines == Outlines::Fading && self.outlined_since.elapsed() > OUTLINE_DURATION;
        if outlines == Outlines::Hidden || has_faded || !regions.is_empty() {
            self.damage.append(&mut self.outlined);
        }
        if outlines != Outlines::Hidden && !regions.is_empty() {
            self.outlined = regions.to_vec();
            self.outlined_since = Instant::now();
        }
    }
}

fn paint_outline(outline: Area, within: Area, window: &mut Surface) {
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

fn paint_panel(panel: &Panel, within: Area, window: &mut Surface) {
    let area = panel.area.intersect(within);
    if area.is_empty() {
        return;
    }
    for y in area.y0..area.y1 {
        let source = &panel.surface.row((y - panel.area.y0) as u32)[(area.x0 - panel.area.x0) as usize..];
        for (under, &over) in row_of(window, area, y).iter_mut().zip(source) {
            let showing = under.to_le_bytes().map(|channel| mul255(channel, !(over >> 24) as u8));
            *under = u32::from_le_bytes(showing).wrapping_add(swizzled(over));
        }
    }
}
