//! How a map and its layers are seen.

use kurbo::{Affine, Rect};

use crate::pixels::Color;
use crate::resources::Uses;
use crate::scene::flat::Visit;
use crate::scene::transform::anchor_shift;
use crate::scene::walk::{StageView, Walker};
use crate::tiled::TileMap;

fields! {
    /// Whether it repeats without end, along its rows and its columns.
    WRAP "wrap" { takes: Flag, default: Flag(false), invalidates: Geometry, is_inherited: true }
}

/// All that the items of a layer's own content depend on, beside that content and the time.
#[derive(Clone, Copy)]
pub struct LayerView<'a> {
    pub map: &'a TileMap,
    /// From the map's pixels to the target's.
    pub transform: Affine,
    /// How many pixels of the frame one of the map comes to, at most.
    pub zoom: f64,
    /// The part of the map that is in sight.
    pub region: Rect,
    /// With the opacity in its alpha.
    pub tint: Color,
    pub wraps: bool,
    pub smooth: bool,
}

/// Where the stage is, unless the walk only asks for bounds.
pub fn stage(walker: &mut Walker<'_>) -> Option<StageView> {
    // What is in sight depends on the walk, which the caches know nothing of.
    walker.uses |= Uses::VOLATILE;
    walker.stage.filter(|_| !walker.leaves_clip_blank())
}

/// The own space of a map or a layer, whose anchor is a point of the map's picture.
pub fn anchored(visit: Visit<'_>, map: &TileMap) -> Affine {
    visit.anchored(anchor_shift(visit.element(), || Some(map.picture.size().to_rect())))
}
