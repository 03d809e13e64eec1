//! The items of an object layer.

use anyhow::Result;
use kurbo::Affine;

use super::repeats::repeats;
use super::view::LayerView;
use crate::display::{Draw, Item, Source};
use crate::motion::Timing;
use crate::scene::walk::{ITEM_BYTES, Walker};
use crate::tiled::TileObject;

pub fn draw(walker: &mut Walker<'_>, view: LayerView<'_>, objects: &[TileObject], out: &mut Vec<Item>) -> Result<()> {
    let LayerView { map, tint, smooth, .. } = view;
    let periods = map.grid.periods(map.cells).map(|period| view.wraps.then_some(period));
    let now = walker.scene.now + Timing::SLACK;
    for (number, object) in (0..).zip(objects) {
        let texture = map.tilesets.plain_texture(map.tilesets.animated(object.id, now, &mut (0.0..0.0)))?;
        let placement = object.placement(texture.size(), &map.tilesets)?;
        let bounds = placement.transform_rect_bbox(texture.size().to_rect());
        for shift in repeats(walker, bounds, view.region, periods)? {
            if (bounds + shift).overlaps(view.region) {
                walker.reserve(ITEM_BYTES)?;
                let draw = Draw::Image { source: Source::Ready(texture.clone().into()), tint, smooth };
                let item = Item::new(number, view.transform * Affine::translate(shift) * placement, draw);
                out.push(Item { opacity: (object.opacity * 255.0 + 0.5) as u8, ..item });
            }
        }
    }
    Ok(())
}
