//! A layer of a tilemap: its fields start as the file has them, and it can hold nodes of the script's.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use kurbo::{Affine, Vec2};

use super::objects;
use super::tiles::{self, Batch, Pattern};
use super::view::{self, LayerView, WRAP, anchored};
use crate::budget::Charged;
use crate::diagnostic::{excerpt, unknown};
use crate::display::{Draw, Item, Source};
use crate::filter::MAX_MARGIN;
use crate::pixels::{Blend, Color, mul255};
use crate::scene::common::{self, BLEND, CONTENT, FILTERS, NAME, OPACITY, SMOOTH, VISIBLE, X, Y};
use crate::scene::flat::{Drawn, FlatKind, Items, Visit, bounds_item};
use crate::scene::pictures::TINT;
use crate::scene::style::Style;
use crate::scene::walk::Walker;
use crate::scene::{Class, Command, Element, Hooks, Kind, NodeId, Place, Scene, Value, container};
use crate::tiled::{Layer, LayerContent, TileMap, Tiles};

static LAYER: Kind = Kind {
    name: "map layer",
    help: "A layer of a tilemap. As in Tiled, its opacity applies to each thing in it, and not to it as a whole.",
    main: &[],
    own: &[TINT, WRAP],
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&MapLayer),
    hooks: &MapLayer,
};

fields! {
    /// The product of the tints of the layers around, with their opacities in its alpha. Only styles have it.
    TOTAL_TINT "total tint" {
        takes: Color, default: Color("white", Color::WHITE), invalidates: Item, is_inherited: true
    }
}

/// What the groups around a layer add up to in the file.
#[derive(Clone, Copy)]
pub struct Nesting {
    offset: Vec2,
    parallax: Vec2,
}

impl Nesting {
    pub const TOP: Self = Self { offset: Vec2::ZERO, parallax: Vec2::new(1.0, 1.0) };

    fn within(self, group: &Layer) -> Self {
        Self { offset: self.offset + group.offset, parallax: times(self.parallax, group.parallax) }
    }
}

fn times(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x * b.x, a.y * b.y)
}

/// What a layer's element derives.
struct LayerState {
    map: Rc<TileMap>,
    layer: Rc<Layer>,
    nesting: Nesting,
    /// Its own copy of the tiles, once one has been set.
    edited: RefCell<Option<Tiles>>,
    batch: RefCell<Option<Batch>>,
}

fn state_of(element: &Element) -> Result<&LayerState> {
    element.derived().context("this is not a layer of a tilemap")
}

fn element(map: &Rc<TileMap>, layer: &Rc<Layer>, nesting: Nesting, place: Place) -> Element {
    let mut element = Element::new(&LAYER, place)
        .with(NAME, Value::text(&layer.name))
        .with(X, Value::Number(layer.offset.x))
        .with(Y, Value::Number(layer.offset.y))
        .with(OPACITY, Value::Number(layer.opacity))
        .with(VISIBLE, Value::Flag(layer.is_visible))
        .with(TINT, Value::Color(layer.tint));
    element.set(BLEND, (layer.blend != Blend::Over).then_some(Value::Blend(layer.blend)));
    let state = LayerState {
        map: map.clone(),
        layer: layer.clone(),
        nesting,
        edited: RefCell::new(None),
        batch: RefCell::new(None),
    };
    element.set_derived(Some(Rc::new(state)));
    element
}

fn members(layer: &Layer) -> &[Rc<Layer>] {
    if let LayerContent::Group(members) = &layer.content { members } else { &[] }
}

pub fn add_nodes(
    scene: &mut Scene,
    parent: NodeId,
    map: &Rc<TileMap>,
    layers: &[Rc<Layer>],
    nesting: Nesting,
) -> Result<()> {
    let place = scene.nodes[parent].element.place;
    for layer in layers {
        let id = scene.add(parent, element(map, layer, nesting, place))?;
        add_nodes(scene, id, map, members(layer), nesting.within(layer))?;
    }
    Ok(())
}

/// The same layers, for a map that is drawn by a command.
pub fn commands(map: &Rc<TileMap>, layers: &[Rc<Layer>], nesting: Nesting, place: Place) -> Vec<Command> {
    let command = |layer: &Rc<Layer>| {
        let within = commands(map, members(layer), nesting.within(layer), place);
        Command::Draw(element(map, layer, nesting, place).with(CONTENT, Value::Commands(Charged::free(within))).into())
    };
    layers.iter().map(command).collect()
}

