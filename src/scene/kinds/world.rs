use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use kurbo::{Affine, Size};

use super::lens;
use crate::display::{Draw, Item, Shared, Source};
use crate::pixels::Color;
use crate::resources::Deferred;
use crate::scene::common::{ANTIALIAS, COMMON, FLAT, MATERIAL, NODE, SIZE, STYLE};
use crate::scene::flat::{Drawn, Flat, FlatKind, Visit};
use crate::scene::spatial::{Spatial, WorldItem, brightness};
use crate::scene::style::Style;
use crate::scene::walk::{Subject, Walker};
use crate::scene::{Class, Element, Field, Hooks, Kind, NodeId, Place, Scene, Value, geometry_cache, pictures};
use crate::three::{self, Camera, Light, LightSource};

pub static KIND: Kind = Kind {
    name: "world",
    help: "A view of three dimensions; (x, y) is its top left corner.",
    main: &[CONTENT],
    own: FIELDS,
    shared: &[&COMMON, &NODE, &FLAT, &STYLE, &MATERIAL],
    class: Class::Flat(&World),
    hooks: &World,
};

fields! { FIELDS:
    /// A function that draws, which is run once.
    CONTENT "content" { takes: Content, default: Unset, invalidates: Geometry }
    /// Width. By default, the stage's.
    W "w" { takes: Number, default: Unset, invalidates: Geometry }
    /// Height. By default, the stage's.
    H "h" { takes: Number, default: Unset, invalidates: Geometry }
    /// Where it is seen from. Read from a node, it is a node that can be tweened.
    CAMERA "camera" { takes: Record(&lens::KIND), default: Unset, invalidates: Geometry }
    /// The light that reaches everything. With no `light` and no ambient, it is lit for you.
    AMBIENT "ambient" { takes: Level, default: Number(0.2), invalidates: Geometry }
}

/// The size of text in a world, where the stage's would be enormous.
pub const TEXT_SIZE: f64 = 1.0;
/// The largest picture of a whole world. Of one that is shown larger, only the part in view is drawn.
const MAX_RESOLUTION: f64 = 8192.0;

struct World;

impl Hooks for World {
    fn computed(&self, scene: &Scene, id: NodeId, field: Field) -> Option<Value> {
        pictures::side(size(scene, &scene.nodes[id].element), field)
    }

    fn holds_nodes(&self) -> bool {
        true
    }

    fn style_within(&self, element: &Element, outer: &Style) -> Style {
        let mut style = outer.clone();
        style.set(SIZE, Value::Number(TEXT_SIZE));
        style.with(element)
    }
}

impl FlatKind for World {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let resolution = resolution(size(walker.scene, visit.element()), visit.space);
        let has_resolution =
            |item: &Item| matches!(&item.draw, Draw::Image { source, .. } if source.size() == resolution);
        geometry_cache::draw_if(walker, visit, has_resolution, |walker| Ok(picture(walker, visit, resolution)?.into()))
    }
}

impl Scene {
    /// The world that a node's children are in.
    pub fn world_of_children(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).find(|&id| *self.nodes[id].element.kind == KIND)
    }

    /// The world that a node is in.
    pub fn world_of(&self, id: NodeId) -> Option<NodeId> {
        self.world_of_children(self.nodes.get(id)?.parent?)
    }
}

pub fn size(scene: &Scene, world: &Element) -> Size {
    let side = |field, stage: f64| world.maybe_number(field).unwrap_or(stage).max(0.0);
    Size::new(side(W, scene.size.width), side(H, scene.size.height))
}

/// The pixels that a world is drawn with: as many as it covers.
fn resolution(size: Size, space: Flat) -> Size {
    let zoom = space.zoom().min(MAX_RESOLUTION / size.max_side());
    Size::new((size.width * zoom).round().max(1.0), (size.height * zoom).round().max(1.0))
}

pub fn camera(scene: &Scene, world: Subject<'_>) -> Result<Camera> {
    match (world.node.and_then(|(id, _)| scene.record(id, CAMERA)), world.element.get(CAMERA)) {
        (Some(node), _) => lens::camera(&scene.nodes[node].element),
        (_, Some(Value::Record(record))) => lens::camera(record),
        _ => lens::camera(&Element::new(&lens::KIND, Place::default())),
    }
}

/// The world as a picture, in its own space, which is rasterised only if it comes to be drawn.
fn picture(walker: &mut Walker<'_>, visit: Visit<'_>, resolution: Size) -> Result<Item> {
    let world = contents(walker, visit)?;
    let draw_part = Arc::new(move |part, width, height| world.render_part(resolution, part, width, height));
    let locate = visit.element().place.locator();
    let picture = Deferred::scalable(&walker.scene.resources.budget, resolution, locate, draw_part);
    let source = Source::Deferred(Shared::new(picture));
    let size = size(walker.scene, visit.element());
    let stretch = Affine::scale_non_uniform(size.width / resolution.width, size.height / resolution.height);
    Ok(Item::new(0, stretch, Draw::Image { source, tint: Color::WHITE, smooth: true }))
}

fn contents(walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<three::World> {
    let element = visit.element();
    let mut items = Vec::new();
    walker.members(visit.subject, &visit.outer.within(Spatial::IDENTITY, element), &mut items)?;
    let ambient = match element.get(AMBIENT) {
        Some(Value::Color(color)) => brightness(*color),
        _ => Vec3::splat(element.number(AMBIENT).max(0.0) as f32),
    };
    let camera = camera(walker.scene, visit.subject)?;
    let antialias = visit.styled().flag(ANTIALIAS);
    let mut world = three::World { camera, ambient, lights: vec![], solids: vec![], antialias };
    for item in items {
        match item {
            WorldItem::Solid(solid) => world.solids.push(solid),
            WorldItem::Light(light) => world.lights.push(light),
        }
    }
    if world.lights.is_empty() && !element.has(AMBIENT) {
        world.lights.push(default_light(&camera));
    }
    Ok(world)
}

/// A light from above the viewer's left shoulder.
fn default_light(camera: &Camera) -> Light {
    let ahead = (camera.target - camera.position).normalize_or_zero();
    let up = camera.up.normalize_or_zero();
    Light { source: LightSource::Direction(ahead - 0.6 * up + 0.4 * ahead.cross(up)), color: Vec3::splat(0.9) }
}
