//! How a trail is seen, and the pixels that this takes.

use kurbo::{Affine, Size, Vec2};

use crate::display::{Item, axis_scales, touched};
use crate::pixels::Area;

/// A skew that stretches a square's sides by more than this, for its area, lowers the resolution.
const MOST_SLANT: f64 = 2.0;

/// How the space that a trail lies in is seen.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub to_stage: Affine,
    pub stage: Size,
    /// The frame's pixels to one of the stage.
    pub scale: f64,
    /// Whether what is seen smaller than it is still gets a pixel of the stage to each unit.
    is_full_size: bool,
}

impl Viewpoint {
    pub fn new(to_stage: Affine, stage: Size, scale: f64) -> Self {
        Self { to_stage, stage, scale, is_full_size: false }
    }

    /// The viewpoint for a picture that is seen shrunk, as during an entrance, and may be seen whole later. `None` if
    /// it is not shrunk.
    pub fn at_full_size(self) -> Option<Self> {
        Some(Self { is_full_size: true, ..self }).filter(|full| full.resolution() != self.resolution())
    }

    /// Whether items would be kept whole by a viewpoint that neither moves nor shrinks them. That bounds the memory of
    /// the pictures that are kept at full size.
    pub fn is_near_stage(&self, items: &[Item]) -> bool {
        let near = Self { to_stage: Affine::IDENTITY, ..*self }.area_in_view(self.resolution(), 1.0);
        items.iter().all(|item| near.union(item.bounds) == near)
    }

    /// The pixels that a canvas needs to a unit, across and down. They may be magnified by a fifth.
    pub(super) fn resolution(&self) -> Vec2 {
        let least_power = if self.is_full_size { 0.0 } else { -40.0 };
        let rounded = |zoom: f64| (zoom.log2() - 0.27).ceil().clamp(least_power, 40.0).exp2();
        let zoom = axis_scales(self.to_stage);
        // Under a steep skew the stage is a sliver, and the box around that takes in far more than shows.
        let slant = zoom.x * zoom.y / self.to_stage.determinant().abs();
        let zoom = zoom / (slant / MOST_SLANT).max(1.0);
        Vec2::new(rounded(zoom.x), rounded(zoom.y)) * self.scale
    }

    /// From the trail's space to the pixels that a picture is drawn on.
    pub fn to_canvas(self) -> Affine {
        to_pixels(self.resolution())
    }

    /// The pixels of a picture that are kept: those within a stage's width and height of the stage.
    pub fn kept_area(&self) -> Area {
        self.area_in_view(self.resolution(), 1.0)
    }

    /// The pixels of a canvas that lie on the stage, or within `margin` times its size around it.
    pub(super) fn area_in_view(&self, resolution: Vec2, margin: f64) -> Area {
        let seen = self.stage.to_rect().inflate(self.stage.width * margin, self.stage.height * margin);
        touched((to_pixels(resolution) * self.to_stage.inverse()).transform_rect_bbox(seen), 1.0)
    }
}

fn to_pixels(resolution: Vec2) -> Affine {
    Affine::scale_non_uniform(resolution.x, resolution.y)
}

/// All that the picture of a trail depends on, beside its canvases.
#[derive(Clone, Copy, PartialEq)]
pub struct Showing {
    pub viewpoint: Viewpoint,
    /// It may lie between two frames.
    pub frame: f64,
    /// The frames that the trail is set to last. It is infinite for one that never clears.
    pub life: f64,
    pub smooth: bool,
}
