use anyhow::Result;

use crate::scene::spatial::vector;
use crate::scene::{Element, Kind};
use crate::three::Camera;

pub static KIND: Kind = Kind::record("lens", "The camera of a world.", FIELDS);

const NARROWEST_FOV: f64 = 0.1;
const WIDEST_FOV: f64 = 179.0;
const LEAST_ORTHO: f64 = 1e-9;

fields! { FIELDS:
    /// Where it is.
    POSITION "position" { takes: Tuple(3), default: Numbers(&[0.0, 0.0, 5.0]), invalidates: Item }
    /// What it looks at.
    TARGET "target" { takes: Tuple(3), default: Numbers(&[0.0, 0.0, 0.0]), invalidates: Item }
    /// Which way is up in the picture.
    UP "up" { takes: Tuple(3), default: Numbers(&[0.0, 1.0, 0.0]), invalidates: Item }
    /// The vertical angle of view, in degrees.
    FOV "fov" { takes: Within(NARROWEST_FOV, WIDEST_FOV), default: Number(45.0), invalidates: Item }
    /// The height in view, for a parallel view.
    ORTHO "ortho" { takes: Within(LEAST_ORTHO, 1e12), default: Unset, invalidates: Item }
}

pub fn camera(lens: &Element) -> Result<Camera> {
    // An ease can take a tweened field past its range.
    let camera = Camera {
        position: vector(lens.tuple(POSITION)),
        target: vector(lens.tuple(TARGET)),
        up: vector(lens.tuple(UP)),
        fov: lens.number(FOV).clamp(NARROWEST_FOV, WIDEST_FOV) as f32,
        ortho: lens.maybe_number(ORTHO).map(|height| height.max(LEAST_ORTHO) as f32),
    };
    camera.check()?;
    Ok(camera)
}
