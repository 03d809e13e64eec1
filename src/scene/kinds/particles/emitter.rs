//! The state of a source that is a node: its living particles, and when the next are born.

use std::rc::Rc;

use anyhow::{Result, bail};
use kurbo::Vec2;

use super::particle::{PARTICLE_BYTES, Particle, Traits, birthplace, check_count};
use crate::budget::{Budget, Charge, Charged};
use crate::motion::Flow;
use crate::scene::{Element, Fault, NodeId, Scene};

pub struct Emitter {
    pub particles: Vec<Particle>,
    /// How many particles it has ever had.
    births: u64,
    flow: Flow,
    charge: Charge,
}

impl Emitter {
    pub fn new(now: f64, charge: Charge) -> Self {
        Self { particles: Vec::new(), births: 0, flow: Flow::new(now), charge }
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

fn emitter(scene: &mut Scene, id: NodeId) -> Option<(&mut Emitter, &Element)> {
    scene.nodes.get_mut(id)?.state_mut()
}

/// Every node that is a source of particles.
pub fn emitters(scene: &Scene) -> Vec<NodeId> {
    scene.nodes_with_state::<Emitter>()
}

/// When a source's particles are born. Any other node has no flow.
pub fn flow(scene: &mut Scene, id: NodeId) -> Option<&mut Flow> {
    emitter(scene, id).map(|(emitter, _)| &mut emitter.flow)
}

/// Drops the particles whose life is over, from all sources.
pub fn drop_dead(scene: &mut Scene) -> Result<()> {
    for id in emitters(scene) {
        let now = scene.time_of(id);
        let Some((emitter, _)) = emitter(scene, id) else { continue };
        emitter.particles.retain(|particle| particle.is_alive(now));
        emitter.particles.shrink_to(2 * emitter.particles.len());
        emitter.charge.resize(emitter.particles.len() * PARTICLE_BYTES)?;
    }
    Ok(())
}

/// Adds a particle of the flow, with the fields that its source has now. `backlog` more are about to follow.
pub fn emit(scene: &mut Scene, id: NodeId, born: f64, backlog: f64) -> Result<()> {
    let Some((emitter, source)) = emitter(scene, id) else { return Ok(()) };
    let at_source = {
        let place = source.place;
        move |error| Fault::at(place, error)
    };
    check_count(emitter.particles.len() as f64 + 1.0 + backlog.floor()).map_err(at_source)?;
    Ok(add(scene, id, 1.0, born, false).map_err(at_source)?)
}

pub fn burst(scene: &mut Scene, id: NodeId, count: f64) -> Result<()> {
    add(scene, id, count.floor(), scene.time_of(id), true)
}

fn add(scene: &mut Scene, id: NodeId, count: f64, born: f64, is_from_burst: bool) -> Result<()> {
    let seed = (scene.seed << 48) ^ (scene.node(id)?.serial << 28);
    let budget = scene.resources.budget.clone();
    let Some((emitter, source)) = emitter(scene, id) else { bail!("only particles can burst") };
    let total = check_count(emitter.particles.len() as f64 + count)?;
    let traits = emitter.traits(source, &budget)?;
    emitter.charge.resize(total * PARTICLE_BYTES)?;
    while emitter.particles.len() < total {
        emitter.births += 1;
        let particle = Particle::new(source, traits.clone(), seed.wrapping_add(emitter.births), born);
        emitter.particles.push(Particle { is_from_burst, ..particle });
    }
    scene.invalidate(id);
    Ok(())
}

/// Where a source's particles are born now.
pub fn position(scene: &Scene, id: NodeId) -> Result<Vec2> {
    Ok(birthplace(&scene.node(id)?.element))
}

/// Takes a source's jump from `before` for a steady move over the last `seconds`, so that its trail is even.
pub fn spread_births(scene: &mut Scene, id: NodeId, before: Vec2, seconds: f64) {
    let seconds = seconds * scene.speed_of(id);
    let since = scene.time_of(id) - seconds;
    let Some((emitter, source)) = emitter(scene, id) else { return };
    let jump = birthplace(source) - before;
    let recent = emitter.particles.iter_mut().rev().take_while(|particle| particle.born > since);
    for particle in recent.filter(|particle| !particle.is_from_burst) {
        particle.origin += jump * ((particle.born - since) / seconds);
    }
}

/// How far a source had come, so that later births can be taken back.
pub struct EmitterMark {
    id: NodeId,
    living: usize,
    births: u64,
    flow: Flow,
}

impl EmitterMark {
    pub fn of_all(scene: &Scene) -> Vec<Self> {
        let mark = |id| {
            let Emitter { particles, births, flow, .. } = scene.nodes[id].state()?;
            Some(Self { id, living: particles.len(), births: *births, flow: *flow })
        };
        emitters(scene).into_iter().filter_map(mark).collect()
    }

    /// No particle may have been dropped since the mark was made.
    pub fn go_back(self, scene: &mut Scene) -> Result<()> {
        let Some((emitter, _)) = emitter(scene, self.id) else { return Ok(()) };
        emitter.flow = self.flow;
        if emitter.births != self.births {
            emitter.births = self.births;
            emitter.particles.truncate(self.living);
            emitter.charge.resize(self.living * PARTICLE_BYTES)?;
            scene.invalidate(self.id);
        }
        Ok(())
    }
}
