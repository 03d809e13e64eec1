//! The particles of a source. Each takes the source's fields at its birth, and from then on is a formula of its age.

use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use kurbo::{Affine, Vec2};

use super::flat::turn;
use super::tree::Body;
use super::{Element, Fault, Field, NodeId, Scene, Value};
use crate::display::{Sprite, sin_cos_degrees};
use crate::motion::{Flow, Timing};
use crate::resources::{Budget, Charge, Charged};

const MAX_PARTICLES: usize = 1_000_000;
/// A particle is a sprite in this frame, and in the one before.
pub(super) const PARTICLE_BYTES: usize = size_of::<Particle>() + 2 * size_of::<Sprite>();

pub struct Emitter {
    pub(super) particles: Vec<Particle>,
    born: u64,
    flow: Flow,
    charge: Charge,
}

/// Its place and its speed are in the space of the source's parent.
pub(super) struct Particle {
    pub born: f64,
    pub life: f64,
    pub origin: Vec2,
    pub velocity: Vec2,
    pub traits: Rc<Charged<Traits>>,
    is_from_burst: bool,
}

/// The fields that particles share, for as long as their source keeps them.
#[derive(PartialEq)]
pub(super) struct Traits {
    pub degrees: f64,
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
        let gravity = match *source.numbers(Field::Gravity) {
            [x, y] => Vec2::new(x, y),
            _ => Vec2::new(0.0, source.number(Field::Gravity)),
        };
        let colors = source.get(Field::Colors).filter(|colors| !colors.as_many().is_empty());
        Self {
            degrees: source.number(Field::Rotation) % 360.0,
            scale: source.number(Field::Scale) * Vec2::new(source.number(Field::ScaleX), source.number(Field::ScaleY)),
            gravity: to_parent(source, gravity),
            colors: colors.or(source.get(Field::Color)).cloned(),
            sizes: source.get(Field::Sizes).filter(|sizes| !sizes.as_numbers().is_empty()).cloned(),
            figure: source.get(Field::List).or(source.get(Field::Image)).cloned(),
            anchor: if source.has(Field::Anchor) { source.tuple(Field::Anchor) } else { [0.5; 2] },
        }
    }

    /// How the source was turned and scaled.
    pub fn shape(&self) -> Affine {
        turn(self.degrees).pre_scale_non_uniform(self.scale.x, self.scale.y)
    }

    pub fn sizes(&self) -> &[f64] {
        self.sizes.as_ref().map_or(&[1.0], Value::as_numbers)
    }

    /// With its lists, since a tween makes new ones for each particle.
    fn byte_size(&self) -> usize {
        let colors = self.colors.as_ref().map_or(&[][..], Value::as_many);
        size_of::<Charged<Self>>() + size_of_val(colors) + size_of_val(self.sizes())
    }
}

/// A direction of the source's own space, in that of its parent.
fn to_parent(source: &Element, direction: Vec2) -> Vec2 {
    (source.placement().with_translation(Vec2::ZERO) * direction.to_point()).to_vec2()
}

impl Particle {
    /// The same `seed` gives the same particle, whatever else the scene does.
    pub fn new(source: &Element, traits: Rc<Charged<Traits>>, seed: u64, born: f64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut between = |[least, most]: [f64; 2]| least + (most - least) * random.f64();
        let life = between(source.tuple(Field::Life));
        let speed = between(source.tuple(Field::Speed));
        let degrees = source.number(Field::Direction) + source.number(Field::Spread) * between([-0.5, 0.5]);
        let (sin, cos) = sin_cos_degrees(degrees);
        let velocity = to_parent(source, Vec2::new(cos, sin) * speed);
        Self { born, life, origin: position(source), velocity, traits, is_from_burst: false }
    }

    pub fn is_alive(&self, now: f64) -> bool {
        now - self.born + Timing::SLACK < self.life
    }
}

fn position(source: &Element) -> Vec2 {
    Vec2::new(source.number(Field::X), source.number(Field::Y))
}

pub(super) fn check_count(count: f64) -> Result<usize> {
    ensure!(count <= MAX_PARTICLES as f64, "that would be {count:.0} particles at once; the limit is {MAX_PARTICLES}");
    Ok(count as usize)
}

