//! The kernels, at every level that this CPU has, against a reference that works one pixel at a time.

use fastrand::Rng;
use fearless_simd::Level;
use kurbo::{Affine, Point, Shape, Size};

use super::{Band, paint_at};
use crate::display::{Draw, Gradient, GradientShape, Item, Outline, Paint, Shared, Spread, Trace};
use crate::pixels::{Area, Blend, Color, Surface, Texture};
use crate::render::op::Op;
use crate::render::render_area;

const CANVAS: Area = Area { x0: 0, y0: 0, x1: 131, y1: 47 };

fn levels() -> Vec<Level> {
    vec![Level::baseline(), Level::new()]
}

fn any_color(rng: &mut Rng) -> Color {
    Color::new(rng.u8(..), rng.u8(..), rng.u8(..), [0, 255, 255, rng.u8(..)][rng.usize(..4)])
}

fn any_surface(rng: &mut Rng, width: u32, height: u32) -> Surface {
    let floor = if rng.u8(..4) == 0 { 0xff00_0000 } else { 0 };
    Surface { width, height, pixels: (0..width * height).map(|_| any_color(rng).premultiplied() | floor).collect() }
}

fn any_point(rng: &mut Rng) -> Point {
    Point::new(rng.f64() * 190.0 - 30.0, rng.f64() * 100.0 - 30.0)
}

/// Paints `op` in a random clip, and compares each pixel with `source`'s channels there, blended by arithmetic.
fn check(rng: &mut Rng, mut op: Op<'_>, tolerance: u8, source: impl Fn(Point) -> Option<[f64; 4]>) {
    op.blend = if rng.bool() { Blend::Add } else { Blend::Over };
    let before = any_surface(rng, CANVAS.width(), CANVAS.height());
    let clip = Area::new(rng.i32(-40..60), rng.i32(-20..20), rng.u32(60..200), rng.u32(30..70)).intersect(CANVAS);
    let results = levels().into_iter().map(|level| {
        let mut pixels = before.pixels.clone();
        paint_at(level, &[&op], clip, &mut Band { pixels: &mut pixels, area: CANVAS });
        pixels
    });
    let results: Vec<_> = results.collect();
    assert!(results.iter().all(|pixels| *pixels == results[0]), "the CPU levels differ");
    for (index, (under, got)) in before.pixels.iter().zip(&results[0]).enumerate() {
        let (x, y) = (index as i32 % CANVAS.x1, index as i32 / CANVAS.x1);
        let centre = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
        let Some(top) = (if clip.contains(x, y) { source(centre) } else { Some([0.0; 4]) }) else { continue };
        let top = top.map(|channel| channel.round() as u8);
        let kept = if op.blend == Blend::Add { 255 } else { 255 - top[3] };
        for ((top, under), got) in top.into_iter().zip(under.to_le_bytes()).zip(got.to_le_bytes()) {
            let expected = top.saturating_add(kept_of(under, kept));
            assert!(expected.abs_diff(got) <= tolerance, "({x}, {y}): {got}, not {expected}");
        }
    }
}

fn kept_of(under: u8, kept: u8) -> u8 {
    (f64::from(under) * f64::from(u32::from(kept) * 257 / 2) / 32_768.0).round() as u8
}

#[test]
fn what_is_kept_of_a_pixel_is_the_exact_share_rounded() {
    for (under, kept) in (0..=255).flat_map(|under| (0..=255).map(move |kept| (under, kept))) {
        assert!((f64::from(kept_of(under, kept)) - f64::from(under) * f64::from(kept) / 255.0).abs() < 0.51);
    }
}

fn channels(pixel: u32) -> [f64; 4] {
    pixel.to_le_bytes().map(f64::from)
}

fn texel(surface: &Surface, x: f64, y: f64) -> [f64; 4] {
    let inside = surface.area().contains(x.floor() as i32, y.floor() as i32);
    channels(if inside { surface.row(y as u32)[x as usize] } else { 0 })
}

#[test]
fn blits_equal_the_reference() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..600 {
        let (width, height) = (rng.u32(1..70), rng.u32(1..40));
        let texture = Texture::new(any_surface(rng, width, height));
        let corner = any_point(rng).round().to_vec2();
        let tint = if rng.bool() { u32::MAX } else { any_color(rng).premultiplied() };
        check(rng, Op::picture(&texture, Affine::translate(corner), true, tint, CANVAS), 0, |at| {
            let color = texel(texture.surface(), at.x - corner.x, at.y - corner.y);
            Some(std::array::from_fn(|i| color[i] * channels(tint)[i] / 255.0))
        });
    }
}

#[test]
fn discs_equal_the_reference() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..150 {
        let (centre, radius, color) = (any_point(rng), 0.6 + rng.f64().powi(2) * 70.0, any_color(rng));
        let bounds = Area::around(kurbo::Rect::from_points(centre, centre).inflate(radius + 0.5, radius + 0.5));
        let op = Op::disc(radius, Affine::translate(centre.to_vec2()), bounds, color, 255).unwrap();
        check(rng, op, 2, |at| {
            let cover = ((radius * radius - 1.0 / 12.0).sqrt() + 0.5 - at.distance(centre)).clamp(0.0, 1.0);
            Some(channels(color.premultiplied()).map(|channel| channel * cover))
        });
    }
}

