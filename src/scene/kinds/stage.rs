use crate::pixels::Color;
use crate::scene::Kind;

pub static KIND: Kind = Kind::record("stage", "The stage.", FIELDS);

fields! { FIELDS:
    /// What lies under the layers; it may be "transparent".
    BACKGROUND "background" { takes: Color, default: Color("black", Color::BLACK), invalidates: Item }
    /// They apply to the whole frame, with its background.
    FILTERS "filters" { takes: Filters, default: Unset, invalidates: Item }
}
