use anyhow::{Result, ensure};
use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4, Vec2, Vec3, dvec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// For a parallel view, the height that it takes in.
    pub ortho: Option<f32>,
}

impl Camera {
    pub fn check(&self) -> Result<()> {
        for (name, value) in [("position", self.position), ("target", self.target), ("up", self.up)] {
            ensure!(value.is_finite(), "the camera's {name} must be finite numbers, not {value}");
        }
        ensure!(self.position != self.target, "the camera's position and target are both {}", self.target);
        ensure!(self.up != Vec3::ZERO, "the camera's up must not be zero");
        match (self.ortho, self.fov) {
            (Some(h), _) => ensure!(h > 0.0 && h.is_finite(), "the camera's ortho must be a height above 0, not {h}"),
            (_, fov) => ensure!(fov > 0.0 && fov < 180.0, "the camera's fov must be between 0 and 180, not {fov}"),
        }
        Ok(())
    }

    /// Where a point shows in a viewport of `size` pixels, y down. `None` if it is behind the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let view = View::new(self, size.as_dvec2())?;
        let point = view.from_world.transform_point3(point.as_dvec3());
        let pixel = view.pixel(point, view.shrink(point)).as_vec2();
        (point.z < 0.0 && pixel.is_finite()).then_some(pixel)
    }
}

/// A camera and its viewport. In view space the camera is at the origin and looks along -z with y up, and the unit
/// is the distance to its target, so that the scale of a scene makes no difference to what follows.
pub(super) struct View {
    pub from_world: DAffine3,
    /// The viewport's, in pixels.
    pub size: DVec2,
    /// The pixel that the camera looks at, which may be outside the viewport.
    pub centre: DVec2,
    /// Pixels to a unit at the target's distance, across and down.
    pub zoom: DVec2,
    pub parallel: bool,
}

impl View {
    /// `None` for a camera that fails its check.
    pub fn new(camera: &Camera, size: DVec2) -> Option<Self> {
        camera.check().ok()?;
        let position = camera.position.as_dvec3();
        let (back, unit) = (position - camera.target.as_dvec3()).normalize_and_length();
        // A camera that looks along its own up is held as if it had tilted there from the +z side.
        let ups = [camera.up.as_dvec3().normalize(), DVec3::Z * -back.y.signum(), DVec3::Y];
        let right = ups.into_iter().map(|up| up.cross(back)).find(|right| right.length() > 1e-6)?.normalize();
        let turn = DMat3::from_cols(right, back.cross(right), back).transpose() * unit.recip();
        let height = match camera.ortho {
            Some(height) => f64::from(height) / unit,
            None => 2.0 * (f64::from(camera.fov).to_radians() / 2.0).tan(),
        };
        Some(Self {
            from_world: DAffine3::from_mat3_translation(turn, -(turn * position)),
            size,
            centre: size / 2.0,
            zoom: DVec2::splat(size.y / height),
            parallel: camera.ortho.is_some(),
        })
    }

    /// The view of a part of the viewport, stretched to `size` pixels.
    pub fn part(self, part: kurbo::Rect, size: DVec2) -> Self {
        let stretch = size / dvec2(part.width(), part.height());
        Self { size, centre: (self.centre - dvec2(part.x0, part.y0)) * stretch, zoom: self.zoom * stretch, ..self }
    }

    /// How much perspective scales what is at a point: 1/w.
    #[inline]
    pub fn shrink(&self, point: DVec3) -> f64 {
        if self.parallel { 1.0 } else { -point.z.recip() }
    }

    #[inline]
    pub fn pixel(&self, point: DVec3, shrink: f64) -> DVec2 {
        self.centre + dvec2(point.x, -point.y) * (self.zoom * shrink)
    }

    /// The four planes that hold what shows within `margin` pixels of the viewport.
    pub fn sides(&self, margin: f64) -> [DVec4; 4] {
        let DVec2 { x: left, y: top } = (self.centre + margin) / self.zoom;
        let DVec2 { x: right, y: bottom } = (self.size - self.centre + margin) / self.zoom;
        [(DVec2::X, left), (DVec2::NEG_X, right), (DVec2::Y, bottom), (DVec2::NEG_Y, top)].map(|(inwards, reach)| {
            if self.parallel { inwards.extend(0.0).extend(reach) } else { inwards.extend(-reach).extend(0.0) }
        })
    }
}
