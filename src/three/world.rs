use glam::{Vec3, dvec2};
use kurbo::{Rect, Size};

use super::camera::View;
use super::{Camera, Solid, raster};
use crate::pixels::Surface;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightSource {
    /// The way that the light travels.
    Direction(Vec3),
    /// The place that it shines from. It does not fade with distance.
    Point(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub source: LightSource,
    /// Red, green and blue from 0 to 1, times the intensity.
    pub color: Vec3,
}

/// All that one picture of a 3D scene depends on.
///
/// A lit pixel is, in sRGB values, `color * (ambient + sum(light * max(0, n.l))) + specular * sum(light * (n.h)^s)`,
/// where the second sum is over the lights that the surface faces.
#[derive(Debug)]
pub struct World {
    pub camera: Camera,
    pub ambient: Vec3,
    pub lights: Vec<Light>,
    /// Of two surfaces in the same plane, the later shows.
    pub solids: Vec<Solid>,
    /// Whether a pixel has four samples of coverage and depth, or one.
    pub antialias: bool,
}

impl World {
    #[cfg(test)]
    pub fn render(&self, width: u32, height: u32) -> Surface {
        let whole = Size::new(width.into(), height.into());
        self.render_part(whole, whole.to_rect(), width, height)
    }

    /// A part of a picture of the size `whole`, with any number of pixels that `check_size` accepts. It is transparent
    /// where nothing is, and all over if the camera fails its check.
    pub fn render_part(&self, whole: Size, part: Rect, width: u32, height: u32) -> Surface {
        let mut surface = Surface::new(width, height);
        if let Some(view) = View::new(&self.camera, dvec2(whole.width, whole.height))
            && !surface.pixels.is_empty()
        {
            raster::draw(self, view.part(part, dvec2(width.into(), height.into())), &mut surface);
        }
        surface
    }
}
