//! How a trail is seen, and the pixels that this takes.

use kurbo::{Affine, Size, Vec2};

use crate::display::{axis_scales, touched};
use crate::pixels::Area;

/// How the space that a trail lies in is seen.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub to_stage: Affine,
    pub stage: Size,
    /// The frame's pixels to one of the stage.
    pub scale: f64,
}

impl Viewpoint {
    /// The pixels that a canvas needs to a unit, across and down. They may be magnified by a fifth.
    pub(super) fn resolution(&self) -> Vec2 {
        let rounded = |zoom: f64| (zoom.log2() - 0.27).ceil().clamp(-40.0, 40.0).exp2();
        let zoom = axis_scales(self.to_stage);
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
