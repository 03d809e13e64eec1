//! A group that keeps its earlier pictures. [`Trail`] holds them; this draws them, and shows them.

use anyhow::Result;
use kurbo::Affine;

use super::along;
use super::fields::TRAIL;
use crate::display::Item;
use crate::resources::Uses;
use crate::scene::common::{SMOOTH, VISIBLE};
use crate::scene::flat::{Flat, Visit};
use crate::scene::style::Style;
use crate::scene::walk::{StageView, State, Walker};
use crate::scene::{Element, Fault, NodeId, Scene, container};
use crate::trail::{Showing, Trail, Viewpoint};

/// A group's state, from when it first has a `trail`.
#[derive(Default)]
struct Trailing {
    trail: Trail,
    /// The frame rate and the scale that its pictures were taken at.
    fps: f64,
    scale: f64,
}

/// A frame that is over, and is about to make way for the next.
#[derive(Clone, Copy)]
pub struct EndedFrame {
    pub number: u64,
    pub fps: f64,
    /// The frame's pixels to one of the stage.
    pub scale: f64,
    /// The next frame that will be drawn, if any will.
    pub next_drawn: Option<u64>,
}

/// A group alone, as its trail takes it.
pub struct Picture {
    pub items: Vec<Item>,
    pub viewpoint: Viewpoint,
}

/// Starts a trail where the field has been set, and clears one where it has been unset.
pub(super) fn follow_field(scene: &mut Scene, id: NodeId) {
    let node = &scene.nodes[id];
    if node.element.has(TRAIL) != node.state::<Trailing>().is_some() {
        scene.set_state(id, Trailing::default());
    }
}

/// How many frames a group's pictures last.
fn life(group: &Element, fps: f64) -> f64 {
    if group.flag(TRAIL) { f64::INFINITY } else { nearly_whole(group.number(TRAIL).max(0.0) * fps) }
}

/// Undoes the rounding in a number of frames that was worked out from seconds.
fn nearly_whole(frames: f64) -> f64 {
    if (frames - frames.round()).abs() < 1e-6 { frames.round() } else { frames }
}

/// A group's earlier pictures, if the walk shows them.
pub(super) fn items(walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Vec<Item>> {
    // Whether they show depends on the walk, which the caches know nothing of.
    walker.uses |= Uses::VOLATILE;
    let Some(stage) = walker.stage.filter(|stage| stage.shows_trails) else { return Ok(Vec::new()) };
    let Some(Trailing { trail, fps, scale }) = visit.subject.state() else { return Ok(Vec::new()) };
    let scene = walker.scene;
    let parent_space = visit.outer.space.transform;
    let showing = Showing {
        viewpoint: Viewpoint::new(stage.to_target.inverse() * parent_space, scene.size, *scale),
        frame: nearly_whole(scene.now * fps),
        life: life(visit.element(), *fps),
        smooth: visit.styled().flag(SMOOTH),
    };
    let pictures = trail.items(showing, &scene.resources.budget)?;
    Ok(pictures.iter().map(|picture| picture.transformed(parent_space)).collect())
}

/// Has to be called once each frame is over. Returns the groups whose pictures of it have to be taken, and added.
pub fn end_frame(scene: &mut Scene, frame: EndedFrame) -> Vec<NodeId> {
    let mut groups = scene.nodes_with_state::<Trailing>();
    groups.retain(|&id| {
        let Some((state, group)) = scene.nodes[id].state_mut::<Trailing>() else { return false };
        state.fps = frame.fps;
        state.scale = frame.scale;
        let is_needed = state.trail.end_frame(frame.number, life(group, frame.fps), frame.next_drawn);
        is_needed && scene.world_of(id).is_none() && is_shown(scene, id)
    });
    groups
}

/// What lies above a mask does not hide it.
fn is_shown(scene: &Scene, id: NodeId) -> bool {
    let mut nodes = scene.ancestors(id).map(|id| &scene.nodes[id]);
    nodes.find(|node| node.is_mask() || !node.element.flag(VISIBLE)).is_none_or(|node| node.element.flag(VISIBLE))
}

/// Draws a group alone, without its opacity and effects, and without the trails within it.
pub fn take_picture(scene: &Scene, id: NodeId, scale: f64) -> Result<Picture> {
    let mut walker = Walker::new(scene);
    let (_, outer) = scene.flat_space(&mut walker, id)?;
    let viewpoint = Viewpoint::new(outer.space.transform, scene.size, scale);
    if let Some(full_size) = viewpoint.at_full_size() {
        let picture = picture_from(full_size, scene, id, &outer.style)?;
        if full_size.is_near_stage(&picture.items) {
            return Ok(picture);
        }
    }
    picture_from(viewpoint, scene, id, &outer.style)
}

fn picture_from(viewpoint: Viewpoint, scene: &Scene, id: NodeId, style: &Style) -> Result<Picture> {
    if viewpoint.kept_area().is_empty() {
        return Ok(Picture { items: Vec::new(), viewpoint });
    }
    let mut walker = Walker::new(scene);
    let to_target = viewpoint.to_canvas() * viewpoint.to_stage.inverse();
    let shown = Some(to_target.inverse().transform_rect_bbox(viewpoint.kept_area().to_rect()));
    let camera = scene.ancestors(id).find(|layer| scene.fixed.layers.contains(layer));
    let camera = camera.map_or(Affine::IDENTITY, |layer| scene.view_of(layer));
    walker.stage = Some(StageView { to_target, shows_trails: false, shown, camera });
    let outer = State { space: Flat::new(viewpoint.to_canvas()), style: style.clone() };
    let drawn = container::draw(&mut walker, Visit::new(scene.subject(id)?, &outer), along::members)?;
    walker.finish()?;
    Ok(Picture { items: drawn.items.as_slice().to_vec(), viewpoint })
}

/// The picture's deferred textures have to be loaded.
pub fn add_picture(scene: &mut Scene, id: NodeId, picture: &Picture, frame: u64) -> Result<()> {
    let Some((state, group)) = scene.nodes[id].state_mut::<Trailing>() else { return Ok(()) };
    let added = state.trail.add(&picture.items, frame, picture.viewpoint, &scene.resources.budget);
    added.map_err(|error| Fault::at(group.place, error).into())
}

/// Whether no trail lacks a picture that shows on a frame.
pub fn all_are_complete_at(scene: &Scene, frame: u64) -> bool {
    let groups = scene.nodes_with_state::<Trailing>();
    let mut states = groups.iter().filter_map(|&id| scene.nodes[id].state::<Trailing>());
    states.all(|state| state.trail.is_complete_at(frame))
}
