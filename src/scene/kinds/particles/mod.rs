mod draw;
mod emitter;
mod fields;
mod particle;

use anyhow::Result;

pub use self::emitter::{EmitterMark, burst, drop_dead, emit, emitters, flow, position, spread_births};
pub use self::fields::RATE;
use crate::scene::{Class, Hooks, Kind, NodeId, Scene, common};

pub static KIND: Kind = Kind {
    name: "particles",
    help: "A source of particles. Each keeps the place, motion and look that it was born with.",
    main: &[fields::IMAGE],
    own: fields::FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&draw::FlatParticles),
    hooks: &Particles,
};

struct Particles;

impl Hooks for Particles {
    fn created(&self, scene: &mut Scene, id: NodeId) -> Result<()> {
        let emitter = emitter::Emitter::new(scene.now, scene.resources.budget.charge(0)?);
        scene.set_state(id, emitter);
        Ok(())
    }
}
