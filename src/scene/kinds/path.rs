use kurbo::BezPath;

use crate::scene::painting::ShapePath;
use crate::scene::shape::Shape;
use crate::scene::{Class, Element, Kind, NoHooks, Value, common};

pub static KIND: Kind = Kind {
    name: "path",
    help: "Any outline. One that was sampled with colours is stroked in them.",
    main: &[D],
    own: FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Path),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// SVG path data or a path value. Tweening it morphs it.
    D "d" { takes: Path, default: Required, invalidates: Geometry }
}

struct Path;

impl Shape for Path {
    fn path<'a>(&self, element: &'a Element, _is_filled: bool) -> ShapePath<'a> {
        match element.get(D) {
            Some(Value::Path(value)) => {
                ShapePath { curves: value.curve.path().clone().into(), value: Some(value), layout_box: None }
            }
            _ => BezPath::new().into(),
        }
    }

    fn is_stroked(&self, element: &Element) -> bool {
        matches!(element.get(D), Some(Value::Path(value)) if value.has_colors())
    }
}