impl Emitter {
    pub fn new(now: f64, charge: Charge) -> Self {
        Self { particles: Vec::new(), born: 0, flow: Flow::new(now), charge }
    }

    /// The traits for a particle that is born now.
    fn traits(&self, source: &Element, budget: &Budget) -> Result<Rc<Charged<Traits>>> {
        let traits = Traits::of(source);
        match self.particles.last() {
            Some(last) if **last.traits == traits => Ok(last.traits.clone()),
            _ => {
                let bytes = traits.byte_size();
                budget.hold(traits, bytes)
            }
        }
    }
}

impl Scene {
    fn emitter(&mut self, id: NodeId) -> Option<(&mut Emitter, &Element)> {
        let node = self.nodes.get_mut(id)?;
        let Some(Body::Particles(emitter)) = node.body.as_deref_mut() else { return None };
        Some((emitter, &node.element))
    }

    /// Every source of particles, and some that have been removed.
    pub fn emitters(&self) -> &[NodeId] {
        &self.emitters
    }

    /// When a source's particles are born. Any other node has no flow.
    pub fn flow(&mut self, id: NodeId) -> Option<&mut Flow> {
        self.emitter(id).map(|(emitter, _)| &mut emitter.flow)
    }

    pub fn drop_dead_particles(&mut self) -> Result<()> {
        self.emitters.retain(|&id| self.nodes.contains_key(id));
        for &id in &self.emitters {
            if let Some(Body::Particles(emitter)) = self.nodes[id].body.as_deref_mut() {
                emitter.particles.retain(|particle| particle.is_alive(self.now));
                emitter.particles.shrink_to(2 * emitter.particles.len());
                emitter.charge.resize(emitter.particles.len() * PARTICLE_BYTES)?;
            }
        }
        Ok(())
    }

    /// Adds a particle of the flow, with the fields that its source has now. `backlog` more are about to follow.
    pub fn emit_particle(&mut self, id: NodeId, born: f64, backlog: f64) -> Result<()> {
        let Some((emitter, source)) = self.emitter(id) else { return Ok(()) };
        let place = source.place;
        let expected = check_count(emitter.particles.len() as f64 + 1.0 + backlog.floor());
        let added = expected.and_then(|_| self.add_particles(id, 1.0, born, false));
        added.map_err(|error| Fault { place, cause: error.to_string() }.into())
    }

    pub fn burst(&mut self, id: NodeId, count: f64) -> Result<()> {
        self.add_particles(id, count.floor(), self.now, true)
    }

    fn add_particles(&mut self, id: NodeId, count: f64, born: f64, is_from_burst: bool) -> Result<()> {
        let seed = (self.seed << 48) ^ (self.node(id)?.serial << 28);
        let budget = self.resources.budget.clone();
        let Some((emitter, source)) = self.emitter(id) else { bail!("only particles can burst") };
        let total = check_count(emitter.particles.len() as f64 + count)?;
        let traits = emitter.traits(source, &budget)?;
        emitter.charge.resize(total * PARTICLE_BYTES)?;
        while emitter.particles.len() < total {
            emitter.born += 1;
            let particle = Particle::new(source, traits.clone(), seed.wrapping_add(emitter.born), born);
            emitter.particles.push(Particle { is_from_burst, ..particle });
        }
        self.touch(id);
        Ok(())
    }

    pub fn position(&self, id: NodeId) -> Result<Vec2> {
        Ok(position(&self.node(id)?.element))
    }

    /// Takes a source's jump from `before` for a steady move over the last `seconds`, so that its trail is even.
    pub fn spread_births(&mut self, id: NodeId, before: Vec2, seconds: f64) {
        let since = self.now - seconds;
        let Some((emitter, source)) = self.emitter(id) else { return };
        let jump = position(source) - before;
        let recent = emitter.particles.iter_mut().rev().take_while(|particle| particle.born > since);
        for particle in recent.filter(|particle| !particle.is_from_burst) {
            particle.origin += jump * ((particle.born - since) / seconds);
        }
    }
}
