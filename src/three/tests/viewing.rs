//! Projection, occlusion, culling and cutting.

use glam::{vec2, vec4};

use super::*;

const SIZE: Vec2 = Vec2::splat(100.0);

#[test]
fn projects_points_by_similar_triangles() {
    let near = |camera: Camera, point, size, expected: Vec2| {
        let actual = camera.project(point, size).unwrap();
        assert!(actual.abs_diff_eq(expected, 1e-3), "{point} shows at {actual}, not {expected}");
    };
    near(CAMERA, vec3(1.0, 2.0, 0.0), SIZE, vec2(60.0, 30.0));
    near(CAMERA, vec3(1.0, 2.0, -5.0), vec2(200.0, 100.0), vec2(105.0, 40.0));
    near(Camera { ortho: Some(4.0), ..CAMERA }, vec3(1.0, 1.0, -50.0), SIZE, vec2(75.0, 25.0));
    near(Camera { position: Vec3::X * 5.0, ..CAMERA }, vec3(0.0, 1.0, -2.0), SIZE, vec2(70.0, 40.0));
    near(Camera { position: Vec3::Y * 5.0, ..CAMERA }, vec3(1.0, 0.0, -2.0), SIZE, vec2(60.0, 30.0));
    near(Camera { position: Vec3::Y * -5.0, ..CAMERA }, vec3(1.0, 0.0, 2.0), SIZE, vec2(60.0, 30.0));
    assert_eq!(CAMERA.project(vec3(0.0, 0.0, 6.0), SIZE), None);
}

#[test]
fn a_bad_camera_is_named_and_shows_nothing() {
    for (camera, cause) in [
        (Camera { target: CAMERA.position, ..CAMERA }, "position and target"),
        (Camera { position: Vec3::NAN, ..CAMERA }, "position must be finite"),
        (Camera { up: Vec3::ZERO, ..CAMERA }, "up"),
        (Camera { fov: 180.0, ..CAMERA }, "fov"),
        (Camera { ortho: Some(0.0), ..CAMERA }, "ortho"),
    ] {
        assert_error(camera.check(), cause);
        assert_eq!(World { camera, ..world([square(4.0, 0.0, RED)]) }.render(8, 8), Surface::new(8, 8));
    }
}

#[test]
fn the_nearer_square_covers_exactly_its_pixels_in_either_order() {
    let (near, far) = (square(2.0, 0.0, RED), square(8.0, -5.0, BLUE));
    for (solids, antialias) in [([near.clone(), far.clone()], false), ([far, near], true)] {
        let picture = World { antialias, ..world(solids) }.render(100, 100);
        for (x, y) in (0..100).flat_map(|y| (0..100).map(move |x| (x, y))) {
            let within = |reach: u32| [x, y].iter().all(|at| (50 - reach..50 + reach).contains(at));
            let expected = [(10, RED), (20, BLUE)].into_iter().find(|&(reach, _)| within(reach));
            assert_eq!(pixel(&picture, x, y), expected.map_or([0; 4], |(_, color)| color.channels()), "{x}, {y}");
        }
    }
}

#[test]
fn crossing_squares_meet_where_they_cross() {
    let turned = Solid { transform: Affine3A::from_rotation_y(0.5), ..square(4.0, 0.0, RED) };
    for ortho in [None, Some(10.0)] {
        let solids = [turned.clone(), square(4.0, 0.0, BLUE)];
        let picture = World { camera: Camera { ortho, ..CAMERA }, ..world(solids) }.render(100, 100);
        assert_eq!([49, 50].map(|x| pixel(&picture, x, 50)), [RED.channels(), BLUE.channels()]);
    }
}

#[test]
fn a_small_gap_is_kept_at_any_scale() {
    for (scale, ortho) in
        [1e-20, 1e-3, 1.0, 1e7, 1e20].into_iter().flat_map(|scale| [(scale, None), (scale, Some(10.0 * scale))])
    {
        let place = |solid: Solid| {
            let transform = Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_rotation_y(0.5) * solid.transform;
            Solid { transform, ..solid }
        };
        let camera = Camera { position: CAMERA.position * scale, ortho, ..CAMERA };
        let draw = |solids: &[Solid]| World { camera, ..world(solids) }.render(100, 100);
        let (near, far) = (place(square(4.0, 0.001, RED)), place(square(3.0, 0.0, BLUE)));
        let picture = draw(&[near.clone(), far]);
        assert_eq!(pixel(&picture, 50, 50), RED.channels());
        assert!(picture == draw(&[near]), "at a scale of {scale}");
    }
}

