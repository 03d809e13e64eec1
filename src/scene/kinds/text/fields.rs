use crate::scene::common::REVEAL;
use crate::scene::{Field, Kind};

const ALIGNMENTS: &[&str] = &["left", "center", "right", "justify"];

pub const FIELDS: &[Field] = &[TEXT, FORMAT, WEIGHT, ALIGN, W, LINE_HEIGHT, ALONG, START, REVEAL, DEPTH];

fields! {
    /// A string, or a number, which can be tweened.
    TEXT "text" { takes: Label, default: Word(""), invalidates: State }
    /// How a number is shown, such as `"%.1f km"`.
    FORMAT "format" { takes: Text, default: Unset, invalidates: State }
    /// 100 is thin, 400 regular and 700 bold.
    WEIGHT "weight" { takes: Within(1.0, 1000.0), default: Number(400.0), invalidates: Geometry }
    /// About x, or within `w`.
    ALIGN "align" { takes: Word(ALIGNMENTS), default: Word("left"), invalidates: Geometry }
    /// The width at which it wraps.
    W "w" { takes: Number, default: Unset, invalidates: Geometry }
    /// As a multiple of the size. By default, the font's own.
    LINE_HEIGHT "line_height" { takes: Number, default: Unset, invalidates: Geometry }
    /// A path that its baseline follows. `align` places it on the path.
    ALONG "along" { takes: AnyPath, default: Unset, invalidates: Geometry }
    /// How far along that path it is moved.
    START "start" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// In a world, the thickness of its letters.
    DEPTH "depth" { takes: Number, default: Number(0.0), invalidates: Geometry }
}

pub static BITMAP_FONT: Kind =
    Kind::record("bitmap font", "A font whose letters are the cells of a sheet.", BITMAP_FONT_FIELDS);

fields! { BITMAP_FONT_FIELDS:
    /// The letters.
    SHEET "sheet" { takes: Sheet, default: Required, invalidates: Geometry }
    /// The character of each cell, in order.
    CHARS "chars" { takes: Text, default: Required, invalidates: Geometry }
}
