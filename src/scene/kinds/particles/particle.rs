//! One particle. It takes its source's fields at its birth, and from then on is a formula of its age.

use std::rc::Rc;

use anyhow::{Result, ensure};
use kurbo::{Affine, Vec2};

use super::fields::{COLORS, DIRECTION, GRAVITY, IMAGE, LIFE, LIST, SIZES, SPEED, SPREAD};
use crate::budget::Charged;
use crate::display::{Sprite, sin_cos_degrees};
use crate::motion::Timing;
use crate::scene::common::{ANCHOR, COLOR, ROTATION};
use crate::scene::{Element, Value, transform};

const MAX_PARTICLES: usize = 1_000_000;
/// A particle is a sprite in this frame, and in the one before.
pub const PARTICLE_BYTES: usize = size_of::<Particle>() + 2 * size_of::<Sprite>();

/// Its place and its speed are in the space of the source's parent.
pub struct Particle {
    pub born: f64,
    pub life: f64,
    pub origin: Vec2,
    pub velocity: Vec2,
    pub traits: Rc<Charged<Traits>>,
    pub is_from_burst: bool,
}

/// The fields that particles share, for as long as their source keeps them.
#[derive(PartialEq)]
pub struct Traits {
    pub degrees: f64,
    pub skew: Vec2,
    pub scale: Vec2,
    /// In the space of the source's parent.
    pub gravity: Vec2,
    /// A list of colours, or one. Without it, particles have the colour that their source inherits.
    pub colors: Option<Value>,
    pub sizes: Option<Value>,
    /// A display list or an image. Without it, particles are dots.
    pub figure: Option<Value>,
    pub anchor: [f64; 2],
}

impl Traits {
    pub fn of(source: &Element) -> Self {
        let gravity = match *source.numbers(GRAVITY) {
            [x, y] => Vec2::new(x, y),
            _ => Vec2::new(0.0, source.number(GRAVITY)),
        };
        let colors = source.get(COLORS).filter(|colors| !colors.as_many().is_empty());
        Self {
            degrees: source.number(ROTATION) % 360.0,
            skew: transform::skew(source),
            scale: transform::scale(source),
            gravity: direction_in_parent(source, gravity),
            colors: colors.or(source.get(COLOR)).cloned(),
            sizes: source.get(SIZES).filter(|sizes| !sizes.as_numbers().is_empty()).cloned(),
            figure: source.get(LIST).or(source.get(IMAGE)).cloned(),
            anchor: if source.has(ANCHOR) { source.tuple(ANCHOR) } else { [0.5; 2] },
        }
    }

    /// How the source was turned, skewed and scaled.
    pub fn shape(&self) -> Affine {
        transform::linear(self.degrees, self.skew, self.scale)
    }

    pub fn sizes(&self) -> &[f64] {
        self.sizes.as_ref().map_or(&[1.0], Value::as_numbers)
    }

    /// With its lists, since a tween makes new ones for each particle.
    pub fn byte_size(&self) -> usize {
        let colors = self.colors.as_ref().map_or(&[][..], Value::as_many);
        size_of::<Charged<Self>>() + size_of_val(colors) + size_of_val(self.sizes())
    }
}

impl Particle {
    /// The same `seed` gives the same particle, whatever else the scene does.
    pub fn new(source: &Element, traits: Rc<Charged<Traits>>, seed: u64, born: f64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut between = |[least, most]: [f64; 2]| least + (most - least) * random.f64();
        let life = between(source.tuple(LIFE));
        let speed = between(source.tuple(SPEED));
        let degrees = source.number(DIRECTION) + source.number(SPREAD) * between([-0.5, 0.5]);
        let (sin, cos) = sin_cos_degrees(degrees);
        let velocity = direction_in_parent(source, Vec2::new(cos, sin) * speed);
        Self { born, life, origin: birthplace(source), velocity, traits, is_from_burst: false }
    }

    pub fn is_alive(&self, now: f64) -> bool {
        now - self.born + Timing::SLACK < self.life
    }
}

/// A direction of the source's own space, in that of its parent.
fn direction_in_parent(source: &Element, direction: Vec2) -> Vec2 {
    (transform::to_parent(source).with_translation(Vec2::ZERO) * direction.to_point()).to_vec2()
}

/// The origin of the source's own space, in that of its parent.
pub fn birthplace(source: &Element) -> Vec2 {
    transform::to_parent(source).translation()
}

pub fn check_count(count: f64) -> Result<usize> {
    ensure!(count <= MAX_PARTICLES as f64, "that would be {count:.0} particles at once; the limit is {MAX_PARTICLES}");
    Ok(count as usize)
}
