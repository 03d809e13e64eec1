//! How particles become items.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use kurbo::{Affine, Point, Vec2};

use super::emitter::Emitter;
use super::fields::{LIFE, RATE};
use super::particle::{PARTICLE_BYTES, Particle, Traits, check_count};
use crate::budget::Charged;
use crate::display::{Draw, Item, Shared, Sprite, Sprites};
use crate::motion::Timing;
use crate::pixels::{Blend, Color, Surface, Texture, mul255};
use crate::resources::Uses;
use crate::scene::common::{COLOR, SMOOTH};
use crate::scene::effects::has_effects;
use crate::scene::flat::{Drawn, Flat, FlatKind, Items, Visit, blend_mode};
use crate::scene::interpolation::mix_colors;
use crate::scene::walk::{ITEM_BYTES, State, Walker};
use crate::scene::{Element, ListId, Place, Value};

const DOT_RADIUS: f64 = 4.0;
/// The dot's picture is this many times too large. Dots that are magnified more are drawn as circles.
const DOT_DETAIL: f64 = 4.0;

pub struct FlatParticles;

impl FlatKind for FlatParticles {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let source = visit.element();
        let particles = match visit.subject.state::<Emitter>() {
            Some(emitter) => &emitter.particles,
            None => &steady_flow(walker, source)?,
        };
        let mut painter = Painter {
            now: walker.scene.time_in_walk(visit.subject),
            place: source.place,
            state: visit.outer.within(visit.outer.space, source),
            inherited_color: visit.outer.style.fields().color(COLOR),
            items: Vec::new(),
        };
        for run in particles.chunk_by(can_share_item) {
            walker.uses |= Uses::CLOCK;
            painter.draw(walker, run)?;
        }

        // With effects the particles are one picture, which takes the blend mode as a whole.
        let blend = if has_effects(source) { Blend::Over } else { blend_mode(source) };
        let mut items = painter.items;
        for item in &mut items {
            item.blend = blend;
        }
        let items = if blend == Blend::Over { Items::Many(items) } else { Items::Blended(items) };
        Ok(Drawn { items, own_space: visit.space.transform })
    }

    /// Its anchor is that of each particle.
    fn own_space(&self, _walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Affine> {
        Ok(visit.space.transform)
    }
}

/// The particles of a source that is a command: it has flowed steadily since the stage started.
fn steady_flow(walker: &mut Walker<'_>, source: &Element) -> Result<Vec<Particle>> {
    walker.uses |= Uses::CLOCK;
    let now = walker.scene.now;
    let rate = source.number(RATE).max(0.0);
    let [least, most] = source.tuple(LIFE);
    let first = ((now - least.max(most)) * rate).floor().max(0.0) + 1.0;
    let last = (now * rate + Timing::SLACK).floor();
    let count = check_count((last - first + 1.0).max(0.0))?;
    walker.count_steps(count / 4)?;
    walker.reserve(count * PARTICLE_BYTES)?;
    let seed = walker.scene.seed << 48;
    let traits = Charged::free(Traits::of(source));
    let particle = |number: f64| Particle::new(source, traits.clone(), seed.wrapping_add(number as u64), number / rate);
    Ok((0..count).map(|index| particle(first + index as f64)).collect())
}

/// The shape that a source gives its particles, if it is one that a sprite's own turn and scale cannot.
fn stretch(traits: &Traits) -> Option<Affine> {
    (traits.scale.x != traits.scale.y || traits.skew != Vec2::ZERO).then(|| traits.shape())
}

fn can_share_item(a: &Particle, b: &Particle) -> bool {
    let (a, b) = (&a.traits, &b.traits);
    Rc::ptr_eq(a, b) || (a.figure == b.figure && a.anchor == b.anchor && stretch(a) == stretch(b))
}

/// A particle as it is at one time.
struct Pose<'a> {
    traits: &'a Traits,
    /// In the space of the source's parent.
    at: Point,
    size: f64,
    color: Color,
}

impl Pose<'_> {
    /// From its own space to that of the source's parent.
    fn to_parent(&self) -> Affine {
        self.traits.shape().pre_scale(self.size).then_translate(self.at.to_vec2())
    }
}

struct Painter {
    now: f64,
    place: Place,
    /// The space of the source's parent, with the source's style.
    state: State<Flat>,
    inherited_color: Color,
    items: Vec<Item>,
}

