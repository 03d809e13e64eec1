//! The nodes that every scene has, and the frame that they make up.

use anyhow::Result;
use kurbo::Affine;

use super::common::NAME;
use super::flat::Flat;
use super::kinds::{camera, group, stage};
use super::walk::{State, Walker};
use super::{Element, NodeId, Place, Scene, Value};
use crate::display::Item;
use crate::pixels::Color;

pub const LAYERS: [&str; 6] = ["background", "underlay", "objects", "overlay", "foreground", "effects"];

/// The nodes that a scene starts with, and that cannot be removed.
#[derive(Clone, Copy, Default)]
pub struct Fixtures {
    /// The parent of the layers.
    pub root: NodeId,
    pub layers: [NodeId; 6],
    pub stage: NodeId,
    pub camera: NodeId,
    /// The group for the commands of the scene's top level.
    pub top_level_commands: NodeId,
    /// The group for the commands of callbacks, which show for one frame.
    pub frame_commands: NodeId,
}

impl Fixtures {
    pub(super) fn add_to(scene: &mut Scene) -> Result<Self> {
        let mut add = |kind| scene.insert(None, Element::new(kind, Place::default()));
        let mut fixtures = Self {
            root: add(&group::KIND)?,
            top_level_commands: add(&group::KIND)?,
            frame_commands: add(&group::KIND)?,
            stage: add(&stage::KIND)?,
            camera: add(&camera::KIND)?,
            layers: Default::default(),
        };
        for (layer, name) in fixtures.layers.iter_mut().zip(LAYERS) {
            let element = Element::new(&group::KIND, Place::default()).with(NAME, Value::text(name));
            *layer = scene.insert(Some(fixtures.root), element)?;
        }
        Ok(fixtures)
    }

    pub fn effects_layer(&self) -> NodeId {
        let [.., effects] = self.layers;
        effects
    }

    fn in_drawing_order(&self) -> [NodeId; 8] {
        let [background, underlay, objects, overlay, foreground, effects] = self.layers;
        [background, underlay, objects, self.top_level_commands, self.frame_commands, overlay, foreground, effects]
    }

    fn follows_camera(&self, layer: NodeId) -> bool {
        let [background, .., foreground, effects] = self.layers;
        ![background, foreground, effects].contains(&layer)
    }
}

impl Scene {
    /// The frame's items, `scale` times the stage's size, and the first fault that left something out of them.
    /// They will be magnified by `later_zoom` afterwards.
    pub fn items(&self, scale: f64, later_zoom: f64) -> (Vec<Item>, Result<()>) {
        let mut walker = Walker::new(self);
        let mut items = Vec::new();
        let mut state = State::new(Flat::IDENTITY);
        for layer in self.fixed.in_drawing_order() {
            state.space = Flat { transform: Affine::scale(scale) * self.view_of(layer), later_zoom };
            walker.node(layer, &state, &mut items);
        }
        (items, walker.finish())
    }

    pub fn background(&self) -> Color {
        self.nodes[self.fixed.stage].element.color(stage::BACKGROUND)
    }

    /// What the camera does to a layer.
    pub(super) fn view_of(&self, layer: NodeId) -> Affine {
        if self.fixed.follows_camera(layer) {
            camera::view(&self.nodes[self.fixed.camera].element, self.size)
        } else {
            Affine::IDENTITY
        }
    }
}
