//! The kinds that show pictures: `image`, `sprite`, `batch` and `svg`.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use kurbo::{Affine, Size, Vec2};

use super::{Look, Making, frame_item};
use crate::display::{Draw, Item, Shared, Source, Sprites};
use crate::pixels::{Area, Texture};
use crate::resources::{Locate, Picture, Uses};
use crate::scene::tree::Body;
use crate::scene::walk::{Subject, Walker};
use crate::scene::{Element, Fault, Field, Place, Value};

impl Place {
    /// Gives this place to the errors of a picture that is made later.
    pub fn locator(self) -> Locate {
        Arc::new(move |error| Fault { place: self, cause: format!("{error:#}") }.into())
    }
}

/// An area of a picture, as items show it.
pub fn source(picture: &Picture, area: Area, uses: &mut Uses) -> Result<Source> {
    *uses |= picture.channel;
    Ok(match picture.deferred(area) {
        Some(deferred) => Source::Deferred(deferred.into()),
        None => Source::Ready(picture.load_part(area)?.into()),
    })
}

/// The part of its picture that an `image` shows, if that is not the whole.
pub fn region(element: &Element) -> Result<Option<Area>> {
    let (Some(Value::Image(picture)), true) = (element.get(Field::Image), element.has(Field::Region)) else {
        return Ok(None);
    };
    let [x, y, w, h] = element.tuple(Field::Region).map(|number| (number + 1e-9).floor());
    let (area, whole) = (Area::new(x as i32, y as i32, w as u32, h as u32), picture.area());
    ensure!(
        w >= 0.0 && h >= 0.0 && (area.is_empty() || area.intersect(whole) == area),
        "the region {{{x}, {y}, {w}, {h}}} is not inside the image, which is {}x{}",
        whole.x1,
        whole.y1
    );
    Ok(Some(area))
}

/// The size of an `image` or an `svg`, from its own `w` and `h` as far as it has them, and that of its picture.
pub fn natural_size(element: &Element) -> Option<(Size, Size)> {
    let natural = match (element.get(Field::Image), element.get(Field::File)) {
        (Some(Value::Image(picture)), _) => region(element).ok()?.unwrap_or(picture.area()).to_rect().size(),
        (_, Some(Value::Svg(svg))) => svg.size,
        _ => return None,
    };
    let shown = match (element.maybe_number(Field::W), element.maybe_number(Field::H)) {
        (Some(w), Some(h)) => Size::new(w, h),
        (Some(w), None) => Size::new(w, natural.height * w.abs() / natural.width),
        (None, Some(h)) => Size::new(natural.width * h.abs() / natural.height, h),
        (None, None) => natural,
    };
    Some((shown, natural))
}

fn stretch(element: &Element) -> Affine {
    let to_fit = |(shown, natural): (Size, Size)| {
        Affine::scale_non_uniform(shown.width / natural.width, shown.height / natural.height)
    };
    natural_size(element).map_or(Affine::IDENTITY, to_fit)
}

fn shown(source: Source, transform: Affine, look: Look<'_>) -> Item {
    let (tint, smooth) = (look.own.color(Field::Tint), look.flag(Field::Smooth));
    Item::new(0, transform, Draw::Image { source, tint, smooth })
}

pub fn image(walker: &mut Walker<'_>, look: Look<'_>) -> Result<Making> {
    let Some(Value::Image(picture)) = look.own.get(Field::Image) else { bail!("image needs 'image'") };
    let area = region(look.own)?.unwrap_or(picture.area());
    if area.is_empty() {
        return Ok((Item::group(0, Affine::IDENTITY, vec![], None), None, 0));
    }
    Ok((shown(source(picture, area, &mut walker.uses)?, stretch(look.own), look), None, 0))
}

pub fn sprite(walker: &mut Walker<'_>, look: Look<'_>) -> Result<Making> {
    let element = look.own;
    let Some(Value::Sheet(sheet)) = element.get(Field::Sheet) else { bail!("sprite needs 'sheet'") };
    let (cell, playing) = match element.playlist() {
        Some(playlist) => playlist.cell_at(walker.scene.now),
        None => (sheet.index(element.maybe_number(Field::Cell).unwrap_or(1.0))?, false),
    };
    walker.uses |= if playing { Uses::CLOCK } else { Uses::default() };
    let source = match sheet.deferred(cell, &mut walker.uses) {
        Some(deferred) => Source::Deferred(deferred.into()),
        None => Source::Ready(sheet.load_texture(cell, &mut walker.uses)?.into()),
    };
    let Size { width, height } = source.size();
    let mirror = |field, side: f64| if element.flag(field) { (-1.0, side) } else { (1.0, 0.0) };
    let ((across, x), (down, y)) = (mirror(Field::FlipX, width), mirror(Field::FlipY, height));
    let flip = Affine::new([across, 0.0, 0.0, down, x, y]);
    let pivot = sheet.layout.cells[cell].pivot.map(|(x, y)| (flip * kurbo::Point::new(x * width, y * height)).into());
    Ok((shown(source, flip, look), pivot, 0))
}

pub fn svg(element: &Element) -> Item {
    let Some(Value::Svg(svg)) = element.get(Field::File) else { return frame_item(kurbo::Rect::ZERO) };
    Item::group(0, Affine::IDENTITY, vec![frame_item(svg.size.to_rect()), svg.item.clone()], None)
        .transformed(stretch(element))
}

pub(in crate::scene) fn batch(
    walker: &mut Walker<'_>,
    subject: Subject<'_>,
    style: &Element,
    transform: Affine,
) -> Result<Item> {
    let element = subject.element;
    let sprites = match (subject.node.and_then(|(_, node)| node.body.as_deref()), element.get(Field::Items)) {
        (Some(Body::Batch(items, _)), _) => items.clone(),
        (_, Some(Value::Sprites(items))) => {
            walker.spend(items.len() / 4)?;
            items.to_vec()
        }
        _ => Vec::new(),
    };
    let anchored = |texture: Arc<Texture>, pivot: Option<(f64, f64)>| {
        let [across, down] =
            if element.has(Field::Anchor) { element.tuple(Field::Anchor) } else { pivot.unwrap_or_default().into() };
        let origin = Vec2::new(across * texture.size().width, down * texture.size().height);
        (Shared::from(texture), origin)
    };
    let last_cell = sprites.iter().map(|sprite| sprite.cell).max().unwrap_or(0) as usize;
    let cells = match (element.get(Field::Image), element.get(Field::Sheet)) {
        (_, Some(Value::Sheet(sheet))) => (0..=sheet.index(last_cell as f64 + 1.0)?)
            .map(|cell| Ok(anchored(sheet.load_texture(cell, &mut walker.uses)?, sheet.layout.cells[cell].pivot)))
            .collect::<Result<_>>()?,
        (Some(Value::Image(picture)), _) if last_cell == 0 => {
            walker.uses |= picture.channel;
            vec![anchored(picture.load_texture()?, None)]
        }
        _ => bail!("a batch's items can only have a cell if it has a 'sheet'"),
    };
    let smooth = Look { own: element, inherited: style }.flag(Field::Smooth);
    Ok(Item::new(0, transform, Draw::Sprites(Shared::new(Sprites::new(cells, sprites, smooth)))))
}
