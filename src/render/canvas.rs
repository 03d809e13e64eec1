//! Drawing once, with nothing kept: off-screen images, snapshots and clips.

use anyhow::Result;
use kurbo::Affine;

use super::cache::Cache;
use super::compositor::Target;
use super::coverage::Coverage;
use super::layer::Layer;
use super::plan::{self, Setting};
use crate::display::{Draw, Item, Outline, Shared, Source};
use crate::pixels::{Area, Blend, Blit, BlitMode, Clip, Image, Surface};

/// Draws items over what `target` holds.
pub fn render(items: &[Item], target: &mut Surface) {
    let area = target.area();
    draw_over(items, area, area, target);
}

/// The items on nothing, as far as they lie in `area`.
pub fn render_area(items: &[Item], area: Area) -> Surface {
    render_area_at(items, area, 1.0)
}

/// The same for items that were made at `scale` times the stage's size.
pub fn render_area_at(items: &[Item], area: Area, scale: f64) -> Surface {
    Layer::drawn(items, area, Setting { scale, ..Setting::new(area, &Cache::default()) }).surface
}

/// How much of each pixel `within` an area the outline covers.
pub fn clip_of(outline: &Shared<Outline>, within: Area) -> Clip {
    if within.is_empty() {
        return Clip::Area(within);
    }
    let (coverage, (dx, dy)) = Coverage::of(outline, Affine::IDENTITY, true, within, &Cache::default());
    let covered = coverage.area.translate(dx, dy);
    let area = covered.intersect(within);
    if area.is_empty() {
        return Clip::Area(area);
    }
    let mut alpha = vec![0; area.pixel_count() as usize];
    for block in coverage.blocks_in(area.y0 - covered.y0..area.y1 - covered.y0) {
        let whole = block.area().translate(covered.x0, covered.y0);
        let part = whole.intersect(area);
        for y in part.y0..part.y1 {
            let row = &mut alpha[(y - area.y0) as usize * area.width() as usize..];
            for x in part.x0..part.x1 {
                row[(x - area.x0) as usize] = block.coverage((x - whole.x0) as usize, (y - whole.y0) as usize);
            }
        }
    }
    Clip::Coverage { area, alpha }
}

/// Draws items into an image. Pixels that they do not change keep their exact bytes or indices.
pub fn draw_into(items: &[Item], image: &mut Image) -> Result<()> {
    items.iter().try_for_each(Item::check_filters)?;
    let viewport = image.area();
    let mut leaves = Vec::with_capacity(items.len());
    add_leaves(items, &mut leaves);
    for run in leaves.chunk_by(|a, b| a.blend != Blend::Xor && b.blend != Blend::Xor) {
        let area = run.iter().fold(Area::EMPTY, |all, item| all.union(item.bounds)).intersect(viewport);
        if area.is_empty() {
            continue;
        }
        if run[0].blend == Blend::Xor {
            // On the stored bytes or indices, since a trip through premultiplied colour could not be undone.
            let mut source = Surface::new(area.width(), area.height());
            draw_over(&[Item { blend: Blend::Over, ..run[0].clone() }], area, viewport, &mut source);
            let blit = Blit { x: area.x0, y: area.y0, mode: BlitMode::parse("xor")?, ..Blit::default() };
            image.blit(Some(&Image::from_surface(&source)), &blit)?;
        } else {
            image.paint(area, |surface| draw_over(run, area, viewport, surface));
        }
    }
    Ok(())
}

/// Opens the groups that only gather. A batch that is xored gives an item for each sprite, since those that overlap
/// undo each other.
fn add_leaves(items: &[Item], leaves: &mut Vec<Item>) {
    for item in items {
        if let Some(members) = item.gathered() {
            add_leaves(members, leaves);
        } else if let (Draw::Sprites(batch), Blend::Xor) = (&item.draw, item.blend) {
            for sprite in &batch.sprites {
                let (texture, placement) = batch.placed(sprite);
                let source = Source::Ready(texture.clone());
                let draw = Draw::Image { source, tint: sprite.tint, smooth: batch.smooth };
                let alone = Item::new(item.id, item.transform * placement, draw);
                leaves.push(Item { opacity: item.opacity, blend: item.blend, ..alone });
            }
        } else {
            leaves.push(item.clone());
        }
    }
}

fn draw_over(items: &[Item], area: Area, viewport: Area, surface: &mut Surface) {
    let target = Target { pixels: &mut surface.pixels, area };
    plan::draw(items, target, Setting::new(viewport, &Cache::default()));
}
