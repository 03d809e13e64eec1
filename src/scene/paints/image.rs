use anyhow::{Result, bail};

use crate::display::{Paint, Shared};
use crate::resources::Uses;
use crate::scene::common::SMOOTH;
use crate::scene::style::Styled;
use crate::scene::{Class, Element, Kind, NoHooks, PaintKind, Value, transform};

pub static KIND: Kind = Kind {
    name: "image",
    help: "An image that repeats, in the space of the shape that it paints.",
    main: &[IMAGE],
    own: FIELDS,
    shared: &[],
    class: Class::Paint(&Image),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// An image or a file name.
    IMAGE "image" { takes: Image, default: Required, invalidates: Geometry }
    /// Where its top left corner lies.
    X "x" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Likewise.
    Y "y" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Magnification.
    SCALE "scale" { takes: Number, default: Number(1.0), invalidates: Geometry }
    /// Degrees, clockwise.
    ROTATION "rotation" { takes: Number, default: Number(0.0), invalidates: Geometry }
}

struct Image;

impl PaintKind for Image {
    fn paint(&self, element: &Element, shape: Styled<'_>, uses: &mut Uses) -> Result<Paint> {
        let Some(Value::Image(picture)) = element.get(IMAGE) else { bail!("paint.image needs 'image'") };
        *uses |= picture.channel;
        let texture = picture.load_texture()?.into();
        let placement = Shared::new(transform::to_parent(element));
        Ok(Paint::Image { texture, placement, smooth: shape.flag(SMOOTH) })
    }
}