#[test]
fn rectangles_cover_their_exact_area() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..150 {
        let size = Size::new(rng.f64().powi(3) * 90.0, rng.f64().powi(3) * 50.0);
        let (exact, color) = (size.to_rect().with_origin(any_point(rng)), any_color(rng));
        let op = Op::rect(size, Affine::translate(exact.origin().to_vec2()), Area::around(exact), color, 255).unwrap();
        check(rng, op, 2, |at| {
            let cover = exact.intersect(kurbo::Rect::from_center_size(at, (1.0, 1.0))).area();
            Some(channels(color.premultiplied()).map(|channel| channel * cover))
        });
    }
}

/// A wide clip and a narrow one get different kernels, which have to agree to the bit.
#[test]
fn pixels_do_not_depend_on_the_clip() {
    let rng = &mut Rng::with_seed(6);
    for round in 0..90 {
        let (width, height) = ([1, 2, 90, 300][rng.usize(..4)], [1, 30, 130][rng.usize(..3)]);
        let texture = Texture::new(any_surface(rng, width, height));
        let at = Affine::translate(any_point(rng).to_vec2() * 0.3);
        let size = Size::new(50.0 + rng.f64() * 90.0, 10.0 + rng.f64() * 60.0);
        let color = any_color(rng);
        let op = match round % 3 {
            0 => Op::rect(size, at, Area::around(at.transform_rect_bbox(size.to_rect())), color, 255).unwrap(),
            1 => {
                let bounds = Item::new(0, at, Draw::Circle { radius: size.width, color }).bounds;
                Op::disc(size.width, at, bounds, color, 255).unwrap()
            }
            _ => {
                let stretch = Affine::scale_non_uniform(size.width / f64::from(width), size.height / f64::from(height));
                let flip =
                    if rng.bool() { Affine::FLIP_Y.then_translate((0.0, 40.0).into()) } else { Affine::IDENTITY };
                Op::picture(&texture, flip * at * stretch, true, color.premultiplied(), CANVAS)
            }
        };
        let mut in_strips = any_surface(rng, CANVAS.width(), CANVAS.height()).pixels;
        let before = in_strips.clone();
        for x in (0..CANVAS.x1).step_by(13) {
            let clip = Area::new(x, 0, 13, 100).intersect(CANVAS);
            paint_at(Level::new(), &[&op], clip, &mut Band { pixels: &mut in_strips, area: CANVAS });
        }
        for level in levels() {
            let mut at_once = before.clone();
            paint_at(level, &[&op], CANVAS, &mut Band { pixels: &mut at_once, area: CANVAS });
            assert!(at_once == in_strips, "round {round}");
        }
    }
}

#[test]
fn conic_gradients_turn_clockwise_from_their_start() {
    let rng = &mut Rng::with_seed(5);
    for _ in 0..20 {
        let (center, start) = (any_point(rng), rng.f64() * 1000.0 - 500.0);
        let paint = Paint::Gradient(Shared::new(Gradient {
            shape: GradientShape::Conic { center, start },
            stops: vec![(0.0, Color::new(0, 0, 0, 255)), (1.0, Color::WHITE)],
            spread: Spread::Pad,
            placement: Affine::IDENTITY,
        }));
        let outline = Shared::new(Outline::new(Shared::new(CANVAS.to_rect().to_path(0.0)), Trace::NonZero));
        let item = Item::new(0, Affine::IDENTITY, Draw::Path { outline, paint, antialias: true });
        for (index, pixel) in render_area(&[item], CANVAS).pixels.into_iter().enumerate() {
            let at = Point::new(f64::from(index as i32 % CANVAS.x1) + 0.5, f64::from(index as i32 / CANVAS.x1) + 0.5);
            let turns = (((at - center).atan2().to_degrees() - start) / 360.0).rem_euclid(1.0);
            let is_on_seam = turns.min(1.0 - turns) < 1e-4;
            assert!(is_on_seam || (channels(pixel)[0] - turns * 255.0).abs() < 0.6, "{at} is {pixel:x}");
        }
    }
}

#[test]
fn turned_pictures_equal_the_reference() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..200 {
        let (width, height) = (rng.u32(1..20), rng.u32(1..20));
        let texture = Texture::new(any_surface(rng, width, height));
        let (zoom, smooth) = (0.85 + rng.f64() * 5.0, rng.bool());
        let turn = if rng.bool() { rng.f64() * 7.0 } else { 0.0 };
        let placement = Affine::rotate(turn).then_scale(zoom).then_translate(any_point(rng).to_vec2());
        let (surface, size) = (texture.surface(), texture.size());
        check(rng, Op::picture(&texture, placement, smooth, u32::MAX, CANVAS), if smooth { 4 } else { 0 }, |at| {
            let Point { x, y } = placement.inverse() * at;
            if !smooth {
                // Exactly between two texels, either is right.
                let clear = |at: f64| (at - at.round()).abs() > 1e-3;
                return (clear(x) && clear(y)).then(|| texel(surface, x, y));
            }
            let cover = |at: f64, side: f64| ((at * zoom).min(0.5) + ((side - at) * zoom).min(0.5)).max(0.0);
            let cover = cover(x, size.width) * cover(y, size.height);
            let (u, v) = ((x - 0.5).clamp(0.0, size.width - 1.0), (y - 0.5).clamp(0.0, size.height - 1.0));
            let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(dx, dy): (f64, f64)| {
                ((1.0 - dx - u.fract()).abs() * (1.0 - dy - v.fract()).abs(), texel(surface, u + dx, v + dy))
            });
            Some(std::array::from_fn(|i| cover * corners.iter().map(|(weight, color)| weight * color[i]).sum::<f64>()))
        });
    }
}
