//! What the kinds that show a picture have in common.

use anyhow::Result;
use kurbo::Size;

use super::{Element, Field, Value};
use crate::display::Source;
use crate::pixels::{Area, Color};
use crate::resources::{Picture, Uses};

fields! {
    /// Width. With only one of `w` and `h`, it keeps its shape.
    W "w" { takes: Number, default: Unset, invalidates: Geometry }
    /// Height.
    H "h" { takes: Number, default: Unset, invalidates: Geometry }
    /// Multiplies its colours.
    TINT "tint" { takes: Color, default: Color("white", Color::WHITE), invalidates: Geometry }
}

/// An area of a picture, as items show it.
pub fn source(picture: &Picture, area: Area, uses: &mut Uses) -> Result<Source> {
    *uses |= picture.channel;
    Ok(match picture.deferred(area) {
        Some(deferred) => Source::Deferred(deferred.into()),
        None => Source::Ready(picture.load_part(area)?.into()),
    })
}

/// The size at which an element shows a picture whose own size is `natural`.
pub fn shown_size(element: &Element, natural: Size) -> Size {
    match (element.maybe_number(W), element.maybe_number(H)) {
        (Some(w), Some(h)) => Size::new(w, h),
        (Some(w), None) => Size::new(w, natural.height * w.abs() / natural.width),
        (None, Some(h)) => Size::new(natural.width * h.abs() / natural.height, h),
        (None, None) => natural,
    }
}

/// What `w` or `h` reads as while it is not set.
pub fn computed_side(element: &Element, natural: Size, field: Field) -> Option<Value> {
    side(shown_size(element, natural), field)
}

/// The side of a size that `w` or `h` stands for. Nothing, for any other field.
pub fn side(size: Size, field: Field) -> Option<Value> {
    if field == W {
        Some(Value::Number(size.width))
    } else if field == H {
        Some(Value::Number(size.height))
    } else {
        None
    }
}
