use anyhow::{Result, bail, ensure};
use kurbo::Affine;

use crate::display::{Draw, Item};
use crate::pixels::Area;
use crate::resources::Picture;
use crate::scene::fit::{FIT, Fitting};
use crate::scene::flat::{Drawn, FlatKind, Visit};
use crate::scene::pictures::{self, H, TINT, W};
use crate::scene::walk::Walker;
use crate::scene::{Class, Element, Field, Hooks, Kind, NodeId, Scene, Value, common, geometry_cache};

pub static KIND: Kind = Kind {
    name: "image",
    help: "A picture; (x, y) is its top left corner.",
    main: &[IMAGE],
    own: &[IMAGE, W, H, FIT, REGION, TINT],
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Image),
    hooks: &Image,
};

fields! {
    /// An image or a file name.
    IMAGE "image" { takes: Image, default: Required, invalidates: State }
    /// The part that is shown: `{x, y, w, h}`, in whole pixels.
    REGION "region" { takes: Tuple(4), default: Unset, invalidates: State }
}

struct Image;

impl Hooks for Image {
    fn derive(&self, element: &mut Element, _changed: Option<Field>, _now: f64) -> Result<()> {
        shown_part(element).map(drop)
    }

    fn computed(&self, scene: &Scene, id: NodeId, field: Field) -> Option<Value> {
        let element = &scene.nodes[id].element;
        let (_, area) = shown_part(element).ok()?;
        pictures::computed_side(element, area.to_rect().size(), field)
    }
}

impl FlatKind for Image {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let element = visit.element();
        geometry_cache::draw(walker, visit, |walker| {
            let (picture, area) = shown_part(element)?;
            if area.is_empty() {
                return Ok(Item::group(0, Affine::IDENTITY, vec![], None).into());
            }
            let source = pictures::source(picture, area, &mut walker.uses)?;
            let draw = Draw::Image { source, tint: element.color(TINT), smooth: visit.styled().flag(common::SMOOTH) };
            let fitting = Fitting::of(element, area.to_rect().size());
            Ok(fitting.framed(Item::new(0, fitting.transform, draw), Affine::IDENTITY).into())
        })
    }
}

/// An element's picture, and the area of it that is shown.
fn shown_part(element: &Element) -> Result<(&Picture, Area)> {
    let Some(Value::Image(picture)) = element.get(IMAGE) else { bail!("image needs 'image'") };
    let whole = picture.area();
    if !element.has(REGION) {
        return Ok((picture, whole));
    }
    let [x, y, w, h] = element.tuple(REGION).map(|number| (number + 1e-9).floor());
    let area = Area::new(x as i32, y as i32, w as u32, h as u32);
    ensure!(
        w >= 0.0 && h >= 0.0 && (area.is_empty() || area.intersect(whole) == area),
        "the region {{{x}, {y}, {w}, {h}}} is not inside the image, which is {}x{}",
        whole.x1,
        whole.y1
    );
    Ok((picture, area))
}