impl Painter {
    fn poses<'a>(&self, run: &'a [Particle]) -> impl Iterator<Item = Pose<'a>> + use<'a> {
        let Self { now, inherited_color, .. } = *self;
        run.iter().filter(move |particle| particle.is_alive(now)).map(move |particle| {
            let traits: &Traits = &particle.traits;
            let age = (now - particle.born).max(0.0);
            let at = particle.origin + particle.velocity * age + traits.gravity * (age * age / 2.0);
            let (from, to, share) = neighbours(traits.sizes(), age / particle.life);
            let color = match &traits.colors {
                Some(Value::Many(colors)) => {
                    let (from, to, share) = neighbours(colors, age / particle.life);
                    from.as_color().zip(to.as_color()).map(|(from, to)| mix_colors(from, to, share))
                }
                other => other.as_ref().and_then(Value::as_color),
            };
            Pose {
                traits,
                at: at.to_point(),
                size: from + (to - from) * share,
                color: color.unwrap_or(inherited_color),
            }
        })
    }

    /// Draws particles that [`can_share_item`].
    fn draw(&mut self, walker: &mut Walker<'_>, run: &[Particle]) -> Result<()> {
        match &run[0].traits.figure {
            Some(Value::List(list)) => self.lists(walker, run, *list),
            Some(Value::Image(picture)) => {
                walker.uses |= picture.channel;
                let smooth = self.state.style.fields().flag(SMOOTH);
                self.sprites(walker, run, picture.load_texture()?, 1.0, smooth)
            }
            _ if self.magnification(run) > DOT_DETAIL => self.circles(walker, run),
            _ => self.sprites(walker, run, DOT.clone(), 1.0 / DOT_DETAIL, true),
        }
    }

    /// The most that any of the particles is magnified in its life.
    fn magnification(&self, run: &[Particle]) -> f64 {
        let largest = |alike: &[Particle]| {
            let traits = &alike[0].traits;
            traits.sizes().iter().fold(0.0, |most, size| size.max(most))
                * traits.scale.x.abs().max(traits.scale.y.abs())
        };
        let own = run.chunk_by(|a, b| Rc::ptr_eq(&a.traits, &b.traits)).map(largest).fold(0.0, f64::max);
        own * self.state.space.zoom()
    }

    fn sprites(
        &mut self,
        walker: &mut Walker<'_>,
        run: &[Particle],
        texture: Arc<Texture>,
        zoom: f64,
        smooth: bool,
    ) -> Result<()> {
        let traits = &run[0].traits;
        let stretch = stretch(traits);
        let unstretch = stretch.map(Affine::inverse);
        if unstretch.is_some_and(|inverse| !inverse.is_finite()) {
            // They were flattened to nothing.
            return Ok(());
        }
        walker.reserve(ITEM_BYTES)?;
        let sprite = |pose: Pose<'_>| {
            let (at, degrees, scale) = match unstretch {
                Some(unstretch) => (unstretch * pose.at, 0.0, 1.0),
                None => (pose.at, pose.traits.degrees, pose.traits.scale.x),
            };
            let scale = (scale * pose.size * zoom) as f32;
            Sprite { x: at.x as f32, y: at.y as f32, degrees: degrees as f32, scale, tint: pose.color, ..Sprite::PLAIN }
        };
        let [across, down] = traits.anchor;
        let origin = Vec2::new(across * texture.size().width, down * texture.size().height);
        let sprites = Sprites::new(vec![(texture.into(), origin)], self.poses(run).map(sprite).collect(), smooth);
        let transform = self.state.space.transform * stretch.unwrap_or_default();
        self.items.push(Item::new(self.items.len() as u64, transform, Draw::Sprites(Shared::new(sprites))));
        Ok(())
    }

    fn circles(&mut self, walker: &mut Walker<'_>, run: &[Particle]) -> Result<()> {
        walker.reserve(run.len() * ITEM_BYTES)?;
        let [across, down] = run[0].traits.anchor;
        let centre = 2.0 * DOT_RADIUS * Vec2::new(0.5 - across, 0.5 - down);
        for pose in self.poses(run) {
            let transform = self.state.space.transform * pose.to_parent().pre_translate(centre);
            let circle = Draw::Circle { radius: DOT_RADIUS, color: pose.color };
            self.items.push(Item::new(self.items.len() as u64, transform, circle));
        }
        Ok(())
    }

    fn lists(&mut self, walker: &mut Walker<'_>, run: &[Particle], list: ListId) -> Result<()> {
        for pose in self.poses(run) {
            let mut state = self.state.clone();
            state.space.transform *= pose.to_parent();
            state.style.set(COLOR, Value::Color(Color { a: 255, ..pose.color }));
            let first = self.items.len();
            walker.list(list, self.place, &mut state, &mut self.items)?;
            for item in &mut self.items[first..] {
                item.opacity = mul255(item.opacity, pose.color.a);
            }
        }
        Ok(())
    }
}

/// Of evenly spaced values, the two around a share of the way through them, and how far it is between those.
fn neighbours<T>(values: &[T], share: f64) -> (&T, &T, f64) {
    let place = share * (values.len() - 1) as f64;
    let before = (place as usize).min(values.len() - 1);
    (&values[before], values.get(before + 1).unwrap_or(&values[before]), place - before as f64)
}

static DOT: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let radius = DOT_RADIUS * DOT_DETAIL;
    let mut surface = Surface::new(2 * radius as u32, 2 * radius as u32);
    let disc = Item::new(0, Affine::translate((radius, radius)), Draw::Circle { radius, color: Color::WHITE });
    crate::render::render(&[disc], &mut surface);
    Arc::new(Texture::new(surface))
});
