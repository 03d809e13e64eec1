//! Light, textures and translucency.

use super::*;

/// The point of the plane z = 0 at a pixel's centre.
fn point_at(x: u32, y: u32) -> Vec3 {
    vec3(x as f32 - 49.5, 49.5 - y as f32, 0.0) / 10.0
}

fn textured(mut solid: Solid, texture: Arc<Texture>, smooth: bool) -> Solid {
    solid.material = Material { texture: Some(texture), smooth, ..solid.material };
    solid
}

#[test]
fn lights_add_up_by_the_cosine_of_their_angle() {
    let light = |way, color| Light { source: LightSource::Direction(way), color };
    let lights = vec![
        light(vec3(3.0, 0.0, -4.0), vec3(0.5, 0.0, 0.0)),
        light(Vec3::NEG_Z, vec3(0.0, 0.25, 9.0)),
        light(Vec3::Z, Vec3::ONE),
    ];
    let mut world =
        World { ambient: Vec3::splat(0.1), lights, ..world([square(4.0, 0.0, Color::new(200, 100, 50, 255))]) };
    assert_pixel(&world.render(100, 100), 45, 55, [200.0 * (0.1 + 0.5 * 0.8), 100.0 * 0.35, 255.0, 255.0]);
    world.solids[0].material.lit = false;
    assert_eq!(pixel(&world.render(100, 100), 45, 55), [200, 100, 50, 255]);
}

#[test]
fn a_point_light_and_its_highlight_are_right_all_over_two_triangles() {
    let lamp = vec3(1.0, -2.0, 2.0);
    for (shininess, ortho) in [(1.0, None), (20.0, Some(10.0)), (500.0, None)] {
        let mut wall = square(50.0, 0.0, Color::new(100, 0, 0, 255));
        wall.material = Material { specular: 0.5, shininess, ..wall.material };
        let lights = vec![Light { source: LightSource::Point(lamp), color: Vec3::ONE }];
        let camera = Camera { ortho, ..CAMERA };
        let picture = World { camera, ambient: Vec3::ZERO, lights, ..world([wall]) }.render(100, 100);
        for (x, y) in (0..100).flat_map(|y| (0..100).map(move |x| (x, y))) {
            let to_lamp = (lamp - point_at(x, y)).normalize();
            let to_eye = if ortho.is_some() { Vec3::Z } else { (CAMERA.position - point_at(x, y)).normalize() };
            let gloss = 127.5 * (to_lamp + to_eye).normalize().z.powf(shininess);
            assert_pixel(&picture, x, y, [100.0 * to_lamp.z + gloss, gloss, gloss, 255.0]);
        }
    }
}

#[test]
fn normals_follow_a_stretch_unless_shading_is_faceted() {
    let corners = [vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), Vec3::Y]
        .map(|corner| Vertex { normal: vec3(1.0, 0.0, 1.0), ..at(corner) });
    let mut leaf = solid(Mesh::from_triangles(vec![corners]), RED);
    leaf.transform = Affine3A::from_scale(vec3(4.0, 1.0, 3.0));
    let lights = vec![Light { source: LightSource::Direction(Vec3::NEG_Z), color: Vec3::ONE }];
    let mut world = World { ambient: Vec3::ZERO, lights, ..world([leaf]) };
    // (1/4, 0, 1/3) points along (3, 0, 4).
    assert_pixel(&world.render(100, 100), 50, 50, [255.0 * 0.8, 0.0, 0.0, 255.0]);
    world.solids[0].material.faceted = true;
    assert_eq!(pixel(&world.render(100, 100), 50, 50), RED.channels());
}

#[test]
fn textures_and_vertex_colours_are_perspective_correct() {
    let ramps = texture(256, 256, |x, y| Color::new(x as u8, y as u8, 255, 255));
    let corner = |u: f32, v: f32| Vertex {
        color: Color { b: (255.0 * v) as u8, ..Color::WHITE },
        ..Vertex::new(vec3(8.0 * u - 4.0, -2.0, 8.0 * v - 6.0), Vec3::Y, Vec2::new(u, v))
    };
    let floor = Mesh::grid(1, 1, vec![corner(0.0, 1.0), corner(1.0, 1.0), corner(0.0, 0.0), corner(1.0, 0.0)]);
    let picture = world([textured(solid(floor, Color::WHITE), ramps, false)]).render(100, 100);
    for (x, y) in (60..82).flat_map(|y| (35..65).map(move |x| (x, y))) {
        let ray = point_at(x, y) - CAMERA.position;
        let hit = CAMERA.position + ray * (-2.0 / ray.y);
        let (u, v) = ((hit.x + 4.0) / 8.0, (hit.z + 6.0) / 8.0);
        assert_pixel(&picture, x, y, [256.0 * u - 0.5, 256.0 * v - 0.5, 255.0 * v, 255.0]);
    }
}

