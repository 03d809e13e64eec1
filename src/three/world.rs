use glam::Vec3;

use super::{Camera, Solid};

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
