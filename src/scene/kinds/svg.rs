use anyhow::{Result, bail};
use kurbo::Affine;

use crate::display::Item;
use crate::display::reveal::reveal_drawing;
use crate::scene::common::REVEAL;
use crate::scene::fit::{FIT, Fitting};
use crate::scene::flat::{Drawn, FlatKind, Visit, bounds_item};
use crate::scene::pictures::{self, H, W};
use crate::scene::walk::Walker;
use crate::scene::{Class, Field, Hooks, Kind, NodeId, Scene, Value, common, geometry_cache};

pub static KIND: Kind = Kind {
    name: "svg",
    help: "A static SVG picture; (x, y) is its top left corner.",
    main: &[FILE],
    own: &[FILE, W, H, FIT, REVEAL],
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Svg),
    hooks: &Svg,
};

fields! {
    /// A file name, or what `asset.load` gave for one.
    FILE "file" { takes: Svg, default: Required, invalidates: Geometry }
}

/// The width of the line that traces a shape while it is drawn on, as a share of the picture's longer side.
const PEN_WIDTH: f64 = 1.0 / 200.0;

struct Svg;

impl Hooks for Svg {
    fn computed(&self, scene: &Scene, id: NodeId, field: Field) -> Option<Value> {
        let element = &scene.nodes[id].element;
        let Value::Svg(svg) = element.get(FILE)? else { return None };
        pictures::computed_side(element, svg.size, field)
    }
}

impl FlatKind for Svg {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let element = visit.element();
        geometry_cache::draw(walker, visit, |_| {
            let Some(Value::Svg(svg)) = element.get(FILE) else { bail!("svg needs 'file'") };
            let mut items = vec![bounds_item(svg.size.to_rect())];
            items.extend(reveal_drawing(&svg.item, element.number(REVEAL), svg.size.max_side() * PEN_WIDTH));
            let picture = Item::group(0, Affine::IDENTITY, items, None);
            let fitting = Fitting::of(element, svg.size);
            Ok(fitting.framed(picture.transformed(fitting.transform), Affine::IDENTITY).into())
        })
    }
}
