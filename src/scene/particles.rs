//! The `particles` kind. A particle's flight is a formula of its age, so only births need keeping.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail, ensure};
use kurbo::{Affine, Vec2};

use super::flat::Flat;
use super::span::mix_colors;
use super::tree::Body;
use super::walk::{State, Subject, Walker};
use super::{Element, Field, NodeId, Place, Scene, Value, kinds};
use crate::display::{Draw, Item, Shared, Sprite, Sprites, sin_cos_degrees};
use crate::motion::Timing;
use crate::pixels::{Blend, Color, Surface, Texture, mul255};
use crate::resources::{Charge, Uses};

const MAX_PARTICLES: usize = 1_000_000;
/// The default dot is drawn this many times too large, so that it stays round when it grows.
const DOT_DETAIL: f64 = 4.0;

pub struct Emitter {
    alive: Vec<Particle>,
    born: u64,
    /// The share of the next birth that has built up.
    owed: f64,
    /// When it last ran, and where it was then.
    last: (f64, Option<Vec2>),
    charge: Charge,
}

#[derive(Clone, Copy)]
struct Particle {
    born: f64,
    life: f64,
    /// Where the source was, in its parent's space.
    origin: Vec2,
    velocity: Vec2,
}

impl Particle {
    /// The same `seed` gives the same particle, whatever else the scene does.
    fn new(source: &Element, seed: u64, born: f64, origin: Vec2) -> Self {
        let mut random = fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut between = |[least, most]: [f64; 2]| least + (most - least) * random.f64();
        let (life, speed) = (between(source.tuple(Field::Life)), between(source.tuple(Field::Speed)));
        let (sin, cos) =
            sin_cos_degrees(source.number(Field::Direction) + source.number(Field::Spread) * between([-0.5, 0.5]));
        Self { born, life, origin, velocity: Vec2::new(cos, sin) * speed }
    }

    fn is_alive(&self, now: f64) -> bool {
        now - self.born + Timing::SLACK < self.life
    }
}

fn check_count(count: f64) -> Result<usize> {
    ensure!(count <= MAX_PARTICLES as f64, "that would be {count:.0} particles at once; the limit is {MAX_PARTICLES}");
    Ok(count as usize)
}

impl Emitter {
    pub fn new(now: f64, charge: Charge) -> Self {
        Self { alive: Vec::new(), born: 0, owed: 0.0, last: (now, None), charge }
    }

    /// `birth` gives the time and the place of each.
    fn bear(&mut self, source: &Element, seed: u64, count: f64, birth: impl Fn(f64) -> (f64, Vec2)) -> Result<()> {
        let total = check_count(self.alive.len() as f64 + count)?;
        self.charge.resize(total * (size_of::<Particle>() + 2 * size_of::<Sprite>()))?;
        for index in 0..total - self.alive.len() {
            let (time, origin) = birth(index as f64);
            self.born += 1;
            self.alive.push(Particle::new(source, seed.wrapping_add(self.born), time, origin));
        }
        Ok(())
    }
}

impl Scene {
    fn emitter(&mut self, id: NodeId) -> Option<(&mut Emitter, &Element, u64)> {
        let node = self.nodes.get_mut(id)?;
        let Some(Body::Particles(emitter)) = node.body.as_deref_mut() else { return None };
        Some((emitter, &node.element, (self.seed << 48) ^ (node.serial << 28)))
    }

    /// Brings every source of particles up to the present.
    pub fn run_emitters(&mut self) -> Result<()> {
        self.emitters.retain(|&id| self.nodes.contains_key(id));
        let now = self.now;
        for id in self.emitters.clone() {
            let Some((emitter, source, seed)) = self.emitter(id) else { continue };
            let (here, rate, was_empty) =
                (source.placement().translation(), source.number(Field::Rate), emitter.alive.is_empty());
            let (since, before) = std::mem::replace(&mut emitter.last, (now, Some(here)));
            let (owed, due) = (emitter.owed, emitter.owed + rate.max(0.0) * (now - since));
            let count = (due + Timing::SLACK).floor();
            emitter.owed = due - count;
            emitter.alive.retain(|particle| particle.is_alive(now));
            // Births are spread over the frame and along the way, so that a fast source leaves an even trail.
            let birth = |index: f64| {
                let share = ((index + 1.0 - owed) / (due - owed)).clamp(0.0, 1.0);
                (since + share * (now - since), before.unwrap_or(here).lerp(here, share))
            };
            let borne = emitter.bear(source, seed, count, birth);
            borne.map_err(|error| super::Fault { place: source.place, cause: error.to_string() })?;
            if !(was_empty && emitter.alive.is_empty()) {
                self.touch(id);
            }
        }
        Ok(())
    }

    pub fn burst(&mut self, id: NodeId, count: f64) -> Result<()> {
        self.node(id)?;
        let now = self.now;
        let Some((emitter, source, seed)) = self.emitter(id) else { bail!("only particles can burst") };
        emitter.bear(source, seed, count.floor(), |_| (now, source.placement().translation()))?;
        self.touch(id);
        Ok(())
    }
}

