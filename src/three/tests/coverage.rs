//! Cracks, double hits, antialiasing and determinism.

use super::*;

const HALF_WHITE: Color = Color { a: 128, ..Color::WHITE };

#[test]
fn a_sheet_of_triangles_hits_every_sample_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let cells = random.usize(1..30);
        let vertex = |index: usize| {
            let place = Vec2::new((index % (cells + 1)) as f32, (index / (cells + 1)) as f32);
            let place = ((place + random_point(&mut random).truncate() * 0.2) / cells as f32 - 0.5) * 24.0;
            // On eighths of a pixel, vertices and edges fall exactly on samples.
            at(if round % 3 == 0 { (place * 20.0).round() / 20.0 + 0.0125 * (round % 4) as f32 } else { place }
                .extend(0.0))
        };
        let sheet = Mesh::grid(cells, cells, (0..(cells + 1) * (cells + 1)).map(vertex).collect());
        let color = if round % 5 == 0 { Color::WHITE } else { HALF_WHITE };
        let picture = World { antialias: round % 2 == 1, ..world([solid(sheet, color)]) }.render(100, 100);
        assert!(picture.pixels.iter().all(|&pixel| pixel == color.premultiplied()), "round {round}");
    }
}

#[test]
fn a_closed_solid_seen_from_inside_has_no_cracks_where_it_is_clipped() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..60 {
        let steps = random.u32(5..40);
        let mesh = match round % 4 {
            0 => solids::cuboid(Vec3::splat(4.0)),
            1 => solids::ball(2.0, steps),
            2 => solids::cone(3.0, 4.0, steps),
            _ => solids::rod(&[Vec3::X * -900.0, Vec3::X * 900.0], 2.0, steps, &plenty()),
        };
        let mut room = solid(mesh, HALF_WHITE);
        room.material.double_sided = true;
        let (position, target) = (random_point(&mut random) * 0.6, random_point(&mut random));
        let camera = Camera { position, target, fov: 20.0 + 150.0 * random.f32(), ..CAMERA };
        let picture = World { camera, antialias: random.bool(), ..world([room]) }.render(131, 77);
        assert!(picture.pixels.iter().all(|&pixel| pixel == HALF_WHITE.premultiplied()), "round {round}");
    }
}

#[test]
fn the_largest_viewport_does_not_overflow() {
    let picture = World { antialias: true, ..world([square(1e6, 0.0, HALF_WHITE)]) }.render(16_384, 3);
    assert!(picture.pixels.iter().all(|&pixel| pixel == HALF_WHITE.premultiplied()));
}

#[test]
fn an_antialiased_edge_has_the_share_of_the_pixel_that_it_covers() {
    for (side, share) in [(2.05, 0.25), (2.1, 0.5), (2.15, 0.75)] {
        let picture = World { antialias: true, ..world([square(side, 0.0, RED)]) }.render(100, 100);
        for (x, y) in [(60, 50), (39, 50), (50, 60), (50, 39)] {
            assert_pixel(&picture, x, y, [255.0 * share, 0.0, 0.0, 255.0 * share]);
        }
    }
}

fn clutter(random: &mut fastrand::Rng, count: usize) -> World {
    let shapes = [solids::ball(1.0, 40), solids::cuboid(Vec3::ONE), solids::spiral(1.0, 2.0, 2.0, 0.2, 8, &plenty())];
    let (shapes, map) = (shapes.map(|mesh| solid(mesh, Color::WHITE)), quarters());
    let thing = |index: usize| Solid {
        transform: Affine3A::from_translation(random_point(random) * 4.0) * Affine3A::from_rotation_x(index as f32),
        material: Material {
            color: Color::new(random.u8(..), random.u8(..), 255, if random.bool() { 255 } else { 100 }),
            texture: random.bool().then(|| map.clone()),
            smooth: random.bool(),
            specular: random.f32(),
            ..Material::default()
        },
        ..shapes[index % 3].clone()
    };
    let lights = vec![Light { source: LightSource::Point(Vec3::ONE), color: Vec3::ONE }];
    World { ambient: Vec3::splat(0.2), lights, antialias: true, ..world((0..count).map(thing).collect::<Vec<_>>()) }
}

#[test]
fn the_bytes_are_the_same_for_any_number_of_threads() {
    let world = clutter(&mut fastrand::Rng::with_seed(3), 40);
    let draw = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| world.render(300, 200))
    };
    let alone = draw(1);
    assert!(alone.pixels.iter().filter(|&&pixel| pixel != 0).count() > 10_000);
    assert!([2, 3, 7].into_iter().all(|threads| draw(threads) == alone));
}

#[test]
fn wild_numbers_give_valid_pixels() {
    const WILD: [f32; 9] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e20, 1e9, 1e-30, 0.0, -1.0];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..600 {
        let mut world = clutter(&mut random, 2);
        for _ in 0..2 {
            let (wild, solid) = (WILD[random.usize(..WILD.len())], &mut world.solids[random.usize(..2)]);
            match random.u32(..11) {
                0 => solid.transform.translation[random.usize(..3)] = wild,
                1 => solid.transform.matrix3.col_mut(random.usize(..3))[random.usize(..3)] = wild,
                2 => solid.transform.matrix3 *= wild,
                3 => solid.clip_planes.push(random_point(&mut random).extend(1.0).with_x(wild)),
                4 => solid.material.opacity = wild,
                5 => (solid.material.specular, solid.material.shininess) = (wild, WILD[random.usize(..WILD.len())]),
                6 => world.camera.position[random.usize(..3)] = wild,
                7 => world.camera.ortho = Some(wild),
                8 => world.camera.fov = wild,
                9 => world.ambient.x = wild,
                _ => {
                    world.lights[0] = Light { source: LightSource::Point(Vec3::splat(wild)), color: Vec3::splat(wild) }
                }
            }
        }
        assert!(
            world
                .solids
                .iter()
                .filter(|solid| !solid.clip_planes.is_empty())
                .filter_map(Solid::bounds)
                .all(|(least, greatest)| !(least.is_nan() || greatest.is_nan()))
        );
        let premultiplied = |pixel: &u32| pixel.to_le_bytes().iter().all(|&channel| u32::from(channel) <= pixel >> 24);
        assert!(world.render(40, 30).pixels.iter().all(premultiplied));
    }
}