/// The layer of a map that has a path of names, or else the first at any depth that has the name.
pub fn find_layer(scene: &Scene, map: NodeId, name: &str) -> Result<NodeId> {
    let is_layer = |id: &NodeId| *scene.nodes[*id].element.kind == LAYER;
    let name_of = |id: NodeId| scene.nodes[id].element.text(NAME);
    if let Some(found) = scene.find(map, name)?.filter(is_layer) {
        return Ok(found);
    }
    let layers: Vec<_> = scene.subtree(map).into_iter().filter(is_layer).collect();
    let found = layers.iter().copied().find(|&id| name_of(id) == name);
    found.ok_or_else(|| unknown("layer", name, layers.into_iter().map(name_of)))
}

impl LayerState {
    fn tiles_in_file(&self) -> Result<&Tiles> {
        let LayerContent::Tiles(tiles) = &self.layer.content else {
            bail!("'{}' is not a tile layer", excerpt(&self.layer.name))
        };
        Ok(tiles)
    }
}

/// The cell of the file that shows at a column and a row.
fn shown_cell(scene: &Scene, layer: NodeId, column: i32, row: i32) -> Result<(i32, i32)> {
    let wraps = scene.get(layer, WRAP)? == Some(Value::Flag(true));
    Ok(if wraps { state_of(&scene.node(layer)?.element)?.map.wrapped(column, row) } else { (column, row) })
}

pub fn get_tile(scene: &Scene, layer: NodeId, column: i32, row: i32) -> Result<u32> {
    let state = state_of(&scene.node(layer)?.element)?;
    let (column, row) = shown_cell(scene, layer, column, row)?;
    Ok(state.edited.borrow().as_ref().unwrap_or(state.tiles_in_file()?).get(column, row))
}

pub fn set_tile(scene: &mut Scene, layer: NodeId, column: i32, row: i32, id: u32) -> Result<()> {
    let state = state_of(&scene.node(layer)?.element)?;
    let (column, row) = shown_cell(scene, layer, column, row)?;
    state.map.check_tile(column, row, id)?;
    if get_tile(scene, layer, column, row)? == id {
        return Ok(());
    }
    let mut edited = state.edited.borrow_mut();
    let tiles = match &mut *edited {
        Some(tiles) => tiles,
        unedited => unedited.insert(state.tiles_in_file()?.copy(&scene.resources.budget)?),
    };
    tiles.set(column, row, id)?;
    drop(edited);
    state.batch.take();
    scene.invalidate(layer);
    Ok(())
}

struct MapLayer;

impl Hooks for MapLayer {
    fn holds_nodes(&self) -> bool {
        true
    }

    fn style_within(&self, element: &Element, outer: &Style) -> Style {
        let mut style = outer.with(element);
        style.set(TOTAL_TINT, Value::Color(total_tint(element, outer)));
        style
    }
}

fn total_tint(element: &Element, outer: &Style) -> Color {
    let own = element.color(TINT).channels();
    let around = outer.fields().color(TOTAL_TINT).channels();
    let tint = Color::from(std::array::from_fn(|channel| mul255(own[channel], around[channel])));
    Color { a: mul255(tint.a, (element.number(OPACITY) * 255.0 + 0.5) as u8), ..tint }
}