/// The particles of a source that is a command: it has flowed steadily since the stage started.
fn steady_flow(walker: &mut Walker<'_>, source: &Element) -> Result<Vec<Particle>> {
    walker.uses |= Uses::CLOCK;
    let (rate, started) = (source.number(Field::Rate).max(0.0), source.number(Field::Derived));
    let (age, [least, most]) = (walker.scene.now - started, source.tuple(Field::Life));
    let (first, last) = (((age - least.max(most)) * rate).floor().max(0.0) + 1.0, (age * rate + Timing::SLACK).floor());
    let births = (0..check_count((last - first + 1.0).max(0.0))?).map(|index| first + index as f64);
    let (seed, here) = (walker.scene.seed << 48, source.placement().translation());
    Ok(births
        .map(|number| Particle::new(source, seed.wrapping_add(number as u64), started + number / rate, here))
        .collect())
}

/// `state` is the one within the source.
pub(super) fn items(walker: &mut Walker<'_>, subject: Subject<'_>, state: &State<Flat>) -> Result<Vec<Item>> {
    let flow;
    let (source, now) = (subject.element, walker.scene.now);
    let particles = match subject.node.and_then(|(_, node)| node.body.as_deref()) {
        Some(Body::Particles(emitter)) => &emitter.alive,
        _ => {
            flow = steady_flow(walker, source)?;
            walker.spend(flow.len() / 4)?;
            &flow
        }
    };
    let gravity = match *source.numbers(Field::Gravity) {
        [x, y] => Vec2::new(x, y),
        _ => Vec2::new(0.0, source.number(Field::Gravity)),
    };
    let from_parent = Some(source.placement().inverse()).filter(Affine::is_finite).unwrap_or(Affine::scale(0.0));
    let mut colors: Vec<_> = source.many(Field::Colors).iter().filter_map(Value::as_color).collect();
    colors.extend(colors.is_empty().then(|| state.style.color(Field::Color)));
    let sizes = Some(source.numbers(Field::Sizes)).filter(|sizes| !sizes.is_empty()).unwrap_or(&[1.0]);
    let flying = particles.iter().filter(|particle| particle.is_alive(now)).map(|particle| {
        let age = (now - particle.born).max(0.0);
        let place = from_parent * particle.origin.to_point() + particle.velocity * age + gravity * (age * age / 2.0);
        let size = through(sizes, age / particle.life, |a, b, t| a + (b - a) * t);
        (place, size, through(&colors, age / particle.life, mix_colors))
    });
    let blend = match source.get(Field::Blend) {
        Some(Value::Blend(blend)) if !source.has_effects() => *blend,
        _ => Blend::Over,
    };
    let Some(list) = source.list() else {
        let (texture, zoom, smooth) = match source.get(Field::Image) {
            Some(Value::Image(picture)) => {
                walker.uses |= picture.channel;
                (picture.texture(), 1.0, state.style.flag(Field::Smooth))
            }
            _ => (DOT.clone(), 1.0 / DOT_DETAIL, true),
        };
        let sprite = |(at, size, tint): (kurbo::Point, f64, Color)| Sprite {
            x: at.x as f32,
            y: at.y as f32,
            degrees: 0.0,
            scale: (size * zoom) as f32,
            cell: 0,
            tint,
        };
        let [across, down] = if source.has(Field::Anchor) { source.tuple(Field::Anchor) } else { [0.5; 2] };
        let origin = Vec2::new(across * texture.size().width, down * texture.size().height);
        let sprites = Sprites::new(vec![(texture.into(), origin)], flying.map(sprite).collect(), smooth);
        return Ok(vec![Item { blend, ..Item::new(0, state.space.transform, Draw::Sprites(Shared::new(sprites))) }]);
    };
    let mut items = Vec::new();
    for (at, size, color) in flying {
        let space =
            Flat { transform: state.space.transform.pre_translate(at.to_vec2()).pre_scale(size), ..state.space };
        let tint = Element::new(&kinds::ANY_STYLE, Place::default())
            .with(Field::Color, Value::Color(Color { a: 255, ..color }));
        let first = items.len();
        walker.list(list, source.place, &mut state.within(space, &tint), &mut items)?;
        items[first..].iter_mut().for_each(|item| (item.opacity, item.blend) = (mul255(item.opacity, color.a), blend));
    }
    Ok(items)
}

/// The value at a share of the way through evenly spaced ones.
fn through<T: Copy>(values: &[T], share: f64, mix: impl Fn(T, T, f64) -> T) -> T {
    let place = share * (values.len() - 1) as f64;
    let before = (place as usize).min(values.len() - 1);
    values.get(before + 1).map_or(values[before], |&after| mix(values[before], after, place - before as f64))
}

static DOT: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let radius = 4.0 * DOT_DETAIL;
    let mut surface = Surface::new(2 * radius as u32, 2 * radius as u32);
    let disc = Item::new(0, Affine::translate((radius, radius)), Draw::Circle { radius, color: Color::WHITE });
    crate::render::render(&[disc], &mut surface);
    Arc::new(Texture::new(surface))
});