#[test]
fn a_magnified_texture_is_upright_and_blends_inside_but_not_across_its_edges() {
    let picture = world([textured(square(10.0, 0.0, Color::WHITE), quarters(), true)]).render(100, 100);
    let corners = [(0, 0), (99, 0), (0, 99), (99, 99)].map(|(x, y)| pixel(&picture, x, y));
    assert_eq!(corners, [RED, GREEN, BLUE, Color::WHITE].map(Color::channels));
    assert_pixel(&picture, 37, 5, [255.0 * 0.75, 255.0 * 0.25, 0.0, 255.0]);
}

#[test]
fn a_texture_repeats_beyond_its_edges() {
    let corner = |x: f32, y: f32| Vertex::new(vec3(x, y, 0.0) * 5.0, Vec3::Z, Vec2::new(x, -y));
    let wall = Mesh::grid(1, 1, vec![corner(-1.0, -1.0), corner(1.0, -1.0), corner(-1.0, 1.0), corner(1.0, 1.0)]);
    let picture = world([textured(solid(wall, Color::WHITE), quarters(), true)]).render(100, 100);
    assert_eq!([12, 37, 62, 87].map(|x| pixel(&picture, x, 12)), [RED, GREEN, RED, GREEN].map(Color::channels));
    assert_pixel(&picture, 50, 12, [255.0 * 0.52, 255.0 * 0.48, 0.0, 255.0]);
}

#[test]
fn a_distant_chequerboard_is_grey() {
    let board = texture(300, 212, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK });
    let picture = world([textured(square(3.7, 0.0, Color::WHITE), board, true)]).render(100, 100);
    (33..67).for_each(|at| assert_pixel(&picture, at, at, [127.5, 127.5, 127.5, 255.0]));
}

#[test]
fn translucent_surfaces_that_cross_are_in_order_on_both_sides() {
    let mut turned = Solid { transform: Affine3A::from_rotation_y(0.5), ..square(4.0, 0.0, RED) };
    turned.material.opacity = 0.5;
    let glass = textured(square(4.0, 0.0, Color::WHITE), texture(1, 1, |_, _| Color { a: 128, ..BLUE }), true);
    let hidden = square(4.0, -3.0, Color { a: 128, ..Color::WHITE });
    for antialias in [false, true] {
        let mut world = World { antialias, ..world([turned.clone(), glass.clone()]) };
        assert_pixel(&world.render(100, 100), 45, 50, [127.5, 0.0, 64.0, 191.5]);
        assert_pixel(&world.render(100, 100), 55, 50, [63.5, 0.0, 128.0, 191.5]);
        world.solids.extend([hidden.clone(), square(8.0, -2.0, GREEN)]);
        assert_pixel(&world.render(100, 100), 45, 50, [127.5, 63.5, 64.0, 255.0]);
    }
}

#[test]
fn translucent_surfaces_that_cross_are_in_order_however_many_lie_between() {
    // The middles of its triangles are behind every sheet, or before, and it crosses them all.
    let turned = Solid { transform: Affine3A::from_rotation_y(0.5), ..square(4.0, 0.0, Color { a: 128, ..RED }) };
    for (count, antialias) in [(300, false), (700, true)] {
        let sheet = |index: i32| square(40.0, index as f32 * 1e-4, Color { a: 128, ..BLUE });
        let solids: Vec<Solid> = (0..count).map(sheet).chain([turned.clone()]).collect();
        let picture = World { antialias, ..world(solids) }.render(64, 32);
        for y in 12..20 {
            assert_pixel(&picture, 29, y, [128.0, 0.0, 127.0, 255.0]);
            assert_pixel(&picture, 34, y, [0.0, 0.0, 255.0, 255.0]);
        }
    }
}

#[test]
fn hundreds_of_translucent_layers_keep_their_order() {
    let layer =
        |index: i32| square(40.0, index as f32 / -100.0, Color { a: 128, ..if index == 0 { RED } else { BLUE } });
    let picture = world((0..300).map(layer).collect::<Vec<_>>()).render(64, 32);
    assert_pixel(&picture, 20, 20, [128.0, 0.0, 127.0, 255.0]);
}