#[test]
fn the_later_of_two_surfaces_in_one_plane_shows() {
    let transform = Affine3A::from_rotation_y(0.9) * Affine3A::from_rotation_z(0.3);
    for (wall_alpha, label_alpha) in [(255, 255), (255, 254), (254, 254)] {
        let wall = Solid { transform, ..square(7.0, 0.0, Color { a: wall_alpha, ..BLUE }) };
        let label = Solid { transform, ..square(3.0, 0.0, Color { a: label_alpha, ..RED }) };
        let (alone, both) = (world([label.clone()]).render(100, 100), world([wall, label]).render(100, 100));
        assert_ne!(pixel(&alone, 50, 50)[0], 0);
        assert!(alone.pixels.iter().zip(&both.pixels).all(|(alone, both)| alone & 255 == both & 255));
    }
}

#[test]
fn a_huge_floor_that_passes_behind_the_camera_ends_at_the_horizon() {
    let transform = Affine3A::from_cols(Vec3::X.into(), Vec3::NEG_Z.into(), Vec3::Y.into(), Vec3::NEG_Y.into());
    // Row 59 looks down by 9.5 in 50, so meets the floor at z = -0.26; row 60 meets it at z = 0.24.
    let picture = world([square(6.0, 0.0, RED), Solid { transform, ..square(1e8, 0.0, GREEN) }]).render(100, 100);
    assert_eq!([59, 60].map(|y| pixel(&picture, 50, y)), [RED.channels(), GREEN.channels()]);
    assert!((0..100).all(|y| pixel(&picture, 2, y) == if y < 50 { [0; 4] } else { GREEN.channels() }));
}

#[test]
fn backs_show_only_if_double_sided_and_a_mirror_keeps_the_front() {
    let centre = |scale: Vec3, double_sided| {
        let mut solid = Solid { transform: Affine3A::from_scale(scale), ..square(2.0, 0.0, RED) };
        solid.material.double_sided = double_sided;
        let lights = vec![Light { source: LightSource::Direction(Vec3::NEG_Z), color: Vec3::ONE }];
        pixel(&World { ambient: Vec3::ZERO, lights, ..world([solid]) }.render(100, 100), 50, 50)
    };
    assert_eq!(centre(vec3(-1.0, 1.0, -1.0), false), [0; 4]);
    assert_eq!(centre(vec3(-1.0, 1.0, -1.0), true), RED.channels());
    assert_eq!(centre(vec3(-1.0, 1.0, 1.0), false), RED.channels());
    assert_eq!(centre(vec3(1.0, 1.0, -1.0), false), [0; 4]);
    assert_eq!(centre(vec3(1.0, 1.0, 0.0), false), RED.channels());
}

#[test]
fn planes_cut_the_picture_the_bounds_and_the_triangles_alike() {
    let mut cube = solid(solids::cuboid(Vec3::splat(4.0)), Color::new(200, 100, 0, 255));
    cube.transform = Affine3A::from_translation(Vec3::X) * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0));
    assert_eq!(cube.bounds(), Some((vec3(-1.0, -2.0, -2.0), vec3(3.0, 2.0, 2.0))));
    cube.clip_planes = vec![vec4(-2.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, -1.0, 0.0)];
    assert_eq!(cube.bounds(), Some((vec3(-1.0, -2.0, -2.0), vec3(0.5, 2.0, 0.0))));

    let mut area = 0.0;
    for [a, b, c] in cube.triangles() {
        let face = (b.position - a.position).cross(c.position - a.position);
        assert!(face.normalize().abs_diff_eq(a.normal, 1e-6) && a.color == cube.material.color);
        area += face.length() / 2.0;
    }
    assert_eq!(area, 4.0 * 2.0 + 1.5 * 4.0 + 2.0 * 1.5 * 2.0);

    let camera = Camera { ortho: Some(10.0), ..CAMERA };
    let picture = World { camera, ..world([cube.clone()]) }.render(100, 100);
    assert_eq!([39, 40, 54, 55].map(|x| pixel(&picture, x, 50)[0]), [0, 200, 200, 0], "the inside shows");
    cube.clip_planes.push(vec4(0.0, 1.0, 0.0, -3.0));
    assert_eq!(cube.bounds(), None);
}
