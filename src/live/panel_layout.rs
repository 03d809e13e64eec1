//! Where the panels lie in a window of some size.

use kurbo::Rect;

#[derive(Clone, Copy)]
pub struct PanelLayout {
    pub window: Rect,
    /// Pixels to a unit of the design, which is for 640x360.
    pub unit: f64,
}

impl PanelLayout {
    pub fn of((width, height): (u32, u32)) -> Self {
        let window = Rect::new(0.0, 0.0, width.into(), height.into());
        let scale = (window.x1 / 640.0).min(window.y1 / 360.0);
        Self { window, unit: scale.sqrt().clamp(0.85, 2.5) }
    }

    /// The window less its margin.
    pub fn inner(self) -> Rect {
        self.window.inset(-(8.0 * self.unit).round())
    }

    pub fn timeline(self) -> Rect {
        Rect { y0: self.inner().y1 - (66.0 * self.unit).round(), ..self.inner() }
    }

    /// The timeline's slider.
    pub fn bar(self) -> Rect {
        let panel = self.timeline();
        let margin = 14.0 * self.unit;
        let top = panel.y0 + 33.0 * self.unit;
        let bottom = panel.y0 + 37.0 * self.unit;
        Rect::new(panel.x0 + margin, top, panel.x1 - margin, bottom).round()
    }

    /// The frame that a place on the slider stands for.
    pub fn frame_at(self, x: f64, timeline_end: u64) -> u64 {
        let bar = self.bar();
        let share = (x - bar.x0) / bar.width().max(1.0);
        (share.clamp(0.0, 1.0) * timeline_end as f64).round() as u64
    }
}
