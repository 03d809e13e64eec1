mod fields;
mod flat;
mod layout;
mod reveal;
mod solid;
mod split;

use anyhow::Result;

pub use self::fields::{BITMAP_FONT, TEXT};
pub use self::layout::{font_value, is_font};
pub use self::split::{has_outdated_pieces, split, unsplit};
use crate::scene::style::Style;
use crate::scene::{Class, Element, Field, Hooks, Kind, common};

pub static KIND: Kind = Kind {
    name: "text",
    help: "Text; y is its top. In a world, y is its middle.",
    main: &[TEXT],
    own: fields::FIELDS,
    shared: &common::ALL_TABLES,
    class: Class::Either(&flat::FlatText, &solid::SolidText),
    hooks: &Text,
};

/// A piece of a text that was split derives its share of that text's layout.
struct Text;

impl Hooks for Text {
    fn derive(&self, element: &mut Element, changed: Option<Field>, _now: f64) -> Result<()> {
        if changed == Some(TEXT) {
            element.set_derived(None);
        }
        layout::characters(element).map(drop)
    }

    fn style_within(&self, element: &Element, outer: &Style) -> Style {
        reveal::style_of_pieces(element, outer)
    }
}