impl FlatKind for MapLayer {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let state = state_of(visit.element())?;
        let map = &state.map;
        let own_space = self.own_space(walker, visit)?;
        let transform = own_space.pre_translate(-map.picture.origin().to_vec2());
        let tint = total_tint(visit.element(), &visit.outer.style);
        let mut items = vec![bounds_item(map.grid.bounds(map.cells)).transformed(transform)];
        if let Some(stage) = view::stage(walker).filter(|_| tint.a > 0 && transform.inverse().is_finite()) {
            let margin = if is_filtered(walker.scene, visit) { f64::from(2 * MAX_MARGIN) } else { 0.0 };
            let shown = stage.shown.map(|shown| stage.to_target.transform_rect_bbox(shown).inflate(margin, margin));
            let in_sight = shown.map(|shown| transform.inverse().transform_rect_bbox(shown));
            let whole = (map.picture - state.nesting.within(&state.layer).offset).union(map.grid.bounds(map.cells));
            let view = LayerView {
                map,
                transform,
                zoom: visit.space.zoom(),
                region: in_sight.unwrap_or(whole),
                tint,
                wraps: visit.styled().flag(WRAP),
                smooth: visit.styled().flag(SMOOTH),
            };
            draw_content(walker, view, state, visit.element().place, &mut items)?;
        }
        let mut held = container::members(walker, visit, visit.space.with_transform(own_space))?;
        if tint.a < 255 {
            fade_added_nodes(walker.scene, visit, tint.a, &mut held);
        }
        items.append(&mut held);
        Ok(Drawn { items: Items::Many(items), own_space })
    }

    fn own_space(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Affine> {
        let state = state_of(visit.element())?;
        let shift = parallax_shift(state, walker, visit.outer.space.transform);
        Ok(anchored(visit, &state.map).then_translate(shift))
    }

    fn fades_its_members(&self) -> bool {
        true
    }
}

/// How far parallax moves a layer from its parent, on the target. `parent` is that one's own space.
fn parallax_shift(state: &LayerState, walker: &Walker<'_>, parent: Affine) -> Vec2 {
    let lag = Vec2::new(1.0, 1.0) - state.layer.parallax;
    let into_parent = parent.inverse();
    let Some(stage) = walker.stage.filter(|_| lag != Vec2::ZERO && into_parent.is_finite()) else { return Vec2::ZERO };
    let stage_to_parent = into_parent * stage.to_target;
    let center = walker.scene.size.to_rect().center();
    let middle = stage_to_parent * center;
    // How far the view has moved over the parent, which has a parallax of its own.
    let travel = match state.map.parallax_origin {
        Some(origin) => middle - (origin - state.map.picture.origin().to_vec2() - state.nesting.offset),
        None => times(middle - stage_to_parent * stage.camera * center, state.nesting.parallax),
    };
    (parent * times(travel, lag).to_point()).to_vec2() - parent.translation()
}

/// Whether a filter may bring into view what lies outside it.
fn is_filtered(scene: &Scene, visit: Visit<'_>) -> bool {
    let around = visit.subject.node.into_iter().flat_map(|(id, _)| scene.ancestors(id));
    around.chain([scene.fixed.stage]).any(|id| scene.nodes[id].element.has(FILTERS))
}

fn draw_content(
    walker: &mut Walker<'_>,
    view: LayerView<'_>,
    state: &LayerState,
    place: Place,
    out: &mut Vec<Item>,
) -> Result<()> {
    let edited = state.edited.borrow();
    let pattern = match &state.layer.content {
        LayerContent::Tiles(in_file) => Pattern::Tiles(edited.as_ref().unwrap_or(in_file)),
        LayerContent::Image(texture, [false, false]) if !view.wraps => {
            let source = Source::Ready(texture.clone().into());
            out.push(Item::new(0, view.transform, Draw::Image { source, tint: view.tint, smooth: view.smooth }));
            return Ok(());
        }
        LayerContent::Image(texture, repeats) => Pattern::Image(texture, *repeats),
        LayerContent::Objects(listed) => return objects::draw(walker, view, listed, out),
        LayerContent::Group(_) => return Ok(()),
    };
    if let Some(item) = tiles::draw(walker, view, pattern, &mut state.batch.borrow_mut(), place)? {
        out.push(item);
    }
    Ok(())
}

/// Fades the items of the nodes that a script has added to a layer. The layers in it have faded themselves.
fn fade_added_nodes(scene: &Scene, visit: Visit<'_>, opacity: u8, items: &mut [Item]) {
    let Some(children) = visit.subject.node.and_then(|(id, _)| scene.children(id)) else { return };
    let layers = children.iter().filter(|&&id| *scene.nodes[id].element.kind == LAYER);
    let faded: Vec<u64> = layers.filter_map(|&id| Some(scene.subject(id).ok()?.id)).collect();
    for item in items.iter_mut().filter(|item| !faded.contains(&item.id)) {
        item.opacity = mul255(item.opacity, opacity);
    }
}
